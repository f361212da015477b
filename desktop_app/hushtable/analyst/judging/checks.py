"""Hold code and its result against the question."""

from dataclasses import dataclass

from hushtable.analyst.attempt import Attempt
from hushtable.analyst.judging import coverage, grain, operations, shape
from hushtable.analyst.judging.faults import FATAL, Fault
from hushtable.analyst.linking.brief import Brief
from hushtable.computation import terms

_CHECKS = (
    coverage.conditions, coverage.values, coverage.numbers, coverage.columns, coverage.words,
    operations.measures, operations.direction, operations.comparison, operations.arithmetic,
    operations.change,
    grain.counted, grain.tallies, grain.idle_tests, grain.twice_named,
    grain.balances, grain.averages, grain.totals, grain.rates, grain.ratios, grain.repeats,
    shape.form, shape.subject, shape.figures, shape.listing, shape.groups, shape.emptiness,
    shape.order, shape.choice, shape.echo, shape.row_numbers, shape.placeholder,
)  # fmt: skip
# A long brief of statistics mentions much that its code rightly does not use.
_CHECKS_OF_NAMED_VALUES = (coverage.values, shape.form, shape.emptiness)


@dataclass(frozen=True)
class Judged:
    attempt: Attempt
    faults: tuple[Fault, ...]

    @property
    def penalty(self) -> float:
        return sum(fault.weight for fault in self.faults)

    @property
    def usable(self) -> bool:
        return self.penalty < FATAL


def judge(brief: Brief, attempt: Attempt) -> Judged:
    if attempt.outcome.error:
        return Judged(attempt, (Fault("error", FATAL, attempt.outcome.error),))
    by_tool = any(step.name == "tool" for step in terms.find(terms.Operation, attempt.computed))
    if not (terms.tables(attempt.computed) or by_tool):
        return Judged(
            attempt, (Fault("no data", FATAL, "The answer must be worked out from the tables."),)
        )
    checks = _CHECKS_OF_NAMED_VALUES if brief.asked.form == "named values" else _CHECKS
    faults = [fault for check in checks for fault in check(brief, attempt)]
    return Judged(attempt, tuple(sorted(faults, key=lambda fault: -fault.weight)))

"""Take the last step of a series, such as a running total, on the figures that the model wrote."""

import re
from collections.abc import Iterator

from hushtable.analyst.attempt import Attempt, Desk
from hushtable.analyst.judging.checks import Judged
from hushtable.analyst.judging.faults import GRAVE, SLIGHT, Fault
from hushtable.analyst.linking.asked import Series
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.links import ColumnLink
from hushtable.charts.spec import is_time
from hushtable.computation.terms import Computation

_CODE = {
    "running total": "cumsum()",
    "moving average": "rolling({}).mean()",
    "change": "diff()",
    "percent change": "pct_change() * 100",
}
_FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q"}


def stepped(desk: Desk, brief: Brief, series: Series, plain: Judged) -> Judged:
    """If the step cannot be taken, the plain figures are given with that doubt."""
    rows = plain.attempt.computed
    if brief.groups and isinstance(rows, Computation) and rows.groups and rows.measured:
        attempt = desk.attempt(brief, _code(brief, series, plain), plain.attempt.logprob)
        if not attempt.outcome.error:
            doubts = (
                Fault("operation", SLIGHT, said) for said in _doubts(desk, brief, series, attempt)
            )
            return Judged(attempt, (*plain.faults, *doubts))
    fault = Fault("operation", GRAVE, f"I could not work out the {series.kind} of these figures.")
    return Judged(plain.attempt, (fault, *plain.faults))


def _doubts(desk: Desk, brief: Brief, series: Series, attempt: Attempt) -> Iterator[str]:
    if series.end and any(offer.kind == "period" for offer in brief.conditions):
        yield "The first period was not set against the one before."
    odd = f"{attempt.code}\nanswer = (figures.shift() <= 0).to_numpy().any()"
    if series.kind == "percent change" and desk.run(odd).value is True:
        yield "A percentage means little where the figure before is nought or below."


def _is_period(link: ColumnLink) -> bool:
    return is_time(link.column.profile) or bool(
        re.match(r"(?i)day|week|month|quarter|year", link.name)
    )


def _code(brief: Brief, series: Series, plain: Judged) -> str:
    along = next(filter(_is_period, brief.groups), brief.groups[0])
    others = [link.name for link in brief.groups if link != along]
    lead, _, figures = plain.attempt.written.rpartition("answer = ")
    worked_out = re.search(r" [-+*/] ", figures)
    figures = f"({figures})" if worked_out else figures
    adds = plain.attempt.measures <= {"sum", "count", "nunique"} and not worked_out
    if others:
        figures += f".unstack({others!r}{', fill_value=0' * adds})"
    if along.column.sources and along.column.profile.type == "text":
        # Names of months would be sorted by the alphabet, so the table's own order is kept.
        figures = re.sub(r"(groupby\([^()]*)\)", r"\1, sort=False)", figures, count=1)
    elif adds and not along.column.sources and along.name in _FREQUENCIES:
        # A period with no rows has a total of nought, and must not be stepped over.
        figures += f".resample({_FREQUENCIES[along.name]!r}).sum()"
    elif "value_counts" in figures:
        figures += ".sort_index()"
    step = f"figures.{_CODE[series.kind].format(series.window)}"
    if series.end:
        step = f"({step})" if " " in step else step
        step += f".idx{series.end}()"
    return f"{lead}figures = {figures}\nanswer = {step}"

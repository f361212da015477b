"""Doubts about an analysis that passes over something the person said or defined."""

import re
from collections.abc import Iterator, Sequence

from hushtable.analyst.analysing.fitting import BUDGET
from hushtable.analyst.analysis_call import Call
from hushtable.analyst.attempt import Code
from hushtable.analyst.defining import ignored
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.facts.values import Found
from hushtable.analyst.taught import Taught
from hushtable.computation.years import first_month_in
from hushtable_methods.analyses.budgets import OF_THE_BUDGETS_YEAR

# The periods, as an analysis takes them, that depend on when a year starts.
_OF_A_YEAR = re.compile(r"(?i)(fy)? ?\d{4}|.*\b(q[1-4]|h[12])\b.*|.*\byears?( to date)?")


def doubts_of(call: Call, facts: Facts, named: Sequence[Found], code: str) -> Iterator[str]:
    """Sentences on what the call leaves out of the request.

    `named` are the values that the call could have had.
    """
    arguments = str(list(call.arguments.values()))
    for found in (each for each in named if each.whole and each.said in facts.question):
        value, column = found.values[0], found.column.name
        if not (value in arguments or column in arguments):
            yield f"You named “{value}”, but this is for every {column}."
    heeded = {said for said, _ in facts.periods} if _goes_by_the_budget(call) else set()
    for word in (each for each in ignored(facts, Code(code)) if each not in heeded):
        yield f"This does not use your own meaning of “{word}”."


def calendar_doubt(call: Call, taught: Taught) -> str | None:
    """A warning if the person has a year of their own, where an analysis goes by the calendar."""
    rules = (d for d in taught.definitions if d.kind == "calendar" and first_month_in(d.code) != 1)
    if not (rule := next(rules, None)) or _goes_by_the_budget(call):
        return None
    parameters = call.declared.parameters
    periods = (text for name, text in call.arguments.items() if parameters[name].kind == "period")
    if period := next(filter(_OF_A_YEAR.fullmatch, periods), None):
        return f"“{period}” goes by the calendar here, and not by your {rule.word}. Name the months, as in “April to June”."
    return None


def _goes_by_the_budget(call: Call) -> bool:
    return call.method == BUDGET and call.arguments.get("period", "").lower() in OF_THE_BUDGETS_YEAR

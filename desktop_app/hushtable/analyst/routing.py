"""Where each kind of message goes. What no special way can take is worked out as a question."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from hushtable.analyst.analysing.requesting import Requester
from hushtable.analyst.analysis_call import OVERVIEW
from hushtable.analyst.changing.proposing import Proposer, undoing
from hushtable.analyst.kinds import kind_of
from hushtable.analyst.prompting import chat
from hushtable.analyst.reporting import report_answer
from hushtable.analyst.restyling import restyle
from hushtable.analyst.solving import Solver
from hushtable.analyst.steps import Answer, Update
from hushtable.analyst.texts.requesting import TextRequester
from hushtable.analyst.weighing import Briefing, another, weighed
from hushtable.charts.spec import Chart
from hushtable_methods.analyses import ANALYSES

# How a reply to the main prompt must begin, for the kinds that define something.
DEFINING = {
    "definition": "# Answer type: definition.\n",
    "calendar": "# Answer type: definition.\ndefine('financial year', starts",
}
# Code that follows stated steps is long, and so is this much less likely when as good.
PROCEDURE_ALLOWANCE = 12.5
_CHANGING = "# Answer type: change to the table.\n"
_DRAWING = "# Answer type: chart"
_OF_TEXTS = {
    "label": "label",
    "themes": "themes",
    "extract": "extract",
    "similar": "find",
    "privacy": "anonymise",
}


def routed(
    solver: Solver, briefing: Briefing, rejected: Sequence[Answer]
) -> Generator[Update, None, Answer]:
    """Answer a message in the way that its kind calls for.

    Once an answer is `rejected` it is taken as a question, so a wrong kind can be left behind.
    """
    if rejected:
        answer = yield from another(solver, briefing, rejected)
        return replace(answer, follows=rejected[0].follows)
    last = solver.last
    kind = kind_of(solver.model, solver.facts.question, last, solver.desk.stop)
    solver = replace(solver, follows=kind in ("follow-up", "correction"))
    # What builds on an analysis is that analysis again, with other arguments.
    call = last.call if last and solver.follows else None
    way = call.declared.kind if call and call.method != OVERVIEW else kind
    if special := (yield from _special(way, solver, briefing)):
        return replace(special, follows="correction") if call and kind == "correction" else special
    if kind == "recipe" and solver.facts.views:
        solver, briefing = _for_procedure(solver, briefing)
    answer = yield from weighed(solver, briefing, _DRAWING if kind == "chart" else "")
    # The same chart again cannot be what was asked for, so it may have been another look.
    if last and last.chart and answer.chart and _is_same(answer.chart, last.chart):
        answer = (yield from _special("restyle", solver, briefing)) or answer
    if kind == "correction" and last and last.code:
        return replace(answer, follows="correction", revised=last.code)
    return replace(answer, follows="follow-up") if kind == "follow-up" else answer


def _for_procedure(solver: Solver, briefing: Briefing) -> tuple[Solver, Briefing]:
    """Stated steps get a prompt of their own, and the usual one gives the second derivation."""
    start = chat.statistical(briefing.start.about, len(solver.desk.tables.views) > 1)
    return (
        replace(solver, is_procedure=True, budget=solver.budget.allowing(PROCEDURE_ALLOWANCE)),
        replace(briefing, start=start, other_start=briefing.start),
    )


def _is_same(one: Chart, other: Chart) -> bool:
    return (one.spec, one.selection, one.look) == (other.spec, other.selection, other.look)


def _special(
    kind: str, solver: Solver, briefing: Briefing
) -> Generator[Update, None, Answer | None]:
    model, desk, facts, last = solver.model, solver.desk, solver.facts, solver.last
    given = (model, solver.budget, desk, facts, last)
    if analysis := next((each for each in ANALYSES.values() if each.kind == kind), None):
        return (yield from Requester(*given).analyse(analysis.name))
    if kind in _OF_TEXTS:
        answer = yield from TextRequester(*given).propose(_OF_TEXTS[kind])
        # Without free text to read, a new column is an ordinary change.
        if answer or kind not in ("label", "extract"):
            return answer
        kind = "change"
    match kind:
        case "change" if len(facts.views) == 1:
            return (yield from Proposer(*given).change(facts.views[0].name))
        case "change" if facts.views:
            return (
                yield from solver.solve(briefing.prompt(facts.question), opening=_CHANGING)
            ).answer
        case "definition" | "calendar" if facts.views:
            found = yield from solver.solve(briefing.prompt(facts.question), opening=DEFINING[kind])
            return found.answer if found.answer.definition else None
        case "undo":
            return undoing(facts.question, desk.sources)
        case "restyle" if last:
            return (yield from restyle(model, solver.budget, desk, facts, last))
        case "document":
            return report_answer(model, facts.question, desk.stop)
    return None

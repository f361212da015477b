"""Put answers into the report, and work its results out again: on new data, or under its filters."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from hushtable.analyst.steps import Answer
from hushtable.reports.report import Narrowed, Report, Result
from hushtable.reports.shape import Shape, shape_of
from hushtable.workspace.cautions import with_cautions_of_steps
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.narrowing import Narrowing, narrowed
from hushtable.workspace.rerunning import is_just_a_chart, rerun_answer, why_not
from hushtable.workspace.workspace import Workspace

NO_RESULT = ("failed", "declined")
_TOO_FEW = "It could not be worked out from the rows that the filter leaves."


def can_be_reported(answer: Answer) -> bool:
    has_result = answer.status in ("answered", "unsure") and (answer.code or answer.citations)
    return bool(has_result) and not (answer.proposal or answer.definition)


def result_of(workspace: Workspace, answer: Answer, title: str = "") -> Result:
    """Make a report's result of an answer. Nothing is run."""
    shape = _shape(workspace, answer)
    if answer.chart and is_just_a_chart(answer):
        return Result(0, title or answer.chart.title, answer, shape, "chart")
    return Result(0, title or answer.question, answer, shape)


def with_answers(workspace: Workspace, report: Report) -> Report:
    """Add the conversation's answers to a report, less those that the next turn corrected.

    One whose chart was given a new look comes once, in that look and under its own question.
    """
    answers, asked = workspace.answers, ""
    for answer, after in zip(answers, [*answers[1:], None], strict=False):
        if after and after.follows == "follow-up" and after.chart and after.code == answer.code:
            asked = asked or answer.question
            continue
        if can_be_reported(answer) and not (after and after.follows == "correction"):
            title = "" if is_just_a_chart(answer) else asked
            report = report.adding(result_of(workspace, answer, title))
        asked = ""
    return report


def holding(workspace: Workspace, result: Result, answer: Answer) -> Result:
    """The item with another answer in it. A title that was only its chart's follows the chart."""
    old, new = result.answer.chart, answer.chart
    title = new.title if old and new and result.title == old.title else result.title
    shape = structs.replace(_shape(workspace, answer), totals=result.shape.totals)
    return Result(result.key, title, answer, shape, result.show)


def rerun_result(
    workspace: Workspace, result: Result, before: Sequence[SavedSource], stop: threading.Event
) -> Result:
    """Work one of a report's results out again.

    One that no longer fits keeps its answer's code, so that it runs once the file is mended.
    """
    fresh = rerun_answer(workspace, result.answer, before, stop)
    if fresh.status in NO_RESULT:
        return replace(result, trouble=why_not(fresh), narrowed=None)
    return holding(workspace, result, fresh)


def filtered_through(
    workspace: Workspace,
    report: Report,
    stop: threading.Event,
    progress: Callable[[float], object] = lambda _: None,
) -> Report:
    """Work out each result under the report's filters."""
    waiting = [result for result in report.results if not result.is_under(report.filters)]
    if not (report.filters and waiting):
        return report if report.filters else unfiltered(report)
    with narrowed(workspace, report.filters, stop) as narrowing:
        for place, result in enumerate(waiting):
            progress(place / len(waiting))
            answer, remarks = _under(workspace, narrowing, result, stop)
            own = Narrowed(report.filters, answer, remarks)
            report = report.changing(replace(result, narrowed=own))
    return report


def unfiltered(report: Report) -> Report:
    return report.changing(*(replace(r, narrowed=None) for r in report.results if r.narrowed))


def merged(now: Report, start: Report, worked: Report) -> Report:
    """What was `worked` out from `start`, with whatever the person has done to it meanwhile."""
    fresh = []
    for old, new in zip(start.results, worked.results, strict=True):
        own = now.item(old.key)
        if isinstance(own, Result) and own.answer is old.answer and new is not old:
            shape = structs.replace(new.shape, totals=own.shape.totals)
            title = new.title if own.title == old.title else own.title
            fresh.append(replace(new, title=title, show=own.show, shape=shape))
    return now.changing(*fresh) if now.filters else unfiltered(now.changing(*fresh))


def _shape(workspace: Workspace, answer: Answer) -> Shape:
    shape = shape_of(answer, workspace.data)
    is_list = isinstance(answer.value, list)
    return structs.replace(shape, heading=workspace.heading_of(answer)) if is_list else shape


def _under(
    workspace: Workspace, narrowing: Narrowing, result: Result, stop: threading.Event
) -> tuple[Answer, tuple[str, ...]]:
    answer = result.answer
    if result.trouble or not answer.code:
        return answer, ()
    remarks = tuple(narrowing.remarks_on(answer.code))
    if not narrowing.can_run(answer.code):
        return answer, remarks
    # As of the same day, so that "last month" is the month that it is without the filter.
    narrowing.workspace.today = answer.today or narrowing.workspace.today
    fresh = rerun_answer(narrowing.workspace, answer, (), stop)
    if fresh.status in NO_RESULT:
        return Answer(answer.question, "failed", _TOO_FEW), ()
    # The narrowed tables have the rows, and no longer the steps that made them.
    return with_cautions_of_steps(fresh, workspace.data), remarks

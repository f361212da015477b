"""Put answers into the report, and work its results out again: on new data, or under its filters."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from hushtable.analyst.reporting import draft_summary
from hushtable.analyst.steps import Answer
from hushtable.reports.quoting import figures_of, reference
from hushtable.reports.report import Narrowed, Report, Result, Words
from hushtable.reports.shape import shape_of
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.narrowing import Narrowing, narrowed
from hushtable.workspace.rerunning import is_just_a_chart, rerun_answer
from hushtable.workspace.workspace import Workspace
from hushtable_models.errors import ModelError

SUMMARISED = 6


def can_be_reported(answer: Answer) -> bool:
    has_result = answer.status in ("answered", "unsure") and (answer.code or answer.citations)
    return bool(has_result) and not (answer.proposal or answer.definition)


def result_of(workspace: Workspace, answer: Answer, title: str = "") -> Result:
    """Nothing is run."""
    shape = shape_of(answer, workspace.data)
    if answer.chart and is_just_a_chart(answer):
        return Result(0, title or answer.chart.title, answer, shape, "chart")
    return Result(0, title or answer.question, answer, shape)


def with_answers(workspace: Workspace, report: Report) -> Report:
    """With the conversation's answers, less those that the next turn corrected."""
    answers = workspace.answers
    for answer, after in zip(answers, [*answers[1:], None], strict=False):
        if can_be_reported(answer) and not (after and after.follows == "correction"):
            report = report.adding(result_of(workspace, answer))
    return report


def following(workspace: Workspace, old: Answer, new: Answer) -> Report:
    """The report after an answer in it was put right in the conversation."""
    same = (
        result
        for result in workspace.report.results
        if (result.answer.question, result.answer.code) == (old.question, old.code)
    )
    if not can_be_reported(new):
        return workspace.report
    return workspace.report.changing(*(_holding(workspace, r, new) for r in same))


def rerun_result(
    workspace: Workspace, result: Result, before: Sequence[SavedSource], stop: threading.Event
) -> Result:
    """One that no longer fits keeps its answer's code, so that it runs once the file is mended."""
    fresh = rerun_answer(workspace, result.answer, before, stop)
    if fresh.status == "failed":
        return replace(result, trouble=fresh.text, narrowed=None)
    return _holding(workspace, result, fresh)


def filtered_through(
    workspace: Workspace,
    report: Report,
    stop: threading.Event,
    progress: Callable[[float], object] = lambda _: None,
) -> Report:
    """With each result under the report's filters."""
    waiting = [result for result in report.results if not result.is_under(report.filters)]
    if not (report.filters and waiting):
        return report if report.filters else unfiltered(report)
    with narrowed(workspace, report.filters, stop) as narrowing:
        for place, result in enumerate(waiting):
            progress(place / len(waiting))
            answer, remarks = _under(narrowing, result, stop)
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
            fresh.append(replace(new, title=own.title, show=own.show, shape=shape))
    return now.changing(*fresh) if now.filters else unfiltered(now.changing(*fresh))


def summary_of(workspace: Workspace, report: Report, stop: threading.Event) -> Words:
    """The model is shown titles and the names of figures, and none of the figures themselves."""
    if workspace.model is None:
        raise ModelError("There is no model yet. Get one under Models.")
    quotable = [(result, own) for result in report.results if (own := list(figures_of(result)))]
    if not quotable:
        raise ModelError("A summary quotes the report’s figures. Add some answers to it first.")
    quotable = quotable[:SUMMARISED]
    topics = [(result.title, names) for result, names in quotable]
    sentences = (
        sentence.format_map({name: reference(result.key, name) for name in names})
        for sentence, (result, names) in zip(
            draft_summary(workspace.model, topics, stop), quotable, strict=False
        )
    )
    if not (text := " ".join(filter(None, sentences))):
        raise ModelError("The model wrote no summary that could be used. Write your own as text.")
    return Words(0, text, drafted=True)


def with_summary(report: Report, summary: Words) -> Report:
    """At the top, or in place of an earlier one that nobody has edited."""
    earlier = next((w for w in report.items if isinstance(w, Words) and w.drafted), None)
    if earlier:
        return report.changing(replace(summary, key=earlier.key))
    return report.adding(summary, 0)


def _holding(workspace: Workspace, result: Result, answer: Answer) -> Result:
    shape = shape_of(answer, workspace.data, result.shape.totals)
    return Result(result.key, result.title, answer, shape, result.show)


def _under(
    narrowing: Narrowing, result: Result, stop: threading.Event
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
    if fresh.status == "failed":
        return replace(fresh, text="The rows that the filter leaves are not enough for it."), ()
    return fresh, remarks

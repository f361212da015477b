"""The model's draft of a report's summary."""

import threading
from dataclasses import replace

from hushtable.analyst.reporting import Topic, draft_summary
from hushtable.reports.quoting import figures_of, reference
from hushtable.reports.report import Report, Result, Words
from hushtable.workspace.workspace import Workspace
from hushtable_models.errors import ModelError

SUMMARISED = 6


def summary_of(workspace: Workspace, report: Report, stop: threading.Event) -> Words:
    """The model is shown titles and the names of figures, and none of the figures themselves."""
    if workspace.model is None:
        raise ModelError("There is no model yet. Get one under Models.")
    if not (quotable := [result for result in report.results if figures_of(result)][:SUMMARISED]):
        raise ModelError("A summary quotes the report’s figures. Add some answers to it first.")
    topics = [_topic(result) for result in quotable if not _ready_sentence(result)]
    drafts = iter(draft_summary(workspace.model, topics, stop) if topics else ())
    sentences = [_ready_sentence(result) or next(drafts, "") for result in quotable]
    # Each result has a paragraph, since run together they read as one wall of figures.
    if not (text := "\n".join(filter(None, sentences))):
        raise ModelError("The model wrote no summary that could be used. Write your own as text.")
    return Words(0, text, drafted=True)


def _ready_sentence(result: Result) -> str:
    """An analysis has its finding. The model's words for a yes would be false once it turned into
    a no, and it takes the first of a top five for all five."""
    names = list(figures_of(result))
    if "finding" in names:
        return reference(result.key, "finding")
    if isinstance(result.shown.value, bool):
        return f"{result.lead} {reference(result.key, 'figure')}."
    if names in (["highest"], ["lowest"]):
        return f"{result.lead} {reference(result.key, names[0])} comes first."
    return ""


def _topic(result: Result) -> Topic:
    names = [name for name in figures_of(result) if name != "total"]
    if names == ["figure"] and not isinstance(result.shown.value, int | float):
        return Topic(result.title, {"name": reference(result.key, "figure")})
    return Topic(result.title, {name: reference(result.key, name) for name in names[:2]})


def with_summary(report: Report, summary: Words) -> Report:
    """Put a summary at the top of a report, or in place of a draft that nobody has edited."""
    earlier = next((w for w in report.items if isinstance(w, Words) and w.drafted), None)
    if earlier:
        return report.changing(replace(summary, key=earlier.key))
    return report.adding(summary, 0)

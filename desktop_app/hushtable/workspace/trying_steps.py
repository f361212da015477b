"""Look at a table as it was before some of its steps, and try steps on it."""

import threading
from collections.abc import Sequence

from hushtable.analyst.steps import Answer
from hushtable.cleaning.preview import Preview, frame_before, preview
from hushtable.cleaning.replaying import replayed_table
from hushtable.cleaning.step import ANSWER, Proposal, Step, code_step
from hushtable.sources.names import table_name
from hushtable.sources.source import Table
from hushtable.texts.filling import Filler
from hushtable.workspace.table_names import tables_in, with_table_named
from hushtable.workspace.workspace import Workspace
from hushtable_methods.cells import MisfitError

NAMING_WORDS = 4


def table_after(workspace: Workspace, name: str, count: int, stop: threading.Event) -> Table | None:
    """A table after its first `count` steps. None if it is only made by them."""
    steps = {**workspace.history.steps, name: workspace.history.of(name)[:count]}
    return replayed_table(name, workspace.tables, steps, workspace.step_context(stop))


def tried(workspace: Workspace, name: str, steps: Sequence[Step], stop: threading.Event) -> Preview:
    """What these would do after the table's own steps. Raises `MisfitError`."""
    start = None if steps[0].starts_table else workspace.table(name)
    if not (start or steps[0].starts_table):
        raise MisfitError(f"The table {name} is not open.")
    return preview(name, start, steps, workspace.tables, workspace.step_context(stop))


def filler_for(
    workspace: Workspace,
    name: str,
    start: Table | None,
    lead: Sequence[Step],
    stop: threading.Event,
) -> Filler:
    """A `Filler` for a step over text that comes after `start` and the steps that `lead`.

    Raises `MisfitError`.
    """
    context = workspace.step_context(stop)
    frame = frame_before(name, start, lead, workspace.tables, context)
    return Filler(workspace.model, stop, frame, workspace.tables, context.today)


def name_for(question: str) -> str:
    """A name for the table that is made of a question's answer.

    A question tends to end with what it is about.
    """
    return table_name(" ".join(question.split()[-NAMING_WORDS:]), ())


def kept_as_table(workspace: Workspace, answer: Answer, title: str) -> Proposal:
    """The new table is worked out again whenever those that it comes from change."""
    data = workspace.data
    if len(data) == 1:
        answer = with_table_named(data[0].name, answer)
    code = answer.code or ""
    step = code_step(ANSWER, code, answer.question, [t.name for t in tables_in(data, code)])
    return Proposal(table_name(title, workspace.taken_names), (step,))

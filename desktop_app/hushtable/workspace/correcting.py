"""An answer as the person has put it right, or built it from nothing. No model is asked."""

import threading
import time
from dataclasses import dataclass, replace

from hushtable.analyst.actions import AnswerType
from hushtable.analyst.charting import with_chart
from hushtable.analyst.defining import naming_definitions
from hushtable.analyst.editing.editable import (
    Editable,
    editable,
    redrawn,
    without_setup,
    worked_out,
)
from hushtable.analyst.editing.parts import changes
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.answers import with_queries
from hushtable.charts.spec import spoken
from hushtable.charts.styling import looking_like
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.recipe import COUNT, Recipe
from hushtable.computation.words import describe
from hushtable.sources.source import Source
from hushtable.workspace.cautions import with_cautions
from hushtable.workspace.rerunning import is_just_a_chart
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.wire import ResultTable, Value

# It stands in place of a question.
PIVOT = "Pivot table"
_TYPES: tuple[tuple[type, AnswerType], ...] = (
    (bool, "yes or no"), (str, "name"), (list, "list"), (dict, "named values"),
    (ResultTable, "table"),
)  # fmt: skip


@dataclass(frozen=True)
class Opened:
    """An answer's parts, if it has any, and sentences on how it differs from the one it corrects."""

    editable: Editable | None
    changes: tuple[str, ...] = ()


def opened(answer: Answer, tables: Tables) -> Opened:
    """Open an answer for editing. Nothing is run."""
    if (
        not answer.code
        or answer.definition
        or answer.call
        or answer.status not in ("answered", "unsure")
    ):
        return Opened(None)
    read = _chart_rows if is_just_a_chart(answer) else editable
    now = read(answer.code, tables)
    if not answer.revised:
        return Opened(now)
    if now and (before := read(answer.revised, tables)):
        return Opened(now, tuple(changes(before, now)))
    columns = {s.name: [c.name for c in s.profile.columns] for s in tables.sources}
    was = describe(read_pandas(answer.revised, columns), called=spoken)
    return Opened(now, (f"Before: {was}.",))


def edited(workspace: Workspace, answer: Answer, recipe: Recipe, stop: threading.Event) -> Answer:
    """Work out an edited recipe in the place of its answer.

    It runs as of the day on which that was asked, so that "last month" stays the month it was.
    """
    started, desk = time.monotonic(), workspace.desk(stop)
    desk = replace(desk, today=answer.today or desk.today)
    if answer.chart and is_just_a_chart(answer):
        fresh = redrawn(desk, answer.question, answer.chart.spec, recipe)
    else:
        fresh = worked_out(desk, answer.question, recipe.settled())
    if fresh.chart:
        fresh = with_chart(fresh, looking_like(fresh.chart, answer.chart))
    fresh = replace(fresh, seconds=time.monotonic() - started, today=desk.today)
    return _in_place_of(answer, with_cautions(fresh, workspace.data), desk.tables)


def chosen(workspace: Workspace, answer: Answer, code: str, stop: threading.Event) -> Answer:
    """Put one of an answer's other readings in its place."""
    fresh = workspace.run(code, stop, answer.question)
    return _in_place_of(answer, fresh, workspace.desk(stop).tables)


def confirmed(answer: Answer) -> Answer:
    return replace(answer, status="answered", doubt=None, alternatives=(), other_readings=())


def new_pivot(workspace: Workspace, source: Source, stop: threading.Event) -> Answer:
    """Start a pivot table, as the number of the table's rows."""
    views = workspace.desk(stop).tables.views
    table = next(view.name for view in views if source in view.sources)
    return edited(workspace, Answer(PIVOT, "answered", ""), Recipe(table, figures=(COUNT,)), stop)


def can_teach(answer: Answer) -> bool:
    """Whether running its code again would answer its question."""
    has_result = answer.code and answer.status in ("answered", "unsure") and not answer.definition
    return (
        bool(has_result)
        and answer.question != PIVOT
        and not (is_just_a_chart(answer) or answer.call)
    )


def _chart_rows(code: str, tables: Tables) -> Editable | None:
    """A chart's code first picks its rows."""
    before, found, after = f"\n{code}".rpartition("\nrows = ")
    rows = editable(before + found + after.partition("\n")[0], tables)
    return rows if rows and rows.recipe == rows.recipe.only_rows else None


def _in_place_of(old: Answer, new: Answer, tables: Tables) -> Answer:
    """Before a follow-up the model is shown a reply, so it gets the one that it should have given."""
    plan = " ".join((new.reading or "").rpartition(": ")[0].split())
    new = replace(naming_definitions(new, tables.taught.definitions), follows=old.follows)
    if new.status == "failed" or is_just_a_chart(new):
        return replace(new, revised=old.code, reply=old.reply)
    code = without_setup(with_queries(new.code or "", ()), tables)
    reply = f"# Answer type: {_type_of(new.value)}. Plan: {plan}\n{code}"
    return replace(new, revised=old.code, reply=reply)


def _type_of(value: Value) -> AnswerType:
    return next((name for kind, name in _TYPES if isinstance(value, kind)), "number")

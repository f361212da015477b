"""Work out saved answers and charts again on today's tables, without the model."""

import contextlib
import re
import threading
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import process, utils

from hushtable.analyst.documents import quoting
from hushtable.analyst.steps import Answer, Status
from hushtable.analyst.telling.reading import describe_sources, read_chart
from hushtable.charts.spec import Chart, ChartError
from hushtable.charts.styling import with_look
from hushtable.cleaning.table import appended, mark_of
from hushtable.sources.source import Document, RemoteTable
from hushtable.workspace.cautions import UNREAD, with_cautions
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.table_names import mentions, unstacked
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.client import CodeStoppedError, KernelError
from hushtable_kernel.wire import MAX_ROWS, ResultTable

PYTHON_ERROR = re.compile(r"\w+(Error|Exception|Warning)\b")


def why_not(failed: Answer) -> str:
    """Why an answer could not be worked out again, for a reader who knows no Python."""
    if missing := re.match(r"KeyError: '(?:Column not found: )?([^']+)'$", failed.text):
        return f"It needs “{missing[1]}”, which the data no longer has."
    return (
        "It does not work on the data as it is now."
        if PYTHON_ERROR.match(failed.text)
        else failed.text
    )


def check_reachable(workspace: Workspace, stop: threading.Event) -> None:
    """Raise unless every database can be reached.

    A database that is away would otherwise turn every answer from it into a failure.
    """
    remote = (table for table in workspace.data if isinstance(table, RemoteTable))
    for table in {table.remote.connection: table for table in remote}.values():
        query = f'SELECT 1 FROM "{table.name}" LIMIT 1'
        outcome = workspace.kernel.run(f"sql({query!r})", stop=stop)
        if outcome.over_limit:
            raise KernelError(f"{outcome.error} The answers were left as they were.")


def is_just_a_chart(answer: Answer) -> bool:
    """Whether the question asked for a chart, and not for figures that a chart then shows."""
    return answer.chart is not None and answer.text == f"{answer.chart.title}."


def rerun_answer(
    workspace: Workspace, answer: Answer, before: Sequence[SavedSource], stop: threading.Event
) -> Answer:
    """Work an answer out again from its code.

    An answer that cannot be worked out keeps its code, so that it runs once the file is mended.
    """
    if answer.proposal:
        return answer
    if not answer.code:
        return _without_code(workspace, answer)
    if answer.status == "failed" and answer.steps:
        # Its code was refused by the checks, or never reached them. It may well give a figure.
        return answer
    code = unstacked(answer.code, appended(workspace.tables))
    if not _has_lasting_doubt(answer):
        answer = replace(answer, status="answered", doubt=None, doubts_request=False)
    failed = Answer(
        answer.question, "failed", "", code=answer.code, doubt=answer.doubt, sources=answer.sources
    )
    if change := changed_column(workspace, code, before):
        return replace(failed, text=change)
    if answer.chart and is_just_a_chart(answer):
        try:
            chart = rerun_chart(workspace, answer.chart, before, stop)
        except ChartError as error:
            return replace(failed, text=str(error))
        reading = read_chart(desk := workspace.desk(stop), chart)
        drawn = replace(
            answer, text=f"{chart.title}.", reading=reading.text, warnings=reading.warnings,
            value=ResultTable(chart.data.slice(0, MAX_ROWS), chart.data.num_rows),
            code=chart.code, chart=chart, today=desk.today,
        )  # fmt: skip
        return with_cautions(drawn, workspace.data)
    fresh = workspace.run(code, stop, answer.question)
    if stop.is_set():
        raise CodeStoppedError
    if fresh.status == "failed":
        closed = set(answer.sources) - {table.name for table in workspace.data}
        return replace(failed, text=_not_open(min(closed)) if closed else fresh.text)
    fresh = replace(fresh, chart=_as_changed(workspace, fresh.chart, answer.chart, stop))
    if fresh.status == "declined":
        return replace(fresh, reply=answer.reply, follows=answer.follows)
    doubt = answer.doubt or fresh.doubt
    status: Status = "unsure" if doubt else "answered"
    if answer.definition:
        fresh = replace(fresh, text=f"“{answer.definition.word}” is still defined as below.")
    return replace(
        fresh, status=status, doubt=doubt, reply=answer.reply, follows=answer.follows,
        definition=answer.definition, doubts_request=answer.doubts_request,
    )  # fmt: skip


def _has_lasting_doubt(answer: Answer) -> bool:
    """Whether it has one that other data would not settle."""
    if answer.doubt in (None, UNREAD):
        return False
    return not answer.call or answer.doubts_request


def _as_changed(
    workspace: Workspace, fresh: Chart | None, old: Chart | None, stop: threading.Event
) -> Chart | None:
    """An answer's chart keeps its look, and any other spec that the person gave it."""
    if old and old.by == "person":
        with contextlib.suppress(ChartError):
            return rerun_chart(workspace, old, (), stop)
        return fresh
    return with_look(fresh, old.look) if fresh and old else fresh


def _without_code(workspace: Workspace, answer: Answer) -> Answer:
    """A quotation is looked for again, unless it still stands where it did. A description of the
    tables is written again."""
    documents = [each for each in workspace.documents if each.name in answer.sources]
    if documents:
        held = {
            (each.path and each.path.name, *row.values())
            for each in workspace.documents
            for row in each.rows.arrow.to_pylist()
        }
        cited = {(each.file, each.page, each.passage) for each in answer.citations}
        if cited and cited <= held:
            return answer
        fresh = quoting.quote(answer.question, quoting.passages_for(answer.question, documents))
        return replace(fresh, sources=answer.sources)
    if answer.status == "answered" and answer.sources and workspace.data and not answer.citations:
        text = describe_sources({table.name: table for table in workspace.data})
        return replace(answer, text=text, value=text)
    return answer


def rerun_chart(
    workspace: Workspace, chart: Chart, before: Sequence[SavedSource], stop: threading.Event
) -> Chart:
    parts = appended(workspace.tables)
    selection = chart.selection and unstacked(chart.selection, parts)
    chart = replace(chart, code=unstacked(chart.code, parts), selection=selection)
    if change := changed_column(workspace, chart.code, before):
        raise ChartError(change)
    if chart.selection is None:
        fresh = workspace.run(chart.code, stop)
        if fresh.chart is None:
            raise ChartError(f"“{chart.title}” has nothing to draw now.")
        return with_look(fresh.chart, chart.look)
    return replace(workspace.redraw(chart, chart.spec, stop), by=chart.by)


def changed_column(workspace: Workspace, code: str, before: Sequence[SavedSource]) -> str | None:
    """A sentence on the first thing that the code needs and the tables no longer have."""
    for part, whole in appended(workspace.tables).items():
        if mentions(code, part):
            return f"{part} is now a part of {whole}. Ask again."
    tables = {table.name: table for table in workspace.tables}
    before = [source for source in before if not isinstance(tables.get(source.name), Document)]
    for source in (source for source in before if len(before) == 1 or mentions(code, source.name)):
        if source.name not in tables:
            return _not_open(source.name)
        now = {column.name: column.type for column in tables[source.name].profile.columns}
        for name, kind in source.columns.items():
            if now.get(name) == kind or not (
                repr(name) in code or f'"{name}"' in code or f".{name}" in code
            ):
                continue
            if workspace.history.of(source.name) and source.basis != mark_of(tables[source.name]):
                return f"A step has changed or removed the column “{name}” of {source.name}. Ask again."
            if name in now:
                return f"The column “{name}” of {source.name} was read as {kind} and is now {now[name]}. Check it under Import settings."
            near = process.extractOne(
                name, list(now.keys() - source.columns.keys()), processor=utils.default_process
            )
            hint = f" It may now be called “{near[0]}”." if near else ""
            return f"{source.name} no longer has the column “{name}”.{hint} Rename it in the file, or ask again."
    return None


def _not_open(table: str) -> str:
    return f"The table {table} is not open. Open it, then run again."

"""Work out saved answers and charts again on today's tables, without the model."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import process, utils

from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart, ChartError
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.client import CodeStoppedError


def rerun_answer(
    workspace: Workspace, answer: Answer, before: Sequence[SavedSource], stop: threading.Event
) -> Answer:
    """An answer that cannot be worked out keeps its code, so that it runs once the file is mended."""
    if not answer.code:
        return answer
    failed = Answer(
        answer.question, "failed", "", code=answer.code, doubt=answer.doubt, sources=answer.sources
    )
    if change := changed_column(workspace, answer.code, before):
        return replace(failed, text=change)
    fresh = workspace.run(answer.code, stop, answer.question)
    if stop.is_set():
        raise CodeStoppedError
    if fresh.status == "failed":
        return replace(failed, text=fresh.text)
    if answer.chart and answer.chart.selection and answer.chart.code == answer.code:
        try:
            fresh = replace(fresh, chart=rerun_chart(workspace, answer.chart, before, stop))
        except ChartError as error:
            return replace(failed, text=str(error))
    return replace(fresh, status="unsure" if answer.doubt else "answered", doubt=answer.doubt)


def rerun_chart(
    workspace: Workspace, chart: Chart, before: Sequence[SavedSource], stop: threading.Event
) -> Chart:
    if change := changed_column(workspace, chart.code, before):
        raise ChartError(change)
    if chart.selection is None:
        fresh = workspace.run(chart.code, stop)
        if fresh.chart is None:
            raise ChartError(f"“{chart.title}” has nothing to draw now.")
        return fresh.chart
    tables = [
        table for table in workspace.tables if _mentions(chart.code, table.name)
    ] or workspace.tables
    today = {column.name: column for table in tables for column in table.profile.columns}
    columns = {name: today.get(name, column) for name, column in chart.columns.items()}
    return replace(workspace.redraw(replace(chart, columns=columns), chart.spec, stop), by=chart.by)


def changed_column(workspace: Workspace, code: str, before: Sequence[SavedSource]) -> str | None:
    """A sentence on the first thing that the code needs and the tables no longer have."""
    tables = {table.name: table for table in workspace.tables}
    for source in (source for source in before if len(before) == 1 or _mentions(code, source.name)):
        if source.name not in tables:
            return f"The table {source.name} is not open. Find its file, then run again."
        now = {column.name: column.type for column in tables[source.name].profile.columns}
        for name, kind in source.columns.items():
            if now.get(name) == kind or not (
                repr(name) in code or f'"{name}"' in code or f".{name}" in code
            ):
                continue
            if name in now:
                return f"The column “{name}” of {source.name} was read as {kind} and is now {now[name]}. Check it under Import settings."
            near = process.extractOne(
                name, list(now.keys() - source.columns.keys()), processor=utils.default_process
            )
            hint = f" It may now be called “{near[0]}”." if near else ""
            return f"{source.name} no longer has the column “{name}”.{hint} Rename it in the file, or ask again."
    return None


def _mentions(code: str, table: str) -> bool:
    return re.search(rf"(?<![\w'\"]){re.escape(table)}(?![\w'\"])", code) is not None

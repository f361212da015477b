"""The report as it is to be handed over: whole, filtered, and saying what it rests on."""

import contextlib
import datetime as dt
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from hushtable.analyst.steps import Export
from hushtable.cleaning.table import CleanedTable, original_of
from hushtable.cleaning.texts import ANONYMISE, is_anonymised, parts_of_anonymised
from hushtable.reports.document import Document, document_of
from hushtable.reports.formats import excel
from hushtable.reports.report import Report, Result, Words
from hushtable.sources.source import Document as TextSource
from hushtable.sources.source import Table
from hushtable.workspace.cautions import OUTDATED, is_outdated
from hushtable.workspace.narrowing import narrowed
from hushtable.workspace.reporting import filtered_through, with_answers
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError
from hushtable_kernel.wire import ResultTable
from hushtable_methods.cells import counting

STALE = "Out of date: the data has changed since this was worked out."
MAX_NOTES = 6


def document_for(
    workspace: Workspace,
    report: Report,
    stop: threading.Event,
    with_method: bool = True,
    whole_tables: bool = False,
    stale: bool = False,
) -> Document:
    """Make a report ready for export, under its filters.

    An answer keeps only the first rows of a long table; `whole_tables` works out the rest. If the
    answers are `stale`, each says so.
    """
    report = filtered_through(workspace, report, stop)
    if whole_tables and not stale:
        report = _with_whole_tables(workspace, report, stop)
    method = list(_method(workspace, report)) if with_method else []
    outdated = {r.key: why for r in report.results if (why := outdated_by(workspace, r, stale))}
    return document_of(report, workspace.today or dt.date.today(), method, outdated)


def export_of(file: Path) -> Export:
    if not (export := next((e for e in get_args(Export) if file.suffix.lower() == f".{e}"), None)):
        raise SavingError("A report is saved as .pdf, .html, .docx, .pptx or .xlsx.")
    return cast(Export, export)


def finished_document(
    workspace: Workspace,
    export: Export,
    title: str,
    stop: threading.Event,
    with_method: bool = True,
) -> Document:
    """Make the workspace's report ready for export, with nobody there to ask.

    An empty report takes the conversation's answers, and this `title`.
    """
    report = workspace.report
    report = report if report.results else with_answers(workspace, report)
    if not report.items:
        raise SavingError("There is nothing to report: the workspace has no answers.")
    report = replace(report, title=report.title or title)
    return document_for(workspace, report, stop, with_method, whole_tables=export == "xlsx")


def outdated_by(workspace: Workspace, result: Result, stale: bool) -> str:
    if is_outdated(result.answer, workspace.data):
        return OUTDATED
    return STALE if stale and result.answer.code else ""


def _with_whole_tables(workspace: Workspace, report: Report, stop: threading.Event) -> Report:
    cut = [
        (result, value)
        for result in report.results
        if isinstance(value := result.shown.value, ResultTable)
        and value.rows.num_rows < value.row_count <= excel.MAX_ROWS - 20
        and result.show != "chart"
        and workspace.can_fetch(result.shown.code or "", value.row_count)
        and not is_outdated(result.answer, workspace.data)
    ]
    with contextlib.ExitStack() as ending:
        if cut and report.filters:
            narrowing = ending.enter_context(narrowed(workspace, report.filters, stop))
        for result, value in cut:
            own = result.narrowed
            source = (
                narrowing.workspace
                if own and narrowing.can_run(own.answer.code or "")
                else workspace
            )
            rows = source.whole_table(result.shown, stop)
            whole = replace(result.shown, value=replace(value, rows=rows))
            own = own and replace(own, answer=whole)
            report = report.changing(replace(result, answer=whole, narrowed=own))
    return report


def _method(workspace: Workspace, report: Report) -> Iterator[tuple[str, list[str]]]:
    tables, parts = workspace.tables, parts_of_anonymised(workspace.tables)
    private = {table.name for table in tables if table.name in parts or is_anonymised(table)}
    yield "Files", [line for table in tables for line in _origin(table, table.name in private)]
    for table in tables:
        if isinstance(table, CleanedTable):
            yield f"Steps on {table.name}", list(_steps(table, table.name in private))
    yield "Definitions", [each.sentence for each in workspace.taught.definitions]
    yield "Filter", [f"Only rows with {each.words}." for each in report.filters]
    yield "Readings", [line for result in report.results if (line := _reading(result))]
    doubts = (
        f"{result.lead} {doubt}"
        for result in report.results
        for doubt in (result.shown.doubt, *result.remarks, *result.shown.warnings)
        if doubt
    )
    yield "Doubts", list(doubts) or ["None was raised."]
    if any(isinstance(item, Words) and item.drafted for item in report.items):
        yield "Summary", ["A language model drafted its words. Its figures are the results’ own."]


def _origin(table: Table, is_private: bool) -> Iterator[str]:
    """Only a file's name: its folder is no business of the reader's. Notes may quote cells."""
    if not (read := original_of(table)):
        return
    place = read.path.name if read.path else "a database" if read.address else "pasted cells"
    place += f", {read.sheet}" if read.sheet else ""
    if read.stamp:
        changed = dt.datetime.fromtimestamp(read.stamp[1] / 1e9)
        place += f" (saved {changed.day} {changed:%b %Y})"
    size = counting(read.profile.rows, "passage" if isinstance(read, TextSource) else "row")
    notes = (f"{note.rstrip('.')}." for note in read.notes[:MAX_NOTES] if not is_private)
    yield " ".join([f"{read.name}: {size} from {place}.", *notes])


def _steps(table: CleanedTable, is_private: bool) -> Iterator[str]:
    """Until a private table is anonymised, a step's words and remarks may quote its originals."""
    for step, done in zip(table.steps, table.reports, strict=False):
        is_private = is_private and step.method != ANONYMISE
        leaving = f"leaving {counting(done.rows, 'row')}"
        if is_private:
            yield f"{step.declared.title if step.declared else 'A step of code'}, {leaving}."
        else:
            yield " ".join([f"{step.words}, {leaving}.", *done.remarks])
    if table.trouble:
        yield table.trouble


def _reading(result: Result) -> str:
    answer = result.shown
    # A chart that was pinned in version 1 has no reading until it is run again.
    reading = answer.reading or (answer.chart and f"{answer.chart.spec.title}.")
    return f"{result.lead} {reading}" if reading and reading != f"{result.title}." else ""

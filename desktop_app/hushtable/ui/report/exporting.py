"""Exporting the report from the window."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hushtable.analyst.reporting import NAMES
from hushtable.analyst.steps import Export
from hushtable.charts.spec import capitalised
from hushtable.reports.report import Report
from hushtable.ui.exporting import Exporter
from hushtable.ui.report.export_dialog import ExportDialog
from hushtable.ui.report.printing import report_bytes, untitled_png
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import counted
from hushtable.workspace.exports.report import document_for, outdated_by
from hushtable.workspace.reporting import with_answers
from hushtable.workspace.writing import write_file


class ReportExporter:
    """Asks how and where to export a report, and writes it as a job."""

    def __init__(self, work: Work, exporter: Exporter, window: QWidget) -> None:
        self._work, self._exporter, self._window = work, exporter, window
        self._last: Export = "pdf"

    def offer_report(self, export: Export | None = None) -> None:
        self._offer(self._work.workspace.report, export)

    def offer_conversation(self) -> None:
        """Offer to export all the answers, whatever the report holds."""
        self._offer(with_answers(self._work.workspace, Report()), None)

    def _offer(self, report: Report, export: Export | None) -> None:
        work = self._work
        if not report.items:
            work.messages.problem.emit("There is nothing to hand over yet. Ask a question first.")
            return
        stale = work.sources.answered_on is not None
        doubtful = sum(
            result.shown.status == "failed" or bool(outdated_by(work.workspace, result, stale))
            for result in report.results
        )
        caution = (
            f"Out of date or without a figure: {counted(doubtful, 'result')}. The file will say so."
        )
        save = partial(self._save, report, stale)
        ExportDialog(export or self._last, caution if doubtful else "", save, self._window).open()

    def _save(self, report: Report, stale: bool, export: Export, with_method: bool) -> None:
        """Ask for a file, and write it. `stale` is of this `report`, whatever was rerun since."""
        work, self._last = self._work, export
        title = report.title or (work.file.path.stem if work.file.path else "Report")
        if file := self._exporter.choose_file(title, {capitalised(NAMES[export]): f".{export}"}):
            write = partial(
                self._write, replace(report, title=title), stale, export, with_method, file
            )
            work.jobs.run(f"Saving {file.name}", write, writes=True)

    def _write(
        self, report: Report, stale: bool, export: Export, with_method: bool, file: Path, task: Task
    ) -> None:
        work = self._work
        document = document_for(
            work.workspace, report, task.stop, with_method,
            whole_tables=export == "xlsx", stale=stale or work.sources.answered_on is not None,
        )  # fmt: skip
        content = report_bytes(document, export, partial(untitled_png, task=task), task.stop)
        write_file(file, content, task.stop)
        # Also if Cancel came too late: no file appears unannounced.
        task.post(work.messages.notice.emit, f"Saved {file.name}.")

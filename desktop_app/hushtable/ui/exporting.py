"""Copying and exporting, from wherever the person asks."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import pyarrow as pa
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from hushtable.charts.spec import Chart, ChartError
from hushtable.samples import SAMPLE
from hushtable.sources.names import table_name
from hushtable.ui.charts.saving import chart_bytes, picture, png_from_task
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace.exports import tables
from hushtable.workspace.writing import write_file

# Gives the rows, which may have to be worked out again, unless it is stopped.
Fetch = Callable[[threading.Event], pa.Table]

MAX_COPIED_CELLS = 500_000
_TABLES = {"Excel workbook": ".xlsx", "CSV": ".csv", "JSON": ".json"}
_PICTURES = {"PNG picture": ".png", "SVG drawing": ".svg", "PDF": ".pdf"}


class Exporter:
    """Copies tables, text and charts to the clipboard, and saves them as files."""

    def __init__(self, work: Work, window: QWidget) -> None:
        self._work, self._window = work, window

    def choose_file(self, title: str, kinds: Mapping[str, str]) -> Path | None:
        """Ask where to save. None if the person cancels, or picks a file that must not be replaced."""
        filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
        start = self._usual_folder() / table_name(title, ())
        name, chosen = QFileDialog.getSaveFileName(
            self._window, "Save as", str(start), ";;".join(filters)
        )
        if not name:
            return None
        file = Path(name)
        if file.suffix.lower() not in kinds.values():
            file = Path(name + filters.get(chosen, next(iter(kinds.values()))))
        if self._work.sources.is_source_file(file):
            self._work.messages.problem.emit(
                f"{file.name} is one of your source files, and those are never changed. Choose another name."
            )
        elif file != Path(name) and file.exists():
            self._work.messages.problem.emit(
                f"There is already a file called {file.name}. Choose it to replace it, or give another name."
            )
        else:
            return file
        return None

    def _usual_folder(self) -> Path:
        """The folder of the workspace, or else of the data, but never the app's own samples."""
        work = self._work
        files = (
            work.file.path,
            *(table.path for table in (work.sources.table, *work.workspace.tables) if table),
        )
        folders = (file.parent for file in files if file and not file.is_relative_to(SAMPLE.parent))
        return next(folders, Path.home())

    def copy_table(self, rows: Fetch, cells: int) -> None:
        def done(texts: tuple[str, str]) -> None:
            content = QMimeData()
            content.setText(texts[0])
            content.setHtml(texts[1])
            QGuiApplication.clipboard().setMimeData(content)
            self._work.messages.notice.emit("Copied.")

        if cells > MAX_COPIED_CELLS:
            self._work.messages.problem.emit(
                f"Up to {MAX_COPIED_CELLS:,} cells can be copied. Export the table instead."
            )
        else:
            self._work.jobs.run("Copying", lambda task: _for_clipboard(rows(task.stop)), done)

    def copy_text(self, text: str, is_number: bool) -> None:
        QGuiApplication.clipboard().setText(text if is_number else tables.inert(text))
        self._work.messages.notice.emit("Copied.")

    def copy_chart(self, chart: Chart) -> None:
        with self._explaining():
            QGuiApplication.clipboard().setImage(picture(chart))
            self._work.messages.notice.emit("Copied.")

    def save_table(self, title: str, rows: Fetch) -> None:
        if file := self.choose_file(title, _TABLES):
            self._write(file, lambda task: tables.save_table(rows(task.stop), file, task.stop))

    def save_chart(self, chart: Chart) -> None:
        if not (file := self.choose_file(chart.title, _PICTURES)):
            return
        if file.suffix.lower() == ".png":
            self._write(file, lambda task: write_file(file, png_from_task(task, chart), task.stop))
            return
        with self._explaining():
            content = chart_bytes(chart, file.suffix.lower())
            self._write(file, lambda task: write_file(file, content, task.stop))

    def save_notebook(self) -> None:
        def write(file: Path, task: Task) -> None:
            from hushtable.workspace.exports.notebook import save_notebook

            workspace = self._work.workspace
            save_notebook(workspace.tables, list(workspace.answers), file, task.stop)

        if file := self.choose_file("Analysis", {"Jupyter notebook": ".ipynb"}):
            self._write(file, partial(write, file), " Copies of loaded tables are beside it.")

    def _write(self, file: Path, write: Callable[[Task], None], remark: str = "") -> None:
        def work(task: Task) -> None:
            write(task)
            # Also if Cancel came too late: no file appears unannounced.
            task.post(self._work.messages.notice.emit, f"Saved {file.name}.{remark}")

        self._work.jobs.run(f"Saving {file.name}", work, writes=True)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except ChartError as error:
            self._work.messages.problem.emit(str(error))


def _for_clipboard(rows: pa.Table) -> tuple[str, str]:
    return tables.clipboard_text(rows), tables.clipboard_html(rows)

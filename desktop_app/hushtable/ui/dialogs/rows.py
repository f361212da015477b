"""The rows behind an answer or a mark."""

import datetime as dt

from PySide6.QtWidgets import QWidget

from hushtable.ui.data.grid import Grid
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import button, label
from hushtable_kernel.wire import ResultTable


class RowsDialog(Dialog):
    def __init__(
        self,
        work: Work,
        exporter: Exporter,
        about: str,
        code: str,
        today: dt.date | None,
        parent: QWidget,
    ) -> None:
        super().__init__("The rows behind it", parent)
        self._profile = work.table.profile if work.table else None
        self.grid, self.count = Grid(exporter), label("Fetching the rows…", "muted")
        extras = (
            button("Copy", self.grid.copy),
            button("Export…", lambda: exporter.save_table("rows", self.grid.shown_rows)),
        )
        self.fill(label(about), self.count, self.grid, confirm="Close", extras=extras)
        self.resize(940, 540)
        Task(
            self,
            lambda task: work.workspace.rows(code, task.stop, today),
            self._show,
            self.count.setText,
        )

    def _show(self, found: ResultTable) -> None:
        self.grid.show_rows(found.rows, self._profile)
        cut = found.rows.num_rows < found.row_count
        self.count.setText(
            f"The first {found.rows.num_rows:,} of " * cut
            + f"{found.row_count:,} {'row' if found.row_count == 1 else 'rows'}"
        )

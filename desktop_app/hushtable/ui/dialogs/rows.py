"""The rows behind an answer or a mark."""

import datetime as dt
from functools import partial

from PySide6.QtWidgets import QWidget

from hushtable.sources.profile import Profile
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.exporting import Exporter, Fetch
from hushtable.ui.grid import Grid
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import button, counted, label
from hushtable.workspace.table_names import tables_in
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
        self._workspace, self._code, self._today = work.workspace, code, today
        self._found: ResultTable | None = None
        self.grid, self.count = Grid(exporter), label("Fetching the rows…", "muted")
        self._extras = (
            button("Copy", self.grid.copy),
            button("Export…", lambda: exporter.save_table("rows", self._all_rows())),
        )
        self.fill(label(about), self.count, self.grid, confirm="Close", extras=self._extras)
        for each in self._extras:
            each.setEnabled(False)
        self.resize(940, 540)
        task = Task(
            self,
            lambda task: work.workspace.rows(code, task.stop, today),
            self._show,
            self.count.setText,
        )
        # A database may take minutes over it, and the next question would have to wait.
        self.finished.connect(lambda: task.cancel())

    def _show(self, found: ResultTable) -> None:
        self._found = found
        used = reversed(tables_in(self._workspace.data, self._code))
        columns = tuple(column for table in used for column in table.profile.columns)
        self.grid.show_rows(found.rows, Profile(found.row_count, columns))
        rows = counted(found.row_count, "row")
        exported = "all" if self._workspace.can_fetch(self._code, found.row_count) else "only these"
        cut = f"The first {found.rows.num_rows:,} of {rows}. Export gives {exported}."
        self.count.setText(cut if found.rows.num_rows < found.row_count else rows)
        for each in self._extras:
            each.setEnabled(True)

    def _all_rows(self) -> Fetch:
        found, shown = self._found, self.grid.shown_rows()
        cut = found and found.rows.num_rows < found.row_count
        if found and cut and self._workspace.can_fetch(self._code, found.row_count):
            rows = partial(self._workspace.rows, self._code, today=self._today)
            return lambda stop: rows(stop, limit=found.row_count).rows
        return lambda _: shown

"""The Data tab: the chosen table's rows, how it was read, and what may be wrong with it."""

from dataclasses import replace

import pyarrow as pa
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.charts.spec import capitalised
from hushtable.sources.browsing import Browsing, quality_warnings
from hushtable.sources.source import Document, RemoteTable, Table
from hushtable.ui.data.details import ColumnDetails
from hushtable.ui.data.grid import Grid
from hushtable.ui.dialogs.importing import ImportDialog
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, column, counted, label, named, row, scrolling

MAX_REMARKS_PX = 96


def _takes_options(table: Table) -> bool:
    """A table that stays in its database is read as the database holds it."""
    if isinstance(table, RemoteTable):
        return table.remote.connection.kind == "large file"
    return not isinstance(table, Document)


class DataTab(QWidget):
    def __init__(self, work: Work, exporter: Exporter) -> None:
        super().__init__()
        self._work = work
        self._table: Table | None = None
        self._checking: Task | None = None
        self.grid, self.details = Grid(exporter), ColumnDetails()
        self.search = named(
            QLineEdit(),
            "Search all columns",
            placeholderText="Search all columns",
            clearButtonEnabled=True,
        )
        self.search.setFixedWidth(240)
        self.count, self.notes, self.warnings = (
            label(look="muted", wrap=False),
            label(look="muted"),
            label(look="warning"),
        )
        self._unfilter = button("Clear filters", self._clear_filters, "quiet")
        self._settings = button(
            "Import settings…",
            lambda: ImportDialog(work, exporter, self._table, self).open() if self._table else None,
        )
        self._export = button(
            "Export…",
            lambda: (
                exporter.save_table(f"{self._table.name} export", lambda _: self.grid.shown_rows())
                if self._table
                else None
            ),
        )
        tools = row(
            self.search,
            self.count,
            self._unfilter,
            STRETCH,
            self._settings,
            self._export,
        )
        remarks = QWidget()
        column(self.notes, self.warnings, on=remarks, spacing=2)
        self._remarks = scrolling(remarks)
        column(
            tools,
            self._remarks,
            row(self.grid, self.details, spacing=12),
            on=self,
            margin=16,
            spacing=10,
        ).setStretch(2, 1)
        self.search.textEdited.connect(
            lambda text: self.grid.browse(replace(self.grid.browsing, search=text.strip()))
        )
        self.details.filter.textEdited.connect(self._filter)
        self.details.note_wanted.connect(lambda start: NotesDialog(work, self, start).open())
        self.grid.browsed.connect(self._show_count)
        self.grid.horizontalHeader().sectionClicked.connect(self.show_column)
        work.table_chosen.connect(self._show_table)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_table()

    def show_column(self, place: int) -> None:
        self._show_table()
        if self._table and place >= 0:
            self.details.show_column(self._table, place, self.grid.browsing.filters.get(place, ""))

    def _show_table(self) -> None:
        table = self._work.table
        if table is self._table:
            return
        if not (table and self.isVisible()):
            self._let_go()
            return
        self._table = table
        self.search.clear()
        self.grid.show_rows(table.rows.arrow, table.profile)
        self.grid.show_as_prose(is_prose := isinstance(table, Document))
        self.details.setVisible(not is_prose)
        self.grid.selectionModel().currentColumnChanged.connect(self._column_entered)
        self.show_column(0)
        self._show_count("")
        first = f"These are the first {table.rows.arrow.num_rows:,} of {table.profile.rows:,} rows, and search and filters here see only them. Answers use every row."
        self.notes.setText("\n".join([*[first] * (not table.is_whole), *table.notes]))
        self._settings.setVisible(_takes_options(table))
        self._export.setVisible(table.is_whole)
        self._show_warnings([])
        if self._checking:
            self._checking.cancel()
        self._checking = Task(self, lambda _: quality_warnings(table), self._show_warnings)

    def _let_go(self) -> None:
        """A closed table is neither shown nor kept in memory."""
        self._table = None
        self.grid.show_rows(pa.table({}))
        for part in (self.count, self.notes):
            part.clear()
        for widget in (self.details, self._settings, self._export, self._unfilter):
            widget.hide()
        self._show_warnings([])

    def _column_entered(self, index: QModelIndex) -> None:
        self.show_column(index.column())

    def _show_warnings(self, warnings: list[str]) -> None:
        self.warnings.setText("\n".join(warnings))
        shown = [part for part in (self.notes, self.warnings) if part.text()]
        for part in (self.notes, self.warnings):
            part.setVisible(part in shown)
        self._remarks.setVisible(bool(shown))
        self._remarks.setFixedHeight(
            min(MAX_REMARKS_PX, sum(part.heightForWidth(self.width() - 50) + 2 for part in shown))
        )

    def _filter(self, text: str) -> None:
        filters = {**self.grid.browsing.filters, self.details.place: text.strip()}
        self.grid.browse(
            replace(
                self.grid.browsing, filters={place: text for place, text in filters.items() if text}
            )
        )

    def _clear_filters(self) -> None:
        self.search.clear()
        self.details.filter.clear()
        self.grid.browse(
            Browsing(sort=self.grid.browsing.sort, descending=self.grid.browsing.descending)
        )

    def _show_count(self, refusal: str) -> None:
        content, browsing = self.grid.content, self.grid.browsing
        narrowed = bool(browsing.search or browsing.filters)
        table = self._table
        rows = counted(content.rows.num_rows, "passage" if isinstance(table, Document) else "row")
        rows = rows if table is None or table.is_whole else f"the first {rows}"
        self.count.setText(refusal or capitalised(f"{content.rowCount():,} of " * narrowed + rows))
        self._unfilter.setVisible(narrowed)

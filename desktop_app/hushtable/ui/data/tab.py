"""The Data tab: the chosen table's rows, how it was read, its steps, and what may be wrong with it."""

from dataclasses import replace

import pyarrow as pa
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.charts.spec import capitalised
from hushtable.cleaning.checkup.finding import Finding
from hushtable.cleaning.table import CleanedTable, appended, original_of
from hushtable.sources.browsing import Browsing
from hushtable.sources.source import Document, RemoteTable, Table
from hushtable.ui.data.checkup import CheckupPanel
from hushtable.ui.data.details import WIDTH, ColumnDetails
from hushtable.ui.data.importing import ImportDialog
from hushtable.ui.data.steps.menus import StepMenus
from hushtable.ui.data.steps.panel import StepsPanel
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.grid import Grid
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, column, counted, label, named, row, scrolling
from hushtable.workspace.trying_steps import table_after

MAX_REMARKS_PX = 96


def _takes_options(table: Table | None) -> bool:
    """Whether Import settings apply. They do not to a document, or a table in a database."""
    if isinstance(table, RemoteTable):
        return table.remote.connection.kind == "large file"
    return table is not None and not isinstance(table, Document)


class DataTab(QWidget):
    """Shows the chosen table, or that table as it was after an earlier step."""

    def __init__(self, work: Work, exporter: Exporter) -> None:
        super().__init__()
        self._work = work
        self._table: Table | None = None
        self._shown: Table | None = None
        self._going_back: Task | None = None
        self.grid, self.details = Grid(exporter), ColumnDetails()
        self.steps, self.checkup = StepsPanel(work), CheckupPanel(work)
        self.menus = StepMenus(work, self.grid)
        self.search = named(
            QLineEdit(),
            "Search all columns",
            placeholderText="Search all columns",
            clearButtonEnabled=True,
        )
        self.search.setFixedWidth(240)
        self.count, self.notes = label(look="muted", wrap=False), label(look="muted")
        self._latest = button("Back to the latest", self.steps.show_latest, "quiet")
        self._unfilter = button("Clear filters", self._clear_filters, "quiet")
        self._settings = button("Import settings…", lambda: self._import_settings(exporter))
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
            self._latest,
            STRETCH,
            self.menus.button,
            self._settings,
            self._export,
        )
        self._remarks, self._side = scrolling(self.notes), QWidget()
        self._side.setFixedWidth(WIDTH)
        side = column(self.steps, scrolling(self.details), on=self._side, spacing=10)
        side.setStretch(0, 1)
        side.setStretch(1, 1)
        column(
            tools,
            self._remarks,
            row(column(self.checkup, self.grid, spacing=10), self._side, spacing=12),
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
        self.steps.viewed.connect(self._show_after_step)
        self.checkup.rows_wanted.connect(self._show_finding)
        work.sources.table_chosen.connect(self._show_table)
        work.sources.table_chosen.connect(self.checkup.check)
        work.sources.tables_changed.connect(self._tables_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_table()

    def show_column(self, place: int) -> None:
        self._show_table()
        if self._shown and 0 <= place < len(self._shown.profile.columns):
            self.details.show_column(self._shown, place, self.grid.browsing.filters.get(place, ""))

    def _show_table(self) -> None:
        table = self._work.sources.table
        if table is self._table:
            return
        if not (table and self.isVisible()):
            self._show_nothing()
            return
        self._table = table
        self.steps.show_table(table)
        self._settings.setVisible(_takes_options(original_of(table)))
        self._show_rows(table)
        self._show_notes(table)

    def _tables_changed(self) -> None:
        """Refresh what depends on other tables: the check-up of keys, Undo, and the notes."""
        if self._work.sources.table in self._work.workspace.tables:
            self.checkup.check()
        if self._table in self._work.workspace.tables and self._table:
            self.steps.show_table(self._table)
            self._show_after_step(self.steps.list.currentRow())
            self._show_notes(self._table)

    def _show_rows(self, table: Table | None) -> None:
        """Put a table in the grid. The same table after another step keeps its scroll position."""
        if self._going_back:
            self._going_back.cancel()
        if table is None or table is self._shown:
            return
        stays = self._shown is not None and self._shown.name == table.name
        bars = (self.grid.horizontalScrollBar(), self.grid.verticalScrollBar())
        scrolled = [bar.value() if stays else 0 for bar in bars]
        self._shown = table
        self.search.clear()
        self.grid.show_rows(table.rows.arrow, table.profile)
        self.grid.show_as_prose(is_prose := isinstance(table, Document))
        self.grid.updateGeometries()
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)
        self._side.setVisible(not is_prose)
        self.details.setVisible(bool(table.profile.columns))
        self.grid.selectionModel().currentColumnChanged.connect(self._column_entered)
        self.show_column(min(self.details.place, len(table.profile.columns) - 1) if stays else 0)
        self._show_count("")
        self._export.setVisible(table.is_whole)
        self._latest.setVisible(table is not self._table)
        self.menus.offer_for(table if table is self._table and not is_prose else None)

    def _show_after_step(self, count: int) -> None:
        table, workspace = self._table, self._work.workspace
        if not isinstance(table, CleanedTable) or count >= len(table.reports):
            self._show_rows(table)
            return
        if self._going_back:
            self._going_back.cancel()
        self.count.setText("Going back…")
        self._going_back = Task(
            self,
            lambda task: table_after(workspace, table.name, count, task.stop),
            self._show_rows,
            self.count.setText,
        )

    def _show_finding(self, finding: Finding) -> None:
        self.steps.show_latest()
        self.search.clear()
        self.grid.show_only(pa.array(finding.rows))
        if finding.column:
            place = self.grid.content.rows.column_names.index(finding.column)
            self.grid.setCurrentIndex(self.grid.content.index(0, place))

    def _import_settings(self, exporter: Exporter) -> None:
        if original := self._table and original_of(self._table):
            ImportDialog(self._work, exporter, original, self).open()

    def _show_nothing(self) -> None:
        """Empty the tab, so that a closed table is not kept in memory."""
        self._show_rows(None)
        self._table = self._shown = None
        self.grid.show_rows(pa.table({}))
        self.steps.show_table(None)
        self.menus.offer_for(None)
        self.count.clear()
        for widget in (
            self._side,
            self._settings,
            self._export,
            self._unfilter,
            self._latest,
            self._remarks,
        ):
            widget.hide()

    def _column_entered(self, index: QModelIndex) -> None:
        self.show_column(index.column())

    def _show_notes(self, table: Table) -> None:
        notes = list(table.notes)
        if not table.is_whole:
            notes.insert(
                0,
                f"These are the first {table.rows.arrow.num_rows:,} of {table.profile.rows:,} rows, and search and filters here see only them. Answers use every row.",
            )
        if isinstance(table, CleanedTable) and isinstance(table.original, RemoteTable):
            notes.insert(
                0, "The steps work on a copy of its rows. Open it or connect again for newer ones."
            )
        if whole := appended(self._work.workspace.tables).get(table.name):
            notes.insert(0, f"Its rows are appended to {whole}, and questions see them only there.")
        self.notes.setText("\n".join(notes))
        self._remarks.setVisible(bool(notes))
        self._remarks.setFixedHeight(
            min(MAX_REMARKS_PX, self.notes.heightForWidth(self.width() - 50) + 2)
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
        browsing = self.grid.browsing
        if browsing == Browsing():
            self.grid.show_only(None)
        self.grid.browse(Browsing(sort=browsing.sort, descending=browsing.descending))

    def _show_count(self, refusal: str) -> None:
        content, browsing = self.grid.content, self.grid.browsing
        picked = browsing == Browsing() and content.order is not None
        narrowed, table = bool(browsing.search or browsing.filters or picked), self._shown
        rows = counted(content.rows.num_rows, "passage" if isinstance(table, Document) else "row")
        rows = rows if table is None or table.is_whole else f"the first {rows}"
        if narrowed:
            rows = f"{content.rowCount():,} of {rows}"
        self.count.setText(refusal or capitalised(rows))
        self._unfilter.setVisible(narrowed)

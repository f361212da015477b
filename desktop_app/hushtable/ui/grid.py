"""A table of any length. Only the cells on screen are ever read."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from hushtable.sources.browsing import Browsing, places
from hushtable.sources.display import is_label, show_as_rounded, show_cell
from hushtable.sources.profile import Profile, type_of
from hushtable.ui.exporting import Exporter
from hushtable.ui.tasks import Task

Index = QModelIndex | QPersistentModelIndex
Units = dict[str, str | None]
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.TextAlignmentRole)
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
ROW_PX = 26
MAX_CELL_CHARS = 1000
PASSAGE_LINES = 7
MEASURED_COLUMNS, MEASURED_ROWS = 40, 20


def _has_fractions(cells: pa.ChunkedArray) -> bool:
    return pa.types.is_floating(cells.type) and any(
        value and value % 1 for value in cells[:MEASURED_ROWS].to_pylist()
    )


class Rows(QAbstractTableModel):
    """An Arrow table as Qt's model. `order` holds the numbers of the rows shown, or None for all."""

    def __init__(
        self, rows: pa.Table, profile: Profile | None, units: Units, keeps_decimals: bool
    ) -> None:
        super().__init__()
        self.rows, self.order = rows, None
        self._keeps_decimals = keeps_decimals
        self._names, self._cells = rows.column_names, rows.columns
        known = {column.name: column for column in profile.columns} if profile else {}
        self._forms = [
            (c.unit, c.is_id or c.is_year)
            if (c := known.get(name))
            else (units.get(name), is_label(name))
            for name in self._names
        ]
        self._sides = [_RIGHT if type_of(kind) == "number" else _LEFT for kind in rows.schema.types]
        self._fractional = [
            not known[name].whole if name in known else _has_fractions(cells)
            for name, cells in zip(self._names, self._cells, strict=True)
        ]

    def set_order(self, order: pa.Array | None) -> None:
        self.beginResetModel()
        self.order = order
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows if self.order is None else self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def text(self, row: int, column: int) -> str:
        value = self._cells[column][self.source_row(row)].as_py()
        if self._keeps_decimals and (text := show_as_rounded(value)):
            return text
        decimals = self._fractional[column] and not self._keeps_decimals
        text = show_cell(value, *self._forms[column], decimals=decimals)
        return text[:MAX_CELL_CHARS].replace("\n", " ")

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        return self._sides[index.column()] if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _DISPLAY:
            return self._names[section] if across else self.source_row(section) + 1
        return self._sides[section] if role == _ALIGNMENT and across else None

    def source_row(self, row: int) -> int:
        return row if self.order is None else int(self.order[row].as_py())


class _RowNumbers(QHeaderView):
    """The numbers down a grid's side. Qt would measure two hundred of them at each layout."""

    def sizeHint(self) -> QSize:
        model = self.model()
        highest = model.rows.num_rows if isinstance(model, Rows) else 0
        return QSize(self.fontMetrics().horizontalAdvance("0" * len(str(highest))) + 20, ROW_PX)


class Grid(QTableView):
    """A read-only table that can be sorted, filtered and copied from.

    `browsed` is sent after each sort or filter, with the reason if that was refused.
    """

    browsed = Signal(str)

    def __init__(self, exporter: Exporter) -> None:
        super().__init__()
        self._exporter = exporter
        self._task: Task | None = None
        self.setAccessibleName("Rows")
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setVerticalHeader(_RowNumbers(Qt.Orientation.Vertical, self))
        self.verticalHeader().setSectionsClickable(True)
        self.verticalHeader().setHighlightSections(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        heading = self.horizontalHeader()
        # Selecting a column would have Qt ask after each of a million cells.
        heading.sectionPressed.disconnect()
        heading.setHighlightSections(False)
        heading.setSortIndicatorShown(True)
        heading.setSortIndicatorClearable(True)
        heading.sortIndicatorChanged.connect(self._sort)
        self.show_rows(pa.table({}))
        self.show_as_prose(False)

    def show_rows(
        self,
        rows: pa.Table,
        profile: Profile | None = None,
        units: Units | None = None,
        keeps_decimals: bool = False,
    ) -> None:
        """Show a table. Its `profile` says how to write each column; a result may have only `units`.

        One that `keeps_decimals` shows as many as each figure was rounded to.
        """
        self.browsing, self.content = Browsing(), Rows(rows, profile, units or {}, keeps_decimals)
        self.setModel(self.content)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.browse(Browsing())
        width = self.fontMetrics().horizontalAdvance
        for place, name in enumerate(rows.column_names[:MEASURED_COLUMNS]):
            texts = (
                self.content.text(row, place) for row in range(min(MEASURED_ROWS, rows.num_rows))
            )
            self.setColumnWidth(place, min(280, max(width(name) + 14, *map(width, texts), 30) + 22))

    def show_as_prose(self, prose: bool) -> None:
        """Give each row several lines and all the width, as a document's passages need."""
        self.setWordWrap(prose)
        self.horizontalHeader().setStretchLastSection(prose)
        self.verticalHeader().setVisible(not prose)
        tall = PASSAGE_LINES * self.fontMetrics().lineSpacing()
        self.verticalHeader().setDefaultSectionSize(tall if prose else ROW_PX)

    def browse(self, wanted: Browsing) -> None:
        """Search, filter and sort the rows in the background."""

        def done(order: pa.Array | None) -> None:
            content.set_order(order)
            self.browsed.emit("")

        if self._task:
            self._task.cancel()
        content, changed, self.browsing = self.content, wanted != self.browsing, wanted
        if changed:
            self._task = Task(self, lambda _: places(content.rows, wanted), done, self.browsed.emit)

    def show_only(self, numbers: pa.Array | None) -> None:
        """Show only these rows, or all for None, in place of any search, filter or sort."""
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if self._task:
            self._task.cancel()
        self.browsing = Browsing()
        self.content.set_order(numbers)
        self.browsed.emit("")

    def shown_rows(self) -> pa.Table:
        rows, order = self.content.rows, self.content.order
        return rows if order is None else rows.take(order)

    def copy(self) -> None:
        """Copy the selection under its headings, or with no selection, everything shown."""
        rows, columns = range(self.content.rowCount()), range(self.content.columnCount())
        for area in self.selectionModel().selection().toList():
            rows, columns = (
                range(area.top(), area.bottom() + 1),
                range(area.left(), area.right() + 1),
            )
        self._exporter.copy_table(
            lambda _: self.shown_rows().slice(rows.start, len(rows)).select(columns),
            len(rows) * len(columns),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self.browse(
            replace(
                self.browsing,
                sort=column if column >= 0 else None,
                descending=column >= 0 and order == Qt.SortOrder.DescendingOrder,
            )
        )

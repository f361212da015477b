"""A preview's rows, with what would change marked."""

import pyarrow as pa
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from hushtable.cleaning.preview import Sample
from hushtable.sources.display import is_label, show_cell
from hushtable.sources.profile import type_of
from hushtable.ui import theme
from hushtable.ui.grid import ROW_PX
from hushtable.ui.tasks import PAUSE_MS
from hushtable.ui.widgets import named

MAX_COLUMNS = 30
ROWS_AT_ONCE = 20
MAX_CELL_CHARS = 60


class SampleGrid(QTableWidget):
    """Shows the rows that a step touches.

    What goes is struck out, and a changed cell shows both values, so colour is never the only sign.
    """

    def __init__(self, max_rows: int) -> None:
        super().__init__()
        named(self, "What would change", tabKeyNavigation=False, wordWrap=False)
        self._max_rows = max_rows
        self._sample: Sample | None = None
        self._theme = theme.current()
        self._filled = 0
        self._next = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._next.timeout.connect(self._fill_more)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setFixedHeight(ROW_PX)
        self.horizontalHeader().setResizeContentsPrecision(ROWS_AT_ONCE)
        self.verticalHeader().setDefaultSectionSize(ROW_PX)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_sample(self, sample: Sample | None) -> None:
        self._sample, self._theme = sample, theme.current()
        self.setRowCount(0)
        self.setColumnCount(0)
        if sample is None:
            return
        names, numbers = _shown_columns(sample), sample.numbers[: self._max_rows]
        self.setRowCount(len(numbers))
        self.setColumnCount(len(names))
        for across, name in enumerate(names):
            heading = QTableWidgetItem(name)
            heading.setTextAlignment(_side_of(sample.rows[name]))
            self.setHorizontalHeaderItem(across, heading)
        self.setVerticalHeaderLabels([str(number) for number in numbers])
        self._filled = 0
        self._fill_more()
        self.resizeColumnsToContents()

    def _fill_more(self) -> None:
        """Fill in the next rows. All at once, a wide table would stall the window."""
        if not (sample := self._sample):
            return
        start = self._filled
        self._filled = min(start + ROWS_AT_ONCE, self.rowCount())
        for across, name in enumerate(_shown_columns(sample)):
            cells = sample.rows[name][start : self._filled]
            side = _side_of(cells)
            for place, value in enumerate(cells.to_pylist(), start):
                item = self._item(sample, place, name, value)
                item.setTextAlignment(side)
                self.setItem(place, across, item)
        if self._filled < self.rowCount():
            self._next.start()

    def changeEvent(self, event: QEvent) -> None:
        if (
            event.type() == QEvent.Type.PaletteChange
            and self._sample
            and self._theme != theme.current()
        ):
            self.show_sample(self._sample)
        super().changeEvent(event)

    def _item(self, sample: Sample, place: int, name: str, value: object) -> QTableWidgetItem:
        def text(cell: object) -> str:
            shown = show_cell(
                cell, sample.units.get(name), is_label(name), decimals=isinstance(cell, float)
            )
            return shown[:MAX_CELL_CHARS].replace("\n", " ")

        item, colours = QTableWidgetItem(text(value)), self._theme
        if sample.removed or name in sample.lost_columns:
            font = item.font()
            font.setStrikeOut(True)
            item.setFont(font)
            item.setBackground(QColor(colours.warning_tint))
            item.setForeground(QColor(colours.warning))
        elif name in sample.new_columns or (place, name) in sample.were:
            item.setBackground(QColor(colours.tint))
        if (place, name) in sample.were:
            old = text(sample.were[place, name])
            # Stray spaces cannot be seen otherwise.
            old = f"“{old}”" if old != old.strip() else old
            item.setText(f"{old or '(empty)'}  →  {item.text() or '(empty)'}")
        return item


def _side_of(cells: pa.ChunkedArray) -> Qt.AlignmentFlag:
    is_number = type_of(cells.type) == "number"
    side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


def _shown_columns(sample: Sample) -> list[str]:
    """The first column, then those that change, which might otherwise be out of sight."""
    marked = {*sample.new_columns, *sample.lost_columns, *(name for _, name in sample.were)}
    first, *rest = sample.rows.column_names
    return [first, *sorted(rest, key=lambda name: name not in marked)][:MAX_COLUMNS]


def extent_of(sample: Sample, shown: int) -> str:
    """A note on how many of the touched rows are shown. Empty if all are."""
    return f"The first {shown:,} of {sample.count:,} rows." if sample.count > shown else ""

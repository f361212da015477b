"""A plain list of texts in columns."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from hushtable.texts.reader import one_line
from hushtable.ui.grid import ROW_PX
from hushtable.ui.widgets import named, tooltip

MAX_CELL_CHARS = 300
MAX_NARROW_PX = 240
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class Listing(QTableWidget):
    """A table of texts, each whole in its tooltip. The `wide` columns share the spare room."""

    def __init__(self, name: str, headings: Sequence[str], wide: Sequence[int]) -> None:
        super().__init__(0, len(headings))
        named(self, name, tabKeyNavigation=False, wordWrap=False)
        self.setHorizontalHeaderLabels(list(headings))
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_PX)
        heading = self.horizontalHeader()
        heading.setFixedHeight(ROW_PX)
        heading.setHighlightSections(False)
        heading.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._narrow = [place for place in range(len(headings)) if place not in wide]
        for place in wide:
            heading.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)

    def show_rows(self, rows: Iterable[Sequence[str]], editable: int | None = None) -> None:
        """Replace the rows without a signal. Only the column at `editable` can be typed in."""
        listed = list(rows)
        with QSignalBlocker(self):
            self.setRowCount(0)
            self.setRowCount(len(listed))
            for down, cells in enumerate(listed):
                for across, text in enumerate(cells):
                    item = QTableWidgetItem(
                        text if across == editable else one_line(text, MAX_CELL_CHARS)
                    )
                    item.setToolTip(tooltip(text) if text else "")
                    item.setFlags(item.flags() if across == editable else _READ_ONLY)
                    self.setItem(down, across, item)
        self.fit_columns()

    def fit_columns(self) -> None:
        for place in self._narrow:
            self.resizeColumnToContents(place)
            self.setColumnWidth(place, min(self.columnWidth(place) + 16, MAX_NARROW_PX))

    def fit_rows(self, most: int) -> None:
        self.setFixedHeight((min(self.rowCount(), most) + 1) * ROW_PX + 2)

"""A table whose frame ends where its cells do."""

from PySide6.QtWidgets import QTableView, QWidget

from hushtable.ui.widgets import STRETCH, row


class Snug(QWidget):
    """Holds a table that is as wide as its columns, and as tall as `max_rows` of its rows."""

    def __init__(self, table: QTableView, max_rows: int) -> None:
        super().__init__()
        self._table, self._max_rows = table, max_rows
        row(table, STRETCH, on=self, spacing=0).setStretch(0, 1000)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.sectionResized.connect(self._fit)
            header.sectionCountChanged.connect(self._fit)
            header.geometriesChanged.connect(self._fit)
        table.horizontalScrollBar().rangeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        table, edges = self._table, 2 * self._table.frameWidth()
        across, down = table.horizontalHeader(), table.verticalHeader()
        width = across.length() + edges + (0 if down.isHidden() else down.sizeHint().width())
        rows = min(down.count(), self._max_rows)
        height = across.height() + edges + rows * down.defaultSectionSize()
        if down.count() > rows:
            width += table.verticalScrollBar().sizeHint().width()
        if table.horizontalScrollBar().maximum():
            height += table.horizontalScrollBar().sizeHint().height()
        table.setMaximumWidth(width)
        table.setFixedHeight(height)

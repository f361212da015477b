"""A result's table as the report will have it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from hushtable.reports.document import PRINTED_ROWS
from hushtable.reports.grid import Grid
from hushtable.ui.grid import ROW_PX
from hushtable.ui.snug import Snug
from hushtable.ui.widgets import named

SHOWN_ROWS = 13
MIN_COLUMN_PX, MAX_COLUMN_PX = 110, 340


def table_view(grid: Grid) -> Snug:
    lines, count = grid.lines(PRINTED_ROWS), len(grid.styles)
    table = named(QTableWidget(len(lines), count), "Rows", showGrid=False, wordWrap=False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(ROW_PX)
    table.horizontalHeader().setFixedHeight(ROW_PX)
    table.horizontalHeader().setMinimumSectionSize(MIN_COLUMN_PX)
    table.horizontalHeader().setMaximumSectionSize(MAX_COLUMN_PX)
    bold = table.font()
    bold.setBold(True)
    for place, style in enumerate(grid.styles):
        heading, *cells = map(QTableWidgetItem, (style.heading, *(line[place] for line in lines)))
        side = Qt.AlignmentFlag.AlignRight if style.is_figure else Qt.AlignmentFlag.AlignLeft
        for cell in (heading, *cells):
            cell.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        table.setHorizontalHeaderItem(place, heading)
        for number, cell in enumerate(cells):
            table.setItem(number, place, cell)
        if grid.totals:
            cells[-1].setFont(bold)
    table.resizeColumnsToContents()
    return Snug(table, SHOWN_ROWS)

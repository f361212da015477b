"""A few rows of text as a table that is only to be read."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from hushtable.reports.document import PRINTED_ROWS
from hushtable.reports.grid import Grid
from hushtable.ui.data.grid import ROW_PX
from hushtable.ui.widgets import named

SHOWN_ROWS = 13
MAX_COLUMN_PX = 340


def table_view(grid: Grid) -> QTableWidget:
    totals = grid.total_texts(PRINTED_ROWS)
    lines = grid.lines(PRINTED_ROWS)
    figures = {place for place, style in enumerate(grid.styles) if style.is_figure}
    table = text_table("Rows", grid.headings, lines, figures)
    for place in range(len(totals)):
        if cell := table.item(len(lines) - 1, place):
            font = cell.font()
            font.setBold(True)
            cell.setFont(font)
    table.resizeColumnsToContents()
    return table


def text_table(
    name: str, headings: Sequence[str], lines: Sequence[Sequence[str]], figures: Collection[int]
) -> QTableWidget:
    """The columns that hold `figures` are set to the right."""
    table = named(QTableWidget(len(lines), len(headings)), name, showGrid=False, wordWrap=False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(ROW_PX)
    table.horizontalHeader().setFixedHeight(ROW_PX)
    table.horizontalHeader().setMinimumSectionSize(110)
    table.horizontalHeader().setMaximumSectionSize(MAX_COLUMN_PX)
    for number, texts in enumerate([headings, *lines], -1):
        for place, text in enumerate(texts):
            cell = QTableWidgetItem(text)
            side = Qt.AlignmentFlag.AlignRight if place in figures else Qt.AlignmentFlag.AlignLeft
            cell.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            if number < 0:
                table.setHorizontalHeaderItem(place, cell)
            else:
                table.setItem(number, place, cell)
    table.setFixedHeight(
        (min(len(lines), SHOWN_ROWS) + 1) * ROW_PX + (14 if len(headings) > 5 else 2)
    )
    table.resizeColumnsToContents()
    return table

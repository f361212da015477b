"""An answer's table. A click on one of its figures shows the rows behind that figure."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from hushtable.analyst.editing.behind import first_figure, rows_behind
from hushtable.analyst.editing.editable import Editable
from hushtable.analyst.figures import column_of
from hushtable.analyst.steps import Answer
from hushtable.reports.shape import shape_of
from hushtable.reports.tables import as_table, chart_order
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.grid import ROW_PX, Grid, Units
from hushtable.ui.snug import Snug
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import column, label
from hushtable.workspace.correcting import PIVOT
from hushtable_kernel.wire import ResultTable

SHOWN_ROWS = 8
PIVOT_ROWS = 14


def has_table(answer: Answer) -> bool:
    return (
        not answer.figure
        and isinstance(answer.value, ResultTable | list | dict)
        and bool(answer.value)
    )


class AnswerTable(QWidget):
    def __init__(self, answer: Answer, work: Work, exporter: Exporter) -> None:
        super().__init__()
        self._answer, self._work, self._exporter = answer, work, exporter
        value, chart = answer.value, answer.chart
        rows = as_table(value, work.workspace.heading_of(answer))
        self._order = chart_order(answer, work.workspace.data)
        rows = rows.take(self._order) if self._order else rows
        shown = PIVOT_ROWS if answer.question == PIVOT or answer.call else SHOWN_ROWS
        self.grid = grid = Grid(exporter)
        units: Units = {chart.spec.y: chart.y_unit} if chart and chart.spec.y else {}
        if answer.call:
            units |= shape_of(answer, work.workspace.data).units
        grid.show_rows(rows, units=units, keeps_decimals=isinstance(value, dict))
        grid.horizontalHeader().setFixedHeight(ROW_PX)
        count = value.row_count if isinstance(value, ResultTable) else rows.num_rows
        more = f"{count:,} rows." if count > shown else ""
        if count > rows.num_rows:
            whole = work.workspace.can_fetch(answer.code or "", count)
            more = f"The first {rows.num_rows:,} of {count:,} rows."
            more += " Export gives all." if whole else ""
        self._note = label(more, "muted")
        column(Snug(grid, shown), self._note, on=self)
        self._note.setVisible(bool(more))

    def trace_to(self, editable: Editable, clickable: bool = True) -> None:
        """Show the figures in their units, and have a click on one show its rows."""
        table = self._answer.value
        if not isinstance(table, ResultTable) or (first := first_figure(editable, table)) is None:
            return

        recipe, names = editable.recipe, table.rows.column_names[first:]
        figures = recipe.figures * len(names) if recipe.across else recipe.figures
        sources = editable.tables.sources
        measured = (column_of(figure, sources) for figure in figures)
        units = {name: c.unit for name, c in zip(names, measured, strict=True) if c and c.unit}
        if units:
            self.grid.show_rows(self.grid.content.rows, units=dict(units))
        self._note.setText(f"{self._note.text()} Click a figure to see its rows.".strip())
        self._note.setEnabled(clickable)
        self._note.show()
        if not clickable:
            return

        def show(cell: QModelIndex) -> None:
            # With Shift the person is selecting cells to copy.
            if cell.column() < first or QGuiApplication.keyboardModifiers():
                return
            place = self.grid.content.source_row(cell.row())
            place = self._order[place] if self._order else place
            words, code = rows_behind(editable, table, place, cell.column())
            RowsDialog(self._work, self._exporter, words, code, self._answer.today, self).open()

        self.grid.clicked.connect(show)
        enter = QShortcut(QKeySequence(Qt.Key.Key_Return), self.grid)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.activated.connect(lambda: show(self.grid.currentIndex()))

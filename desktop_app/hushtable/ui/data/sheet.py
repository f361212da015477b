"""A sheet as it is, with each row's role marked. The person drags out a range or changes a role."""

from bisect import bisect_right
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from hushtable.sources.options import Role
from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Box, Grid, as_text, column_letters
from hushtable.sources.wire import Placement
from hushtable.ui import theme
from hushtable.ui.grid import MAX_CELL_CHARS, MEASURED_COLUMNS, ROW_PX, Index

ROLE_NAMES: dict[Role, str] = {
    "header": "Header", "data": "Data", "heading": "Section", "left out": "Left out",
}  # fmt: skip
_CHOICES: dict[Role, str] = {
    "header": "Column names", "data": "Data", "heading": "Section heading", "left out": "Leave out",
}  # fmt: skip
MEASURED_ROWS = 60
_ROOT, _Part = QModelIndex(), Qt.ItemDataRole


class Cells(QAbstractTableModel):
    """A sheet's raw cells as Qt's model, coloured by the role of each row."""

    def __init__(self, sheet: Grid, placement: Placement | None) -> None:
        super().__init__()
        self.sheet, self.placement = sheet, placement

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.sheet.height

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.columns)

    def text(self, row: int, column: int) -> str:
        return " ".join(as_text(self.sheet.columns[column][row].as_py())[:MAX_CELL_CHARS].split())

    def role(self, row: int) -> Role | None:
        """What a row is taken for, or None if it is empty."""
        runs = self.placement.runs if self.placement else ()
        place = bisect_right(runs, row + 1, key=lambda run: run[0]) - 1
        if place >= 0 and row + 1 <= runs[place][1]:
            return runs[place][2]
        return "left out" if any(column[row].is_valid for column in self.sheet.columns) else None

    def data(self, index: Index, role: int = _Part.DisplayRole) -> Any:
        if role == _Part.DisplayRole:
            return self.text(index.row(), index.column())
        if role == _Part.TextAlignmentRole:
            is_figure = kind_of(self.text(index.row(), index.column())) == "number"
            side = Qt.AlignmentFlag.AlignRight if is_figure else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role not in (_Part.BackgroundRole, _Part.ForegroundRole, _Part.FontRole):
            return None
        inside = (
            self.placement and self.placement.left <= index.column() + 1 <= self.placement.right
        )
        return _look(self.role(index.row()) if inside else None, role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Part.DisplayRole
    ) -> Any:
        if role != _Part.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return column_letters(section + 1)
        given = self.role(section)
        return f"{section + 1}   {ROLE_NAMES[given]} ▾" if given else str(section + 1)


def _look(role: Role | None, part: int) -> QColor | QFont | None:
    colours = theme.current()
    ground, ink = {
        "header": (colours.accent, colours.on_accent),
        "data": (colours.card, colours.text),
        "heading": (colours.warning_tint, colours.text),
    }.get(role or "", (colours.page, colours.muted))
    if part != _Part.FontRole:
        return QColor(ground if part == _Part.BackgroundRole else ink)
    font = QFont()
    font.setBold(role in ("header", "heading"))
    font.setItalic(role in ("left out", None))
    return font


class SheetView(QTableView):
    """Shows a raw sheet. Enter takes the selection as the table, and Space offers a row's roles.

    Rows count from 1 in its signals.
    """

    range_chosen = Signal(object)
    role_chosen = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The sheet as it is")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.horizontalHeader().setSectionsClickable(False)
        self.setCornerButtonEnabled(False)
        rows = self.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(ROW_PX)
        rows.setCursor(Qt.CursorShape.PointingHandCursor)
        rows.sectionClicked.connect(self._offer_roles)
        self.show_sheet(Grid([]), None)

    def show_sheet(self, sheet: Grid, placement: Placement | None) -> None:
        self.content = Cells(sheet, placement)
        self.setModel(self.content)
        width, rows = self.fontMetrics().horizontalAdvance, range(min(sheet.height, MEASURED_ROWS))
        self.verticalHeader().setMinimumWidth(width(f"{sheet.height}   Left out ▾") + 20)
        for place in range(min(len(sheet.columns), MEASURED_COLUMNS)):
            widest = max((width(self.content.text(row, place)) for row in rows), default=0)
            self.setColumnWidth(place, min(220, max(widest, 30) + 26))

    def mark(self, placement: Placement | None) -> None:
        self.content.placement = placement
        self.clearSelection()
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._take_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take_selection()
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._offer_roles(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def _take_selection(self) -> None:
        for area in self.selectionModel().selection().toList():
            if area.height() > 1:
                ends = (area.top(), area.left(), area.bottom(), area.right())
                self.range_chosen.emit(Box(*(end + 1 for end in ends)))

    def _offer_roles(self, row: int) -> None:
        if not (now := self.content.role(row)):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, name in _CHOICES.items():
            action = menu.addAction(name, partial(self.role_chosen.emit, row + 1, role))
            action.setCheckable(True)
            action.setChecked(role == now)
        below = QPoint(0, self.rowViewportPosition(row) + ROW_PX)
        menu.popup(self.verticalHeader().mapToGlobal(below))

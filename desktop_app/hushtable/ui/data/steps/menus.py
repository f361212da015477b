"""The menus from which a step is started: for a table, a column or a cell."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QModelIndex, QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu

from hushtable.cleaning.running import check_changeable
from hushtable.cleaning.step import Step
from hushtable.sources.display import show_cell
from hushtable.sources.profile import Column, plain_cell
from hushtable.sources.source import Table
from hushtable.ui.data.steps.dialog import Draft
from hushtable.ui.data.steps.editing import open_draft
from hushtable.ui.grid import Grid
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import button, without_shortcut
from hushtable_methods.cells import MisfitError
from hushtable_methods.declaring import Arguments, Method
from hushtable_methods.formulas.parsing import bracketed, literal
from hushtable_methods.steps import STEPS

# Opens the form of a method, with some arguments filled in.
Start = Callable[[str, Arguments], object]
MAX_QUOTED_CHARS = 30
_EDIT = "Edit this cell…"


class StepMenus(QObject):
    """Offers every step under `button`, and those for a column or a cell on a right click."""

    def __init__(self, work: Work, grid: Grid) -> None:
        super().__init__(grid)
        self._work, self._grid = work, grid
        self._table: Table | None = None
        self.button = button("Clean and reshape")
        self.button.setMenu(menu := QMenu(self.button))
        _add_methods(menu, partial(self._start, None))
        heading = grid.horizontalHeader()
        for part in (grid, heading):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        heading.customContextMenuRequested.connect(
            lambda at: self._pop_up(
                heading.logicalIndexAt(at), None, heading.viewport().mapToGlobal(at)
            )
        )
        grid.customContextMenuRequested.connect(
            lambda at: self._pop_up(
                grid.columnAt(at.x()), grid.indexAt(at), grid.viewport().mapToGlobal(at)
            )
        )
        grid.doubleClicked.connect(self._edit_cell)

    def offer_for(self, table: Table | None) -> None:
        self._table = table
        self.button.setVisible(table is not None)

    def _pop_up(self, place: int, cell: QModelIndex | None, at: QPoint) -> None:
        if not self._table or place < 0:
            return
        column, menu = self._table.profile.columns[place], QMenu(self._grid)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        start = partial(self._start, column.name)
        if cell and cell.isValid():
            for text, (method, given) in self._cell_steps(self._table, cell).items():
                menu.addAction(without_shortcut(text), partial(start, method, given))
            menu.addSeparator()
        _add_methods(menu, start, column)
        menu.popup(at)

    def _edit_cell(self, cell: QModelIndex) -> None:
        if self._table:
            self._start(None, *self._cell_steps(self._table, cell)[_EDIT])

    def _cell_steps(self, table: Table, cell: QModelIndex) -> dict[str, tuple[str, Arguments]]:
        name, row = (
            table.profile.columns[cell.column()].name,
            self._grid.content.source_row(cell.row()),
        )
        return _for_cell(name, row + 1, table.rows.arrow[name][row].as_py())

    def _start(self, about: str | None, method: str, given: Arguments) -> None:
        if not (table := self._table):
            return
        try:
            check_changeable(table)
        except MisfitError as error:
            self._work.messages.problem.emit(str(error))
        else:
            draft = Draft(table.name, table, Step(method, given), about=about)
            open_draft(self._work, draft, self._work.cleaning.apply, self._grid)


def _add_methods(menu: QMenu, start: Start, column: Column | None = None) -> None:
    """Fill a menu with the steps. With a `column`, only those that take it, opening on it."""
    for group, methods in groupby(STEPS.values(), lambda method: method.group):
        offered = [(m, given) for m in methods if (given := _on_column(m, column)) is not None]
        if group and offered:
            inner = menu.addMenu(group)
            for method, given in offered:
                inner.addAction(f"{method.title.rstrip('…')}…", partial(start, method.name, given))


def _on_column(method: Method, column: Column | None) -> Arguments | None:
    first = next(
        (p for p in method.parameters.values() if p.kind == "column" and not p.found), None
    )
    if column is None or first is None:
        return {}
    if not first.takes(column.type):
        return None
    return {first.name: [column.name] if first.many else column.name}


def _for_cell(name: str, row: int, value: object) -> dict[str, tuple[str, Arguments]]:
    """The steps to offer for a cell, by their words in the menu. `row` counts from 1."""
    cell = plain_cell(value)
    shown = "empty" if cell is None else f"“{show_cell(value, label=True)[:MAX_QUOTED_CHARS]}”"
    typed = show_cell(value) if isinstance(cell, bool) else cell
    test = (
        f"ISBLANK({bracketed(name)})" if cell is None else f"{bracketed(name)} = {literal(typed)}"
    )
    choices: dict[str, tuple[str, Arguments]] = {
        _EDIT: ("edit_cell", {"column": name, "row": row, "value": typed}),
        f"Remove rows where it is {shown}…": ("remove_rows", {"where": test}),
        f"Keep only rows where it is {shown}…": ("keep_rows", {"where": test}),
    }
    if cell is not None:
        choices[f"Replace {shown}…"] = ("replace_values", {"column": name, "old": [typed]})
    return choices

"""A sheet of any kind of workbook, and the grid that a person sees in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import python_calamine as calamine

from hushtable.sources.profile import plain_cell
from hushtable.sources.reading.grid import STORED_NUMBER, Box, Grid, Marks, columns_of, counted
from hushtable.sources.reading.limits import MAX_SHEET_CELLS, check_shape
from hushtable.sources.reading.workbooks.formats import Format

Place = tuple[int, int]


@dataclass
class Sheet:
    """One sheet's cells, as Python values.

    An empty cell is "". `rows` start at the row `top` and the column `left`, counted from 1.
    """

    name: str | None
    rows: list[list[Any]] = field(default_factory=list)
    top: int = 1
    left: int = 1
    merged: list[Box] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    notes: list[str] = field(default_factory=list)

    def get(self, row: int, column: int) -> Any:
        row, column = row - self.top, column - self.left
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if inside else ""

    def put(self, row: int, column: int, value: Any) -> None:
        """The sheet grows if it has to."""
        if value == "" and self.get(row, column) == "":
            return
        check_shape(max(len(self.rows), row - self.top), column - self.left, MAX_SHEET_CELLS)
        if row < self.top:
            self.rows[:0], self.top = [[] for _ in range(self.top - row)], row
        if column < self.left:
            self.rows = [[""] * (self.left - column) + cells for cells in self.rows]
            self.left = column
        self.rows += ([] for _ in range(row - self.top + 1 - len(self.rows)))
        cells = self.rows[row - self.top]
        cells += [""] * (column - self.left + 1 - len(cells))
        cells[column - self.left] = value

    def put_errors(self, errors: dict[Place, str]) -> None:
        """Put Excel's errors into their cells.

        A formula that was dragged on past the data makes no rows.
        """
        for (row, column), error in errors.items():
            cells = self.rows[row - self.top] if 0 <= row - self.top < len(self.rows) else []
            if any(cell != "" for cell in cells):
                self.put(row, column, error)

    def apply(self, number_format: Format, places: Iterable[Place]) -> None:
        for row, column in places:
            if type(value := self.get(row, column)) not in (int, float):
                continue
            if number_format.unit:
                self.marks.units.setdefault(column, {})[row] = number_format.unit
            elif (code := number_format.coded(value)) and code != f"{value:.0f}":
                self.put(row, column, code)


def sheet_of(cells: calamine.CalamineSheet, max_rows: int | None = None) -> Sheet:
    check_shape(cells.height, cells.width, MAX_SHEET_CELLS)
    top, left = cells.start or (0, 0)
    merged = [
        Box(first + 1, start + 1, last + 1, end + 1)
        for (first, start), (last, end) in cells.merged_cell_ranges or []
    ]
    rows = cells.to_python(nrows=max_rows)
    return Sheet(cells.name, rows, top + 1, left + 1, merged)


def grid_of(sheet: Sheet) -> Grid:
    grid = Grid([], sheet.name, sheet.top, sheet.left, notes=sheet.notes, marks=sheet.marks)
    filled_down = 0
    for box in sheet.merged:
        if (label := sheet.get(box.top, box.left)) == "":
            continue
        if box.right > box.left:
            grid.spans.append((box.top - sheet.top, box.left - sheet.left, box.right - sheet.left))
        # Only labels: a merged amount repeated on each row would be added up several times.
        if box.bottom > box.top and not isinstance(label, float):
            filled_down += 1
            for row in range(box.top + 1, min(box.bottom + 1, sheet.top + len(sheet.rows))):
                sheet.put(row, box.left, label)
    if filled_down:
        grid.notes.append(f"Repeated {counted(filled_down, 'merged label')} on each row covered")
    grid.columns = columns_of([_text(cell) for cell in row] for row in sheet.rows)
    return grid


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # Excel keeps 15 digits; those beyond are noise from binary fractions.
        return STORED_NUMBER + (
            str(int(cell)) if cell % 1 == 0 and abs(cell) < 1e18 else f"{cell:.15g}"
        )
    return str(plain_cell(cell))

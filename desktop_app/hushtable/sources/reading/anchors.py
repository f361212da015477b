"""Rows that the person pointed at, and finding them again in a file that has grown."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from hushtable.sources.options import Anchor, Area, ImportOptions, Role
from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import STORED_NUMBER, Box, Grid, Indices, as_text
from hushtable.sources.wire import Placement

TELLING_CELLS = 3
# What changes from month to month in a line such as "Printed on 3 May 2025".
_CHANGING = r"(?i)\d+|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|(mon|tues|wednes|thurs|fri|satur|sun)day)[a-z]*"


def anchor_at(grid: Grid, row: int) -> Anchor:
    """An anchor by which a row can be found again.

    A row is known by its words, since its figures change. `row` counts as the file does.
    """
    index = row - grid.first_row
    filled = [(n, cell) for n, cell in enumerate(grid.rows([index])[0], grid.first_column) if cell]
    words = [(n, cell) for n, cell in filled if kind_of(cell) != "number"]
    cells = tuple((words or filled)[:TELLING_CELLS])
    return Anchor(row, cells, int((_matching(grid, cells) < index).sum()))


def area_of(grid: Grid, box: Box) -> Area | None:
    """The area for a range that was dragged out. None if it is empty.

    It ends where something else starts, and not at a row's number, so it holds when rows are added.
    """
    within = grid.part(Box(grid.first_row, box.left, grid.box.bottom, box.right))
    used = within.used + within.first_row
    inside, below = used[(used >= box.top) & (used <= box.bottom)], used[used > box.bottom]
    if not len(inside):
        return None
    right = box.right if box.right < grid.box.right else None
    after = anchor_at(within, int(below[0])) if len(below) else None
    return Area(anchor_at(within, int(inside[0])), box.left, right, after)


def with_role(
    options: ImportOptions, sheet: Grid, placement: Placement, row: int, role: Role
) -> ImportOptions:
    """The table is stretched to reach the row, if that is wanted and lies outside it."""
    strip = sheet.part(Box(1, placement.left, sheet.height, placement.right))
    if not any(strip.rows([row - 1])[0]):
        return options
    roles = {
        found(sheet, anchor) or -anchor.row: (anchor, given) for anchor, given in options.roles
    }
    header = [
        n
        for first, last, given in placement.runs
        if given == "header"
        for n in range(first, last + 1)
    ]
    area = options.area
    if role != "left out" and not placement.top <= row <= placement.bottom:
        ends = (
            min(row, placement.top),
            placement.left,
            max(row, placement.bottom),
            placement.right,
        )
        area = area_of(sheet, Box(*ends))
        roles |= {n: (anchor_at(strip, n), "header") for n in header if role != "header"}
    if role == "header":
        # A second row of names must touch the first.
        roles = {n: pair for n, pair in roles.items() if pair[1] != "header" or abs(n - row) == 1}
    roles[row] = (anchor_at(strip, row), role)
    return replace(options, area=area, roles=tuple(roles.values()))


def found(grid: Grid, anchor: Anchor) -> int | None:
    """The row's number in this file."""
    rows = _matching(grid, anchor.cells)
    if not len(rows) and all(kind_of(cell) == "text" for _, cell in anchor.cells):
        rows = _matching(grid, anchor.cells, loosely=True)
        rows = rows if len(rows) == 1 else rows[:0]
    return int(rows[anchor.earlier]) + grid.first_row if anchor.earlier < len(rows) else None


def _matching(grid: Grid, cells: Sequence[tuple[int, str]], loosely: bool = False) -> Indices:
    tests = []
    for number, text in cells:
        if not 0 <= number - grid.first_column < len(grid.columns):
            return np.empty(0, np.intp)
        column = pc.utf8_ltrim(grid.columns[number - grid.first_column], STORED_NUMBER)
        if loosely:
            column = pc.replace_substring_regex(column, _CHANGING, "#")
            text = re.sub(_CHANGING, "#", as_text(text))
        tests.append(pc.equal(column, text).fill_null(False).to_numpy())
    return np.flatnonzero(reduce(np.logical_and, tests)) if tests else np.empty(0, np.intp)

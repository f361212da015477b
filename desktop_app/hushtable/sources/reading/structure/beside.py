"""Where a table ends and another starts beside it. An empty column may also be only a spacer."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hushtable.sources.reading.grid import Grid, Indices, Row
from hushtable.sources.reading.structure import layout

MAX_BLOCKS = 50
_CODE_NAME = re.compile(r"(?i)(\b|_)(id|no|nr|number|code|sku|year)\W*$")


@dataclass(frozen=True)
class _Block:
    """Columns with no empty one between them. `wide` are its rows with more than one cell."""

    wide: Indices
    rows: list[Row]
    types: list[str]
    titled: bool

    @classmethod
    def of(cls, grid: Grid) -> "_Block | None":
        counts = grid.filled
        if len(wide := np.flatnonzero(counts > 1)) < 2:
            return None
        rows = grid.rows(wide[: layout.HEAD_ROWS].tolist())
        return cls(wide, rows, layout.Shape.of(rows).types, bool(counts[: wide[0]].any()))

    @property
    def is_list(self) -> bool:
        """Whether it has one row for each of some things, and then figures about them."""
        labels = [row[0] for row in self.rows]
        return self.types[0] != "number" == self.types[-1] and len(set(labels)) == len(labels)


def column_cuts(grid: Grid) -> list[int]:
    """The columns at which a further table starts."""
    box, left = grid.box, grid.first_column
    ranges = [each for each in grid.marks.ranges if box.holds(each.box.top, each.box.left)]
    tables = [each.box for each in ranges if each.is_table]
    cuts = {
        b.left - left
        for a in tables
        for b in tables
        if a.right < b.left and a.top <= b.bottom and b.top <= a.bottom
        if not any(each.left < b.left <= each.right for each in tables)
    }
    used = [False, *(column.null_count < grid.height for column in grid.columns), False]
    edges = np.flatnonzero(np.diff(used)).reshape(-1, 2).tolist()
    if not 1 < len(edges) <= MAX_BLOCKS:
        return sorted(cuts)
    blocks = [
        (start, end, block)
        for start, end in edges
        if (block := _Block.of(grid.part(box._replace(left=left + start, right=left + end - 1))))
    ]
    for (_, end, first), (start, _, second) in pairwise(blocks):
        at_edge = [e for e in ranges if left + end - 1 == e.box.right or left + start == e.box.left]
        if any(each.is_table for each in at_edge) or _are_apart(first, second, bool(at_edge)):
            cuts.add(start)
    return sorted(cuts)


def _are_apart(first: _Block, second: _Block, is_named: bool) -> bool:
    either = np.union1d(first.wide, second.wide)
    shorter = np.searchsorted(either, min(first.wide, second.wide, key=len))
    is_solid = (np.diff(shorter) == 1).mean() >= 0.6
    uneven = 2 * len(either) - len(first.wide) - len(second.wide)
    if first.titled and second.titled and uneven and is_solid:
        return True
    # Figures with no labels of their own belong to the rows on their left.
    has_labels = {*second.types} != {"number"} or _CODE_NAME.search(second.rows[0][0])
    if not (has_labels and is_solid):
        return False
    return (
        uneven > 1
        or is_named
        or (first.titled and second.titled)
        or first.rows[0][0] == second.rows[0][0] != ""
        or (second.is_list and (first.is_list or uneven > 0))
    )

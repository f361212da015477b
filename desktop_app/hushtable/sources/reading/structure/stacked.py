"""Where a table ends and another starts below it."""

from collections.abc import Iterator, Sequence

import numpy as np

from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Grid, Indices, Named, Row
from hushtable.sources.reading.structure import layout
from hushtable.sources.reading.structure.layout import Shape, filled

# Tables that touch are looked for only so far down.
TOUCHING_ROWS = 40
MAX_SUSPECTS = 3_000
_TYPED = ("number", "date", "time")


def row_cuts(grid: Grid) -> list[int]:
    """The rows at which a further table starts, with its title."""
    if sum(not column.null_count for column in grid.columns) > 1:
        grid = grid.part(grid.box._replace(bottom=grid.first_row + 2 * TOUCHING_ROWS))
    counts = grid.filled
    used = np.flatnonzero(counts)
    declared = {
        each.box.top - grid.first_row: each
        for each in sorted(grid.marks.ranges, key=lambda each: each.is_table)
        if grid.box.holds(each.box.top, each.box.left)
    }
    cuts, start = [], 0
    for place, rows in _suspects(grid, used, counts, declared):
        if place <= start:
            continue
        top = _with_title(grid, used, counts, start, place)
        before = grid.rows(used[start : min(top, start + layout.HEAD_ROWS)].tolist())
        apart = used[place] - used[top - 1] > place - top + 1
        if top > start and _starts_table(
            before, rows, apart, top < place, declared.get(used[place])
        ):
            cuts.append(int(used[top]))
            start = top
    return cuts


def _suspects(
    grid: Grid, used: Indices, counts: Indices, declared: dict[int, Named]
) -> Iterator[tuple[int, list[Row]]]:
    """Places of rows that could be a header, each with the rows from there on."""
    after_break = np.roll(counts, 1)[used] <= 1
    after_break[:TOUCHING_ROWS] = True
    places = np.flatnonzero((after_break & (counts[used] > 1)) | np.isin(used, list(declared)))
    places = places[:MAX_SUSPECTS].tolist()
    for place, row in zip(places, grid.rows(used[places].tolist()), strict=True):
        if (
            used[place] in declared
            or layout.names_periods(row)
            or "number" not in map(kind_of, row)
        ):
            yield place, grid.rows(used[place : place + 6].tolist())


def _with_title(grid: Grid, used: Indices, counts: Indices, start: int, header: int) -> int:
    """Lone lines that touch the table above are its notes, if there is a gap after them."""
    top = header
    if header - 2 >= start and used[header - 1] + 1 == used[header]:
        upper = grid.rows([int(used[header - 1])])[0]
        opens = counts[used[header - 1] - 1] <= 1
        top -= bool(opens and all(kind_of(cell) in ("text", "empty") for cell in upper))
    lowest = top
    while top > start and counts[used[top - 1]] == 1:
        top -= 1
    after_gap = (p for p in range(top, lowest + 1) if p == start or used[p] - used[p - 1] > 1)
    return next(after_gap, top)


def _starts_table(
    before: list[Row], rows: list[Row], apart: bool, titled: bool, declared: Named | None
) -> bool:
    header, wide = rows[0], [row for row in before if filled(row) > 1]
    has_figures = any(kind_of(cell) in _TYPED for row in wide for cell in row)
    if not (has_figures or (len(wide) > 2 and (apart or declared))):
        return False
    if declared and declared.is_table:
        return True
    if _folded(header) in map(_folded, before):
        return False
    data = next((row for row in rows[1:] if filled(row) > 1 and not _is_wordy(row)), None)
    shape = Shape.of(before)
    if data is None:
        alike = len(rows) > 2 and _span(header) == _span(rows[1]) == _span(rows[2])
        is_short = all(len(cell) < 60 for row in rows[:3] for cell in row)
        differs = _span(header) != _span(wide[-1]) or shape.fit(header)[1] > 0
        return (
            apart
            and alike
            and is_short
            and _is_wordy(header)
            and differs
            and (titled or bool(declared) or has_figures)
        )
    if not _heads(header, data):
        return False
    # A record with words for its figures looks like a header too, but nothing changes after it.
    kinds = [(kind_of(cell), kind) for cell, kind in zip(data, shape.types, strict=True) if cell]
    changes = any(kind != was and kind != "gap" for kind, was in kinds) or any(
        _span(header) != _span(row) for row in wide[:1] if filled(row) > filled(header)
    )
    recurs = any(a and a == b for row in wide[1:] for a, b in zip(header, row, strict=True))
    distinct = len({*header} - {""}) == filled(header)
    if apart:
        return changes or (distinct and not recurs) or bool(declared)
    signs = (changes, changes and titled, len(wide) <= 2, shape.fit(header)[1] > 1)
    return distinct and not recurs and sum(signs) > 1


def _heads(header: Row, data: Row) -> bool:
    pairs = [(kind_of(name), kind_of(cell)) for name, cell in zip(header, data, strict=True)]
    if sum(name == "empty" != cell for name, cell in pairs) > 1:
        return False
    typed = [
        (name, cell) for name, cell in pairs if cell in _TYPED and name not in ("empty", "gap")
    ]
    return layout.names_periods(header) or (bool(typed) and all(a != b for a, b in typed))


def _is_wordy(row: Row) -> bool:
    return not any(kind_of(cell) in _TYPED for cell in row)


def _span(row: Row) -> list[bool]:
    return [bool(cell) for cell in row]


def _folded(row: Sequence[str]) -> list[str]:
    return [cell.casefold() for cell in row]

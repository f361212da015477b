"""Where a table ends and another starts below it."""

import re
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
    """Whether the first of `rows` is a header. It is `apart` if an empty row comes before it."""
    header, wide = rows[0], [row for row in before if filled(row) > 1]
    has_figures = not all(map(_is_wordy, wide))
    if not (has_figures or (len(wide) > 2 and (apart or declared))):
        return False
    if declared and declared.is_table:
        return True
    if _folded(header) in map(_folded, before):
        return False
    misplaced_words = Shape.of(before).fit(header)[1]
    data = next((row for row in rows[1:] if filled(row) > 1 and not _is_wordy(row)), None)
    if data is None:
        differs = _span(header) != _span(wide[-1]) or misplaced_words > 0
        is_announced = titled or bool(declared) or has_figures
        return apart and differs and is_announced and _is_table_of_words(rows)
    if not _heads(header, data):
        return False
    # A record with words for its figures looks like a header too, but nothing changes after it.
    changes = _changes(before, wide[0], header, data)
    over_figures = [n for n, cell in enumerate(data) if header[n] and kind_of(cell) in _TYPED]
    recurs = any(header[n] == row[n] for row in wide[1:] for n in over_figures)
    is_new = not recurs and len({*header} - {""}) == filled(header)
    if apart:
        return changes or is_new or bool(declared)
    return is_new and sum((changes, titled, len(wide) <= 2, misplaced_words > 1)) > 1


def _is_table_of_words(rows: list[Row]) -> bool:
    alike = len(rows) > 2 and _span(rows[0]) == _span(rows[1]) == _span(rows[2])
    return alike and _is_wordy(rows[0]) and all(len(c) < 60 for row in rows[:3] for c in row)


def _changes(before: list[Row], old_header: Row, header: Row, data: Row) -> bool:
    """Whether the columns are others than before, in number or in type."""
    if any(name and not old for name, old in zip(header, old_header, strict=True)):
        return True
    columns = zip(data, Shape.of(before).types, zip(*before, strict=True), strict=True)
    return any(
        kind_of(cell) not in (kind, "gap", "empty") and sum(map(bool, cells)) > 1
        for cell, kind, cells in columns
    )


def _heads(header: Row, data: Row) -> bool:
    pairs = [(kind_of(name), kind_of(cell)) for name, cell in zip(header, data, strict=True)]
    if sum(name == "empty" != cell for name, cell in pairs) > 1:
        return False
    if layout.names_periods(header):
        under = (cell for name, cell in zip(header, data, strict=True) if name.isdecimal())
        return not any(re.fullmatch(r"(19|20)\d\d", cell) for cell in under)
    typed = [pair for pair in pairs if pair[1] in _TYPED and pair[0] not in ("empty", "gap")]
    return bool(typed) and all(name != cell for name, cell in typed)


def _is_wordy(row: Row) -> bool:
    return not any(kind_of(cell) in _TYPED for cell in row)


def _span(row: Row) -> list[bool]:
    return [bool(cell) for cell in row]


def _folded(row: Sequence[str]) -> list[str]:
    return [cell.casefold() for cell in row]

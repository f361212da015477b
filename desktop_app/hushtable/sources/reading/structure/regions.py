"""The tables of a sheet in reading order, and the summaries that stand beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from hushtable.sources.options import Anchor, Area, ImportOptions, Role
from hushtable.sources.reading import anchors
from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Box, Grid, Named, counted, quoted
from hushtable.sources.reading.structure import layout
from hushtable.sources.reading.structure.beside import column_cuts
from hushtable.sources.reading.structure.lines import TOTAL
from hushtable.sources.reading.structure.stacked import row_cuts
from hushtable.sources.reading.structure.telling import shown

MAX_TABLES = 100
# A block this long is a table, whatever it looks like.
SURE_ROWS = 12
_KEY = re.compile(rf"(?i):$|^{TOTAL} |\b(opening|closing) balance")


@dataclass
class Region:
    """The part of a sheet that holds one table.

    `header_at` is the row of the file that is known to be its header. `roles` are those that the
    person gave to rows of its grid.
    """

    grid: Grid
    header_at: int | None = None
    title: str = ""
    notes: list[str] = field(default_factory=list)
    roles: dict[int, Role] = field(default_factory=dict)


def regions_of(grid: Grid, options: ImportOptions) -> list[Region]:
    regions = _regions(grid, options)
    for anchor, role in options.roles:
        row = anchors.found(grid, anchor)
        for region in regions:
            if row is None:
                region.notes.append(
                    f"Found no row {_words(anchor)}, which you had marked as {role}"
                )
            elif region.grid.box.holds(row, anchor.cells[0][0]):
                region.roles[row - region.grid.first_row] = role
    return regions


def _words(anchor: Anchor) -> str:
    return quoted(" ".join(cell for _, cell in anchor.cells))


def _regions(grid: Grid, options: ImportOptions) -> list[Region]:
    if options.area:
        return [_chosen(grid, options.area)]
    if options.header_row is not None or not grid.height:
        return [Region(grid)]
    blocks = list(_blocks(grid))
    if not 1 < len(blocks) <= MAX_TABLES:
        return [Region(grid)]
    blocks = _in_reading_order(blocks)
    widths = [_filled_box(block).right - _filled_box(block).left + 1 for block in blocks]
    tables = [
        block
        for place, block in enumerate(blocks)
        if _is_table(block, opens_sheet=place < widths.index(max(widths)))
    ] or blocks[-1:]
    regions = [_region(block, len(tables)) for block in tables]
    for block in blocks:
        if not any(block is table for table in tables):
            cells = shown(block, block.used.tolist())
            regions[0].notes.append(f"Left out the summary in {_filled_box(block)}: {cells}")
    return regions


def _chosen(sheet: Grid, area: Area) -> Region:
    grid = strip = sheet.part(
        sheet.box._replace(left=area.left, right=area.right or sheet.box.right)
    )
    notes = []
    if (top := anchors.found(grid, area.header)) is None:
        top = area.header.row
        notes.append(
            f"The range that you chose starts with other words now. Check that row {top} is its header"
        )
    grid = grid.part(grid.box._replace(top=top))
    if area.after:
        end = anchors.found(strip, area.after)
        if end and end > top:
            grid = grid.part(grid.box._replace(bottom=end - 1))
        else:
            notes.append(
                f"Read on to the end: the range that you chose stopped at {_words(area.after)}, which is gone"
            )
    if not len(used := grid.used):
        return Region(grid)
    notes.insert(0, f"Read only {_filled_box(grid)}, the range that you chose")
    # Where the range takes in a title or a header of two rows, that is for the reader to find.
    first, *rest = map(layout.filled, grid.rows(used[:5].tolist()))
    is_full = first >= max(rest, default=0) - 1 and first > min(1, max(rest, default=0) - 1)
    return Region(grid, int(used[0]) + grid.first_row if is_full else None, notes=notes)


def _blocks(grid: Grid, depth: int = 0) -> Iterator[Grid]:
    box = grid.box
    if cuts := column_cuts(grid):
        edges = [box.left, *(box.left + cut for cut in cuts), box.right + 1]
        parts = [box._replace(left=start, right=end - 1) for start, end in pairwise(edges)]
    elif cuts := row_cuts(grid):
        edges = [box.top, *(box.top + cut for cut in cuts), box.bottom + 1]
        parts = [box._replace(top=start, bottom=end - 1) for start, end in pairwise(edges)]
    else:
        yield grid
        return
    for part in map(grid.part, parts):
        if len(part.used):
            yield from _blocks(part, depth + 1) if depth < 3 else [part]


def _in_reading_order(blocks: list[Grid]) -> list[Grid]:
    """Those side by side go from the left, though one may start a little lower."""
    bands: list[list[Grid]] = []
    for block in sorted(blocks, key=_filled_box):
        if bands and _filled_box(block).top <= min(_filled_box(each).bottom for each in bands[-1]):
            bands[-1].append(block)
        else:
            bands.append([block])
    return [block for band in bands for block in sorted(band, key=lambda each: each.first_column)]


def _filled_box(grid: Grid) -> Box:
    rows = grid.used + grid.first_row
    columns = [n for n, c in enumerate(grid.columns, grid.first_column) if c.null_count < len(c)]
    return Box(int(rows[0]), columns[0], int(rows[-1]), columns[-1])


def _declared(block: Grid) -> Named | None:
    box = _filled_box(block)
    fitting = [
        each
        for each in block.marks.ranges
        if box.holds(each.box.top, each.box.left) and (each.is_table or each.box[1::2] == box[1::2])
    ]
    return max(fitting, key=lambda each: each.is_table, default=None)


def _header_place(block: Grid) -> tuple[list[int], list[list[str]]]:
    used = block.used[: layout.HEAD_ROWS].tolist()
    rows = block.rows(used)
    return layout.find_header(block, used, layout.Shape.of(rows))[0], rows


def _is_table(block: Grid, opens_sheet: bool) -> bool:
    """A summary is one line under a header, or a few names that each have a value."""
    if (declared := _declared(block)) and declared.is_table:
        return True
    header, rows = _header_place(block)
    wide = [list(filter(None, row)) for row in rows if layout.filled(row) > 1]
    if len(wide) >= SURE_ROWS:
        return True
    body = [row for row in rows[header[-1] + 1 :] if layout.filled(row) > 1] if header else []
    if len(body) < 2 or 2 * sum(row[0].endswith(":") for row in wide) > len(wide):
        return False
    if not any(kind_of(cell) in ("number", "date", "time") for row in body for cell in row):
        spans = {tuple(map(bool, row)) for row in (rows[header[-1]], *body)}
        return len(spans) <= 1 + len(body) // 4 and (len(wide[-1]) > 2 or not opens_sheet)
    if max(map(len, wide)) > 2:
        return True
    kinds = {kind_of(value) for _, value in wide[-len(body) :]} - {"gap"}
    # A table's own last row may be its total.
    keys = [key for key, _ in (wide[:-1] if len(body) > 2 else wide)]
    return len(kinds) == 1 and not any(map(_KEY.search, keys))


def _region(block: Grid, among: int) -> Region:
    declared = _declared(block)
    region = Region(block, declared.box.top if declared and declared.is_table else None)
    if region.header_at is not None and region.header_at - block.first_row not in block.used:
        region.header_at = None
    if among > 1:
        header, rows = _header_place(block)
        titles = [row for row in rows[: header[0] if header else 0] if layout.filled(row) == 1]
        title = "".join(titles[-1]) if titles else ""
        named = declared and not re.fullmatch(r"\D+\d+", declared.name)
        region.title = declared.name if declared and named else title
        region.notes.append(
            f"Found {counted(among, 'table')} on this sheet; this is {_filled_box(block)}"
        )
    return region

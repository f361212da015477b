"""What each row of one table is: header, data, heading or left out. Each decision gets a note."""

import re
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import get_args

import numpy as np
import pyarrow.compute as pc

from hushtable.sources.options import ImportOptions, Role, UnreadableFileError
from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Grid, Indices, Row, counted, listed, quoted
from hushtable.sources.reading.structure import layout
from hushtable.sources.reading.structure.headers import Header, with_companions
from hushtable.sources.reading.structure.lines import LABEL, Lines
from hushtable.sources.reading.structure.regions import Region
from hushtable.sources.reading.structure.sections import Section, find_sections
from hushtable.sources.reading.structure.telling import has_figure, left_out, numbered, shown
from hushtable.sources.reading.structure.totals import Totals, find_totals

_BALANCE = re.compile(r"(?i)balance|(brought|carried) forward|\b[bc]/f\b|saldo|solde")


@dataclass
class Extent:
    """Which rows of a table are its header, its data, its headings and its totals.

    All in the grid's own rows and columns. `summed` columns have a figure in a total row.
    """

    names: list[str]
    header: list[int]
    body: Indices
    units: dict[int, str]
    header_notes: list[str] = field(default_factory=list)
    body_notes: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)
    summed: set[int] = field(default_factory=set)
    rearranged: bool = False

    def drop(self, rows: list[int]) -> None:
        if rows:
            self.body = np.setdiff1d(self.body, rows, assume_unique=True)


def extent_of(region: Region, options: ImportOptions) -> Extent | None:
    """Give each row of a region its role. None if its grid is empty."""
    grid, header_at = region.grid, region.header_at
    if not len(used := grid.used):
        return None
    chosen = {
        role: sorted(row for row, given in region.roles.items() if given == role)
        for role in get_args(Role)
    }
    shape = layout.Shape.of(grid.rows(used[: layout.HEAD_ROWS].tolist()))
    header = _header(
        grid, used, shape, options.header_row if header_at is None else header_at, chosen
    )
    rows = used[header.places].tolist()
    names = layout.header_names(grid.rows(rows)) if rows else [""] * len(grid.columns)
    extent = Extent(names, rows, used[header.start :], header.units)
    if len(extent.body):
        _trim(grid, extent, shape, chosen)
    # What the person took for data or a heading may stand above the header.
    if wanted := [*chosen["data"], *chosen["heading"]]:
        extent.body = np.union1d(extent.body, wanted)
    titles = [row for row in used[: header.start].tolist() if row not in (*rows, *extent.body[:50])]
    _note_header(grid, extent, titles, options)
    if len(extent.body):
        _find_roles(Lines(grid, extent.body, options), extent, chosen)
    _leave_out(grid, extent, chosen["left out"], options)
    return extent


def _header(
    grid: Grid,
    used: Indices,
    shape: layout.Shape,
    stated: int | None,
    chosen: dict[Role, list[int]],
) -> Header:
    if places := sorted(np.searchsorted(used, chosen["header"]).tolist())[-2:]:
        return Header(places, places[-1] + 1)
    first = used[: layout.HEAD_ROWS].tolist()
    if stated is None:
        header = Header(*layout.find_header(grid, first, shape))
        header = with_companions(header, grid.rows(first), shape)
    elif stated == 0:
        header = Header([], 0)
    elif (index := stated - grid.first_row) in used:
        place = int(np.searchsorted(used, index))
        header = Header([place], place + 1)
        found = with_companions(header, grid.rows(first), shape) if place < len(first) else header
        header = found if found.places == header.places else header
    else:
        raise UnreadableFileError(f"has nothing in row {stated:,}. Choose another header row.")
    overruled = {*chosen["data"], *chosen["heading"], *chosen["left out"]}
    return replace(
        header, places=[place for place in header.places if used[place] not in overruled]
    )


def _note_header(grid: Grid, extent: Extent, others: list[int], options: ImportOptions) -> None:
    header, notes = extent.header, extent.header_notes
    under = [row for row in others if header and row > header[-1]]
    if titles := [row for row in others if row not in under]:
        notes.append(f"Skipped {counted(len(titles), 'title row')}: {shown(grid, titles)}")
    if len(header) == 2:
        notes.append(
            f"Joined rows {header[0] + grid.first_row} and {header[1] + grid.first_row} into column names"
        )
    if extent.units:
        notes.append(f"Took the units from {numbered(grid, 'row', under)}: {shown(grid, under)}")
    elif under:
        notes.append(left_out(grid, "further header row", under))
    if not header and options.header_row is None:
        notes.append("Found no header row, so the columns are numbered")


def _trim(grid: Grid, extent: Extent, shape: layout.Shape, chosen: dict[Role, list[int]]) -> None:
    """Leaves out the notes below the table, and the header where it comes again."""
    body, notes = extent.body, extent.body_notes
    if empty := int(body[-1] - body[0]) + 1 - len(body):
        notes.append(f"Skipped {counted(empty, 'empty row')}")
    count = layout.count_notes_below(grid, body[-layout.TAIL_ROWS :].tolist(), shape)
    if below := [row for row in body[len(body) - count :].tolist() if row not in chosen["data"]]:
        totals = [n for n, row in zip(below, grid.rows(below), strict=True) if _is_total(row)]
        others = [row for row in below if row not in totals]
        notes += (
            left_out(grid, noun, rows)
            for noun, rows in (("total row", totals), ("note row", others))
            if rows
        )
        extent.drop(below)
    if not extent.header or not (again := _repeats(grid, extent.header[-1], extent.body)):
        return
    notes.append(f"Left out the repeated header in {numbered(grid, 'row', again)}")
    extent.drop(again)
    # Where each repeat has a title of its own, those are sections, and so is the first.
    used = grid.used
    places = np.searchsorted(used, [extent.header[0], *again]) - 1
    titles = [list(filter(None, row)) for row in grid.rows(used[places].tolist())]
    if places[0] >= 0 and all(len(title) == 1 for title in titles):
        if len({title[0] for title in titles}) > 1:
            chosen["heading"] += [row for row in used[places].tolist() if row not in chosen["data"]]
        else:
            extent.drop(used[places[1:]].tolist())
            notes.append(left_out(grid, "repeated title in row", used[places[1:]].tolist()))


def _is_total(row: Row) -> bool:
    return has_figure(row) and any(re.search(LABEL, cell) for cell in row)


def _repeats(grid: Grid, header: int, body: Indices) -> list[int]:
    named = [column for column in grid.columns[:4] if column[header].is_valid]
    if len(named) < 2 or pc.index(named[0][header + 1 :], named[0][header]).as_py() < 0:
        return []
    same = reduce(pc.and_, (pc.equal(column, column[header]) for column in named))
    return list(body[same.fill_null(False).to_numpy()[body]].tolist())


def _find_roles(lines: Lines, extent: Extent, chosen: dict[Role, list[int]]) -> None:
    grid, rows, notes = lines.grid, lines.rows, extent.body_notes
    data, headings = (
        set(np.searchsorted(rows, chosen[role]).tolist()) for role in ("data", "heading")
    )
    totals = find_totals(lines)
    sections = find_sections(lines, totals, headings, data)
    summing = sorted({*totals.found, *totals.lead} - data - headings)
    balances = sorted(_balances(lines, totals, sections) - data - headings)
    remarks = sorted({*_after_the_end(lines, totals)} - data - headings)
    if doubtful := [line for line in totals.doubtful if line not in balances]:
        kept = numbered(grid, "row", rows[doubtful].tolist())
        notes.append(f"Kept {kept}: labelled as a total, but not the sum of the others")
    for noun, found in (("total row", summing), ("undated row", balances), ("note row", remarks)):
        if found:
            notes.append(left_out(grid, noun, rows[found].tolist()))
    if sections:
        names = listed([quoted(name) for name in dict.fromkeys(each.name for each in sections)])
        notes.append(f"Made a column of the section headings {names}")
    extent.sections = [
        replace(each, line=int(rows[each.line]), end=int(rows[each.end - 1]) + 1)
        for each in sections
    ]
    extent.totals = rows[summing].tolist()
    extent.summed = {
        n for line in summing[:1] for n in lines.measures if lines.columns[n][line].is_valid
    }
    unnamed = any(total.weight is not None for total in totals.found.values())
    extent.rearranged = bool(sections or totals.lead or unnamed)
    extent.drop(
        sorted({*rows[summing + balances + remarks].tolist(), *(s.line for s in extent.sections)})
    )


def _balances(lines: Lines, totals: Totals, sections: list[Section]) -> set[int]:
    """A ledger's lines such as "Opening balance", which have a few words and no date."""
    if (column := lines.date_column) is None or not sections:
        return set()
    cells, headings = lines.columns[column].to_pylist(), {section.line for section in sections}
    return {
        line
        for line, cell in enumerate(cells)
        if kind_of(cell or "") in ("text", "empty") and not lines.lone[line]
        if line not in totals.found and line not in totals.lead and len(lines.words(line)) == 1
        if cell or line in headings or _BALANCE.search(lines.label(line))
    }


def _after_the_end(lines: Lines, totals: Totals) -> list[int]:
    """Lone words that come after the last figures have been added up."""
    details = ~lines.lone
    details[list(totals.found)] = False
    last = int(np.flatnonzero(details)[-1]) if details.any() else lines.height
    end = min((line for line in totals.found if line > last), default=lines.height)
    return [line for line in range(end, lines.height) if line not in totals.found]


def _leave_out(grid: Grid, extent: Extent, unwanted: list[int], options: ImportOptions) -> None:
    """Comes last, since these rows count towards the sheet's own totals."""
    notes = extent.body_notes
    if unwanted:
        notes.append(
            f"As you chose, left out {numbered(grid, 'row', unwanted)}: {shown(grid, unwanted)}"
        )
        extent.drop(unwanted)
        extent.sections = [each for each in extent.sections if each.line not in unwanted]
    hidden = np.array(sorted(grid.marks.hidden_rows), np.intp) - grid.first_row
    if not len(hidden) or not (rows := np.intersect1d(hidden, extent.body).tolist()):
        return
    if options.count_hidden_rows:
        notes.append(
            f"Counted {counted(len(rows), 'row')} hidden or filtered out in the workbook "
            f"({numbered(grid, 'row', rows)}). Import settings can leave hidden rows out"
        )
    else:
        notes.append(left_out(grid, "hidden row", rows))
        extent.drop(rows)

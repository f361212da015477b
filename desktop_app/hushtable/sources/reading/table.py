"""From a grid of cells to a typed table, with a note for every decision taken on the way."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading import layout
from hushtable.sources.reading.columns import NAME, ColumnTyper, Typed, habits_of
from hushtable.sources.reading.grid import Grid, Texts, counted, listed, quoted
from hushtable.sources.reading.totals import find_totals

Indices = NDArray[np.intp]
Report = Callable[[float], None]

# Each thread holds a column twice for a moment.
TYPING_THREADS = 2


@dataclass
class ReadTable:
    rows: pa.Table
    title: str = ""
    sheet: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_document: bool = False


@dataclass(frozen=True)
class Extent:
    """Where a grid's table is. `below` are the rows under its header, and `body` those of data."""

    names: list[str]
    header: list[int]
    below: Indices
    body: Indices
    header_notes: list[str]
    body_notes: list[str]


def extent_of(grid: Grid, options: ImportOptions) -> Extent | None:
    """None if the grid is empty."""
    if not grid.height:
        return None
    used = np.flatnonzero(reduce(pc.or_, (c.is_valid() for c in grid.columns)).to_numpy())
    if not len(used):
        return None
    header_notes: list[str] = []
    body_notes: list[str] = []
    shape = layout.Shape.of(grid.rows(used[: layout.HEAD_ROWS].tolist()))
    header, below = _split_header(grid, used, shape, options.header_row, header_notes)
    names = layout.header_names(grid.rows(header)) if header else [""] * len(grid.columns)
    body = _without_extras(grid, header, below, shape, options, body_notes)
    return Extent(names, header, below, body, header_notes, body_notes)


def table_from(grid: Grid, options: ImportOptions, report: Report) -> ReadTable | None:
    """None if the grid is empty. Takes the grid's columns, to free each as it is typed."""
    if not (extent := extent_of(grid, options)):
        return None
    names, header, body = extent.names, extent.header, extent.body
    notes = [*grid.notes, *extent.header_notes, *extent.body_notes]
    if not len(body):
        notes.append("There are column names but no rows")
    columns = _select(grid.columns, body)
    grid.columns.clear()
    kept = [i for i, c in enumerate(columns) if names[i] or c.null_count < len(c)]
    if len(kept) < len(columns):
        notes.append(f"Left out {counted(len(columns) - len(kept), 'empty column')}")
    if header and (note := _overflow_note(names, columns, body + grid.first_row)):
        notes.append(note)
    cells = dict(
        zip(
            unique_names([names[i] for i in kept], notes if header else []),
            (columns[i] for i in kept),
            strict=True,
        )
    )
    del columns
    habits = habits_of(list(cells.values()), options, grid.separator)
    typer = ColumnTyper(options, habits, lambda row: int(body[row]) + grid.first_row)
    table = typed_table(cells, typer, report)
    table.sheet, table.notes = grid.sheet, notes + table.notes
    return table


def typed_table(cells: dict[str, Texts], typer: ColumnTyper, report: Report) -> ReadTable:
    def convert(name: str) -> Typed:
        column = cells.pop(name)
        typed = typer.typed(name, column) if pa.types.is_string(column.type) else Typed(column)
        # In one piece, the kernel can use the column where it lies.
        typed.values = typed.values.combine_chunks()
        return typed

    names, done = list(cells), []
    with ThreadPoolExecutor(TYPING_THREADS) as pool:
        for typed in pool.map(convert, names):
            done.append(typed)
            report(len(done) / len(names))
    shared: dict[str, tuple[str, list[str]]] = {}
    for name, typed in zip(names, done, strict=True):
        for decision, note in typed.notes.items():
            shared.setdefault(decision, (note, []))[1].append(name)
    return ReadTable(
        pa.table([typed.values for typed in done], names=names),
        units={name: typed.unit for name, typed in zip(names, done, strict=True) if typed.unit},
        notes=[note.replace(NAME, listed(columns)) for note, columns in shared.values()],
    )


def unique_names(names: Sequence[str], notes: list[str]) -> list[str]:
    result: dict[str, None] = {}
    given = set(names)
    for position, name in enumerate(names, 1):
        base = new = name or f"Column {position}"
        number = 1
        while new in result or (new != name and new in given):
            number += 1
            new = f"{base} {number}"
        if new != name:
            cause = f"repeats the name {quoted(name)}" if name else "has no name"
            notes.append(f"Column {position} {cause}, and is called {quoted(new)}")
        result[new] = None
    return list(result)


def _split_header(
    grid: Grid, used: Indices, shape: layout.Shape, header_row: int | None, notes: list[str]
) -> tuple[list[int], Indices]:
    if header_row is None:
        places, start = layout.find_header(grid, used[: layout.HEAD_ROWS].tolist(), shape)
        header = used[places].tolist()
    elif header_row == 0:
        header, start = [], 0
    elif (index := header_row - grid.first_row) in used:
        header, start = [index], int(np.searchsorted(used, index)) + 1
    else:
        raise UnreadableFileError(f"has nothing in row {header_row:,}. Choose another header row.")
    if titles := start - len(header):
        first = next(filter(None, grid.rows([int(used[0])])[0]))
        notes.append(f"Skipped {counted(titles, 'title row')}, starting with {quoted(first)}")
    if len(header) == 2:
        notes.append(
            f"Joined rows {header[0] + grid.first_row} and {header[1] + grid.first_row} into column names"
        )
    if not header and header_row is None:
        notes.append("Found no header row, so the columns are numbered")
    return header, used[start:]


def _without_extras(
    grid: Grid,
    header: list[int],
    body: Indices,
    shape: layout.Shape,
    options: ImportOptions,
    notes: list[str],
) -> Indices:
    def numbered(noun: str, rows: Indices) -> str:
        return f"{noun}{'s' if len(rows) > 1 else ''} {listed((rows + grid.first_row).tolist())}"

    if not len(body):
        return body
    if empty := int(body[-1] - body[0]) + 1 - len(body):
        notes.append(f"Skipped {counted(empty, 'empty row')}")
    if below := layout.count_notes_below(grid, body[-layout.TAIL_ROWS :].tolist(), shape):
        first = next(filter(None, grid.rows([int(body[-below])])[0]))
        notes.append(
            f"Left out the {numbered('note row', body[-below:])}, starting with {quoted(first)}"
        )
        body = body[:-below]
    if header and len(again := _repeats(grid, header[-1], body)):
        notes.append(f"Left out the repeated header in {numbered('row', again)}")
        body = np.setdiff1d(body, again, assume_unique=True)
    if not len(body):
        return body
    columns = _select(grid.columns, body)
    totals, doubtful = find_totals(
        columns, shape, habits_of(columns, options, grid.separator).decimal
    )
    if doubtful:
        notes.append(
            f"Kept {numbered('row', body[doubtful])}: labelled as a total, but not the sum of the others"
        )
    if totals:
        notes.append(f"Left out the {numbered('total row', body[totals])}")
    return np.delete(body, totals) if totals else body


def _repeats(grid: Grid, header: int, body: Indices) -> Indices:
    named = [column for column in grid.columns[:4] if column[header].is_valid]
    if len(named) < 2:
        return body[:0]
    if pc.index(named[0][header + 1 :], named[0][header]).as_py() < 0:
        return body[:0]
    same = reduce(pc.and_, (pc.equal(column, column[header]) for column in named))
    repeats: Indices = body[same.fill_null(False).to_numpy()[body]]
    return repeats


def _overflow_note(names: list[str], columns: list[Texts], row_numbers: Indices) -> str | None:
    """A few rows that run past the last name usually hold an unquoted separator."""
    named = max((i for i, name in enumerate(names) if name), default=0) + 1
    if named == len(columns):
        return None
    rows = row_numbers[columns[named].is_valid().to_numpy()].tolist()
    if not 0 < len(rows) < len(row_numbers):
        return None
    return f"More cells than column names in row {listed(rows)}: values there may be in the wrong columns"


def _select(columns: list[Texts], rows: Indices) -> list[Texts]:
    if not len(rows) or rows[-1] - rows[0] + 1 == len(rows):
        return [column.slice(int(rows[0]) if len(rows) else 0, len(rows)) for column in columns]
    wanted = np.zeros(len(columns[0]), bool)
    wanted[rows] = True
    return [column.filter(wanted) for column in columns]

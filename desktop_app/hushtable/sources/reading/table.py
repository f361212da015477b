"""From a grid of cells to a typed table, with a note for every decision taken on the way."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.options import ImportOptions, Role
from hushtable.sources.profile import type_of
from hushtable.sources.reading.columns import NAME, ColumnTyper, Typed
from hushtable.sources.reading.grid import Grid, Indices, Texts, counted, listed, quoted, selected
from hushtable.sources.reading.habits import habits_of
from hushtable.sources.reading.structure import labels
from hushtable.sources.reading.structure.extent import Extent, extent_of
from hushtable.sources.reading.structure.regions import Region, regions_of
from hushtable.sources.wire import Placement

Report = Callable[[float], None]

# Each thread holds a column twice for a moment.
TYPING_THREADS = 2


@dataclass
class ReadTable:
    """A typed table as it was read from a file, with notes on how."""

    rows: pa.Table
    title: str = ""
    sheet: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_document: bool = False
    mixed_units: dict[str, list[str]] = field(default_factory=dict)
    placement: Placement | None = None


@dataclass
class _Column:
    """A column before it is typed.

    `place` is where it is in the grid. A column of section headings may have none.
    """

    name: str
    cells: Texts
    place: int | None


def tables_from(grid: Grid, options: ImportOptions, report: Report) -> list[ReadTable]:
    """Find and type the tables in a grid. Takes the grid's columns, to free each as it is typed."""
    regions = regions_of(grid, options)
    is_whole = regions[0].grid is grid
    if not is_whole:
        grid.columns.clear()
    tables = (_table(region, options, report, n, is_whole) for n, region in enumerate(regions))
    return [table for table in tables if table]


def _table(
    region: Region, options: ImportOptions, report: Report, part: int, is_whole: bool
) -> ReadTable | None:
    grid, box = region.grid, region.grid.box
    if not (extent := extent_of(region, options)):
        return None
    notes = [*region.notes, *grid.notes, *extent.header_notes, *extent.body_notes]
    if not len(body := extent.body):
        notes.append("There are column names but no rows")
    runs = _runs(grid, extent)
    columns = _columns(grid, extent, is_whole, notes)
    repeated = options.repeat_labels and _repeat_labels(columns, extent, notes)
    names = unique_names([column.name for column in columns], notes if extent.header else [])
    places = {name: c.place for name, c in zip(names, columns, strict=True) if c.place is not None}
    cells = {name: column.cells for name, column in zip(names, columns, strict=True)}
    del columns
    if hidden := [name for name, n in places.items() if n + box.left in grid.marks.hidden_columns]:
        notes.append(f"Kept {listed(hidden)}, hidden in the workbook")
    typer = ColumnTyper(
        options,
        habits_of(list(cells.values()), options, grid.separator),
        lambda row: int(body[row]) + box.top,
        {
            name: pa.chunked_array([[*map(units.get, (body + box.top).tolist())]], pa.string())
            for name, place in places.items()
            if (units := grid.marks.units.get(place + box.left))
        },
        {name for name, place in places.items() if place in extent.summed},
        grid.marks.counts_from_1904,
    )
    table = typed_table(cells, typer, report)
    table.units |= {
        name: extent.units[place]
        for name, place in places.items()
        if place in extent.units and type_of(table.rows[name].type) == "number"
    }
    rearranged = extent.rearranged or repeated or grid.marks.was_calculated or not is_whole
    left, right = (box.left + end(places.values(), default=0) for end in (min, max))
    table.placement = Placement(box.top, left, box.bottom, right, runs, part, rearranged)
    table.title, table.sheet, table.notes = region.title, grid.sheet, notes + table.notes
    return table


def _columns(grid: Grid, extent: Extent, is_whole: bool, notes: list[str]) -> list[_Column]:
    """Those with a name or a value, after those of the section headings."""
    found = selected(grid.columns, extent.body)
    grid.columns.clear()
    if extent.header and (
        note := _overflow_note(extent.names, found, extent.body + grid.first_row)
    ):
        notes.append(note)
    columns = [_Column(*pair, n) for n, pair in enumerate(zip(extent.names, found, strict=True))]
    added: list[_Column] = []
    outer, emptied = 0, {section.column for section in extent.sections}
    for depth, cells in enumerate(labels.section_columns(extent.sections, extent.body)):
        place = next((s.column for s in extent.sections if s.depth == depth), 0)
        own, name = (
            columns[place],
            ("Section", "Subsection")[depth] if depth < 2 else f"Section {depth + 1}",
        )
        if own.cells.null_count == len(cells) and not added:
            own.name, own.cells = own.name or name, cells
            outer += 1
        else:
            added.append(
                _Column(f"Report {name.lower()}" if name in extent.names else name, cells, None)
            )
    kept = [c for c in columns if c.name or c.cells.null_count < len(c.cells)]
    if is_whole and (empty := len({*range(len(columns))} - {c.place for c in kept} - emptied)):
        notes.append(f"Left out {counted(empty, 'empty column')}")
    return kept[:outer] + added + kept[outer:]


def _repeat_labels(columns: list[_Column], extent: Extent, notes: list[str]) -> bool:
    own = [c for c in columns if c.place is not None]
    names, cells = [c.name for c in own], [c.cells for c in own]
    once = [own[n] for n in labels.written_once(names, cells, len(extent.totals) > 1)]
    for column in once:
        column.cells = pc.fill_null_forward(column.cells)
    if once:
        named = listed([column.name or "the first column" for column in once])
        notes.append(f"Repeated each label of {named} on the rows under it that have none")
    return bool(once)


def _runs(grid: Grid, extent: Extent) -> tuple[tuple[int, int, Role], ...]:
    roles: dict[Role, Sequence[int] | Indices] = {
        "header": extent.header,
        "data": extent.body,
        "heading": [section.line for section in extent.sections],
    }
    runs = []
    for role, indices in roles.items():
        rows = np.asarray(indices, np.intp) + grid.first_row
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            runs.append((int(run[0]), int(run[-1]), role))
    return tuple(sorted(runs))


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
    columns, mixed = {}, {}
    for name, typed in zip(names, done, strict=True):
        columns[name] = typed.values
        if (each := typed.mixed_units) is not None:
            mixed[name] = each.drop_null().unique().to_pylist()
            if typer.options.name_currencies:
                columns[unique_names([*names, f"{name} currency"], [])[-1]] = each.cast(
                    pa.large_string()
                ).combine_chunks()
    return ReadTable(
        pa.table(columns),
        mixed_units=mixed,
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


def _overflow_note(names: list[str], columns: list[Texts], row_numbers: Indices) -> str | None:
    """A few rows that run past the last name usually hold an unquoted separator."""
    named = max((i for i, name in enumerate(names) if name), default=0) + 1
    if named == len(columns):
        return None
    rows = row_numbers[columns[named].is_valid().to_numpy()].tolist()
    if not 0 < len(rows) < len(row_numbers):
        return None
    return f"More cells than column names in row {listed(rows)}: values there may be in the wrong columns"

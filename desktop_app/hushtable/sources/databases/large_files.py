"""A CSV or Parquet file that is too large to load, as a relation that DuckDB reads in place.

DuckDB's own guesses round 1.6 to 2 and drop leading zeros. So the app's reader types the file's
start, and each column gets the conversion that agrees with it, checked over every row.
"""

import csv
import io
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa

from hushtable.sources.databases.duck import PLACE, Duck, text_literal, unglobbed
from hushtable.sources.databases.engines import Relation
from hushtable.sources.options import ImportOptions, QueryError
from hushtable.sources.profile import type_of
from hushtable.sources.reading.cells import FALSE, GAP, TRUE
from hushtable.sources.reading.delimited import encoding_of, read_delimited
from hushtable.sources.reading.grid import quoted
from hushtable.sources.reading.limits import START_BYTES
from hushtable.sources.reading.table import ReadTable, table_from

MAX_TITLE_ROWS = 60
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAYS = [sign.join(order) for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y")) for sign in "/.-"]
_DAYS += ["%d/%m/%y", "%m/%d/%y", "%Y%m%d", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%b %d, %Y"]
_SIGNED = r"regexp_replace(regexp_replace({0}, '[\s$£€¥₹%]', '', 'g'), '^\((.*)\)$', '-\1')"
_PLAIN = {"number": "TRY_CAST({} AS DOUBLE)", "date": "TRY_CAST({} AS TIMESTAMP)"}
# As people write numbers, by decimal mark. A thousands mark must stand before three digits.
_WRITTEN = {
    mark: f"CASE WHEN regexp_full_match({_SIGNED}, '[-+]?[0-9]+([{other}][0-9][0-9][0-9])*([{mark}][0-9]+)?') "
    f"THEN CAST(replace(replace({_SIGNED}, '{other}', ''), ',', '.') AS DOUBLE) END"
    for mark, other in ((".", ","), (",", "."))
}
_CONVERSIONS = {
    "number": [_PLAIN["number"], _WRITTEN["."], _WRITTEN[","]],
    "date": [
        _PLAIN["date"],
        *(f"TRY_STRPTIME(trim({{}}), {[day + time for time in _TIMES]})" for day in _DAYS),
    ],
    "time": ["TRY_CAST({} AS TIME)"],
    "boolean": [
        f"CASE WHEN lower({{0}}) IN {TRUE} THEN TRUE WHEN lower({{0}}) IN {FALSE} THEN FALSE END"
    ],
}


@dataclass(frozen=True)
class _Layout:
    file: Path
    names: list[str]
    separator: str
    encoding: str
    skipped: int

    def reading(self, plain: dict[int, str] | None = None) -> str:
        """Columns go by their place. The `plain` ones are parsed by the reader, which is quicker."""
        types = {f"c{n}": (plain or {}).get(n, "VARCHAR") for n in range(len(self.names))}
        return (
            f"read_csv({text_literal(unglobbed(str(self.file)))}, auto_detect = false, header = false, "
            f"skip = {self.skipped}, delim = {text_literal(self.separator)}, quote = '\"', escape = '\"', "
            f"encoding = '{self.encoding}', hive_partitioning = false, columns = {types})"
        )


def large_relation(duck: Duck, file: Path, options: ImportOptions) -> Relation:
    with file.open("rb") as opened:
        start = opened.read(START_BYTES)
    if start.startswith(b"PAR1"):
        name = text_literal(unglobbed(str(file)))
        return duck.relation(file.stem, f"read_parquet({name}, hive_partitioning = false)")
    layout, typed = _layout(file, start[: start.rfind(b"\n") + 1], options)
    conversions = {
        place: conversion
        for place, cells in enumerate(typed.rows.columns)
        if (conversion := _agreeing(duck, layout, place, cells))
    }
    checks, padded = _checked(duck, layout, conversions, typed.rows)
    kinds, shown, plain, notes = {}, [], {}, []
    for place, name in enumerate(layout.names):
        kind, cell = str(type_of(typed.rows.schema.types[place])), f"c{place}"
        misfit, gaps, whole = checks.get(place, (None, 0, False))
        if place not in conversions or misfit is not None:
            why = f": it holds {quoted(misfit)}" if misfit else ""
            notes += [f"Kept {name} as text{why}"] * (kind != "text")
            kind, cell = "text", f"NULLIF(trim({cell}), '')" if padded[place] else cell
        elif conversions[place] == _PLAIN.get(kind) and not gaps:
            plain[place] = "DOUBLE" if kind == "number" else "TIMESTAMP"
        else:
            cell = conversions[place].format(cell)
        kinds[name] = "whole" if whole and kind == "number" else kind
        cell = f"CAST({cell} AS BIGINT)" if kinds[name] == "whole" else cell
        shown.append(f"{cell} AS {duck.quoted(name)}")
    select = f"SELECT {', '.join(shown)} FROM {layout.reading(plain)}"
    _refuse_totals(file, layout)
    return Relation(
        file.stem, select, kinds, units=typed.units, notes=(*typed.notes, *notes), place=PLACE
    )


def _layout(file: Path, start: bytes, options: ImportOptions) -> tuple[_Layout, ReadTable]:
    encoding = encoding_of(start, options)
    if encoding.lower().startswith(("utf-16", "utf-32")):
        raise QueryError("A file this large must be saved as UTF-8.")
    grid = read_delimited(start, options)
    separator, width = grid.separator or ",", len(grid.columns)
    typed = table_from(grid, options, lambda _: None)
    lines = io.StringIO(start.decode(encoding), newline="")
    records = list(csv.reader(lines, delimiter=separator))
    skipped = len(records) - (typed.rows.num_rows if typed else 0)
    if not typed or typed.rows.num_columns != width or not _are_headings(records, skipped, typed):
        raise QueryError("A file this large must hold one plain table, without totals or gaps.")
    western = not (encoding.lower().startswith("utf") or start.isascii())
    names = typed.rows.column_names
    return _Layout(file, names, separator, "latin-1" if western else "utf-8", skipped), typed


def _are_headings(records: list[list[str]], skipped: int, typed: ReadTable) -> bool:
    """Whether all that the app's reader left out stands above the rows."""
    if not 0 <= skipped <= MAX_TITLE_ROWS:
        return False
    above = [
        cell.strip() for record in islice(records, max(skipped - 1, 0), skipped) for cell in record
    ]
    return not skipped or any(
        cell and cell in name for cell in above for name in typed.rows.column_names
    )


def _agreeing(duck: Duck, layout: _Layout, place: int, cells: pa.ChunkedArray) -> str | None:
    conversions = _CONVERSIONS.get(kind := type_of(cells.type), [])
    # Whole numbers fit either mark, and semicolons go with decimal commas.
    for conversion in (
        conversions[::-1] if (kind, layout.separator) == ("number", ";") else conversions
    ):
        query = f"SELECT {conversion.format(f'c{place}')} FROM {layout.reading()}"
        found = duck.fetch(query, len(cells), 0).column(0)
        if found.equals(cells.cast(found.type, safe=False)):
            return conversion
    return None


def _checked(
    duck: Duck, layout: _Layout, conversions: dict[int, str], start: pa.Table
) -> tuple[dict[int, tuple[str | None, int, bool]], list[bool]]:
    """For each column: a cell that does not fit, its written-out gaps, and whether it is whole.

    Also which columns have spaces to trim, which would slow every query.
    """
    figures = []
    for place, conversion in conversions.items():
        cell, value = f"c{place}", conversion.format(f"c{place}")
        is_gap = f"regexp_matches(trim({cell}), {text_literal(GAP + '|^$')})"
        failed, whole = f"{value} IS NULL", "FALSE"
        if type_of(start.schema.types[place]) == "number":
            # A code with a leading zero is no number, and nor is NaN.
            failed = f"({failed} OR NOT isfinite({value}) OR {cell} GLOB '0[0-9]*')"
            whole = f"bool_and({value} = floor({value}) AND abs({value}) < 2e15)"
        figures += [f"min(CASE WHEN {failed} THEN CASE WHEN NOT {is_gap} THEN {cell} END END)"]
        figures += [f"count(CASE WHEN {failed} THEN {cell} END)", whole]
    padded = [f"bool_or(c{n} LIKE ' %' OR c{n} LIKE '% ')" for n in range(len(layout.names))]
    query = f"SELECT {', '.join([*figures, *padded])} FROM {layout.reading()}"
    found = [column[0].as_py() for column in duck.fetch(query, 1, 0).columns]
    checks = {place: tuple(found[3 * n : 3 * n + 3]) for n, place in enumerate(conversions)}
    return checks, found[len(figures) :]


def _refuse_totals(file: Path, layout: _Layout) -> None:
    """A loaded table's row of totals is left out. Here it would double every sum."""
    with file.open("rb") as opened:
        opened.seek(max(0, file.stat().st_size - 4096))
        last = opened.read().strip().rpartition(b"\n")[2].lower().strip(b'" ,;\t|')
    if last.startswith((b"total" + layout.separator.encode(), b'total"', b"grand total")):
        raise QueryError("Its last row is a row of totals. Remove that row from a file this large.")

"""Type a large file's columns, and check each type against every row."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from hushtable.sources.databases.duck import PLACE, Duck, text_literal, unglobbed
from hushtable.sources.databases.engines import Relation
from hushtable.sources.databases.large_files import conversions
from hushtable.sources.databases.large_files.conversions import CELL, PLAIN, TEXT
from hushtable.sources.databases.large_files.layout import Layout, layout_of
from hushtable.sources.databases.recoding import RECODED, Recoded
from hushtable.sources.databases.surveying import figures_of
from hushtable.sources.options import ImportOptions
from hushtable.sources.profile import type_of
from hushtable.sources.reading.columns import ColumnTyper
from hushtable.sources.reading.grid import counted, quoted, tidy
from hushtable.sources.reading.habits import habits_of
from hushtable.sources.reading.structure.lines import LABEL
from hushtable.sources.reading.table import ReadTable, typed_table

# After so many cells that did not fit, a column stays text. Each costs a reading of the file.
MAX_SURPRISES = 3


@dataclass(frozen=True)
class _Column:
    """A column of a large file, with its type so far.

    `conversion` is None for text. One that is `empty` at both ends may yet be of any type.
    """

    name: str
    cell: str
    kind: str
    conversion: str | None
    empty: bool

    @property
    def value(self) -> str:
        return (self.conversion or TEXT).replace(CELL, self.cell)


@dataclass(frozen=True)
class _Findings:
    """What a reading of every row found in a column. `gap` is one written out, such as n/a."""

    misfit: str | None
    gap: str | None
    untidy: bool
    whole: bool
    total: float | None
    figures: list[Any]


def large_relation(duck: Duck, file: Path, options: ImportOptions) -> Relation:
    with file.open("rb") as opened:
        if opened.read(4) == b"PAR1":
            name = text_literal(unglobbed(str(file)))
            return duck.relation(file.stem, f"read_parquet({name}, hive_partitioning = false)")
    layout = layout_of(file, options)
    surprises: dict[str, list[str]] = {name: [] for name in layout.cells}
    while True:
        if layout.recoding:
            duck.offer(RECODED, Recoded(str(file), layout.recoding))
        typed, columns = _typed(duck, layout, surprises, options)
        rows, left_out, findings = _read_through(duck, layout, columns)
        misfits = {
            column.name: found.misfit
            for column, found in findings.items()
            if found.misfit is not None and column.name not in options.types
        }
        for name, cell in misfits.items():
            surprises[name].append(cell)
        if layout.last_row not in layout.left_out and _ends_in_total(typed, layout, findings):
            layout = replace(layout, left_out=(*layout.left_out, layout.last_row))
        elif not misfits:
            return _relation(duck, layout, typed, findings, rows, left_out)


def _typed(
    duck: Duck, layout: Layout, surprises: dict[str, list[str]], options: ImportOptions
) -> tuple[ReadTable, list[_Column]]:
    """Cells that were a surprise go first, and empty ones keep the columns level."""
    cells = {}
    for name, column in layout.cells.items():
        late = [*surprises[name], *[None] * (MAX_SURPRISES - len(surprises[name]))]
        cells[name] = tidy(pa.chunked_array([late, *column.chunks], pa.string()))
    habits = habits_of(list(cells.values()), options, layout.separator)
    typed = typed_table(dict(cells), ColumnTyper(options, habits, None), lambda _: None)
    columns = []
    for place, (name, column) in enumerate(cells.items()):
        kind, conversion = type_of(typed.rows[name].type), None
        settled = len(surprises[name]) == MAX_SURPRISES
        if kind != "text" and not settled:
            conversion = conversions.agreeing(duck, column, typed.rows[name], habits.decimal)
        if kind != "text" and not conversion:
            typed.notes.append(f"Kept {name} as text: a file this large needs plainer {kind}s")
            typed.units.pop(name, None)
        empty = column.null_count == len(column) and not settled
        columns.append(
            _Column(name, f"c{place}", kind if conversion else "text", conversion, empty)
        )
    return typed, columns


def _read_through(
    duck: Duck, layout: Layout, columns: list[_Column]
) -> tuple[int, int, dict[_Column, _Findings]]:
    """How many rows hold data, how many do not, and what each column holds."""
    asked = [_asked(column) for column in columns]
    values = ", ".join(f"{column.value} AS {column.cell}_value" for column in columns)
    query = (
        f"SELECT left_out, COUNT(*), {', '.join(figure for each in asked for figure in each)} FROM "
        f"(SELECT *, {values}, {layout.is_left_out} AS left_out FROM {layout.reading({})}) "
        "GROUP BY 1 ORDER BY 1"
    )
    found = duck.fetch(query, 2, 0)
    _, rows, *cells = (column[0].as_py() for column in found.columns)
    findings = {}
    for place, column in enumerate(columns):
        misfit, gap, untidy, whole, total, *figures = cells[place * len(asked[0]) :][
            : len(asked[0])
        ]
        findings[column] = _Findings(misfit, gap, untidy, whole, total, figures)
    return rows, sum(found.column(1).to_pylist()[1:]), findings


def _asked(column: _Column) -> list[str]:
    """In the order of `_Findings`."""
    value, is_number = f"{column.cell}_value", column.kind == "number"
    failed = f"{value} IS NULL" + {
        "number": f" OR NOT isfinite({value}) OR {conversions.IS_CODE}",
        "date": f" OR {value} NOT BETWEEN DATE '1000-01-01' AND DATE '10000-01-01'",
    }.get(column.kind, "")
    lost = (
        f"MIN(CASE WHEN {failed} THEN CASE WHEN {test} THEN {CELL} END END)"
        for test in (f"NOT {conversions.IS_GAP}", conversions.IS_GAP)
    )
    asked = [
        *(lost if column.conversion else (f"MIN({value})" if column.empty else "NULL", "NULL")),
        "NULL" if column.conversion else f"bool_or({value} IS DISTINCT FROM {CELL})",
        f"bool_and({value} = floor({value}) AND abs({value}) < 2e15)" if is_number else "NULL",
        f"SUM({value})" if is_number else "NULL",
        *figures_of(value, column.kind, "duckdb"),
    ]
    return [figure.replace(CELL, column.cell) for figure in asked]


def _ends_in_total(typed: ReadTable, layout: Layout, findings: dict[_Column, _Findings]) -> bool:
    """The two ends cannot show that a last row, labelled or not, adds up the others."""
    labels = [layout.cells[c.name][-1].as_py() for c in findings if c.kind != "number"]
    if not labels or not (not any(labels) or any(re.search(LABEL, cell or "") for cell in labels)):
        return False
    return any(
        math.isclose(2 * (typed.rows[column.name][-1].as_py() or 0), found.total, rel_tol=5e-4)
        for column, found in findings.items()
        if found.total
    )


def _relation(
    duck: Duck, layout: Layout, typed: ReadTable, findings: dict[_Column, _Findings],
    rows: int, left_out: int,
) -> Relation:  # fmt: skip
    kinds, shown, plain, figures = {}, [], {}, [rows]
    notes = [*layout.notes, *typed.notes]
    if left_out:
        notes.append(f"Left out {counted(left_out, 'row')} of headings, totals, notes or nothing")
    for place, (column, found) in enumerate(findings.items()):
        if column.name in layout.unnamed and not found.figures[0]:
            continue
        cell, lost = column.value, found.misfit or found.gap
        if lost and lost.strip() and not any(quoted(lost) in note for note in notes):
            notes.append(f"Read {quoted(lost)} as empty in {column.name}")
        if not (column.conversion or found.untidy):
            cell = column.cell
        elif column.conversion in PLAIN.values() and not (lost or left_out or layout.recoding):
            cell, plain[place] = column.cell, "DOUBLE" if column.kind == "number" else "TIMESTAMP"
        kinds[column.name] = "whole" if found.whole else column.kind
        cell = f"CAST({cell} AS BIGINT)" if found.whole else cell
        shown.append(f"{cell} AS {duck.quoted(column.name)}")
        figures += found.figures
    kept = f" WHERE NOT {layout.is_left_out}" if left_out else ""
    select = f"SELECT {', '.join(shown)} FROM (SELECT * FROM {layout.reading(plain)}{kept})"
    return Relation(
        layout.file.stem, select, kinds, units=typed.units, notes=tuple(notes), place=PLACE,
        figures=tuple(figures), recoding=layout.recoding,
    )  # fmt: skip

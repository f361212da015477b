"""What is special to SQLite: it lacks statistics, and any of its columns may hold anything."""

import os
import re
import sqlite3
from array import array
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from hushtable.sources.databases.engines import Engine, Relation
from hushtable.sources.databases.surveying import SURVEY_TIMEOUT_S
from hushtable.sources.options import ImportOptions
from hushtable.sources.profile import type_of
from hushtable.sources.reading.cells import GAP
from hushtable.sources.reading.grid import quoted
from hushtable.sources.reading.records import typed_columns

TYPED_ROWS = 1000
# Comparing with a cast makes a number of text that is one. Dates keep their clock time as written.
_CONVERSIONS = {
    "number": "CASE WHEN CAST({0} AS NUMERIC) = {0} AND {0} NOT GLOB '0[0-9]*' THEN CAST({0} AS NUMERIC) END",
    "date": "CASE WHEN {0} GLOB '[0-9][0-9][0-9][0-9]-*' THEN DATETIME(SUBSTR({0}, 1, 19)) END",
    "boolean": "CASE LOWER({0}) WHEN '1' THEN 1 WHEN 'true' THEN 1 WHEN '0' THEN 0 WHEN 'false' THEN 0 END",
    "text": "NULLIF(TRIM({0}), '') COLLATE BINARY",
}
_STATISTICS: dict[tuple[str, int], Callable[..., Any]] = {
    ("quantile", 2): lambda cells, shares: np.quantile(cells, shares[0]),
    ("corr", 2): lambda first, second: np.corrcoef(first, second)[0, 1],
    **{(name, 1): partial(np.std, ddof=1) for name in ("stddev", "stddev_samp")},
    **{(name, 1): partial(np.var, ddof=1) for name in ("variance", "var_samp")},
}


class _Statistic:
    """An aggregate function for SQLite, over the rows that have no gap."""

    def __init__(self, function: Callable[..., Any], width: int) -> None:
        self._function, self._width, self._cells = function, width, array("d")

    def step(self, *row: Any) -> None:
        if None not in row:
            self._cells.extend(row)

    def finalize(self) -> Any:
        columns = np.frombuffer(self._cells).reshape(-1, self._width).T
        return float(self._function(*columns)) if self._cells else None


def uri_of(file: PurePath) -> str:
    """A file's address for SQLite.

    SQLite refuses an address with a host, so a Windows share's server goes into the path.
    """
    return re.sub("^file://(?!/)", "file:////", file.as_uri())


def connected(file: Path, timeout_s: float) -> sqlite3.Connection:
    with file.open("rb") as opened:
        logged = opened.read(20)[18:] == b"\2\2"
    address = f"{uri_of(file.absolute())}?mode=ro"
    log, index = (Path(f"{file}-{suffix}").exists() for suffix in ("wal", "shm"))
    if not logged or (log and index):
        return sqlite3.connect(address, timeout_s, uri=True)
    # No program has this database open. Even to read it, SQLite would leave files beside it.
    unlocked = f"vfs={'win32' if os.name == 'nt' else 'unix'}-none"
    link = sqlite3.connect(f"{address}&{unlocked if log else 'immutable=1'}", uri=True)
    link.execute("PRAGMA locking_mode = EXCLUSIVE")
    return link


def add_functions(link: sqlite3.Connection, _record: object) -> None:
    for (name, width), function in _STATISTICS.items():
        link.create_aggregate(name, width, partial(_Statistic, function, width))
    # Its own know only the letters of English.
    link.create_function("lower", 1, lambda cell: cell if cell is None else str(cell).lower())
    link.create_function("upper", 1, lambda cell: cell if cell is None else str(cell).upper())
    link.create_function("is_gap", 1, lambda cell: bool(re.match(f"{GAP}|$", str(cell).strip())))
    # SQLAlchemy's fails on a gap.
    link.create_function("floor", 1, lambda cell: cell if cell is None else float(np.floor(cell)))


def with_booleans(rows: pa.Table, relation: Relation) -> pa.Table:
    """Turn the columns of yes and no, which SQLite holds as 1 and 0, into booleans."""
    for place, (name, kind) in enumerate(relation.kinds.items()):
        if kind == "boolean" and {*rows[place].unique().to_pylist()} <= {0, 1, None}:
            rows = rows.set_column(place, name, rows[place].cast(pa.bool_()))
    return rows


def as_held(engine: Engine, relation: Relation) -> Relation:
    """Type a table's columns by what they hold in every row. To SQLite, "n/a" would count as 0."""
    rows = engine.fetch(f"{relation.select} LIMIT {TYPED_ROWS}", TYPED_ROWS, SURVEY_TIMEOUT_S)
    first = typed_columns(rows, ImportOptions(), lambda _: None, retype=True).rows
    kinds, figures = {}, []
    for (name, declared), cells in zip(relation.kinds.items(), first.columns, strict=True):
        held = declared if declared == "boolean" or cells.null_count == len(cells) else None
        kinds[name] = (held or type_of(cells.type)).replace("whole", "number")
        column = engine.quoted(name)
        value = _CONVERSIONS.get(kinds[name], "NULL").format(column)
        lost = f"{column} IS NOT NULL AND ({value}) IS NULL"
        figures += [
            f"MIN(CASE WHEN {lost} THEN CASE WHEN NOT is_gap({column}) THEN {column} END END)",
            f"MAX(TYPEOF({column}) = 'text')",
            f"MIN(({value}) = CAST({column} AS INTEGER))" if kinds[name] == "number" else "0",
        ]
    query = f"SELECT {', '.join(figures)} FROM ({relation.select})"
    found = [column[0].as_py() for column in engine.fetch(query, 1, SURVEY_TIMEOUT_S).columns]
    shown, notes = [], []
    for place, (name, kind) in enumerate(kinds.items()):
        misfit, has_text, whole = found[3 * place : 3 * place + 3]
        if misfit is not None:
            notes.append(f"Kept {name} as text: it holds {quoted(str(misfit))}")
        kind = "text" if misfit is not None or kind not in _CONVERSIONS else kind
        # A column that is left as it stands can use its index.
        plain = kind in ("number", "boolean") and not has_text
        column = engine.quoted(name)
        shown.append(f"{column if plain else _CONVERSIONS[kind].format(column)} AS {column}")
        kinds[name] = "whole" if kind == "number" and whole else kind
    select = f"SELECT {', '.join(shown)} FROM {engine.quoted(relation.title)}"
    return replace(relation, select=select, kinds=kinds, notes=tuple(notes))

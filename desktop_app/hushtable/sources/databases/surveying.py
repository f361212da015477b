"""Profile a table that is too large to load: its first rows, and figures from the database."""

from dataclasses import dataclass
from typing import Any

import msgspec
import pyarrow as pa

from hushtable.sources.databases.engines import Engine, Relation
from hushtable.sources.options import QueryError
from hushtable.sources.profile import Column, Profile, plain_cell
from hushtable.sources.reading.profiling import COMMON_VALUES, profile

PREVIEW_ROWS = 10_000
# A text column's values are all learnt if there are no more than this, so questions can name them.
MAX_KNOWN_VALUES = 50_000
SURVEY_TIMEOUT_S = 20
_ARROW = {
    "whole": pa.int64(), "number": pa.float64(), "date": pa.timestamp("us"), "boolean": pa.bool_(),
    "time": pa.time64("us"), "text": pa.large_string(),
}  # fmt: skip


@dataclass(frozen=True)
class Survey:
    """What is known of a table without loading it."""

    preview: pa.Table
    profile: Profile
    values: dict[str, list[str]]
    notes: tuple[str, ...]


def survey(engine: Engine, relation: Relation) -> Survey:
    preview = first_rows(engine, relation, PREVIEW_ROWS + 1)
    first = profile(preview, relation.units)
    if first.rows <= PREVIEW_ROWS:
        return Survey(preview, first, {}, relation.notes)
    preview = preview.slice(0, PREVIEW_ROWS)
    try:
        whole = _measured(engine, relation, first)
        counted = _values(engine, relation, whole)
    except QueryError as error:
        if engine.dialect == "duckdb" or not error.lasting:
            raise
        # The ranges of the first rows would be taken for the table's, and refuse good questions.
        rows = engine.fetch(
            f"SELECT COUNT(*) FROM ({relation.select}) AS t", 1, SURVEY_TIMEOUT_S * 6
        )
        count = rows[0][0].as_py()
        columns = (
            msgspec.structs.replace(_scaled(c, count), low=None, high=None) for c in first.columns
        )
        note = "The table is too large to survey, so its columns are described from the first rows"
        return Survey(preview, Profile(count, tuple(columns)), {}, (*relation.notes, note))
    columns = (
        msgspec.structs.replace(c, distinct=len(found), common=tuple(found[:COMMON_VALUES]))
        if (found := counted.get(c.name))
        else c
        for c in whole.columns
    )
    values = {name: [value for value, _ in found] for name, found in counted.items()}
    return Survey(preview, Profile(whole.rows, tuple(columns)), values, relation.notes)


def first_rows(engine: Engine, relation: Relation, count: int) -> pa.Table:
    rows = engine.fetch(f"{relation.select} LIMIT {count}", count, SURVEY_TIMEOUT_S)
    try:
        return rows.cast(pa.schema([(name, _ARROW[kind]) for name, kind in relation.kinds.items()]))
    except pa.ArrowException as error:
        raise QueryError(f"A column holds values that are not of its type ({error}).") from error


def _figures(engine: Engine, relation: Relation, first: Profile) -> list[Any]:
    """The rows; then each column's filled cells, lowest, highest and roughly how many different."""
    figures = ["COUNT(*)"]
    for column in first.columns:
        figures += figures_of(engine.quoted(column.name), column.type, engine.dialect)
    shown = ", ".join(f"{figure} AS f{place}" for place, figure in enumerate(figures))
    found = engine.fetch(f"SELECT {shown} FROM ({relation.select}) AS t", 1, SURVEY_TIMEOUT_S)
    return [column[0].as_py() for column in found.columns]


def figures_of(cell: str, kind: str, dialect: str) -> list[str]:
    ends = (f"{end}({cell})" if kind in ("number", "date") else "NULL" for end in ("MIN", "MAX"))
    return [
        f"COUNT({cell})",
        *ends,
        f"APPROX_COUNT_DISTINCT({cell})" if dialect == "duckdb" else "NULL",
    ]


def _measured(engine: Engine, relation: Relation, first: Profile) -> Profile:
    rows, *cells = relation.figures or _figures(engine, relation, first)
    columns = []
    for place, column in enumerate(first.columns):
        filled, low, high, about = cells[4 * place : 4 * place + 4]
        column = _scaled(column, filled)
        # An estimate cannot tell a key from a column that nearly is one.
        distinct = (
            column.distinct
            if about is None or (column.unique and about > 0.7 * filled)
            else min(about, filled - 1)
        )
        if column.whole and filled:
            low, high = int(low), int(high)
        changes: dict[str, Any] = {"low": _end(low), "high": _end(high), "gaps": rows - filled}
        columns.append(msgspec.structs.replace(column, distinct=max(distinct, 0), **changes))
    return Profile(rows, tuple(columns))


def _end(value: Any) -> Any:
    return plain_cell(
        value.replace(" ", "T").removesuffix("T00:00:00") if isinstance(value, str) else value
    )


def _scaled(column: Column, filled: int) -> Column:
    """What the first rows suggest of all. Text whose values are not all known counts as varied."""
    unknown = MAX_KNOWN_VALUES if column.type == "text" else 0
    distinct = filled if column.unique else min(filled - 1, max(column.distinct, unknown))
    return msgspec.structs.replace(column, filled=filled, distinct=max(distinct, 0))


def _values(engine: Engine, relation: Relation, whole: Profile) -> dict[str, list[tuple[str, int]]]:
    """Commonest first. DuckDB reads a file once for all columns."""
    texts = [c.name for c in whole.columns if c.type == "text" and c.distinct <= MAX_KNOWN_VALUES]
    batches = [texts] if engine.dialect == "duckdb" and texts else [[name] for name in texts]
    counted = {}
    for batch in batches:
        keys = [engine.quoted(name) for name in batch]
        groups = f"GROUPING SETS ({', '.join(keys)})" if keys[1:] else keys[0]
        query = (
            f"SELECT {', '.join(keys)}, COUNT(*) FROM ({relation.select}) AS t GROUP BY {groups}"
        )
        limit = 2 * MAX_KNOWN_VALUES * len(batch)
        rows = engine.fetch(query, limit, SURVEY_TIMEOUT_S)
        counts = rows.columns[-1].to_pylist()
        for name, cells in zip(batch, rows.columns, strict=False) if len(counts) < limit else ():
            pairs = (
                (str(v), n) for v, n in zip(cells.to_pylist(), counts, strict=True) if v is not None
            )
            counted[name] = sorted(pairs, key=lambda pair: -pair[1])
    return counted

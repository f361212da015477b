"""Open a database or a large file: load what is small and in a file, and survey the rest."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec
import pyarrow as pa

from hushtable.sources.databases.connecting import connect
from hushtable.sources.databases.engines import Engine, Relation
from hushtable.sources.databases.sqlite import as_held, with_booleans
from hushtable.sources.databases.surveying import SURVEY_TIMEOUT_S, first_rows, survey
from hushtable.sources.options import ImportOptions, QueryError
from hushtable.sources.reading.profiling import profile
from hushtable.sources.reading.records import typed_columns
from hushtable.sources.reading.table import Report
from hushtable.sources.wire import Connection, Found, Remote

MAX_TABLES = 200
MAX_LOADED_CELLS = 5_000_000


def read_database(
    connection: Connection, options: ImportOptions, report: Report
) -> Iterator[tuple[pa.Table, Found]]:
    engine = connect(connection)
    relations = _relations(engine, connection, options)
    is_file = connection.kind in ("sqlite", "duckdb")
    # All or none, so that the tables of one database can always be joined.
    loads = is_file and _are_small(engine, relations, connection.memory_bytes)
    relations = [r for r in relations if options.sheet in (None, r.title)]
    failures = 0
    for place, relation in enumerate(relations):
        report(place / len(relations))
        try:
            if not relation.kinds:
                raise QueryError(" ".join(relation.notes) or "Its columns cannot be read.")
            yield (
                _loaded(engine, relation, options) if loads else _left(engine, relation, connection)
            )
        except QueryError as error:
            if error.lasting or failures + 1 == len(relations):
                raise
            failures += 1
            yield (
                pa.table({}),
                Found(relation.title, problem=f"{relation.title} was left out. {error}"),
            )
    if not relations:
        raise QueryError(f"It holds no table{f' {options.sheet}' if options.sheet else 's'}.")


def _relations(engine: Engine, connection: Connection, options: ImportOptions) -> list[Relation]:
    if connection.kind == "large file":
        from hushtable.sources.databases.duck import Duck
        from hushtable.sources.databases.large_files.relation import large_relation

        assert isinstance(engine, Duck)
        return [large_relation(engine, Path(os.fsdecode(connection.files[0])), options)]
    relations = engine.relations()
    if len(relations) > MAX_TABLES and not options.sheet:
        raise QueryError(
            f"It holds more than {MAX_TABLES} tables. Connect as a user who sees fewer."
        )
    return relations


def _are_small(engine: Engine, relations: list[Relation], memory_bytes: int) -> bool:
    room = min(MAX_LOADED_CELLS, memory_bytes // 400)
    for relation in (relation for relation in relations if relation.kinds):
        query = f"SELECT COUNT(*) FROM ({relation.select} LIMIT {room + 1}) AS t"
        room -= engine.fetch(query, 1, SURVEY_TIMEOUT_S)[0][0].as_py() * len(relation.kinds)
        if room < 0:
            return False
    return True


def _loaded(engine: Engine, relation: Relation, options: ImportOptions) -> tuple[pa.Table, Found]:
    if engine.dialect == "sqlite":
        # Its declared types bind nothing, so its text is typed as a CSV's is.
        rows = engine.fetch(relation.select, MAX_LOADED_CELLS, SURVEY_TIMEOUT_S)
        rows = with_booleans(rows, relation)
    else:
        rows = first_rows(engine, relation, MAX_LOADED_CELLS)
    table = typed_columns(rows, options, lambda _: None, retype=engine.dialect == "sqlite")
    return table.rows, Found(
        relation.title, relation.title, tuple(table.notes), profile(table.rows, table.units),
        keys=relation.keys, description=relation.description,
    )  # fmt: skip


def _left(engine: Engine, relation: Relation, connection: Connection) -> tuple[pa.Table, Found]:
    if engine.dialect == "sqlite":
        relation = as_held(engine, relation)
    found = survey(engine, relation)
    connection = msgspec.structs.replace(connection, recoding=relation.recoding)
    remote = Remote(connection, engine.dialect, relation.select, found.values, relation.place)
    sheet = None if connection.kind == "large file" else relation.title
    return found.preview, Found(
        relation.title,
        sheet,
        found.notes,
        found.profile,
        remote,
        relation.keys,
        relation.description,
    )

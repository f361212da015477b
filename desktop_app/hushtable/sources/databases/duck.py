"""DuckDB, for its own files and for large ones. It can reach the given files and nothing else."""

import os
import re

import duckdb
import pyarrow as pa

from hushtable.sources.databases.engines import Relation
from hushtable.sources.databases.recoding import RECODED, UNREADABLE, Recoded
from hushtable.sources.options import QueryError
from hushtable.sources.wire import Connection

# With no temporary folder, nothing of the person's is spilled to disk.
_SETTINGS = {
    "autoinstall_known_extensions": "false", "autoload_known_extensions": "false",
    "allow_community_extensions": "false", "allow_persistent_secrets": "false",
    "python_enable_replacements": "false", "temp_directory": "",
    # It would move a TRY_CAST into the CSV reader, where a misfit is an error.
    "disabled_optimizers": "type_pushdown",
}  # fmt: skip
# It reads rows in their order.
PLACE = "row_number() OVER ()"
_TYPES = {
    r"BOOLEAN": ("boolean", "{}"),
    r"U?(TINY|SMALL|BIG)?INT(EGER)?": ("whole", "{}"),
    r"DOUBLE|FLOAT": ("number", "CASE WHEN isfinite({0}) THEN CAST({0} AS DOUBLE) END"),
    r"DECIMAL.*|U?HUGEINT": ("number", "CAST({} AS DOUBLE)"),
    r"DATE|TIMESTAMP.*": ("date", "CAST({} AS TIMESTAMP)"),
    r"TIME": ("time", "{}"),
    r".*": ("text", "CAST({} AS VARCHAR)"),
}


def text_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Duck:
    """The `Engine` for DuckDB files and for large CSV and Parquet files."""

    dialect = "duckdb"

    def __init__(self, connection: Connection) -> None:
        files = [os.fsdecode(file) for file in connection.files]
        own = connection.kind == "duckdb"
        settings = _SETTINGS | {"memory_limit": f"{connection.memory_bytes >> 20}MiB"}
        try:
            self._db = duckdb.connect(files[0] if own else ":memory:", own, {**settings})
            allowed = ", ".join(text_literal(name) for f in files for name in (f, unglobbed(f)))
            self._db.execute(f"SET allowed_paths = [{allowed}]")
            self._db.execute("SET enable_external_access = false; SET lock_configuration = true")
        except duckdb.Error as error:
            raise _explained(error, opening=True) from error
        if connection.recoding:
            self.offer(RECODED, Recoded(files[0], connection.recoding))

    def offer(self, name: str, rows: pa.Table | Recoded) -> None:
        self._db.register(name, rows)

    def quoted(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def fetch(self, sql: str, max_rows: int, timeout_s: float) -> pa.Table:
        """The app keeps the time, and kills this process when it is up."""
        try:
            return self._db.sql(sql).limit(max_rows).to_arrow_table()
        except duckdb.Error as error:
            raise _explained(error) from error

    def relations(self) -> list[Relation]:
        listed = self._db.execute(
            "SELECT schema_name, table_name, comment FROM duckdb_tables() UNION ALL "
            "SELECT schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal ORDER BY ALL"
        ).fetchall()
        relations = []
        for schema, name, comment in listed:
            title = name if schema == "main" else f"{schema}.{name}"
            source = f"{self.quoted(schema)}.{self.quoted(name)}"
            try:
                relations.append(self.relation(title, source, comment or ""))
            except QueryError as error:
                relations.append(Relation(title, "", {}, notes=(str(error),)))
        return relations

    def relation(self, title: str, source: str, description: str = "") -> Relation:
        try:
            empty = self._db.sql(f"SELECT * FROM {source}")
        except duckdb.Error as error:
            raise _explained(error) from error
        kinds, shown = {}, []
        for name, own in zip(empty.columns, empty.types, strict=True):
            kinds[name], cast = next(v for k, v in _TYPES.items() if re.fullmatch(k, str(own)))
            shown.append(f"{cast.format(self.quoted(name))} AS {self.quoted(name)}")
        select = f"SELECT {', '.join(shown)} FROM {source}"
        return Relation(title, select, kinds, description=description, place=PLACE)


def unglobbed(file: str) -> str:
    """Escape a file's name, which DuckDB would take for a pattern."""
    return re.sub(r"([*?\[])", r"[\1]", file)


def _explained(error: duckdb.Error, opening: bool = False) -> QueryError:
    cause = " ".join(str(error).splitlines()[:1])
    if isinstance(error, duckdb.OutOfMemoryException):
        return QueryError("The query needed more memory than it may use. Narrow it down.", True)
    if opening and "lock" in cause.lower():
        return QueryError("The database is locked by another program. Close it there.", True)
    if opening and re.search("enough bytes|not a valid DuckDB|Corrupt", cause):
        return QueryError("The database file is damaged. Open another copy.", True)
    if UNREADABLE in str(error):
        return QueryError(UNREADABLE + str(error).split(UNREADABLE)[1].splitlines()[0], True)
    if found := re.search(
        r"(?s)CSV Error on Line: (\d+).*?(Expected Number|Invalid unicode|$)", str(error)
    ):
        why = {
            "Expected Number": "has more or fewer cells than the headings. Mend it",
            "Invalid unicode": "is not UTF-8, as the rest is. Choose the file's encoding",
        }.get(found[2], "cannot be read. Mend it")
        return QueryError(f"Line {int(found[1]):,} {why}.", True)
    return QueryError(cause, opening or isinstance(error, duckdb.IOException))

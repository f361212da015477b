"""SQLite files and database servers, through SQLAlchemy."""

import contextlib
import datetime as dt
import os
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.engine import ObjectKind

from hushtable.sources.databases import sqlite
from hushtable.sources.databases.address import Address
from hushtable.sources.databases.engines import Relation
from hushtable.sources.options import QueryError
from hushtable.sources.wire import Connection, ForeignKey

CONNECT_TIMEOUT_S = 10
LOCK_TIMEOUT_S = 2
# Left alone, it works out means and ratios of whole numbers to four decimals.
_MYSQL = ("SET SESSION div_precision_increment = 20", "START TRANSACTION READ ONLY")
# For each kind of server: its dialect in sqlglot, and what makes a transaction read-only and brief.
_SERVERS = {
    "postgresql": ("postgres", (
        "SET TRANSACTION READ ONLY", "SET LOCAL statement_timeout = {ms}",
        f"SET LOCAL lock_timeout = {LOCK_TIMEOUT_S * 1000}", "SET LOCAL standard_conforming_strings = on",
    )),
    "mysql": ("mysql", ("SET SESSION max_execution_time = {ms}", *_MYSQL)),
    "mariadb": ("mysql", ("SET SESSION max_statement_time = {s}", *_MYSQL)),
    # Its driver sends each statement by itself, so no transaction could make the next read-only.
    "trino": ("trino", ("SET SESSION query_max_run_time = '{s}s'",)),
    "sqlite": ("sqlite", (
        "PRAGMA query_only = ON", "PRAGMA temp_store = MEMORY", "PRAGMA case_sensitive_like = ON",
    )),
}  # fmt: skip
_CAUSES = {
    r"password|authentication|access denied": "The database refused that user name or password.",
    r"\block(ed|\b)": "The database is locked by another program. Try again when that has finished.",
    r"statement timeout|execution time": "The query took too long, and the database stopped it.",
    r"connection refused|timeout expired|timed out|resolve|translate host|unreachable":
        "The database server did not accept the connection. Check its address, and that it is running.",
    r"closed the connection|terminating connection|connection.*(lost|closed)|gone away|eof detected":
        "The connection to the database was dropped. Ask again to reconnect.",
    r"not a database|malformed": "The database file is damaged or encrypted. Open another copy.",
}  # fmt: skip


class Server:
    """The `Engine` for SQLite files and database servers."""

    def __init__(self, connection: Connection) -> None:
        if connection.kind == "sqlite":
            file = Path(os.fsdecode(connection.files[0]))
            self._engine = sa.create_engine(
                "sqlite://",
                creator=lambda: sqlite.connected(file, LOCK_TIMEOUT_S),
                poolclass=sa.NullPool,
            )
            sa.event.listen(self._engine, "connect", sqlite.add_functions)
        else:
            self._engine = _engine_for(Address(connection.url).parsed())
        self.dialect = _SERVERS[self._engine.name][0]

    def quoted(self, name: str) -> str:
        quoted = self._engine.dialect.identifier_preparer.quote_identifier(name)
        # It doubles % for drivers that take parameters, and these queries have none.
        return quoted.replace("%%", "%") if quoted.count("%") > name.count("%") else quoted

    def fetch(self, sql: str, max_rows: int, timeout_s: float) -> pa.Table:
        with self._guarded(timeout_s) as link:
            streaming = link.execution_options(stream_results=True, no_parameters=True)
            with streaming.exec_driver_sql(sql) as result:
                names, rows = list(result.keys()), result.fetchmany(max_rows)
        columns = [_column([row[place] for row in rows]) for place in range(len(names))]
        return pa.table(columns, names=names)

    def relations(self) -> list[Relation]:
        with self._guarded(CONNECT_TIMEOUT_S * 3) as link:
            catalogue = sa.inspect(link)
            several = self._engine.name == "postgresql"
            schemas = set(catalogue.get_schema_names() if several else ())
            schemas -= {"information_schema", catalogue.default_schema_name}
            return [r for s in (None, *sorted(schemas)) for r in self._relations(catalogue, s)]

    def _relations(self, catalogue: sa.Inspector, schema: str | None) -> Iterator[Relation]:
        keys, comments = catalogue.get_multi_foreign_keys(schema), {}
        if self._engine.dialect.supports_comments:
            comments = catalogue.get_multi_table_comment(schema, kind=ObjectKind.ANY)
        tables = catalogue.get_multi_pk_constraint(schema)
        for table, columns in sorted(self._columns(catalogue, schema)):
            parts = [part for part in table if part]
            typed = {c["name"]: self._typed(self.quoted(c["name"]), c["type"]) for c in columns}
            shown = ", ".join(f"{sql} AS {self.quoted(name)}" for name, (_, sql) in typed.items())
            remarks = [comments[table]["text"] or ""] if table in comments else []
            remarks += (f"{c['name']}: {c['comment']}" for c in columns if c.get("comment"))
            yield Relation(
                ".".join(parts),
                f"SELECT {shown} FROM {'.'.join(map(self.quoted, parts))}",
                {name: kind for name, (kind, _) in typed.items()},
                tuple(
                    ForeignKey(
                        key["constrained_columns"][0],
                        ".".join(filter(None, (key["referred_schema"], key["referred_table"]))),
                        key["referred_columns"][0],
                    )
                    for key in keys.get(table, ())
                    if len(key["referred_columns"]) == 1
                ),
                "\n".join(filter(None, remarks)),
                place=self._place(catalogue, table[1], tables.get(table)),
            )

    def _columns(self, catalogue: sa.Inspector, schema: str | None) -> Iterator[tuple[Any, Any]]:
        if self.dialect != "sqlite":
            yield from catalogue.get_multi_columns(schema, kind=ObjectKind.ANY).items()
            return
        for name in (*catalogue.get_table_names(), *catalogue.get_view_names()):
            try:
                yield (None, name), catalogue.get_columns(name)
            except sa.exc.OperationalError as error:
                # A view of a table that is gone, or a table that needs an extension.
                if "no such" not in str(error.orig):
                    raise
                yield (None, name), []

    def _place(self, catalogue: sa.Inspector, name: str, key: Any) -> str:
        """The order of the primary key, or else that of storage. A view has no `key`."""
        if key is None:
            return ""
        parts = [f"{self.quoted(name)}.{self.quoted(part)}" for part in key["constrained_columns"]]
        if self.dialect == "sqlite":
            if catalogue.get_table_options(name).get("sqlite_with_rowid", True):
                return "_rowid_"
        elif self.dialect == "postgres" and len(parts) != 1:
            return f"ROW({', '.join(parts)})" if parts else "ctid"
        return parts[0] if len(parts) == 1 else ""

    def _typed(self, column: str, own: Any) -> tuple[str, str]:
        """Its kind, and SQL that gives it as that."""
        if isinstance(own, sa.Boolean):
            return "boolean", column
        if isinstance(own, sa.Integer):
            return "whole", column
        if isinstance(own, sa.Numeric | sa.Float):
            if self.dialect != "postgres":
                return "number", column
            # It adds up REAL to six digits only, and takes NaN for the largest of numbers.
            if isinstance(own, sa.REAL):
                column = f"CAST(CAST({column} AS TEXT) AS DOUBLE PRECISION)"
            return "number", f"NULLIF({column}, 'NaN')"
        dated = isinstance(own, sa.Date | sa.DateTime)
        if self.dialect == "mysql" and isinstance(own, sa.String):
            # Left alone, it takes York and york for one value.
            return "text", f"CONVERT({column} USING utf8mb4) COLLATE utf8mb4_bin"
        if self.dialect != "postgres":
            return "date" if dated else "text", column
        if dated:
            zoned = getattr(own, "timezone", False)
            return "date", f"CAST({column} AS TIMESTAMP)" if zoned else column
        if type(own).__name__ == "MONEY":
            return "number", f"CAST({column} AS NUMERIC)"
        plain = type(own).__name__ in ("TEXT", "VARCHAR")
        return "text", column if plain else f"CAST({column} AS TEXT)"

    @contextlib.contextmanager
    def _guarded(self, timeout_s: float) -> Iterator[sa.Connection]:
        """Always rolled back."""
        connected = False
        try:
            with self._engine.connect() as link:
                connected = True
                # Only the server itself says whether a mysql:// address leads to MariaDB.
                is_mariadb = getattr(link.dialect, "is_mariadb", False)
                for guard in _SERVERS["mariadb" if is_mariadb else self._engine.name][1]:
                    link.exec_driver_sql(guard.format(ms=int(timeout_s * 1000), s=int(timeout_s)))
                if self._engine.name == "postgresql" and (
                    link.dialect.server_version_info or ()
                ) >= (14,):
                    # The server then ends a query whose asker was stopped. Not all systems can.
                    with contextlib.suppress(sa.exc.DBAPIError), link.begin_nested():
                        link.exec_driver_sql("SET LOCAL client_connection_check_interval = 500")
                yield link
        except sa.exc.DBAPIError as error:
            raise _explained(error, connected) from error


def _engine_for(url: sa.URL) -> sa.Engine:
    kind = url.get_backend_name()
    if kind not in _SERVERS or kind == "sqlite":
        raise QueryError(
            f"Hushtable cannot make a connection to {kind} read-only, so it makes none."
        )
    url = url.set(drivername="postgresql+psycopg") if url.drivername == "postgresql" else url
    options = {} if kind == "trino" else {"connect_timeout": CONNECT_TIMEOUT_S}
    try:
        return sa.create_engine(url, connect_args=options, pool_pre_ping=True)
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        raise QueryError(f"The driver for {url.drivername} is not installed.") from error
    except (sa.exc.ArgumentError, ValueError):
        raise QueryError("An option in its address is not understood.") from None


def _explained(error: sa.exc.DBAPIError, connected: bool) -> QueryError:
    cause = str(error.orig).strip().partition("\n")[0]
    # A mistake in a query may quote any of these words, as a column's name.
    mistake = isinstance(error, sa.exc.ProgrammingError | sa.exc.DataError) or "no such" in cause
    for pattern, sentence in _CAUSES.items():
        if not mistake and re.search(pattern, cause, re.IGNORECASE):
            return QueryError(sentence, lasting=True)
    return QueryError(f"The database said: {cause.rpartition('FATAL:')[2].strip()}", not connected)


def _column(cells: list[Any]) -> pa.Array:
    def plain(cell: Any) -> Any:
        if isinstance(cell, Decimal):
            whole = cell.as_tuple().exponent == 0 and abs(cell) < 2**63
            return int(cell) if whole else float(cell)
        if isinstance(cell, dt.datetime):
            return cell.replace(tzinfo=None)
        if isinstance(cell, dt.date):
            return dt.datetime.combine(cell, dt.time())
        simple = cell is None or isinstance(cell, str | int | float | dt.timedelta)
        return cell if simple else f"{len(cell):,} bytes" if isinstance(cell, bytes) else str(cell)

    values = [plain(cell) for cell in cells]
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):
        # SQLite lets one column hold values of any type.
        return pa.array([value if value is None else str(value) for value in values])

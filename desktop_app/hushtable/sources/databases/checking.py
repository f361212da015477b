"""Let through one SELECT over the open tables, and write it in its database's own dialect.

The connection is read-only as well. This check is for what reading alone could do: reach other
tables, call the server's file and network functions, or take locks.
"""

from collections.abc import Mapping

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import traverse_scope

from hushtable.sources.options import QueryError

MAX_QUERY_CHARS = 400_000
_CHANGING = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.NextValueFor)
_READING = (exp.ReadCSV, exp.ReadParquet)
# Harmless functions that sqlglot has no class for. Any other unknown one is refused.
_ALSO_ALLOWED = {"age", "btrim", "date_part", "make_date", "to_date", "trunc", "strpos"}
_SQLITE_PARTS = {
    "YEAR": "%Y", "MONTH": "%m", "DAY": "%d", "HOUR": "%H", "MINUTE": "%M", "DOW": "%w", "EPOCH": "%s",
}  # fmt: skip
_SQLITE_STARTS = {
    "DAY": "", "MONTH": ", 'start of month'", "YEAR": ", 'start of year'", "WEEK": ", '-6 days', 'weekday 1'",
    "QUARTER": ", 'start of month', (-((STRFTIME('%m', {0}) - 1) % 3)) || ' months'",
}  # fmt: skip


def one_select(text: str) -> exp.Query:
    if len(text) > MAX_QUERY_CHARS:
        raise QueryError("The query is too long.")
    try:
        statements = [each for each in sqlglot.parse(text, "postgres") if each]
    except (SqlglotError, RecursionError) as error:
        raise QueryError(f"The query is not valid SQL: {str(error).splitlines()[0]}") from error
    if len(statements) != 1 or not isinstance(query := statements[0], exp.Query):
        raise QueryError("Only one SELECT may be run.")
    if query.find(*_CHANGING):
        raise QueryError("Only one SELECT may be run: Hushtable never changes a database.")
    for call in query.find_all(exp.Anonymous, exp.AnonymousAggFunc, *_READING):
        if call.name.lower() not in _ALSO_ALLOWED:
            raise QueryError(f"The function {call.name or call.key} may not be used.")
    return query


def tables_in(query: exp.Query) -> list[exp.Table]:
    """Not those that the query itself defines with WITH."""
    try:
        own = {
            id(table)
            for scope in traverse_scope(query)
            for table in scope.tables
            if not table.db and table.name in scope.cte_sources
        }
    except SqlglotError as error:
        raise QueryError(f"The query is not valid SQL: {error}") from error
    return [table for table in query.find_all(exp.Table) if id(table) not in own]


def translated(
    query: exp.Query, relations: Mapping[str, str], columns: Mapping[str, str], dialect: str
) -> str:
    """`relations` gives each table's own SELECT; `columns` each name by its lower case."""
    exact = set(columns.values())
    for name in query.find_all(exp.Identifier):
        if name.name not in exact and not (name.quoted and name.name.lower() not in columns):
            name.set("this", columns.get(name.name.lower(), name.name.lower()))
        name.set("quoted", True)
    names = {name.lower(): relation for name, relation in relations.items()}
    for table in tables_in(query):
        table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this.copy()))
        # As a variable, the relation is written out as it stands.
        table.set("this", exp.var(f"({names[table.name.lower()]})"))
    if dialect == "sqlite":
        for node in reversed(list(query.find_all(exp.Extract, exp.TimestampTrunc, exp.Cast))):
            if rewritten := _in_sqlite(node):
                node.replace(exp.var(rewritten))
    try:
        return query.sql(dialect, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
    except SqlglotError as error:
        raise QueryError(f"This database cannot do that: {error}") from error


def _in_sqlite(node: exp.Expr) -> str | None:
    """SQLite holds dates as text, and sqlglot does not translate their functions."""
    if isinstance(node, exp.Cast):
        kinds = exp.DataType.Type
        dated = node.to.is_type(kinds.TIMESTAMP, kinds.DATE)
        start = ", 'start of day'" * node.to.is_type(kinds.DATE)
        return f"DATETIME({node.this.sql('sqlite')}{start})" if dated else None
    if isinstance(node, exp.Extract):
        part, date = node.name.upper(), node.expression.sql("sqlite")
        if part == "QUARTER":
            return f"((STRFTIME('%m', {date}) + 2) / 3)"
        known = _SQLITE_PARTS.get(part)
        return known and f"CAST(STRFTIME('{known}', {date}) AS INTEGER)"
    date, steps = node.this.sql("sqlite"), _SQLITE_STARTS.get(node.text("unit").upper())
    return None if steps is None else f"DATETIME({date}, 'start of day'{steps.format(date)})"

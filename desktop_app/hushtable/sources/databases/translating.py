"""Write a checked query, which is in PostgreSQL's dialect, in its database's own."""

import re
from collections.abc import Collection, Sequence

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from hushtable.sources.databases.checking import tables_in
from hushtable.sources.databases.mysql import in_mysql, without_filters
from hushtable.sources.options import QueryError
from hushtable.sources.source import RemoteTable
from hushtable_kernel.inside.remote import ROW

_SQLITE_PARTS = {
    "YEAR": "%Y", "MONTH": "%m", "DAY": "%d", "HOUR": "%H", "MINUTE": "%M", "DOW": "%w", "EPOCH": "%s",
}  # fmt: skip
_SQLITE_STARTS = {
    "DAY": "", "MONTH": ", 'start of month'", "YEAR": ", 'start of year'", "WEEK": ", '-6 days', 'weekday 1'",
    "QUARTER": ", 'start of month', (-((STRFTIME('%m', {0}) - 1) % 3)) || ' months'",
}  # fmt: skip
_DATED = (exp.DataType.Type.TIMESTAMP, exp.DataType.Type.DATE)


def translated(query: exp.Query, tables: Sequence[RemoteTable]) -> str:
    dialect = tables[0].remote.dialect
    columns = [column for table in tables for column in table.profile.columns]
    _spell_names(query, [column.name for column in columns])
    _keep_fractions(query)
    if dialect != "postgres":
        for collated in list(query.find_all(exp.Collate)):
            if collated.expression.name.upper() == "C":  # As the others sort anyway.
                collated.replace(collated.this)
    if dialect in ("mysql", "trino") and query.find(exp.PercentileCont, exp.Median):
        # The one has none, and the other only estimates it.
        raise QueryError("This database has no exact median or percentile.")
    if dialect == "mysql":
        without_filters(query)
    if rewrite := {"sqlite": _in_sqlite, "mysql": in_mysql}.get(dialect):
        _mend_dates(query, {column.name for column in columns if column.type == "date"})
        for node in reversed(list(query.walk())):
            if rewritten := rewrite(node):
                node.replace(exp.var(rewritten))
    placed = {column.table.lower() for column in query.find_all(exp.Column) if column.name == ROW}
    remotes = {table.name: table.remote for table in tables}
    for table in tables_in(query):
        remote = remotes.get(table.name) or remotes[table.name.lower()]
        relation = remote.relation
        if remote.place and table.name.lower() in placed:
            name = exp.to_identifier(ROW, quoted=True).sql(dialect)
            relation = relation.replace("SELECT", f"SELECT {remote.place} AS {name},", 1)
        table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this.copy()))
        # As a variable, the relation is written out as it stands.
        table.set("this", exp.var(f"({relation})"))
    try:
        return query.sql(dialect, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
    except SqlglotError as error:
        raise QueryError(f"This database cannot do that: {error}") from error


def _spell_names(query: exp.Query, columns: Collection[str]) -> None:
    """A column may be named in any letter case."""
    spellings = {name.lower(): name for name in columns}
    for name in query.find_all(exp.Identifier):
        if name.name not in columns:
            usual = name.name if name.quoted else name.name.lower()
            name.set("this", spellings.get(name.name.lower(), usual))
        name.set("quoted", True)


def _keep_fractions(query: exp.Query) -> None:
    """Some databases would make 0 of one count divided by another."""
    for division in list(query.find_all(exp.Div))[::-1]:
        division.set("this", exp.paren(exp.paren(division.this) * exp.Literal.number("1.0")))


def _mend_dates(query: exp.Query, dates: Collection[str]) -> None:
    """SQLite would compare dates as text. It and MySQL would subtract them as numbers."""

    def is_date(node: exp.Expr) -> bool:
        match node:
            case exp.Column():
                return node.name in dates
            case exp.Cast():
                return node.to.is_type(*_DATED)
            case exp.Paren() | exp.Min() | exp.Max() | exp.Coalesce() | exp.Alias():
                return is_date(node.this)
            case exp.Subquery(this=exp.Select(expressions=[only])):
                return is_date(only)
        return isinstance(node, exp.TimestampTrunc | exp.CurrentDate | exp.CurrentTimestamp)

    for node in list(query.find_all(exp.Add, exp.Sub, exp.Avg, exp.Predicate)):
        parts = list(node.iter_expressions())
        if not any(map(is_date, parts)) or isinstance(node, exp.Like | exp.ILike):
            continue
        if not isinstance(node, exp.Predicate):
            raise QueryError(
                "This database cannot add or subtract dates. Use EXTRACT(EPOCH FROM ...)."
            )
        for part in parts:
            if part.is_string and not re.match(r"\d{4}-\d\d-\d\d", part.name):
                raise QueryError(f"Write the date {part.name} as YYYY-MM-DD.")
            if part.is_string or isinstance(part, exp.CurrentDate):
                part.replace(exp.cast(part.copy(), _DATED[0]))


def _in_sqlite(node: exp.Expr) -> str | None:
    """What sqlglot does not translate. `sqlite.py` gives SQLite the statistics that it lacks."""
    match node:
        case exp.Cast() if node.to.is_type(*_DATED):
            start = ", 'start of day'" if node.to.is_type(_DATED[1]) else ""
            return f"DATETIME({node.this.sql('sqlite')}{start})"
        case exp.Cast() if node.this.is_string and node.this.name == "Infinity":
            return "9e999"
        case exp.Extract():
            part, date = node.name.upper(), node.expression.sql("sqlite")
            if part == "QUARTER":
                return f"((STRFTIME('%m', {date}) + 2) / 3)"
            known = _SQLITE_PARTS.get(part)
            return known and f"CAST(STRFTIME('{known}', {date}) AS INTEGER)"
        case exp.TimestampTrunc():
            date, steps = node.this.sql("sqlite"), _SQLITE_STARTS.get(node.text("unit").upper())
            if steps is not None:
                return f"DATETIME({date}, 'start of day'{steps.format(date)})"
        case exp.WithinGroup(this=exp.PercentileCont(), expression=exp.Order(expressions=[key])):
            share = f"{'1 - ' if key.args.get('desc') else ''}{node.this.this.sql('sqlite')}"
            return f"QUANTILE({key.this.sql('sqlite')}, {share})"
        case exp.Median():
            return f"QUANTILE({node.this.sql('sqlite')}, 0.5)"
    return None

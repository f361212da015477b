"""Let through one SELECT over the open tables.

The connection is read-only as well. This check is for what reading alone could do: reach other
tables, call the server's file and network functions, or take locks.
"""

import sqlglot
from sqlglot import exp
from sqlglot.dialects.postgres import Postgres
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import traverse_scope

from hushtable.sources.options import QueryError

MAX_QUERY_CHARS = 400_000
_CHANGING = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.NextValueFor)
_READING = (exp.ReadCSV, exp.ReadParquet)
# Harmless functions that sqlglot has no class for. Any other unknown one is refused.
_ALSO_ALLOWED = {"age", "btrim", "date_part", "make_date", "to_date", "trunc", "strpos"}


class _GapsLast(Postgres):
    """PostgreSQL's dialect, with gaps sorted last.

    To PostgreSQL a gap is the largest value, so "the highest" would find an empty cell.
    """

    NULL_ORDERING = "nulls_are_last"


def one_select(text: str) -> exp.Query:
    if len(text) > MAX_QUERY_CHARS:
        raise QueryError("The query is too long.")
    try:
        statements = [each for each in sqlglot.parse(text, _GapsLast) if each]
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
    """The tables that a query reads, without those that it defines itself with WITH."""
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

"""The tables with only the rows that a report's filters leave, so that code gives true figures."""

import ast
import contextlib
import datetime as dt
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.analyst.attempt import Code
from hushtable.analyst.knowing.keys import Key, key_among
from hushtable.charts.spec import spoken
from hushtable.cleaning.frames import shared
from hushtable.cleaning.table import CleanedTable
from hushtable.computation.words import listed
from hushtable.reports.report import RowFilter
from hushtable.sources.reading.profiling import profile
from hushtable.sources.source import Table
from hushtable.workspace.table_names import tables_in
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.wire import MAX_FETCHED_ROWS, SQL

_IN_SQL = "Not filtered: this was worked out by the database, on all its rows."


@dataclass(frozen=True)
class Narrowing:
    """A workspace whose tables hold only the rows that some filters leave.

    `reached` has, for each filter, the tables that it narrowed.
    """

    workspace: Workspace
    reached: dict[RowFilter, set[str]]

    def can_run(self, code: str) -> bool:
        return SQL not in Code(code).free_names

    def remarks_on(self, code: str) -> Iterator[str]:
        """Where a filter could not apply to the tables that this code reads."""
        if not self.can_run(code):
            yield _IN_SQL
            return
        used = tables_in(self.workspace.data, code)
        used = [table for table in used if not _only_lends_labels(table, Code(code))] or used
        for each, reached in self.reached.items():
            whole = [table for table in used if table.name not in reached]
            if not whole:
                continue
            lead = "Not filtered" if len(whole) == len(used) else "Only partly filtered"
            large = any(_has_column(table, each) for table in whole)
            cause = "too many rows to fetch" if large else "no such column"
            has, its = ("has", "its") if len(whole) == 1 else ("have", "their")
            names = listed(table.name for table in whole)
            yield f"{lead} by {spoken(each.column)}: {names} {has} {cause}, so all {its} rows count."


@contextlib.contextmanager
def narrowed(
    workspace: Workspace, filters: Sequence[RowFilter], stop: threading.Event
) -> Iterator[Narrowing]:
    """Open a second workspace on the rows that the filters leave.

    A table is narrowed if it has a filter's column, or points at a table that was narrowed.
    """
    tables = {t.name: t for t in workspace.data if t.is_whole or t.profile.rows <= MAX_FETCHED_ROWS}
    pairs = permutations(tables.values(), 2)
    found = (key_among(one, other, tables, workspace.taught.links) for one, other in pairs)
    keys = [key for key in dict.fromkeys(found) if key and not key.guess]
    rows: dict[str, pa.Table] = {}

    def rows_of(name: str) -> pa.Table:
        return rows[name] if name in rows else workspace.all_rows(tables[name], stop)

    reached: dict[RowFilter, set[str]] = {}
    for each in filters:
        having = [table for table in tables.values() if _has_column(table, each)]
        # A ledger's own dates say which month is the latest, though the budget runs on to December.
        leader = max(having, key=lambda table: table.profile.rows, default=None)
        span = _span(each, leader) if leader else (None, None)
        for table in having:
            own = rows_of(table.name)
            rows[table.name] = own.filter(_passes(own[each.column], each, span))
        done = reached[each] = {table.name for table in having}
        while key := next((k for k in keys if k.parent in done and k.child not in done), None):
            rows[key.child] = _pointing_at(rows_of(key.child), rows[key.parent], key)
            done.add(key.child)
    with contextlib.closing(Workspace(workspace.limits)) as own_space:
        own_space.today, own_space.tools = workspace.today, workspace.tools
        own_space.set_tables(
            _with_rows(table, rows[table.name]) if table.name in rows else _as_it_is(table)
            for table in workspace.data
        )
        yield Narrowing(own_space, reached)


def _only_lends_labels(table: Table, code: Code) -> bool:
    """Whether code only looks up labels in it. Its figures may be a whole year's, as a budget's are."""
    if any(column.is_measure and column.name in code.mentions for column in table.profile.columns):
        return False
    nodes, brought = code.nodes, set[ast.AST]()
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(attr="merge"), [other], named):
                ways = {ast.unparse(each.value) for each in named if each.arg == "how"}
                brought.update(ast.walk(other) if ways <= {"'left'", "'inner'"} else ())
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id == table.name]
    return bool(names) and brought.issuperset(names)


def _has_column(table: Table, wanted: RowFilter) -> bool:
    column = table.profile.column(wanted.column)
    return column is not None and (column.type == "date") == wanted.is_period


def _span(wanted: RowFilter, table: Table) -> tuple[dt.date | None, dt.date | None]:
    column = table.profile.column(wanted.column)
    if not (wanted.latest and column and column.high):
        return wanted.since, wanted.until
    last = dt.date.fromisoformat(str(column.high)[:10])
    months = {"month": 1, "quarter": 3, "year": 12}[wanted.latest]
    first = (last.month - 1) // months * months
    after = dt.date(last.year + (first + months) // 12, (first + months) % 12 + 1, 1)
    return dt.date(last.year, first + 1, 1), after - dt.timedelta(days=1)


def _passes(
    cells: pa.ChunkedArray, wanted: RowFilter, span: tuple[dt.date | None, dt.date | None]
) -> pa.ChunkedArray:
    if not wanted.is_period:
        values = pa.chunked_array([wanted.values], pa.large_string())
        return pc.is_in(_tidy(cells), _tidy(values).combine_chunks())
    days = cells.cast(pa.date32(), safe=False)
    since, until = span[0] or dt.date.min, span[1] or dt.date.max
    return pc.and_(pc.greater_equal(days, since), pc.less_equal(days, until))


def _pointing_at(child: pa.Table, parent: pa.Table, key: Key) -> pa.Table:
    pointers, labels = child[key.pointer], parent[key.label].drop_null()
    if key.untidy or pointers.type != labels.type:
        pointers, labels = _tidy(pointers), _tidy(labels)
    return child.filter(pc.is_in(pointers, labels.combine_chunks()))


def _tidy(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_lower(pc.utf8_trim_whitespace(cells.cast(pa.large_string())))


def _with_rows(table: Table, rows: pa.Table) -> Table:
    columns = table.profile.columns
    units = {column.name: column.unit for column in columns if column.unit}
    summary = profile(rows, units, {column.name: column.mixed_units for column in columns})
    return Table(table.name, summary, shared(rows))


def _as_it_is(table: Table) -> Table:
    """Without its steps, which are not to be done again on the narrowed tables."""
    return (
        Table(table.name, table.profile, table.rows) if isinstance(table, CleanedTable) else table
    )

"""Run the kernel's queries, through a source worker for each database."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from hushtable.sources.options import QueryError
from hushtable.sources.source import RemoteTable
from hushtable.sources.wire import Connection, Finished, Query, Result
from hushtable.sources.worker_process import OpeningStoppedError, WorkerProcess
from hushtable_kernel.inside.remote import ROW
from hushtable_kernel.wire import MAX_FETCHED_ROWS, Call, Outcome, RemoteShape, ResultTable

REMEMBERED_QUERIES = 32
REMEMBERED_BYTES = 1 << 20


class Databases:
    """Runs queries on the databases of the open tables.

    A worker starts with its first query, and is killed to stop one.
    """

    def __init__(self, tables: Iterable[RemoteTable], timeout_s: float) -> None:
        self._tables = {table.name: table for table in tables}
        self._timeout_s = timeout_s
        self._workers: dict[Connection, WorkerProcess] = {}
        self._remembered: dict[str, Any] = {}
        self._turn = threading.Lock()

    @property
    def shapes(self) -> dict[str, RemoteShape]:
        return {
            name: RemoteShape(
                {c.name: "whole" if c.whole else c.type for c in table.profile.columns}
                | ({ROW: ""} if table.remote.place else {}),
                table.profile.rows,
                table.is_fixed,
            )
            for name, table in self._tables.items()
        }

    def __call__(self, call: Call, given_up: Callable[[], bool]) -> Outcome:
        if len(call.arguments) != 1 or not isinstance(text := call.arguments[0], str):
            return Outcome(error="sql() takes the text of one query.")
        try:
            with self._turn:
                rows = self._rows(text, given_up)
        except OpeningStoppedError:
            return Outcome(error="Stopped.")
        except QueryError as error:
            return Outcome(error=str(error), over_limit=error.lasting)
        # One row past the bound is fetched, to tell a whole result from a cut one.
        shown = rows if rows.num_rows <= MAX_FETCHED_ROWS else rows.slice(0, 0)
        return Outcome(ResultTable(shown, rows.num_rows), queries=(text,))

    def close(self) -> None:
        with self._turn:
            while self._workers:
                self._workers.popitem()[1].close()

    def _rows(self, text: str, given_up: Callable[[], bool]) -> Any:
        from hushtable.sources.databases import checking, translating

        query = checking.one_select(text)
        tables = [self._table(t.name, t.db or t.catalog) for t in checking.tables_in(query)]
        if len({table.remote.connection for table in tables}) != 1:
            raise QueryError("A query must read the tables of one database.")
        for table in tables:
            table.check_unchanged()
        if text in self._remembered:
            return self._remembered[text]
        sql = translating.translated(query, tables)
        rows = self._fetch(Query(tables[0].remote.connection, sql, self._timeout_s), given_up)
        # A large file may take a minute to give the same again.
        if tables[0].is_fixed and rows.nbytes < REMEMBERED_BYTES:
            self._remembered = dict([*self._remembered.items(), (text, rows)][-REMEMBERED_QUERIES:])
        return rows

    def _table(self, name: str, schema: str) -> RemoteTable:
        if schema or not (table := self._tables.get(name) or self._tables.get(name.lower())):
            raise QueryError(f"There is no table {name}. There are: {', '.join(self._tables)}.")
        return table

    def _fetch(self, query: Query, given_up: Callable[[], bool]) -> Any:
        worker, rows = self._workers.pop(query.connection, None), None
        if worker and not worker.is_alive():
            worker.close()
            worker = None
        worker = worker or WorkerProcess()
        try:
            for message in worker.do(query, given_up):
                if isinstance(message, Result):
                    rows = worker.take(message.block).arrow
                elif isinstance(message, Finished):
                    self._workers[query.connection] = worker
                    if message.error:
                        raise QueryError(message.error, message.lasting)
                    return rows
        finally:
            if query.connection not in self._workers:
                worker.close()
        raise QueryError("The process reading the database ended unexpectedly. Ask again.", True)

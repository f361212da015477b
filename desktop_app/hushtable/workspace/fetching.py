"""Fetch the rows behind an answer, beyond the few that the answer itself keeps."""

import datetime as dt
import threading
from collections.abc import Sequence

from hushtable.analyst.figures import column_of
from hushtable.analyst.steps import Answer
from hushtable.cleaning.step import Proposal
from hushtable.cleaning.texts import rows_asked_for
from hushtable.computation.pandas_code import read_pandas
from hushtable.sources.source import RemoteTable, Table
from hushtable.workspace.table_names import tables_in
from hushtable_kernel.client import Kernel, KernelError
from hushtable_kernel.wire import MAX_FETCHED_ROWS, MAX_ROWS, ResultTable


def can_fetch(tables: Sequence[Table], code: str, count: int) -> bool:
    """Whether so many of the code's rows can be had. A database gives only a limited number."""
    used = tables_in(tables, code)
    return count <= MAX_FETCHED_ROWS or not any(isinstance(table, RemoteTable) for table in used)


def check_fetchable(tables: Sequence[Table], code: str, count: int) -> None:
    if not can_fetch(tables, code, count):
        raise KernelError(
            f"Up to {MAX_FETCHED_ROWS:,} rows can be taken from a database or a large file. Ask for fewer."
        )


def rows_of(
    kernel: Kernel, code: str, today: dt.date | None, limit: int, stop: threading.Event
) -> ResultTable:
    """Run code whose value is rows, and give up to `limit` of them."""
    outcome = kernel.run(code, today=today, stop=stop, max_rows=limit, whole=True)
    if not isinstance(outcome.value, ResultTable):
        raise KernelError(
            outcome.error
            if outcome.over_limit
            else "Those rows could not be fetched. Their table may have changed, or been closed."
        )
    return outcome.value


def heading_of(answer: Answer, tables: Sequence[Table]) -> str:
    """The heading for an answer that is a list: the column that its items are from."""
    if not (isinstance(answer.value, list) and answer.code):
        return "Value"
    columns = {table.name: [column.name for column in table.profile.columns] for table in tables}
    column = column_of(read_pandas(answer.code, columns), tables)
    return column.name if column else "Value"


def value_of_change(proposal: Proposal, after: Table) -> ResultTable:
    """The value of an answer that changed a table: the first rows of the table after it."""
    rows = rows_asked_for(proposal.add, after.rows.arrow)
    count = rows.num_rows if after.is_whole else after.profile.rows
    return ResultTable(rows.slice(0, MAX_ROWS), count)

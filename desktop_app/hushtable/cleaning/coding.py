"""Steps that are pandas. Each runs in a confined kernel of its own, as any code does."""

import contextlib
import datetime as dt
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from hushtable.cleaning.frames import frame_of_result, rows_of, shared
from hushtable.sources.databases.client import Databases
from hushtable.sources.source import RemoteTable, Table
from hushtable_kernel.client import CALL_TIME_FACTOR, Contents, Kernel, Limits
from hushtable_kernel.memory import SharedRows
from hushtable_kernel.wire import MAX_FETCHED_ROWS, SQL, ResultTable, Value
from hushtable_methods.cells import MAX_MADE_CELLS, MisfitError, tidy_numbers


class CodeMisfitError(MisfitError):
    """A step's code failed on this table.

    `detail` is Python's own message, which is for the model and not for the person.
    """

    def __init__(self, detail: str) -> None:
        super().__init__("Its code does not work on the table as it is. Ask for the change again.")
        self.detail = detail


@dataclass(frozen=True)
class StepContext:
    """What steps run under: the kernel's limits, today's date, and the signal to stop."""

    limits: Limits
    today: dt.date
    stop: threading.Event

    def result_of(
        self, code: str, tables: Sequence[Table], more: Mapping[str, SharedRows] | None = None
    ) -> pd.DataFrame:
        remote = [table for table in tables if isinstance(table, RemoteTable)]
        loaded = {table.name: table.rows for table in tables if table not in remote}
        with contextlib.ExitStack() as ending:
            databases = Databases(remote, self.limits.timeout_s * CALL_TIME_FACTOR)
            ending.callback(databases.close)
            contents = Contents({**loaded, **(more or {})}, databases.shapes, {SQL: databases})
            kernel = ending.enter_context(contextlib.closing(Kernel(contents, self.limits)))
            most = MAX_FETCHED_ROWS if remote else MAX_MADE_CELLS
            outcome = kernel.run(code, today=self.today, stop=self.stop, max_rows=most, whole=True)
        if outcome.error:
            raise (MisfitError if outcome.over_limit else CodeMisfitError)(outcome.error)
        return frame_of_result(_whole_rows(outcome.value, most))

    def changed_by(self, code: str, frame: pd.DataFrame, others: Sequence[Table]) -> pd.DataFrame:
        """Run code that changes `df`, and give the table after it.

        Rows that it keeps get their index back, as methods leave it.
        """
        result = self.result_of(f"{code}\ndf", others, {"df": shared(rows_of(frame))})
        for name in result.columns.intersection(frame.columns):
            if frame[name].dtype.kind == "i" and result[name].dtype.kind == "f":
                result[name] = tidy_numbers(result[name])
        return result.set_axis(_places(frame, result))


def _whole_rows(value: Value, most: int) -> pa.Table:
    with contextlib.suppress(pa.ArrowException, OverflowError):
        if isinstance(value, dict):
            return pa.table({"Name": list(value), "Value": list(value.values())})
        if isinstance(value, list):
            return pa.table({"Value": value})
    if not isinstance(value, ResultTable) or not value.rows.num_columns:
        raise CodeMisfitError("The result is not a table with columns.")
    if value.row_count > value.rows.num_rows:
        raise MisfitError(f"It gives {value.row_count:,} rows, and up to {most:,} can be taken.")
    return value.rows


def _places(before: pd.DataFrame, after: pd.DataFrame) -> "pd.Index[int]":
    """Each row's index before, by its cells or else by its place; -1 if it cannot be told."""
    if common := list(after.columns.intersection(before.columns)):
        ours, theirs = (_row_keys(frame[common]) for frame in (before, after))
        if ((found := ours.get_indexer(theirs)) >= 0).all():
            return before.index.take(found)
    return before.index if common and len(after) == len(before) else pd.Index([-1] * len(after))


def _row_keys(frame: pd.DataFrame) -> pd.MultiIndex:
    hashes = pd.util.hash_pandas_object(frame, index=False)
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes.to_numpy()).cumcount()])

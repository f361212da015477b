"""Do steps to one table, one after another."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from msgspec.structs import replace

from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.frames import check_dates, frame_of, settled
from hushtable.cleaning.step import ANSWER, Step
from hushtable.cleaning.table import CleanedTable, StepResult, labelled_in
from hushtable.cleaning.texts import column_made_by
from hushtable.sources.profile import Column
from hushtable.sources.source import Document, Table
from hushtable_kernel.client import CodeStoppedError
from hushtable_kernel.wire import MAX_FETCHED_ROWS
from hushtable_methods.cells import MisfitError

_NOT_AGREED = "It is code that came with the workspace, and runs only if you agree."
_UNKNOWN = "It may come from a newer Hushtable. Update the app, or delete the step."


class Run:
    """One table on its way through its steps.

    `frame` is the table so far. `find` gives another table by its name, if that is open. `units`
    has the profile of each column that was read with a unit, under its present name, and `labelled`
    names those that hold what a model read.
    """

    def __init__(
        self,
        name: str,
        start: Table | None,
        find: Callable[[str], Table | None],
        context: StepContext,
    ) -> None:
        self._name, self._find, self._context = name, find, context
        self.uses: dict[str, Table] = {}
        self.frame = self._all_rows(start) if start else pd.DataFrame()
        self.units = _units_of(start) if start else {}
        self.labelled = set(labelled_in(start))

    def completed(self, step: Step) -> Step:
        """The step with the arguments that its method finds in the data."""
        if not step.declared:
            return step
        found = step.declared.completed(self.frame, step.arguments, self._other_rows)
        return replace(step, arguments=found)

    def do(self, step: Step) -> StepResult:
        if self._context.stop.is_set():
            raise CodeStoppedError
        self.frame.attrs = {"today": pd.Timestamp(self._context.today)}
        try:
            with np.errstate(all="ignore"):
                after = settled(self._result(step))
            check_dates(after)
            if after.memory_usage().sum() > max(
                self.frame.memory_usage().sum(), self._context.limits.memory_bytes
            ):
                raise MemoryError
        except MemoryError as error:
            raise MisfitError("It needs more memory than it may use.") from error
        except (TypeError, ValueError, ArithmeticError, RecursionError, pa.ArrowException) as error:
            raise MisfitError(
                "It does not fit the kinds of values that its columns hold."
            ) from error
        for old, new in renamed(self.frame, after).items():
            self.units |= {new: self.units[old]} if old in self.units else {}
            self.labelled |= {new} if old in self.labelled else set()
        self.labelled = {*self.labelled, column_made_by(step) or ""} & set(after.columns)
        self.frame, remarks = after, after.attrs.pop("remarks", ())
        pa.default_memory_pool().release_unused()
        return StepResult(len(after), tuple(remarks))

    def _result(self, step: Step) -> pd.DataFrame:
        if step.declared:
            return step.declared.apply(self.frame, step.arguments, self._other_rows)
        if not (step.is_code and step.agreed):
            raise MisfitError(_NOT_AGREED if step.is_code else _UNKNOWN)
        code, others = step.arguments["code"], list(map(self._other, step.arguments["others"]))
        if step.method == ANSWER:
            return self._context.result_of(code, others)
        return self._context.changed_by(code, self.frame, others)

    def _other(self, name: str) -> Table:
        if name == self._name:
            raise MisfitError("Choose another table than this one.")
        if not (other := self._find(name)):
            raise MisfitError(f"The table {name} is not open.")
        if isinstance(other, CleanedTable) and other.is_made_from(self._name):
            raise circular(name)
        if isinstance(other, CleanedTable) and other.stuck:
            raise MisfitError(f"The steps of {name} have stopped. See to those first.")
        self.uses[name], self.units = other, _units_of(other) | self.units
        self.labelled |= labelled_in(other)
        return other

    def _other_rows(self, name: str) -> pd.DataFrame:
        return self._all_rows(self._other(name))

    def _all_rows(self, table: Table) -> pd.DataFrame:
        check_changeable(table)
        if table.is_whole:
            return frame_of(table.rows.arrow)
        return self._context.result_of(table.name, [table])


def check_changeable(table: Table) -> None:
    if isinstance(table, Document):
        raise MisfitError(f"{table.name} is a document, and not a table.")
    if isinstance(table, CleanedTable) and table.trouble:
        raise MisfitError(f"{table.trouble} See to that step first.")
    if not table.is_whole and table.profile.rows > MAX_FETCHED_ROWS:
        raise MisfitError(
            f"{table.name} stays where it is, and is only queried there: it has {table.profile.rows:,} "
            f"rows, and steps can fetch {MAX_FETCHED_ROWS:,}. Ask for the rows that you need, and "
            "choose Keep as table."
        )


def circular(name: str) -> MisfitError:
    return MisfitError(f"{name} is itself made from this table, so it cannot be used here.")


def renamed(before: pd.DataFrame, after: pd.DataFrame) -> dict[str, str]:
    """The columns that have only changed their name, each with its new one."""
    if before.shape != after.shape:
        return {}
    pairs = zip(before.columns, after.columns, strict=True)
    return {a: b for a, b in pairs if a not in after and before[a].equals(after[b])}


def _units_of(table: Table) -> dict[str, Column]:
    return {c.name: c for c in table.profile.columns if c.unit or c.mixed_units}

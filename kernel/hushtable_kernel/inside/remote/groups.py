"""The groups of a table that stays in its database, waiting for a measure."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from hushtable_kernel.inside.remote.query import (
    COUNT,
    MEASURES,
    Expression,
    NoSqlError,
    Rows,
    TooManyRowsError,
    listed,
    measure,
)

# Keeps apart two columns of one name, such as the year and the month of a date.
_AGAIN = " (again)"


@dataclass(frozen=True)
class Groups:
    """What `groupby` gives: as much of pandas' `GroupBy` as SQL can do exactly.

    `chosen` are the columns to measure, and `lone` says that one was named without a list.
    `remote_column` makes a column that stays in the database, for groups too many to fetch.
    """

    rows: Rows
    keys: dict[str, Expression]
    cells: dict[str, Expression]
    chosen: dict[str, Expression]
    remote_column: Callable[[Rows, Expression, str, dict[str, Expression]], Any]
    lone: bool = False

    def __getitem__(self, names: Any) -> "Groups":
        chosen = {name: self.cells[name] for name in listed(names)}
        return replace(self, chosen=chosen, lone=isinstance(names, str))

    def __getattr__(self, name: str) -> Any:
        if name in MEASURES:
            return partial(self._measure, name)
        raise AttributeError(name) if name.startswith("_") else NoSqlError(f"groupby().{name}")

    def _measure(self, how: str, min_count: int = 0) -> Any:
        figures = {c: measure(how, cell, min_count=min_count) for c, cell in self.chosen.items()}
        if self.lone:
            return self._series(*figures.popitem())
        return self._table(figures)

    def size(self) -> Any:
        return self._series("count", COUNT)

    def describe(self) -> pd.DataFrame:
        (cell,) = self.chosen.values()
        ends = {how: measure(how, cell) for how in ("count", "mean", "std", "min")}
        quartiles = {f"{n}%": measure("quantile", cell, n / 100) for n in (25, 50, 75)}
        return self._table(ends | quartiles | {"max": measure("max", cell)})

    def agg(self, how: Any = None, **named: tuple[str, str]) -> Any:
        if isinstance(how, str):
            return self.size() if how == "size" else self._measure(how)
        if isinstance(how, list) and self.lone:
            named = {each: (next(iter(self.chosen)), each) for each in how}
        elif isinstance(how, dict):
            named = {name: (name, each) for name, each in how.items()}
        if not named or not all(isinstance(each, str) for _, each in named.values()):
            raise NoSqlError("That aggregation")
        return self._table({name: measure(f, self.cells[c]) for name, (c, f) in named.items()})

    def _series(self, name: str, figure: Expression) -> Any:
        """One figure for each group. Groups too many to fetch can still be ranked and measured."""
        shown = self.keys | {apart(name, self.keys): figure}
        try:
            found = self.rows.measured(shown, len(self.keys))
        except TooManyRowsError:
            groups, cells = self.rows.nested(shown, len(self.keys))
            figure = cells.popitem()[1]
            places = tuple(key.ranked for key in cells.values())
            return self.remote_column(replace(groups, places=places), figure, name, cells)
        return labelled(found, len(self.keys)).iloc[:, 0].rename(name).sort_index()

    def _table(self, figures: dict[str, Expression]) -> pd.DataFrame:
        shown = {apart(name, self.keys): figure for name, figure in figures.items()}
        found = labelled(self.rows.measured(self.keys | shown, len(self.keys)), len(self.keys))
        return found.set_axis(list(figures), axis=1).sort_index()


def labelled(found: pd.DataFrame, count: int) -> pd.DataFrame:
    """Make the first `count` columns the index, under their own names."""
    keys = list(found.columns[:count])
    names = [key.replace(_AGAIN, "") for key in keys]
    return found.set_index(keys).rename_axis(names) if keys else found


def apart(name: str, taken: Container[str]) -> str:
    """The name, with a suffix if it is taken. `labelled` takes the suffix off again."""
    return apart(name + _AGAIN, taken) if name in taken else name

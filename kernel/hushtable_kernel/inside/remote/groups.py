"""The groups of a table that stays in its database, waiting for a measure."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from hushtable_kernel.inside.remote.column import MEASURES, Column, apart, labelled, per_group
from hushtable_kernel.inside.remote.query import (
    COUNT,
    Expression,
    NoSqlError,
    Rows,
    listed,
    measure,
)


@dataclass(frozen=True)
class Groups:
    """`chosen` are the columns to measure: `lone` if one was named without a list."""

    rows: Rows
    keys: dict[str, Expression]
    cells: dict[str, Expression]
    chosen: dict[str, Expression]
    lone: bool = False

    @classmethod
    def of(cls, rows: Rows, cells: dict[str, Expression], by: Any) -> "Groups":
        keys: dict[str, Expression] = {}
        for key in listed(by):
            if not isinstance(key, str | Column):
                raise NoSqlError("Grouping by that")
            column = Column(rows, cells[key], key) if isinstance(key, str) else key
            keys[apart(column.name, keys)] = column.within(rows)
        filled = rows.keeping(*(f"({key.filled}) IS NOT NULL" for key in keys.values()))
        rest = {name: cell for name, cell in cells.items() if keys.get(name) != cell}
        return cls(filled, keys, dict(cells), rest)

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
            return per_group(self.rows, self.keys, *figures.popitem())
        return self._table(figures)

    def size(self) -> Any:
        return per_group(self.rows, self.keys, "count", COUNT)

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

    def _table(self, figures: dict[str, Expression]) -> pd.DataFrame:
        shown = {apart(name, self.keys): figure for name, figure in figures.items()}
        found = labelled(self.rows.measured(self.keys | shown, len(self.keys)), len(self.keys))
        return found.set_axis(list(figures), axis=1).sort_index()

"""A table that stays in its database: as much of `pd.DataFrame` as SQL can do exactly."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from hushtable_kernel.inside.remote import ROW
from hushtable_kernel.inside.remote.column import Column, Ends, Winner, grouped
from hushtable_kernel.inside.remote.groups import Groups
from hushtable_kernel.inside.remote.query import (
    COUNT,
    MEASURES,
    Expression,
    NoSqlError,
    Rows,
    Run,
    alias_of,
    listed,
    literal,
    measure,
    quoted,
)
from hushtable_kernel.wire import RemoteShape

MAX_SENT_ROWS = 500
_ON_FETCHED = {"values", "to_numpy", "to_dict", "describe", "corr", "pivot_table"}


class Frame:
    """A look-alike of a pandas DataFrame that builds SQL."""

    def __init__(self, rows: Rows, cells: Mapping[str, Expression]) -> None:
        self._rows, self._cells = rows, dict(cells)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and name in self._cells:
            self[name] = value
        else:
            super().__setattr__(name, value)

    @classmethod
    def of(cls, name: str, shape: RemoteShape, run: Run) -> "Frame":
        table = quoted(name)
        cells = {c: Expression(f"{table}.{quoted(c)}", kind) for c, kind in shape.kinds.items()}
        places = (cells.pop(ROW).sql,) if ROW in cells else ()
        count = shape.rows if shape.fixed else None
        return cls(Rows(run, table, known_count=count, places=places, streamed=shape.fixed), cells)

    @classmethod
    def selected(cls, run: Run, query: str) -> "Frame | pd.DataFrame":
        """The rows of any query. Their types are learnt from the first."""
        rows = Rows(run, f"({query}) AS selected")
        first = run(f"{query} LIMIT 1")
        # Of two columns with one name, as a join gives, only the database knows which is which.
        if any(name[:-2] in first.columns for name in first.columns if name.endswith(" 2")):
            return run(query)
        kinds = {name: "date" if dtype.kind == "M" else "" for name, dtype in first.dtypes.items()}
        return cls(rows, {str(c): Expression(f"selected.{quoted(c)}", k) for c, k in kinds.items()})

    def to_pandas(self, limit: int | None = None) -> pd.DataFrame:
        return self._rows.fetch(self._cells, limit=limit)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in MEASURES:
            return partial(self._measure, name)
        if name in _ON_FETCHED:
            return getattr(self.to_pandas(), name)
        if name in self._cells:
            return self[name]
        raise NoSqlError(f".{name}")

    def _measure(self, name: str) -> "pd.Series[Any]":
        figures = self._rows.figures(*(measure(name, cell) for cell in self._cells.values()))
        return pd.Series(figures, index=self.columns)

    def sum(self, axis: int | str = 0) -> Any:
        if axis not in (1, "columns"):
            return self._measure("sum")
        total = " + ".join(f"COALESCE({cell.number}, 0)" for cell in self._cells.values())
        return Column(self._rows, Expression(f"({total})", "number"), "total")

    def tally(self, gaps: list[str], date: str | None) -> list[Any]:
        """Count for a reading, in one pass: the rows, their gaps, their first and last date."""
        filled = [measure("count", self._cells[name]) for name in gaps]
        ends = [measure(end, self._cells[date]) for end in ("min", "max")] if date else []
        count, *figures = self._rows.figures(COUNT, *filled, *ends) if gaps or date else [len(self)]
        return [count, sum(count - n for n in figures[: len(gaps)]), figures[len(gaps) :] or None]

    def __len__(self) -> int:
        return self._rows.count()

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """Without this, `pd.DataFrame(df)` would be a table of the columns' names."""
        raise NoSqlError("Giving a whole table to NumPy or pandas")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, Column):
            return Frame(Column(self._rows, COUNT, "")[key].rows, self._cells)
        if isinstance(key, str):
            return Column(self._rows, self._cells[key], key)
        if isinstance(key, list | pd.Index) and all(isinstance(name, str) for name in key):
            return Frame(self._rows, {name: self._cells[name] for name in key})
        raise NoSqlError("Picking rows by their number")

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, Column):
            self._cells[name] = value.within(self._rows)
        else:  # To sort or group by a bare number would mean the column in that place.
            cell = literal(value)
            self._cells[name] = replace(cell, sql=f"CASE WHEN TRUE THEN {cell.sql} END")

    @property
    def columns(self) -> "pd.Index[str]":
        return pd.Index(list(self._cells))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self._cells)

    @property
    def empty(self) -> bool:
        return replace(self._rows, order=(), places=()).fetch(self._cells, 1).empty

    @property
    def loc(self) -> "_Located":
        return _Located(self)

    @property
    def iloc(self) -> Ends:
        return Ends(self)

    def copy(self, deep: bool = True) -> "Frame":
        return Frame(self._rows, self._cells)

    def assign(self, **columns: Any) -> "Frame":
        wider = self.copy()
        for name, value in columns.items():
            wider[name] = value
        return wider

    def rename(self, *, columns: Mapping[str, str]) -> "Frame":
        return Frame(self._rows, {columns.get(n, n): cell for n, cell in self._cells.items()})

    def isna(self) -> "Frame":
        return Frame(self._rows, {name: self[name].isna().cell for name in self._cells})

    isnull = isna

    def dropna(self, subset: Any = None) -> "Frame":
        tests = (self[name].notna().cell.sql for name in listed(subset or self.columns))
        return Frame(self._rows.keeping(*tests), self._cells)

    def drop_duplicates(self) -> "Frame":
        return Frame(*self._rows.without_repeats(self._cells))

    def sort_values(self, by: Any, ascending: Any = True, kind: str = "") -> "Frame":
        """Sort the rows. Every `kind` of sort is stable."""
        keys = [self._cells[name] for name in listed(by)]
        ups = ascending if isinstance(ascending, list | tuple) else [ascending] * len(keys)
        return Frame(self._rows.ordered(zip(keys, ups, strict=True)), self._cells)

    def head(self, n: int = 5) -> pd.DataFrame:
        return self._rows.end(self._cells, n)

    def tail(self, n: int = 5) -> pd.DataFrame:
        return self._rows.end(self._cells, n, last=True)

    def nlargest(self, n: int, columns: Any) -> pd.DataFrame:
        return self.sort_values(columns, ascending=False).head(n)

    def nsmallest(self, n: int, columns: Any) -> pd.DataFrame:
        return self.sort_values(columns).head(n)

    def groupby(self, by: Any) -> Groups:
        return grouped(self._rows, self._cells, by)

    def merge(
        self, right: Any, how: str = "inner", on: Any = None, left_on: Any = None,
        right_on: Any = None, suffixes: tuple[str, str] = ("_x", "_y"),
    ) -> "Frame":  # fmt: skip
        """Join another table. Unlike pandas, and like Excel, an empty key matches nothing."""
        if how not in ("inner", "left", "right"):
            raise NoSqlError(f"A join that is {how}")
        left, other = self, right if isinstance(right, Frame) else self._sent(right)
        if how == "right" and (left._rows.where or any(map(_is_derived, left._cells.values()))):
            left = Frame(*left._rows.nested(left._cells))
        plain = not other._rows.where and not any(map(_is_derived, other._cells.values()))
        if not plain or " " in other._rows.source or other._rows.source in left._rows.source:
            other = Frame(*other._rows.nested(other._cells))
        shared = [name for name in left._cells if name in other._cells]
        pairs = list(
            zip(listed(on or left_on or shared), listed(on or right_on or shared), strict=True)
        )
        match = " AND ".join(f"{left._cells[a].value} = {other._cells[b].value}" for a, b in pairs)
        merged = {a for a, b in pairs if a == b}
        cells = {
            name + suffix if name in shared and name not in merged else name: cell
            for side, suffix in zip((left, other), suffixes, strict=True)
            for name, cell in side._cells.items()
            if name not in merged or side is left or how == "right"
        }
        source = f"{left._rows.source} {how.upper()} JOIN {other._rows.source} ON {match}"
        # pandas keeps the order of the leading side.
        first, second = (other._rows, left._rows) if how == "right" else (left._rows, other._rows)
        places = first.places and (*first.places, *second.places)
        return Frame(Rows(first.run, source, left._rows.where, first.order, places=places), cells)

    def _sent(self, small: pd.DataFrame) -> "Frame":
        """A loaded table, written into the query so that the database can match against it."""
        if not 0 < len(small) <= MAX_SENT_ROWS:
            raise NoSqlError(f"Matching against a file of more than {MAX_SENT_ROWS} rows")
        cells = {str(name): [literal(cell) for cell in column] for name, column in small.items()}
        rows = " UNION ALL ".join(
            "SELECT "
            + ", ".join(f"{column[row].sql} AS {quoted(c)}" for c, column in cells.items())
            for row in range(len(small))
        )
        alias = alias_of(rows)
        kinds = {c: next((e.kind for e in column if e.kind), "text") for c, column in cells.items()}
        return Frame(
            Rows(self._rows.run, f"({rows}) AS {alias}"),
            {c: Expression(f"{alias}.{quoted(c)}", kind) for c, kind in kinds.items()},
        )


def _is_derived(cell: Expression) -> bool:
    """Worked out after an outer join, it would not be empty where there was no match."""
    return not cell.sql.startswith('"') or not cell.sql.endswith('"') or cell.kind == "test"


@dataclass(frozen=True)
class _Located:
    frame: Frame

    def __getitem__(self, key: Any) -> Any:
        rows, columns = key if isinstance(key, tuple) else (key, None)
        if isinstance(rows, Winner):
            if rows.rows.source != self.frame._rows.source:
                raise NoSqlError("Finding one table's row in another")
            best = Frame(rows.rows, self.frame._cells)
            return (best if columns is None else best[columns]).iloc[0]
        chosen = self.frame if isinstance(rows, slice) and rows == slice(None) else self.frame[rows]
        return chosen if columns is None else chosen[columns]

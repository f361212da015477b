"""A column of a table that stays in its database: as much of `pd.Series` as SQL can do exactly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hushtable_kernel.inside.remote import operations
from hushtable_kernel.inside.remote.groups import Groups, apart, labelled
from hushtable_kernel.inside.remote.query import (
    MEASURES,
    Expression,
    NoSqlError,
    Rows,
    listed,
    literal,
    measure,
)

# What these give does not depend on the rows' numbers, so fetched rows give the same.
_ON_FETCHED = {"tolist", "to_list", "values", "to_numpy", "item", "describe", "skew", "kurt"}
_UFUNCS = {"floor": "FLOOR", "ceil": "CEIL", "absolute": "ABS"}
_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


@dataclass(frozen=True)
class Winner:
    """What `idxmax` gives: a database's rows have no numbers, so it is the first of these."""

    rows: Rows

    def __str__(self) -> str:
        raise NoSqlError("Giving a row's number")


def _same_rows(one: Rows, other: Rows) -> None:
    if one.lacking(other) or other.lacking(one):
        raise NoSqlError("Lining up two different selections of rows")


def _comparing(sign: str) -> Callable[["Column", Any], "Column"]:
    return lambda self, other: self.giving(operations.compared(self.cell, sign, self.beside(other)))


def _combining(sign: str, reflected: bool = False) -> Callable[["Column", Any], "Column"]:
    def combine(self: "Column", other: Any) -> "Column":
        rows, lacking = self.rows, []
        if isinstance(other, Column):
            rows = other.rows if other.rows.lacking(rows) else rows
            lacking = rows.lacking(self.rows) + rows.lacking(other.rows)
            if self.rows.lacking(rows) or other.rows.lacking(rows) or sign in ("AND", "OR"):
                _same_rows(self.rows, other.rows)
        pair = (self.cell, other.cell if isinstance(other, Column) else literal(other))
        left, right = pair[::-1] if reflected else pair
        cell = operations.combined(left, sign, right)
        if lacking:  # Where one side lacks a row, pandas has a gap.
            cell = operations.chosen(" AND ".join(lacking), cell, literal(None, cell.kind))
        return replace(self, rows=rows, cell=cell)

    return combine


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """A look-alike of a pandas Series that builds SQL.

    `labels` are the keys of its groups, if it holds a figure for each of too many to fetch.
    """

    rows: Rows
    cell: Expression
    name: str
    labels: dict[str, Expression] = field(default_factory=dict)

    __pandas_priority__ = 5000
    __eq__ = eq = _comparing("=")  # type: ignore[assignment]
    __ne__ = ne = _comparing("<>")  # type: ignore[assignment]
    __lt__, __le__, __gt__, __ge__ = lt, le, gt, ge = tuple(map(_comparing, ("<", "<=", ">", ">=")))
    __and__, __or__ = _combining("AND"), _combining("OR")
    __add__, __radd__ = _combining("+"), _combining("+", reflected=True)
    __sub__, __rsub__ = _combining("-"), _combining("-", reflected=True)
    __mul__, __rmul__ = _combining("*"), _combining("*", reflected=True)
    __truediv__, __rtruediv__ = _combining("/"), _combining("/", reflected=True)
    __floordiv__, __pow__ = _combining("//"), _combining("**")

    def giving(self, cell: Expression) -> "Column":
        return replace(self, cell=cell)

    def beside(self, other: Any) -> Any:
        if isinstance(other, Column):
            _same_rows(self.rows, other.rows)
        return other.cell if isinstance(other, Column) else other

    def within(self, rows: Rows) -> Expression:
        if rows.lacking(self.rows):
            raise NoSqlError("Using a column of only some of the rows")
        return self.cell

    def to_pandas(self, limit: int | None = None) -> "pd.Series[Any]":
        return self._taken(partial(self.rows.fetch, limit=limit))

    def _taken(self, fetch: Callable[[dict[str, Expression]], pd.DataFrame]) -> "pd.Series[Any]":
        found = fetch({**self.labels, apart(self.name, self.labels): self.cell})
        return labelled(found, len(self.labels)).iloc[:, 0].rename(self.name)

    def __getattr__(self, name: str) -> Any:
        if name in MEASURES:
            return partial(self._measure, name)
        if name == "str" and self.cell.kind == "text":
            return _Texts(self)
        if name in _ON_FETCHED:
            return getattr(self.to_pandas(), name)
        raise AttributeError(name) if name.startswith("_") else NoSqlError(f".{name}")

    def _measure(self, name: str, min_count: int = 0) -> Any:
        return self.rows.figures(measure(name, self.cell, min_count=min_count))[0]

    def __len__(self) -> int:
        return self.rows.count()

    def __bool__(self) -> bool:
        raise ValueError("The truth value of a Series is ambiguous. Use & or |, or .any().")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_pandas())

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """NumPy pairs columns by place, and each is a query of its own."""
        if not (self.rows.places or self.labels):
            raise NoSqlError("Giving these rows to NumPy")
        return self.to_pandas().to_numpy(dtype)

    def __array_ufunc__(self, function: np.ufunc, _method: str, *inputs: Any) -> "Column":
        name = function.__name__
        if name in _OPERATORS:
            reflected = inputs[0] is not self
            return _combining(_OPERATORS[name], reflected)(self, inputs[not reflected])
        if name == "sqrt":
            return self.giving(operations.combined(self.cell, "**", literal(0.5)))
        if name not in _UFUNCS:
            raise NoSqlError(f"np.{name}")
        return self.giving(Expression(f"{_UFUNCS[name]}({self.cell.number})", "number"))

    def __getitem__(self, mask: Any) -> "Column":
        if not isinstance(mask, Column):
            raise NoSqlError("Picking rows by their number")
        return replace(self, rows=self.rows.keeping(operations.as_test(mask.within(self.rows))))

    def __invert__(self) -> "Column":
        return self.giving(operations.negated(self.cell))

    def __neg__(self) -> "Column":
        return self.giving(replace(self.cell, sql=f"(0 - {self.cell.number})"))

    def abs(self) -> "Column":
        return self.giving(replace(self.cell, sql=f"ABS({self.cell.number})"))

    __abs__ = abs

    def round(self, decimals: int = 0) -> "Column":
        return self.giving(operations.rounded(self.cell, decimals))

    def isna(self) -> "Column":
        return self.giving(Expression(f"({self.cell.filled}) IS NULL", "test"))

    def notna(self) -> "Column":
        return self.giving(Expression(f"({self.cell.filled}) IS NOT NULL", "test"))

    isnull, notnull = isna, notna

    def dropna(self) -> "Column":
        return self[self.notna()]

    def fillna(self, value: Any) -> "Column":
        return self.where(self.notna(), value)

    def between(self, low: Any, high: Any) -> "Column":
        return _combining("AND")(_comparing(">=")(self, low), _comparing("<=")(self, high))

    def isin(self, values: Any) -> "Column":
        if not isinstance(values, Column):
            return self.giving(operations.among(self.cell, values))
        inner = values.rows.select({values.name: values.cell})
        return self.giving(Expression(f"{self.cell.value} IN ({inner})", "test"))

    def where(self, mask: "Column", other: Any = None) -> "Column":
        kind = self.cell.kind
        rest = other.within(self.rows) if isinstance(other, Column) else literal(other, kind)
        test = operations.as_test(mask.within(self.rows))
        return self.giving(operations.chosen(test, self.cell, rest))

    def astype(self, kind: Any) -> "Column":
        if kind in (str, "str") and self.cell.kind in ("text", "whole"):
            return self.giving(Expression(f"CAST({self.cell.sql} AS TEXT)", "text"))
        if kind in (int, "int") and self.cell.kind in ("whole", "test", "boolean"):
            return self.giving(Expression(self.cell.number, "whole"))
        if kind in (float, "float"):
            return self.giving(Expression(self.cell.number, "number"))
        raise NoSqlError("That change of type")

    @property
    def dt(self) -> "_Dates":
        return _Dates(self)

    def quantile(self, q: float = 0.5) -> Any:
        return self.rows.figures(measure("quantile", self.cell, q))[0]

    def corr(self, other: "Column") -> Any:
        both = self.rows.keeping(*self.rows.lacking(other.rows))
        pair = f"{self.cell.number}, {other.cell.number}"
        return both.figures(Expression(f"CORR({pair})", "number"))[0]

    def groupby(self, by: Any) -> Groups:
        return grouped(self.rows, {self.name: self.cell}, by)[self.name]

    def drop_duplicates(self) -> "Column":
        rows, cells = self.rows.without_repeats({self.name: self.cell})
        return Column(rows, cells[self.name], self.name)

    def unique(self) -> Any:
        return self.drop_duplicates().to_pandas().sort_values().array

    def value_counts(self, normalize: bool = False, ascending: bool = False) -> Any:
        counts = Groups(self.dropna().rows, {self.name: self.cell}, {}, {}, Column).size()
        counts = counts.sort_values(ascending=ascending)
        return (counts / counts.sum()).rename("proportion") if normalize else counts

    def mode(self) -> "pd.Series[Any]":
        counts = self.value_counts()
        return pd.Series(sorted(counts[counts == counts.max()].index), name=self.name)

    def sort_values(self, ascending: bool = True) -> "Column":
        return replace(self, rows=self.rows.ordered([(self.cell, ascending)]))

    def head(self, n: int = 5) -> "pd.Series[Any]":
        return self._taken(partial(self.rows.end, count=n))

    def tail(self, n: int = 5) -> "pd.Series[Any]":
        return self._taken(partial(self.rows.end, count=n, last=True))

    def nlargest(self, n: int = 5) -> "pd.Series[Any]":
        return self.dropna().sort_values(ascending=False).head(n)

    def nsmallest(self, n: int = 5) -> "pd.Series[Any]":
        return self.dropna().sort_values().head(n)

    def idxmax(self) -> Any:
        return self._first(ascending=False)

    def idxmin(self) -> Any:
        return self._first(ascending=True)

    def _first(self, ascending: bool) -> Any:
        ranked = self.dropna().sort_values(ascending)
        return ranked.head(1).index[0] if self.labels else Winner(ranked.rows)

    @property
    def iloc(self) -> "Ends":
        return Ends(self)


@dataclass(frozen=True)
class Ends:
    """`iloc`, counted from the start or from the end."""

    of: Any

    def __getitem__(self, key: Any) -> Any:
        match key:
            case int():
                return (self.of.tail(-key) if key < 0 else self.of.head(key + 1)).iloc[key]
            case slice(start=start, stop=int(stop), step=None) if stop >= 0 <= (start or 0):
                return self.of.head(stop).iloc[key]
            case slice(start=int(start), stop=stop, step=None) if start < 0 >= (stop or 0):
                return self.of.tail(-start).iloc[key]
        raise NoSqlError("Picking those rows by their number")


def grouped(rows: Rows, cells: dict[str, Expression], by: Any) -> Groups:
    """Group the rows by columns or their names. As in pandas, a row with an empty key is left out."""
    keys: dict[str, Expression] = {}
    for key in listed(by):
        if not isinstance(key, str | Column):
            raise NoSqlError("Grouping by that")
        column = Column(rows, cells[key], key) if isinstance(key, str) else key
        keys[apart(column.name, keys)] = column.within(rows)
    filled = rows.keeping(*(f"({key.filled}) IS NOT NULL" for key in keys.values()))
    rest = {name: cell for name, cell in cells.items() if keys.get(name) != cell}
    return Groups(filled, keys, dict(cells), rest, Column)


@dataclass(frozen=True)
class _Dates:
    column: Column

    def __getattr__(self, name: str) -> Any:
        part = self.column.giving(operations.date_part(self.column.cell, name))
        called = name in ("day_name", "month_name", "normalize", "total_seconds")
        return (lambda: part) if called else part

    def to_period(self, freq: str) -> Column:
        if self.column.cell.kind != "date":
            raise TypeError("Can only use .dt accessor with datetimelike values")
        return self.column.giving(Expression(self.column.cell.sql, "period", freq))


@dataclass(frozen=True)
class _Texts:
    column: Column

    def __getattr__(self, name: str) -> Callable[[], Column]:
        functions = {"lower": "LOWER", "upper": "UPPER", "strip": "TRIM", "len": "LENGTH"}
        if name not in functions:
            raise NoSqlError(f".str.{name}")
        sql = f"{functions[name]}({self.column.cell.sql})"
        return lambda: self.column.giving(Expression(sql, "whole" if name == "len" else "text"))

    def contains(self, pat: str, case: bool = True, na: bool = False, regex: bool = True) -> Column:
        found = self.column.giving(operations.containing(self.column.cell, pat, case, regex))
        return found | self.column.isna() if na else found

    def startswith(self, pat: str) -> Column:
        start = f"SUBSTRING({self.column.cell.sql}, 1, {len(pat)})"
        return self.column.giving(operations.compared(Expression(start, "text"), "=", pat))

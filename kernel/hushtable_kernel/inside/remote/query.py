"""The pieces of a query: typed expressions, and the rows that they are taken from."""

import datetime as dt
import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hushtable_kernel.inside.remote import ROW
from hushtable_kernel.wire import MAX_FETCHED_ROWS

Run = Callable[[str], pd.DataFrame]
MEASURES = ("sum", "mean", "min", "max", "count", "nunique", "median", "std", "var", "any", "all")
NUMBERS = ("whole", "number")


class NoSqlError(Exception):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} cannot be done in the database. Use sql('SELECT ...').")


class NoOrderError(Exception):
    def __init__(self) -> None:
        super().__init__("these rows have no order of their own in the database. Sort them first.")


class TooManyRowsError(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"that needs more than {MAX_FETCHED_ROWS:,} rows from the database. Narrow it down."
        )


@dataclass(frozen=True)
class Expression:
    """A piece of SQL that gives a value, with the kind of that value.

    `kind` is a column's type, or "whole", "test", "seconds" or "period". A test may be NULL, which
    counts as false, as it does in pandas. A period keeps the date that it is the `frequency` of, so
    that comparing it can use the database's indexes.
    """

    sql: str
    kind: str
    frequency: str = ""

    @property
    def value(self) -> str:
        """The SQL to select, group or sort by."""
        if self.kind != "period":
            return f"({self.sql}) IS TRUE" if self.kind == "test" else self.sql
        units = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
        if self.frequency not in units:
            raise NoSqlError(f"Grouping by the period {self.frequency}")
        return f"DATE_TRUNC('{units[self.frequency]}', {self.sql})"

    @property
    def filled(self) -> str:
        """SQL that is NULL exactly where pandas has a gap. A test has none."""
        return self.value if self.kind == "test" else self.sql

    @property
    def ranked(self) -> str:
        """The SQL to sort by.

        pandas sorts text by code point, and a server by the rules of its language.
        """
        return f'({self.sql}) COLLATE "C"' if self.kind == "text" else self.value

    @property
    def number(self) -> str:
        if self.kind == "test":
            return f"CASE WHEN {self.sql} THEN 1 ELSE 0 END"
        if self.kind not in (*NUMBERS, "seconds", "boolean"):
            raise TypeError(f"a column of {self.kind} holds no numbers")
        return f"CAST({self.sql} AS INT)" if self.kind == "boolean" else self.sql

    def typed(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        """Give fetched cells their pandas type.

        Some databases give dates as text, and yes or no as a number.
        """
        if self.kind in ("date", "period"):
            dates = pd.to_datetime(cells, format="ISO8601")
            return dates.dt.to_period(self.frequency) if self.frequency else dates
        if self.kind == "seconds":
            return pd.to_timedelta(cells.astype(float), unit="s")
        if self.kind in ("test", "boolean"):
            return cells.astype("boolean" if cells.hasnans else bool)
        if self.kind in NUMBERS:
            return cells.astype("int64" if self.kind == "whole" and not cells.hasnans else float)
        return cells


@dataclass(frozen=True)
class Rows:
    """The rows of a query: where they come from, their filters and their order.

    `source` is what follows FROM. `order` holds each key, and whether it ascends. `places` sort the
    rows into their own order, which settles ties. Rows that are `streamed` come in that order
    unasked, and sorting a large file for its first rows would read all of it.
    """

    run: Run
    source: str
    where: tuple[str, ...] = ()
    order: tuple[tuple[str, bool], ...] = ()
    distinct: bool = False
    known_count: int | None = None
    places: tuple[str, ...] = ()
    streamed: bool = False

    def keeping(self, *tests: str) -> "Rows":
        fresh = [test for test in tests if test not in self.where]
        return replace(self, where=(*self.where, *fresh), known_count=None) if fresh else self

    def ordered(self, keys: Iterable[tuple[Expression, bool]]) -> "Rows":
        return replace(self, order=(*((key.ranked, up) for key, up in keys), *self.order))

    def lacking(self, other: "Rows") -> list[str]:
        """The tests that the other rows passed, and these need not."""
        if self.source != other.source:
            raise NoSqlError("Lining up the rows of two tables without a merge")
        return [test for test in other.where if test not in self.where]

    def select(self, shown: Mapping[str, Expression], groups: int = 0) -> str:
        """The first `groups` of what is shown are grouped by."""
        items = [
            e.value if e.value.endswith(f".{quoted(name)}") else f"{e.value} AS {quoted(name)}"
            for name, e in shown.items()
        ]
        keys = ", ".join(e.value for e in list(shown.values())[:groups])
        query = (
            f"SELECT {'DISTINCT ' if self.distinct else ''}{', '.join(items)} FROM {self.source}"
        )
        if self.where:
            query += f" WHERE {' AND '.join(self.where)}"
        return f"{query} GROUP BY {keys}" if groups else query

    def fetch(self, shown: Mapping[str, Expression], limit: int | None = None) -> pd.DataFrame:
        """Run the query, and give its rows. With a negative `limit`, the last rows."""
        back = limit is not None and limit < 0
        unasked = self.streamed and not (self.order or back or "SELECT" in "".join(self.where))
        keys = [
            f"{key} {'ASC' if up != back else 'DESC'} NULLS {'FIRST' if back else 'LAST'}"
            for key, up in self.order
        ]
        if not unasked:
            keys += (f"{place} DESC NULLS FIRST" if back else place for place in self.places)
        query = self.select(shown)
        if keys:
            query += f" ORDER BY {', '.join(keys)}"
        found = self._typed(query if limit is None else f"{query} LIMIT {abs(limit)}", shown)
        return found.iloc[::-1].reset_index(drop=True) if back else found

    def end(self, shown: Mapping[str, Expression], count: int, last: bool = False) -> pd.DataFrame:
        """The first or the last rows. Rows without an order have no ends, unless they are one."""
        if count < 0:
            raise NoSqlError("Leaving out a number of rows")
        if self.order or self.places:
            return self.fetch(shown, -count if last else count)
        if len(found := self.fetch(shown, 2)) > 1:
            raise NoOrderError
        return found.head(count)

    def measured(self, shown: Mapping[str, Expression], groups: int = 0) -> pd.DataFrame:
        return self._typed(self.select(shown, groups), shown)

    def _typed(self, query: str, shown: Mapping[str, Expression]) -> pd.DataFrame:
        found = self.run(query)
        return pd.DataFrame(
            {name: e.typed(found.iloc[:, place]) for place, (name, e) in enumerate(shown.items())}
        )

    def figures(self, *measures: Expression) -> list[Any]:
        shown = {f"figure {place + 1}": measure for place, measure in enumerate(measures)}
        return [cells.iloc[0] for _, cells in self.measured(shown).items()]

    def count(self) -> int:
        return self.known_count or int(self.figures(COUNT)[0])

    def without_repeats(
        self, shown: Mapping[str, Expression]
    ) -> tuple["Rows", dict[str, Expression]]:
        if self.order:
            raise NoSqlError("Removing repeats from sorted rows")
        return replace(self, distinct=True).nested(shown)

    def nested(
        self, shown: Mapping[str, Expression], groups: int = 0
    ) -> tuple["Rows", dict[str, Expression]]:
        """This query as the source of another. It loses any sorting."""
        kept = () if groups or self.distinct or self.order else self.places
        places = {f"{ROW} {n}": Expression(place, "") for n, place in enumerate(kept, 1)}
        query = self.select({**shown, **places}, groups)
        alias = alias_of(query)
        columns = {
            name: Expression(
                f"{alias}.{quoted(name)}", "boolean" if e.kind == "test" else e.kind, e.frequency
            )
            for name, e in shown.items()
        }
        inner = tuple(f"{alias}.{quoted(name)}" for name in places)
        return Rows(self.run, f"({query}) AS {alias}", places=inner), columns


COUNT = Expression("COUNT(*)", "whole")


def listed(keys: Any) -> list[Any]:
    return list(keys) if isinstance(keys, list | tuple | pd.Index) else [keys]


def quoted(name: object) -> str:
    return '"' + str(name).replace('"', '""') + '"'


def alias_of(query: str) -> str:
    """The same in every run."""
    return f"t{zlib.crc32(query.encode()):x}"


def literal(value: Any, beside: str = "") -> Expression:
    """A Python value as SQL. `beside` is the kind of what it is compared with."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if value is None or value is pd.NaT or (isinstance(value, float) and math.isnan(value)):
        return Expression("NULL", beside)
    if isinstance(value, dt.date) or (isinstance(value, str) and beside == "date"):
        return Expression(f"CAST('{pd.Timestamp(value)}' AS TIMESTAMP)", "date")
    if isinstance(value, dt.timedelta):
        return Expression(repr(value.total_seconds()), "seconds")
    if isinstance(value, bool) or (beside in ("boolean", "test") and value in (0, 1)):
        return Expression("TRUE" if value else "FALSE", "boolean")
    if isinstance(value, int | float) and math.isfinite(value):
        text = f"({value!r})" if value < 0 else repr(value)
        return Expression(text, "whole" if isinstance(value, int) else "number")
    if isinstance(value, str):
        return Expression("'" + value.replace("'", "''") + "'", "text")
    raise NoSqlError(f"Working with a {type(value).__name__}")


def measure(name: str, of: Expression, share: float = 0.5, min_count: int = 0) -> Expression:
    """A pandas aggregation, with pandas' treatment of gaps."""
    same = "seconds" if of.kind == "seconds" else "number"
    match name:
        case "size":
            return COUNT
        case "count":
            return Expression(f"COUNT({of.value})", "whole")
        case "nunique":
            return Expression(f"COUNT(DISTINCT {of.value})", "whole")
        case "min" | "max" if of.kind not in ("test", "boolean"):
            return replace(of, sql=f"{name.upper()}({of.ranked if of.kind == 'text' else of.sql})")
        case "sum" if min_count <= 1:
            total = f"SUM({of.number})" if min_count else f"COALESCE(SUM({of.number}), 0)"
            return Expression(total, of.kind if of.kind in ("number", "seconds") else "whole")
        case "mean" | "std" | "var":
            function = {"mean": "AVG", "std": "STDDEV_SAMP", "var": "VAR_SAMP"}[name]
            return Expression(f"{function}({of.number})", same)
        case "median" | "quantile":
            order = f"WITHIN GROUP (ORDER BY {of.number})"
            return Expression(f"PERCENTILE_CONT({float(share)}) {order}", same)
        case "any" | "all" if of.kind in ("test", "boolean"):
            hits = f"COALESCE(SUM({of.number}), 0)"
            return Expression(
                f"COUNT({of.value}) - {hits} = 0" if name == "all" else f"{hits} > 0", "test"
            )
    raise NoSqlError(f"The measure {name}")

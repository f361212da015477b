"""Whatever pandas code returns, as bounded plain data."""

import contextlib
import datetime as dt
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from hushtable_kernel.inside.remote.column import Column, Winner
from hushtable_kernel.inside.remote.frame import Frame
from hushtable_kernel.inside.remote.groups import Groups
from hushtable_kernel.inside.remote.query import NoSqlError
from hushtable_kernel.wire import (
    INFINITY,
    MAX_COLUMNS,
    MAX_ROWS,
    ResultTable,
    Scalar,
    Value,
    has_sound_dates,
    is_flat,
)

MAX_TEXT_CHARS = 100_000
MAX_DEPTH = 4
# What pandas calls the column that says where a matched row came from, and its values.
_MERGE = "_merge"
_FOUND_IN = {
    "both": "Both tables",
    "left_only": "First table only",
    "right_only": "Second table only",
}


def plain(value: Any, max_rows: int = MAX_ROWS) -> Value:
    if isinstance(value, Frame | Column):
        return _fetched(value, max_rows)
    if isinstance(value, DataFrameGroupBy | SeriesGroupBy | Groups):
        raise TypeError("the groups still need a measure, such as .sum(), .mean() or .size()")
    if callable(value):
        raise TypeError("the result is a function that was never called")
    if isinstance(value, pd.DataFrame):
        return _table(value, max_rows)
    if isinstance(value, pd.Series) and _is_labelled(value.index):
        if value.index.nlevels == 1 and value.index.name is None and _names_values(value):
            return _nested(value, 0)
        return _table(value.to_frame("value" if value.name is None else value.name), max_rows)
    if _is_collection(value) and not isinstance(value, Mapping) and len(value) > MAX_ROWS:
        name = getattr(value, "name", None) or "value"
        cells = value.array if isinstance(value, pd.Series) else list(islice(value, max_rows))
        column = pd.Series(cells, name=name, copy=False)
        return ResultTable(_table(column.to_frame(), max_rows).rows, len(value))
    return _nested(value, 0)


def argument(value: Any) -> Value:
    """What code gives to a tool. A table goes as a list of records."""
    return _nested(value, 0)


def _fetched(remote: Frame | Column, max_rows: int) -> Value:
    """Only as many rows as will be shown leave the database."""
    head = remote.to_pandas(max(max_rows, MAX_ROWS) + 1)
    value = plain(head, max_rows)
    if isinstance(value, ResultTable) and len(head) > max(max_rows, MAX_ROWS):
        return replace(value, row_count=len(remote))
    return value


def _is_labelled(index: "pd.Index[Any]") -> bool:
    """Row numbers say nothing; group keys and names do."""
    return any(name is not None for name in index.names) or index.dtype.kind not in "iu"


def _names_values(series: "pd.Series[Any]") -> bool:
    return series.index.is_unique and series.index.inferred_type == "string" and len(series) <= 100


def _is_collection(value: Any) -> bool:
    sized = isinstance(value, Iterable) and hasattr(value, "__len__")
    return sized and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _nested(value: Any, depth: int) -> Value:
    if isinstance(value, Winner):
        raise NoSqlError("Giving a row's number")
    if isinstance(value, Frame | Column):
        value = value.to_pandas()
    if depth == MAX_DEPTH or not _is_collection(value):
        return _scalar(value)
    if len(value) > MAX_ROWS:
        raise ValueError(f"a part of the result has more than {MAX_ROWS:,} items")
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if hasattr(value, "_asdict"):
        value = {key: item for key, item in value._asdict().items() if not key.startswith("_")}
    if isinstance(value, Mapping) or (isinstance(value, pd.Series) and _is_labelled(value.index)):
        return {str(_scalar(key)): _nested(item, depth + 1) for key, item in value.items()}
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    return [_nested(item, depth + 1) for item in items]


def _scalar(value: Any) -> Scalar:
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value]).iloc[0]
    elif isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if value is None or value is pd.NaT or value is pd.NA:
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float | Decimal):
        if math.isinf(value):
            return f"-{INFINITY}" if value < 0 else INFINITY
        return None if math.isnan(value) else float(value)
    if isinstance(value, dt.date | dt.time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)[:MAX_TEXT_CHARS].encode(errors="replace").decode()


def _table(frame: pd.DataFrame, max_rows: int) -> ResultTable:
    head = frame.iloc[:max_rows]
    labels = head.index.nlevels if _is_labelled(head.index) else 0
    if labels + head.shape[1] > MAX_COLUMNS:
        raise ValueError(f"the result has more than {MAX_COLUMNS:,} columns")
    columns: dict[str, pa.Array] = {}
    levels = [
        (n or "label", head.index.get_level_values(i)) for i, n in enumerate(head.index.names)
    ]
    for name, column in [*levels[:labels], *head.items()]:
        if name == _MERGE:
            name, column = "Found in", pd.Series(column).astype(object).replace(_FOUND_IN)
        parts = name if isinstance(name, tuple) else (name,)
        text = " ".join(str(_scalar(part)) for part in parts).strip()
        while text in columns:
            text += " "
        columns[text] = _column(pd.Series(column))
    return ResultTable(pa.table(columns), len(frame), labels)


def _column(column: "pd.Series[Any]") -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype | pd.PeriodDtype | pd.IntervalDtype):
        # Each different value is turned once: there may be millions of rows.
        places, distinct = column.factorize()
        return _one_by_one(distinct).take(pa.array(places, mask=places < 0))
    if column.dtype != object:
        # Arrow has no complex or sparse numbers.
        with contextlib.suppress(TypeError, pa.ArrowException):
            array = pa.array(column, from_pandas=True)
            if is_flat(array.type) and has_sound_dates(array):
                return array
    return _one_by_one(column)


def _cell(value: Any, depth: int = 0) -> Scalar:
    """Several values in one cell are written out, as a person would type them."""
    if depth == MAX_DEPTH or not _is_collection(value):
        return _scalar(value)
    if isinstance(value, Mapping):
        pairs = islice(value.items(), MAX_ROWS)
        items = [f"{_scalar(key)}: {_cell(item, depth + 1)}" for key, item in pairs]
    else:
        ordered = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        cells = (_cell(item, depth + 1) for item in islice(ordered, MAX_ROWS))
        items = [str(cell) for cell in cells if cell is not None]
    return ", ".join(items)[:MAX_TEXT_CHARS]


def _one_by_one(cells: Iterable[Any]) -> pa.Array:
    # Unlike JSON, a column of numbers can hold an infinite one.
    values = [c if isinstance(c, float) and math.isinf(c) else _cell(c) for c in cells]
    kinds = set(map(type, values)) - {type(None)}
    # Among numbers, Arrow would turn a yes into 1.
    if bool not in kinds or len(kinds) == 1:
        with contextlib.suppress(pa.ArrowException):
            return pa.array(values)
    return pa.array([None if value is None else str(_scalar(value)) for value in values])

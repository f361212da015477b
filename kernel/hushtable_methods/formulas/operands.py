"""What a formula works on: whole columns, and the constants that stand for one value in each row."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.cells import (
    Cells,
    MisfitError,
    as_cell,
    as_text,
    kind_of,
    loosely,
    per_value,
)

Operator = Callable[[Any, Any], Any]


def spread(value: Any, index: "pd.Index[Any]") -> Cells:
    """A constant, as a column. Empty text is an empty cell."""
    if isinstance(value, pd.Series):
        return value
    return pd.Series([value if value != "" else np.nan]).repeat(len(index)).set_axis(index)


def numeric(cells: Cells) -> Cells:
    if kind_of(cells) not in ("number", "boolean") and cells.notna().any():
        raise _not_holding(cells, "numbers")
    return cells.astype("float64")


def dated(cells: Cells) -> Cells:
    if kind_of(cells) == "date":
        return cells
    try:
        return pd.to_datetime(as_text(cells), format="%Y-%m-%d").dt.as_unit("us")
    except ValueError as error:
        raise _not_holding(cells, "dates") from error


def passing(cells: Cells) -> Cells:
    """Which rows pass a condition. An empty cell passes none."""
    if kind_of(cells) != "boolean" and cells.notna().any():
        raise MisfitError("A condition must be true or false for each row, as [Hours] > 8 is.")
    return cells.astype("boolean").fillna(False).astype(bool)


def calculated(operate: Operator, left: Cells, right: Cells) -> Cells:
    """Do arithmetic on two columns.

    As in Excel, dates are added to and taken from each other in days.
    """
    kinds = (kind_of(left), kind_of(right))
    if operate is operator.sub and kinds[0] == "date" and kinds[1] in ("date", "text"):
        return pd.to_timedelta(left - dated(right)).dt.total_seconds() / 86_400
    if operate in (operator.add, operator.sub) and kinds == ("date", "number"):
        return operate(left, pd.to_timedelta(numeric(right), unit="D")).dt.as_unit("us")  # type: ignore[no-any-return]
    return operate(numeric(left), numeric(right))  # type: ignore[no-any-return]


def compared(operate: Operator, left: Cells, right: Any) -> Cells:
    """Compare a column with another, or with a constant.

    As in Excel, letter case does not count. An empty cell equals only empty text.
    """
    if operate is operator.ne:
        return ~compared(operator.eq, left, right)
    if isinstance(right, pd.Series):
        return passing(operate(*_comparable(left, right)).mask(left.isna() | right.isna(), False))
    if right == "":
        return left.isna() & (operate is operator.eq)
    if kind_of(left) != "text":
        whole = isinstance(right, float) and right.is_integer()
        value = as_cell(int(right) if whole and kind_of(left) != "date" else right, left)
        # A day takes in all its hours.
        by_day = isinstance(value, pd.Timestamp) and value == value.normalize()
        return passing(operate(left.dt.normalize() if by_day else left, value))
    if not isinstance(right, str) and operate is not operator.eq and left.notna().any():
        raise _not_holding(left, "numbers")
    wanted = loosely(pd.Series([right]))[0]
    return passing(per_value(left, lambda each: operate(loosely(each), wanted)))


def _comparable(left: Cells, right: Cells) -> tuple[Cells, Cells]:
    kinds = {kind_of(left), kind_of(right)}
    if kinds == {"text"}:
        return per_value(left, loosely), per_value(right, loosely)
    if "date" in kinds:
        return dated(left), dated(right)
    return (numeric(left), numeric(right)) if "number" in kinds else (left, right)


def _not_holding(cells: Cells, what: str) -> MisfitError:
    if cells.name:
        return MisfitError(f"“{cells.name}” does not hold {what}. Change its type first.")
    return MisfitError(f"A part of the formula does not give {what}, where they are needed.")

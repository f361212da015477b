"""The functions that a formula may call. Each takes columns, and gives one."""

import operator
from collections.abc import Callable
from functools import partial, reduce

import numpy as np
import pandas as pd

from hushtable_methods.cells import (
    Cells,
    MisfitError,
    as_text,
    check_length,
    kind_of,
    loosely,
    per_value,
    tidy_numbers,
    without_blanks,
)
from hushtable_methods.formulas.operands import dated, numeric, passing


def chosen_by(*parts: Cells) -> Cells:
    """The result of the first test that holds, as in IF.

    Tests and their results in turn, and last, perhaps, the result if none holds.
    """
    tests, results = list(parts[:-1:2]), list(parts[1::2])
    otherwise = parts[-1] if len(parts) % 2 else pd.Series(np.nan, parts[0].index)
    *results, chosen = _of_one_type([*results, otherwise])
    for test, result in reversed(list(zip(tests, results, strict=True))):
        chosen = result.where(passing(test), chosen)
    return chosen


def _of_one_type(results: list[Cells]) -> list[Cells]:
    filled = [each for each in results if each.notna().any()] or results
    kinds = {kind_of(each) for each in filled}
    if kinds == {"number"}:
        return [numeric(each) for each in results]
    if kinds == {"date", "text"} or kinds == {"date"}:
        return [dated(each) for each in results]
    if len(kinds) > 1:
        return [as_text(each) for each in results]
    return [each.astype("boolean" if kinds == {"boolean"} else filled[0].dtype) for each in results]


def concatenated(*parts: Cells) -> Cells:
    texts = [as_text(each).fillna("") for each in parts]
    check_length(sum(each.str.len().sum() for each in texts))
    return without_blanks(reduce(operator.add, texts))


def _constant(cells: Cells) -> str:
    if cells.nunique() > 1:
        raise MisfitError(f"A function needs one fixed value where it has “{cells.name}”.")
    return next(iter(as_text(cells[:1]).dropna()), "")


def _count(cells: Cells) -> int:
    return int(float(_constant(cells) or 0))


def _rounded(
    numbers: Cells, digits: "Cells | None" = None, *, by: Callable[[Cells], Cells]
) -> Cells:
    """Away from zero as in Excel, and not to the even figure as in Python."""
    scale, numbers = 10.0 ** (0 if digits is None else _count(digits)), numeric(numbers)
    return by((numbers.abs() * scale).round(9)) / scale * np.sign(numbers)


def _on_text(cells: Cells, change: Callable[[Cells], Cells]) -> Cells:
    changed = per_value(cells, lambda each: change(as_text(each)))
    return without_blanks(changed) if kind_of(changed) == "text" else changed


def _finding(cells: Cells, part: Cells, *, how: str) -> Cells:
    wanted, plain = _constant(part).lower(), {"regex": False} if how == "contains" else {}
    if len(cells) and not wanted:
        raise MisfitError("Give some text to look for. ISBLANK finds empty cells.")
    return passing(per_value(cells, lambda each: getattr(loosely(each).str, how)(wanted, **plain)))


def _across(*parts: Cells, how: str) -> Cells:
    alike = _of_one_type(list(parts)) if how in ("min", "max") else map(numeric, parts)
    return getattr(pd.concat(alike, axis=1), how)(axis=1)  # type: ignore[no-any-return]


def _right(texts: Cells, count: int) -> Cells:
    return texts.str[-count:] if count > 0 else texts.str[:0]


def _first_filled(*parts: Cells) -> Cells:
    return reduce(lambda first, other: first.fillna(other), _of_one_type(list(parts)))


FUNCTIONS: dict[str, Callable[..., Cells]] = {
    "IF": lambda test, then, *more: chosen_by(test, then, *more),
    "IFS": lambda test, then, *more: chosen_by(test, then, *more),
    "AND": lambda first, *more: reduce(operator.and_, map(passing, (first, *more))),
    "OR": lambda first, *more: reduce(operator.or_, map(passing, (first, *more))),
    "ISBLANK": lambda cells: cells.isna(),
    "COALESCE": _first_filled,
    "CONTAINS": partial(_finding, how="contains"),
    "STARTSWITH": partial(_finding, how="startswith"),
    "ENDSWITH": partial(_finding, how="endswith"),
    "ROUND": partial(_rounded, by=lambda sizes: (sizes + 0.5) // 1),
    "ROUNDUP": partial(_rounded, by=lambda sizes: -(-sizes // 1)),
    "ROUNDDOWN": partial(_rounded, by=lambda sizes: sizes // 1),
    "INT": lambda numbers: numeric(numbers) // 1,
    "ABS": lambda numbers: numeric(numbers).abs(),
    "MOD": lambda numbers, divisor: numeric(numbers) % numeric(divisor),
    "MIN": partial(_across, how="min"),
    "MAX": partial(_across, how="max"),
    "SUM": partial(_across, how="sum"),
    "AVERAGE": partial(_across, how="mean"),
    "YEAR": lambda dates: dated(dates).dt.year,
    "MONTH": lambda dates: dated(dates).dt.month,
    "DAY": lambda dates: dated(dates).dt.day,
    "DAYS": lambda end, start: (dated(end).dt.normalize() - dated(start).dt.normalize()).dt.days,
    "CONCAT": concatenated,
    "LEFT": lambda cells, count: _on_text(cells, lambda each: each.str[: _count(count)]),
    "RIGHT": lambda cells, count: _on_text(cells, lambda each: _right(each, _count(count))),
    "MID": lambda cells, start, count: _on_text(
        cells, lambda each: each.str[max(_count(start) - 1, 0) :].str[: _count(count)]
    ),
    "LEN": lambda cells: _on_text(cells, lambda each: each.str.len()).fillna(0),
    "UPPER": lambda cells: _on_text(cells, lambda each: each.str.upper()),
    "LOWER": lambda cells: _on_text(cells, lambda each: each.str.lower()),
    "TRIM": lambda cells: _on_text(
        cells, lambda each: each.str.split().str.join(" ").astype("str")
    ),
    "VALUE": lambda cells: tidy_numbers(pd.to_numeric(as_text(cells), errors="coerce")),
}

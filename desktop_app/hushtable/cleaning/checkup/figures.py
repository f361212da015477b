"""Checks of a column of numbers or dates. A value is doubted only if it stands apart from the rest."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from hushtable.cleaning.checkup.finding import Fault, Finding, places_of
from hushtable.sources.display import show_cell
from hushtable.sources.profile import Column, plain_cell
from hushtable_methods.cells import Cells, counting, joined
from hushtable_methods.formulas.parsing import bracketed, literal

LEAST_CELLS = 12
STAND_IN_NUMBERS = [sign * (10**digits - 1) for digits in range(2, 10) for sign in (1, -1)] + [-1]
STAND_IN_DAYS = pd.to_datetime(
    ["0001-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01",
     "1970-01-01", "2099-12-31", "2999-12-31", "9999-01-01", "9999-12-31"],
    format="ISO8601",
)  # fmt: skip
# No more than this share of a column can be the exceptions to it.
RARE = 0.04
# An extreme value is so many times further from the middle than any ordinary one.
FAR = 4
_AGE = re.compile(r"(?i)(^|[\W_])age($|[\W_]*\(?years)")
_PERCENT = re.compile(r"(?i)%|percent|(^|[\W_])pct")


def in_figures(column: Column, cells: Cells) -> Iterator[Finding]:
    if column.filled < LEAST_CELLS or column.distinct < 3 or column.is_id:
        return
    is_date = column.type == "date"
    cells = cells if is_date else cells.astype("float64")
    candidates = cells.isin(STAND_IN_DAYS if is_date else STAND_IN_NUMBERS)
    rest = cells[~candidates].dropna()
    if stand_ins := [v for v in cells[candidates].unique() if _is_apart(v, rest, is_date)]:
        rows, shown = places_of(cells.isin(stand_ins)), joined(_shown(stand_ins), "or")
        yield Finding(
            "placeholders", column.name,
            f"{column.name} has {shown} in {counting(len(rows), 'row')}, which looks like a placeholder.",
            rows, "Empty them", "replace_values",
            {"column": column.name, "old": list(map(_plain, stand_ins))},
        )  # fmt: skip
        cells = cells.mask(cells.isin(stand_ins))
    for sign, limit in () if is_date else _limits(column, cells):
        beyond = cells < limit if sign == "<" else cells > limit
        if 0 < beyond.sum() <= max(1, RARE * column.filled):
            side = f"{'below' if sign == '<' else 'above'} {limit}"
            yield _odd("impossible", cells, beyond, f"{sign} {limit}", side)
            cells = cells.mask(beyond)
    yield from _extremes(cells, is_date)


def _is_apart(value: Any, rest: Cells, is_date: bool) -> bool:
    if rest.nunique() < 2:
        return False
    if is_date:
        return bool((rest - value).abs().min() > pd.Timedelta(days=3 * 365))
    # The very ends may be faults of their own.
    low, high = rest.quantile([0.02, 0.98])
    near = rest.between(*sorted((value * 0.6, value * 1.4))).any()
    return bool(
        low >= 0 if value == -1 else not near and (value > 1.4 * high or value < min(0, 2 * low))
    )


def _limits(column: Column, cells: Cells) -> Iterator[tuple[str, int]]:
    """A few values below zero are impossible if the others do not run down through it."""
    negative, positive = cells[cells < 0], cells[cells >= 0]
    if len(negative) and len(positive) >= LEAST_CELLS:
        low, middle = positive.quantile([0.02, 0.5])
        if negative.median() < -0.25 * middle or low > 0.3 * middle:
            yield "<", 0
    if _AGE.search(column.name) and cells.median() < 100:
        yield ">", 120
    elif (column.unit == "%" or _PERCENT.search(column.name)) and cells.quantile(0.95) <= 100:
        yield ">", 100


def _extremes(cells: Cells, is_date: bool) -> Iterator[Finding]:
    ordered = np.sort(cells.dropna().to_numpy())
    if len(ordered) < LEAST_CELLS:
        return
    numbers = ordered.astype("int64").astype(float) if is_date else ordered
    middle, few = numbers[len(numbers) // 2], max(1, int(RARE * len(numbers)))
    # A column's own width counts too, or any step away from a common value would be extreme.
    width = numbers[-few - 1] - numbers[few]
    for sign, side in ((">", 1), ("<", -1)):
        ends = np.abs(numbers[::side][-few - 1 :] - middle)
        jumps = np.flatnonzero((ends[1:] > FAR * ends[:-1]) & (ends[1:] > FAR * width))
        if width and len(jumps):
            last = ordered[::side][-few - 1 + jumps[0]]
            last = pd.Timestamp(last) if is_date else last
            beyond = cells > last if side > 0 else cells < last
            far = (
                ("later" if side > 0 else "earlier")
                if is_date
                else ("higher" if side > 0 else "lower")
            )
            test = f"{sign} {literal(_plain(last))}"
            yield _odd("extreme", cells, beyond, test, f"far {far} than the rest")


def _odd(fault: Fault, cells: Cells, beyond: Cells, test: str, how: str) -> Finding:
    name, rows = str(cells.name), places_of(beyond)
    shown = joined(_shown(cells[beyond].unique()[:3]))
    return Finding(
        fault, name, f"{name} is {how} in {counting(len(rows), 'row')}: {shown}{', …' if cells[beyond].nunique() > 3 else '.'}",
        rows, "Empty them", "set_cells", {"column": name, "where": f"{bracketed(name)} {test}"},
    )  # fmt: skip


def out_of_order(first: Cells, second: Cells) -> Iterator[Finding]:
    """Find the few rows whose two dates are the other way round than in all the others."""
    for early, late in ((first, second), (second, first)):
        wrong, right = late < early, int((late > early).sum())
        # Dates that merely overlap at their edges say nothing of each other.
        if 0 < wrong.sum() <= RARE * right and early.corr(late, min_periods=LEAST_CELLS) > 0.5:
            rows, test = (
                places_of(wrong),
                f"{bracketed(str(late.name))} < {bracketed(str(early.name))}",
            )
            yield Finding(
                "impossible", str(late.name),
                f"{late.name} is before {early.name} in {counting(len(rows), 'row')}.",
                rows, "Empty them", "set_cells", {"column": late.name, "where": test},
            )  # fmt: skip


def _plain(value: Any) -> Any:
    if isinstance(value, pd.Timestamp):
        return plain_cell(value.to_pydatetime())
    return int(value) if float(value).is_integer() else float(value)


def _shown(values: Any) -> list[str]:
    return [
        show_cell(_plain(value), label=abs(value) < 1e4 if isinstance(value, float) else True)
        for value in values
    ]

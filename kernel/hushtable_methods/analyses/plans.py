"""A budget in any of its usual shapes, as an amount for each line and month."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.guessing import (
    PLAN_NAME,
    amount_columns,
    figures_in,
    is_identifier,
    plain_keys,
    sample_of,
)
from hushtable_methods.analyses.period_labels import year_start_among
from hushtable_methods.analyses.timeline import Timeline, periods_across, time_columns, timeline_of
from hushtable_methods.cells import Cells, MisfitError, as_text, kind_of

MAX_LOOSE_LINES = 500
_UNKNOWN_START = "The budget has several years such as 2024/25, and does not say in which month they start. Keep one of them, or give it dates."
_MONTHS_IN = {"quarter": 3, "year": 12}
_TOTAL_LINE = r"(?i)^\s*(?:grand |sub-?)?totals?\b|\btotals?\s*$"


@dataclass(frozen=True)
class Plan:
    """A budget as entries: for each its row, its month as pandas numbers it, and its amount."""

    rows: Any
    months: Any
    amounts: Any
    column: str
    remark: str | None = None


def plan_in(budget: pd.DataFrame, planned: str, time: Timeline | None) -> Plan:
    """Read a budget as an amount for each row and month.

    Longer periods are spread evenly. A budget without a year is for that of the actual rows.
    """
    across = {} if planned else periods_across(budget)
    if year_start_among(list(across)) == 1 and not (time and time.year_start == 1):
        raise MisfitError(_UNKNOWN_START)
    # A sheet may have the actual figures beside the budget, month by month.
    across = {n: s for n, s in across.items() if PLAN_NAME.search(n)} or across
    rows, remark = np.arange(len(budget)), None
    if across:
        amounts = budget[list(across)].to_numpy("float64", na_value=np.nan).ravel("F")
        starts = [span.start.to_period("M").ordinal for span in across.values()]
        rows, months = np.tile(rows, len(across)), np.repeat(starts, len(budget))
        length = next(iter(across.values())).months
    else:
        likeliest = sorted(amount_columns(budget), key=lambda name: not PLAN_NAME.search(name))
        if not (planned := planned or next(iter(likeliest), "")):
            raise MisfitError("The budget has no column of amounts.")
        amounts = figures_in(budget, planned)[0]
        months, length = _months_of(budget, planned, time)
        amounts = np.where(months == np.iinfo(np.int64).min, np.nan, amounts)
    kept = ~np.isnan(amounts) & ~_is_total(budget)[rows]
    if not kept.any():
        raise MisfitError("The budget holds no amounts.")
    rows, months, amounts = rows[kept], months[kept], amounts[kept]
    if time and months.min() < pd.Period("1900", "M").ordinal:
        # A few late rows do not make it next year's budget.
        recent = np.quantile(sample_of(pd.Series(time.ordinals("month")[time.places >= 0])), 0.95)
        months = months + 12 * int((recent - months.min()) // 12)
    if length > 1:
        remark = f"Each budget figure is for {length} months, and is spread evenly over them."
        months = (months[:, None] + np.arange(length)).ravel()
        rows, amounts = rows.repeat(length), amounts.repeat(length) / length
    return Plan(rows, months, amounts, planned, remark)


def _months_of(budget: pd.DataFrame, planned: str, time: Timeline | None) -> tuple[Any, int]:
    """Each row's first month, and how many months a row is for."""
    own = timeline_of(budget) if time and time_columns(budget) else None
    if time and own and own.year_start == 1 and time.year_start != 1:
        if len(own.days) > 1:
            raise MisfitError(_UNKNOWN_START)
        own = None  # The actual rows show when its one year starts.
    if own:
        is_year = kind_of(budget[own.column]) != "date" and (own.days.month == 1).all()
        length = _MONTHS_IN.get("year" if is_year and len(own.days) == 1 else own.grain, 1)
        starts = own.ordinals(own.grain) * length if length == 3 else own.ordinals("month")
        return np.where(own.places < 0, np.iinfo(np.int64).min, starts), length
    if not time:
        return np.zeros(len(budget), int), 1
    if re.search(r"(?i)month", planned):
        raise MisfitError(
            f"Give the budget a column for each month, or a total in place of “{planned}”."
        )
    first, last = (day.to_period("M").ordinal for day in (time.days.min(), time.days.max()))
    # Records of under a year that cross New Year are of a financial year that began with them.
    start = first if first // 12 < last // 12 and last - first < 12 else last // 12 * 12
    return np.full(len(budget), start), 12


def _is_total(budget: pd.DataFrame) -> Any:
    texts = [cells for _, cells in budget.items() if kind_of(cells) == "text"][:2]
    said = [cells.str.contains(_TOTAL_LINE, na=False).to_numpy(bool) for cells in texts]
    return np.any([np.zeros(len(budget), bool), *said], axis=0)


def line_columns(table: pd.DataFrame) -> list[str]:
    times = time_columns(table)
    return [
        str(name)
        for name, cells in table.items()
        if name not in times and (kind_of(cells) == "text" or is_identifier(cells))
    ]


def shared_lines(
    table: pd.DataFrame, budget: pd.DataFrame, wanted: Sequence[str]
) -> dict[str, str]:
    """Pair columns of the actual rows with the budget's columns that have the same values."""
    few = sample_of(table)
    ours = {name: pd.Series(few[name].dropna().unique()) for name in wanted or line_columns(table)}
    scored = []
    for theirs in line_columns(budget):
        lines = pd.Series(budget[theirs].dropna().unique())
        for name, labels in ours.items():
            found = lines_meant(labels, lines).isin(plain_keys(lines))
            exact = plain_keys(labels).isin(plain_keys(lines)).mean() if len(labels) else 0
            share = found.sum() / max(min(len(labels), len(lines)), 1)
            scored += [(exact, found.mean(), name, theirs)] if share >= 0.5 else []
    pairs: dict[str, str] = {}
    for exact, _, name, theirs in sorted(scored, key=lambda each: (-each[0], -each[1])):
        if name not in pairs and theirs not in pairs.values() and (exact or not pairs):
            pairs[name] = theirs
    # A name beside its code adds nothing, and is the likelier to be spelt in two ways.
    codes = set(table.select_dtypes("number"))
    for name in sorted(pairs, key=lambda name: name in codes):
        others = [theirs for theirs in pairs.values() if theirs != pairs[name]]
        if others and len(budget[others].drop_duplicates()) == len(
            budget[list(pairs.values())].drop_duplicates()
        ):
            del pairs[name]
    return {name: pairs[name] for name in ours if name in pairs}


def lines_meant(labels: Cells, lines: Cells) -> Cells:
    """Keys for the labels. "6100 Travel" takes that of "Travel", if no other line could be meant."""
    keys, known = plain_keys(labels), plain_keys(lines)
    if max(len(labels), len(lines)) > MAX_LOOSE_LINES:
        return keys
    parts: dict[str, set[str]] = {}
    for key, text in zip(known, as_text(lines), strict=True):
        for part in _code_and_name(text):
            parts.setdefault(part, set()).add(key)
    meant = (
        set().union(*(parts.get(part, ()) for part in _code_and_name(text)))
        for text in as_text(labels)
    )
    loose = pd.Series([each.pop() if len(each) == 1 else None for each in meant], keys.index, "str")
    return keys.where(keys.isin(known), loose.fillna(keys))


def _code_and_name(text: object) -> list[str]:
    plain = str(text).lower().replace("&", "and")
    name = re.sub(r"\d{3,}|\W|_", "", plain).removesuffix("s")
    return [*re.findall(r"\d{3,}", plain)[:1], *filter(None, [name])]

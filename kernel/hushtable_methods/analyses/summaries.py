"""Two standard tables: how much the few largest account for, and a pivot with its totals."""

from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import TOTAL, Drawing, Finding, percents, settled, tabled
from hushtable_methods.analyses.grouping import Grouping, grouping_of
from hushtable_methods.analyses.guessing import (
    amount_columns,
    chief_amount,
    figures_in,
    is_level_name,
    label_columns,
    member_column,
    narrowed,
    scope_of,
)
from hushtable_methods.analyses.periods import FREQUENCY_OF, span_of
from hushtable_methods.analyses.saying import Saying, opening, percent_of
from hushtable_methods.analyses.timeline import time_columns, timeline_of
from hushtable_methods.cells import MisfitError, check_size, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Amount, Column, Condition, How, Member, Number, Period

PARETO_BARS = 20
MAX_ACROSS = 200
MAX_HEAT_CELLS = 600


@analysis(
    "Concentration (80/20)",
    "Summarise",
    "Concentration< of {amount}>< by {by}>< in {period}>< where {where}>",
    kind="pareto",
    asks="how concentrated a total is in the few largest, as in 80/20",
    examples={
        "Do an 80/20 of income by skipper": {"by": "Skipper", "amount": "Fare", "show": "table"},
        "How few skippers make up 70% of the hours?": {
            "by": "Skipper", "amount": "Hours", "percent": 70, "show": "how many make that percent",
        },
        "How much of our income comes from the best 15% of clients?": {
            "by": "Skipper", "amount": "Fare", "percent": 15, "show": "share of the top percent",
        },
    },
)  # fmt: skip
def measure_concentration(
    table: pd.DataFrame,
    by: Annotated[Member, "Among"] = "",
    amount: Amount = "",
    percent: Number = 0,
    show: Literal["table", "how many make that percent", "share of the top percent"] = "table",
    period: Period = "",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Ranks customers, products or suppliers, and shows how few of them make up most of the total."""
    table = narrowed(table, where, period)
    amount = chief_amount(table, amount)
    by = by or member_column(table) or next(iter(label_columns(table, any_size=True)), "")
    if not by or not 0 <= percent <= 100:
        raise MisfitError("This needs a column to rank, and a percentage of up to 100.")
    groups, (figures, say) = grouping_of(table[by]), figures_in(table, amount)
    totals = groups.totals(np.nan_to_num(figures))
    if not (whole := settled(totals.sum())):
        raise MisfitError(f"“{amount}” adds up to nothing.")
    order = np.argsort(-totals / whole, kind="stable")
    running, count = np.cumsum(totals[order]) / whole, len(order)
    is_top = show == "share of the top percent"
    reach, top = (80, percent or 20) if is_top else (percent or 80, 20)
    needed, few = (
        int(np.argmax(running >= reach / 100 - 1e-9)) + 1,
        max(1, round(count * top / 100)),
    )
    told = [
        f"{needed:,} of the {count:,} values of {by} ({percent_of(needed, count)}) make up {reach}% of {amount}, which is {say(whole)} in all.",
        f"The top {top}% ({few:,}) make up {percent_of(running[few - 1], 1)}. The largest, {groups.names[order[0]]}, has {percent_of(running[0], 1)}.",
    ]
    shown = tabled(
        {by: groups.names[order]},
        {amount: settled(totals[order])},
        {"Share %": percents(totals[order], whole), "Running %": percents(running, 1)},
    )
    asked: tuple[Any, str | None] = (None, None) if show == "table" else (needed, f"{needed:,}")
    title = f"{amount} by {by}, with the running share" + (
        f" (the top {PARETO_BARS})" if count > PARETO_BARS else ""
    )
    return Finding(
        told[::-1] if is_top else told,
        shown,
        f"Total {amount} for each {by}{scope_of(where, period)}, largest first.",
        Drawing("combo", title, shown.iloc[:PARETO_BARS, [0, 1, 3]], amount, say.unit),
        {"by": by, "amount": amount},
        ["Some totals have the opposite sign, so the running share passes 100%." if running.max() > 1.001 else None],
        *((100 * float(running[few - 1]), percent_of(running[few - 1], 1)) if is_top else asked),
    )  # fmt: skip


@analysis(
    "Pivot with totals",
    "Summarise",
    "Pivot< {amount}>< by {rows}>< and {across}> with totals<, in {period}><, where {where}>",
    kind="crosstab",
    asks="a grid of one column by another, with row and column totals",
    examples={
        "Cross-tabulate income by skipper and harbour, with totals": {
            "rows": "Skipper", "across": "Harbour", "how": "total", "amount": "Fare",
        },
        "A grid of bookings, harbours down and months across": {"rows": "Harbour", "across": "Day", "how": "count"},
    },
)  # fmt: skip
def pivot_with_totals(
    table: pd.DataFrame,
    rows: Annotated[Column, "A row for each"] = "",
    across: Annotated[Column, "A column for each"] = "",
    how: How = "automatic",
    amount: Amount = "",
    every: Annotated[Literal["automatic", "month", "quarter", "year"], "Dates by"] = "automatic",
    period: Period = "",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """A total of averages is the average of the rows themselves."""
    table = narrowed(table, where, period)
    spare = [
        name
        for name in (*label_columns(table), *time_columns(table)[:1])
        if name not in (rows, across)
    ]
    rows = rows or (spare.pop(0) if spare else "")
    across = across or (spare[-1] if spare else "")
    if not (rows and across) or rows == across:
        raise MisfitError("This needs one column to go down, and another to go across.")
    amount = "" if how == "count" else amount or next(iter(amount_columns(table)), "")
    if how == "automatic" or not amount:
        how = "count" if not amount else "average" if is_level_name(amount) else "total"
    figures, say = figures_in(table, amount) if amount else (np.ones(len(table)), Saying())
    down, over = (_in_order(table, name, every) for name in (rows, across))
    if len(over) > MAX_ACROSS:
        raise MisfitError(
            f"“{across}” has {len(over):,} values, and up to {MAX_ACROSS} can go across."
        )
    check_size(len(down), len(over))

    def with_totals(weights: Any) -> Any:
        grid = np.bincount(down.codes * len(over) + over.codes, weights, len(down) * len(over))
        grid = grid.reshape(len(down), -1)
        grid = np.column_stack([grid, grid.sum(axis=1)])
        return np.vstack([grid, grid.sum(axis=0)])

    sums, counts = with_totals(np.nan_to_num(figures)), with_totals(np.isfinite(figures))
    if not counts.any():
        raise MisfitError(f"“{amount}” is empty.")
    with np.errstate(invalid="ignore"):
        grid = settled(np.where(counts > 0, sums / counts if how == "average" else sums, np.nan))
    subject, inner = {"count": "the number of rows"}.get(how, f"{how} {amount}"), grid[:-1, :-1]
    i, j = np.unravel_index(np.nanargmax(inner), inner.shape)
    cells = (
        tabled(
            {across: np.tile(over.names, len(down))},
            {rows: down.names.repeat(len(over))},
            {"Figure": inner.ravel()},
        )
        if inner.size <= MAX_HEAT_CELLS
        else None
    )
    title = f"{opening(subject)} by {rows} and {across}"
    return Finding(
        [f"{opening(subject)} is {say(grid[-1, -1])} in all. It is highest for {down.names[i]} and {over.names[j]}, at {say(inner[i, j])}."],
        tabled({rows: np.append(down.names, TOTAL)}, dict(zip(over.names, grid.T, strict=False)), {TOTAL: grid[:, -1]}),
        f"{title}{scope_of(where, period)}.",
        None if cells is None else Drawing("heatmap", title, cells.dropna(), opening(subject), say.unit, split=True),
        {"rows": rows, "across": across, "how": how, "amount": amount},
        units=dict.fromkeys((*over.names, TOTAL), say.unit),
    )  # fmt: skip


def _in_order(table: pd.DataFrame, column: str, every: str) -> Grouping:
    """Dates go by month, quarter or year, and months that are text keep the order of the rows."""
    cells = table[column]
    if kind_of(cells) == "date":
        time = timeline_of(table, column)
        years = (time.covered.end - time.covered.start).days / 366
        grain = (
            every
            if every != "automatic"
            else "month"
            if years <= 1.1
            else "quarter"
            if years <= 4
            else "year"
        )
        places, periods = pd.factorize(time.days.to_period(FREQUENCY_OF[grain]), sort=True)
        names = [span_of(each).name for each in periods] + (
            ["(no date)"] if time.undated_rows else []
        )
        return Grouping(
            column, np.append(places, len(periods))[time.places], np.array(names, object)
        )
    groups = grouping_of(cells)
    if column in time_columns(table) and kind_of(cells) == "text":
        return groups
    keys = (
        pd.to_numeric(groups.names, errors="coerce") if kind_of(cells) == "number" else groups.names
    )
    order = np.argsort(keys, kind="stable")
    return Grouping(column, np.argsort(order)[groups.codes], groups.names[order])

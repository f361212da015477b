"""What is still owed, by how late it is."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import TOTAL, Drawing, Finding, settled, tabled
from hushtable_methods.analyses.grouping import grouping_of
from hushtable_methods.analyses.guessing import (
    amount_columns,
    chief_amount,
    member_column,
    narrowed,
    scope_of,
)
from hushtable_methods.analyses.owing import OWED_NAME, PAID_NAME, still_owed
from hushtable_methods.analyses.periods import spans_meant
from hushtable_methods.analyses.saying import day_in_words, percent_of, saying_for
from hushtable_methods.analyses.timeline import time_columns, timeline_of, today_for
from hushtable_methods.cells import MisfitError, counting, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import (
    Amount,
    Buckets,
    Condition,
    Days,
    Member,
    Period,
    TimeColumn,
)

MAX_BUCKETS = 12
_NOT_DUE = "Not yet due"
_BILLS = {"table": "bills"}


@analysis(
    "Ageing",
    "Finance",
    "Age what is owed< as of {as_of}><, {days} days>< where {where}>",
    kind="ageing",
    asks="how old or how overdue the unpaid amounts are",
    examples={
        "Give me the aged debt: 1-14, 15-28 and older": {**_BILLS, "show": "buckets", "buckets": "14, 28"},
        "What sum is more than 45 days late?": {**_BILLS, "days": "over 45", "show": "amount"},
        "Who owes us what, and how old is it?": {**_BILLS, "show": "by customer"},
        "How many of Tom Vale's bills are 15 to 28 days overdue?": {
            **_BILLS, "days": "15 to 28", "show": "count", "where": "[Skipper] = 'Tom Vale'",
        },
        "How much is overdue?": {**_BILLS, "days": "overdue", "show": "amount"},
        "Which skipper is furthest behind, beyond 20 days?": {**_BILLS, "days": "over 20", "show": "by customer"},
        "An ageing analysis of the bills": {**_BILLS, "show": "buckets"},
    },
)  # fmt: skip
def age_balances(
    table: pd.DataFrame,
    show: Literal["buckets", "by customer", "amount", "count"] = "buckets",
    days: Annotated[Days, "Only these days, as “31 to 60” or “over 90”"] = "",
    as_of: Annotated[Period, "As of, if not today"] = "",
    amount: Amount = "",
    date: Annotated[TimeColumn, "Count the days from"] = "",
    customer: Member = "",
    buckets: Annotated[Buckets, "Buckets end at"] = "30, 60, 90",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Rows that a status or a date marks as paid are left out, and part payments are taken off."""
    table, today = narrowed(table, where), today_for(table)
    days = "" if show == "buckets" else days
    if as_of:
        past = [
            s.last_day for s in spans_meant(as_of, today, range(today.year - 1, today.year + 1))
        ]
        today = next((day for day in past if day <= today), past[0])
    dates = [
        name for name in time_columns(table) if not PAID_NAME.search(name) or "due" in name.lower()
    ]
    time = timeline_of(table, date or min(dates, key=lambda n: "due" not in n.lower(), default=""))
    amounts = sorted(
        amount_columns(table),
        key=lambda n: (not OWED_NAME.search(n), bool(PAID_NAME.search(n)), "net" in n.lower()),
    )
    amount = chief_amount(table, amount or next(iter(amounts), ""))
    owed, called, left_out = still_owed(table, amount, time.column, today)
    issued = [
        name for name in dates if "due" not in name.lower() and kind_of(table[name]) == "date"
    ]
    if as_of and issued:
        owed = np.where(table[issued[0]].dt.tz_localize(None).dt.normalize() > today, 0, owed)
    is_due = "due" in time.column.lower()
    late = today.to_period("D").ordinal - time.ordinals("day")
    names, ends = _buckets(buckets, is_due)
    places = np.where(time.places < 0, len(names), np.searchsorted(ends, late))
    is_open = owed != 0
    names += [f"No {time.column}"] if (is_open & (time.places < 0)).any() else []
    totals, counts = (np.bincount(places, w, len(names) + 1)[: len(names)] for w in (owed, is_open))
    summary = pd.DataFrame({"Age": names, "Amount": settled(totals), "Items": counts.astype(int)})
    say, whole = saying_for(table, amount), owed.sum()
    ago = "past due" if is_due else "old"
    overdue, oldest = totals[1 : len(ends) + 1].sum(), totals[len(ends)]
    late_part = f"{say(overdue)} ({percent_of(overdue, whole)}) is overdue, and " if is_due else ""
    lines = [
        f"{say.exact(whole)} is open on {day_in_words(today)}{scope_of(where)}, in {counting(int(is_open.sum()), 'item')}. "
        f"Of that, {late_part}{say(oldest)} ({percent_of(oldest, whole)}) is over {ends[-1]} days {ago}."
    ]
    value: Any = summary if show == "buckets" else None
    figure, band = None, is_open & _in_band(days, late) & ((time.places >= 0) | (not days))
    if show in ("amount", "count") or days:
        total, count = float(settled(owed[band].sum())), int(band.sum())
        state = "open" if not days else f"{days} days {ago}" if re.search(r"\d", days) else days
        lines.insert(
            0, f"{say.exact(total)} is {state}{scope_of(where)}, in {counting(count, 'item')}."
        )
        value, figure = {"amount": (total, say.exact(total)), "count": (count, f"{count:,}")}.get(
            show, (value, None)
        )
    detail = summary
    customer = customer or member_column(table)
    if customer:
        kept = band if show == "by customer" else is_open
        detail = _by_customer(table[customer][kept], owed[kept], places[kept], names)
        if len(detail) > 1:
            lines.append(
                f"{detail[customer].iloc[0]} has the most: {say(detail.iloc[:, -1].iloc[0])}."
            )
    is_marked = left_out or called != amount or (is_due and OWED_NAME.search(amount))
    unmarked = None if is_marked else "Nothing marks a row as paid, so all count as open."
    # A chart keeps bands in order if each begins with a number.
    bars = summary[["Age", "Amount"]].replace({"Age": {_NOT_DUE: "0 (not yet due)"}})
    return Finding(
        lines,
        detail,
        f"{called}{scope_of(where)}, by the days from {time.column} to {day_in_words(today)}. {left_out}".strip(),
        Drawing("bar", f"Open {amount} by age", bars, amount, say.unit),
        {"amount": amount, "date": time.column, "customer": customer},
        asked=value if customer or value is not summary else None,
        figure=figure,
        remarks=[unmarked if is_due else None],
        doubt=None if is_due else unmarked,
        units=dict.fromkeys(("Amount", *names, TOTAL), say.unit),
    )


def _buckets(text: str, is_due: bool) -> tuple[list[str], list[int]]:
    """Their names, and the last day of each but the last."""
    ends = sorted({int(each) for each in re.findall(r"\d{1,5}", text)} - {0})
    if not 0 < len(ends) <= MAX_BUCKETS:
        raise MisfitError(f"Give up to {MAX_BUCKETS} days at which buckets end, like 30, 60, 90.")
    names = [f"{start + 1} to {end} days" for start, end in pairwise([0 if is_due else -1, *ends])]
    names.append(f"Over {ends[-1]} days")
    return ([_NOT_DUE, *names], [0, *ends]) if is_due else (names, ends)


def _in_band(days: str, late: Any) -> Any:
    text = " ".join(days.lower().replace("-", " to ").split())
    match {"overdue": "over 0", "not yet due": "until 0"}.get(text, text).split():
        case []:
            return True
        case ["over", least] if least.isdecimal():
            return late > int(least)
        case ["until", "0"]:
            return late <= 0
        case [least, "to", most] if least.isdecimal() and most.isdecimal():
            return (late >= int(least)) & (late <= int(most))
    raise MisfitError("Write the days like “31 to 60”, “over 90”, “overdue” or “not yet due”.")


def _by_customer(cells: Any, owed: Any, places: Any, names: list[str]) -> pd.DataFrame:
    groups = grouping_of(cells)
    grid = np.bincount(groups.codes * len(names) + places, owed, len(groups) * len(names))
    grid = grid.reshape(len(groups), len(names))
    order = np.argsort(-grid.sum(axis=1), kind="stable")
    grid = settled(np.vstack([grid[order], grid.sum(axis=0)]))
    labels = {groups.column: np.append(groups.names[order], TOTAL)}
    return tabled(labels, dict(zip(names, grid.T, strict=True)), {TOTAL: settled(grid.sum(axis=1))})

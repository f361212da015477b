"""Who comes back, and who stays."""

import re
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Drawing, Finding, percents, tabled
from hushtable_methods.analyses.guessing import (
    PARTY_NAME,
    member_column,
    narrowed,
    scope_of,
)
from hushtable_methods.analyses.periods import FREQUENCY_OF, span_of
from hushtable_methods.analyses.presence import Presence, day_number, followed, presence_in
from hushtable_methods.analyses.saying import percent_of
from hushtable_methods.analyses.timeline import Timeline, time_columns, timeline_of
from hushtable_methods.cells import MisfitError, counting, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Condition, DateColumn, Member, Number, Period, TimeColumn

MAX_COHORTS = 60
# A share of fewer people than this is not worth a sentence.
LEAST_POOLED = 20
_LEAVING_NAME = re.compile(r"(?i)left|leav|end|exit|terminat|cancel|churn|clos|until")
_WHO = {"who": "Skipper"}


@analysis(
    "Retention and cohorts",
    "Summarise",
    "Retention< of {who}>< from {cohort}>< to {later}>< where {where}>",
    kind="retention",
    asks="how many customers or staff come back or stay",
    examples={
        "Show retention by cohort": {**_WHO, "among": "newcomers", "show": "table"},
        "Of the skippers who hired in May, what share hired again in July?": {
            **_WHO, "among": "everyone", "cohort": "May", "later": "July", "show": "percent kept",
        },
        "Count the autumn's comebacks: newcomers of Q3 seen again in Q4": {
            **_WHO, "among": "newcomers", "cohort": "Q3", "later": "Q4", "show": "number kept",
        },
        "What proportion of 2030's clients did we lose in 2031?": {
            **_WHO, "among": "everyone", "cohort": "2030", "later": "2031", "show": "percent lost",
        },
        "What % of those who joined in 2030 lasted 6 months?": {
            **_WHO, "among": "newcomers", "cohort": "2030", "months": 6, "show": "percent kept",
        },
    },
)  # fmt: skip
def follow_cohorts(
    table: pd.DataFrame,
    who: Member = "",
    among: Literal["everyone", "newcomers"] = "everyone",
    cohort: Annotated[Period, "Of the period"] = "",
    later: Annotated[Period, "Still there in"] = "",
    months: Annotated[Number, "Or after so many months"] = 0,
    show: Literal["table", "percent kept", "percent lost", "number kept", "number lost"] = "table",
    date: TimeColumn = "",
    left: Annotated[DateColumn, "Date of leaving, if a row is a whole stay"] = "",
    every: Literal["automatic", "month", "quarter", "year"] = "automatic",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Groups people by when they first came, and follows each group. The rows may be orders or
    visits, or one for each person with a first and a last day."""
    table = narrowed(table, where)
    time = timeline_of(table, date if date != left and not _LEAVING_NAME.search(date) else "")
    ending = (n for n in time_columns(table) if n != time.column and _LEAVING_NAME.search(n))
    # Where each customer has several rows, a date of cancelling ends an order and not their stay.
    if not (left or (PARTY_NAME.search(who) and table[who].nunique() < table[who].count() / 2)):
        left = next(
            (n for n in ending if kind_of(table[n]) == "date" and table[n].isna().any()), ""
        )
    who = "" if left else who or member_column(table)
    presence = presence_in(table, time, who, left)
    end = presence.last_day
    grain = every if every != "automatic" else _cohort_grain(time, end)
    shown, drawing, overall = _cohort_table(presence, grain, end)
    lines, figure, remark = [overall], None, None
    value: float | None = None
    if show != "table" or cohort or months:
        base, kept, told, remark = followed(presence, among, cohort, later, months, end)
        if not (size := int(base.sum())):
            raise MisfitError("Nobody is in that group.")
        count = int((base & kept).sum())
        lines.insert(0, f"Of {size:,} {told[0]}, {count:,} ({percent_of(count, size)}) {told[1]}.")
        count = size - count if show.endswith("lost") else count
        if show != "table":
            value, figure = (
                (count, f"{count:,}")
                if show.startswith("number")
                else (100 * count / size, percent_of(count, size))
            )
    how = (
        f"Each row{scope_of(where)} stays from {time.column} until {left}"
        if left
        else f"Each {who}{scope_of(where)} is there in a period if it has a row then, by {time.column}"
    )
    return Finding(
        lines, shown, f"{how}. A cohort is those who first came in the same {grain}.", drawing,
        {"who": who, "date": time.column, "left": left}, (remark, time.remark), value, figure,
    )  # fmt: skip


def _cohort_grain(time: Timeline, end: int) -> str:
    days = end - day_number(time.covered.start)
    return (
        "year"
        if days > 1_500 or time.grain == "year"
        else "quarter"
        if days > 400 or time.grain == "quarter"
        else "month"
    )


def _periods_of(days: Any, grain: str) -> Any:
    """As pandas numbers them."""
    places, distinct = pd.factorize(days.astype(np.int64))
    return pd.PeriodIndex.from_ordinals(distinct, freq="D").asfreq(FREQUENCY_OF[grain]).asi8[places]


def _cohort_table(
    presence: Presence, grain: str, end: int
) -> tuple[pd.DataFrame, Drawing | None, str]:
    """A period that is not finished is left empty, since its share could only grow."""
    frequency, firsts = FREQUENCY_OF[grain], _periods_of(presence.starts, grain)
    last = pd.Period(ordinal=end, freq="D").asfreq(frequency)
    finished = last.ordinal - (
        not presence.time.is_finished(span_of(last)) and day_number(span_of(last).last_day) > end
    )
    origin = max(int(firsts.min()), last.ordinal - MAX_COHORTS + 1)
    count, recent = last.ordinal - origin + 1, firsts >= origin
    if presence.ends is None:
        ages = _periods_of(presence.days, grain) - firsts[presence.members]
        seen = np.zeros((len(firsts), count), bool)
        seen[presence.members[recent[presence.members]], ages[recent[presence.members]]] = True
        members, ages = np.nonzero(seen)
        grid = np.bincount((firsts[members] - origin) * count + ages, minlength=count**2).reshape(
            count, count
        )
    else:
        lasted = np.clip(
            _periods_of(np.minimum(presence.ends + 1, end + 800), grain) - firsts, 0, count
        )[recent]
        gone = np.bincount(
            (firsts[recent] - origin) * (count + 1) + lasted, minlength=count * (count + 1)
        )
        grid = gone.reshape(count, -1)[:, ::-1].cumsum(axis=1)[:, ::-1][:, 1:]
    sizes = np.bincount(firsts[recent] - origin, minlength=count)
    is_known = np.add.outer(np.arange(count), np.arange(count)) + origin <= finished
    shares = np.where(is_known, percents(grid, sizes[:, None]), np.nan)[sizes > 0, 1:]
    names = [
        span_of(pd.Period(ordinal=origin + int(p), freq=frequency)).name
        for p in np.flatnonzero(sizes)
    ]
    after = {
        f"{grain.capitalize()} {n} %": each
        for n, each in enumerate(shares.T, 1)
        if np.isfinite(each).any()
    }
    shown = tabled({"Cohort": names, "Size": sizes[sizes > 0]}, after)
    if not after:
        return (
            shown,
            None,
            f"The rows cover too short a time to follow anyone into another {grain}.",
        )
    long = pd.DataFrame(
        {
            f"{grain.capitalize()}s later": np.tile(np.arange(1, count), len(names)),
            "Cohort": np.repeat(names, count - 1),
            "Still there": shares.ravel(),
        }
    )
    usual = min(len(after), {"month": 6, "quarter": 4, "year": 3}[grain])
    furthest = max(
        (n for n in range(1, usual + 1) if sizes[is_known[:, n]].sum() >= LEAST_POOLED), default=1
    )
    pooled = [
        f"{percent_of(grid[is_known[:, age], age].sum(), sizes[is_known[:, age]].sum())} after {counting(age, grain)}"
        for age in dict.fromkeys((1, furthest))
    ]
    verb = "come back" if presence.ends is None else "are still there"
    drawing = Drawing(
        "heatmap",
        f"Share of each cohort who {verb}, by {grain}s since they first came",
        long.dropna(),
        "Share",
        "%",
        split=True,
    )
    return shown, drawing, f"Of all newcomers, {' and '.join(pooled).replace('%', f'% {verb}', 1)}."

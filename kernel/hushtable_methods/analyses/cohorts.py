"""Who comes back, and who stays."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Drawing, Finding, percents, tabled
from hushtable_methods.analyses.grouping import NO_LABEL, grouping_of
from hushtable_methods.analyses.guessing import (
    label_columns,
    narrowed,
    party_column,
    sample_of,
    scope_of,
)
from hushtable_methods.analyses.periods import FREQUENCY_OF, Span, span_of, spans_meant
from hushtable_methods.analyses.saying import percent_of
from hushtable_methods.analyses.timeline import Timeline, time_columns, timeline_of
from hushtable_methods.cells import MisfitError, counting, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Condition, DateColumn, Member, Number, Period, TimeColumn

MAX_COHORTS = 60
_LEAVING_NAME = re.compile(r"(?i)left|leav|end|exit|terminat|cancel|churn|clos|until")
_WHO = {"who": "Skipper"}


@dataclass(frozen=True)
class Presence:
    """When each member was there. With `ends`, a row is one member's whole stay; else it is a visit."""

    time: Timeline
    members: Any
    days: Any
    starts: Any
    ends: Any = None

    @property
    def last_day(self) -> int:
        """A list of who has left is taken to hold until today, unless it has long stood still."""
        if self.ends is None:
            return _day_number(self.time.covered.last_day)
        today = _day_number(self.time.today)
        latest = max(self.starts.max(), self.ends[self.ends <= today].max(initial=0))
        return today if 0 <= today - latest < 365 else int(latest)

    def during(self, span: Span, at_its: str = "") -> Any:
        """Of those who stay, `at_its` "start" or "end" asks who was there on that day."""
        first, last = _day_number(span.start), _day_number(span.last_day)
        if self.ends is not None:
            day = first if at_its == "start" else last + 1
            return (self.starts <= min(day, last)) & (self.ends >= day)
        seen = np.zeros(len(self.starts), bool)
        seen[self.members[(self.days >= first) & (self.days <= last)]] = True
        return seen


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
        "Skippers who were new in Q3: how many of them returned in Q4?": {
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
    left = left or next(
        (n for n in ending if kind_of(table[n]) == "date" and table[n].isna().any()), ""
    )
    most_varied = max(
        label_columns(table), key=lambda name: sample_of(table[name]).nunique(), default=""
    )
    who = "" if left else who or party_column(table) or most_varied
    presence = _presence(table, time, who, left)
    end = presence.last_day
    grain = every if every != "automatic" else _cohort_grain(time, end)
    shown, drawing, overall = _cohort_table(presence, grain, end)
    lines, value, figure, remark = [overall], None, None, None
    if show != "table" or cohort or months:
        base, kept, told, remark = _followed(presence, among, cohort, later, months, end)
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


def _day_number(day: pd.Timestamp) -> int:
    return day.to_period("D").ordinal


def _presence(table: pd.DataFrame, time: Timeline, who: str, left: str) -> Presence:
    days, dated = time.ordinals("day"), time.places >= 0
    if left:
        last = table[left].dt.tz_localize(None).to_numpy("datetime64[D]")
        ends = np.where(np.isnat(last), np.inf, last.astype(np.int64))[dated]
        return Presence(time, np.arange(len(ends)), days[dated], days[dated], ends)
    if not who:
        raise MisfitError("This needs a column that says who each row is about.")
    groups = grouping_of(table[who])
    kept = dated & (groups.names != NO_LABEL)[groups.codes]
    members, distinct = pd.factorize(groups.codes[kept])
    if len(distinct) in (0, len(members)):
        raise MisfitError(f"No “{who}” has more than one row, so nobody is seen to come back.")
    starts = np.full(len(distinct), np.iinfo(np.int64).max)
    np.minimum.at(starts, members, days[kept])
    return Presence(time, members, days[kept], starts)


def _cohort_grain(time: Timeline, end: int) -> str:
    days = end - _day_number(time.covered.start)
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
    return pd.PeriodIndex.from_ordinals(distinct, freq="D").asfreq(FREQUENCY_OF[grain]).asi8[places]  # type: ignore[attr-defined]


def _cohort_table(
    presence: Presence, grain: str, end: int
) -> tuple[pd.DataFrame, Drawing | None, str]:
    """A period that is not finished is left empty, since its share could only grow."""
    frequency, firsts = FREQUENCY_OF[grain], _periods_of(presence.starts, grain)
    last = pd.Period(ordinal=end, freq="D").asfreq(frequency)
    finished = last.ordinal - (
        not presence.time.is_finished(span_of(last)) and _day_number(span_of(last).last_day) > end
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
        span_of(pd.Period(ordinal=origin + p, freq=frequency)).name for p in np.flatnonzero(sizes)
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
    pooled = [
        f"{percent_of(grid[is_known[:, age], age].sum(), sizes[is_known[:, age]].sum())} after {counting(age, grain)}"
        for age in dict.fromkeys((1, min(len(after), {"month": 6, "quarter": 4, "year": 3}[grain])))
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


def _followed(
    presence: Presence, among: str, cohort: str, later: str, months: int, end: int
) -> tuple[Any, Any, tuple[str, str], str | None]:
    """Who is in the group, who is kept, words for both, and a remark."""
    time, stays = presence.time, presence.ends is not None
    last_day = pd.Period(ordinal=end, freq="D").start_time
    years = range(time.years.start, last_day.year + 1)

    def meant(period: str) -> list[Span]:
        return spans_meant(period, time.today, years) if stays else time.meant(period)

    then = meant(later)[0] if later else None
    firsts = meant(cohort) if cohort else [then.previous()] if then else []
    first = next((span for span in firsts if not then or span.start <= then.start), None) or next(
        iter(firsts), None
    )
    if first and then and then.start < first.start:
        first, then = then, first
    is_new, base = (
        among == "newcomers" or bool(months) or not first,
        np.ones(len(presence.starts), bool),
    )
    if first:
        came = (presence.starts >= _day_number(first.start)) & (
            presence.starts < _day_number(first.end)
        )
        base = came if is_new else presence.during(first, "start")
    who = (
        "in all"
        if not first
        else f"who first came in {first.name}"
        if is_new
        else f"who were there {'at the start of' if stays else 'in'} {first.name}"
    )
    if months:
        due = pd.PeriodIndex.from_ordinals(presence.starts, freq="D").start_time + pd.DateOffset(
            months=min(months, 1_200)
        )
        due = due.to_numpy("datetime64[D]").astype(np.int64)
        kept = (
            presence.ends >= due
            if stays
            else np.bincount(
                presence.members,
                (presence.days > presence.starts[presence.members])
                & (presence.days <= due[presence.members]),
            )
            > 0
        )
        remark = (
            "Those who came too recently to tell are left out."
            if (base & (due > end)).any()
            else None
        )
        return (
            base & (due <= end),
            kept,
            (who, f"{'stayed' if stays else 'came back within'} {counting(months, 'month')}"),
            remark,
        )
    if then and (stays or then != first):
        remark = (
            None
            if stays or time.is_finished(then)
            else f"{then.name} is not finished, so more may still come back."
        )
        return (
            base,
            presence.during(then, "end"),
            (
                who,
                f"were still there at the end of {then.name}"
                if stays
                else f"came back in {then.name}",
            ),
            remark,
        )
    if stays:
        until = first if first and not is_new else span_of(time.today.to_period("D"))
        return (
            base,
            presence.during(until, "end"),
            (who, f"were still there at the end of {until.name}"),
            None,
        )
    since = (
        presence.starts[presence.members] if is_new or not first else _day_number(first.last_day)
    )
    return (
        base,
        np.bincount(presence.members, presence.days > since) > 0,
        (who, "came back later"),
        None,
    )

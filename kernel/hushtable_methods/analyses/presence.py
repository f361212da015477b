"""When each member was there, and who of one period's members was there later."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.grouping import NO_LABEL, grouping_of
from hushtable_methods.analyses.periods import Span, span_of, spans_meant
from hushtable_methods.analyses.timeline import Timeline
from hushtable_methods.cells import MisfitError, counting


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
        """The last day that the table knows of.

        A list of who has left is taken to hold until today, unless it has long stood still.
        """
        if self.ends is None:
            return day_number(self.time.covered.last_day)
        today = day_number(self.time.today)
        latest = max(self.starts.max(), self.ends[self.ends <= today].max(initial=0))
        return today if 0 <= today - latest < 365 else int(latest)

    def during(self, span: Span, at_its: str = "") -> Any:
        """Which members were there in a span.

        Of those who stay, `at_its` "start" or "end" asks who was there on that day.
        """
        first, last = day_number(span.start), day_number(span.last_day)
        if self.ends is not None:
            day = first if at_its == "start" else last + 1
            return (self.starts <= min(day, last)) & (self.ends >= day)
        seen = np.zeros(len(self.starts), bool)
        seen[self.members[(self.days >= first) & (self.days <= last)]] = True
        return seen


def day_number(day: pd.Timestamp) -> int:
    return day.to_period("D").ordinal


def presence_in(table: pd.DataFrame, time: Timeline, who: str, left: str) -> Presence:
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


def followed(
    presence: Presence, among: str, cohort: str, later: str, months: int, end: int
) -> tuple[Any, Any, tuple[str, str], str | None]:
    """Follow a group: who is in it, who is kept, words for both, and a remark."""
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
        came = (presence.starts >= day_number(first.start)) & (
            presence.starts < day_number(first.end)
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
        began = pd.DatetimeIndex(presence.starts.astype("datetime64[D]"))
        ahead = began + pd.DateOffset(months=min(months, 1_200))
        due = ahead.to_numpy("datetime64[D]").astype(np.int64)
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
    since = presence.starts[presence.members] if is_new or not first else day_number(first.last_day)
    return (
        base,
        np.bincount(presence.members, presence.days > since) > 0,
        (who, "came back later"),
        None,
    )

"""The two things that a change lies between: two periods, or a plan and what came of it."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.periods import Span
from hushtable_methods.analyses.timeline import Timeline, timeline_of
from hushtable_methods.cells import MisfitError, TooLittleError

THE_PLAN = "plan"
A_YEAR_BEFORE = "a year before"
_YEAR_WORDS = (A_YEAR_BEFORE, "last year")


@dataclass(frozen=True)
class TwoSides:
    """The two sides of a change.

    For each of the `rows`, its figure on each side. It is empty where the row is not on that side.
    """

    rows: pd.DataFrame
    old: Any
    new: Any
    old_name: str
    new_name: str
    date: str = ""
    remarks: tuple[str | None, ...] = ()


def between_periods(
    table: pd.DataFrame, figures: Any, time: Timeline, period: str, against: str
) -> TwoSides:
    early, late = two_spans(time, period, against)
    remark = None
    if not period and time.covered.end > late.end:
        remark = f"The rows after {late.name} are left out, since their period is not finished."
    elif not time.is_finished(late) and time.grain in ("day", "week"):
        # Half a month beside a whole one would always look like a fall.
        remark = f"{late.name} is not finished, so the same days of both periods are compared."
        late = Span(late.start, time.covered.end)
        early = Span(early.start, min(early.end, early.start + (late.end - late.start)))
    elif not time.is_finished(late) and (done := _months_done(time, late)):
        remark = f"{late.name} is not finished, so the same months of both periods are compared."
        early, late = (
            Span(early.start, min(early.end, early.start + done)),
            Span(late.start, late.start + done),
        )
    elif not time.is_finished(late):
        remark = f"{late.name} is not finished, so its figure may still grow."
    elif not time.is_begun(early):
        remark = f"The rows begin after the start of {early.name}, so its figure may be short."
    before, after = time.within(early), time.within(late)
    if early.end <= time.covered.start or not (before | after).any():
        raise TooLittleError(f"There are no rows for {early.name}, to compare {late.name} with.")
    kept = np.flatnonzero(before | after)
    old, new = (np.where(side[kept], figures[kept], np.nan) for side in (before, after))
    remarks = (remark, time.remark)
    return TwoSides(table.take(kept), old, new, early.name, late.name, time.column, remarks)


def _months_done(time: Timeline, span: Span) -> pd.DateOffset | None:
    """How far into it the finished months or quarters reach, if each date stands for one."""
    if time.grain not in ("month", "quarter"):
        return None
    months = Span(span.start, time.latest(time.grain).end).months
    return pd.DateOffset(months=months) if months > 0 else None


def against_plan(
    table: pd.DataFrame, figures: Any, planned: Any, date: str, period: str
) -> TwoSides:
    """The two sides of a gap to a plan.

    Rows that have no figure yet are still to come, and are no shortfall.
    """
    kept, name = ~np.isnan(figures), "Actual"
    if period:
        time = timeline_of(table, date)
        span = time.meant(period)[0]
        kept, name, date = kept & time.within(span), f"Actual in {span.name}", time.column
    if not kept.any():
        raise MisfitError("There are no actual figures to compare with the plan.")
    waiting = not period and (np.isnan(figures) & ~np.isnan(planned)).any()
    remark = "Rows that have a plan and no actual figure are left out." if waiting else None
    return TwoSides(table[kept], planned[kept], figures[kept], "Plan", name, date, (remark,))


def two_spans(time: Timeline, period: str, against: str) -> tuple[Span, Span]:
    """The two spans to compare, in the order of time.

    Of months without a year, it takes the latest two that are nearest each other.
    """
    lates = time.meant(period) if period else [_latest_span(time)]
    late = lates[0]
    if against.lower() in _YEAR_WORDS:
        return late.moved(-12), late
    if not against:
        is_part_year = period.lower() == "year to date"
        return late.moved(-12) if is_part_year else late.previous(), late
    earlies = time.meant(against)
    if earlies[0].months == 12 and (late.months or 1) < 12:
        years = earlies[0].start.year - late.start.year
        return late.moved(12 * years) if years < 0 else late.previous(), late
    apart = [
        (a, b) if a.start < b.start else (b, a)
        for b, a in product(lates, earlies)
        if a.end <= b.start or b.end <= a.start
    ]
    if not apart:
        return late.previous(), late
    return min(apart, key=lambda pair: round((pair[1].start - pair[0].start).days / 28))


def _latest_span(time: Timeline) -> Span:
    days = (time.covered.end - time.covered.start).days
    finest = "month" if days >= 56 else "week" if days >= 14 or time.grain == "week" else "day"
    return time.latest(time.grain if time.grain in ("month", "quarter", "year") else finest)

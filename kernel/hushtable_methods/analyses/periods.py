"""Spans of time: their names, and the span that a label or an argument such as "last month" means."""

import re
from dataclasses import dataclass

import pandas as pd

from hushtable_methods.analyses.period_labels import (
    SPLIT_YEAR_PATTERN,
    months_among,
    months_in,
    split_year_in,
)
from hushtable_methods.analyses.saying import day_in_words
from hushtable_methods.cells import MisfitError

FREQUENCY_OF = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
# Months that are written without a year are put in this one, which is never shown.
NO_YEAR = 1804
_FROM_NOW = re.compile(rf"(this|last|next) (?:(\d{{1,3}}) )?({'|'.join(FREQUENCY_OF)})s?")
_TO_DATE = re.compile(r"(month|quarter|year) to date")


@dataclass(frozen=True)
class Span:
    """The time from `start` up to, and without, `end`."""

    start: pd.Timestamp
    end: pd.Timestamp

    @property
    def last_day(self) -> pd.Timestamp:
        return self.end - pd.Timedelta(days=1)

    @property
    def months(self) -> int:
        """How many months it is; 0 unless it is whole months."""
        whole = self.start.day == self.end.day == 1
        return (self.end.to_period("M") - self.start.to_period("M")).n if whole else 0

    @property
    def name(self) -> str:
        first, last, months = self.start, self.last_day, self.months
        year = f" {last.year}" if last.year >= 1900 else ""
        if not months:
            ends = [day_in_words(first), day_in_words(last)]
            same_month = (first.year, first.month) == (last.year, last.month)
            return (
                ends[0] if first == last else f"{first.day if same_month else ends[0]} to {ends[1]}"
            )
        if months == 1:
            return first.month_name() + year
        if year and months in (3, 6, 12) and (first.month - 1) % months == 0:
            part = f"{'Q' if months == 3 else 'H'}{(first.month - 1) // months + 1}"
            return year.strip() if months == 12 else part + year
        earlier = f" {first.year}" if year and first.year != last.year else ""
        return f"{first.month_name()}{earlier} to {last.month_name()}{year}"

    def moved(self, months: int) -> "Span":
        offset = pd.DateOffset(months=months)
        return Span(self.start + offset, self.end + offset)

    def previous(self) -> "Span":
        if self.months:
            return self.moved(-self.months)
        return Span(self.start - (self.end - self.start), self.start)


def span_of(first: pd.Period, last: pd.Period | None = None) -> Span:
    return Span(first.start_time, ((last or first) + 1).start_time)


def months_from(year: int, month: int, count: int) -> Span:
    start = pd.Timestamp(year, month, 1)
    return Span(start, start + pd.DateOffset(months=count))


def spans_among(texts: list[str], first_year: int = NO_YEAR) -> list[Span | None]:
    """The span of each label. Months without a year run on into the next, as April to March does."""
    spans: list[Span | None] = []
    year, before = first_year, 0
    for read in months_among(texts):
        if read and read.length < 12:
            year += read.first < before
            before = read.first
        spans.append(read and months_from(read.year or year, read.first, read.length))
    return spans


def spans_meant(
    period: str, now: pd.Timestamp, years: range, year_start: int | None = None
) -> list[Span]:
    """Every span that an argument may mean, latest first.

    One without a year may be in any of the `years`. `year_start` is the month in which a split year
    such as 2024/25 starts, if the table shows that.
    """
    text = " ".join(period.lower().split())
    if found := _TO_DATE.fullmatch(text):
        start = now.to_period(FREQUENCY_OF[found[1]]).start_time
        return [Span(start, now + pd.Timedelta(days=1))]
    if found := _FROM_NOW.fullmatch(text):
        this, count = now.to_period(FREQUENCY_OF[found[3]]), max(int(found[2] or 1), 1)
        ends = {"this": (0, 0), "last": (-count, -1), "next": (1, count)}[found[1]]
        return [span_of(this + ends[0], this + ends[1])]
    first, to, last = text.partition(" to ")
    if to:
        starts = spans_meant(first, now, range(years.start - 1, years.stop), year_start)
        ends_ = spans_meant(last, now, years, year_start)
        latest = [(next((s for s in starts if s.start <= e.start), None), e) for e in ends_]
        ranges = [Span(begin.start, end.end) for begin, end in latest if begin]
        if ranges:
            return ranges[-1:] if len(starts) == 1 else ranges
    elif re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        if pd.notna(day := pd.to_datetime(text, errors="coerce")):
            return [span_of(day.to_period("D"))]
    elif re.fullmatch(SPLIT_YEAR_PATTERN, text) and (year := split_year_in(text, bool(year_start))):
        if year_start:
            return [months_from(year, year_start, 12)]
        raise MisfitError(
            f"The table does not say in which month {period} starts. Name the months, as in April {year} to March {year + 1}."
        )
    elif read := months_in(text):
        possible = [read.year] if read.year else years[::-1]
        return [months_from(year, read.first, read.length) for year in possible]
    raise MisfitError(
        f"“{period[:60]}” is no period. Write it like March, Q2 2025, last month or January to June."
    )

"""When a table's rows happened: its dates, how fine they are, and which periods they cover."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.period_labels import months_among, months_in, year_start_among
from hushtable_methods.analyses.periods import (
    FREQUENCY_OF,
    NO_YEAR,
    Span,
    months_from,
    span_of,
    spans_among,
    spans_meant,
)
from hushtable_methods.cells import Cells, MisfitError, TooLittleError, as_text, counting, kind_of
from hushtable_methods.formulas.evaluating import rows_where

MAX_PERIOD_TEXTS = 1_200
# Records may pause for this long at most, and the period still count as finished.
MAX_PAUSE_DAYS = 10
_SIDE_DATE = re.compile(r"(?i)due|birth|dob|expir|end|left|leav|ship|deliver|updated|modified")
_YEAR_NAME = re.compile(r"(?i)year|\byr\b|\bfy\b")
_MONTH_NAME = re.compile(r"(?i)month|period")


@dataclass(frozen=True)
class Timeline:
    """When each row of a table happened.

    Row by row, `places` point into the different `days`, and a row without a date has -1.
    `year_start` is set if the table goes by split years such as 2024/25: the month that they start in.
    """

    column: str
    places: Any
    days: pd.DatetimeIndex
    today: pd.Timestamp
    year_start: int | None = None

    @cached_property
    def _gaps(self) -> Any:
        return np.diff(np.unique(self.days.to_numpy("datetime64[D]"))).astype(int)

    @cached_property
    def grain(self) -> str:
        """What one date stands for."""
        if len(gaps := self._gaps):
            for name, least in (("year", 364), ("quarter", 84), ("month", 25)):
                if gaps.min() >= least:
                    return name
        return "week" if len(gaps) > 2 and not (gaps % 7).any() else "day"

    @cached_property
    def covered(self) -> Span:
        """The span that the records cover.

        A date that stands for the month of today covers only so much of it.
        """
        ends = (
            day.to_period(FREQUENCY_OF[self.grain]) for day in (self.days.min(), self.days.max())
        )
        whole = span_of(*ends)
        running = self.grain != "day" and self.days.max() <= self.today < whole.last_day
        return Span(whole.start, self.today + pd.Timedelta(days=1)) if running else whole

    @cached_property
    def _pause(self) -> pd.Timedelta:
        usual = np.quantile(self._gaps, 0.99) if self.grain == "day" and len(self._gaps) else 1
        return pd.Timedelta(days=min(np.ceil(usual) - 1, MAX_PAUSE_DAYS))

    @property
    def is_series(self) -> bool:
        """Whether it has one row for each period, and is no list of things that happened."""
        is_steady = (
            self.grain != "day"
            or len(self.days) > 0.6 * (self.covered.end - self.covered.start).days
        )
        return is_steady and len(self.days) == (self.places >= 0).sum()

    @property
    def years(self) -> range:
        return range(self.covered.start.year, self.covered.last_day.year + 1)

    @property
    def undated_rows(self) -> int:
        return int((self.places < 0).sum())

    @property
    def remark(self) -> str | None:
        remarks = []
        if self.undated_rows:
            remarks.append(f"Left out: {counting(self.undated_rows, 'row')} with no {self.column}.")
        if self.year_start == 1:
            last = self.days.max().year
            remarks.append(
                f"Each year is named after its start, so {last} is {last}/{(last + 1) % 100:02}."
            )
        return " ".join(remarks) or None

    def is_finished(self, span: Span) -> bool:
        """Whether the records reach the end of a span.

        A day or two may be missing from a quarter, where they make no difference.
        """
        return span.end - self.covered.end <= max(self._pause, (span.end - span.start) / 40)

    def is_begun(self, span: Span) -> bool:
        """Whether the records were kept from its start. The first of a month is often a holiday."""
        holiday = pd.Timedelta(days=1 if span.months else 0)
        return self.covered.start - span.start <= self._pause + holiday

    def within(self, span: Span) -> Any:
        return np.append(self._days_within(span), False)[self.places]

    def ordinals(self, grain: str) -> Any:
        """Each row's period, as pandas numbers them. Only dated rows have a true one."""
        return self.days.to_period(FREQUENCY_OF[grain]).asi8[self.places]

    def latest(self, grain: str) -> Span:
        """The last finished one."""
        last = span_of(self.days.max().to_period(FREQUENCY_OF[grain]))
        return last if self.is_finished(last) else last.previous()

    def meant(self, period: str) -> list[Span]:
        """The spans with rows that a period may mean, latest first.

        "Last month" of an old file counts from where it ends.
        """
        for now in (self.today, self.covered.end, self.covered.last_day):
            spans = [
                s
                for s in spans_meant(period, now, self.years, self.year_start)
                if self._days_within(s).any()
            ]
            if spans:
                return spans
        raise TooLittleError(f"There are no rows for {period}. They cover {self.covered.name}.")

    def _days_within(self, span: Span) -> Any:
        return (self.days >= span.start) & (self.days < span.end)


def today_for(table: pd.DataFrame) -> pd.Timestamp:
    return pd.Timestamp(table.attrs.get("today") or pd.Timestamp.today()).normalize()


def time_columns(table: pd.DataFrame) -> list[str]:
    """The columns of dates or periods, likeliest first.

    The day on which a thing happened comes before one on which it falls due.
    """
    head = table.head(5_000)
    dates = [str(name) for name, cells in head.items() if kind_of(cells) == "date"]
    dates.sort(key=lambda name: (head[name].isna().mean() > 0.2, bool(_SIDE_DATE.search(name))))
    others = [str(name) for name, cells in head.items() if _holds_periods(cells)]
    return dates + sorted(others, key=lambda name: bool(_YEAR_NAME.search(name)))


def timeline_of(table: pd.DataFrame, column: str = "", where: str = "") -> Timeline:
    """The timeline of the rows `where` a condition holds.

    All rows say how far the records go: a few say little of that.
    """
    if not (column := column or next(iter(time_columns(table)), "")):
        raise MisfitError("This needs a column of dates or periods, and the table has none.")
    cells, year_start = table[column], None
    if kind_of(cells) == "date":
        local = cells.dt.tz_localize(None) if getattr(cells.dtype, "tz", None) else cells
        places, days = pd.factorize(local.to_numpy("datetime64[us]").astype("datetime64[D]"))
    else:
        places, days, year_start = _periods_as_days(table, cells)
    if not len(days):
        raise MisfitError(f"“{column}” holds no dates or periods.")
    places = places[rows_where(table, where)] if where else places
    return Timeline(
        column, places, pd.DatetimeIndex(days).as_unit("us"), today_for(table), year_start
    )


def periods_across(table: pd.DataFrame) -> dict[str, Span]:
    """Columns of figures that are headed by periods. Totals among them are left out."""
    names = [str(n) for n, c in table.items() if kind_of(c) == "number" or not c.notna().any()]
    lengths = {
        name: read.length for name, read in zip(names, months_among(names), strict=True) if read
    }
    finest = [name for name in lengths if lengths[name] == min(lengths.values())]
    spans = {name: span for name, span in zip(finest, spans_among(finest), strict=True) if span}
    return spans if len(spans) > 1 else {}


def with_periods_down(table: pd.DataFrame, amount: str) -> pd.DataFrame:
    """Give a table with months across the top a row for each, as Period and Amount."""
    across = {} if amount else periods_across(table)
    if not across or len({span.start for span in across.values()}) < len(across):
        return table
    kept = [name for name, cells in table.items() if kind_of(cells) == "text"]
    long = table[kept].take(np.tile(np.arange(len(table)), len(across))).reset_index(drop=True)
    starts = pd.DatetimeIndex([span.start for span in across.values()])
    # A date would no longer show that its year is a split one.
    periods = pd.Index(list(across)) if year_start_among(list(across)) else starts
    long["Period"] = periods.repeat(len(table))
    long["Amount"] = table[list(across)].to_numpy("float64", na_value=np.nan).ravel("F")
    unit = table.attrs.get("units", {}).get(next(iter(across)))
    long.attrs = table.attrs | {"units": {"Amount": unit}}
    return long.dropna(subset=["Amount"])


def _holds_periods(cells: Cells) -> bool:
    name, kind = str(cells.name), kind_of(cells)
    if kind != "text" and not (
        kind == "number" and (_YEAR_NAME.search(name) or _MONTH_NAME.search(name))
    ):
        return False
    first = cells.dropna().head(20)
    texts = list(map(str, first) if kind == "text" else _period_texts(first))
    return bool(texts) and all(len(text) < 40 and months_in(text) for text in texts)


def _period_texts(cells: Cells) -> Cells:
    """Months may be numbered."""
    if kind_of(cells) == "number" and cells.dropna().isin(range(1, 13)).all():
        names = {n: months_from(NO_YEAR, n, 1).name for n in range(1, 13)}
        return cells.map(names) if _MONTH_NAME.search(str(cells.name)) else as_text(cells)
    return as_text(cells)


def _periods_as_days(table: pd.DataFrame, cells: Cells) -> tuple[Any, Any, int | None]:
    """A timeline's `places`, `days` and `year_start`. Months may have their year in another column."""
    texts = _period_texts(cells)
    years = [n for n in time_columns(table) if _YEAR_NAME.search(n) and n != cells.name]
    if years and kind_of(table[years[0]]) != "date":
        texts = texts + " " + as_text(table[years[0]])
    places, distinct = pd.factorize(texts)
    if len(distinct) > MAX_PERIOD_TEXTS:
        raise MisfitError(f"“{cells.name}” holds no dates. Change its type first.")
    spans, year_start = spans_among(list(distinct)), year_start_among(list(distinct))
    # Only months that follow each other run on into another year; shuffled ones stay in one.
    if not year_start and any(a and b and a.end != b.start for a, b in pairwise(spans)):
        spans = [spans_among([text])[0] for text in distinct]
    moved, days = pd.factorize(pd.DatetimeIndex([span and span.start for span in spans]))
    return np.append(moved, -1)[places], days, year_start

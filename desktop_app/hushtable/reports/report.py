"""What a report holds. It never changes: each edit gives a new one."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import Struct

from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart, spoken
from hushtable.computation.words import listed
from hushtable.reports.shape import Shape

Latest = Literal["month", "quarter", "year"]
Show = Literal["all", "result", "chart"]


class RowFilter(Struct, frozen=True):
    """A filter on the rows behind a whole report.

    Rows in which `column` is one of `values`, or lies from `since` to `until`, both included. The
    `latest` period is that of the column's last date, so it moves on with next month's file.
    """

    column: str
    values: tuple[str, ...] = ()
    since: dt.date | None = None
    until: dt.date | None = None
    latest: Latest | None = None

    @property
    def is_period(self) -> bool:
        return not self.values

    @property
    def words(self) -> str:
        name = spoken(self.column)
        if self.values:
            return f"{name}: {listed(self.values)}"
        if self.latest:
            return f"{name}: the latest {self.latest}"
        ends = (("from", self.since), ("to", self.until))
        return " ".join([name, *(f"{word} {day.day} {day:%b %Y}" for word, day in ends if day)])


@dataclass(frozen=True, eq=False)
class Words:
    """A heading, or text that may quote figures as `quoting.py` writes them."""

    key: int
    text: str
    is_heading: bool = False
    drafted: bool = False


@dataclass(frozen=True, eq=False)
class Narrowed:
    """A result on the rows that `filters` leave. `remarks` say where those could not apply."""

    filters: tuple[RowFilter, ...]
    answer: Answer
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Result:
    """An answer, on all rows. With `trouble` it no longer fits the data, and shows no figure."""

    key: int
    title: str
    answer: Answer
    shape: Shape = field(default_factory=Shape)
    show: Show = "all"
    narrowed: Narrowed | None = None
    trouble: str = ""

    @property
    def lead(self) -> str:
        """Its title, as it stands before something that is said of it."""
        return self.title if self.title.endswith("?") else f"{self.title}:"

    @property
    def shown(self) -> Answer:
        """The answer to show: a failed one, with the reason, if there is no true figure."""
        if self.trouble:
            return Answer(self.answer.question, "failed", self.trouble)
        return self.narrowed.answer if self.narrowed else self.answer

    @property
    def chart(self) -> Chart | None:
        return None if self.show == "result" else self.shown.chart

    @property
    def remarks(self) -> tuple[str, ...]:
        return self.narrowed.remarks if self.narrowed and not self.trouble else ()

    def is_under(self, filters: tuple[RowFilter, ...]) -> bool:
        return (self.narrowed.filters if self.narrowed else ()) == filters


Item = Words | Result


@dataclass(frozen=True)
class Report:
    """A title, words and results, and the filters that hold for all of them.

    Keys are never used twice, or a quoted figure could come from the wrong result.
    """

    title: str = ""
    items: tuple[Item, ...] = ()
    filters: tuple[RowFilter, ...] = ()
    next_key: int = 1

    @property
    def results(self) -> list[Result]:
        return [item for item in self.items if isinstance(item, Result)]

    @property
    def is_filtered_through(self) -> bool:
        return all(result.is_under(self.filters) for result in self.results)

    def item(self, key: int) -> Item | None:
        return next((item for item in self.items if item.key == key), None)

    def holding(self, answer: Answer) -> list[Result]:
        """The results that hold this answer.

        By question and code, since a saved workspace has its own copy of each.
        """
        own = (answer.question, answer.code)
        return [each for each in self.results if (each.answer.question, each.answer.code) == own]

    def adding(self, item: Item, place: int | None = None) -> "Report":
        """Add an item under the next key, at the end unless it has a `place`."""
        items = list(self.items)
        items.insert(len(items) if place is None else place, replace(item, key=self.next_key))
        return replace(self, items=tuple(items), next_key=self.next_key + 1)

    def changing(self, *changed: Item) -> "Report":
        """Put each item in the place of the one with its key, if that is still here."""
        by_key = {item.key: item for item in changed}
        return replace(self, items=tuple(by_key.get(item.key, item) for item in self.items))

    def recoded(self, change: Callable[[Answer], Answer]) -> "Report":
        """Change the code of every answer in the report, in a way that alters no figure."""

        def recoded(result: Result) -> Result:
            own = result.narrowed and replace(
                result.narrowed, answer=change(result.narrowed.answer)
            )
            return replace(result, answer=change(result.answer), narrowed=own)

        return self.changing(*map(recoded, self.results))

    def without(self, key: int) -> "Report":
        return replace(self, items=tuple(item for item in self.items if item.key != key))

    def moving(self, key: int, places: int) -> "Report":
        items = list(self.items)
        start = [item.key for item in items].index(key)
        items.insert(max(0, start + places), items.pop(start))
        return replace(self, items=tuple(items))


def answer_of(chart: Chart) -> Answer:
    """A chart by itself, as if it had been asked for."""
    # One that cannot be drawn from rows is a result's own, and its code is run as any other.
    text = f"{chart.title}." if chart.selection else ""
    return Answer(chart.title, "answered", text, code=chart.code, chart=chart)


def chart_result(chart: Chart) -> Result:
    return Result(0, chart.title, answer_of(chart), show="chart")

"""A chart is a small spec and the data that the kernel computed for it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pyarrow as pa

from hushtable.charts.look import Look
from hushtable.sources.profile import Column, type_of

Mark = Literal[
    "bar",
    "line",
    "area",
    "scatter",
    "histogram",
    "box",
    "heatmap",
    "pie",
    "combo",
    "waterfall",
    "band",
]
Aggregate = Literal["sum", "mean", "median", "min", "max", "count", "nunique"]
Period = Literal["day", "week", "month", "quarter", "year"]

AGGREGATES: dict[Aggregate, str] = {
    "sum": "Total", "mean": "Average", "median": "Median", "min": "Lowest", "max": "Highest",
    "count": "Number of", "nunique": "Number of different",
}  # fmt: skip
# A number with no more values than this, such as a grade or a size, also serves as a category.
FEW_STEPS = 12
# These show figures that an analysis worked out, and cannot be drawn from a table's rows.
GIVEN_MARKS: tuple[Mark, ...] = ("waterfall", "band")
_FIGURE_COUNTS: dict[Mark, int] = {"histogram": 2, "box": 5, "combo": 2, "band": 4}


def spoken(name: str) -> str:
    """A column's name as people would write it: unit_price and unitPrice are "unit price"."""
    words = re.sub(r"_+", " ", name).strip() or name
    if not re.fullmatch(r"[A-Za-z][a-z]{2,}([A-Z][a-z]+)*([A-Z]{2,})?", words):
        return words
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", words)
    return " ".join(
        part.lower() if words[0].islower() and part.istitle() else part for part in parts
    )


def capitalised(text: str) -> str:
    """Start a text with a capital. A first word with its own capitals, such as pH, stays."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


class ChartError(Exception):
    """A chart cannot be drawn. The message says why."""


@dataclass(frozen=True)
class ChartSpec:
    """What a chart shows: its mark, its columns, and how they are measured.

    Fields name the source's columns. `y` is None for a count of rows. A heat map has `x` across and
    `color` down. A negative `top` keeps the lowest. A "combo" has `y` as bars, and `line` on a
    second axis.
    """

    mark: Mark
    x: str
    y: str | None = None
    aggregate: Aggregate | None = None
    color: str | None = None
    facet: str | None = None
    period: Period | None = None
    top: int | None = None
    trend: bool = False
    stacked: bool = False
    line: str | None = None
    line_aggregate: Aggregate | None = None

    @property
    def fields(self) -> list[str]:
        return [name for name in (self.x, self.y, self.color, self.facet, self.line) if name]

    @property
    def has_axes(self) -> bool:
        """Whether figures are read off an axis."""
        return self.mark not in ("pie", "heatmap")

    @property
    def can_be_sorted(self) -> bool:
        return self.mark in ("bar", "combo", "box", "pie")

    @property
    def measure(self) -> str:
        return capitalised(self._measure)

    @property
    def of_line(self) -> "ChartSpec":
        """The second axis as a chart of its own."""
        return ChartSpec("line", self.x, self.line, self.line_aggregate, period=self.period)

    @property
    def title(self) -> str:
        x, y = spoken(self.x), spoken(self.y or "")
        splits = "".join(f" and {spoken(name)}" for name in (self.color, self.facet) if name)
        if self.mark in ("histogram", "scatter"):
            lead = f"Distribution of {x}" if self.mark == "histogram" else f"{y} against {x}"
            return capitalised(lead + splits.replace(" and ", ", by ", 1))
        if self.top:
            return f"{'Top' if self.top > 0 else 'Bottom'} {abs(self.top)} {x} by {self._measure}"
        lead = f"Spread of {y}" if self.mark == "box" else self.measure
        lead += f" and {self.of_line._measure}" if self.line else ""
        return f"{lead} by {self.period or x}{splits}"

    @property
    def _measure(self) -> str:
        if self.y is None:
            return "number of rows"
        how, y = AGGREGATES[self.aggregate].lower() if self.aggregate else "", spoken(self.y)
        return f"{how} {y}" if how and f" {how} " not in f" {y} ".lower() else y


@dataclass(frozen=True)
class Chart:
    """A spec with its data, its titles, and the code that gave the data.

    `data` is in long form: x, then colour and facet if any, then the figures.

    Most marks have one figure. A histogram has a bin's upper edge and its count; a box its five; a
    combo the bars and the line; a band the actual, forecast, low and high, with gaps where one has
    no value. A waterfall's rows keep their order, and the first and the last are totals.

    `selection` is code whose value is the rows drawn from, and `columns` are theirs: with those a
    changed spec is drawn without the model. `why` says what makes a suggestion worth a look.
    `title` is what is shown; where that is the person's own, `plain_title` is the program's.
    """

    spec: ChartSpec
    title: str
    data: pa.Table
    code: str
    selection: str | None = None
    columns: Mapping[str, Column] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    y_label: str | None = None
    y_unit: str | None = None
    by: Literal["rules", "model", "person"] = "rules"
    why: str = ""
    line_unit: str | None = None
    look: Look = Look()  # noqa: RUF009 (it is frozen)
    plain_title: str | None = None

    @property
    def scope(self) -> str:
        """Which rows are drawn, as the program's title goes on to say in brackets."""
        parts = (self.plain_title or self.title).split(" (") if self.selection else []
        return " (".join(parts[self.spec.title.count(" (") + 1 :]).removesuffix(")")

    @property
    def label_count(self) -> int:
        return 1 + bool(self.spec.color) + bool(self.spec.facet)

    @property
    def is_sound(self) -> bool:
        """Whether the data has the shape that the mark needs. It came from code, or from a file."""
        figures = self.data.schema.types[self.label_count :]
        count = _FIGURE_COUNTS.get(self.spec.mark, 1)
        numeric = all(type_of(k) in ("number", "boolean") or pa.types.is_null(k) for k in figures)
        splits_fit = self.label_count == 1 or self.spec.mark not in ("combo", *GIVEN_MARKS)
        return (
            numeric
            and splits_fit
            and self.look.is_sound
            and len(figures) == count
            and len(set(self.data.column_names)) == self.data.num_columns
            and self.data.column(0).null_count < self.data.num_rows
        )


def adjusted(before: ChartSpec, **changes: Any) -> ChartSpec:
    """The spec with what the person changed, and with whatever else must then give way."""
    spec = replace(before, **changes)
    if spec.line and (spec.mark == "combo" or spec.line != before.line):
        spec = replace(spec, mark="combo", color=None, facet=None)
    else:
        mark = "bar" if spec.mark == before.mark == "combo" else spec.mark
        spec = replace(spec, mark=mark, line=None)
    if spec.line != before.line or not spec.line:
        spec = replace(spec, line_aggregate=None)
    if spec.mark == "histogram":
        x = spec.y if before.mark != "histogram" and spec.y else spec.x
        return replace(spec, x=x, y=None, aggregate="count", period=None, top=None)
    if spec.mark in ("scatter", "box"):
        return replace(spec, aggregate=None, period=None, top=None)
    if spec.y is None:
        spec = replace(spec, aggregate="count")
    elif before.y is None or (spec.aggregate is None and spec.mark not in ("line", "area")):
        spec = replace(spec, aggregate="sum")
    spec = replace(spec, color=None) if spec.mark == "pie" else spec
    return spec if spec.x == before.x else replace(spec, period=None, top=None)


def is_time(column: Column) -> bool:
    return column.type == "date" or column.is_year


def is_continuous(column: Column) -> bool:
    return column.is_measure and (column.distinct > FEW_STEPS or not column.whole)

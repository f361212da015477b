"""A result's table, with one way of writing each column, and its totals."""

import datetime as dt
import math
import re
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.charts.arranging import period_name
from hushtable.charts.spec import Period, capitalised, spoken
from hushtable.reports.shape import Shape
from hushtable.sources.display import is_label, show_cell, with_unit
from hushtable.sources.options import ColumnType
from hushtable.sources.profile import SHARE, type_of

MAX_DECIMALS = 8
MAX_CELL_CHARS = 400
# Office's files are XML, which has no way to write these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    return _NOT_XML.sub(" ", text)


@dataclass(frozen=True)
class Style:
    """How the cells of one column are written.

    A `plain` number, such as a year or an id, takes no thousands marks. A date that stands for a
    whole `period` is written as that.
    """

    heading: str
    type: ColumnType
    unit: str | None = None
    decimals: int = 0
    plain: bool = False
    period: Period = "day"
    timed: bool = False

    @property
    def is_figure(self) -> bool:
        return self.type in ("number", "duration") and not self.plain

    def text(self, value: Any) -> str:
        if isinstance(value, dt.date):
            if self.period != "day":
                return period_name(value, self.period)
            day = f"{value.day} {value:%b %Y}"
            return f"{day} {value:%H:%M}" if self.timed else day
        if self.type != "number" or self.plain or value is None or not math.isfinite(value):
            return clean(show_cell(value, label=self.plain))
        number, unit = (value * 100, "%") if self.unit == SHARE else (value, self.unit)
        if isinstance(number, int) and not self.decimals:
            return clean(with_unit(f"{number:,}", unit))
        return clean(with_unit(f"{number:z,.{self.decimals}f}", unit))

    @property
    def excel(self) -> str:
        """The same, as a number format."""
        if self.type == "date":
            day = {"month": "mmm yyyy", "year": "yyyy"}.get(self.period, "d mmm yyyy")
            return f"{day} hh:mm" if self.timed else day
        if self.type in ("time", "duration"):
            return "[h]:mm:ss"
        if self.type != "number" or self.plain:
            return "General" if self.type != "number" or self.decimals else "0"
        digits = f"#,##0.{'0' * self.decimals}".rstrip(".")
        if self.unit == SHARE:
            return f"{digits}%"
        unit = self.unit and clean(self.unit).replace('"', "")
        before, _, after = with_unit("\0", unit).partition("\0")
        return "".join(f'"{part}"' if part not in ("", digits) else part for part in (before, digits, after))  # fmt: skip


@dataclass(frozen=True)
class Grid:
    """The first `rows` of `count`. `totals` has a figure or None for each column, or is empty.

    Totals that `are_sums` were added up from the rows; others came with the result.
    """

    rows: pa.Table
    count: int
    styles: tuple[Style, ...]
    totals: tuple[Any, ...] = ()
    are_sums: bool = True

    @property
    def headings(self) -> list[str]:
        return [style.heading for style in self.styles]

    def texts(self, limit: int) -> list[list[str]]:
        columns = (
            [_shortened(style.text(value)) for value in cells[:limit].to_pylist()]
            for style, cells in zip(self.styles, self.rows.columns, strict=True)
        )
        return list(map(list, zip(*columns, strict=True)))

    def total_texts(self, limit: int) -> list[str]:
        """The row of totals as text, if there is one.

        Under a table that was cut short, it says what it covers.
        """
        texts = [style.text(total) for style, total in zip(self.styles, self.totals, strict=False)]
        word = "Total" if self.count <= limit else f"Total of all {self.count:,}"
        return [texts[0] or word, *texts[1:]] if texts else []

    def lines(self, limit: int) -> list[list[str]]:
        """The first rows, and then any totals."""
        return [*self.texts(limit), *filter(None, [self.total_texts(limit)])]

    def extent(self, limit: int) -> str:
        shown = min(limit, self.rows.num_rows)
        return f"The first {shown:,} of {self.count:,} rows." if shown < self.count else ""

    def widths(self, limit: int, most: int = 40) -> list[int]:
        """Each column's width in characters.

        A heading may wrap, and so may a cell that is longer than `most`.
        """
        lines = self.lines(limit)

        def width(place: int, heading: str) -> int:
            # A heading is bold, and so a little wider.
            words = (len(word) + 1 for word in heading.split())
            return max(4, len(heading) // 2, *words, *(len(line[place]) for line in lines))

        return [min(most, width(place, heading)) for place, heading in enumerate(self.headings)]

    def side_by_side(self, limit: int, chars: int) -> list["Grid"]:
        """Split the table into parts that fit a page `chars` wide, each with the first column."""
        widths = [width + 2 for width in self.widths(limit, chars // 4)]
        parts = [[0]]
        for place in range(1, len(widths)):
            if sum(widths[n] for n in parts[-1]) + widths[place] > chars:
                parts.append([0])
            parts[-1].append(place)
        return [self._select(places) for places in parts]

    def _select(self, places: list[int]) -> "Grid":
        return replace(
            self,
            rows=self.rows.select(places),
            styles=tuple(self.styles[n] for n in places),
            totals=tuple(self.totals[n] for n in places if self.totals),
        )


def grid_of(rows: pa.Table, count: int, shape: Shape) -> Grid:
    names = rows.column_names
    styles = tuple(
        style_of(name, cells, shape.units.get(name), name in shape.labels)
        for name, cells in zip(names, rows.columns, strict=True)
    )
    if rows.num_rows < max(count, 2):
        return Grid(rows, count, styles)
    if shape.ends_in_total:
        own = (cells[-1].as_py() if s.is_figure else None for s, cells in zip(styles, rows.columns, strict=True))  # fmt: skip
        return Grid(rows.slice(0, count - 1), count - 1, styles, tuple(own), are_sums=False)
    wanted = set(shape.adds_up if shape.totals is None else ())
    if shape.totals:
        wanted = {n for n, s in zip(names, styles, strict=True) if s.unit not in (SHARE, "%")}
    totals = tuple(
        _sum(rows.column(place)) if place and name in wanted and style.is_figure else None
        for place, (name, style) in enumerate(zip(names, styles, strict=True))
    )
    return Grid(rows, count, styles, totals if any(t is not None for t in totals) else ())


def style_of(
    name: str, cells: pa.ChunkedArray, unit: str | None = None, plain: bool = False
) -> Style:
    heading, kind = clean(capitalised(spoken(name))), type_of(cells.type)
    if kind == "date":
        moments = cells.cast(pa.timestamp("us"), safe=False).drop_null()

        def all_start(period: str) -> bool:
            return bool(pc.all(pc.equal(moments, pc.floor_temporal(moments, unit=period))).as_py())

        monthly = all_start("month") and len(moments.unique()) > 1
        timed = len(moments) > 0 and not all_start("day")
        return Style(heading, kind, period="month" if monthly else "day", timed=timed)
    if kind != "number":
        return Style(heading, kind)
    # The heading may be what says that these are percentages.
    decimals = _decimals(cells, unit or ("%" if "%" in name else None))
    return Style(heading, kind, unit, decimals, plain=(plain or is_label(name)) and not unit)


def _decimals(cells: pa.ChunkedArray, unit: str | None) -> int:
    """None for whole numbers, and otherwise enough to tell small figures apart."""
    numbers = cells.cast(pa.float64(), safe=False)
    numbers = pc.multiply(numbers.filter(pc.is_finite(numbers)), 100 if unit == SHARE else 1)

    def is_rounded(decimals: int) -> bool:
        return bool(pc.all(pc.equal(numbers, pc.round(numbers, decimals))).as_py())

    if not len(numbers) or is_rounded(0):
        return 0
    # Percentages get one, unless they came with two: rounding twice could give a wrong digit.
    least = 1 if unit in (SHARE, "%") and (is_rounded(1) or not is_rounded(2)) else 2
    needed = least - math.floor(math.log10(pc.max(pc.abs(numbers)).as_py()))
    return min(MAX_DECIMALS, max(needed, least))


def _sum(cells: pa.ChunkedArray) -> Any:
    """Arrow's own sum of whole numbers wraps round without a word."""
    if pa.types.is_floating(cells.type):
        return pc.sum(cells.filter(pc.invert(pc.is_nan(cells)))).as_py()
    values = cells.drop_null().to_pylist()
    return sum(values[1:], values[0]) if values else None


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= MAX_CELL_CHARS else f"{text[:MAX_CELL_CHARS]}…"

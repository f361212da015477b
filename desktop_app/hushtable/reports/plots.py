"""A chart as Office has them: a column of categories, and a column for each series."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from hushtable.charts.arranging import Arrangement, Floats, arrange, figure_names, label
from hushtable.charts.data import FREQUENCIES
from hushtable.charts.look import shade
from hushtable.charts.numbers import NumberFormat
from hushtable.charts.spec import Chart
from hushtable.charts.styling import Style as Looks
from hushtable.charts.styling import style_of as looks_of
from hushtable.reports.grid import Grid, clean, style_of
from hushtable.reports.tables import chart_grid

Kind = Literal["bar", "line", "area", "pie", "scatter"]

MAX_CATEGORIES = 400
MAX_POINTS = 4_000
MARKED_POINTS = 24
TARGET_COLOUR = "#1b2430"
_KINDS: dict[str, Kind] = {
    "bar": "bar", "histogram": "bar", "combo": "bar", "line": "line", "band": "line",
    "area": "area", "pie": "pie", "scatter": "scatter",
}  # fmt: skip


@dataclass(frozen=True)
class Trace:
    """One series. A `guide` is no figure of the data: a target, or the edge of a forecast's range.

    `points` has the colours of the bars or slices that have their own, by place.
    """

    kind: Kind
    colour: str
    number_format: str
    points: dict[int, str]
    on_second_axis: bool = False
    is_guide: bool = False


@dataclass(frozen=True)
class Plot:
    """A chart in the form that Excel and PowerPoint take.

    `grid` has the categories and then a column for each of the `traces`.
    """

    grid: Grid
    categories: list[str]
    traces: list[Trace]
    looks: Looks
    axis_formats: tuple[str, str]
    stacked: bool
    touching: bool
    trend: bool

    @property
    def kind(self) -> Kind:
        return self.traces[0].kind

    @property
    def is_mixed(self) -> bool:
        return any(trace.kind != self.kind for trace in self.traces)

    @property
    def sideways(self) -> bool:
        """Whether the bars run sideways. Office cannot lay a line across such bars."""
        return self.looks.sideways and self.kind == "bar" and not self.is_mixed

    @property
    def stands_on_zero(self) -> bool:
        """Whether the axis must start at 0.

        Left to itself, Office cuts off the foot of bars that are much alike.
        """
        figures = (cells.drop_null().to_numpy() for cells in self.grid.rows.columns[1:])
        return self.kind in ("bar", "area") and all((own >= 0).all() for own in figures)

    @property
    def has_legend(self) -> bool:
        return len(self.traces) > 1 or self.kind == "pie"


def plot_of(chart: Chart) -> Plot | None:
    """A chart as Office would draw it. None if it has no chart that shows the same."""
    spec, kind = chart.spec, _KINDS.get(chart.spec.mark)
    if not kind or spec.facet or chart.data.num_rows > MAX_POINTS:
        return None
    if spec.trend and (kind != "scatter" or spec.color):
        return None
    arranged = arrange(chart)
    if not (axis := _axis(chart, arranged)) or not arranged.panels:
        return None
    cells, places = axis
    looks, columns = looks_of(chart, arranged), _columns(chart, arranged, places, len(cells))
    if not columns or (kind == "pie" and any((own < 0).any() for own in columns.values())):
        return None
    if chart.look.target is not None and kind != "pie":
        name = "Target" if "Target" not in columns else "Target line"
        columns[name] = np.full(len(cells), chart.look.target)
    grid = _grid(chart, cells, columns)
    categories = list(map(grid.styles[0].text, cells.to_pylist()))
    formats = (_axis_format(chart, grid, 1), _axis_format(chart, grid, min(2, len(columns))))
    traces = [_trace(chart, arranged, looks, grid, n, categories) for n in range(len(columns))]
    stacked = spec.stacked and kind in ("bar", "area") and bool(spec.color)
    if kind == "area" and any((own < 0).any() for own in columns.values()):
        stacked = False
    return Plot(
        grid, categories, traces, looks, formats, stacked,
        spec.mark == "histogram", spec.trend,
    )  # fmt: skip


def _axis(chart: Chart, arranged: Arrangement) -> tuple[pa.Array, Floats] | None:
    """The categories, and each row's place among them. Office sets categories evenly, so times
    and numbers get one for every step, whether or not it has a figure."""
    spec, x = chart.spec, chart.data.column(0).combine_chunks()
    places = np.full(len(x), np.nan)
    if spec.mark == "scatter":
        return (x, np.arange(len(x), dtype=float)) if arranged.axis == "number" else None
    if arranged.axis == "category":
        for series in arranged.panels.get("", ()):
            places[series.rows] = series.x
        return pa.array(map(clean, arranged.categories), pa.string()), places
    if arranged.axis == "date":
        moments = pd.DatetimeIndex(x.cast(pa.timestamp("us"), safe=False).to_pandas())
        periods = moments.to_period(FREQUENCIES[spec.period or "day"])
        steps = pd.period_range(periods.min(), periods.max()).to_timestamp()
        fits = len(steps) <= MAX_CATEGORIES and (spec.period or moments.dropna().is_normalized)
        found = steps.get_indexer(periods.to_timestamp())
        # A spreadsheet has no format for a quarter.
        is_named = spec.period in ("quarter", "year")
        cells = pa.array([label(chart, 0, step) for step in steps] if is_named else steps)
        return (cells, np.where(found < 0, np.nan, found)) if fits else None
    numbers = x.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    distinct = np.unique(numbers[np.isfinite(numbers)])
    if not len(distinct):
        return None
    step = np.diff(distinct).min() if len(distinct) > 1 else 1
    if spec.mark == "histogram":
        step = chart.data.columns[-2][0].as_py() - numbers[0]
    places = (numbers - distinct[0]) / step
    is_even = np.allclose(places, places.round(), rtol=0, atol=1e-6, equal_nan=True)
    if not is_even or (count := round(np.nanmax(places)) + 1) > MAX_CATEGORIES:
        return None
    edges = (distinct[0] + step * np.arange(count + 1)).round(10).tolist()
    if spec.mark == "histogram" and step != 1:
        names = [label(chart, 0, edge) for edge in edges]
        return pa.array([f"{a}\xa0to\xa0{b}" for a, b in pairwise(names)]), places.round()
    return pa.array(edges[:-1]), places.round()


def _columns(chart: Chart, arranged: Arrangement, places: Floats, count: int) -> dict[str, Floats]:
    """Empty if a series has two figures at one place."""
    columns: dict[str, Floats] = {}
    for series in arranged.panels[""]:
        own = places[series.rows].astype(int)
        if len(set(own)) < len(own):
            return {}
        names = [arranged.series_names[series.number]] if chart.spec.color else figure_names(chart)
        for name, figures in zip(names, series.figures[-len(names) :], strict=True):
            if name in columns:
                return {}
            columns[name] = np.full(count, np.nan)
            columns[name][own] = figures
    return columns


def _grid(chart: Chart, categories: pa.Array, columns: dict[str, Floats]) -> Grid:
    figures = [pa.array(own, from_pandas=True) for own in columns.values()]
    rows = pa.table([categories, *figures], names=[chart.data.column_names[0], *columns])
    units = [chart.y_unit] * len(columns)
    if chart.spec.mark == "combo":
        units[1] = chart.line_unit
    styles = [style_of(rows.column_names[0], rows.column(0), plain=chart.spec.mark != "scatter")]
    for name, cells, unit in zip(columns, rows.columns[1:], units, strict=True):
        styles.append(replace(style_of("", cells, unit), heading=clean(name)))
    totals: tuple[float | None, ...] = ()
    if chart_grid(chart).totals and chart.look.target is None:
        totals = (None, *(float(np.nansum(own)) for own in columns.values()))
    return Grid(rows, rows.num_rows, tuple(styles), totals)


def _axis_format(chart: Chart, grid: Grid, place: int) -> str:
    """With decimals only where ticks would be alike without them."""
    style = grid.styles[place]
    sizes = np.abs(grid.rows.column(place).drop_null().to_numpy())
    largest = sizes.max(initial=0) * (100 if style.excel.endswith("%") else 1)
    decimals = 0 if largest >= 10 else max(1, style.decimals - 1)
    numbers = chart.look.numbers if place == 1 else NumberFormat()
    return numbers.excel(style.unit, decimals if numbers.scale in (None, "full", "percent") else 1)


def _trace(
    chart: Chart, arranged: Arrangement, looks: Looks, grid: Grid, place: int, names: list[str]
) -> Trace:
    mark, style = chart.spec.mark, grid.styles[place + 1]
    kind, written = _KINDS[mark], _label_format(chart, grid, place + 1)
    if chart.look.target is not None and place + 2 == len(grid.styles) and kind != "pie":
        return Trace(
            kind if kind == "scatter" else "line", TARGET_COLOUR, written, {}, is_guide=True
        )
    if kind == "pie":
        return Trace(kind, "#ffffff", written, dict(enumerate(map(shade, looks.colours))))
    if mark == "combo" and place:
        return Trace("line", shade(looks.colours[1]), style.excel, {}, on_second_axis=True)
    if mark == "band":
        return Trace(kind, shade(looks.colours[min(place, 1)]), written, {}, is_guide=place > 1)
    colour = looks.colours[arranged.panels[""][place].number]
    own = {n: shade(looks.bar_colours[name]) for n, name in enumerate(names) if name in looks.bar_colours}  # fmt: skip
    return Trace(kind, shade(colour), written, own)


def _label_format(chart: Chart, grid: Grid, place: int) -> str:
    style, numbers = grid.styles[place], chart.look.numbers
    sizes = np.abs(grid.rows.column(place).drop_null().to_numpy())
    if numbers.scale in ("thousands", "millions"):
        return numbers.excel(style.unit, 1)
    return numbers.excel(style.unit, 0 if sizes.max(initial=0) >= 1000 else style.decimals)

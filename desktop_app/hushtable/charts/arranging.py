"""A chart's data in panels and series, with a place on the axis for every value."""

import datetime as dt
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hushtable.charts.data import OTHER
from hushtable.charts.look import Sort
from hushtable.charts.orders import own_order
from hushtable.charts.spec import FEW_STEPS, Chart, Period, capitalised, spoken
from hushtable.sources.display import is_label, show_cell
from hushtable.sources.profile import type_of

Floats = NDArray[np.float64]
Places = NDArray[np.int64]

PERIOD_DAYS: dict[Period, float] = {
    "day": 1,
    "week": 7,
    "month": 30.4,
    "quarter": 91.3,
    "year": 365.2,
}
_BOX_FIGURES = ("Lowest", "A quarter are below", "Median", "A quarter are above", "Highest")


@dataclass(frozen=True)
class Series:
    """The marks of one colour in one panel.

    `number` picks its colour, and `rows` are its rows of the chart's data.
    """

    number: int
    rows: Places
    x: Floats
    figures: list[Floats]

    @property
    def y(self) -> Floats:
        return self.figures[-1]


@dataclass(frozen=True)
class Arrangement:
    """A chart's data, set out in panels and series along an axis.

    Categories stand at 0, 1, 2. Dates count in days from `origin`, to keep their digits in SVG.
    `ranked` categories may run down the page: they are neither times nor numbers.
    """

    axis: Literal["category", "date", "number"]
    categories: list[str]
    origin: np.datetime64
    series_names: list[str]
    panels: dict[str, list[Series]]
    ranked: bool


def arrange(chart: Chart) -> Arrangement:
    spec, data = chart.spec, chart.data
    x, origin = data.column(0), np.datetime64(0, "D")
    categories: list[str] = []
    figures = [_floats(cells) for cells in data.columns[chart.label_count :]]
    axis, ranked = _axis_kind(chart), False
    if spec.mark == "waterfall":
        categories = [label(chart, 0, value) for value in x.to_pylist()]
        places, ranked = np.arange(data.num_rows, dtype=float), True
    elif axis == "category":
        sizes = figures[{"box": 2, "combo": 0}.get(spec.mark, -1)]
        categories, numbers = _categories(chart, 0, sizes)
        places = numbers.astype(float)
        is_short = max(map(len, categories)) <= 9 and own_order(categories) is not None
        ranked = bool(spec.top or chart.look.sort) or (type_of(x.type) == "text" and not is_short)
    elif axis == "date":
        moments = x.cast(pa.timestamp("us"), safe=False).to_numpy()
        origin = np.nanmin(moments).astype("datetime64[D]")
        places = (moments - origin) / np.timedelta64(1, "D")
    else:
        places = _floats(x)
    whole = ([""], np.zeros(data.num_rows, np.int8))
    series_names, colours = _categories(chart, 1) if spec.color else whole
    panel_names, facets = _categories(chart, chart.label_count - 1) if spec.facet else whole
    panels: dict[str, list[Series]] = {}
    for panel, name in enumerate(panel_names):
        for number in range(len(series_names)):
            rows = np.flatnonzero((facets == panel) & (colours == number) & np.isfinite(places))
            if spec.mark != "scatter" and np.any(places[1:] < places[:-1]):
                rows = rows[np.argsort(places[rows], kind="stable")]
            if len(rows) == data.num_rows and not np.any(rows[1:] < rows[:-1]):
                panels.setdefault(name, []).append(Series(number, rows, places, figures))
            elif len(rows):
                panels.setdefault(name, []).append(
                    Series(number, rows, places[rows], [f[rows] for f in figures])
                )
    return Arrangement(axis, categories, origin, series_names, panels, ranked)


def notes_on(chart: Chart) -> list[str]:
    """A chart's notes, with one more if some figures cannot be drawn."""
    figures = (cells for cells in chart.data.columns if pa.types.is_float64(cells.type))
    infinite = any(pc.any(pc.is_inf(cells)).as_py() for cells in figures)
    return [*chart.notes, "Infinite figures are not drawn."] if infinite else list(chart.notes)


def figure_names(chart: Chart) -> list[str]:
    """What each figure of a mark is called. A bin's upper edge is not among them."""
    spec = chart.spec
    own = [capitalised(spoken(name)) for name in chart.data.column_names[chart.label_count :]]
    if spec.mark == "combo":
        bars = chart.y_label or (spec.measure if spec.y or spec.aggregate else own[0])
        return [bars, spec.of_line.measure if spec.line else own[1]]
    return {"box": list(_BOX_FIGURES), "band": own}.get(spec.mark, [chart.y_label or spec.measure])


def waterfall_spans(amounts: Floats) -> tuple[Floats, Floats]:
    """Where each bar begins and ends. The totals stand on zero, whatever the steps come to."""
    steps = np.nan_to_num(amounts)
    ends = np.cumsum(steps)
    starts = np.concatenate([[0.0], ends[:-1]])
    starts[-1], ends[-1] = 0, steps[-1]
    return starts, ends


def label(chart: Chart, column: int, value: object) -> str:
    """A value of x, colour or facet, as the axis and the tooltip write it."""
    period = chart.spec.period if column == 0 else None
    if period and period != "day" and isinstance(value, dt.date):
        return period_name(value, period)
    return (
        " ".join(show_cell(value, label=is_label(chart.data.column_names[column])).split())
        or "(empty)"
    )


def period_name(start: dt.date, period: Period) -> str:
    """The name of the week, month, quarter or year that begins on `start`."""
    quarter = f"Q{(start.month + 2) // 3} %Y"
    forms = {"week": "Week of %d %b %Y", "month": "%b %Y", "quarter": quarter, "year": "%Y"}
    return start.strftime(forms[period])


def describe_row(chart: Chart, row: int) -> str:
    """One mark in words, for its tooltip."""
    spec, names = chart.spec, [capitalised(spoken(name)) for name in chart.data.column_names]
    cells = [cells[row].as_py() for cells in chart.data.columns]
    lines = [f"{names[n]}: {label(chart, n, cells[n])}" for n in range(chart.label_count)]
    if spec.mark == "histogram":
        lines[0] += f" to under {show_cell(cells[-2])}"
    figures = figure_names(chart)
    units = (
        [chart.y_unit, chart.line_unit] if spec.mark == "combo" else [chart.y_unit] * len(figures)
    )
    lines += (
        f"{name}: {show_cell(cell, unit) or 'no value'}"
        for name, cell, unit in zip(figures, cells[-len(figures) :], units, strict=True)
        if cell is not None or spec.mark != "band"
    )
    return "\n".join(lines)


def labels_of_row(chart: Chart, row: int) -> dict[str, object]:
    """What picks one mark's rows from the table. A bin is a pair of edges."""
    cells = [cells[row].as_py() for cells in chart.data.columns]
    labels = dict(zip(chart.data.column_names[: chart.label_count], cells, strict=False))
    if chart.spec.mark == "histogram":
        labels[chart.spec.x] = (cells[0], cells[-2])
    elif chart.spec.mark == "scatter" and chart.spec.y:
        labels[chart.spec.y] = cells[-1]
    return labels


def _axis_kind(chart: Chart) -> Literal["category", "date", "number"]:
    spec, x = chart.spec, chart.data.column(0)
    kind = type_of(x.type)
    has_bars = spec.mark in ("bar", "combo")
    if spec.mark in ("box", "heatmap", "pie", "waterfall"):
        return "category"
    if has_bars and (spec.top or chart.look.sort in ("largest", "smallest")):
        return "category"
    if kind == "number":
        return "category" if has_bars and len(x.unique()) <= 2 * FEW_STEPS else "number"
    return "date" if kind == "date" else "category"


def _floats(cells: pa.ChunkedArray) -> Floats:
    """An infinite figure has no place on an axis, so it is drawn as a gap."""
    values: Floats = cells.cast(pa.float64(), safe=False).to_numpy()
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def _categories(chart: Chart, column: int, sizes: Floats | None = None) -> tuple[list[str], Places]:
    """Their names in order, and each row's place among them. "Other" comes last."""
    cells = chart.data.column(column)
    distinct = cells.unique()
    numbers = pc.index_in(cells, distinct).to_numpy()
    values = distinct.to_pylist()
    names = [label(chart, column, value) for value in values]
    is_text = type_of(cells.type) == "text"
    own = own_order(names) if is_text else None
    keys: list[Any] = own or ([name.lower() for name in names] if is_text else values)
    if sizes is not None and (sort := _sort(chart, is_text and not own)) != "name":
        totals = np.bincount(numbers, np.nan_to_num(sizes), len(values))
        has_value = np.bincount(numbers, np.isfinite(sizes), len(values)) > 0
        keys = np.where(has_value, -totals if sort == "largest" else totals, np.inf).tolist()
    order = sorted(
        range(len(values)), key=lambda n: (values[n] is None, values[n] == OTHER, keys[n])
    )
    return [names[n] for n in order], np.argsort(order)[numbers]


def _sort(chart: Chart, unordered: bool) -> Sort:
    """By "name" is in their own order, if they have one."""
    spec = chart.spec
    if chart.look.sort and spec.can_be_sorted:
        return chart.look.sort
    if spec.top:
        return "largest" if spec.top > 0 else "smallest"
    return "largest" if unordered and spec.can_be_sorted else "name"

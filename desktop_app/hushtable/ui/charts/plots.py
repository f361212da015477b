"""A plot's axes and titles, and the range that shows all of its marks."""

import html
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics

from hushtable.charts.arranging import Arrangement
from hushtable.charts.spec import Chart, capitalised, spoken
from hushtable.charts.styling import Style
from hushtable.charts.thinning import Span
from hushtable.sources.display import is_label
from hushtable.ui.charts.axes import CategoryAxis, DateAxis, FigureAxis
from hushtable.ui.charts.overlays import stretch_of
from hushtable.ui.charts.panel import Panel
from hushtable.ui.theme import Theme

_BARS = ("bar", "histogram", "combo", "waterfall")


def empty_plot(
    chart: Chart, arranged: Arrangement, style: Style, facet: str, theme: Theme, font: QFont
) -> pg.PlotItem:
    spec, metrics = chart.spec, QFontMetrics(font)
    along, up = ("left", "bottom") if style.sideways else ("bottom", "left")
    axes = {along: _x_axis(chart, arranged, along, metrics)}
    if spec.mark == "heatmap":
        axes[up] = CategoryAxis(up, arranged.series_names, metrics)
    else:
        counts = spec.aggregate in ("count", "nunique")
        axes[up] = FigureAxis(up, chart.y_unit, chart.look.numbers, whole=counts)
    if spec.mark == "combo":
        axes["right"] = FigureAxis("right", chart.line_unit, stretch=stretch_of(arranged))
    titles = {along: style.x_title, up: style.y_title, "right": style.line_title}
    plot = pg.PlotItem(axisItems=axes, enableMenu=False)
    plot.hideButtons()
    plot.disableAutoRange()
    for side, axis in axes.items():
        axis.setTickFont(font)
        axis.setPen(theme.line if side == along and spec.has_axes else None)
        axis.setTickPen(theme.line)
        axis.setTextPen(theme.muted)
        axis.setZValue(-1000)
        axis.setGrid(255 if side == up and spec.has_axes else False)
        if titles[side] and len(arranged.panels) <= 3:
            room = 420 // style.panels_across if side == "bottom" else 210
            title = metrics.elidedText(titles[side], Qt.TextElideMode.ElideRight, room)
            axis.setLabel(html.escape(title), color=theme.muted)
            axis.label.setFont(font)
        plot.showAxis(side, spec.mark != "pie")
    if spec.facet:
        title = f"{capitalised(spoken(spec.facet))}: {facet}"
        title = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, 130)
        plot.setTitle(html.escape(title), color=theme.text, size="9pt")
    plot.invertY(style.sideways or spec.mark == "heatmap")
    plot.setAspectLocked(spec.mark == "pie")
    both = spec.mark in ("scatter", "heatmap")
    plot.setMouseEnabled(
        x=spec.mark != "pie" and (both or not style.sideways), y=both or style.sideways
    )
    return plot


def extent(panels: Sequence[Panel]) -> list[Span]:
    """The ranges across and up that show every mark. All panels share them, to be comparable."""
    first = panels[0]
    mark, arranged = first.chart.spec.mark, first.arranged
    if mark == "pie":
        return [(-1.25, 1.25), (-1.25, 1.25)]
    x, y = ([end for panel in panels for end in panel.ends[side]] or [0] for side in (0, 1))
    along = _padded(min(x), max(x), 0.07 if first.style.labels and mark not in _BARS else 0.03)
    if arranged.axis == "category":
        along = (-0.5, len(arranged.categories) - 0.5)
    # Room for the figures at the ends of marks.
    share = (0.16 if first.sideways else 0.12) if first.style.labels else 0.06
    up = _padded(min(y), max(y), share)
    if mark == "heatmap":
        up = (-0.5, len(arranged.series_names) - 0.5)
    elif mark in (*_BARS, "area"):
        base = first.baseline
        low, high = _padded(min(*y, base), max(*y, base), share)
        # The words for a bar that has no value stand on the positive side.
        keeps_high = max(y) > base or min(y) >= base or (first.style.labels and not base)
        up = (low if min(y) < base else base, high if keeps_high else base)
    return [up, along] if first.sideways else [along, up]


def _x_axis(chart: Chart, arranged: Arrangement, side: str, metrics: QFontMetrics) -> pg.AxisItem:
    spec, x = chart.spec, chart.columns.get(chart.spec.x)
    if arranged.axis == "category":
        return CategoryAxis(side, arranged.categories, metrics)
    if arranged.axis == "date":
        return DateAxis(arranged.origin, spec.period)
    return FigureAxis(
        side, x.unit if x else None, plain=is_label(spec.x), whole=bool(x and x.whole)
    )


def _padded(low: float, high: float, share: float) -> Span:
    """A range with a margin. Ends that differ only by rounding count as the same."""
    size = max(abs(low), abs(high))
    margin = (high - low if high - low > size * 1e-9 else size) * share or 1
    return low - margin, high + margin

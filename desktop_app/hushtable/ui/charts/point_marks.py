"""Marks made of points: lines, areas, bands and scatters. A million draw as quickly as a few."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QGraphicsPathItem

from hushtable.charts.arranging import PERIOD_DAYS, Floats, Series
from hushtable.charts.thinning import (
    MAX_DOTS,
    MAX_LINE_POINTS,
    Span,
    broken,
    density,
    peaks,
    with_gaps,
)
from hushtable.ui.charts.panel import Panel

MAX_DOTTED = 32
# Qt draws a thick or smoothed line of many points very slowly.
MAX_THICK = 500
# Closed days, up to a long weekend, are no gap in a daily figure.
WEEKEND_DAYS = 5


def _on_zoom(panel: Panel, redraw: Callable[[Span, Span], None]) -> None:
    drawn: list[object] = []

    def changed(_box: object, spans: list[Span]) -> None:
        if drawn != (now := [tuple(span) for span in spans]):
            drawn[:] = now
            redraw(*spans)

    panel.plot.vb.sigRangeChanged.connect(changed)


def _curve(
    panel: Panel, series: Series, x: Floats, y: Floats, dashed: bool = False, **style: object
) -> None:
    thick = len(x) <= MAX_THICK
    stroke = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    curve = pg.PlotCurveItem(
        pen=pg.mkPen(panel.colour(series.number), width=2 if thick else 1, style=stroke),
        antialias=thick,
        connect="finite",
        **style,
    )
    panel.plot.addItem(curve)
    if len(x) <= MAX_LINE_POINTS:
        curve.setData(x, y, connect="finite")
        return
    panel.notes.add(
        "Too many points to draw each: the line keeps every peak and dip. Zoom in for detail."
    )
    curve.setData(*peaks(x, y, (x[0], x[-1])), connect="finite")
    _on_zoom(panel, lambda across, _up: curve.setData(*peaks(x, y, across), connect="finite"))


def _dots(
    panel: Panel, series: Series, x: Floats, y: Floats, size: int, opacity: float = 1
) -> None:
    panel.plot.addItem(
        pg.ScatterPlotItem(
            x, y, size=size, pen=None, brush=panel.colour(series.number, opacity), antialias=True
        )
    )


def _broken(panel: Panel, series: Series) -> tuple[Floats, Floats]:
    """A series' points, with a gap at each period or category that has no rows."""
    spec, axis = panel.chart.spec, panel.arranged.axis
    if axis == "category":
        return broken(series.x, series.y, 1.5)
    if spec.period and spec.period != "day":
        return broken(series.x, series.y, 1.5 * PERIOD_DAYS[spec.period])
    if not spec.aggregate:
        return series.x, series.y
    return with_gaps(series.x, series.y, WEEKEND_DAYS if axis == "date" else 0)


def trace(panel: Panel, series: Series, dotted: bool = True, **style: Any) -> None:
    """Draw one series as a line."""
    x, y = _broken(panel, series)
    _curve(panel, series, x, y, **style)
    _dot(panel, series, x, y, every=dotted and len(x) <= MAX_DOTTED)
    panel.reach_points(series.rows, series.x, series.y)


def _dot(panel: Panel, series: Series, x: Floats, y: Floats, every: bool = False) -> None:
    """Draw a dot on `every` point, or else on those between two gaps, which no line shows."""
    if len(x) <= MAX_LINE_POINTS:
        known = np.pad(np.isfinite(y), 1)
        dotted = known[1:-1] & (every | ~(known[:-2] | known[2:]))
        _dots(panel, series, x[dotted], y[dotted], 6)


def _label(panel: Panel, series: Series, heights: Floats | None = None) -> None:
    if panel.has_labels:
        heights = series.y if heights is None else heights
        panel.label_ends(panel.written(series.y), series.x, heights, np.zeros(len(heights), bool))


def line(panel: Panel) -> None:
    for series in panel.series:
        trace(panel, series)
        _label(panel, series)


def area(panel: Panel) -> None:
    stacked = panel.chart.spec.stacked and len(panel.series) > 1
    if stacked and any(np.any(series.y < 0) for series in panel.series):
        panel.notes.add("Negative figures cannot be piled up, so each area stands on zero.")
        stacked = False
    x = np.unique(np.concatenate([series.x for series in panel.series])) if stacked else None
    if x is None:
        for series in panel.series:
            trace(panel, series, False, fillLevel=0, brush=panel.colour(series.number, 0.22))
            _label(panel, series)
        return
    tops = np.zeros((len(panel.series), len(x)))
    for top, series in zip(tops, panel.series, strict=True):
        top[np.searchsorted(x, series.x)] = np.nan_to_num(series.y)
    for top, series in reversed(list(zip(tops.cumsum(axis=0), panel.series, strict=True))):
        edge = _broken(panel, replace(series, x=x, figures=[top]))
        own = top[np.searchsorted(x, series.x)]
        _curve(panel, series, *edge, fillLevel=0, brush=panel.colour(series.number))
        _dot(panel, series, *edge)
        panel.reach_points(series.rows, series.x, own)
        _label(panel, series, own)


def band(panel: Panel) -> None:
    """Draw what happened, then what is expected, within its likely range."""
    (series,) = panel.series
    actual, forecast, low, high = series.figures
    if 1 not in panel.hidden:
        known = np.isfinite(low) & np.isfinite(high)
        for run in np.split(np.arange(len(known)), np.flatnonzero(np.diff(known)) + 1):
            if known[run[0]]:
                _shade(panel, series.x[run], low[run], high[run])
    for number, figures in enumerate((actual, forecast)):
        if number not in panel.hidden:
            own = Series(number, series.rows, series.x, [figures])
            trace(panel, own, dashed=number == 1)
            _label(panel, own)


def _shade(panel: Panel, x: Floats, low: Floats, high: Floats) -> None:
    panel.notes.add("The shaded band is the likely range.")
    across, up = np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
    item = QGraphicsPathItem(pg.arrayToQPath(across, up))
    colour = panel.colour(1, 0.22)
    item.setBrush(colour)
    # The range of a lone period has no width to fill.
    item.setPen(pg.mkPen(colour, width=12) if len(x) == 1 else pg.mkPen(None))
    panel.plot.addItem(item)
    panel.include(across, up)


def scatter(panel: Panel) -> None:
    count = sum(len(series.x) for series in panel.series)
    for series in panel.series:
        if count > MAX_DOTS:
            _cloud(panel, series)
        else:
            _dots(
                panel,
                series,
                series.x,
                series.y,
                8 if count < 200 else 6 if count < 2000 else 4,
                0.8 if count < 200 else 0.5,
            )
        panel.reach_points(series.rows, series.x, series.y)
        _label(panel, series)
        known = np.isfinite(series.y) if panel.chart.spec.trend else None
        if known is not None and known.any() and np.ptp(series.x[known]):
            x, y = np.polynomial.Polynomial.fit(series.x[known], series.y[known], 1).linspace(2)
            colour = panel.colour(series.number) if panel.chart.spec.color else panel.theme.text
            panel.plot.addItem(
                pg.PlotCurveItem(x, y, pen=pg.mkPen(colour, width=2), antialias=True)
            )
            panel.notes.add("The solid line is the straight line that fits best.")


def _cloud(panel: Panel, series: Series) -> None:
    panel.notes.add("Too many points to draw each: a stronger colour holds more of them.")
    image = pg.ImageItem(axisOrder="col-major")
    shades = np.tile(np.array(panel.colour(series.number).getRgb(), np.uint8), (256, 1))
    shades[:, 3] = np.linspace(70, 255, 256)
    shades[0, 3] = 0
    image.setLookupTable(shades)
    panel.plot.addItem(image, ignoreBounds=True)

    def redraw(across: Span, up: Span) -> None:
        weights = np.log1p(density(series.x, series.y, across, up))
        image.setImage(
            np.ceil(weights * (255 / (weights.max() or 1))).clip(0, 255).astype(np.uint8),
            levels=(0, 255),
        )
        image.setRect(QRectF(across[0], up[0], across[1] - across[0], up[1] - up[0]))

    _on_zoom(panel, redraw)

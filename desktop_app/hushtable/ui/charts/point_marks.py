"""Marks made of points: lines, areas and scatters. A million points draw as quickly as a few."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from hushtable.charts.arranging import Floats, Series
from hushtable.charts.thinning import MAX_DOTS, MAX_LINE_POINTS, Span, density, peaks, with_gaps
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


def _curve(panel: Panel, series: Series, x: Floats, y: Floats, **style: object) -> None:
    thick = len(x) <= MAX_THICK
    curve = pg.PlotCurveItem(
        pen=pg.mkPen(panel.colour(series), width=2 if thick else 1),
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
            x, y, size=size, pen=None, brush=panel.colour(series, opacity), antialias=True
        )
    )


def _broken(panel: Panel, series: Series) -> tuple[Floats, Floats]:
    if not panel.chart.spec.aggregate:
        return series.x, series.y
    return with_gaps(series.x, series.y, WEEKEND_DAYS if panel.arranged.axis == "date" else 0)


def line(panel: Panel) -> None:
    for series in panel.series:
        x, y = _broken(panel, series)
        _curve(panel, series, x, y)
        if len(x) <= MAX_LINE_POINTS:
            known = np.pad(np.isfinite(y), 1)
            # A point between two gaps has no line to show it.
            dotted = known[1:-1] & ((len(x) <= MAX_DOTTED) | ~(known[:-2] | known[2:]))
            _dots(panel, series, x[dotted], y[dotted], 6)
        panel.reach_points(series.rows, series.x, series.y)


def area(panel: Panel) -> None:
    if len(panel.series) == 1 or not panel.chart.spec.stacked:
        for series in panel.series:
            _curve(
                panel,
                series,
                *_broken(panel, series),
                fillLevel=0,
                brush=panel.colour(series, 0.22),
            )
            panel.reach_points(series.rows, series.x, series.y)
        return
    x = np.unique(np.concatenate([series.x for series in panel.series]))
    tops = np.zeros((len(panel.series), len(x)))
    for top, series in zip(tops, panel.series, strict=True):
        top[np.searchsorted(x, series.x)] = np.nan_to_num(series.y)
    for top, series in reversed(list(zip(tops.cumsum(axis=0), panel.series, strict=True))):
        _curve(panel, series, x, top, fillLevel=0, brush=panel.colour(series))
        panel.reach_points(series.rows, series.x, top[np.searchsorted(x, series.x)])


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
        known = np.isfinite(series.y) if panel.chart.spec.trend else None
        if known is not None and known.any() and np.ptp(series.x[known]):
            x, y = np.polynomial.Polynomial.fit(series.x[known], series.y[known], 1).linspace(2)
            colour = panel.colour(series) if panel.chart.spec.color else panel.theme.text
            panel.plot.addItem(
                pg.PlotCurveItem(
                    x, y, pen=pg.mkPen(colour, width=2, style=Qt.PenStyle.DashLine), antialias=True
                )
            )
            panel.notes.add("The dashed line is the straight line that fits best.")


def _cloud(panel: Panel, series: Series) -> None:
    panel.notes.add("Too many points to draw each: a stronger colour holds more of them.")
    image = pg.ImageItem(axisOrder="col-major")
    shades = np.tile(np.array(panel.colour(series).getRgb(), np.uint8), (256, 1))
    shades[:, 3] = np.linspace(70, 255, 256)
    shades[0, 3] = 0
    image.setLookupTable(shades)
    panel.plot.addItem(image, ignoreBounds=True)
    # The picture follows the view, so something else must say how far the data reaches.
    ends = [[np.fmin.reduce(values), np.fmax.reduce(values)] for values in (series.x, series.y)]
    panel.plot.addItem(pg.PlotCurveItem(*ends, pen=None))

    def redraw(across: Span, up: Span) -> None:
        weights = np.log1p(density(series.x, series.y, across, up))
        image.setImage(
            np.ceil(weights * (255 / (weights.max() or 1))).clip(0, 255).astype(np.uint8),
            levels=(0, 255),
        )
        image.setRect(QRectF(across[0], up[0], across[1] - across[0], up[1] - up[0]))

    _on_zoom(panel, redraw)

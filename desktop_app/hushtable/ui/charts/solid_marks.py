"""Marks that fill an area: bars, histograms, boxes, heat maps and pies."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from hushtable.charts.arranging import Floats, Series
from hushtable.charts.data import OTHER
from hushtable.sources.display import show_brief
from hushtable.ui.charts.panel import Panel, colour_of

MAX_LABELLED_BARS = 12
MAX_LABELLED_CELLS = 100
HOLE = 0.55


def _slots(panel: Panel, side_by_side: bool) -> list[tuple[Floats, Floats]]:
    """Where each series' bars begin and end along the axis."""
    steps = np.diff(np.unique(np.concatenate([series.x for series in panel.series])))
    room = 0.76 * (1 if panel.arranged.axis == "category" or not len(steps) else steps.min())
    width = room / len(panel.series) if side_by_side else room
    starts = [
        series.x - room / 2 + place * width * side_by_side
        for place, series in enumerate(panel.series)
    ]
    return [(start, start + width) for start in starts]


def _piled(panel: Panel) -> list[tuple[Floats, Floats]]:
    """Where each series' bars begin and end when stacked. Negative ones stack downward."""
    places = np.unique(np.concatenate([series.x for series in panel.series]))
    reached, spans = np.zeros((2, len(places))), []
    for series in panel.series:
        y = np.nan_to_num(series.y)
        where = (y < 0).astype(int), np.searchsorted(places, series.x)
        spans.append((reached[where], reached[where] + y))
        reached[where] += y
    return spans


def bar(panel: Panel) -> None:
    spec, names = panel.chart.spec, panel.arranged.categories
    spans = (
        _piled(panel)
        if spec.stacked
        else [(np.zeros(len(s.y)), np.nan_to_num(s.y)) for s in panel.series]
    )
    for series, slot, span in zip(
        panel.series, _slots(panel, not spec.stacked), spans, strict=True
    ):
        rest = [bool(names) and not spec.color and names[int(x)] == OTHER for x in series.x]
        panel.boxes(
            series.rows,
            slot,
            span,
            brushes=[
                QColor(panel.theme.other) if is_rest else panel.colour(series) for is_rest in rest
            ],
        )
    if (
        names
        and not (spec.color or spec.facet)
        and (panel.sideways or len(names) <= MAX_LABELLED_BARS)
    ):
        largest = np.abs(np.nan_to_num(panel.series[0].y)).max(initial=0)
        for x, y in zip(panel.series[0].x, panel.series[0].y, strict=True):
            if math.isfinite(y):
                panel.text(
                    show_brief(y, panel.chart.y_unit, largest),
                    x,
                    y,
                    (y < 0, 0.5) if panel.sideways else (0.5, y >= 0),
                )


def histogram(panel: Panel) -> None:
    for series, span in zip(panel.series, _piled(panel), strict=True):
        panel.boxes(
            series.rows,
            (series.x, series.figures[0]),
            span,
            brush=panel.colour(series),
            pen=pg.mkPen(panel.theme.card),
        )


def box(panel: Panel) -> None:
    panel.notes.add(
        "A box holds the middle half, with the median marked; its lines reach the lowest and highest."
    )
    for series, (start, end) in zip(panel.series, _slots(panel, side_by_side=True), strict=True):
        low, first, median, third, high = series.figures
        middle, half = (start + end) / 2, (end - start) * 0.4
        pen = pg.mkPen(panel.colour(series), width=1.5)
        panel.boxes(
            series.rows,
            (middle - half, middle + half),
            (first, third),
            brush=panel.colour(series, 0.3),
            pen=pen,
        )
        x = np.column_stack([middle, middle, middle, middle, middle - half, middle + half]).ravel()
        y = np.column_stack([low, first, third, high, median, median]).ravel()
        panel.plot.addItem(
            pg.PlotCurveItem(*((y, x) if panel.sideways else (x, y)), connect="pairs", pen=pen)
        )


def heatmap(panel: Panel) -> None:
    values = np.concatenate(
        [series.y for each in panel.arranged.panels.values() for series in each]
    )
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    shades, unit = (
        pg.ColorMap(None, [QColor(panel.theme.tint), QColor(panel.theme.series[0])]),
        panel.chart.y_unit,
    )
    panel.notes.add(
        f"A stronger colour is a higher figure: from {show_brief(low, unit)} to {show_brief(high, unit)}."
    )
    for series in panel.series:
        known = np.isfinite(series.y)
        x, y = series.x[known], series.y[known]
        down, shares = np.full(len(x), float(series.number)), (y - low) / (high - low or 1)
        if len(x):
            style = {
                "brushes": [shades.mapToQColor(float(share)) for share in shares],
                "pen": pg.mkPen(panel.theme.card, width=2),
            }
            panel.boxes(series.rows[known], (x - 0.5, x + 0.5), (down - 0.5, down + 0.5), **style)
        for place, value, share in (
            zip(x, y, shares, strict=True) if len(values) <= MAX_LABELLED_CELLS else ()
        ):
            panel.text(
                show_brief(value, unit, high),
                place,
                series.number,
                (0.5, 0.5),
                panel.theme.on_accent if share > 0.65 else panel.theme.text,
            )


def pie(panel: Panel) -> None:
    """Clockwise from the top."""
    series = Series(
        0,
        np.concatenate([s.rows for s in panel.series]),
        np.concatenate([s.x for s in panel.series]),
        [np.concatenate([s.y for s in panel.series])],
    )
    if np.any(series.y < 0):
        panel.notes.add("A pie cannot show negative figures, so those are left out.")
    sizes = np.fmax(series.y, 0)
    shares = sizes / (sizes.sum() or 1)
    ends = np.cumsum(shares)
    for x, share, end in zip(series.x, shares, ends, strict=True):
        path, start = QPainterPath(), 360 * (end - share) - 90
        path.arcMoveTo(QRectF(-1, -1, 2, 2), start)
        path.arcTo(QRectF(-1, -1, 2, 2), start, 360 * share)
        path.arcTo(QRectF(-HOLE, -HOLE, 2 * HOLE, 2 * HOLE), start + 360 * share, -360 * share)
        path.closeSubpath()
        item = QGraphicsPathItem(path)
        item.setBrush(colour_of(panel.arranged.categories, int(x), panel.theme))
        item.setPen(pg.mkPen(panel.theme.card, width=2))
        panel.plot.addItem(item)
        if share >= 0.03:
            angle = 2 * math.pi * (end - share / 2)
            across, up = math.sin(angle), math.cos(angle)
            panel.text(
                f"{share:.0%}", across, up, (0.5 - 0.6 * across, 0.5 + 0.55 * up), panel.theme.text
            )

    def find(point: QPointF) -> int | None:
        place = int(np.searchsorted(ends, math.atan2(point.x(), point.y()) / (2 * math.pi) % 1))
        return (
            int(series.rows[place])
            if HOLE <= math.hypot(point.x(), point.y()) <= 1 and place < len(ends)
            else None
        )

    panel.finders.append(find)

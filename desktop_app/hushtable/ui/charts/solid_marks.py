"""Marks that fill an area: bars, histograms, boxes, waterfalls, heat maps and pies."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from hushtable.charts.arranging import PERIOD_DAYS, Floats, Series, waterfall_spans
from hushtable.charts.look import shade
from hushtable.ui.charts.panel import Panel

NO_VALUE = "no value"
HOLE = 0.55
# As shares of a waterfall's totals: steps within the first are slivers, and within the second, rounding.
SLIVER_SPAN, LEAST_SPAN = 0.25, 1e-9


def _slots(panel: Panel, side_by_side: bool) -> list[tuple[Floats, Floats]]:
    """Where each series' bars begin and end along the axis."""
    steps = np.diff(np.unique(np.concatenate([series.x for series in panel.series])))
    period = panel.chart.spec.period
    if panel.arranged.axis == "category":
        room = 0.76
    else:
        room = 0.76 * (PERIOD_DAYS[period] if period else steps.min() if len(steps) else 1)
    width = room / len(panel.series) if side_by_side else room
    shift = width if side_by_side else 0
    starts = [series.x - room / 2 + place * shift for place, series in enumerate(panel.series)]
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
    stacked = panel.chart.spec.stacked and len(panel.series) > 1
    for series, (start, end), (base, top) in zip(
        panel.series, _slots(panel, not stacked), _spans(panel, stacked), strict=True
    ):
        panel.boxes(series.rows, (start, end), (base, top), brushes=_brushes(panel, series))
        texts, middle = panel.written(series.y) if panel.has_labels else [], (start + end) / 2
        if stacked:
            _label_insides(panel, series, texts, (base + top) / 2)
        elif texts:
            panel.label_ends([text or NO_VALUE for text in texts], middle, top, top < 0)


def _spans(panel: Panel, stacked: bool) -> list[tuple[Floats, Floats]]:
    if stacked:
        return _piled(panel)
    return [(np.zeros(len(each.y)), np.nan_to_num(each.y)) for each in panel.series]


def _brushes(panel: Panel, series: Series) -> list[QColor]:
    own, names = panel.style.bar_colours, panel.arranged.categories
    colours = [own.get(names[int(x)]) if names else None for x in series.x]
    usual = panel.colour(series.number)
    return [QColor(shade(each, panel.theme.is_dark)) if each else usual for each in colours]


def _label_insides(panel: Panel, series: Series, texts: list[str], middles: Floats) -> None:
    """Write each figure inside its part of a stacked bar, if that is large enough."""
    tallest = max(np.abs(span).max() for span in _piled(panel))
    for text, x, y, size in zip(texts, series.x, middles, np.abs(series.y), strict=False):
        if size > tallest * (0.1 if panel.sideways else 0.07):
            panel.text(text, x, y, (0.5, 0.5), panel.colour(series.number))


def waterfall(panel: Panel) -> None:
    (series,) = panel.series
    x, amounts = series.x, series.y
    starts, ends = waterfall_spans(amounts)
    kinds = np.where(amounts < 0, 2, 1)
    kinds[[0, -1]] = 0
    joins = np.column_stack([x[:-1] + 0.38, x[1:] - 0.38]).ravel()
    panel.strokes(joins, np.repeat(ends[:-1], 2), pg.mkPen(panel.theme.muted))
    if baseline := _baseline(ends, panel.chart.look.target):
        starts[[0, -1]] = panel.baseline = baseline
        panel.notes.add("The axis does not start at zero, so that the steps can be seen.")
    brushes = [panel.colour(kind) for kind in kinds]
    # The outline keeps the smallest step in sight.
    pens = [pg.mkPen(brush, width=2) for brush in brushes]
    panel.boxes(series.rows, (x - 0.38, x + 0.38), (starts, ends), brushes=brushes, pens=pens)
    if panel.has_labels:
        texts = [
            f"+{text}" if kind == 1 and amount > 0 else text or NO_VALUE
            for text, kind, amount in zip(panel.written(amounts), kinds, amounts, strict=True)
        ]
        panel.label_ends(texts, x, ends, amounts < 0)


def _baseline(levels: Floats, target: float | None) -> float:
    """Where a waterfall's totals start: at zero, unless that would leave the steps as slivers."""
    if target is not None:
        levels = np.append(levels, target)
    low, high = float(levels.min()), float(levels.max())
    span, nearest = high - low, min(low, high, key=abs)
    if not abs(nearest) * LEAST_SPAN < span < abs(nearest) * SLIVER_SPAN:
        return 0
    return nearest - math.copysign(span / 2, nearest)


def histogram(panel: Panel) -> None:
    for series, span in zip(panel.series, _piled(panel), strict=True):
        panel.boxes(
            series.rows,
            (series.x, series.figures[0]),
            span,
            brush=panel.colour(series.number),
            pen=pg.mkPen(panel.theme.card),
        )
        if panel.has_labels and len(panel.series) == 1:
            middles = (series.x + series.figures[0]) / 2
            panel.label_ends(panel.written(series.y), middles, series.y, series.y < 0)


def box(panel: Panel) -> None:
    panel.notes.add(
        "A box holds the middle half, with the median marked; its lines reach the lowest and highest."
    )
    for series, (start, end) in zip(panel.series, _slots(panel, side_by_side=True), strict=True):
        low, first, median, third, high = series.figures
        middle, half = (start + end) / 2, (end - start) * 0.4
        pen = pg.mkPen(panel.colour(series.number), width=1.5)
        panel.boxes(
            series.rows,
            (middle - half, middle + half),
            (first, third),
            brush=panel.colour(series.number, 0.3),
            pen=pen,
        )
        x = np.column_stack([middle, middle, middle, middle, middle - half, middle + half]).ravel()
        y = np.column_stack([low, first, third, high, median, median]).ravel()
        panel.strokes(x, y, pen)
        if panel.has_labels:
            panel.label_ends(panel.written(median), middle, median, np.zeros(len(median), bool))


def heatmap(panel: Panel) -> None:
    values = np.concatenate(
        [series.y for each in panel.arranged.panels.values() for series in each]
    )
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    strong = QColor(shade(panel.chart.look.colour or "blue", panel.theme.is_dark))
    ramp = pg.ColorMap(None, [QColor(panel.theme.card), strong])
    ends = panel.written(np.array([low, high], float))
    panel.notes.add(f"A stronger colour is a higher figure: from {ends[0]} to {ends[1]}.")
    for series in panel.series:
        known = np.isfinite(series.y)
        x, y = series.x[known], series.y[known]
        down, shares = np.full(len(x), float(series.number)), (y - low) / (high - low or 1)
        # The lowest figure must still differ from a cell that has none.
        brushes = [ramp.mapToQColor(0.12 + 0.88 * float(share)) for share in shares]
        if len(x):
            style = {"brushes": brushes, "pen": pg.mkPen(panel.theme.card, width=2)}
            panel.boxes(series.rows[known], (x - 0.5, x + 0.5), (down - 0.5, down + 0.5), **style)
        texts = panel.written(np.append(y, [low, high])) if panel.has_labels else []
        for place, brush, text in zip(x, brushes, texts, strict=False):
            panel.text(text, place, series.number, (0.5, 0.5), brush)


def pie(panel: Panel) -> None:
    """Draw a ring of slices, clockwise from the top."""
    series = Series(
        0,
        np.concatenate([s.rows for s in panel.series]),
        np.concatenate([s.x for s in panel.series]),
        [np.concatenate([s.y for s in panel.series])],
    )
    if np.any(series.y < 0):
        panel.notes.add("A pie cannot show negative figures, so those are left out.")
    sizes = np.where(np.isin(series.x, list(panel.hidden)), 0, np.fmax(series.y, 0))
    shares = sizes / (sizes.sum() or 1)
    ends = np.cumsum(shares)
    figures = panel.written(sizes)
    for x, figure, share, end in zip(series.x, figures, shares, ends, strict=True):
        path, start = QPainterPath(), 360 * (end - share) - 90
        path.arcMoveTo(QRectF(-1, -1, 2, 2), start)
        path.arcTo(QRectF(-1, -1, 2, 2), start, 360 * share)
        path.arcTo(QRectF(-HOLE, -HOLE, 2 * HOLE, 2 * HOLE), start + 360 * share, -360 * share)
        path.closeSubpath()
        item = QGraphicsPathItem(path)
        item.setBrush(panel.colour(int(x)))
        item.setPen(pg.mkPen(panel.theme.card, width=2))
        panel.plot.addItem(item)
        if share >= 0.03 and panel.has_labels:
            angle = 2 * math.pi * (end - share / 2)
            across, up = math.sin(angle), math.cos(angle)
            text = f"{figure} ({share:.0%})" if panel.chart.look.labels else f"{share:.0%}"
            panel.text(text, across, up, (0.5 - 0.55 * across, 0.5 + 0.55 * up))

    def find(point: QPointF) -> int | None:
        place = int(np.searchsorted(ends, math.atan2(point.x(), point.y()) / (2 * math.pi) % 1))
        return (
            int(series.rows[place])
            if HOLE <= math.hypot(point.x(), point.y()) <= 1 and place < len(ends)
            else None
        )

    panel.finders.append(find)

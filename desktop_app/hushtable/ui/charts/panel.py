"""One plot of a chart, and which row of the data lies under a point of it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont

from hushtable.charts.arranging import Arrangement, Floats, Places, Series
from hushtable.charts.look import shade
from hushtable.charts.spec import Chart
from hushtable.charts.styling import MAX_LABELLED_BARS, Style
from hushtable.ui.theme import Theme

REACH_PX = 14
MAX_LABELS = 200

Anchor = tuple[float, float]


@dataclass
class Panel:
    """One plot, with the methods by which marks are drawn on it.

    Its methods take places along the chart's x and figures, whichever way the plot is turned.

    `hidden` are places in the legend. `ends` are how far the marks reach, along and up. Bars stand
    on the `baseline`.
    """

    plot: pg.PlotItem
    chart: Chart
    arranged: Arrangement
    style: Style
    series: list[Series]
    hidden: Collection[int]
    theme: Theme
    font: QFont
    notes: set[str] = field(default_factory=set)
    finders: list[Callable[[QPointF], int | None]] = field(default_factory=list)
    ends: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))
    texts: list[pg.TextItem] = field(default_factory=list)
    baseline: float = 0

    @property
    def sideways(self) -> bool:
        return self.style.sideways

    @property
    def has_labels(self) -> bool:
        if self.style.labels and self.chart.data.num_rows > MAX_LABELS:
            self.notes.add(f"Figures are written on up to {MAX_LABELS} marks, and here are more.")
            return False
        return self.style.labels

    def colour(self, number: int, opacity: float = 1) -> QColor:
        colour = QColor(shade(self.style.colours[number], self.theme.is_dark))
        colour.setAlphaF(opacity)
        return colour

    def include(self, x: Floats, y: Floats) -> None:
        for ends, values in zip(self.ends, (x, y), strict=True):
            if values.size and np.isfinite(low := np.fmin.reduce(values, axis=None)):
                ends += [float(low), float(np.fmax.reduce(values, axis=None))]

    def row_at(self, point: QPointF) -> int | None:
        return next(
            (row for find in reversed(self.finders) if (row := find(point)) is not None), None
        )

    def boxes(
        self, rows: Places, x: tuple[Floats, Floats], y: tuple[Floats, Floats], **style: object
    ) -> None:
        self.include(np.array(x), np.array(y))
        x, y = (y, x) if self.sideways else (x, y)
        (left, right), (low, high) = np.sort(x, axis=0), np.sort(y, axis=0)
        self.plot.addItem(
            pg.BarGraphItem(x0=left, x1=right, y0=low, y1=high, **{"pen": pg.mkPen(None)} | style)
        )

        def find(point: QPointF) -> int | None:
            inside = (
                (left <= point.x())
                & (point.x() <= right)
                & (low <= point.y())
                & (point.y() <= high)
            )
            return int(rows[inside.argmax()]) if inside.any() else None

        self.finders.append(find)

    def strokes(self, x: Floats, y: Floats, pen: object) -> None:
        """A line from each point at an even place to the next."""
        self.include(x, y)
        across, up = (y, x) if self.sideways else (x, y)
        self.plot.addItem(pg.PlotCurveItem(across, up, connect="pairs", pen=pen))

    def reach_points(self, rows: Places, x: Floats, y: Floats) -> None:
        self.include(x, y)

        def find(point: QPointF) -> int | None:
            width, height = self.plot.vb.viewPixelSize()
            near = np.flatnonzero(np.abs(x - point.x()) < REACH_PX * width)
            distances = np.nan_to_num(
                np.hypot((x[near] - point.x()) / width, (y[near] - point.y()) / height), nan=np.inf
            )
            return (
                int(rows[near[distances.argmin()]])
                if len(near) and distances.min() < REACH_PX
                else None
            )

        self.finders.append(find)

    def written(self, figures: Floats) -> list[str]:
        """Figures as their labels, with an empty one for a gap."""
        chart, largest = self.chart, float(np.abs(np.nan_to_num(figures)).max(initial=0))
        return [
            chart.look.numbers.label(figure, chart.y_unit, largest) if np.isfinite(figure) else ""
            for figure in figures.tolist()
        ]

    def label_ends(self, texts: Iterable[str], x: Floats, y: Floats, falls: Iterable[bool]) -> None:
        """Write each text just beyond its point: before or below it, for a mark that `falls`."""
        for text, place, end, down in zip(texts, x, y, falls, strict=True):
            if text:
                # A little apart, so that its background takes nothing off the mark.
                across, up = (1.03, -0.06) if down else (-0.03, 1.06)
                anchor = (across, 0.5) if self.sideways else (0.5, up)
                self.text(text, place, end, anchor)

    def text(self, text: str, x: float, y: float, anchor: Anchor, on: QColor | None = None) -> None:
        """Write a text, in a colour that can be read `on` a mark, or else on the background."""
        colour = self.theme.text
        if on is not None:
            lightness = 0.299 * on.redF() + 0.587 * on.greenF() + 0.114 * on.blueF()
            colour = "#10151b" if lightness > 0.5 else "#ffffff"
        # Where no other mark can be behind it, it hides the grid and the target line.
        stands_clear = self.sideways or self.chart.data.num_rows <= MAX_LABELLED_BARS
        is_lone = self.chart.spec.mark in ("bar", "waterfall") and not self.chart.spec.color
        fill = self.theme.card if is_lone and stands_clear else None
        item = pg.TextItem(text, colour, anchor=anchor, fill=fill)
        item.setFont(self.font)
        item.setPos(*((y, x) if self.sideways else (x, y)))
        item.setZValue(20)
        self.plot.addItem(item, ignoreBounds=True)
        self.texts.append(item)

    def thin_texts(self) -> None:
        """Hide each text that would be cut off or run into another."""
        room = self.plot.vb.sceneBoundingRect().adjusted(-2, -2, 2, 2)
        shown: list[QRectF] = []
        for item in self.texts:
            place, size = self.plot.vb.mapViewToScene(item.pos()), item.textItem.boundingRect()
            place -= QPointF(item.anchor[0] * size.width(), item.anchor[1] * size.height())
            letters = size.translated(place).adjusted(2, 5, -2, -5)
            item.setVisible(room.contains(letters) and not any(map(letters.intersects, shown)))
            if item.isVisible():
                shown.append(letters)

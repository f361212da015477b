"""A drawn chart as someone reads it: marks in pixels, and figures from the labels on the axes."""

import datetime as dt
import re

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from hushtable.ui import theme
from hushtable.ui.charts.view import ChartView

SIZES = {"": 1, "k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
SLACK_PX = 1.5


def figure_in(text):
    digits, size = re.fullmatch(r"\+?(-?[\d,.]+(?:e-\d+)?)([kMBT]?)", text).groups()
    return float(digits.replace(",", "")) * SIZES[size]


class Drawn:
    """Places are pairs of pixels: along the chart's x, and along its figures."""

    def __init__(self, qtbot, chart):
        qtbot.addWidget(view := ChartView(chart, theme.LIGHT))
        view.resize(640, 400)
        view.show()
        # An axis learns how wide its labels are by being painted.
        for _ in range(2):
            view.canvas.grab()
            QApplication.processEvents()
        self.view, self.image = view, view.canvas.viewport().grab().toImage()
        (self.panel,) = view.canvas.panels
        self.plot, self.sideways = self.panel.plot, self.panel.sideways
        self.frame = self.plot.vb.sceneBoundingRect().adjusted(-1, -1, 1, 1)
        self._along, self._up = ("left", "bottom") if self.sideways else ("bottom", "left")

    def ticks(self, side):
        axis, picture = self.plot.getAxis(side), QPicture()
        with QPainter(picture) as painter:
            *_, texts = axis.generateDrawSpecs(painter)
        middles = [axis.mapToScene(rect.center()) for rect, _, _ in texts]
        ticks = {
            t[2]: m.x() if side == "bottom" else m.y() for t, m in zip(texts, middles, strict=True)
        }
        assert len(ticks) == len(texts), "two ticks read the same"
        return ticks

    def up(self, figure, side=None):
        return self._between(self.ticks(side or self._up), figure_in, figure)

    def along(self, x):
        ticks = self.ticks(self._along)
        if isinstance(x, str):
            return ticks[x]
        if not isinstance(x, dt.datetime):
            return self._between(ticks, figure_in, x)
        if f"{x:%b %Y}" in ticks:
            return ticks[f"{x:%b %Y}"]
        return self._between(
            ticks, lambda t: dt.datetime.strptime(t, "%b %Y").toordinal(), x.toordinal()
        )

    def boxes(self):
        """For each item, its rectangles: the middle along x, and the two ends."""
        found = []
        for item in self.items(pg.BarGraphItem):
            found.append([])
            for x, y, width, height in item._rectarray.ndarray():
                corners = [self._place(item, x, y), self._place(item, x + width, y + height)]
                (left, low), (right, high) = corners
                found[-1].append(((left + right) / 2, *sorted((low, high))))
        return found

    def strokes(self):
        """Every straight piece of every line, as its two ends."""
        found = []
        for item in self.items(pg.PlotCurveItem):
            path = item.getPath()
            parts = [path.elementAt(n) for n in range(path.elementCount())]
            ends = [self._place(item, part.x, part.y) for part in parts]
            found += [(*ends[n - 1], *ends[n]) for n, part in enumerate(parts) if part.isLineTo()]
        return found

    def dots(self):
        items = self.items(pg.ScatterPlotItem)
        return [self._place(i, x, y) for i in items for x, y in zip(*i.getData(), strict=True)]

    def corners(self):
        """Of the shaded shapes."""
        shapes = [(item, item.path()) for item in self.items(QGraphicsPathItem)]
        parts = [(i, path.elementAt(n)) for i, path in shapes for n in range(path.elementCount())]
        return [self._place(item, part.x, part.y) for item, part in parts]

    def target(self):
        (line,) = self.items(pg.InfiniteLine)
        assert self.frame.contains(QRectF(self.frame.center(), line.scenePos()).center())
        return line.scenePos().x() if self.sideways else line.scenePos().y()

    def texts(self):
        return [item.toPlainText() for item in self.items(pg.TextItem) if item.isVisible()]

    def colour_at(self, along, up):
        point = QPointF(up, along) if self.sideways else QPointF(along, up)
        return self.image.pixelColor(self.view.canvas.mapFromScene(point))

    def items(self, kind):
        return [item for item in self.plot.items if isinstance(item, kind)]

    def _place(self, item, x, y):
        point = item.mapToScene(QPointF(x, y))
        assert self.frame.contains(point), "a mark lies outside the plot"
        return (point.y(), point.x()) if self.sideways else (point.x(), point.y())

    def _between(self, ticks, read, value):
        assert len(ticks) > 1, "an axis cannot be read from one tick"
        values, pixels = np.array([read(text) for text in ticks]), np.array(list(ticks.values()))
        slope = (pixels[-1] - pixels[0]) / (values[-1] - values[0])
        assert np.allclose(pixels[0] + (values - values[0]) * slope, pixels, atol=SLACK_PX, rtol=0)
        return pixels[0] + (value - values[0]) * slope


def same_places(found, expected):
    """Each is near one of the other, in any order."""
    if not (len(found) and len(expected)):
        return len(found) == len(expected)
    apart = np.abs(np.array(found)[:, None] - np.array(expected)[None]).max(axis=2)
    return max(apart.min(axis=0).max(), apart.min(axis=1).max()) <= SLACK_PX

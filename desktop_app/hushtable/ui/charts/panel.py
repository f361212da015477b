"""One plot of a chart, and which row of the data lies under a point of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont

from hushtable.charts.arranging import Arrangement, Floats, Places, Series
from hushtable.charts.data import OTHER
from hushtable.charts.spec import Chart
from hushtable.ui.theme import Theme

REACH_PX = 14


@dataclass
class Panel:
    """When `sideways`, the chart's x runs down and its figures run across."""

    plot: pg.PlotItem
    chart: Chart
    arranged: Arrangement
    series: list[Series]
    theme: Theme
    font: QFont
    sideways: bool
    notes: set[str] = field(default_factory=set)
    finders: list[Callable[[QPointF], int | None]] = field(default_factory=list)

    def colour(self, series: Series, opacity: float = 1) -> QColor:
        colour = colour_of(self.arranged.series_names, series.number, self.theme)
        colour.setAlphaF(opacity)
        return colour

    def row_at(self, point: QPointF) -> int | None:
        return next(
            (row for find in reversed(self.finders) if (row := find(point)) is not None), None
        )

    def boxes(
        self, rows: Places, x: tuple[Floats, Floats], y: tuple[Floats, Floats], **style: object
    ) -> None:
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

    def reach_points(self, rows: Places, x: Floats, y: Floats) -> None:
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

    def text(
        self, text: str, x: float, y: float, anchor: tuple[float, float], colour: str | None = None
    ) -> None:
        """With no `colour` it stands on the background, and hides the grid line behind it."""
        fill = None if colour else self.theme.card
        item = pg.TextItem(text, colour or self.theme.muted, anchor=anchor, fill=fill)
        item.setFont(self.font)
        item.setPos(*((y, x) if self.sideways else (x, y)))
        self.plot.addItem(item, ignoreBounds=True)


def colour_of(names: list[str], number: int, theme: Theme) -> QColor:
    return QColor(
        theme.other if names[number] == OTHER else theme.series[number % len(theme.series)]
    )

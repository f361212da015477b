"""A chart's plots: laid out, given axes, and answering the mouse."""

import html
import math
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from hushtable.charts.arranging import PERIOD_DAYS, Arrangement, Series, describe_row
from hushtable.charts.spec import Chart, Mark, capitalised, spoken
from hushtable.sources.display import is_label
from hushtable.ui.charts import point_marks, solid_marks
from hushtable.ui.charts.axes import CategoryAxis, DateAxis, FigureAxis
from hushtable.ui.charts.panel import Panel
from hushtable.ui.theme import Theme
from hushtable.ui.widgets import tooltip

_MARKS: dict[Mark, Callable[[Panel], None]] = {
    "bar": solid_marks.bar, "histogram": solid_marks.histogram, "box": solid_marks.box,
    "heatmap": solid_marks.heatmap, "pie": solid_marks.pie,
    "line": point_marks.line, "area": point_marks.area, "scatter": point_marks.scatter,
}  # fmt: skip
PLOT_PX = 250
BAR_PX = 19
# Labels of more letters than this in all do not fit side by side.
MAX_LETTERS_ACROSS = 48


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Ctrl and the wheel, or + and -, zoom; dragging pans; a double click or 0 resets."""

    row_clicked = Signal(int)
    zoomed = Signal(bool)

    def __init__(self, chart: Chart, arranged: Arrangement) -> None:
        super().__init__()
        self._chart, self._arranged = chart, arranged
        self.panels: list[Panel] = []
        self._home: list[tuple[float, float]] = []
        self._small = QFont(self.font())
        self._small.setPointSizeF(self.font().pointSizeF() - 1)
        names, spec = arranged.categories, chart.spec
        count = len(arranged.panels)
        self._across = min(count, 2 if count in (2, 4) else 3)
        crowded = len(names) * max(map(len, names), default=0) * self._across > MAX_LETTERS_ACROSS
        self._sideways = spec.mark in ("bar", "box") and crowded and arranged.ranked
        lanes = len(arranged.series_names) if not spec.stacked else 1
        rows = (
            len(arranged.series_names) * 1.2
            if spec.mark == "heatmap"
            else len(names) * max(1, lanes / 2) * self._sideways
        )
        self.setMinimumHeight(
            math.ceil(count / self._across)
            * int(max(PLOT_PX if count <= 3 else 180, rows * BAR_PX + 50))
        )
        self.setAntialiasing(spec.mark == "pie")
        self.setAccessibleName(f"Chart: {chart.title}")
        self.ci.setContentsMargins(0, 8, 22, 0)
        self.scene().sigMouseClicked.connect(self._clicked)

    def draw(self, theme: Theme, hidden: Collection[int]) -> None:
        self.ci.clear()
        self.setBackground(theme.card)
        self.panels = []
        for place, (name, series) in enumerate(self._arranged.panels.items()):
            plot = self._plot(theme, name)
            self.ci.addItem(plot, *divmod(place, self._across))
            panel = Panel(
                plot,
                self._chart,
                self._arranged,
                self._shown(series, hidden),
                theme,
                self._small,
                self._sideways,
            )
            if panel.series:
                _MARKS[self._chart.spec.mark](panel)
            self.panels.append(panel)
        self._home = self._extent()
        self.reset()

    def reset(self) -> None:
        for panel in self.panels:
            panel.plot.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)
        self.zoomed.emit(False)

    def row_at(self, position: QPoint) -> int | None:
        point = self.mapToScene(position)
        panel = next(
            (p for p in self.panels if p.plot.vb.sceneBoundingRect().contains(point)), None
        )
        return panel.row_at(panel.plot.vb.mapSceneToView(point)) if panel else None

    def sizeHint(self) -> Any:
        return self.minimumSize()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The bare wheel is left to scroll the page."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() == "0":
            self.reset()
        elif scale := {"+": 0.8, "=": 0.8, "-": 1.25}.get(event.text()):
            for panel in self.panels:
                panel.plot.vb.scaleBy(
                    [scale if free else 1 for free in panel.plot.vb.mouseEnabled()]
                )
            self.zoomed.emit(True)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        row = self.row_at(event.pos())
        QToolTip.showText(
            event.globalPos(), "" if row is None else tooltip(describe_row(self._chart, row)), self
        )
        return True

    def _clicked(self, click: Any) -> None:
        if click.double():
            self.reset()
        elif (
            click.button() == Qt.MouseButton.LeftButton
            and (row := self.row_at(self.mapFromScene(click.scenePos()))) is not None
        ):
            self.row_clicked.emit(row)

    def _shown(self, series: list[Series], hidden: Collection[int]) -> list[Series]:
        if self._chart.spec.mark != "pie":
            return [each for each in series if each.number not in hidden]
        return [
            replace(each, figures=[np.where(np.isin(each.x, list(hidden)), 0, each.y)])
            for each in series
        ]

    def _plot(self, theme: Theme, name: str) -> pg.PlotItem:
        chart, arranged, spec = self._chart, self._arranged, self._chart.spec
        along, up = ("left", "bottom") if self._sideways else ("bottom", "left")
        metrics, x = QFontMetrics(self._small), chart.columns.get(spec.x)
        axes = {up: FigureAxis(up, chart.y_unit, whole=spec.aggregate in ("count", "nunique"))}
        titles = {up: chart.y_label or spec.measure}
        if spec.mark == "heatmap":
            axes, titles = {up: CategoryAxis(up, arranged.series_names, metrics)}, {}
        if arranged.axis == "category":
            axes[along] = CategoryAxis(along, arranged.categories, metrics)
        elif arranged.axis == "date":
            axes[along] = DateAxis(arranged.origin, PERIOD_DAYS[spec.period] if spec.period else 0)
        else:
            axes[along] = FigureAxis(
                along, x.unit if x else None, is_label(spec.x), bool(x and x.whole)
            )
            titles[along] = capitalised(spoken(spec.x))
        plot = pg.PlotItem(axisItems=axes, enableMenu=False)
        plot.hideButtons()
        plot.disableAutoRange()
        for side, axis in axes.items():
            axis.setTickFont(self._small)
            axis.setPen(theme.line if side == along and spec.mark != "heatmap" else None)
            axis.setTickPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setZValue(-1000)
            axis.setGrid(255 if side == up and spec.mark != "heatmap" else False)
            if side in titles and len(arranged.panels) <= 3:
                axis.setLabel(
                    html.escape(metrics.elidedText(titles[side], Qt.TextElideMode.ElideRight, 210)),
                    color=theme.muted,
                )
                axis.label.setFont(self._small)
            plot.showAxis(side, spec.mark != "pie")
        if spec.facet:
            title = f"{capitalised(spoken(spec.facet))}: {name}"
            plot.setTitle(
                html.escape(metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, 130)),
                color=theme.text,
                size="9pt",
            )
        plot.invertY(self._sideways or spec.mark == "heatmap")
        plot.setAspectLocked(spec.mark == "pie")
        both = spec.mark in ("scatter", "heatmap")
        plot.setMouseEnabled(
            x=spec.mark != "pie" and (both or not self._sideways), y=both or self._sideways
        )
        plot.vb.sigRangeChangedManually.connect(self._moved)
        return plot

    def _moved(self) -> None:
        self.zoomed.emit(True)

    def _extent(self) -> list[tuple[float, float]]:
        """One range for all panels, so that they can be compared."""
        mark, arranged = self._chart.spec.mark, self._arranged
        if mark == "pie":
            return [(-1.25, 1.25), (-1.25, 1.25)]
        bounds = [panel.plot.vb.childrenBounds() for panel in self.panels]
        ends = [
            [end for each in bounds for end in each[axis] or () if math.isfinite(end)] or [0, 1]
            for axis in (0, 1)
        ]
        x, y = reversed(ends) if self._sideways else ends
        along = (
            (-0.5, len(arranged.categories) - 0.5)
            if arranged.axis == "category"
            else _padded(min(x), max(x), 0.03)
        )
        up = _padded(
            min(y),
            max(y),
            0.14 if mark == "bar" and self._sideways else 0.1 if mark == "bar" else 0.06,
        )
        if mark == "heatmap":
            up = (-0.5, len(arranged.series_names) - 0.5)
        elif mark in ("bar", "histogram", "area"):
            # Bounds include the width of a pen.
            slack = (max(y) - min(y)) / 50
            up = (
                0 if min(y) >= -slack else up[0],
                0 if max(y) <= slack and min(y) < -slack else up[1],
            )
        return [up, along] if self._sideways else [along, up]


def _padded(low: float, high: float, share: float) -> tuple[float, float]:
    margin = (high - low) * share or abs(high) * share or 1
    return low - margin, high + margin

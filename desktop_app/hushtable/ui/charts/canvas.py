"""A chart's plots: laid out, and answering the mouse."""

import math
from collections.abc import Callable, Collection
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from hushtable.charts.arranging import Arrangement, describe_row
from hushtable.charts.spec import Chart, Mark
from hushtable.charts.styling import Style
from hushtable.ui.charts import overlays, point_marks, solid_marks
from hushtable.ui.charts.panel import Panel
from hushtable.ui.charts.plots import empty_plot, extent
from hushtable.ui.theme import Theme
from hushtable.ui.widgets import tooltip

_MARKS: dict[Mark, Callable[[Panel], None]] = {
    "bar": solid_marks.bar, "histogram": solid_marks.histogram, "box": solid_marks.box,
    "heatmap": solid_marks.heatmap, "pie": solid_marks.pie, "waterfall": solid_marks.waterfall,
    "line": point_marks.line, "area": point_marks.area, "scatter": point_marks.scatter,
    "band": point_marks.band, "combo": overlays.combo,
}  # fmt: skip
PLOT_PX = 250
BAR_PX = 19


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Draws a chart's panels. Ctrl and the wheel, or + and -, zoom; a double click or 0 resets."""

    row_clicked = Signal(int)
    zoomed = Signal(bool)

    def __init__(self, chart: Chart, arranged: Arrangement, style: Style) -> None:
        super().__init__()
        self._chart, self._arranged, self._style = chart, arranged, style
        self.panels: list[Panel] = []
        self._home: list[tuple[float, float]] = []
        self._small = QFont(self.font())
        self._small.setPointSizeF(self.font().pointSizeF() - 1)
        names, spec = arranged.categories, chart.spec
        count = len(arranged.panels)
        lanes = len(arranged.series_names) if not spec.stacked else 1
        rows = len(names) * max(1, lanes / 2) if style.sideways else 0
        if spec.mark == "heatmap":
            rows = len(arranged.series_names) * 1.2
        self.setMinimumHeight(
            math.ceil(count / style.panels_across)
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
        chart, arranged, style = self._chart, self._arranged, self._style
        for place, (name, series) in enumerate(arranged.panels.items()):
            plot = empty_plot(chart, arranged, style, name, theme, self._small)
            self.ci.addItem(plot, *divmod(place, style.panels_across))
            shown = [each for each in series if not (chart.spec.color and each.number in hidden)]
            panel = Panel(plot, chart, arranged, style, shown, hidden, theme, self._small)
            if shown:
                _MARKS[chart.spec.mark](panel)
            overlays.target(panel)
            plot.vb.sigRangeChangedManually.connect(self._moved)
            if panel.texts:
                plot.vb.sigTransformChanged.connect(self._thin_texts)
            self.panels.append(panel)
        self._home = extent(self.panels)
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
        """Zoom with Ctrl held, and otherwise leave the wheel to scroll the page."""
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

    def _moved(self) -> None:
        self.zoomed.emit(True)

    def _thin_texts(self, box: pg.ViewBox) -> None:
        for panel in self.panels:
            if panel.plot.vb is box:
                panel.thin_texts()

"""A whole chart: its title, legend, plots and notes."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton, QWidget

from hushtable.charts.arranging import arrange, notes_on
from hushtable.charts.spec import Chart
from hushtable.ui import theme
from hushtable.ui.charts.canvas import Canvas
from hushtable.ui.charts.panel import colour_of
from hushtable.ui.theme import Theme
from hushtable.ui.widgets import Flow, button, column, label, row


class ChartView(QWidget):
    """With a `fixed` theme it is for a file or the clipboard, and ignores the window's."""

    def __init__(self, chart: Chart, fixed: Theme | None = None) -> None:
        super().__init__()
        self._chart, self._fixed = chart, fixed
        self._theme: Theme | None = None
        arranged = arrange(chart)
        is_pie, has_legend = (
            chart.spec.mark == "pie",
            chart.spec.color and chart.spec.mark != "heatmap",
        )
        self._names = arranged.categories if is_pie else arranged.series_names if has_legend else []
        self.legend = [self._entry(name) for name in self._names]
        self.canvas = Canvas(chart, arranged)
        self._title, self._why, self.notes = (
            label(chart.title, "heading"),
            label(chart.why),
            label(),
        )
        reset, keys = button("Reset zoom", self.canvas.reset, "quiet"), Flow()
        keys.set_parts([*self.legend])
        heading = row(self._title, reset)
        heading.setStretch(0, 1)
        column(heading, self._why, keys, self.canvas, self.notes, on=self, spacing=4).setStretch(
            3, 1
        )
        self._why.setVisible(bool(chart.why) and not fixed)
        keys.setVisible(bool(self.legend))
        self.canvas.zoomed.connect(reset.setVisible)
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._theme not in (
            None,
            self._fixed or theme.current(),
        ):
            # Qt is in the middle of restyling every widget, and crashes if one is replaced now.
            QTimer.singleShot(0, self, self._draw)

    def _entry(self, name: str) -> QPushButton:
        entry = button(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 200),
            self._draw,
            "legend",
        )
        entry.setCheckable(True)
        entry.setChecked(True)
        return entry

    def _draw(self) -> None:
        self._theme = colours = self._fixed or theme.current()
        self.canvas.draw(
            colours, [number for number, entry in enumerate(self.legend) if not entry.isChecked()]
        )
        notes = [
            *notes_on(self._chart),
            *sorted({note for panel in self.canvas.panels for note in panel.notes}),
        ]
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        self._title.setStyleSheet(f"color: {colours.text}")
        self._why.setStyleSheet(f"color: {colours.muted}")
        self.notes.setStyleSheet(f"color: {colours.muted}; font-size: 8pt")
        for number, entry in enumerate(self.legend):
            shown = entry.isChecked()
            entry.setIcon(
                _swatch(colour_of(self._names, number, colours) if shown else QColor(colours.line))
            )
            entry.setStyleSheet(f"color: {colours.text if shown else colours.other}")


def _swatch(colour: QColor) -> QIcon:
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(6, 6, 36, 36, 9, 9)
    return QIcon(picture)

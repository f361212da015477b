"""A whole chart: its title, legend, plots and notes."""

import logging

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton, QWidget

from hushtable.charts.arranging import arrange, notes_on
from hushtable.charts.look import shade
from hushtable.charts.spec import Chart
from hushtable.charts.styling import style_of
from hushtable.ui import theme
from hushtable.ui.charts.canvas import Canvas
from hushtable.ui.charts.overlays import target_words
from hushtable.ui.tasks import after_pause
from hushtable.ui.theme import Theme
from hushtable.ui.widgets import Flow, apology, button, column, label, row


class ChartView(QWidget):
    """Shows a chart. With a `fixed` theme it is for a file or the clipboard, and ignores the window's.

    With `later`, the plots are drawn a moment afterwards: they take as long as the rest of a card.
    """

    def __init__(self, chart: Chart, fixed: Theme | None = None, later: bool = False) -> None:
        super().__init__()
        self._chart, self._fixed = chart, fixed
        self._theme: Theme | None = None
        arranged = arrange(chart)
        self._style = style = style_of(chart, arranged)
        self.legend = [self._entry(name) for name in style.names if style.has_legend]
        self.canvas = Canvas(chart, arranged, style)
        self._title, self.notes = label(chart.title, "heading"), label()
        # The person's own title must not hide that only some rows are drawn.
        scope = chart.scope if chart.look.title else ""
        self._why = label(scope or ("" if fixed else chart.why))
        self._target = label(f"╌╌  {target_words(chart)}", wrap=False)
        reset, keys = button("Reset zoom", self.canvas.reset, "quiet"), Flow()
        parts: list[QWidget] = [*self.legend]
        if target_words(chart):
            parts.append(self._target)
        keys.set_parts(parts)
        heading = row(self._title, reset)
        heading.setStretch(0, 1)
        layout = column(heading, self._why, keys, self.canvas, self.notes, on=self, spacing=4)
        layout.setStretchFactor(self.canvas, 1)
        self._why.setVisible(bool(self._why.text()))
        keys.setVisible(bool(parts))
        reset.hide()
        self.canvas.zoomed.connect(reset.setVisible)
        if later:
            self.notes.hide()
            self.canvas.setBackground(None)
            after_pause(self, self._draw_or_apologise)
        else:
            self._draw()

    @property
    def is_waiting(self) -> bool:
        """Whether its plots are still to be drawn."""
        return self._theme is None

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
        # A waterfall without some of its steps would not add up.
        entry.setEnabled(self._chart.spec.mark != "waterfall")
        return entry

    def _draw_or_apologise(self) -> None:
        try:
            self._draw()
        except Exception:
            logging.getLogger(__name__).exception("A chart could not be drawn")
            self.canvas.hide()
            self.notes.setText(apology("This chart"))
            self.notes.show()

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
        self._target.setStyleSheet(f"color: {colours.text}")
        self._why.setStyleSheet(f"color: {colours.muted}")
        self.notes.setStyleSheet(f"color: {colours.muted}; font-size: 8pt")
        for number, entry in enumerate(self.legend):
            shown = entry.isChecked()
            own = shade(self._style.colours[number], colours.is_dark)
            entry.setIcon(swatch(QColor(own if shown else colours.line)))
            entry.setStyleSheet(f"color: {colours.text if shown else colours.other}")


def swatch(colour: QColor) -> QIcon:
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(6, 6, 36, 36, 9, 9)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Disabled)
    return icon

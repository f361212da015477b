"""A chart with what can be done to it."""

import datetime as dt

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from hushtable.charts.arranging import describe_row, labels_of_row
from hushtable.charts.data import rows_behind
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.ui.charts.controls import ChartControls
from hushtable.ui.charts.view import ChartView
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import (
    STRETCH,
    button,
    column,
    discard,
    label,
    menu_button,
    or_apology,
    row,
)


class ChartCard(QFrame):
    """One that is part of an answer has no frame of its own, and knows the answer's `today`.

    `redrawn` gives the chart as it was and as it is.
    """

    redrawn = Signal(object, object)

    def __init__(
        self,
        chart: Chart,
        work: Work,
        exporter: Exporter,
        framed: bool = True,
        today: dt.date | None = None,
    ) -> None:
        super().__init__()
        self.setProperty("look", "card" if framed else "")
        self.chart, self._work, self._exporter, self._today = chart, work, exporter, today
        self.controls: ChartControls | None = None
        self.view, self.refusal = self._view(), label(look="warning")
        self._latest: ChartSpec | None = None
        change = button("Change chart", self._toggle_controls, "quiet")
        self._pin = button("Pin", lambda: work.toggle_pin(self.chart), "quiet")
        export = menu_button("Export chart", {
            "Copy as a picture": lambda: exporter.copy_chart(self.chart),
            "Save as PNG, SVG or PDF…": lambda: exporter.save_chart(self.chart),
            "Save its data…": lambda: exporter.save_table(self.chart.title, lambda _: self.chart.data),
        })  # fmt: skip
        self._layout = column(
            self.view,
            self.refusal,
            row(STRETCH, change, self._pin, export, spacing=0),
            on=self,
            margin=14 * framed,
            spacing=2,
        )
        self._layout.setStretch(0, 1)
        change.setVisible(chart.selection is not None)
        self.refusal.hide()
        work.changed.connect(self._show_pin)
        self._show_pin()

    def _view(self) -> QWidget:
        """One that cannot be drawn can still be changed, unpinned, or saved as data."""
        view = or_apology(lambda: ChartView(self.chart), f"The chart “{self.chart.title}”")
        if isinstance(view, ChartView):
            view.canvas.row_clicked.connect(self._show_rows)
        return view

    def _show_pin(self) -> None:
        self._pin.setText("Unpin" if self._work.is_pinned(self.chart) else "Pin")
        self._pin.setAccessibleName(self._pin.text())

    def _toggle_controls(self) -> None:
        if self.controls:
            discard(self.controls)
            self.controls = None
        else:
            self.controls = ChartControls(self.chart)
            self.controls.wanted.connect(self._redraw)
            self._layout.insertWidget(1, self.controls)

    def _redraw(self, spec: ChartSpec) -> None:
        chart, self._latest = self.chart, spec
        Task(
            self,
            lambda task: self._work.workspace.redraw(chart, spec, task.stop, self._today),
            lambda new: self._show(new) if spec is self._latest else None,
            self._refuse,
        )

    def _show(self, chart: Chart) -> None:
        old, was, self.chart = self.view, self.chart, chart
        self.view = self._view()
        self._layout.replaceWidget(old, self.view)
        discard(old)
        self.refusal.hide()
        self.redrawn.emit(was, chart)
        self._show_pin()
        if self.controls:
            self.controls.show_spec(chart.spec)

    def _refuse(self, reason: str) -> None:
        self.refusal.setText(reason)
        self.refusal.show()

    def _show_rows(self, place: int) -> None:
        if code := rows_behind(self.chart, labels_of_row(self.chart, place)):
            RowsDialog(
                self._work,
                self._exporter,
                describe_row(self.chart, place).replace("\n", "  ·  "),
                code,
                self._today,
                self,
            ).open()
        else:
            self._work.notice.emit("The rows behind this mark cannot be listed.")

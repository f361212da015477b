"""A chart with what can be done to it."""

import datetime as dt
import threading
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from hushtable.analyst.editing.editable import Editable, editable
from hushtable.charts.arranging import describe_row, labels_of_row
from hushtable.charts.data import rows_behind
from hushtable.charts.look import Look
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.charts.styling import with_look
from hushtable.computation.recipe import Recipe
from hushtable.ui.chart_cards.controls import ChartControls
from hushtable.ui.chart_cards.formatting import FormatControls
from hushtable.ui.charts.view import ChartView
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.editing.parts import OF_A_CHART, PartsBox
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import (
    STRETCH,
    button,
    column,
    discard,
    frame,
    label,
    menu_button,
    or_apology,
    row,
)
from hushtable.workspace.chart_changes import of_other_rows


class ChartCard(QFrame):
    """A chart over its buttons. In an answer it has no frame, and uses the answer's `today`.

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
        self._framed = framed
        self._panel: QWidget | None = None
        self.controls: ChartControls | None = None
        self.formatting: FormatControls | None = None
        self.filters: PartsBox | None = None
        self.view, self.refusal = self._view(later=True), label(look="warning")
        self._latest: object = None
        self._change = change = button("Change chart", self._toggle_controls, "quiet")
        self._format = button("Format", self._toggle_formatting, "quiet")
        for each in (change, self._format):
            each.setCheckable(True)
        self._pin = button("Pin to report", lambda: work.reporting.toggle_pin(self.chart), "quiet")
        export = menu_button("Export chart", {
            "Copy as a picture": lambda: exporter.copy_chart(self.chart),
            "Save as PNG, SVG or PDF…": lambda: exporter.save_chart(self.chart),
            "Save its data…": lambda: exporter.save_table(self.chart.title, lambda _: self.chart.data),
        })  # fmt: skip
        self._buttons = QWidget()
        row(STRETCH, change, self._format, self._pin, export, on=self._buttons, spacing=0)
        self._layout = column(
            self.view,
            self.refusal,
            self._buttons,
            on=self,
            margin=14 if framed else 0,
            spacing=2,
        )
        self._layout.setStretch(0, 1)
        if chart.selection is None:
            change.hide()
        self.refusal.hide()
        work.edits.changed.connect(self._show_pin)
        self._show_pin()

    def make_read_only(self) -> None:
        """Hide the buttons but keep their room, and ignore clicks on the marks."""
        policy = self._buttons.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._buttons.setSizePolicy(policy)
        self._buttons.hide()
        if isinstance(self.view, ChartView):
            self.view.canvas.row_clicked.disconnect(self._show_rows)

    def _view(self, later: bool = False) -> QWidget:
        """The chart's view, or an apology, under which it can still be changed or saved as data."""
        view = or_apology(
            lambda: ChartView(self.chart, later=later), f"The chart “{self.chart.title}”"
        )
        if isinstance(view, ChartView):
            view.canvas.row_clicked.connect(self._show_rows)
        return view

    def _show_pin(self) -> None:
        self._pin.setText(
            "Unpin" if self._work.reporting.is_pinned(self.chart) else "Pin to report"
        )
        self._pin.setAccessibleName(self._pin.text())

    def _toggle_controls(self) -> None:
        self._format.setChecked(False)
        self._close_panel()
        if self._change.isChecked():
            self.controls = ChartControls(self.chart)
            self.controls.wanted.connect(self._redraw)
            self._open_panel(self.controls)
            self._offer_filters()

    def _toggle_formatting(self) -> None:
        self._change.setChecked(False)
        self._close_panel()
        if self._format.isChecked():
            self.formatting = FormatControls(self.chart)
            self.formatting.wanted.connect(self._restyle)
            self.formatting.refused.connect(self._refuse)
            self._open_panel(self.formatting)

    def _open_panel(self, controls: QWidget) -> None:
        self._panel = frame("panel")
        self._panel_layout = column(controls, on=self._panel, margin=10)
        self._layout.insertWidget(1, self._panel)

    def _close_panel(self) -> None:
        if self._panel:
            discard(self._panel)
        self._panel = self.controls = self.formatting = self.filters = None
        self.refusal.hide()

    def _offer_filters(self) -> None:
        """Add the row filters to the open panel. An answer has them among its own parts instead."""

        def show(rows: Editable) -> None:
            if self.controls:
                if self.filters:
                    discard(self.filters)
                self.filters = PartsBox(rows, OF_A_CHART, self._find_rows)
                self.filters.wanted.connect(self._filter)
                self._panel_layout.addWidget(self.filters)

        if self._framed:
            self._find_rows(show)

    def _find_rows(self, then: Callable[[Editable], object]) -> None:
        workspace, code = self._work.workspace, self.chart.selection or ""
        Task(
            self,
            lambda task: editable(code, workspace.desk(task.stop).tables),
            lambda rows: rows and then(rows),
        )

    def _restyle(self, look: Look) -> None:
        if look != self.chart.look:
            self._show(with_look(self.chart, look))
        elif self.formatting:
            self.formatting.show_chart(self.chart)
            self.refusal.hide()

    def _redraw(self, spec: ChartSpec) -> None:
        workspace, chart = self._work.workspace, self.chart
        self._draw(lambda stop: workspace.redraw(chart, spec, stop, self._today))

    def _filter(self, rows: Recipe) -> None:
        workspace, chart = self._work.workspace, self.chart
        self._draw(lambda stop: of_other_rows(workspace, chart, rows, stop))

    def _draw(self, work_out: Callable[[threading.Event], Chart]) -> None:
        self._latest = work_out
        Task(
            self,
            lambda task: replace(work_out(task.stop), by="person"),
            lambda new: self._show(new) if work_out is self._latest else None,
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
            if chart.selection != was.selection:
                self._offer_filters()
        if self.formatting:
            self.formatting.show_chart(chart)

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
            self._work.messages.notice.emit("The rows behind this mark cannot be listed.")

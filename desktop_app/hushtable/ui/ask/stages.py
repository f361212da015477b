"""What each step of an answer's code leaves, for code that has no reading in words."""

import threading
from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from hushtable.analyst.editing.following import Stage
from hushtable.analyst.figures import preview
from hushtable.ui.exporting import Exporter
from hushtable.ui.grid import ROW_PX, Grid
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import column, counted, frame, label, row
from hushtable_kernel.wire import ResultTable

MAX_PREVIEW_CHARS = 200


class StagesBox(QWidget):
    """Runs code a stage at a time, and shows the first rows after each as they come."""

    def __init__(
        self, stages: Callable[[threading.Event], Iterable[Stage]], exporter: Exporter
    ) -> None:
        super().__init__()
        self._exporter, self.shown = exporter, list[Stage]()
        self._status, self._lines = label("Following the steps…", "muted"), column(spacing=10)
        column(self._lines, self._status, on=(panel := frame("panel")), margin=12)
        column(panel, on=self)

        def work(task: Task) -> None:
            for stage in stages(task.stop):
                task.post(self._add, stage)

        task = Task(self, work, self._done, self._status.setText)
        self.destroyed.connect(task.cancel)

    def _done(self, _: None) -> None:
        self._status.setText("These steps cannot be run one at a time.")
        self._status.setVisible(not self.shown)

    def _add(self, stage: Stage) -> None:
        self.shown.append(stage)
        size = "one value" if stage.rows is None else counted(stage.rows, "row")
        if stage.before is not None and stage.before != stage.rows:
            size = f"{counted(stage.before, 'row')} → {size}"
        heading = row(label(f"{len(self.shown)}. {stage.words}"), label(size, "muted", wrap=False))
        heading.setStretch(0, 1)
        self._lines.addLayout(column(heading, self._sample(stage), spacing=4))

    def _sample(self, stage: Stage) -> QWidget:
        if isinstance(stage.value, ResultTable) and stage.value.row_count:
            grid, rows = Grid(self._exporter), stage.value.rows
            grid.show_rows(rows)
            grid.horizontalHeader().setFixedHeight(ROW_PX)
            grid.setFixedHeight((rows.num_rows + 1) * ROW_PX + (14 if rows.num_columns > 5 else 2))
            return grid
        more = isinstance(stage.value, list) and len(stage.value) < (stage.rows or 0)
        return label(preview(stage.value)[:MAX_PREVIEW_CHARS] + (", …" if more else ""), "muted")

"""Under an answer: its parts to edit or its stages to follow, and what a correction changed."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from hushtable.analyst.editing.editable import Editable
from hushtable.analyst.editing.following import Stage, stages
from hushtable.analyst.steps import Answer
from hushtable.computation.words import UNWORDED
from hushtable.sources.source import RemoteTable
from hushtable.ui.ask.stages import StagesBox
from hushtable.ui.editing.parts import OF_A_CHART, OF_A_PIVOT, OF_A_READING, PartsBox
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.corrections import Corrections
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, button, column, discard, frame, label, row
from hushtable.workspace.correcting import PIVOT, Opened
from hushtable.workspace.rerunning import is_just_a_chart
from hushtable.workspace.table_names import tables_in

# In larger tables the steps are followed only when the person asks.
MAX_ROWS_FOLLOWED = 100_000


class ReadingBox(QWidget):
    """Shows how an answer was worked out, in a form that can be edited.

    Only a `fresh` answer has its code run unasked, since a saved one may be anyone's.
    """

    def __init__(
        self,
        answer: Answer,
        work: Work,
        corrections: Corrections,
        exporter: Exporter,
        fresh: bool,
    ) -> None:
        super().__init__()
        self.answer, self._work, self._corrections = answer, work, corrections
        self._exporter, self._fresh = exporter, fresh
        self.editable: Editable | None = None
        self.parts: PartsBox | None = None
        self.stages: StagesBox | None = None
        self._layout = column(on=self)
        self._listeners: list[Callable[[Editable], object]] = []
        corrections.read_parts(answer, self, self._show)

    def when_editable(self, listener: Callable[[Editable], object]) -> None:
        if self.editable:
            listener(self.editable)
        self._listeners.append(listener)

    def toggle_stages(self) -> None:
        if self.stages:
            discard(self.stages)
            self.stages = None
        else:
            self.stages = StagesBox(self._stages, self._exporter)
            self._layout.addWidget(self.stages)

    def _stages(self, stop: threading.Event) -> Iterable[Stage]:
        desk = self._work.workspace.desk(stop)
        desk = replace(desk, today=self.answer.today or desk.today)
        return stages(desk, self.answer.code or "")

    def _show(self, opened: Opened) -> None:
        answer, self.editable = self.answer, opened.editable
        if opened.editable:
            sections = OF_A_PIVOT if answer.question == PIVOT else OF_A_READING
            sections = OF_A_CHART if is_just_a_chart(answer) else sections
            self.parts = parts = PartsBox(opened.editable, sections, self._as_it_is_now)
            parts.wanted.connect(
                lambda new: self._corrections.edit(self.answer, new, self._refused)
            )
            self._layout.addWidget(parts)
            for listener in self._listeners:
                listener(opened.editable)
        elif answer.code and answer.reading and not (answer.definition or is_just_a_chart(answer)):
            follow = button("Follow the steps", self.toggle_stages, "part")
            follow.setCheckable(True)
            self._layout.addLayout(row(follow, STRETCH))
            if self._fresh and answer.reading.startswith(UNWORDED) and self._is_quick():
                follow.click()
        if answer.revised and answer.question != PIVOT:
            self._layout.addWidget(self._changes(opened))

    def _changes(self, opened: Opened) -> QWidget:
        said = " ".join(opened.changes) or "It was worked out in the same way as before."
        note = frame("changed")
        line = row(label("CHANGED", "caption", wrap=False), label(said), on=note, margin=4)
        line.setContentsMargins(10, 4, 4, 4)
        line.setStretch(1, 1)
        if self._corrections.can_undo(self.answer):
            line.addWidget(button("Undo", lambda: self._corrections.undo(self.answer), "quiet"))
        return note

    def _refused(self, reason: str) -> None:
        if self.parts and self.parts.form:
            self.parts.refuse(f"{reason}.")
        else:
            self._work.messages.problem.emit(f"{reason}. The earlier answer was kept.")

    def _as_it_is_now(self, then: Callable[[Editable], object]) -> None:
        def done(opened: Opened) -> None:
            if opened.editable:
                then(opened.editable)
            else:
                self._work.messages.problem.emit("That answer’s table has changed, or is not open.")

        self._corrections.read_parts(self.answer, self, done)

    def _is_quick(self) -> bool:
        tables = tables_in(self._work.workspace.data, self.answer.code or "")
        small = sum(table.profile.rows for table in tables) <= MAX_ROWS_FOLLOWED
        return small and not any(isinstance(table, RemoteTable) for table in tables)

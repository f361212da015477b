"""The chosen table's steps, in words: to look back at, edit, reorder and delete."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPushButton

from hushtable.cleaning.step import Steps
from hushtable.cleaning.table import CleanedTable, original_of, steps_of
from hushtable.sources.source import Table
from hushtable.ui import theme
from hushtable.ui.data.steps.editing import edit_step
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, button, column, counted, label, named, row, tooltip


class StepsPanel(QFrame):
    """Lists the table as it was read, and then its steps. `viewed` gives how many to look at."""

    viewed = Signal(int)

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._work = work
        self._table: Table | None = None
        self.list = named(QListWidget(), "Steps", wordWrap=True)
        self.list.setProperty("look", "steps")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self._undo, self._redo = (
            button("Undo", work.cleaning.undo, "quiet"),
            button("Redo", work.cleaning.redo, "quiet"),
        )
        self._edit, self._delete = (
            button("Edit…", self.edit, "quiet"),
            button("Delete", self._remove, "quiet"),
        )
        self._up = _arrow("↑", "Move the step up", lambda: self._move(-1))
        self._down = _arrow("↓", "Move the step down", lambda: self._move(1))
        column(
            row(label("STEPS", "caption", wrap=False), STRETCH, self._undo, self._redo, spacing=0),
            self.list,
            row(self._edit, self._delete, STRETCH, self._up, self._down, spacing=0),
            on=self,
            margin=10,
            spacing=2,
        )
        self.list.currentRowChanged.connect(self._entered)
        self.list.itemActivated.connect(self.edit)

    @property
    def _steps(self) -> Steps:
        return steps_of(self._table) if self._table else ()

    @property
    def _done(self) -> int:
        return len(self._table.reports) if isinstance(self._table, CleanedTable) else 0

    def show_table(self, table: Table | None) -> None:
        self._table, history = table, self._work.workspace.history
        self.setVisible(bool(table and (self._steps or history.future or history.past)))
        self._undo.setEnabled(bool(history.past))
        self._redo.setEnabled(bool(history.future))
        self.list.blockSignals(True)
        self.list.clear()
        if table:
            self._list(table)
        self.list.blockSignals(False)
        self._enable()

    def show_latest(self) -> None:
        self.list.setCurrentRow(self.list.count() - 1)

    def edit(self) -> None:
        if self._table and self._edit.isEnabled():
            edit_step(self._work, self._table.name, self.list.currentRow() - 1, self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._colour()
        super().changeEvent(event)

    def _list(self, table: Table) -> None:
        for text in _lines(table):
            QListWidgetItem(text, self.list).setToolTip(tooltip(text))
        self.list.item(0).setHidden(original_of(table) is None)
        self.list.setCurrentRow(min(self._done + 1, len(self._steps)))
        self._colour()

    def _colour(self) -> None:
        colours = theme.current()
        for place in range(self._done + 1, self.list.count()):
            colour = colours.warning if place == self._done + 1 else colours.muted
            self.list.item(place).setForeground(QColor(colour))

    def _entered(self, place: int) -> None:
        self._enable()
        if place >= 0:
            self.viewed.emit(place)

    def _enable(self) -> None:
        place, steps = self.list.currentRow() - 1, self._steps
        # The step that makes a table stays first, and goes only with the table.
        first = 1 if steps and steps[0].starts_table else 0
        step = steps[place] if place >= 0 else None
        self._edit.setEnabled(bool(step and (step.declared or step.is_code)))
        self._delete.setEnabled(place >= first or (place == 0 and len(steps) == 1))
        self._up.setEnabled(place > first)
        self._down.setEnabled(first <= place < len(steps) - 1)

    def _remove(self) -> None:
        place, steps = self.list.currentRow() - 1, self._steps
        if self._table:
            self._work.cleaning.set_steps(self._table.name, (*steps[:place], *steps[place + 1 :]))

    def _move(self, by: int) -> None:
        place, steps = self.list.currentRow() - 1, list(self._steps)
        steps.insert(place + by, steps.pop(place))
        if self._table:
            self._work.cleaning.set_steps(self._table.name, tuple(steps))
            self._work.jobs.afterwards(lambda: self.list.setCurrentRow(place + by + 1))


def _lines(table: Table) -> Iterator[str]:
    """The list's lines. A step's gives the number of rows only if the step changed that."""
    original = original_of(table)
    rows = original.profile.rows if original else None
    yield f"As it was read\n{counted(rows or 0, 'row')}"
    if not isinstance(table, CleanedTable):
        return
    for number, (step, report) in enumerate(zip_longest(table.steps, table.reports), 1):
        if report:
            left = [] if report.rows == rows else [counted(report.rows, "row")]
            rows, more = report.rows, [*left, *report.remarks]
        else:
            more = [f"Stopped: {table.stuck}" if number == len(table.reports) + 1 else "Not done"]
        yield "\n".join([f"{number}. {step.words}", *more])


def _arrow(sign: str, name: str, pressed: Callable[[], object]) -> QPushButton:
    return named(button(sign, pressed, "quiet"), name, toolTip=name)

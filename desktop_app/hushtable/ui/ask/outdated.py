"""The mark on an answer whose tables have had their steps changed since."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Answer
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import button, label, row
from hushtable.workspace.cautions import OUTDATED, is_outdated


class OutdatedMark(QWidget):
    """Says that an answer is out of date and offers to run it again. Otherwise it is hidden."""

    def __init__(self, answer: Answer, work: Work, run_again: Callable[[], object]) -> None:
        super().__init__()
        self._answer, self._work = answer, work
        text = label(OUTDATED, "doubt")
        row(text, button("Run again", run_again), on=self).setStretch(0, 1)
        work.edits.changed.connect(self._refresh)
        if not self._is_outdated():
            self.hide()

    def _is_outdated(self) -> bool:
        return is_outdated(self._answer, self._work.workspace.data)

    def _refresh(self) -> None:
        self.setVisible(self._is_outdated())

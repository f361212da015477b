"""The Add to report button under an answer."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from hushtable.analyst.steps import Answer
from hushtable.ui.state.work import Work
from hushtable.workspace.reporting import can_be_reported
from hushtable.workspace.rerunning import is_just_a_chart


def is_offered(answer: Answer) -> bool:
    """Whether an answer gets the button. A chart has one of its own."""
    return can_be_reported(answer) and not is_just_a_chart(answer)


class ReportButton(QPushButton):
    """Adds the card's current `answer` to the report, or takes it out."""

    def __init__(self, answer: Callable[[], Answer], work: Work) -> None:
        super().__init__(autoDefault=False)
        self._answer, self._work = answer, work
        self.setProperty("look", "quiet")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: work.reporting.toggle_answer(answer()))
        work.edits.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        text = (
            "✓ In the report" if self._work.reporting.item_for(self._answer()) else "Add to report"
        )
        if text != self.text():
            self.setText(text)
            self.setAccessibleName(text)

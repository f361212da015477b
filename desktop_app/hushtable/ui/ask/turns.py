"""The conversation's cards. Only the latest are built, so that a long one costs what a short one does."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Answer
from hushtable.ui.cards import Cards
from hushtable.ui.widgets import STRETCH, button, column, row

RECENT = 6


class Turns(QWidget):
    """The latest answers' cards. `growing` is sent before earlier ones are put above them."""

    growing = Signal()

    def __init__(self, build: Callable[[Answer], QWidget]) -> None:
        super().__init__()
        self._answers: Sequence[Answer] = ()
        self._count = RECENT
        self._cards: Cards[Answer] = Cards(build, last_first=True)
        self._earlier = button("Show earlier answers", self.show_earlier, "quiet")
        self._earlier.hide()
        column(row(STRETCH, self._earlier, STRETCH), self._cards, on=self)

    @property
    def cards(self) -> list[QWidget]:
        return self._cards.cards

    @property
    def is_complete(self) -> bool:
        return len(self.cards) == min(self._count, len(self._answers))

    def show_answers(self, answers: Sequence[Answer]) -> None:
        self._answers, waiting = answers, len(answers) - self._count
        # Or it would leave a gap above the first question.
        self.setVisible(bool(answers))
        self._cards.show_items(answers[-self._count :])
        self._earlier.setText(f"Show earlier answers ({waiting:,} more)")
        self._earlier.setVisible(waiting > 0)

    def show_earlier(self) -> None:
        if self.is_complete and self._count < len(self._answers):
            self.growing.emit()
            self._count += RECENT
            self.show_answers(self._answers)

    def build_last(self) -> None:
        self._cards.build_next()

    def keep_only_recent(self) -> None:
        self._count = RECENT

    def swap(self, old: Answer, new: Answer) -> None:
        self._cards.swap(old, new)

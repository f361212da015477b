"""On the card of a request that is being worked on: how far the reading has come."""

from PySide6.QtWidgets import QProgressBar, QWidget

from hushtable.texts.progress import SHOWN_TEXTS, Progress
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.strips import STEPS
from hushtable.ui.widgets import column, label, named


class Waiting(QWidget):
    """Its bar sways until there is progress to show."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = label(text, "muted")
        self._bar = named(QProgressBar(), "Working", maximum=0, textVisible=False)
        self.first = Listing("The first texts", ("Text", "Result"), wide=(0,))
        column(self._text, self._bar, self.first, on=self)
        self.first.hide()

    def show_progress(self, progress: Progress) -> None:
        self._text.setText(progress.text)
        self._bar.setMaximum(STEPS if progress.fraction else 0)
        self._bar.setValue(int(progress.fraction * STEPS))
        self.first.show_rows(progress.first)
        self.first.fit_rows(SHOWN_TEXTS)
        self.first.setVisible(bool(progress.first))

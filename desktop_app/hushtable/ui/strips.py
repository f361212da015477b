"""Strips across the window: progress, and things that need the person's eye."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from hushtable.ui.widgets import button, clear, column, label, named, row

BAR_STEPS = 1000
MAX_LINES = 6


def show_fraction(bar: QProgressBar, fraction: float) -> None:
    """Fill the bar this far. At zero it sways, to show that work is going on."""
    bar.setMaximum(BAR_STEPS if fraction else 0)
    bar.setValue(int(fraction * BAR_STEPS))


class ProgressStrip(QWidget):
    """A line of text over a progress bar, with a button to cancel."""

    def __init__(self, cancel: Callable[[], object], margin: int = 0, word: str = "Cancel") -> None:
        super().__init__()
        self.text, self._bar = (
            label(look="muted"),
            named(QProgressBar(), "Progress", textVisible=False, maximum=0),
        )
        row(
            column(self.text, self._bar, spacing=4),
            button(word, cancel),
            on=self,
            margin=margin,
            spacing=14,
        ).setStretch(0, 1)
        self.hide()

    def report(self, text: str, fraction: float) -> None:
        """Show this text and fraction. An empty text hides the strip."""
        self.text.setText(text)
        show_fraction(self._bar, fraction)
        self.setVisible(bool(text))


class Banner(QFrame):
    """A few lines of warning, with buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "banner")
        self.text, self._buttons = label(look="warning"), row()
        row(self.text, self._buttons, on=self, margin=10).setStretch(0, 1)
        self.hide()

    def say(self, text: str, actions: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Show the text with a button for each action, or else with Dismiss. An empty text hides it."""
        lines = text.splitlines()
        if len(lines) > MAX_LINES:
            lines[MAX_LINES:] = [f"And {len(lines) - MAX_LINES} more."]
        self.text.setText("\n".join(lines))
        clear(self._buttons)
        for name, act in (actions or {"Dismiss": self.hide}).items():
            self._buttons.addWidget(button(name, act))
        self.setVisible(bool(text))

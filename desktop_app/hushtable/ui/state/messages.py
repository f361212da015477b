"""What the background work has to tell the person."""

from PySide6.QtCore import QObject, Signal


class Messages(QObject):
    """One signal for each place in the window where a sentence can appear."""

    # Something went wrong. It stays in a banner until the next question.
    problem = Signal(str)
    # What the steps met in a file that was read anew. It stays in a banner until dismissed.
    news = Signal(str)
    # Something went well. It shows in the status bar for a moment.
    notice = Signal(str)

    def clear_problem(self) -> None:
        self.problem.emit("")

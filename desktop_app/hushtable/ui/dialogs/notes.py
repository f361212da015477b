"""What the person's columns and terms mean."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import label, named


class NotesDialog(Dialog):
    def __init__(self, work: Work, parent: QWidget, start: str = "") -> None:
        super().__init__("What your words mean", parent)
        self.text = named(
            QPlainTextEdit("\n".join([*work.workspace.notes, start])), "Notes", tabChangesFocus=True
        )
        self.text.moveCursor(QTextCursor.MoveOperation.End)

        def keep() -> None:
            work.workspace.notes = [
                line.strip()
                for line in self.text.toPlainText().splitlines()
                if line.strip() not in ("", start.strip())
            ]
            work.touch()

        hint = "One note a line, used in every question from now on. For example:\n    Revenue is units times price\n    LT means lead time\n    Our year starts in April"
        self.fill(label(hint, "muted"), self.text, confirm="Keep", confirmed=keep)
        self.resize(520, 380)

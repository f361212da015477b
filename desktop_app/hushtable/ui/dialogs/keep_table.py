"""Asks for a name under which to keep an answer as a table."""

from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.analyst.steps import Answer
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import label, named
from hushtable.workspace.trying_steps import kept_as_table, name_for


class KeepDialog(Dialog):
    def __init__(self, answer: Answer, work: Work, parent: QWidget) -> None:
        super().__init__("Keep as table", parent)
        self.name = named(QLineEdit(name_for(answer.question)), "Name of the table")
        about = "You can ask about it and clean it like any other. It is worked out again whenever its data changes."
        self.fill(
            label("NAME", "caption"),
            self.name,
            label(about, "muted"),
            confirm="Keep as table",
            confirmed=lambda: work.cleaning.apply(
                kept_as_table(work.workspace, answer, self.name.text())
            ),
        )
        self.name.selectAll()
        self.resize(440, 0)

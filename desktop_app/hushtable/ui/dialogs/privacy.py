"""The Privacy details dialog: what is sent, isolated and stored at this moment."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.widgets import STRETCH, column, label


class PrivacyDialog(Dialog):
    def __init__(self, facts: Mapping[str, Sequence[str]], parent: QWidget) -> None:
        super().__init__("Privacy on this computer", parent)
        sections = (
            column(label(heading, "heading"), label("\n".join(lines), "muted"), spacing=4)
            for heading, lines in facts.items()
        )
        self.fill(*sections, STRETCH, confirm="Close")
        self.resize(520, self.heightForWidth(520))

"""Ask for a workbook's password."""

from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.password_request import PasswordRequest
from hushtable.ui.widgets import STRETCH, label, named

_PROMISE = (
    "It is unlocked in memory only. The password is never saved, and the file stays as it is."
)


class PasswordDialog(Dialog):
    def __init__(self, request: PasswordRequest, parent: QWidget) -> None:
        super().__init__("Password", parent)
        self.password = named(QLineEdit(), "Password", echoMode=QLineEdit.EchoMode.Password)
        refusal = (
            [label("That was not its password. Try again.", "doubt")] if request.was_wrong else []
        )
        confirm = self.fill(
            label(f"{request.file_name} has a password.", "heading"),
            self.password, *refusal, label(_PROMISE, "muted"), STRETCH,
            confirm="Open", confirmed=lambda: request.answer(self.password.text()),
        )  # fmt: skip
        self.rejected.connect(lambda: request.answer(None))
        confirm.setEnabled(False)
        self.password.textChanged.connect(lambda text: confirm.setEnabled(bool(text)))
        self.password.setFocus()
        self.resize(420, self.heightForWidth(420))

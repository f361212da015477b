"""Connect to a database server."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from hushtable.sources.databases.address import Address
from hushtable.sources.options import UnreadableFileError
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import label, named


class ConnectDialog(Dialog):
    def __init__(self, work: Work, parent: QWidget, address: str = "") -> None:
        super().__init__("Connect to a database", parent)
        self.address = named(
            QLineEdit(address), "Address", placeholderText="postgresql://user@server:5432/database"
        )
        self.password = named(QLineEdit(), "Password", echoMode=QLineEdit.EchoMode.Password)

        def connect() -> None:
            given = Address(self.address.text())
            try:
                work.connect_to(
                    given.with_password(text) if (text := self.password.text()) else given
                )
            except UnreadableFileError as error:
                work.problem.emit(str(error))

        promise = "Hushtable only reads. The data stays on the server, which is sent the queries behind your questions. The password is never saved."
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=18)
        for field in (self.address, self.password):
            form.addRow(field.accessibleName(), field)
        self.fill(form, label(promise, "muted"), confirm="Connect", confirmed=connect)
        (self.password if address else self.address).setFocus()
        self.resize(540, 200)

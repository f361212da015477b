"""Connect to a database server."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from hushtable.sources.databases.address import Address
from hushtable.sources.opening import origin_of
from hushtable.sources.options import UnreadableFileError
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, label, named

_EXAMPLE = "postgresql://user@server:5432/database"
_PROMISE = "Hushtable only reads. The data stays on the server, which is sent the queries behind your questions. The password is never saved."


class ConnectDialog(Dialog):
    """Asks for an address and a password, and stays open until it has connected."""

    def __init__(self, work: Work, parent: QWidget, address: str = "") -> None:
        super().__init__("Connect to a database", parent)
        self._work, self._connecting = work, False
        self.address = named(QLineEdit(address), "Address", placeholderText=_EXAMPLE)
        self.password = named(QLineEdit(), "Password", echoMode=QLineEdit.EchoMode.Password)
        self._refusal = label(look="doubt")
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=18)
        for field in (self.address, self.password):
            form.addRow(field.accessibleName(), field)
        hint = label("Whoever looks after the database can give you its address.")
        self._confirm = self.fill(
            hint, form, self._refusal, label(_PROMISE, "muted"), STRETCH,
            confirm="Connect", cancellable=True,
        )  # fmt: skip
        self.address.textChanged.connect(lambda: self._offer(""))
        self._offer("")
        (self.password if address else self.address).setFocus()
        self.resize(540, 230)

    def accept(self) -> None:
        try:
            given, password = origin_of(self.address.text().strip()), self.password.text()
            if not isinstance(given, Address):
                self._offer(f"Write it like {_EXAMPLE}. For a database file, use File › Open.")
                return
            address = given.with_password(password) if password else given
        except UnreadableFileError as error:
            self._offer(str(error))
            return
        self._offer("", connecting=True)
        self.password.setFocus()
        self._work.sources.connect_to(address, self._connected, self._offer)

    def reject(self) -> None:
        if self._connecting:
            self._work.jobs.cancel()
        super().reject()

    def _connected(self, _: None) -> None:
        super().accept()

    def _offer(self, refusal: str, connecting: bool = False) -> None:
        self._connecting = connecting
        self._refusal.setText(refusal)
        self._refusal.setVisible(bool(refusal))
        self._confirm.setText("Connecting…" if connecting else "Connect")
        self._confirm.setEnabled(bool(self.address.text().strip()) and not connecting)
        for field in (self.address, self.password):
            field.setReadOnly(connecting)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

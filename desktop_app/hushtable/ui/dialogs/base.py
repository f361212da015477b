"""What the dialogs have in common."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from hushtable.ui.widgets import STRETCH, button, column, row


class Dialog(QDialog):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def fill(
        self,
        *parts: QWidget | QLayout | None,
        confirm: str,
        confirmed: Callable[[], object] | None = None,
        cancellable: bool = False,
        extras: tuple[QWidget, ...] = (),
    ) -> QPushButton:
        """Gives the button that confirms. One with `confirmed` is always `cancellable`."""
        main = button(confirm, self.accept, "primary")
        main.setDefault(True)
        buttons = [button("Cancel", self.reject), main] if confirmed or cancellable else [main]
        column(*parts, row(*extras, STRETCH, *buttons), on=self, margin=18, spacing=12)
        if confirmed:
            self.accepted.connect(confirmed)
        return main

"""What the dialogs have in common."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from hushtable.ui.widgets import STRETCH, button, column, row


class Dialog(QDialog):
    """A dialog of the main window's that is deleted when it closes."""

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
        """Lay out the parts over a row of buttons, and give the button that confirms.

        There is a Cancel button if `confirmed` is given, or it is `cancellable`.
        """
        main = button(confirm, self.accept, "primary")
        main.setDefault(True)
        buttons = [button("Cancel", self.reject), main] if confirmed or cancellable else [main]
        column(*parts, row(*extras, STRETCH, *buttons), on=self, margin=18, spacing=12)
        if confirmed:
            self.accepted.connect(confirmed)
        return main

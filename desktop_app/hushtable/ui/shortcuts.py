"""The menus' shortcuts work while the cursor is in a text box too."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenuBar, QPlainTextEdit, QWidget

_OF_TYPING = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class MenusFirst(QObject):
    """Keeps text boxes from taking the menus' shortcuts, as on Linux they take Ctrl+E and Ctrl+D."""

    def __init__(self, menus: QMenuBar) -> None:
        super().__init__(menus)
        self._menus = menus
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        keys = QKeySequence(event.keyCombination())
        actions: Iterable[QAction] = self._menus.findChildren(QAction)
        return not any(map(event.matches, _OF_TYPING)) and any(
            a.shortcut() == keys for a in actions
        )

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit | QPlainTextEdit) and new.window() is self._menus.window():
            new.installEventFilter(self)

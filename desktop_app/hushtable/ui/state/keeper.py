"""Keep unsaved work safe from a crash, a moment after each change."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from hushtable.ui.tasks import Task
from hushtable.workspace.file_format import Saved
from hushtable.workspace.recovery import Recovery

KEEP_AFTER_MS = 300


class Keeper(QObject):
    """Writes a recovery copy of what `unsaved` gives, or deletes the copy when that is None."""

    def __init__(
        self, parent: QObject, unsaved: Callable[[], Saved | None], failed: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        self._recovery = Recovery()
        self._unsaved, self._failed = unsaved, failed
        self._writing: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._timer.timeout.connect(self.keep)

    def keep_soon(self) -> None:
        self._timer.start()

    def keep(self) -> None:
        if self._writing and self._writing.running:
            self.keep_soon()
        elif saved := self._unsaved():
            self._writing = Task(self, lambda _: self._recovery.keep(saved), failed=self._failed)
        else:
            self._recovery.discard()

    def take_over(self, recovery: Recovery) -> None:
        """Adopt a crashed window's copy, once its work is shown. A clean exit then deletes it."""
        self.forget()
        self._recovery = recovery

    def forget(self) -> None:
        """Delete the recovery copy."""
        self._timer.stop()
        if self._writing:
            self._writing.wait(5)
        self._recovery.discard()

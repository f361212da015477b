"""Keeps a dialog's preview in step with its form."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog, QPushButton

from hushtable.ui.tasks import Task


class LivePreview(QObject):
    """Tries the form out once the typing pauses, and drops any result that an edit has outdated.

    `try_form` reads the form and calls `run`. The `confirm` button is disabled at each edit, and
    the dialog enables it with a result, so that what is confirmed is what was shown.
    With `interrupt` off, an outdated run is left to end before the next one starts.
    """

    def __init__(
        self,
        dialog: QDialog,
        confirm: QPushButton,
        try_form: Callable[[], object],
        wait_ms: int,
        interrupt: bool = True,
    ) -> None:
        super().__init__(dialog)
        self._confirm, self._try_form, self._interrupt = confirm, try_form, interrupt
        self._task: Task | None = None
        self._is_outdated = False
        self._timer = QTimer(self, singleShot=True, interval=wait_ms)
        self._timer.timeout.connect(self.try_now)
        dialog.finished.connect(self._cancel)

    def try_soon(self) -> None:
        self._confirm.setEnabled(False)
        self._is_outdated = True
        if self._interrupt:
            self._cancel()
        self._timer.start()

    def try_now(self) -> None:
        self.try_soon()
        if self._interrupt or not (self._task and self._task.running):
            self._timer.stop()
            self._try_form()

    def run(
        self,
        work: Callable[[Task], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        self._is_outdated = False
        self._task = Task(self, work, partial(self._deliver, done), partial(self._deliver, failed))

    def _deliver(self, show: Callable[[Any], object], outcome: object) -> None:
        if not self._is_outdated:
            show(outcome)

    def _cancel(self) -> None:
        self._timer.stop()
        if self._task:
            self._task.cancel()

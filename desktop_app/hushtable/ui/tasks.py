"""Slow work on a thread of its own, with its results handed to the interface thread."""

import logging
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from hushtable.charts.spec import ChartError
from hushtable.diagnostics import log
from hushtable.sources.browsing import FilterError
from hushtable.sources.options import UnreadableFileError
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.workspace.workspace import STOPPED
from hushtable.workspace.writing import SavingError
from hushtable_kernel.client import KernelError
from hushtable_methods.cells import MisfitError
from hushtable_models.errors import ModelError

# The message of each of these is a sentence for the person.
_EXPLAINED = (
    ChartError,
    FilterError,
    KernelError,
    MisfitError,
    ModelError,
    SavingError,
    UnreadableFileError,
)

# Between two pieces of heavy work on the interface thread, so that it can answer the person.
PAUSE_MS = 10

_log = logging.getLogger(__name__)


class _Relay(QObject):
    """Carries calls from any thread to the interface thread."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], None]) -> None:
        call()


_relay = cache(_Relay)


def after_pause(owner: QObject, call: Callable[[], object], pause_ms: int = PAUSE_MS) -> None:
    """Make a call on the interface thread, a pause after what that is doing now has ended."""
    QTimer.singleShot(0, owner, lambda: QTimer.singleShot(pause_ms, owner, call))


def explain(error: BaseException) -> str:
    """Log an error, and give a sentence for the person.

    An unexpected error's own text is not shown, since it may quote a cell.
    """
    if isinstance(error, _EXPLAINED):
        _log.info("A problem was explained", exc_info=error)
        return str(error)
    log.unexpected(error)
    cause = f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""
    return (
        f"That did not work{cause}. Nothing was lost: try again. If it happens again, "
        "Help › Copy diagnostics gives a report to send us, with none of your data."
    )


class Task:
    """Runs `work` on a new thread, starting at once.

    Then, on the interface thread, `done` is called with its result or `failed` with a sentence,
    unless it was cancelled. `ended` is always called last. None is called once `owner` is deleted.
    """

    def __init__(
        self,
        owner: QObject,
        work: Callable[["Task"], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
    ) -> None:
        self.stop = threading.Event()
        self.running = True
        self._owner, self._relay = owner, _relay()
        self._ended = ended
        self._thread = threading.Thread(target=self._run, args=(work, done, failed), daemon=True)
        self._thread.start()

    def post(self, callback: Callable[..., object], *arguments: object) -> None:
        """Have the interface thread make this call. It is used from the work's thread."""
        self._relay.posted.emit(partial(self._deliver, callback, arguments))

    def cancel(self) -> None:
        self.stop.set()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(
        self,
        work: Callable[["Task"], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[str], object] | None,
    ) -> None:
        outcome: Callable[[], object] | None = None
        try:
            result = work(self)
            outcome = partial(done, result) if done else None
        except (*STOPPED, OpeningStoppedError):
            pass
        except Exception as error:
            sentence = explain(error)
            outcome = partial(failed, sentence) if failed else None
        self.post(self._finish, outcome)

    def _finish(self, outcome: Callable[[], object] | None) -> None:
        self.running = False
        try:
            if outcome and not self.stop.is_set():
                outcome()
        finally:
            self._deliver(self._ended, ())

    def _deliver(
        self, callback: Callable[..., object] | None, arguments: tuple[object, ...]
    ) -> None:
        if callback and shiboken6.isValid(self._owner):
            callback(*arguments)

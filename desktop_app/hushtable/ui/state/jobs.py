"""Work that shows its progress and can be cancelled: one job at a time, in the order asked."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from hushtable.ui.tasks import Task


class Jobs(QObject):
    """`progress` gives a text and a fraction; an empty text when a job is over."""

    problem = Signal(str)
    progress = Signal(str, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: Task | None = None
        self._waiting: list[Callable[[], None]] = []

    @property
    def busy(self) -> bool:
        return self._task is not None

    def run(
        self, text: str, work: Callable[[Task], object], done: Callable[..., object] | None = None
    ) -> None:
        def start() -> None:
            self._task = Task(self, work, done, self.problem.emit, self._ended)
            self.progress.emit(text, 0)

        self.afterwards(start)

    def afterwards(self, call: Callable[[], None]) -> None:
        if self._task:
            self._waiting.append(call)
        else:
            call()

    def cancel(self, wait_s: float = 0) -> None:
        self._waiting.clear()
        if self._task:
            self._task.cancel()
            self._task.wait(wait_s)

    def _ended(self) -> None:
        self._task = None
        self.progress.emit("", 0)
        while self._waiting and not self._task:
            self._waiting.pop(0)()

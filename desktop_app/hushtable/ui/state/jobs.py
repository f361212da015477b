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
        self._waiting: list[Callable[[], object]] = []
        self._writes = 0

    @property
    def busy(self) -> bool:
        return self._task is not None

    @property
    def writing(self) -> bool:
        """Whether a file that the person asked for is still to be written."""
        return self._writes > 0

    def run(
        self,
        text: str,
        work: Callable[[Task], object],
        done: Callable[..., object] | None = None,
        failed: Callable[[str], object] | None = None,
        writes: bool = False,
    ) -> None:
        def start() -> None:
            self._task = Task(self, work, done, failed or self.problem.emit, ended)
            self.progress.emit(text, 0)

        def ended() -> None:
            self._task, self._writes = None, max(0, self._writes - writes)
            self.progress.emit("", 0)
            while self._waiting and not self._task:
                self._waiting.pop(0)()

        self._writes += writes
        self.afterwards(start)

    def afterwards(self, call: Callable[[], object]) -> None:
        if self._task:
            self._waiting.append(call)
        else:
            call()

    def cancel(self) -> None:
        """Only the job whose progress is shown."""
        if self._task:
            self._task.cancel()

    def cancel_all(self, wait_s: float = 0) -> None:
        self._waiting, self._writes = [], 0
        self.cancel()
        if self._task:
            self._task.wait(wait_s)

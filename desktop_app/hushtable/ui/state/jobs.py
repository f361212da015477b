"""Work that shows its progress and can be cancelled: one job at a time, in the order asked."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from hushtable.ui.state.messages import Messages
from hushtable.ui.tasks import Task


class Jobs(QObject):
    """A queue of background jobs. One that fails is reported as a problem."""

    # A text and the fraction done. The text is empty when the job is over.
    progress = Signal(str, float)

    def __init__(self, messages: Messages, parent: QObject) -> None:
        super().__init__(parent)
        self._messages = messages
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
        """Queue `work`, with `text` as its progress. Quitting waits for a job that `writes` a file."""

        def start() -> None:
            self._task = Task(self, work, done, failed or self._messages.problem.emit, ended)
            self.progress.emit(text, 0)

        def ended() -> None:
            self._task = None
            if writes:
                self._writes = max(0, self._writes - 1)
            self.progress.emit("", 0)
            while self._waiting and not self._task:
                self._waiting.pop(0)()

        if writes:
            self._writes += 1
        self.afterwards(start)

    def report(self, task: Task, text: str, fraction: float) -> None:
        """Show a job's progress. It is called on the job's thread."""
        task.post(self.progress.emit, text, fraction)

    def afterwards(self, call: Callable[[], object]) -> None:
        """Make this call once the jobs queued so far are over: at once, if there are none."""
        if self._task:
            self._waiting.append(call)
        else:
            call()

    def cancel(self) -> None:
        """Cancel the running job, and leave those that are waiting."""
        if self._task:
            self._task.cancel()

    def cancel_all(self, wait_s: float = 0) -> None:
        self._waiting, self._writes = [], 0
        self.cancel()
        if self._task:
            self._task.wait(wait_s)

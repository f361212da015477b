"""Have the model read a question while it is typed, so that little is left to read after Enter."""

from PySide6.QtCore import QObject

from hushtable.ui.state.conversation import Conversation
from hushtable.ui.tasks import Task
from hushtable.workspace.workspace import Workspace


class ReadingAhead(QObject):
    """Passes on the finished words in the question box. A slow model skips to the latest."""

    def __init__(self, workspace: Workspace, conversation: Conversation) -> None:
        super().__init__(conversation)
        self._workspace, self._conversation = workspace, conversation
        self._task: Task | None = None
        self._typed = self._read = ""
        conversation.started.connect(self._give_way)

    def follow(self, text: str) -> None:
        """Take note of what the box holds now."""
        self._typed = text.rpartition(" ")[0]
        self._read_on()

    def _read_on(self) -> None:
        workspace, typed = self._workspace, self._typed
        is_taken = self._conversation.busy or (self._task and self._task.running)
        if typed and typed != self._read and workspace.model and not is_taken:
            self._read = typed
            self._task = Task(
                self, lambda task: workspace.read_ahead(typed, task.stop), ended=self._read_on
            )

    def _give_way(self) -> None:
        self._typed = self._read = ""
        if self._task:
            self._task.cancel()

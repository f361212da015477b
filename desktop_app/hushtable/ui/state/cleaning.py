"""Changing the open tables' steps, and taking that back."""

import threading
from collections.abc import Callable

from hushtable.cleaning.history import History
from hushtable.cleaning.step import Proposal, Steps
from hushtable.cleaning.table import CleanedTable, mark_of
from hushtable.ui.state.edits import Edits
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.messages import Messages
from hushtable.ui.state.sources import Sources
from hushtable.ui.tasks import Task
from hushtable.workspace.cautions import is_outdated
from hushtable.workspace.workspace import Workspace


class Cleaning:
    """Applies, edits, undoes and redoes steps, each as a job."""

    def __init__(
        self, workspace: Workspace, sources: Sources, jobs: Jobs, edits: Edits, messages: Messages
    ) -> None:
        self._workspace, self._sources = workspace, sources
        self._jobs, self._edits, self._messages = jobs, edits, messages

    @property
    def stuck(self) -> list[CleanedTable]:
        """The tables on which a step could not be done."""
        return [t for t in self._workspace.tables if isinstance(t, CleanedTable) and t.stuck]

    @property
    def has_outdated_answers(self) -> bool:
        data = self._workspace.data
        reported = (
            result.answer for result in self._workspace.report.results if not result.trouble
        )
        return any(is_outdated(answer, data) for answer in (*self._workspace.answers, *reported))

    def apply(self, proposal: Proposal, effect: str = "Done.") -> None:
        def change(stop: threading.Event) -> None:
            # A second click may have been waiting behind the first.
            if not proposal.is_in(self._workspace.history.of(proposal.table)):
                self._workspace.apply(proposal, stop)

        self._change_steps(change, proposal.table, f"{proposal.words}. {effect}")

    def set_steps(self, table: str, steps: Steps) -> None:
        self._change_history(lambda history: history.with_steps(table, steps))

    def undo(self) -> None:
        self._change_history(History.undone)

    def redo(self) -> None:
        self._change_history(History.redone)

    def agree_to_code(self) -> None:
        self._change_history(History.agreed)

    def _change_history(self, change: Callable[[History], History]) -> None:
        workspace = self._workspace
        self._change_steps(
            lambda stop: workspace.set_tables(workspace.tables, change(workspace.history), stop)
        )

    def _change_steps(
        self, change: Callable[[threading.Event], None], chosen: str = "", notice: str = ""
    ) -> None:
        def work(task: Task) -> None:
            before, answered_on = self._workspace.tables, self._sources.answered_on
            change(task.stop)
            task.post(
                self._sources.announce,
                before,
                chosen or (self._sources.table and self._sources.table.name),
            )
            task.post(self._clear_outdated_mark, answered_on is None)
            if notice:
                task.post(self._messages.notice.emit, notice)

        self._jobs.run("Doing the steps", work)

    def _clear_outdated_mark(self, were_current: bool) -> None:
        """Stop calling the answers out of date if none rests on the change, or it was undone."""
        now = {(t.name, t.stamp, mark_of(t)) for t in self._workspace.tables if not t.address}
        restored = all((s.name, s.stamp, s.basis) in now for s in self._sources.answered_on or ())
        untouched = were_current and not self.has_outdated_answers
        if self._sources.answered_on is not None and (restored or untouched):
            self._sources.answered_on = None
            self._edits.record()

"""Changing the open tables' steps, and taking that back."""

import threading
from collections.abc import Callable

from hushtable.cleaning.history import History
from hushtable.cleaning.step import Proposal, Steps
from hushtable.cleaning.table import CleanedTable, mark_of
from hushtable.ui.state.sources import Sources
from hushtable.ui.tasks import Task
from hushtable.workspace.cautions import is_outdated


class Cleaning(Sources):
    @property
    def stuck(self) -> list[CleanedTable]:
        return [t for t in self.workspace.tables if isinstance(t, CleanedTable) and t.stuck]

    @property
    def has_outdated_answers(self) -> bool:
        data = self.workspace.data
        reported = (result.answer for result in self.workspace.report.results if not result.trouble)
        return any(is_outdated(answer, data) for answer in (*self.workspace.answers, *reported))

    def apply(self, proposal: Proposal, effect: str = "Done.") -> None:
        def change(stop: threading.Event) -> None:
            # A second click may have been waiting behind the first.
            if not proposal.is_in(self.workspace.history.of(proposal.table)):
                self.workspace.apply(proposal, stop)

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
        workspace = self.workspace
        self._change_steps(
            lambda stop: workspace.set_tables(workspace.tables, change(workspace.history), stop)
        )

    def _change_steps(
        self, change: Callable[[threading.Event], None], chosen: str = "", notice: str = ""
    ) -> None:
        def work(task: Task) -> None:
            before, answered_on = self.workspace.tables, self.answered_on
            change(task.stop)
            task.post(self._announce, before, chosen or (self.table and self.table.name))
            task.post(self._weigh_answers, answered_on is None)
            task.post(self.notice.emit if notice else None, notice)

        self.run("Doing the steps", work)

    def _weigh_answers(self, were_current: bool) -> None:
        """Nothing is out of date after a change that no answer rests on, or that was undone."""
        now = {(t.name, t.stamp, mark_of(t)) for t in self.workspace.tables if not t.address}
        restored = all((s.name, s.stamp, s.basis) in now for s in self.answered_on or ())
        untouched = were_current and not self.has_outdated_answers
        if self.answered_on is not None and (restored or untouched):
            self.answered_on = None
            self.edited.emit()

"""The base of the dialogs in which a model fills in a step over text."""

from collections.abc import Callable, Sequence

import pandas as pd
from PySide6.QtWidgets import QWidget

from hushtable.cleaning.step import Proposal, Step
from hushtable.texts.filling import finished
from hushtable.texts.progress import Progress
from hushtable.ui.data.steps.dialog import Draft
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.strips import ProgressStrip
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import label
from hushtable.workspace.trying_steps import filler_for


class FillingDialog(Dialog):
    """Runs the filling in, with progress and Stop.

    `step` is as far as it has been filled in. `frame` is None until the rows have been fetched.
    """

    def __init__(self, work: Work, draft: Draft, parent: QWidget) -> None:
        assert draft.step.declared
        super().__init__(draft.step.declared.title, parent)
        self.work, self.draft, self.step = work, draft, draft.step
        self.frame: pd.DataFrame | None = None
        self.problem, self.progress = label(look="warning"), ProgressStrip(self.stop, word="Stop")
        self.problem.hide()
        self._task: Task | None = None
        self.finished.connect(self.stop)

    @property
    def is_busy(self) -> bool:
        return bool(self._task and self._task.running)

    @property
    def proposal(self) -> Proposal:
        return Proposal(self.draft.name, (*self.draft.lead, self.step))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def run(self, text: str, work: Callable[[Task], object]) -> None:
        """Start `work` with a progress bar. `refresh` is called now, and when it is over."""
        self.say("")
        self.progress.report(text, 0)
        self._task = Task(self, work, failed=self.say, ended=self._ended)
        self.refresh()

    def fill_in(
        self, task: Task, step: Step, corrected: Sequence[str] = ()
    ) -> tuple[Step, pd.DataFrame]:
        """Fill in what a step lacks, on the task's thread. Gives the step and the rows that it read."""
        draft = self.draft
        filler = filler_for(self.work.workspace, draft.name, draft.start, draft.lead, task.stop)
        work = filler.filled(step, corrected)
        return finished(
            work, lambda progress: task.post(self.show_progress, progress)
        ), filler.frame

    def show_progress(self, progress: Progress) -> None:
        self.progress.report(progress.text, progress.fraction)

    def say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def refresh(self) -> None:
        raise NotImplementedError

    def _ended(self) -> None:
        self.progress.report("", 0)
        self.refresh()

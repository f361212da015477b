"""A change to a table on an answer's card, with its preview and Apply."""

from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Answer
from hushtable.cleaning.preview import Preview
from hushtable.cleaning.step import Proposal, Steps
from hushtable.ui.data.steps.dialog import Draft
from hushtable.ui.data.steps.editing import open_draft
from hushtable.ui.data.steps.sample import SampleGrid, extent_of
from hushtable.ui.snug import Snug
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, column, label, row
from hushtable.workspace.trying_steps import tried

SHOWN_ROWS = 6


class ProposalView(QWidget):
    """Shows what a change would do to the table as that is now, until it is applied."""

    def __init__(self, answer: Answer, proposal: Proposal, work: Work) -> None:
        super().__init__()
        self._answer, self._proposal, self._work = answer, proposal, work
        self._task: Task | None = None
        self._seen: object = None
        self.sentence, self.remarks = (
            label(answer.reading or ""),
            label("\n".join(answer.warnings), "warning"),
        )
        self.grid, self._extent = SampleGrid(SHOWN_ROWS), label(look="muted")
        self._rows = Snug(self.grid, SHOWN_ROWS)
        self._apply = button("Apply", lambda: work.cleaning.apply(proposal), "primary")
        self._edit = button("Look closer, or edit…", self._look_closer)
        self._undo = button(
            "Undo", lambda: work.cleaning.apply(Proposal(proposal.table, drop=self._own_steps()))
        )
        self._words, self.state = label(look="heading"), label(look="muted")
        self.buttons = row(self._apply, self._edit, self._undo, self.state, STRETCH)
        self.buttons.setStretch(3, 100)
        self.body = column(
            self._words,
            self.sentence,
            self.remarks,
            self._rows,
            self._extent,
            self.buttons,
            on=self,
        )
        work.edits.changed.connect(self._refresh)
        self._refresh()

    def _own_steps(self) -> Steps:
        steps = self._work.workspace.history.of(self._proposal.table)
        return tuple(step for step in steps if step.made == self._proposal.add[0].made)

    def _refresh(self) -> None:
        workspace, proposal = self._work.workspace, self._proposal
        steps = workspace.history.of(proposal.table)
        applied = proposal.is_in(steps)
        is_latest = bool(workspace.answers) and workspace.answers[-1] is self._answer
        if self._seen == (seen := (applied, is_latest, steps, id(workspace.table(proposal.table)))):
            return
        self._seen = seen
        if self._task:
            self._task.cancel()
        # An older card has no preview of its own, so its way to Apply leads through one.
        self._apply.setVisible(not applied and (is_latest or not proposal.add))
        self._edit.setVisible(not applied and bool(proposal.add))
        self._undo.setVisible(applied and bool(proposal.add))
        self.state.setText(
            f"Applied to {proposal.table}." if applied else "Nothing has changed yet."
        )
        done = Proposal(proposal.table, self._own_steps()) if applied and proposal.add else proposal
        self._words.setText(done.words)
        if done.words != proposal.words:  # It has been edited, so the figures were another step's.
            self.sentence.clear()
            self.remarks.clear()
        self._show(None)
        if is_latest and proposal.add and not applied:
            self._task = Task(
                self,
                lambda task: tried(workspace, proposal.table, proposal.add, task.stop),
                self._show,
                self._refuse,
            )

    def _show(self, seen: Preview | None) -> None:
        self.grid.show_sample(seen.sample if seen else None)
        self._extent.setText(extent_of(seen.sample, SHOWN_ROWS) if seen else "")
        if seen:
            self.sentence.setText(seen.sentence)
            self.remarks.setText("\n".join(seen.remarks))
        self._rows.setVisible(seen is not None)
        for part in (self.sentence, self.remarks, self._extent):
            part.setVisible(bool(part.text()))

    def _refuse(self, reason: str) -> None:
        self.state.setText(reason)
        self._apply.hide()

    def _look_closer(self) -> None:
        workspace, proposal = self._work.workspace, self._proposal
        start = None if proposal.add[0].starts_table else workspace.table(proposal.table)
        if workspace.tables:
            draft = Draft(proposal.table, start, proposal.add[-1], proposal.add[:-1], is_new=False)
            open_draft(self._work, draft, self._work.cleaning.apply, self)

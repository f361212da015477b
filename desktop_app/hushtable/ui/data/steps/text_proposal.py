"""A step over free text on an answer's card: what was found, in place of the first rows."""

from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Answer
from hushtable.cleaning.preview import Preview
from hushtable.cleaning.step import Proposal, Step
from hushtable.cleaning.texts import ANONYMISE, EXTRACT, FIND, OVER_TEXT
from hushtable.texts.planning import kept_columns
from hushtable.texts.reader import YES
from hushtable.texts.reviewing import Review, review_of, rows_of
from hushtable.texts.trial import Trial, trial_of
from hushtable.ui.data.steps.editing import edit_step
from hushtable.ui.data.steps.proposal import ProposalView
from hushtable.ui.data.steps.texts.anonymising import PlanListing, export_copy
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.data.steps.texts.review import Tally
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import button, clear, column, counted, label
from hushtable.workspace.trying_steps import filler_for, table_after

SHOWN_ROWS = 12
MAX_LISTED_TEXTS = 100


def proposal_view(answer: Answer, proposal: Proposal, work: Work) -> ProposalView:
    is_over_text = proposal.add and proposal.add[-1].method in OVER_TEXT
    return (TextProposalView if is_over_text else ProposalView)(answer, proposal, work)


class TextProposalView(ProposalView):
    """Shows what a step over text found, also once it is applied, and offers to review that."""

    def __init__(self, answer: Answer, proposal: Proposal, work: Work) -> None:
        self._finding: Task | None = None
        self._trial: Trial | None = None
        self._found = QWidget()
        self._parts = column(on=self._found)
        self._review = button("Review…", self._edit_applied)
        self._export = button(
            "Export the copy…",
            lambda: export_copy(work, self, proposal.table, self._trial),
        )
        super().__init__(answer, proposal, work)
        self.body.insertWidget(1, self._found)
        self.buttons.insertWidget(2, self._review)
        self.buttons.insertWidget(3, self._export)
        self._offer()

    @property
    def _place(self) -> int | None:
        """Its index among the table's steps, or None until it is applied."""
        steps, own = self._work.workspace.history.of(self._proposal.table), self._own_steps()
        return steps.index(own[-1]) if own else None

    def _show(self, seen: Preview | None) -> None:
        # What was found says more than the first rows do, and is worked out from the rows of now.
        self.sentence.hide()
        self.grid.hide()
        self._extent.hide()
        self.remarks.hide()
        if seen is None:
            self._find()

    def _offer(self) -> None:
        if self._review.parent():
            self._review.setVisible(self._place is not None)
            # Only an applied step keeps the key, which later copies need for the same codes.
            self._export.setVisible(self._place is not None and self._trial is not None)

    def _find(self) -> None:
        workspace, name, place = self._work.workspace, self._proposal.table, self._place
        *lead, step = self._proposal.add if place is None else self._own_steps()[-1:]

        def work(task: Task) -> tuple[Step, Trial | Review]:
            start = workspace.table(name)
            if place is not None:
                start = table_after(workspace, name, place, task.stop)
            frame = filler_for(workspace, name, start, lead, task.stop).frame
            return step, (trial_of if step.method == ANONYMISE else review_of)(step, frame)

        if self._finding:
            self._finding.cancel()
        self._trial = None
        self._offer()
        self._finding = Task(
            self, work, lambda found: self._show_found(*found), lambda _: clear(self._parts)
        )

    def _show_found(self, step: Step, found: Trial | Review) -> None:
        clear(self._parts)
        if isinstance(found, Trial):
            self._trial, remarks = found, "\n".join(found.remarks)
            sentence, listing = _planned(step, found)
        else:
            unread = counted(found.unread, "text")
            remarks = f"{unread} not read yet, and left empty." if found.unread else ""
            sentence, listing = _told(step, found)
        listing.fit_rows(SHOWN_ROWS)
        if sentence:
            self._parts.addWidget(label(sentence))
        if listing.rowCount():
            self._parts.addWidget(listing)
        if remarks:
            self._parts.addWidget(label(remarks, "warning"))
        self._offer()

    def _edit_applied(self) -> None:
        if (place := self._place) is not None:
            edit_step(self._work, self._proposal.table, place, self)


def _planned(step: Step, trial: Trial) -> tuple[str, Listing]:
    listing = PlanListing()
    listing.show_plan(step, trial, only_changed=True)
    return kept_columns(step.arguments), listing


def _told(step: Step, review: Review) -> tuple[str, Listing]:
    if step.method == FIND:
        found = review.by_result.get(YES, [])
        listing = Listing("What was found", ("Found, the surest first",), wide=(0,))
        listing.show_rows((entry.text,) for entry in found[:MAX_LISTED_TEXTS])
        return f"Found {counted(rows_of(found), 'row')}. {review.origin}", listing
    if step.method == EXTRACT:
        found = [entry for entry in review.entries if entry.result]
        listing = Listing("What was extracted", ("Text", step.arguments["name"]), wide=(0,))
        listing.show_rows((entry.text, entry.result) for entry in found[:MAX_LISTED_TEXTS])
        return f"Found it in {counted(rows_of(found), 'row')}. {review.origin}", listing
    tally = Tally()
    tally.show_review(review)
    return review.origin, tally

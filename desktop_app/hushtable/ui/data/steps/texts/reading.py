"""Say what to read in a column, have it read, and put right what came of it."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hushtable.cleaning.step import Proposal, Step
from hushtable.cleaning.texts import EXTRACT
from hushtable.texts import reviewing
from hushtable.texts.filling import categories_of
from hushtable.texts.progress import Progress
from hushtable.texts.reviewing import Review
from hushtable.ui.data.steps.dialog import FORM_PX, Draft
from hushtable.ui.data.steps.form import StepForm
from hushtable.ui.data.steps.texts.filling import FillingDialog
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.data.steps.texts.review import ReviewPane
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import ask_person, button, column, counted, label, row, scrolling
from hushtable.workspace.trying_steps import filler_for
from hushtable_methods.cells import MisfitError, check_free

_START = "Fill in the form, and press Read the texts. They are read on this computer."


class ReadingDialog(FillingDialog):
    def __init__(
        self, work: Work, draft: Draft, confirmed: Callable[[Proposal], object], parent: QWidget
    ) -> None:
        super().__init__(work, draft, parent)
        self.review = Review((), 0)
        self._corrected: list[str] = []
        self._side = scrolling(self._new_form())
        self._side.setFixedWidth(FORM_PX - 50)
        self._read = button("Read the texts", self._start, "primary")
        self._improve = button("Improve the rest from my corrections", self._follow)
        self.sentence, self.pane = label(look="heading"), ReviewPane(self.step.method == EXTRACT)
        self._first = Listing("The first texts", ("Text", "Result"), wide=(0,))
        # Queued, since each fills again the list whose editor sends it.
        self.pane.corrected.connect(self._correct, Qt.ConnectionType.QueuedConnection)
        self.pane.renamed.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        result = column(self.sentence, self.problem, self.progress, self._first, self.pane)
        result.setStretchFactor(self._first, 1)
        result.setStretchFactor(self.pane, 1)
        body = row(column(self._side, self._read), result, spacing=18)
        body.setStretch(1, 1)
        self._apply = self.fill(
            body,
            confirm="Apply",
            confirmed=lambda: confirmed(self.proposal),
            extras=(self._improve,),
        )
        self.resize(1100, 660)
        self.run("Opening…", self._open)

    def refresh(self) -> None:
        review, is_idle = self.review, not self.is_busy
        typed = self._typed()
        holds = bool(review.entries) and reviewing.asks_the_same(typed, self.step)
        unread = f"Read {counted(review.unread, 'new text')}"
        self._read.setText(unread if holds and review.unread else "Read the texts")
        wants_all = typed.arguments.get("every") and any(
            e.giver == "likeness" for e in review.entries
        )
        self._read.setEnabled(is_idle and bool(not holds or review.unread or wants_all))
        self._side.setEnabled(is_idle)
        self._improve.setVisible(is_idle and holds and bool(self._corrected))
        self.pane.setVisible(is_idle and holds)
        self._first.setVisible(not (is_idle and holds))
        self.sentence.setText(review.origin if holds else _START)
        self.sentence.setVisible(is_idle)
        self._apply.setEnabled(is_idle and holds and self._takes_name(typed))

    def show_progress(self, progress: Progress) -> None:
        super().show_progress(progress)
        self._first.show_rows(progress.first)

    def reject(self) -> None:
        is_new = self.review.entries and self.step != self.draft.step
        if not is_new or ask_person(self, "Discard what has been read and corrected?", "Discard"):
            super().reject()

    def _new_form(self) -> StepForm:
        assert self.step.declared
        table = self.draft.start or self.work.workspace.tables[0]
        self.form = StepForm(self.step.declared, self.step.arguments, table, [], self.draft.about)
        self.form.setContentsMargins(0, 0, 8, 0)
        self.form.edited.connect(self._edited)
        return self.form

    def _typed(self) -> Step:
        typed = {name: field.argument() for name, field in self.form.fields.items()}
        return replace(self.step, arguments=self.step.arguments | typed)

    def _takes_name(self, typed: Step) -> bool:
        """Give the step the typed column name, which needs no new reading. False if it is unfit."""
        name = typed.arguments["name"].strip()
        try:
            check_free([name], () if self.frame is None else self.frame.columns)
        except MisfitError as error:
            self.say(str(error))
            return False
        if name:
            self.step = replace(self.step, arguments=self.step.arguments | {"name": name})
        return bool(name)

    def _edited(self) -> None:
        self.say("")
        self.refresh()

    def _open(self, task: Task) -> None:
        draft = self.draft
        frame = filler_for(
            self.work.workspace, draft.name, draft.start, draft.lead, task.stop
        ).frame
        task.post(self._take, self.step, frame, reviewing.review_of(self.step, frame))

    def _start(self) -> None:
        typed = self._typed()
        step = typed if reviewing.asks_the_same(typed, self.step) else reviewing.unread(typed)
        self._corrected = []
        self._first.show_rows(())
        self.run("Waiting for the model…", partial(self._reading, step, []))

    def _follow(self) -> None:
        corrected, self._corrected = self._corrected, []
        self._first.show_rows(())
        self.run("Looking for texts like those…", partial(self._reading, self.step, corrected))

    def _reading(self, step: Step, corrected: list[str], task: Task) -> None:
        step, frame = self.fill_in(task, step, corrected)
        # Posted, and not returned, so that it also arrives after a Stop.
        task.post(self._take, step, frame, reviewing.review_of(step, frame))

    def _take(self, step: Step, frame: pd.DataFrame, review: Review) -> None:
        self.step, self.frame, self.review = step, frame, review
        if review.entries:
            categories = () if step.method == EXTRACT else categories_of(step.arguments)
            self.pane.show_review(review, categories, bool(step.arguments.get("categories")))

    def _correct(self, text: str, result: str) -> None:
        assert self.frame is not None
        try:
            step = reviewing.with_result(self.step, text, result)
        except MisfitError as error:
            self._take(self.step, self.frame, self.review)
            self.say(str(error))
            return
        if step.method != EXTRACT:
            self._corrected.append(text)
        self._take(step, self.frame, self.review.with_result(text, result))
        self._edited()

    def _rename(self, old: str, new: str) -> None:
        assert self.frame is not None
        step = reviewing.with_category_renamed(self.step, old, new)
        self._take(step, self.frame, self.review.with_category_renamed(old, new))
        self._side.setWidget(self._new_form())
        self._edited()

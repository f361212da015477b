"""Choose what happens to each column, and see the table before and after."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import pandas as pd
from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.cleaning.frames import rows_of
from hushtable.cleaning.step import Proposal, Step
from hushtable.texts.planning import USUAL, treatments_for, with_words
from hushtable.texts.trial import Trial, trial_of
from hushtable.ui.data.steps.dialog import Draft
from hushtable.ui.data.steps.texts.filling import FillingDialog
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import Picker, button, column, label, named, row
from hushtable_methods.texts.anonymising import Content, Treatment

MAX_LISTED_TEXTS = 300
TREATMENTS: dict[Treatment, str] = {
    "keep": "Keep", "drop": "Drop", "code": "Replace with a code", "mask": "Mask", "coarsen": "Make coarser",
}  # fmt: skip


class PlanListing(Listing):
    def __init__(self) -> None:
        headings = ("Column", "Holds", "What happens", "Before", "After")
        super().__init__("What happens to each column", headings, wide=(3, 4))

    def show_plan(self, step: Step, trial: Trial | None, only_changed: bool = False) -> None:
        examples = trial.examples if trial else {}
        self.show_rows(
            (name, content.capitalize(), TREATMENTS[treatment], *examples.get(name, ("", "")))
            for name, (content, treatment) in step.arguments["plan"].items()
            if treatment != "keep" or not only_changed
        )


def export_copy(work: Work, window: QWidget, name: str, trial: Trial | None) -> None:
    if trial:
        Exporter(work, window).save_table(f"{name} anonymised", lambda _: rows_of(trial.after))


class AnonymiseDialog(FillingDialog):
    def __init__(
        self, work: Work, draft: Draft, confirmed: Callable[[Proposal], object], parent: QWidget
    ) -> None:
        super().__init__(work, draft, parent)
        self.trial: Trial | None = None
        self.plan, self.remarks = PlanListing(), label(look="doubt")
        self.texts = Listing("Texts before and after", ("Before", "After"), wide=(0, 1))
        self.word = named(
            QLineEdit(), "A word", placeholderText="A word that was missed, or should stay"
        )
        words = row(
            self.word,
            button("Remove it everywhere", partial(self._sort_word, True)),
            button("Leave it in", partial(self._sort_word, False)),
        )
        self._searched, self._body = QWidget(), QWidget()
        column(label("INSIDE THE TEXTS", "caption"), self.texts, words, on=self._searched)
        body = column(self.plan, self._searched, on=self._body, spacing=12)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        self._export = button("Apply, and export the copy…", self._apply_and_export)
        self._apply = self.fill(
            self.progress, self.problem, self._body, self.remarks,
            confirm="Apply", confirmed=lambda: confirmed(self.proposal), extras=(self._export,),
        )  # fmt: skip
        # Return in the box for a word must not apply the step.
        self._apply.setDefault(False)
        self.resize(1100, 740)
        self._try(self.step, look_again=True)

    def refresh(self) -> None:
        is_ready = self.trial is not None and not self.is_busy
        self._body.setEnabled(not self.is_busy)
        self._apply.setEnabled(is_ready)
        self._export.setEnabled(is_ready)
        self.remarks.setVisible(self.trial is not None)

    def _apply_and_export(self) -> None:
        """Apply the step before exporting, since that keeps the key that later copies need."""
        work, window, name, trial = self.work, self.parentWidget(), self.draft.name, self.trial
        self.accept()
        export_copy(work, window or self, name, trial)

    def _try(self, step: Step, look_again: bool = False) -> None:
        """Try the step out. Apply stays disabled until its result is shown."""
        frame, self.trial = self.frame, None

        def work(task: Task) -> None:
            filled, rows = (
                self.fill_in(task, step) if look_again or frame is None else (step, frame)
            )
            task.post(self._take, filled, rows, None)
            task.post(self._take, filled, rows, trial_of(filled, rows))

        self.run("Trying it…", work)

    def _take(self, step: Step, frame: pd.DataFrame, trial: Trial | None) -> None:
        self.step, self.frame, self.trial = step, frame, trial
        scrolled = self.plan.verticalScrollBar().value()
        self.plan.show_plan(step, trial)
        for down, (name, (content, treatment)) in enumerate(step.arguments["plan"].items()):
            holds = Picker(
                f"What {name} holds", {c.capitalize(): c for c in get_args(Content)}, content
            )
            offered = {TREATMENTS[each]: each for each in treatments_for(frame[name], content)}
            happens = Picker(f"What happens to {name}", offered, treatment)
            holds.activated.connect(partial(self._set_content, name, holds))
            happens.activated.connect(partial(self._set_treatment, name, happens))
            self.plan.setCellWidget(down, 1, holds)
            self.plan.setCellWidget(down, 2, happens)
        self.plan.fit_columns()
        self.plan.verticalScrollBar().setValue(scrolled)
        if trial:
            self.texts.show_rows(trial.texts[:MAX_LISTED_TEXTS])
            self._searched.setVisible(bool(trial.texts))
            self.remarks.setText("\n".join(trial.remarks))

    def _set_content(self, name: str, holds: Picker[Content], _place: int) -> None:
        usual = USUAL[holds.value]
        self._try(self._with(name, holds.value, usual), look_again=holds.value == "free text")

    def _set_treatment(self, name: str, happens: Picker[Treatment], _place: int) -> None:
        self._try(self._with(name, self.step.arguments["plan"][name][0], happens.value))

    def _with(self, name: str, content: Content, treatment: Treatment) -> Step:
        plan = self.step.arguments["plan"] | {name: (content, treatment)}
        return replace(self.step, arguments=self.step.arguments | {"plan": plan})

    def _sort_word(self, is_name: bool) -> None:
        if self.frame is not None:
            arguments = with_words(self.step.arguments, self.word.text(), is_name)
            self.word.clear()
            self._try(replace(self.step, arguments=arguments))

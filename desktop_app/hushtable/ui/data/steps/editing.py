"""Open the dialog that fits a step, whether it is new or is one of a table's."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hushtable.cleaning.step import Proposal
from hushtable.cleaning.texts import ANONYMISE, READING
from hushtable.sources.source import Table
from hushtable.ui.data.steps.dialog import Draft, StepDialog
from hushtable.ui.data.steps.texts.anonymising import AnonymiseDialog
from hushtable.ui.data.steps.texts.reading import ReadingDialog
from hushtable.ui.state.work import Work
from hushtable.workspace.trying_steps import table_after


def open_draft(
    work: Work, draft: Draft, confirmed: Callable[[Proposal], object], parent: QWidget
) -> None:
    if draft.step.method in READING:
        ReadingDialog(work, draft, confirmed, parent).open()
    elif draft.step.method == ANONYMISE:
        AnonymiseDialog(work, draft, confirmed, parent).open()
    else:
        StepDialog(work.workspace, draft, confirmed, parent).open()


def edit_step(work: Work, name: str, place: int, parent: QWidget) -> None:
    steps = work.workspace.history.of(name)

    def replace_with(edited: Proposal) -> None:
        work.cleaning.set_steps(name, (*steps[:place], *edited.add, *steps[place + 1 :]))

    def open_on(start: Table | None) -> None:
        open_draft(work, Draft(name, start, steps[place], is_new=False), replace_with, parent)

    work.jobs.run(
        "Going back to that step",
        lambda task: table_after(work.workspace, name, place, task.stop),
        open_on,
    )

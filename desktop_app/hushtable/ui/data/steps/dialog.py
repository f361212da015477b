"""Fill a step in, see what it would do, and apply it."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from hushtable.cleaning.preview import SHOWN_ROWS, Preview, preview
from hushtable.cleaning.step import Proposal, Step, Steps, beside
from hushtable.sources.source import Document, Table
from hushtable.ui.data.steps.form import StepForm
from hushtable.ui.data.steps.sample import SampleGrid, extent_of
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.dialogs.live_preview import LivePreview
from hushtable.ui.widgets import column, label, named, row, scrolling
from hushtable.workspace.workspace import Workspace
from hushtable_methods.cells import MisfitError

FORM_PX = 350
# Code takes a kernel to try, so it waits longer for the typing to end.
TRY_AFTER_MS, TRY_CODE_AFTER_MS = 200, 1200


@dataclass(frozen=True)
class Draft:
    """A step that is being filled in, for the table called `name`.

    It comes after any `lead` steps, on the rows of `start`; a table that the steps make has none.
    `about` is the column that the person pointed at.
    """

    name: str
    start: Table | None
    step: Step
    lead: Steps = ()
    about: str | None = None
    is_new: bool = True


class StepDialog(Dialog):
    """A step's form or code beside its preview. `confirmed` is given the change to apply."""

    def __init__(
        self, workspace: Workspace, draft: Draft, confirmed: Callable[[Proposal], object], parent: QWidget
    ) -> None:  # fmt: skip
        method = draft.step.declared
        super().__init__(method.title.rstrip("…") if method else "Steps and code", parent)
        self._workspace, self._draft = workspace, draft
        self._proposal: Proposal | None = None
        self.sentence, self.remarks = label(look="heading"), label(look="warning")
        self.grid, self._extent = SampleGrid(SHOWN_ROWS), label(look="muted")
        self.apart = QCheckBox("Make it a new table, and leave this one as it is")
        may_part = bool(method and method.condenses and draft.is_new and not draft.lead)
        self.apart.setChecked(may_part)
        self.form, self._code = self._form(), named(QPlainTextEdit(), "Code")
        side = scrolling(self.form) if self.form else self._code_editor()
        side.setFixedWidth(FORM_PX if self.form else FORM_PX + 100)
        result = column(self.sentence, self.remarks, self.grid, self._extent)
        result.setStretch(2, 1)
        self._apply = self.fill(
            row(side, result, spacing=18),
            confirm="Apply",
            confirmed=lambda: self._proposal and confirmed(self._proposal),
            extras=(self.apart,) if may_part else (),
        )
        wait_ms = TRY_AFTER_MS if method else TRY_CODE_AFTER_MS
        self._live = LivePreview(self, self._apply, self._try, wait_ms)
        edited = self.form.edited if self.form else self._code.textChanged
        edited.connect(self._live.try_soon)
        self.apart.toggled.connect(self._live.try_soon)
        self.resize(1060, 600)
        self._live.try_now()

    def _form(self) -> StepForm | None:
        draft, tables = self._draft, self._workspace.tables
        if not draft.step.declared:
            return None
        copied = self._workspace.table((*draft.lead, draft.step)[0].arguments.get("other", ""))
        others = [t for t in tables if t.name != draft.name and not isinstance(t, Document)]
        table = draft.start or copied or tables[0]
        form = StepForm(draft.step.declared, draft.step.arguments, table, others, draft.about)
        form.setContentsMargins(0, 0, 8, 0)
        return form

    def _code_editor(self) -> QWidget:
        self._code.setPlainText(self._draft.step.arguments["code"])
        self._code.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        return self._code

    def _try(self) -> None:
        draft, workspace = self._draft, self._workspace
        try:
            typed = self.form.arguments() if self.form else {"code": self._code.toPlainText()}
        except MisfitError as error:
            self._show(str(error))
            return
        arguments = typed if self.form else draft.step.arguments | typed
        name, start, steps = (
            draft.name,
            draft.start,
            [*draft.lead, replace(draft.step, arguments=arguments)],
        )
        if self.apart.isChecked():
            start, (name, steps) = None, beside(name, steps, workspace.taken_names)

        def shown(tried: Preview) -> None:
            self._proposal = Proposal(name, tried.steps)
            self._show(tried.sentence, tried)
            if self.form:
                self.form.show_found(tried.steps[-1].arguments)

        self.sentence.setText("Trying it…")
        self._live.run(
            lambda task: preview(
                name, start, steps, workspace.tables, workspace.step_context(task.stop)
            ),
            shown,
            self._show,
        )

    def _show(self, sentence: str, tried: Preview | None = None) -> None:
        self.sentence.setText(sentence)
        self.remarks.setText("\n".join(tried.remarks if tried else ()))
        self.remarks.setVisible(bool(tried and tried.remarks))
        self.grid.show_sample(tried.sample if tried else None)
        self._extent.setText(extent_of(tried.sample, SHOWN_ROWS) if tried else "")
        self._apply.setEnabled(tried is not None)

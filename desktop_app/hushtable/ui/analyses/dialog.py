"""Fill an analysis in, see what it finds, and put that into the conversation."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from hushtable.analyst.analysing.fitting import tables_for
from hushtable.analyst.analysing.running import detailed
from hushtable.analyst.analysis_call import Call
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.steps import Answer
from hushtable.reports.tables import as_table
from hushtable.ui.analyses.form import AnalysisForm
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.dialogs.live_preview import LivePreview
from hushtable.ui.exporting import Exporter
from hushtable.ui.grid import Grid
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import choice, column, label, row, scrolling
from hushtable_methods.analyses import ANALYSES

FORM_PX = 340
TRY_AFTER_MS = 350


class AnalysisDialog(Dialog):
    """An analysis's form, filled in from `call`, beside what it finds.

    What it finds takes the place of the `edited` answer, or else is added.
    """

    def __init__(
        self, call: Call, edited: Answer | None, work: Work, conversation: Conversation, exporter: Exporter, parent: QWidget
    ) -> None:  # fmt: skip
        super().__init__(call.declared.title, parent)
        self._workspace, self._method = work.workspace, call.declared
        is_asked = edited and edited.call and edited.question != edited.call.words
        self._question = edited.question if edited and is_asked else ""
        self.found: Answer | None = None
        names = {table.name: table.name for table in work.workspace.data}
        self.table = choice("Table", names, call.table)
        self.table.activated.connect(
            lambda _: self._start(Call(call.method, self.table.currentData()))
        )
        if len(names) == 1:
            self.table.hide()
        self._side = scrolling(QWidget())
        self._side.setFixedWidth(FORM_PX)
        self.finding, self._more = label(look="heading"), label()
        self._reading, self._remarks = label(look="muted"), label(look="warning")
        self.grid = Grid(exporter)
        result = column(self.finding, self._more, self._reading, self._remarks, self.grid)
        result.setStretch(4, 1)
        self._keep = self.fill(
            row(column(self.table, self._side), result, spacing=18),
            confirm="Update the answer" if edited else "Add the answer",
            confirmed=lambda: (
                conversation.corrections.keep_analysis(edited, self.found) if self.found else None
            ),
        )
        # To stop an analysis would cost a new kernel.
        self._live = LivePreview(self, self._keep, self._try, TRY_AFTER_MS, interrupt=False)
        self.resize(1100, 660)
        self._start(call)

    def focus_on(self, argument: str) -> None:
        if field := self.form.fields.get(argument):
            field.setFocus()
            QTimer.singleShot(0, field, partial(self._side.ensureWidgetVisible, field))

    def _start(self, call: Call) -> None:
        data = self._workspace.data
        table = next(each for each in data if each.name == call.table)
        others = sorted(data, key=lambda each: each is table)
        self.form = AnalysisForm(self._method, call.arguments, table, others, None)
        self.form.setContentsMargins(0, 0, 8, 0)
        self.form.edited.connect(self._live.try_soon)
        self._side.setWidget(self.form)
        self._live.try_now()

    def _try(self) -> None:
        self.finding.setText("Working it out…")
        call = Call(self._method.name, self.table.currentData(), self.form.arguments())
        self._live.run(
            lambda task: self._workspace.analyse(call, task.stop, self._question),
            self._show,
            lambda reason: self._show(Answer("", "failed", reason)),
        )

    def _show(self, answer: Answer) -> None:
        self.found = answer if answer.call else None
        first, _, more = answer.text.partition("\n")
        remarks = "\n".join(filter(None, [answer.doubt, *answer.warnings]))
        texts = {
            self.finding: first,
            self._more: more,
            self._reading: answer.reading,
            self._remarks: remarks,
        }
        for part, text in texts.items():
            part.setText(text or "")
            part.setVisible(bool(text))
        self.grid.show_rows(as_table(detailed(answer).value if self.found else []))
        self._keep.setEnabled(bool(self.found))


def first_call(method: str, work: Work) -> Call:
    """The call that a new form opens with: on the tables that fit best, the chosen one if it does."""
    declared, data = ANALYSES[method], work.workspace.data
    fitting = tables_for(declared, data, Tables(data).by_name.values())
    usual = (work.sources.table if work.sources.table in data else data[0],)
    table, *others = min(fitting, key=lambda each: each[0] is not work.sources.table, default=usual)
    taking = (each.name for each in declared.parameters.values() if each.kind == "table")
    return Call(
        method, table.name, {name: other.name for name, other in zip(taking, others, strict=False)}
    )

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
from hushtable.ui.data.grid import Grid
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import choice, column, label, row, scrolling
from hushtable_methods.analyses import ANALYSES

FORM_PX = 340
TRY_AFTER_MS = 350


class AnalysisDialog(Dialog):
    """It starts from a `call`, and what it finds takes the place of the answer that is `edited`."""

    def __init__(
        self, call: Call, edited: Answer | None, work: Work, conversation: Conversation, exporter: Exporter, parent: QWidget
    ) -> None:  # fmt: skip
        super().__init__(call.declared.title, parent)
        self._workspace, self._method = work.workspace, call.declared
        is_asked = edited and edited.call and edited.question != edited.call.words
        self._question = edited.question if edited and is_asked else ""
        self._task: Task | None = None
        self._is_stale = False
        self.found: Answer | None = None
        self._timer = QTimer(self, singleShot=True, interval=TRY_AFTER_MS)
        self._timer.timeout.connect(self._try)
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
                conversation.corrections.settle(edited, self.found) if self.found else None
            ),
        )
        self.finished.connect(self._give_up)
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
        self.form.edited.connect(self._edited)
        self._side.setWidget(self.form)
        self._try()

    def _edited(self) -> None:
        """What is added must be what was shown."""
        self._is_stale = True
        self._keep.setEnabled(False)
        self._timer.start()

    def _give_up(self) -> None:
        self._timer.stop()
        if self._task:
            self._task.cancel()

    def _try(self) -> None:
        """A run is left to end, since to stop it would cost a new kernel."""
        self._is_stale = bool(self._task and self._task.running)
        if self._is_stale:
            self._timer.start()
            return
        self._keep.setEnabled(False)
        self.finding.setText("Working it out…")
        call = Call(self._method.name, self.table.currentData(), self.form.arguments())
        self._task = Task(
            self,
            lambda task: self._workspace.analyse(call, task.stop, self._question),
            self._show,
            lambda reason: self._show(Answer("", "failed", reason)),
        )

    def _show(self, answer: Answer) -> None:
        if self._is_stale:
            return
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
    """On the tables that fit it best, and among those on the one that is being looked at."""
    declared, data = ANALYSES[method], work.workspace.data
    fitting = tables_for(declared, data, Tables(data).by_name.values())
    usual = (work.table if work.table in data else data[0],)
    table, *others = min(fitting, key=lambda each: each[0] is not work.table, default=usual)
    taking = (each.name for each in declared.parameters.values() if each.kind == "table")
    return Call(
        method, table.name, {name: other.name for name, other in zip(taking, others, strict=False)}
    )

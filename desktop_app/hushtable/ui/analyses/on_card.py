"""A finding on its answer's card: in words, with its arguments to click, its chart and its table."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from hushtable.analyst.analysing.call import Call
from hushtable.analyst.analysing.running import detailed
from hushtable.analyst.steps import Answer
from hushtable.ui.analyses.dialog import AnalysisDialog
from hushtable.ui.ask.table import AnswerTable
from hushtable.ui.charts.card import ChartCard
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import Flow, button, column, label, or_apology
from hushtable_kernel.wire import ResultTable

MAX_CHIP_CHARS = 48


class FindingView(QWidget):
    def __init__(
        self, answer: Answer, call: Call, work: Work, conversation: Conversation, exporter: Exporter
    ) -> None:
        super().__init__()
        self._answer, self._call = answer, call
        self._work, self._conversation, self._exporter = work, conversation, exporter
        first, *more = answer.text.split("\n")
        column(
            *([label(answer.figure, "figure")] if answer.figure else []),
            label(first, "heading"),
            *map(label, more),
            label(answer.reading or "", "muted"),
            *(label(warning, "warning") for warning in answer.warnings),
            self._arguments(),
            *self._figures(),
            on=self,
        )

    def _arguments(self) -> Flow:
        said = self._call.declared.in_parts(self._call.arguments)
        chips = [
            button(text[:MAX_CHIP_CHARS], partial(self._edit, name), "part")
            for name, text in said.items()
        ]
        flow = Flow()
        flow.set_parts([*chips, button("Change…", partial(self._edit, ""), "add")])
        return flow

    def _figures(self) -> Iterator[QWidget]:
        answer, work, exporter = self._answer, self._work, self._exporter
        if answer.chart:
            yield ChartCard(answer.chart, work, exporter, framed=False, today=answer.today)
        for each in (answer, detailed(answer)) if answer.details else (answer,):
            if isinstance(each.value, ResultTable) and each.value.row_count:
                yield or_apology(partial(AnswerTable, each, work, exporter), "This table")

    def _edit(self, argument: str) -> None:
        work, call = self._work, self._call
        if closed := set(call.tables) - {table.name for table in work.workspace.data}:
            work.problem.emit(f"The table {min(closed)} is not open.")
            return
        dialog = AnalysisDialog(call, self._answer, work, self._conversation, self._exporter, self)
        dialog.open()
        dialog.focus_on(argument)

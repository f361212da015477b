"""A finding on its answer's card: in words, with its arguments to click, and its tables."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from hushtable.analyst.analysing.running import tables_of
from hushtable.analyst.steps import Answer
from hushtable.ui.analyses.dialog import AnalysisDialog
from hushtable.ui.ask.table import AnswerTable
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import Flow, button, column, label, or_apology

MAX_CHIP_CHARS = 48


class FindingView(QWidget):
    """An analysis's result in words. `current` gives its answer, which changes with its chart."""

    def __init__(
        self,
        current: Callable[[], Answer],
        work: Work,
        conversation: Conversation,
        exporter: Exporter,
    ) -> None:
        super().__init__()
        self._current, answer = current, current()
        self._work, self._conversation, self._exporter = work, conversation, exporter
        first, *more = answer.text.split("\n")
        said = answer.call.declared.in_parts(answer.call.arguments) if answer.call else {}
        chips = [
            button(t[:MAX_CHIP_CHARS], partial(self._edit, n), "part") for n, t in said.items()
        ]
        arguments = Flow()
        arguments.set_parts([*chips, button("Change…", partial(self._edit, ""), "add")])
        column(
            *([label(answer.figure, "figure")] if answer.figure else []),
            label(first, "heading"),
            *map(label, more),
            label(answer.reading or "", "muted"),
            *(label(warning, "warning") for warning in answer.warnings),
            arguments,
            on=self,
        )

    def tables(self) -> list[QWidget]:
        return [
            or_apology(partial(self._table, each), "This table")
            for each in tables_of(self._current())
        ]

    def _table(self, answer: Answer) -> QWidget:
        table = AnswerTable(answer, self._work, self._exporter)
        # The last column may give a reason, which is worth nothing cut short.
        last = table.grid.content.columnCount() - 1
        table.grid.setColumnWidth(
            last, max(table.grid.columnWidth(last), table.grid.sizeHintForColumn(last))
        )
        return table

    def _edit(self, argument: str) -> None:
        work, answer = self._work, self._current()
        if not (call := answer.call):
            return
        if closed := set(call.tables) - {table.name for table in work.workspace.data}:
            work.messages.problem.emit(f"The table {min(closed)} is not open.")
            return
        dialog = AnalysisDialog(call, answer, work, self._conversation, self._exporter, self)
        dialog.open()
        dialog.focus_on(argument)

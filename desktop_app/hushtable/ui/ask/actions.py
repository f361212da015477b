"""The row of buttons under an answer."""

import threading
from collections.abc import Callable, Iterator

import pyarrow as pa
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QPushButton, QWidget

from hushtable.analyst.steps import Answer
from hushtable.reports.tables import as_table
from hushtable.ui.ask.table import has_table
from hushtable.ui.dialogs.keep_table import KeepDialog
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.report.button import ReportButton, is_offered
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import button, label, menu_button, row
from hushtable.workspace.correcting import PIVOT, can_teach
from hushtable_kernel.wire import ResultTable


class AnswerActions(QWidget):
    """Offers what can be done with the `current` answer, which changes when its chart does."""

    details_wanted = Signal()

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
        buttons = (button(name, act, "quiet") for name, act in self._offered(answer))
        layout = row(*buttons, on=self, spacing=0)
        if is_offered(answer):
            layout.addWidget(ReportButton(current, work))
        layout.addWidget(self._more(answer))
        layout.addStretch(1)
        if can_teach(answer) and not answer.other_readings:
            layout.addWidget(self._build_tick())
        if answer.code:
            layout.addWidget(label(f"{answer.seconds:.1f} s", "muted", wrap=False))

    def _offered(self, answer: Answer) -> Iterator[tuple[str, Callable[[], object]]]:
        conversation, current = self._conversation, self._current
        if answer.definition:
            yield "Change its meaning…", lambda: NotesDialog(self._work, self).open()
        if answer.rows_code:
            yield "Show rows", self._show_rows
        if answer.code:
            yield "Steps and code", self.details_wanted.emit
        if _was_typed(answer):
            yield "Try again", lambda: conversation.try_again(current())
        if (answer.call or not _was_typed(answer)) and conversation.corrections.can_undo(answer):
            yield "Undo", lambda: conversation.corrections.undo(current())
        if answer.value is not None:
            yield "Copy", self._copy
        if has_table(answer) or answer.details:
            yield "Export…", lambda: self._exporter.save_table(answer.question, self._all_rows)
        if has_table(answer) and answer.code:
            yield "Keep as table…", lambda: KeepDialog(current(), self._work, self).open()

    def _more(self, answer: Answer) -> QPushButton:
        choices: dict[str, Callable[[], object]] = {}
        if _was_typed(answer):
            choices["Edit the question…"] = self._edit_question
        choices["Delete"] = lambda: self._conversation.delete(self._current())
        return menu_button("More", choices)

    def _build_tick(self) -> QPushButton:
        self._tick = button("This is right", look="quiet")
        self._tick.setCheckable(True)
        self._tick.setToolTip("An answer that is right becomes an example for this workspace")
        self._tick.clicked.connect(self._ticked)
        self._work.edits.changed.connect(self._show_tick)
        self._show_tick()
        return self._tick

    def _ticked(self, is_right: bool) -> None:
        if is_right:
            self._conversation.corrections.confirm(self._current())
        else:
            self._conversation.corrections.unlearn(self._current())

    def _show_tick(self) -> None:
        learnt = self._conversation.corrections.has_learnt(self._current())
        self._tick.setChecked(learnt)
        self._tick.setText("✓ Remembered" if learnt else "This is right")

    def _all_rows(self, stop: threading.Event) -> pa.Table:
        return self._work.workspace.whole_table(self._current(), stop)

    def _copy(self) -> None:
        answer = self._current()
        if has_table(answer):
            value, rows = answer.value, as_table(answer.value)
            count = value.row_count if isinstance(value, ResultTable) else rows.num_rows
            self._exporter.copy_table(self._all_rows, count * rows.num_columns)
        else:
            is_number = isinstance(answer.value, int | float)
            self._exporter.copy_text(answer.figure or answer.text, is_number)

    def _show_rows(self) -> None:
        answer = self._current()
        about, code = answer.reading or "", answer.rows_code or ""
        RowsDialog(self._work, self._exporter, about, code, answer.today, self).open()

    def _edit_question(self) -> None:
        # The padding widens the box, which takes its size from this label.
        prompt = "Ask this instead:".ljust(120)
        text, confirmed = QInputDialog.getText(
            self, "Edit the question", prompt, text=self._current().question
        )
        if confirmed and text.strip():
            self._conversation.ask(text.strip(), self._current())


def _was_typed(answer: Answer) -> bool:
    """Whether it answers a question, and was not built as a pivot table or in an analysis form."""
    is_from_form = answer.call is not None and answer.question == answer.call.words
    return answer.question != PIVOT and not is_from_form

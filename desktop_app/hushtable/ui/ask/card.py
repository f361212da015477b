"""One turn of the conversation: the question, its answer, and the ways to check it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa
import shiboken6
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QInputDialog, QPushButton, QWidget

from hushtable.analyst.charting import with_chart
from hushtable.analyst.steps import Action, Answer, Citation, Observation, Step, Thought
from hushtable.charts.spec import Chart
from hushtable.reports.tables import as_table
from hushtable.ui.ask.code import CodeEditor
from hushtable.ui.ask.finding import FindingView
from hushtable.ui.ask.reading import ReadingBox
from hushtable.ui.ask.rivals import readings_set_aside, rival_readings
from hushtable.ui.ask.table import AnswerTable
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.data.steps.on_card import KeepDialog, OutdatedMark
from hushtable.ui.data.steps.text_card import proposal_view
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.report.button import ReportButton, is_offered
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import (
    STRETCH,
    Flow,
    button,
    column,
    discard,
    frame,
    label,
    menu_button,
    or_apology,
    row,
)
from hushtable.workspace.chart_changes import answer_for
from hushtable.workspace.correcting import PIVOT, can_teach
from hushtable.workspace.rerunning import PYTHON_ERROR, is_just_a_chart
from hushtable_kernel.wire import ResultTable

MAX_FIGURE_CHARS = 60
BUBBLE_PX = 560
_NOT_WORKED_OUT = "That could not be worked out on this data. Try again, or ask in other words."


def bubble(question: str) -> QBoxLayout:
    text = label(question, "question")
    text.setFixedWidth(min(BUBBLE_PX, text.fontMetrics().horizontalAdvance(question) + 40))
    return row(STRETCH, text)


def _step_widget(step: Step) -> QWidget:
    match step:
        case Action(code):
            shown = CodeEditor(code)
            shown.setReadOnly(True)
            return shown
        case Observation(text, failed):
            return label(f"→ {text[:600]}", "warning" if failed else "muted")
    return label(step.text, "muted")


def _quotation(citation: Citation) -> list[QWidget]:
    passage = label(" ".join(citation.passage.split()), "muted")
    passage.hide()
    place = button(citation.place, lambda: passage.setVisible(passage.isHidden()), "chip")
    place.setToolTip("Show the whole passage")
    line = QWidget()
    row(place, STRETCH, on=line)
    return [label(f"“{citation.quote}”", "heading"), line, passage]


def _stacked(*parts: QWidget) -> QWidget:
    stack = QWidget()
    column(*parts, on=stack)
    return stack


class AnswerCard(QWidget):
    """`steps` are None for an answer that was not worked out just now.

    When its chart is changed the card stays, with another `answer`; `renewed` gives the old and that.
    """

    renewed = Signal(object, object)

    def __init__(
        self,
        answer: Answer,
        steps: Sequence[Thought | Action | Observation] | None,
        work: Work,
        conversation: Conversation,
        exporter: Exporter,
    ) -> None:
        super().__init__()
        self.answer, self._steps = answer, steps or []
        self._work, self._conversation, self._exporter = work, conversation, exporter
        self._details: QWidget | None = None
        self._words = label(answer.reading or "", "muted")
        self._is_python_error = answer.status == "failed" and PYTHON_ERROR.match(answer.text)
        self._is_table = (
            not answer.figure
            and isinstance(answer.value, ResultTable | list | dict)
            and bool(answer.value)
        )
        self.reading = ReadingBox(
            answer, work, conversation.corrections, exporter, fresh=steps is not None
        )
        card = frame("card")
        result = or_apology(lambda: _stacked(*self._doubt(), *self._result()), "This answer")
        self._body = column(result, self._buttons(), on=card, margin=16)
        self._body.insertWidget(0, OutdatedMark(answer, work, conversation.run_all_again))
        column(bubble(answer.question), card, on=self)

    def _doubt(self) -> list[QWidget]:
        answer = self.answer
        if answer.status != "unsure":
            return []
        if answer.other_readings:
            asked = label(f"Which did you mean? {answer.doubt}", "doubt")
            return [
                asked,
                rival_readings(answer, self._choose),
                *self._alternatives(),
            ]
        return [label(f"Best guess. {answer.doubt}", "doubt"), *self._alternatives()]

    def _alternatives(self) -> list[QWidget]:
        answer, others = self.answer, Flow()
        others.set_parts(
            [
                button(name, partial(self._ask_instead, question), "chip")
                for name, question in answer.alternatives
            ]
        )
        return [others] * bool(answer.alternatives)

    def _result(self) -> list[QWidget]:
        answer, parts = self.answer, list[QWidget]()
        # When a chart was asked for, its figures are one click away.
        only_chart = is_just_a_chart(answer)
        if answer.proposal:
            return [proposal_view(answer, answer.proposal, self._work)]
        if answer.call:
            view = FindingView(lambda: self.answer, self._work, self._conversation, self._exporter)
            return [view, *([self._chart(answer.chart)] if answer.chart else []), *view.tables()]
        if answer.citations:
            return [part for citation in answer.citations for part in _quotation(citation)]
        # Rival readings each show their own figure and words.
        told = answer.status == "unsure" and answer.other_readings
        if answer.figure and not told:
            look = "figure" if len(answer.figure) <= MAX_FIGURE_CHARS else "heading"
            parts.append(label(answer.figure, look))
        elif self._is_python_error:
            parts.append(label(_NOT_WORKED_OUT, "warning"))
        elif not (self._is_table or told):
            parts.append(label(answer.text, "warning" if answer.status == "failed" else ""))
        if answer.status == "declined":
            parts += self._alternatives()
        if answer.reading and not told:
            parts.append(self._words)
        parts += (label(warning, "warning") for warning in answer.warnings)
        if not told:
            parts += readings_set_aside(answer, self._choose)
        if answer.code:
            parts.append(self.reading)
        if self._is_table and not only_chart:
            parts.append(or_apology(self._table, "This table"))
        if answer.chart:
            parts.insert(0 if only_chart else len(parts), self._chart(answer.chart))
        return parts

    def _chart(self, chart: Chart) -> QWidget:
        drawn = ChartCard(chart, self._work, self._exporter, framed=False, today=self.answer.today)
        drawn.redrawn.connect(self._keep_chart)
        return drawn

    def _keep_chart(self, old: Chart, new: Chart) -> None:
        answer, workspace = self.answer, self._work.workspace

        def with_reading(fresh: Answer, now: Answer) -> Answer:
            is_same = now.code == fresh.code
            return replace(now, reading=fresh.reading, reply=fresh.reply) if is_same else now

        self._renew(lambda now: with_chart(now, new))
        if is_just_a_chart(answer) and new.code != old.code:
            Task(
                self,
                lambda task: answer_for(workspace, "", new, task.stop, answer.today),
                lambda fresh: self._renew(partial(with_reading, fresh)),
            )

    def _renew(self, change: Callable[[Answer], Answer]) -> None:
        """Not while every question is being run again, which finds its answers by identity."""

        def renew() -> None:
            if shiboken6.isValid(self):
                old = self.answer
                self.answer = self.reading.answer = change(old)
                self._words.setText(self.answer.reading or "")
                self.renewed.emit(old, self.answer)
                self._conversation.corrections.renew(old, self.answer)

        self._work.jobs.afterwards(renew)

    def _choose(self, code: str | None) -> None:
        if code is None:
            self._conversation.corrections.confirm(self.answer)
        else:
            self._conversation.corrections.choose(self.answer, code)

    def _ask_instead(self, question: str) -> None:
        self._conversation.ask(question, self.answer)

    def _table(self) -> QWidget:
        table = AnswerTable(self.answer, self._work, self._exporter)
        self.reading.when_editable(table.trace_to)
        return table

    def _buttons(self) -> QBoxLayout:
        answer, conversation = self.answer, self._conversation
        asked = answer.question not in (PIVOT, answer.call and answer.call.words)
        offered = {
            "Change its meaning…": answer.definition
            and (lambda: NotesDialog(self._work, self).open()),
            "Show rows": answer.rows_code and self._show_rows,
            "Steps and code": answer.code and self._toggle_details,
            "Try again": asked and (lambda: conversation.try_again(self.answer)),
            "Undo": (not asked or answer.call)
            and conversation.corrections.can_undo(answer)
            and (lambda: conversation.corrections.undo(self.answer)),
            "Copy": answer.value is not None and self._copy,
            "Export…": (self._is_table or answer.details)
            and (lambda: self._exporter.save_table(answer.question, self._all_rows)),
            "Keep as table…": self._is_table
            and answer.code
            and (lambda: KeepDialog(answer, self._work, self).open()),
        }
        rarer = {"Edit the question…": self._edit_question} if asked else {}
        more = menu_button("More", rarer | {"Delete": lambda: conversation.delete(self.answer)})
        seconds = label(f"{answer.seconds:.1f} s" * bool(answer.code), "muted", wrap=False)
        seconds.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        return row(
            *(button(name, act, "quiet") for name, act in offered.items() if callable(act)),
            *([ReportButton(lambda: self.answer, self._work)] if is_offered(answer) else []),
            more,
            STRETCH,
            *([self._tick()] if can_teach(answer) and not answer.other_readings else []),
            seconds,
            spacing=0,
        )

    def _tick(self) -> QPushButton:
        conversation = self._conversation
        self._ticked = button("This is right", look="quiet")
        self._ticked.setCheckable(True)
        self._ticked.setToolTip("An answer that is right becomes an example for this workspace")
        self._ticked.clicked.connect(
            lambda on: (
                conversation.corrections.confirm(self.answer)
                if on
                else conversation.corrections.unlearn(self.answer)
            )
        )
        self._work.edits.changed.connect(self._show_tick)
        self._show_tick()
        return self._ticked

    def _show_tick(self) -> None:
        learnt = self._conversation.corrections.has_learnt(self.answer)
        self._ticked.setChecked(learnt)
        self._ticked.setText("✓ Remembered" if learnt else "This is right")

    def _all_rows(self, stop: threading.Event) -> pa.Table:
        return self._work.workspace.whole_table(self.answer, stop)

    def _copy(self) -> None:
        value = self.answer.value
        if self._is_table:
            rows = as_table(value)
            self._exporter.copy_table(
                self._all_rows,
                rows.num_columns
                * (value.row_count if isinstance(value, ResultTable) else rows.num_rows),
            )
        else:
            self._exporter.copy_text(
                self.answer.figure or self.answer.text, is_number=isinstance(value, int | float)
            )

    def _show_rows(self) -> None:
        answer = self.answer
        RowsDialog(
            self._work,
            self._exporter,
            answer.reading or "",
            answer.rows_code or "",
            answer.today,
            self,
        ).open()

    def _toggle_details(self) -> None:
        if self._details:
            discard(self._details)
            self._details = None
            return
        self._details, editor = QWidget(), CodeEditor(self.answer.code or "")
        # The last action is the code in the editor, and what came of it is the answer.
        last = [step.code for step in self._steps[-2:] if isinstance(step, Action)]
        earlier = (
            self._steps[:-2] if (self.answer.code or "").startswith(tuple(last)) else self._steps
        )
        run = button(
            "Run this code", lambda: self._conversation.run_code(editor.toPlainText(), self.answer)
        )
        column(
            *map(_step_widget, earlier),
            label("THE CODE THAT RAN. YOU CAN EDIT IT", "caption"),
            editor,
            *([label(self.answer.text, "warning")] if self._is_python_error else []),
            row(run, STRETCH),
            on=self._details,
        )
        self._body.addWidget(self._details)

    def _edit_question(self) -> None:
        text, confirmed = QInputDialog.getText(
            self, "Edit the question", "Ask this instead:".ljust(120), text=self.answer.question
        )
        if confirmed and text.strip():
            self._ask_instead(text.strip())

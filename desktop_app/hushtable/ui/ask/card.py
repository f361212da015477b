"""One finished turn of the conversation: the question, its answer, and the buttons under it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import shiboken6
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hushtable.analyst.charting import with_chart
from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart
from hushtable.ui.ask.actions import AnswerActions
from hushtable.ui.ask.details import Details, WorkingStep
from hushtable.ui.ask.outdated import OutdatedMark
from hushtable.ui.ask.question import bubble
from hushtable.ui.ask.reading import ReadingBox
from hushtable.ui.ask.result import ResultView
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import column, discard, frame, or_apology
from hushtable.workspace.chart_changes import answer_for
from hushtable.workspace.rerunning import is_just_a_chart


class AnswerCard(QWidget):
    """Shows one answer. `steps` are how it was worked out, or None if that was not just now."""

    # Its chart was changed, so the same card now holds another answer: the old one and the new.
    renewed = Signal(object, object)

    def __init__(
        self,
        answer: Answer,
        steps: Sequence[WorkingStep] | None,
        work: Work,
        conversation: Conversation,
        exporter: Exporter,
    ) -> None:
        super().__init__()
        self.answer, self._steps = answer, steps or []
        self._work, self._conversation, self._exporter = work, conversation, exporter
        self._details: Details | None = None
        self.reading = ReadingBox(
            answer, work, conversation.corrections, exporter, fresh=steps is not None
        )
        self._result = or_apology(self._build_result, "This answer")
        actions = AnswerActions(lambda: self.answer, work, conversation, exporter)
        actions.details_wanted.connect(self._toggle_details)
        outdated = OutdatedMark(answer, work, conversation.run_all_again)
        card = frame("card")
        self._body = column(outdated, self._result, actions, on=card, margin=16)
        column(bubble(answer.question), card, on=self)

    def _build_result(self) -> ResultView:
        view = ResultView(self.answer, self.reading, self._work, self._conversation, self._exporter)
        view.chart_changed.connect(self._keep_chart)
        return view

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
        def renew() -> None:
            if shiboken6.isValid(self):
                old, self.answer = self.answer, change(self.answer)
                if isinstance(self._result, ResultView):
                    self._result.follow(self.answer)
                self.renewed.emit(old, self.answer)
                self._conversation.corrections.renew(old, self.answer)

        # A job that runs every question again finds its answers by identity, so wait for it.
        self._work.jobs.afterwards(renew)

    def _toggle_details(self) -> None:
        if self._details:
            discard(self._details)
            self._details = None
        else:
            self._details = Details(
                self.answer,
                self._steps,
                lambda code: self._conversation.run_code(code, self.answer),
            )
            self._body.addWidget(self._details)

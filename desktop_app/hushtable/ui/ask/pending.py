"""The turn that is being worked on: its progress, and then any first answer that is being checked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from hushtable.analyst.steps import Action, Answer, FirstAnswer, Observation
from hushtable.texts.progress import SHOWN_TEXTS, Progress
from hushtable.ui.ask.details import WorkingStep
from hushtable.ui.ask.question import bubble
from hushtable.ui.ask.reading import ReadingBox
from hushtable.ui.ask.result import ResultView
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.strips import show_fraction
from hushtable.ui.widgets import button, column, discard, frame, label, named, or_apology, row

MAX_OBSERVATION_CHARS = 200


class PendingCard(QWidget):
    """Shows a question's steps as they arrive.

    A first answer is laid out exactly as `AnswerCard` will lay out the final one, so that nothing
    moves when that takes its place.
    """

    def __init__(
        self,
        question: str,
        waiting: str,
        work: Work,
        conversation: Conversation,
        exporter: Exporter,
    ) -> None:
        super().__init__()
        self._work, self._conversation, self._exporter = work, conversation, exporter
        self.steps: list[WorkingStep] = []
        self.first_answer: Answer | None = None
        self._text, self._bar = label(waiting, "muted"), _busy_bar("Working")
        self._texts = Listing("The first texts", ("Text", "Result"), wide=(0,))
        self._texts.hide()
        self._card, self._top = frame("card"), bubble(question)
        self._lines = column(self._text, self._bar, self._texts, on=self._card, margin=16)
        self._layout = column(self._top, self._card, on=self)

    def show_step(self, step: WorkingStep | Progress | FirstAnswer) -> None:
        if isinstance(step, FirstAnswer):
            self._show_first_answer(step.answer)
            return
        if not isinstance(step, Progress):
            self.steps.append(step)
        if self.first_answer:
            return
        if isinstance(step, Progress):
            self._show_progress(step)
        else:
            self._lines.addWidget(label(_in_words(step), "muted"))

    def _show_progress(self, progress: Progress) -> None:
        self._text.setText(progress.text)
        show_fraction(self._bar, progress.fraction)
        self._texts.show_rows(progress.first)
        self._texts.fit_rows(SHOWN_TEXTS)
        self._texts.setVisible(bool(progress.first))

    def _show_first_answer(self, answer: Answer) -> None:
        work, conversation, exporter = self._work, self._conversation, self._exporter

        def build() -> QWidget:
            reading = ReadingBox(answer, work, conversation.corrections, exporter, fresh=False)
            return ResultView(answer, reading, work, conversation, exporter, final=False)

        if not self.first_answer:
            # Beside the question it is in sight however tall the answer is, and takes no room.
            mark = label("First answer · still being checked", "checking", wrap=False)
            self._top.insertWidget(0, mark, alignment=Qt.AlignmentFlag.AlignBottom)
        self.first_answer = answer
        earlier, self._card = self._card, frame("unchecked")
        column(or_apology(build, "This answer"), _checking_row(), on=self._card, margin=16)
        self._layout.replaceWidget(earlier, self._card)
        discard(earlier)


def _busy_bar(name: str) -> QProgressBar:
    return named(QProgressBar(), name, maximum=0, textVisible=False)


def _checking_row() -> QWidget:
    """Stands where the final answer's buttons will, and is as tall."""
    line = QWidget()
    text = label("Working it out a second way. The answer may still change.", "muted", wrap=False)
    row(text, _busy_bar("Checking"), on=line, spacing=14)
    line.setFixedHeight(button("Copy", look="quiet").sizeHint().height())
    return line


def _in_words(step: WorkingStep) -> str:
    """A step as a plain line. The code and its errors wait under Steps and code."""
    match step:
        case Action():
            return "Working through your rows."
        case Observation(text, failed):
            return "That did not fit." if failed else f"→ {text[:MAX_OBSERVATION_CHARS]}"
    return step.text

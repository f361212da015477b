"""The Ask tab: past answers, the question being worked on, and what to ask next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Action, Answer, Observation, Thought
from hushtable.charts.spec import Chart
from hushtable.texts.progress import Progress
from hushtable.ui.analyses.menu import analyses_menu
from hushtable.ui.ask.card import AnswerCard, bubble
from hushtable.ui.ask.composer import Composer
from hushtable.ui.ask.progress import Waiting
from hushtable.ui.ask.turns import Turns
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.models import Models
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.welcome import ModelOffer
from hushtable.ui.widgets import (
    STRETCH,
    Flow,
    button,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
)

PAGE_PX = 880
MAX_CHIPS = 5
# By then a new card has its size. Later growth is the person opening something.
SETTLE_MS = 1000
QUICK_MS = 700
_OF_TABLES = "Ask for a figure, a ranking, a list or a chart. Every answer is worked out from all your rows, and says how. Pivot table and Analyse need no question, and no model."
_OF_DOCUMENTS = "A question about a document is answered with a quotation and its page."


def _centred(content: QWidget) -> QWidget:
    page = QWidget()
    content.setMaximumWidth(PAGE_PX)
    row(STRETCH, content, STRETCH, on=page, spacing=0).setStretch(1, 1000)
    return page


def _in_words(step: Thought | Action | Observation) -> str:
    """The code and its errors wait under Steps and code."""
    match step:
        case Action():
            return "Working through your rows."
        case Observation(text, failed):
            return "That did not fit." if failed else f"→ {text[:200]}"
    return step.text


class AskTab(QWidget):
    """It is `wanted` when an answer arrives that was started from another tab."""

    wanted = Signal()

    def __init__(
        self,
        work: Work,
        models: Models,
        conversation: Conversation,
        suggestions: Suggestions,
        exporter: Exporter,
        show_models: Callable[[], object],
    ) -> None:
        super().__init__()
        self._work, self._models, self._conversation, self._suggestions = (
            work,
            models,
            conversation,
            suggestions,
        )
        self._exporter, self._show_models = exporter, show_models
        self._steps: list[Thought | Action | Observation] = []
        self._steps_of: dict[int, list[Thought | Action | Observation]] = {}
        self._follows, self._replaces = True, False
        self._offered: list[Chart] = []
        # While earlier cards come in above, this much of the page stays below the view.
        self._below: int | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._stop_following)
        self.turns = Turns(self._card)
        self._intro, self.pending, page, foot = QWidget(), QWidget(), QWidget(), QWidget()
        self._about = label(look="muted")
        column(label("What would you like to know?", "title"), self._about, on=self._intro)
        self._pending = column(on=self.pending)
        self._arrived = column()
        column(
            ModelOffer(models, show_models),
            self._intro,
            self.turns,
            self.pending,
            STRETCH,
            on=page,
            margin=18,
            spacing=14,
        )
        self._scroll = scrolling(_centred(page))
        self.composer, self.chips = (
            Composer(lambda: [a.question for a in work.workspace.answers]),
            Flow(max_lines=1),
        )
        self._send, self._stop = (
            button("Ask", self._ask_typed, "primary"),
            button("Stop", conversation.stop),
        )
        for each in (self._send, self._stop):
            each.setFixedSize(76, 40)
        self._pivot = button("Pivot table", conversation.corrections.start_pivot)
        self._pivot.setToolTip("Build a table by choosing its rows, columns and values")
        self._pivot.setFixedHeight(40)
        self.analyses, self._analyse = (
            analyses_menu(work, conversation, exporter, self, self.wanted.emit),
            button("Analyse"),
        )
        self._analyse.setMenu(self.analyses)
        self._analyse.setFixedHeight(40)
        asking = row(self.composer, self._send, self._stop, self._pivot, self._analyse)
        column(self.chips, asking, on=foot).setContentsMargins(18, 8, 18, 14)
        column(self._scroll, _centred(foot), on=self, spacing=0)
        self._stop.hide()
        self.setFocusProxy(self.composer)

        self.composer.returnPressed.connect(self._ask_typed)
        self._scroll.verticalScrollBar().rangeChanged.connect(self._keep_at_end)
        self._scroll.verticalScrollBar().actionTriggered.connect(self._scrolled)
        self.turns.growing.connect(self._hold_place)
        work.file.replaced.connect(self._start_at_end)
        work.edits.changed.connect(self._refresh)
        suggestions.changed.connect(self._offer_questions)
        conversation.started.connect(self._started)
        conversation.stepped.connect(self._stepped)
        conversation.answered.connect(
            lambda answer: self._steps_of.update({id(answer): self._steps})
        )
        conversation.ended.connect(self._ended)

    def _card(self, answer: Answer) -> AnswerCard:
        steps = self._steps_of.pop(id(answer), None)
        card = AnswerCard(answer, steps, self._work, self._conversation, self._exporter)
        card.renewed.connect(self.turns.swap)
        return card

    def _ask_typed(self) -> None:
        if self.composer.text().strip() and self._can_ask():
            self._conversation.ask(self.composer.take())

    def _can_ask(self) -> bool:
        if self._work.workspace.model is None:
            self._show_models()
        return self._work.workspace.model is not None and not self._conversation.busy

    def _refresh(self) -> None:
        workspace = self._work.workspace
        self.turns.show_answers(workspace.answers)
        self._pivot.setVisible(bool(workspace.data))
        self._analyse.setVisible(bool(workspace.data))
        self._intro.setVisible(not workspace.answers and not self._conversation.busy)
        self.composer.names.setStringList(
            sorted(
                {c.name for table in workspace.data for c in table.profile.columns}, key=str.lower
            )
        )
        notes = sum(len(table.notes) for table in workspace.tables)
        read = (
            f"\n\nThe Data tab has {'a note' if notes == 1 else f'{notes} notes'} on how your data was read."
            * bool(notes)
        )
        ways = [_OF_TABLES] * bool(workspace.data) + [_OF_DOCUMENTS] * bool(workspace.documents)
        self._about.setText(" ".join(ways) + read)
        self._offer_questions()

    def _offer_questions(self) -> None:
        asked = {answer.question for answer in self._work.workspace.answers}
        charts = [
            *self._suggestions.following,
            *sorted(self._suggestions.standing, key=lambda c: c.by != "model"),
        ]
        charts = list({c.title: c for c in charts if c.title not in asked}.values())[:MAX_CHIPS]
        if list(map(id, charts)) != list(map(id, self._offered)):
            self._offered, show = charts, self._conversation.show_chart
            self.chips.set_parts([button(c.title, partial(show, c), "chip") for c in charts])

    def _started(self, question: str, replacing: Answer | None) -> None:
        card, self._steps, self._replaces = frame("card"), [], replacing is not None
        self._below = None
        if replacing is None:
            self.turns.keep_only_recent()
        ready = self._models.backend or not self._conversation.needs_model
        waiting = "Working it out…" if ready else "Waiting for the model to load…"
        self._waiting = Waiting(waiting)
        self._arrived = column(self._waiting, on=card, margin=16)
        # Work without the model is mostly over before a card could be read.
        self.pending.setVisible(self._conversation.needs_model)
        QTimer.singleShot(QUICK_MS, self.pending, self.pending.show)
        self._pending.addLayout(bubble(question))
        self._pending.addWidget(card)
        self._intro.hide()
        self._send.hide()
        self._stop.show()

    def _stepped(self, step: Thought | Action | Observation | Progress) -> None:
        if isinstance(step, Progress):
            self._waiting.show_progress(step)
            return
        self._steps.append(step)
        self._arrived.addWidget(label(_in_words(step), "muted"))

    def _ended(self) -> None:
        self._follows = not self._replaces
        clear(self._pending)
        self._stop.hide()
        self._send.show()
        self._refresh()
        # At once, or the page would first fall back to the answer before.
        self.turns.build_last()
        self._settling.start()
        if self._conversation.needs_model:
            self.composer.setFocus()

    def _keep_at_end(self, _low: int, high: int) -> None:
        if self._below is not None:
            self._scroll.verticalScrollBar().setValue(high - self._below)
            if self.turns.is_complete:
                self._settling.start()
        elif self._conversation.busy and not self._replaces:
            self._scroll.verticalScrollBar().setValue(high)
        elif self._follows and not self._conversation.busy:
            # A card that is taller than the window is read from its top.
            tall = sum(card.sizeHint().height() + 40 for card in self.turns.cards[-1:])
            excess = max(0, tall - self._scroll.viewport().height())
            self._scroll.verticalScrollBar().setValue(high - excess)
            if self.turns.cards and self.turns.is_complete and not self._settling.isActive():
                self._settling.start()

    def _start_at_end(self) -> None:
        self._settling.stop()
        self._follows, self._below = True, None
        self.turns.keep_only_recent()

    def _scrolled(self) -> None:
        bar = self._scroll.verticalScrollBar()
        self._follows = False
        self._below = None if self.turns.is_complete else bar.maximum() - bar.sliderPosition()
        if bar.sliderPosition() == 0 and not bar.isSliderDown():
            self.turns.show_earlier()

    def _hold_place(self) -> None:
        bar = self._scroll.verticalScrollBar()
        self._settling.stop()
        self._follows, self._below = False, bar.maximum() - bar.sliderPosition()

    def _stop_following(self) -> None:
        self._follows, self._below = False, None

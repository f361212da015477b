"""The Ask tab: past answers, the question being worked on, and what to ask next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart
from hushtable.ui.analyses.menu import analyses_menu
from hushtable.ui.ask.card import AnswerCard
from hushtable.ui.ask.composer import Composer
from hushtable.ui.ask.details import WorkingStep
from hushtable.ui.ask.pending import PendingCard
from hushtable.ui.ask.scrolling import ScrollKeeper
from hushtable.ui.ask.turns import Turns
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.models import Models
from hushtable.ui.state.reading_ahead import ReadingAhead
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.welcome import ModelOffer
from hushtable.ui.widgets import (
    STRETCH,
    Flow,
    button,
    centred,
    column,
    discard,
    label,
    row,
    scrolling,
)
from hushtable.workspace.workspace import Workspace

MAX_CHIPS = 5
# Work without the model is mostly over before a card could be read, so its card waits this long.
QUICK_MS = 700
_OF_TABLES = "Ask for a figure, a ranking, a list or a chart. Every answer is worked out from all your rows, and says how. Pivot table and Analyse need no question, and no model."
_OF_DOCUMENTS = "A question about a document is answered with a quotation and its page."


class AskTab(QWidget):
    """The conversation above, and the question box below it."""

    # An answer is on its way that was started from another tab.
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
        self._work, self._models, self._conversation = work, models, conversation
        self._suggestions, self._exporter, self._show_models = suggestions, exporter, show_models
        self._offered: list[Chart] = []
        # By the id of an answer whose card is still to be built.
        self._steps_of: dict[int, list[WorkingStep]] = {}
        self.pending: PendingCard | None = None
        self.turns = Turns(self._card)
        self.analyses = analyses_menu(work, conversation, exporter, self, self.wanted.emit)
        area = scrolling(centred(self._build_page()))
        self._scroll = ScrollKeeper(area, self.turns)
        column(area, centred(self._build_foot()), on=self, spacing=0)
        self.setFocusProxy(self.composer)

        self.composer.returnPressed.connect(self._ask_typed)
        self.composer.textEdited.connect(ReadingAhead(work.workspace, conversation).follow)
        work.file.replaced.connect(self._start_at_end)
        work.edits.changed.connect(self._refresh)
        suggestions.changed.connect(self._offer_questions)
        conversation.started.connect(self._started)
        conversation.answered.connect(self._answered)
        conversation.ended.connect(self._ended)

    def _build_page(self) -> QWidget:
        page, self._intro, self._about = QWidget(), QWidget(), label(look="muted")
        column(label("What would you like to know?", "title"), self._about, on=self._intro)
        offer = ModelOffer(self._models, self._show_models)
        self._page = column(offer, self._intro, self.turns, STRETCH, on=page, margin=18, spacing=14)
        return page

    def _build_foot(self) -> QWidget:
        workspace, conversation = self._work.workspace, self._conversation
        self.composer = Composer(lambda: [answer.question for answer in workspace.answers])
        self.chips = Flow(max_lines=1)
        self._send = button("Ask", self._ask_typed, "primary")
        self._stop = button("Stop", conversation.stop)
        self._pivot = button("Pivot table", conversation.corrections.start_pivot)
        self._pivot.setToolTip("Build a table by choosing its rows, columns and values")
        self._analyse = button("Analyse")
        self._analyse.setMenu(self.analyses)
        for each in (self._send, self._stop):
            each.setFixedSize(76, 40)
        for each in (self._pivot, self._analyse):
            each.setFixedHeight(40)
        foot, asking = (
            QWidget(),
            row(self.composer, self._send, self._stop, self._pivot, self._analyse),
        )
        column(self.chips, asking, on=foot).setContentsMargins(18, 8, 18, 14)
        self._stop.hide()
        return foot

    def _card(self, answer: Answer) -> AnswerCard:
        steps = self._steps_of.pop(id(answer), None)
        card = AnswerCard(answer, steps, self._work, self._conversation, self._exporter)
        card.renewed.connect(self.turns.swap)
        return card

    def _ask_typed(self) -> None:
        if not self.composer.text().strip():
            return
        if self._work.workspace.model is None:
            self._show_models()
        elif not self._conversation.busy:
            self._conversation.ask(self.composer.take())

    def _refresh(self) -> None:
        workspace = self._work.workspace
        self.turns.show_answers(workspace.answers)
        self._pivot.setVisible(bool(workspace.data))
        self._analyse.setVisible(bool(workspace.data))
        self._intro.setVisible(not workspace.answers and not self._conversation.busy)
        names = {column.name for table in workspace.data for column in table.profile.columns}
        self.composer.names.setStringList(sorted(names, key=str.lower))
        self._about.setText(_introduction(workspace))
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

    def _start_at_end(self) -> None:
        self._scroll.follow()
        self.turns.keep_only_recent()

    def _started(self, question: str, replacing: Answer | None) -> None:
        conversation = self._conversation
        is_ready = self._models.backend or not conversation.needs_model
        waiting = "Working it out…" if is_ready else "Waiting for the model to load…"
        self.pending = card = PendingCard(
            question, waiting, self._work, conversation, self._exporter
        )
        conversation.stepped.connect(card.show_step)
        self._page.insertWidget(self._page.indexOf(self.turns) + 1, card)
        card.setVisible(conversation.needs_model)
        QTimer.singleShot(QUICK_MS, card, card.show)
        if replacing is None:
            self.turns.keep_only_recent()
            self._scroll.follow(card)
        else:
            self._scroll.stop_following()
        self._intro.hide()
        self._send.hide()
        self._stop.show()

    def _answered(self, answer: Answer) -> None:
        if self.pending:
            self._steps_of[id(answer)] = self.pending.steps
        self._replace_pending()

    def _ended(self) -> None:
        self._replace_pending()
        self._stop.hide()
        self._send.show()
        self._refresh()
        if self._conversation.needs_model:
            self.composer.setFocus()

    def _replace_pending(self) -> None:
        """Swap the pending card for its answer in one go, or the page would jump."""
        if self.pending:
            self._conversation.stepped.disconnect(self.pending.show_step)
            discard(self.pending)
            self.pending = None
            self.turns.show_answers(self._work.workspace.answers)
            self.turns.build_last()
            self._scroll.settle()


def _introduction(workspace: Workspace) -> str:
    ways = []
    if workspace.data:
        ways.append(_OF_TABLES)
    if workspace.documents:
        ways.append(_OF_DOCUMENTS)
    text = " ".join(ways)
    if count := sum(len(table.notes) for table in workspace.tables):
        notes = "a note" if count == 1 else f"{count} notes"
        text += f"\n\nThe Data tab has {notes} on how your data was read."
    return text

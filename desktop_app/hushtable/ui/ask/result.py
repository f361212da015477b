"""What an answer says: its figure, text, table, chart or quotation, and any doubt about it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Answer, Citation
from hushtable.charts.spec import Chart
from hushtable.ui.ask.details import is_python_error
from hushtable.ui.ask.finding import FindingView
from hushtable.ui.ask.reading import ReadingBox
from hushtable.ui.ask.rivals import readings_set_aside, rival_readings
from hushtable.ui.ask.table import AnswerTable, has_table
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.data.steps.text_proposal import proposal_view
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, Flow, button, column, label, or_apology, row
from hushtable.workspace.rerunning import is_just_a_chart

MAX_FIGURE_CHARS = 60
_NOT_WORKED_OUT = "That could not be worked out on this data. Try again, or ask in other words."


class ResultView(QWidget):
    """Lays an answer out. One that is not `final` takes the same room, but cannot be acted on."""

    # The chart as it was, and as the person has made it.
    chart_changed = Signal(object, object)

    def __init__(
        self,
        answer: Answer,
        reading: ReadingBox,
        work: Work,
        conversation: Conversation,
        exporter: Exporter,
        final: bool = True,
    ) -> None:
        super().__init__()
        self._answer, self._reading, self._is_final = answer, reading, final
        self._work, self._conversation, self._exporter = work, conversation, exporter
        self._words = label(answer.reading or "", "muted")
        reading.setEnabled(final)
        column(*self._doubt(), *self._content(), on=self)

    def follow(self, answer: Answer) -> None:
        """Take the answer that a change to the chart has made of this one."""
        self._answer = self._reading.answer = answer
        self._words.setText(answer.reading or "")

    @property
    def _has_rivals(self) -> bool:
        return self._answer.status == "unsure" and bool(self._answer.other_readings)

    def _doubt(self) -> list[QWidget]:
        answer = self._answer
        if self._has_rivals:
            asked = label(f"Which did you mean? {answer.doubt}", "doubt")
            return [asked, rival_readings(answer, self._choose), *self._alternatives()]
        if answer.status == "unsure":
            return [label(f"Best guess. {answer.doubt}", "doubt"), *self._alternatives()]
        return []

    def _content(self) -> list[QWidget]:
        answer = self._answer
        if answer.proposal:
            return [proposal_view(answer, answer.proposal, self._work)]
        if answer.call:
            view = FindingView(lambda: self._answer, self._work, self._conversation, self._exporter)
            charts = [self._chart(answer.chart)] if answer.chart else []
            return [view, *charts, *view.tables()]
        if answer.citations:
            return [part for citation in answer.citations for part in _quotation(citation)]
        return self._calculation()

    def _calculation(self) -> list[QWidget]:
        answer = self._answer
        parts: list[QWidget] = [label(warning, "warning") for warning in answer.warnings]
        # Rival readings each show their own figure and words.
        if not self._has_rivals:
            parts = [*self._headline(), *parts, *readings_set_aside(answer, self._choose)]
        if answer.code:
            parts.append(self._reading)
        if answer.chart and is_just_a_chart(answer):
            return [self._chart(answer.chart), *parts]
        if has_table(answer):
            parts.append(or_apology(self._table, "This table"))
        if answer.chart:
            parts.append(self._chart(answer.chart))
        return parts

    def _headline(self) -> list[QWidget]:
        answer = self._answer
        parts: list[QWidget] = []
        if answer.figure:
            look = "figure" if len(answer.figure) <= MAX_FIGURE_CHARS else "heading"
            parts.append(label(answer.figure, look))
        elif is_python_error(answer):
            parts.append(label(_NOT_WORKED_OUT, "warning"))
        elif not has_table(answer):
            parts.append(label(answer.text, "warning" if answer.status == "failed" else ""))
        if answer.status == "declined":
            parts += self._alternatives()
        if answer.reading:
            parts.append(self._words)
        return parts

    def _alternatives(self) -> list[QWidget]:
        """Other questions to ask in this one's place."""
        if not self._answer.alternatives:
            return []
        chips = Flow()
        chips.set_parts(
            [
                button(name, partial(self._ask_instead, question), "chip")
                for name, question in self._answer.alternatives
            ]
        )
        chips.setEnabled(self._is_final)
        return [chips]

    def _table(self) -> QWidget:
        table = AnswerTable(self._answer, self._work, self._exporter)
        self._reading.when_editable(partial(table.trace_to, clickable=self._is_final))
        return table

    def _chart(self, chart: Chart) -> QWidget:
        card = ChartCard(chart, self._work, self._exporter, framed=False, today=self._answer.today)
        card.redrawn.connect(self.chart_changed)
        if not self._is_final:
            card.make_read_only()
        return card

    def _choose(self, code: str | None) -> None:
        if code is None:
            self._conversation.corrections.confirm(self._answer)
        else:
            self._conversation.corrections.choose(self._answer, code)

    def _ask_instead(self, question: str) -> None:
        self._conversation.ask(question, self._answer)


def _quotation(citation: Citation) -> list[QWidget]:
    passage = label(" ".join(citation.passage.split()), "muted")
    passage.hide()
    place = button(citation.place, lambda: passage.setVisible(passage.isHidden()), "chip")
    place.setToolTip("Show the whole passage")
    line = QWidget()
    row(place, STRETCH, on=line)
    return [label(f"“{citation.quote}”", "heading"), line, passage]

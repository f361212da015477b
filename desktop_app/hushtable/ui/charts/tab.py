"""The Charts tab: the board of pinned charts, then the suggestions."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hushtable.charts.spec import Chart
from hushtable.sources.source import Document
from hushtable.ui.cards import Cards
from hushtable.ui.charts.card import ChartCard
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, button, column, label, row, scrolling
from hushtable.workspace.workspace import invites_charts

CARD_PX = 470


class ChartsTab(QWidget):
    def __init__(self, work: Work, suggestions: Suggestions, exporter: Exporter) -> None:
        super().__init__()
        self._work, self._suggestions = work, suggestions
        self._card = partial(ChartCard, work=work, exporter=exporter)
        self.board: Cards[Chart] = Cards(self._pinned_card, CARD_PX)
        self.suggested: Cards[Chart] = Cards(self._card, CARD_PX)
        self._pinned, page = QWidget(), QWidget()
        column(
            row(
                label("YOUR BOARD", "caption", wrap=False),
                STRETCH,
                button("Export board…", exporter.save_board, "quiet"),
            ),
            self.board,
            on=self._pinned,
        )
        self._state, self._more = label(look="muted"), button("More", suggestions.more)
        self._state.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(
            self._pinned,
            label("SUGGESTED", "caption"),
            self.suggested,
            self._state,
            row(STRETCH, self._more, STRETCH),
            STRETCH,
            on=page,
            margin=16,
            spacing=12,
        )
        column(scrolling(page), on=self)
        work.changed.connect(self._refresh)
        suggestions.changed.connect(self._refresh)

    def _refresh(self) -> None:
        suggestions, pinned = self._suggestions, self._work.workspace.pinned
        self.board.show_items(pinned)
        self._pinned.setVisible(bool(pinned))
        self.suggested.show_items(
            [chart for chart in suggestions.charts if not self._work.is_pinned(chart)]
        )
        self._state.setText(self._remark())
        self._more.setVisible(not self._state.text())

    def _remark(self) -> str:
        table, suggestions = self._work.table, self._suggestions
        if table is None or isinstance(table, Document):
            return "Charts are drawn from tables. Open or choose one."
        if not invites_charts(table):
            return "This table is too large to explore unasked. Ask for the chart you want."
        if suggestions.trouble:
            return suggestions.trouble
        if suggestions.exhausted:
            return f"Nothing{' more' * bool(suggestions.charts)} stands out. Ask for the chart you want."
        return "" if suggestions.charts else "Looking at the table…"

    def _pinned_card(self, chart: Chart) -> ChartCard:
        card = self._card(chart)
        card.redrawn.connect(self.board.swap)
        card.redrawn.connect(self._work.change_pinned)
        return card

"""The Charts tab: the board of pinned charts, then the suggestions."""

from functools import partial

from PySide6.QtWidgets import QWidget

from hushtable.charts.spec import Chart
from hushtable.ui.cards import Cards
from hushtable.ui.charts.card import ChartCard
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, button, column, label, row, scrolling

CARD_PX = 470


class ChartsTab(QWidget):
    def __init__(self, work: Work, suggestions: Suggestions, exporter: Exporter) -> None:
        super().__init__()
        self._work, self._suggestions = work, suggestions
        build = partial(ChartCard, work=work, exporter=exporter)
        self.board: Cards[Chart] = Cards(build, CARD_PX)
        self.suggested: Cards[Chart] = Cards(build, CARD_PX)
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
        self._state, self._more = label(look="muted", wrap=False), button("More", suggestions.more)
        column(
            self._pinned,
            label("SUGGESTED", "caption"),
            self.suggested,
            row(STRETCH, self._state, self._more, STRETCH),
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
        self._state.setText(
            "Nothing more stands out. Ask for the chart you want."
            if suggestions.exhausted
            else ""
            if suggestions.charts
            else "Looking at the table…"
        )
        self._more.setVisible(not self._state.text())

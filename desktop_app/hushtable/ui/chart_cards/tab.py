"""The Charts tab: charts that may be worth a look."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hushtable.charts.spec import Chart
from hushtable.sources.source import Document
from hushtable.ui.cards import Cards
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.suggestions import Suggestions
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, button, column, label, row, scrolling
from hushtable.workspace.charting import invites_charts

CARD_PX = 470


class ChartsTab(QWidget):
    def __init__(self, work: Work, suggestions: Suggestions, exporter: Exporter) -> None:
        super().__init__()
        self._work, self._suggestions = work, suggestions
        self.suggested: Cards[Chart] = Cards(
            partial(ChartCard, work=work, exporter=exporter), CARD_PX
        )
        page = QWidget()
        self._state, self._more = label(look="muted"), button("More", suggestions.more)
        self._state.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(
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
        work.edits.changed.connect(self._refresh)
        suggestions.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.suggested.show_items(self._suggestions.charts)
        self._state.setText(self._remark())
        self._more.setVisible(not self._state.text())

    def _remark(self) -> str:
        table, suggestions = self._work.sources.table, self._suggestions
        if table is None or isinstance(table, Document):
            return "Charts are drawn from tables. Open or choose one."
        if not invites_charts(table):
            return "This table is too large to explore unasked. Ask for the chart you want."
        if suggestions.trouble:
            return suggestions.trouble
        if suggestions.exhausted:
            nothing = "Nothing more" if suggestions.charts else "Nothing"
            return f"{nothing} stands out. Ask for the chart you want."
        return "" if suggestions.charts else "Looking at the table…"

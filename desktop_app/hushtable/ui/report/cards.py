"""A report's items, as they will read, with what can be done to each."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLineEdit, QWidget

from hushtable.analyst.charting import with_chart
from hushtable.reports.document import PRINTED_ROWS, section_of
from hushtable.reports.quoting import filled
from hushtable.reports.report import Item, Result, Show, Words
from hushtable.reports.tables import grid_for
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.charts.view import ChartView
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.exporting import Exporter
from hushtable.ui.report.table import table_view
from hushtable.ui.report.words import WordsDialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import button, column, label, menu_button, named, or_apology, row
from hushtable.workspace.exports.report import outdated_by
from hushtable.workspace.reporting import holding

# A key figure shares its line with others, if it and its title fit a card of this width.
SMALL_CARD_PX, SMALL_TITLE_CHARS, SMALL_FIGURE_CHARS = 260, 28, 13
_PENDING = "The filter has not been applied to this yet. It will be when the report is exported."


def card_of(item: Item, work: Work, exporter: Exporter) -> QWidget:
    return WordsCard(item, work) if isinstance(item, Words) else ResultCard(item, work, exporter)


def is_wide(card: QWidget) -> bool:
    return not (isinstance(card, ResultCard) and card.is_small)


def _handles(
    key: int, work: Work, first: QWidget, *others: QWidget, more: Mapping[str, Callable[[], object]]
) -> QBoxLayout:
    """A row of a card: `first`, and then the buttons that move and remove the card."""

    def move(places: int) -> None:
        work.reporting.set_report(work.workspace.report.moving(key, places))

    up, down = (button(arrow, partial(move, by), "quiet") for arrow, by in (("↑", -1), ("↓", 1)))
    choices = {
        **more,
        "Move to the top": lambda: move(-len(work.workspace.report.items)),
        "Remove from the report": lambda: work.reporting.set_report(
            work.workspace.report.without(key)
        ),
    }
    buttons = (
        *others,
        named(up, "Move up"),
        named(down, "Move down"),
        menu_button("More", choices),
    )
    line = row(first, *buttons, spacing=0)
    line.setStretch(0, 1)
    for each in buttons:
        line.setAlignment(each, Qt.AlignmentFlag.AlignTop)
    return line


class WordsCard(QFrame):
    """A heading or a text of the report."""

    def __init__(self, words: Words, work: Work) -> None:
        super().__init__()
        self.setProperty("look", "" if words.is_heading else "card")
        self._words, self._work = words, work
        self.text = label(look="section" if words.is_heading else "")
        edit = button("Edit", lambda: WordsDialog(words, work, self).open(), "quiet")
        lines = column(_handles(words.key, work, self.text, edit, more={}), on=self, margin=14)
        if words.is_heading:
            lines.setContentsMargins(4, 10, 15, 0)
        if words.drafted:
            lines.addWidget(label("THE MODEL’S DRAFT. READ IT BEFORE YOU SEND IT", "caption"))
        work.edits.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.text.setText(filled(self._words.text, self._work.workspace.report))


class ResultCard(QFrame):
    """A figure, table or chart of the report."""

    def __init__(self, result: Result, work: Work, exporter: Exporter) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.result, self._work, self._exporter = result, work, exporter
        self.title = named(QLineEdit(result.title), "Title", look="heading", maxLength=200)
        self.title.setCursorPosition(0)
        self.title.setToolTip("Click to change the title")
        self.title.editingFinished.connect(self._retitle)
        self._state = label(look="doubt")
        section = section_of(result)
        self.is_small = (
            section.is_key_figure
            and not section.grid
            and len(section.figure) <= SMALL_FIGURE_CHARS
            and len(result.title) <= SMALL_TITLE_CHARS
        )
        handles = _handles(
            result.key, work, label() if self.is_small else self.title, more=self._choices()
        )
        lines = column(
            self.title if self.is_small else handles,
            self._state,
            *(label(caution, "doubt") for caution in section.cautions),
            on=self,
            margin=14,
            spacing=6,
        )
        if section.figure:
            lines.addWidget(
                label(section.figure, "figure" if len(section.figure) < 60 else "heading")
            )
        if section.finding:
            lines.addWidget(label(section.finding))
        if chart := section.chart:
            look = replace(chart.look, title=None)
            shown = replace(chart, title=section.caption, why="", look=look)
            lines.addWidget(or_apology(lambda: ChartView(shown, later=True), "This chart"))
        if section.grid:
            lines.addWidget(table_view(section.grid))
        extent = section.grid.extent(PRINTED_ROWS) if section.grid else ""
        for note in filter(None, (extent, *section.notes)):
            lines.addWidget(label(note, "muted"))
        if self.is_small:
            lines.addStretch()
            lines.addLayout(handles)
            lines.setContentsMargins(14, 10, 14, 6)
        work.edits.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        work, result = self._work, self.result
        pending = (
            "" if result.is_under(work.workspace.report.filters) or work.jobs.busy else _PENDING
        )
        state = outdated_by(work.workspace, result, work.sources.answered_on is not None) or pending
        self._state.setText(state)
        self._state.setVisible(bool(state))

    def _choices(self) -> dict[str, Callable[[], object]]:
        result, choices = self.result, dict[str, Callable[[], object]]()
        grid = grid_for(result)
        if result.answer.chart:
            choices["Change the chart…"] = self._change_chart
        if result.answer.chart and result.answer.value is not None:
            own = "table" if grid else "figure"
            ways: dict[Show, str] = {
                "all": f"Show the {own} and the chart",
                "result": f"Show only the {own}",
                "chart": "Show only the chart",
            }
            others = {name: way for way, name in ways.items() if way != result.show}
            choices |= {n: partial(self._change, show=way) for n, way in others.items()}
        if grid and result.show != "chart" and not result.shape.ends_in_total:
            shape = structs.replace(result.shape, totals=not grid.totals)
            name = "Leave out the totals" if grid.totals else "Add totals"
            choices[name] = partial(self._change, shape=shape)
        return choices

    def _change(self, **fields: Any) -> None:
        """Change the item as it is now, since a filter may have reached it after this card was made."""
        if isinstance(now := self._work.workspace.report.item(self.result.key), Result):
            self._work.reporting.change(replace(now, **fields))

    def _retitle(self) -> None:
        if (title := self.title.text().strip()) and title != self.result.title:
            self._change(title=title)

    def _change_chart(self) -> None:
        work, answer, key = self._work, self.result.answer, self.result.key
        assert answer.chart
        dialog = Dialog("Change the chart", self)
        card = ChartCard(answer.chart, work, self._exporter, framed=False, today=answer.today)

        def keep() -> None:
            if (
                isinstance(now := work.workspace.report.item(key), Result)
                and card.chart is not answer.chart
            ):
                work.reporting.change(
                    holding(work.workspace, now, with_chart(now.answer, card.chart))
                )

        dialog.fill(card, confirm="Use this chart", confirmed=keep)
        dialog.resize(860, 640)
        dialog.open()

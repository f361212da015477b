"""The Report tab: what is to be handed over, in its order."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from hushtable.reports.report import Item, RowFilter, Words
from hushtable.ui.cards import Cards
from hushtable.ui.exporting import Exporter
from hushtable.ui.report.cards import SMALL_CARD_PX, card_of, is_wide
from hushtable.ui.report.filtering import FilterDialog
from hushtable.ui.report.words import WordsDialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import (
    STRETCH,
    Flow,
    button,
    centred,
    column,
    frame,
    label,
    named,
    row,
    scrolling,
)
from hushtable.workspace.reporting import can_be_reported

_EMPTY = "Press Add to report under an answer, or pin a chart. Order and title them here, write between them, and export the whole as PDF, Word, PowerPoint, Excel or a web page."


class ReportTab(QWidget):
    def __init__(
        self,
        work: Work,
        exporter: Exporter,
        export: Callable[[], object],
        show_models: Callable[[], object],
    ) -> None:
        super().__init__()
        self._work, self._show_models = work, show_models
        self._filters: tuple[RowFilter, ...] = ()
        self.items: Cards[Item] = Cards(
            partial(card_of, work=work, exporter=exporter), SMALL_CARD_PX, is_wide=is_wide
        )
        self.title = named(QLineEdit(), "The report’s title", look="title", maxLength=200)
        self.title.setPlaceholderText("Give the report a title")
        self._export = button("Export…", export, "primary")
        self._summary = button("Draft a summary", self._draft, "quiet")
        self._filter = button("+ Filter", lambda: FilterDialog(work, self).open(), "quiet")
        self._fill = button("Add every answer so far", work.reporting.fill_from_conversation)
        self._chips, self._empty, bar, page = Flow(), frame("card"), QWidget(), QWidget()
        column(
            label("Nothing to hand over yet", "heading"),
            label(_EMPTY, "muted"),
            row(self._fill, STRETCH),
            on=self._empty,
            margin=18,
        )
        tools = row(
            button("+ Heading", partial(self._write, True), "quiet"),
            button("+ Text", partial(self._write, False), "quiet"),
            self._summary,
            self._filter,
            STRETCH,
            spacing=0,
        )
        column(row(self.title, self._export), tools, self._chips, on=bar, spacing=4)
        bar.setContentsMargins(18, 12, 18, 6)
        column(self._empty, self.items, STRETCH, on=page, spacing=14)
        page.setContentsMargins(18, 6, 18, 18)
        column(centred(bar), scrolling(centred(page)), on=self, spacing=0).setStretch(1, 1)
        self.title.textEdited.connect(
            lambda text: work.reporting.set_report(replace(work.workspace.report, title=text))
        )
        work.edits.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, report = self._work.workspace, self._work.workspace.report
        self.items.show_items(report.items)
        if self.title.text() != report.title:
            self.title.setText(report.title)
        self._empty.setVisible(not report.results)
        self._fill.setVisible(any(map(can_be_reported, workspace.answers)))
        self._export.setEnabled(bool(report.items))
        self._summary.setEnabled(bool(report.results))
        self._filter.setEnabled(bool(workspace.data))
        if self._filters != report.filters:
            self._filters = report.filters
            self._chips.set_parts([self._chip(each) for each in report.filters])

    def _chip(self, shown: RowFilter) -> QWidget:
        others = [each for each in self._filters if each != shown]
        chip = button(f"{shown.words}  ✕", lambda: self._work.reporting.set_filters(others), "chip")
        chip.setAccessibleName(f"Remove the filter {shown.words}")
        return chip

    def _write(self, is_heading: bool) -> None:
        WordsDialog(Words(0, "", is_heading), self._work, self).open()

    def _draft(self) -> None:
        if self._work.workspace.model is None:
            self._show_models()
        else:
            self._work.reporting.draft_summary()

"""Choosing a period, or some values of a column, for the whole report."""

import datetime as dt

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QDateEdit, QListWidget, QListWidgetItem, QWidget

from hushtable.reports.report import Latest, RowFilter
from hushtable.sources.profile import Column
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, Picker, column, label, named, row

MAX_VALUES = 500
_PERIODS: dict[str, Latest | None] = {
    "The latest month": "month",
    "The latest quarter": "quarter",
    "The latest year": "year",
    "Between two dates": None,
}
_ABOUT = "Every result is worked out again on those rows alone. One that the filter cannot reach says so."


class FilterDialog(Dialog):
    def __init__(self, work: Work, parent: QWidget) -> None:
        super().__init__("Filter the report", parent)
        self._work = work
        tables = sorted(work.workspace.data, key=lambda table: -table.profile.rows)
        columns: dict[str, Column] = {}
        for each in (c for table in tables for c in table.profile.columns if _can_filter(c)):
            columns.setdefault(each.name, each)
        self.columns, self.period = Picker("Column", columns), Picker("Period", _PERIODS)
        self.values = named(QListWidget(), "Values")
        self.since, self.until = (
            named(QDateEdit(), name, calendarPopup=True, displayFormat="d MMM yyyy")
            for name in ("From", "To")
        )
        self._dates, self._periods = QWidget(), QWidget()
        row(self.since, label("to", wrap=False), self.until, STRETCH, on=self._dates)
        column(row(self.period, STRETCH), self._dates, STRETCH, on=self._periods)
        self._apply = self.fill(
            row(label("Filter by", wrap=False), self.columns, STRETCH),
            self.values,
            self._periods,
            label(_ABOUT if columns else "No column holds dates or categories.", "muted"),
            confirm="Apply",
            confirmed=self._save,
        )
        self.resize(460, 400)
        self._apply.setEnabled(False)
        if columns:
            self.columns.currentIndexChanged.connect(self._show_column)
            for changed in (self.period.currentIndexChanged, self.values.itemChanged):
                changed.connect(self._check)
            for ends in (self.since, self.until):
                ends.dateChanged.connect(self._check)
            self._show_column()

    def _show_column(self) -> None:
        chosen, tables = self.columns.value, self._work.workspace.data

        def values(_task: Task) -> list[str]:
            having = (table for table in tables if table.profile.column(chosen.name))
            found = {value for table in having for value in table.values(chosen.name, MAX_VALUES)}
            return sorted(found, key=str.casefold)

        def show(texts: list[str]) -> None:
            if chosen is self.columns.value and not self.values.count():
                for text in texts:
                    QListWidgetItem(text, self.values).setCheckState(Qt.CheckState.Unchecked)

        self.values.clear()
        self.values.setVisible(chosen.type != "date")
        self._periods.setVisible(chosen.type == "date")
        if chosen.type == "date":
            for ends, day in ((self.since, chosen.low), (self.until, chosen.high)):
                ends.setDate(QDate.fromString(str(day)[:10], Qt.DateFormat.ISODate))
        else:
            Task(self, values, show)
        self._check()

    def _filter(self) -> RowFilter | None:
        chosen = self.columns.value
        if chosen.type != "date":
            items = map(self.values.item, range(self.values.count()))
            ticked = tuple(i.text() for i in items if i.checkState() == Qt.CheckState.Checked)
            return RowFilter(chosen.name, ticked) if ticked else None
        if self.period.value:
            return RowFilter(chosen.name, latest=self.period.value)
        days = (self.since.date(), self.until.date())
        since, until = (dt.date(day.year(), day.month(), day.day()) for day in days)
        return RowFilter(chosen.name, since=since, until=until) if since <= until else None

    def _check(self) -> None:
        self._dates.setVisible(self.period.value is None)
        self._apply.setEnabled(self._filter() is not None)

    def _save(self) -> None:
        if new := self._filter():
            others = (
                each for each in self._work.workspace.report.filters if each.column != new.column
            )
            self._work.reporting.set_filters([*others, new])


def _can_filter(column: Column) -> bool:
    is_category = column.type in ("text", "boolean") or column.is_year
    return column.filled > 0 and (
        column.type == "date"
        or (is_category and column.distinct <= MAX_VALUES and not _names_rows(column))
    )


def _names_rows(column: Column) -> bool:
    return column.unique and column.is_id

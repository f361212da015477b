"""The window's four tabs, and the ways from one to another."""

from PySide6.QtWidgets import QTabWidget, QWidget

from hushtable.sources.source import Table
from hushtable.ui.ask.tab import AskTab
from hushtable.ui.chart_cards.tab import ChartsTab
from hushtable.ui.data.tab import DataTab
from hushtable.ui.report.tab import ReportTab
from hushtable.ui.state.work import Work


class Tabs(QTabWidget):
    """Ask, Data, Charts and Report. The titles count what waits in a tab."""

    def __init__(
        self, work: Work, ask: AskTab, data: DataTab, charts: ChartsTab, report: ReportTab
    ) -> None:
        super().__init__()
        self._work, self._data, self._report = work, data, report
        self.by_name = {"Ask": ask, "Data": data, "Charts": charts, "Report": report}
        for name, tab in self.by_name.items():
            self.addTab(tab, name)
        ask.wanted.connect(lambda: self.go_to("Ask"))
        data.checkup.found.connect(self._count_findings)
        work.edits.changed.connect(self._count_results)

    def go_to(self, name: str, focus: QWidget | None = None) -> None:
        self.setCurrentWidget(self.by_name[name])
        (focus or self.by_name[name]).setFocus()

    def find_in_data(self) -> None:
        self.go_to("Data", self._data.search)

    def show_column(self, place: int) -> None:
        self.setCurrentWidget(self._data)
        self._data.show_column(place)

    def show_steps(self, table: Table) -> None:
        self._work.sources.choose(table)
        self.go_to("Data", self._data.steps.list)

    def _count_findings(self, count: int) -> None:
        self.setTabText(self.indexOf(self._data), f"Data ({count} to check)" if count else "Data")

    def _count_results(self) -> None:
        count = len(self._work.workspace.report.results)
        self.setTabText(self.indexOf(self._report), f"Report ({count})" if count else "Report")

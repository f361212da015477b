"""Changing the report."""

from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.reading import read_chart
from hushtable.charts.spec import Chart
from hushtable.reports.report import Item, Report, Result, RowFilter, Words, chart_result
from hushtable.ui.state.cleaning import Cleaning
from hushtable.ui.tasks import Task
from hushtable.workspace import reporting
from hushtable.workspace.cautions import grounded
from hushtable.workspace.summarising import summary_of, with_summary
from hushtable.workspace.table_names import tables_in


class Reporting(Cleaning):
    @property
    def report(self) -> Report:
        return self.workspace.report

    def set_report(self, report: Report) -> None:
        self.workspace.report = report
        self.edited.emit()

    def add_to_report(self, item: Item) -> None:
        self.set_report(self.report.adding(item))
        self._filter_through()

    def change_item(self, item: Item) -> None:
        self.set_report(self.report.changing(item))
        self._filter_through()

    def set_filters(self, filters: Sequence[RowFilter]) -> None:
        self.set_report(replace(self.report, filters=tuple(filters)))
        self._filter_through()

    def fill_report(self) -> None:
        """An empty one, from the conversation."""
        if not self.report.results:
            self.set_report(reporting.with_answers(self.workspace, self.report))
            self._filter_through()

    def reported(self, answer: Answer) -> Result | None:
        """The item that holds it, and not only its chart."""
        return next((r for r in self.report.holding(answer) if r.show != "chart"), None)

    def toggle_answer(self, answer: Answer) -> None:
        if held := self.reported(answer):
            self.set_report(self.report.without(held.key))
        else:
            self.add_to_report(reporting.result_of(self.workspace, answer))

    def follow(self, old: Answer | None, new: Answer, only_its_chart: bool = False) -> None:
        """An answer that is put right in the conversation is put right in the report too.

        A pinned chart stays when its answer is drawn in another way, so that both can be pinned.
        """
        if not (old and reporting.can_be_reported(new)):
            return
        redrawn = only_its_chart and (old.chart and old.chart.spec) != (
            new.chart and new.chart.spec
        )
        held = [r for r in self.report.holding(old) if not (redrawn and r.show == "chart")]
        if held:
            fresh = (reporting.holding(self.workspace, result, new) for result in held)
            self.workspace.report = self.report.changing(*fresh)
            self._filter_through()

    def is_pinned(self, chart: Chart) -> bool:
        return self._holding(chart) is not None

    def toggle_pin(self, chart: Chart) -> None:
        """The chart by itself, with the doubts of any answer that it came from."""
        if held := self._holding(chart):
            self.set_report(self.report.without(held.key))
            return
        owner = next((a for a in self.workspace.answers if a.chart is chart), None)
        if owner:
            result = reporting.result_of(self.workspace, owner, chart.title)
            self.add_to_report(replace(result, show="chart"))
        else:
            self.add_to_report(chart_result(chart))
            self._read_out(self.report.results[-1], chart)

    def draft_summary(self) -> None:
        def done(summary: Words) -> None:
            self.set_report(with_summary(self.report, summary))

        self.run(
            "Drafting a summary",
            lambda task: summary_of(self.workspace, self.report, task.stop),
            done,
        )

    def _holding(self, chart: Chart) -> Result | None:
        charts = ((r, r.answer.chart) for r in self.report.results if r.show == "chart")
        same = (r for r, own in charts if own and (own.spec, own.code) == (chart.spec, chart.code))
        return next(same, None)

    def _read_out(self, result: Result, chart: Chart) -> None:
        """A suggestion has no reading yet, and nothing that says which steps it rests on."""
        workspace = self.workspace

        def work(task: Task) -> Answer:
            reading = read_chart(workspace.desk(task.stop), chart)
            names = tuple(table.name for table in tables_in(workspace.data, chart.code))
            read = replace(result.answer, reading=reading.text, warnings=reading.warnings)
            return grounded(replace(read, sources=names), workspace.data)

        def done(answer: Answer) -> None:
            now = self.report.item(result.key)
            if isinstance(now, Result) and now.answer is result.answer:
                self.set_report(self.report.changing(replace(now, answer=answer)))

        if chart.selection:
            Task(self, work, done)

    def _filter_through(self) -> None:
        """Only after the person's own doing: opening a workspace runs none of its code."""

        def work(task: Task) -> tuple[Report, Report]:
            report = self.report
            return report, reporting.filtered_through(
                self.workspace,
                report,
                task.stop,
                lambda share: task.post(self.progress.emit, "Applying the filter", share),
            )

        def done(reports: tuple[Report, Report]) -> None:
            self.set_report(reporting.merged(self.report, *reports))

        if not self.report.filters:
            self.workspace.report = reporting.unfiltered(self.report)
            self.edited.emit()
        elif not self.report.is_filtered_through:
            self.run("Applying the filter", work, done)

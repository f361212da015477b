"""Changing the report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.reading import read_chart
from hushtable.charts.spec import Chart
from hushtable.reports.report import Item, Report, Result, RowFilter, Words, chart_result
from hushtable.ui.state.edits import Edits
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.tasks import Task
from hushtable.workspace import reporting
from hushtable.workspace.cautions import with_cautions
from hushtable.workspace.summarising import summary_of, with_summary
from hushtable.workspace.table_names import tables_in
from hushtable.workspace.workspace import Workspace


class Reporting:
    """Adds to the report and changes it, and keeps its filters applied to every result."""

    def __init__(self, workspace: Workspace, jobs: Jobs, edits: Edits) -> None:
        self._workspace, self._jobs, self._edits = workspace, jobs, edits

    @property
    def _report(self) -> Report:
        return self._workspace.report

    def set_report(self, report: Report) -> None:
        self._workspace.report = report
        self._edits.record()

    def add(self, item: Item) -> None:
        self.set_report(self._report.adding(item))
        self._apply_filters()

    def change(self, item: Item) -> None:
        self.set_report(self._report.changing(item))
        self._apply_filters()

    def set_filters(self, filters: Sequence[RowFilter]) -> None:
        self.set_report(replace(self._report, filters=tuple(filters)))
        self._apply_filters()

    def fill_from_conversation(self) -> None:
        """Add every answer so far, if the report has no results yet."""
        if not self._report.results:
            self.set_report(reporting.with_answers(self._workspace, self._report))
            self._apply_filters()

    def item_for(self, answer: Answer) -> Result | None:
        """The report's item that shows this answer, and not only its chart."""
        return next((r for r in self._report.holding(answer) if r.show != "chart"), None)

    def toggle_answer(self, answer: Answer) -> None:
        if held := self.item_for(answer):
            self.set_report(self._report.without(held.key))
        else:
            self.add(reporting.result_of(self._workspace, answer))

    def replace_answer(self, old: Answer | None, new: Answer, only_its_chart: bool = False) -> None:
        """Put a corrected answer in the place of the old one, wherever the report holds that.

        A pinned chart stays when its answer is drawn in another way, so that both can be pinned.
        """
        if not (old and reporting.can_be_reported(new)):
            return
        redrawn = only_its_chart and (old.chart and old.chart.spec) != (
            new.chart and new.chart.spec
        )
        held = [r for r in self._report.holding(old) if not (redrawn and r.show == "chart")]
        if held:
            fresh = (reporting.holding(self._workspace, result, new) for result in held)
            self._workspace.report = self._report.changing(*fresh)
            self._apply_filters()

    def is_pinned(self, chart: Chart) -> bool:
        return self._pinned(chart) is not None

    def toggle_pin(self, chart: Chart) -> None:
        """Add a chart to the report, with any doubts of its answer, or take it out."""
        if held := self._pinned(chart):
            self.set_report(self._report.without(held.key))
            return
        owner = next((a for a in self._workspace.answers if a.chart is chart), None)
        if owner:
            result = reporting.result_of(self._workspace, owner, chart.title)
            self.add(replace(result, show="chart"))
        else:
            self.add(chart_result(chart))
            self._add_reading(self._report.results[-1], chart)

    def draft_summary(self) -> None:
        def done(summary: Words) -> None:
            self.set_report(with_summary(self._report, summary))

        self._jobs.run(
            "Drafting a summary",
            lambda task: summary_of(self._workspace, self._report, task.stop),
            done,
        )

    def _pinned(self, chart: Chart) -> Result | None:
        charts = ((r, r.answer.chart) for r in self._report.results if r.show == "chart")
        same = (r for r, own in charts if own and (own.spec, own.code) == (chart.spec, chart.code))
        return next(same, None)

    def _add_reading(self, result: Result, chart: Chart) -> None:
        """Give a pinned suggestion its reading, and the mark of the steps that it rests on."""
        workspace = self._workspace

        def work(task: Task) -> Answer:
            reading = read_chart(workspace.desk(task.stop), chart)
            names = tuple(table.name for table in tables_in(workspace.data, chart.code))
            read = replace(result.answer, reading=reading.text, warnings=reading.warnings)
            return with_cautions(replace(read, sources=names), workspace.data)

        def done(answer: Answer) -> None:
            now = self._report.item(result.key)
            if isinstance(now, Result) and now.answer is result.answer:
                self.set_report(self._report.changing(replace(now, answer=answer)))

        if chart.selection:
            Task(self._jobs, work, done)

    def _apply_filters(self) -> None:
        """Work out again each result that the filters have not reached.

        Only the person's own changes lead here: opening a workspace runs none of its code.
        """

        def work(task: Task) -> tuple[Report, Report]:
            report = self._report
            return report, reporting.filtered_through(
                self._workspace,
                report,
                task.stop,
                partial(self._jobs.report, task, "Applying the filter"),
            )

        def done(reports: tuple[Report, Report]) -> None:
            self.set_report(reporting.merged(self._report, *reports))

        if not self._report.filters:
            self._workspace.report = reporting.unfiltered(self._report)
            self._edits.record()
        elif not self._report.is_filtered_through:
            self._jobs.run("Applying the filter", work, done)

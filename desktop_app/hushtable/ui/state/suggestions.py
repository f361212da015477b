"""Charts for the chosen table: the rules' at once, the model's whenever it has nothing to answer.

Before them come a few that follow on from the last answer.
"""

from itertools import islice

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.follow_ups import follow_ups
from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart
from hushtable.charts.suggestions import same_idea
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.models import Models
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace.charting import invites_charts

FOLLOWING = 3


class Suggestions(QObject):
    """Finds charts to suggest in the background, and gives way whenever a question is asked."""

    changed = Signal()

    def __init__(self, work: Work, models: Models, conversation: Conversation) -> None:
        super().__init__(work)
        self._work, self._models, self._conversation = work, models, conversation
        # Those that follow on from the last answer, and those for the table as a whole.
        self.following: list[Chart] = []
        self.standing: list[Chart] = []
        self._followed: Answer | None = None
        self._follow_ups: Task | None = None
        self.exhausted, self.trouble = False, ""
        self._wanted = 0
        self._ideas_done = False
        self._rules: Task | None = None
        self._ideas: Task | None = None
        work.sources.table_chosen.connect(self._restart)
        work.sources.tables_changed.connect(self._refill)
        models.loaded.connect(self._refill)
        conversation.started.connect(self._cancel_ideas)
        conversation.ended.connect(self._ask_model)
        conversation.ended.connect(self._follow)

    @property
    def charts(self) -> list[Chart]:
        titles = {chart.title for chart in self.following}
        return [*self.following, *(each for each in self.standing if each.title not in titles)]

    @property
    def busy(self) -> bool:
        return any(task and task.running for task in (self._rules, self._ideas, self._follow_ups))

    def more(self) -> None:
        self._wanted = len(self.standing) + self._work.settings.suggestions
        self._refill()

    def stop(self) -> None:
        self._cancel_ideas()
        for task in filter(None, (self._rules, self._follow_ups)):
            task.cancel()

    def _restart(self) -> None:
        self.standing, self._wanted = [], self._work.settings.suggestions
        self.following, self._followed = [], None
        self._refill()
        self._follow()

    def _follow(self) -> None:
        """Look for charts that follow on from the last answer."""
        workspace, conversation = self._work.workspace, self._conversation
        answers = list(workspace.answers)
        if not answers or answers[-1] is self._followed:
            return
        last = self._followed = answers[-1]
        used = [table for table in workspace.data if table.name in last.sources]

        def work(task: Task) -> None:
            found: list[Chart] = []
            for chart in islice(follow_ups(workspace.desk(task.stop), answers), FOLLOWING):
                # It gives way between charts, since stopping code would restart the kernel.
                if conversation.busy or last is not self._followed:
                    return
                found.append(chart)
            task.post(show, found)

        def show(found: list[Chart]) -> None:
            if last is self._followed:
                self.following = found
                self.changed.emit()

        if used and all(map(invites_charts, used)):
            self._follow_ups = Task(self, work, ended=self._ask_model)

    def _cancel_ideas(self) -> None:
        if self._ideas:
            self._ideas.cancel()
        self._ideas = None

    def _refill(self) -> None:
        """Have the rules find charts until there are enough, and then ask the model."""
        self._cancel_ideas()
        self._ideas_done, self.exhausted, self.trouble = False, False, ""
        workspace, table = self._work.workspace, self._work.sources.table
        shown, self._rules = list(self.standing), None
        count = max(self._wanted - len(shown), 0)

        def work(task: Task) -> Task:
            assert table
            for chart in islice(workspace.rule_charts(table, task.stop, shown), count):
                task.post(self._add, task, chart)
            return task

        def done(task: Task) -> None:
            if task is self._rules:
                self.exhausted = len(self.standing) < self._wanted
                self._ask_model()

        def failed(reason: str) -> None:
            if table is self._work.sources.table:
                self.trouble = reason

        # An outdated task is left to finish unheard: stopping code would restart the kernel.
        if table in workspace.tables:
            self._rules = Task(self, work, done, failed, self.changed.emit)
        self.changed.emit()

    def _ask_model(self) -> None:
        table, workspace = self._work.sources.table, self._work.workspace
        own = [chart for chart in self.standing if chart.by == "model"]
        if (
            self._ideas_done
            or self.busy
            or self._conversation.busy
            or not (table and self._models.backend)
        ):
            return

        def work(task: Task) -> None:
            workspace.prepare(task.stop, at_leisure=True)
            for chart in islice(
                workspace.model_charts(table, task.stop, own),
                max((self._wanted + 1) // 3 - len(own), 0),
            ):
                task.post(self._add, task, chart)

        def done(_: None) -> None:
            self._ideas_done = True

        self._ideas = Task(self, work, done, ended=self.changed.emit)

    def _add(self, task: Task, chart: Chart) -> None:
        if task is self._rules:
            self.standing.append(chart)
        elif task is self._ideas:
            place = self._place_for(chart)
            self.standing[place : place + 1] = [chart]
        self.changed.emit()

    def _place_for(self, idea: Chart) -> int:
        """Where a chart of the model's goes: over a rule's that shows the same, or else at the end.

        When there are enough charts, it takes the place of a rule's, if possible one of its kind.
        """
        ruled = {place: c.spec for place, c in enumerate(self.standing) if c.by == "rules"}
        places = [place for place, spec in ruled.items() if same_idea(spec, idea.spec)]
        if not places and len(self.standing) >= self._wanted:
            places = [place for place, spec in ruled.items() if spec.mark == idea.spec.mark]
            places = places or list(ruled)
        return places[-1] if places else len(self.standing)

"""Asking, and changing what was asked. One question is worked on at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.steps import Answer, Step
from hushtable.charts.spec import Chart, ChartError
from hushtable.ui.state.corrections import Corrections, place_of, put
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace.chart_changes import suggested_answer
from hushtable.workspace.rerunning import check_reachable, rerun_answer, rerun_chart
from hushtable.workspace.saving import source_of


class Conversation(QObject):
    """`started` gives the question, and the answer that it will replace, if any."""

    started = Signal(str, object)
    stepped = Signal(object)
    answered = Signal(object)
    ended = Signal()

    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._work, self._workspace = work, work.workspace
        self._task: Task | None = None
        self._rejected: dict[str, list[Answer]] = {}
        self._abandoned: Task | None = None
        self.needs_model = True
        self.corrections = Corrections(work, partial(self._begin, False))
        work.replaced.connect(self._abandon)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def ask(
        self, question: str, replacing: Answer | None = None, rejected: Sequence[Answer] = ()
    ) -> None:
        earlier = self._workspace.answers[: place_of(replacing, self._workspace.answers)]
        self._start(
            question,
            replacing,
            lambda task: self._workspace.answer(question, earlier, task.stop, rejected),
        )

    def show_chart(self, chart: Chart) -> None:
        def steps(task: Task) -> list[Step]:
            return [suggested_answer(self._workspace, chart, task.stop)]

        self._start(chart.title, None, steps, needs_model=False)

    def try_again(self, answer: Answer) -> None:
        if self.corrections.has_learnt(answer):
            self.corrections.unlearn(answer)
        rejected = self._rejected.setdefault(answer.question, [])
        # After a failure or Stop there is no reading to turn down.
        rejected += [answer] * (answer.status != "failed")
        self.ask(answer.question, answer, tuple(rejected))

    def run_code(self, code: str, answer: Answer) -> None:
        self._start(
            answer.question,
            answer,
            lambda task: [
                replace(
                    self._workspace.run(code, task.stop, answer.question), follows=answer.follows
                )
            ],
        )

    def delete(self, answer: Answer) -> None:
        self._workspace.answers = [each for each in self._workspace.answers if each is not answer]
        self._work.touch()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def run_all_again(self) -> None:
        """On the files as they are now, or not at all."""
        work = self._work

        def refuse(reason: str) -> None:
            work.problem.emit(f"Nothing was run. {reason}")

        def start() -> None:
            if work.missing or work.gone_from_disk():
                work.problem.emit("Nothing was run, since a source is missing. See to that first.")
            else:
                work.read_changed(self._run_all, refuse)

        work.afterwards(start)

    def _run_all(self) -> None:
        workspace = self._workspace
        before = self._work.answered_on or [source_of(table) for table in workspace.tables]
        answers, charts, problems = list(workspace.answers), list(workspace.pinned), []

        def work(task: Task) -> dict[int, object]:
            check_reachable(workspace, task.stop)
            fresh: dict[int, object] = {}
            for place, answer in enumerate(answers):
                task.post(
                    self._work.progress.emit, "Running every question again", place / len(answers)
                )
                fresh[id(answer)] = rerun_answer(workspace, answer, before, task.stop)
            for chart in charts:
                try:
                    fresh[id(chart)] = rerun_chart(workspace, chart, before, task.stop)
                except ChartError as error:
                    problems.append(
                        f"The pinned chart “{chart.title}” still shows the old figures. {error}"
                    )
            return fresh

        def done(fresh: dict[int, object]) -> None:
            # By identity: turns may have been added or deleted meanwhile.
            workspace.answers = [
                new if isinstance(new := fresh.get(id(a)), Answer) else a for a in workspace.answers
            ]
            workspace.pinned = [
                new if isinstance(new := fresh.get(id(c)), type(c)) else c for c in workspace.pinned
            ]
            self._work.answered_on = None
            self._work.touch()
            (self._work.problem if problems else self._work.notice).emit(
                "\n".join(problems) or "Every question was run again."
            )

        self._work.run("Running every question again", work, done)

    def _abandon(self) -> None:
        """A question that is still being worked on does not belong to the next workspace."""
        self.stop()
        self._abandoned, self._rejected = self._task, {}

    def _start(
        self,
        question: str,
        replacing: Answer | None,
        steps: Callable[[Task], Iterable[Step]],
        needs_model: bool = True,
    ) -> None:
        def work(task: Task) -> None:
            for step in steps(task):
                task.post(keep if isinstance(step, Answer) else self.stepped.emit, step)

        def keep(answer: Answer) -> None:
            if self._task is self._abandoned:
                return
            if answer.status == "failed" and replacing and replacing.status != "failed":
                self._work.problem.emit(f"{answer.text.rstrip('.')}. The earlier answer was kept.")
                return
            self.answered.emit(answer)
            put(answer, replacing, self._workspace.answers)
            self._work.touch()

        def failed(reason: str) -> None:
            keep(Answer(question, "failed", reason))

        self._begin(needs_model, question, replacing, work, None, failed)

    def _begin(
        self,
        needs_model: bool,
        question: str,
        replacing: Answer | None,
        work: Callable[[Task], object],
        done: Callable[..., object] | None,
        failed: Callable[[str], object],
    ) -> None:
        if self.busy:
            self._work.notice.emit("Wait for this answer, or stop it.")
        else:
            self.needs_model = needs_model
            self._task = Task(self, work, done, failed, self._ended)
            self.started.emit(question, replacing)

    def _ended(self) -> None:
        self._task = None
        self.ended.emit()

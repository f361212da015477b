"""Asking, and changing what was asked. One question is worked on at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.steps import Answer, FirstAnswer, Update
from hushtable.charts.spec import Chart
from hushtable.ui.state.corrections import Corrections, place_of, put
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace.cautions import with_cautions
from hushtable.workspace.chart_changes import suggested_answer
from hushtable.workspace.next_month import Rerun, rerun_all
from hushtable.workspace.reporting import merged
from hushtable.workspace.saving import source_of


class Conversation(QObject):
    """Runs a question on a thread, passes on its steps, and adds its answer to the workspace."""

    # The question, and the answer that it will replace, if any.
    started = Signal(str, object)
    stepped = Signal(object)
    # The answer has joined the workspace.
    answered = Signal(object)
    ended = Signal()

    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._work, self._workspace = work, work.workspace
        self._task: Task | None = None
        # By a turn's place and its question, since the same words may come again in another turn.
        self._rejected: dict[tuple[int | None, str], list[Answer]] = {}
        self._abandoned: Task | None = None
        self.needs_model = True
        self.corrections = Corrections(work, partial(self._begin, False))
        work.file.replaced.connect(self._abandon)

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
        def steps(task: Task) -> list[Update]:
            return [suggested_answer(self._workspace, chart, task.stop)]

        self._start(chart.title, None, steps, needs_model=False)

    def try_again(self, answer: Answer) -> None:
        if self.corrections.has_learnt(answer):
            self.corrections.unlearn(answer)
        turn = place_of(answer, self._workspace.answers), answer.question
        rejected = self._rejected.setdefault(turn, [])
        # After a failure or Stop there is no reading to turn down.
        if answer.status != "failed":
            rejected.append(answer)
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
        self._work.edits.record()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def run_all_again(self) -> None:
        """Run every question again, and name any result that no longer fits the data."""

        def name_misfits(rerun: Rerun) -> None:
            if any(result.trouble for result in rerun.report.results):
                self._work.messages.problem.emit("\n".join(rerun.misfits))

        self._work.messages.clear_problem()
        self.rerun(name_misfits)

    def rerun(self, then: Callable[[Rerun], object]) -> None:
        """Run all answers' code on the files as they are now, or none if one cannot be read."""
        work = self._work

        def refuse(reason: str) -> None:
            work.messages.problem.emit(f"Nothing was run. {reason}")

        def start() -> None:
            if work.sources.missing or work.sources.gone_from_disk():
                work.messages.problem.emit(
                    "Nothing was run, since a source is missing. See to that first."
                )
            else:
                work.sources.read_changed(partial(self._run_all, then), refuse)

        work.jobs.afterwards(start)

    def _run_all(self, then: Callable[[Rerun], object]) -> None:
        workspace, text = self._workspace, "Running every question again"
        before = self._work.sources.answered_on or [source_of(table) for table in workspace.tables]
        answers, report = list(workspace.answers), workspace.report

        def work(task: Task) -> Rerun:
            progress = partial(self._work.jobs.report, task, text)
            return rerun_all(workspace, answers, report, before, task.stop, progress)

        def done(rerun: Rerun) -> None:
            # By identity: turns may have been added or deleted meanwhile.
            fresh = dict(zip(map(id, answers), rerun.answers, strict=True))
            workspace.answers = [fresh.get(id(answer), answer) for answer in workspace.answers]
            workspace.report = merged(workspace.report, report, rerun.report)
            self._work.sources.answered_on = None
            self._work.edits.record()
            self._work.messages.notice.emit("Every question was run again.")
            then(rerun)

        self._work.jobs.run(text, work, done)

    def _abandon(self) -> None:
        """Stop the question in hand and drop its answer, which is not the next workspace's."""
        self.stop()
        self._abandoned, self._rejected = self._task, {}

    def _start(
        self,
        question: str,
        replacing: Answer | None,
        steps: Callable[[Task], Iterable[Update]],
        needs_model: bool = True,
    ) -> None:
        """Work through `steps`, and put the answer in the place of `replacing`, or last."""

        def work(task: Task) -> None:
            has_first_answer = False
            for step in steps(task):
                if isinstance(step, FirstAnswer):
                    has_first_answer = True
                    cautioned = with_cautions(step.answer, self._workspace.data)
                    task.post(self.stepped.emit, FirstAnswer(cautioned))
                elif isinstance(step, Answer):
                    if has_first_answer:
                        self.corrections.read_ahead(step)
                    task.post(keep, step)
                else:
                    task.post(self.stepped.emit, step)

        def keep(answer: Answer) -> None:
            if self._task is self._abandoned:
                return
            if answer.status == "failed" and replacing and replacing.status != "failed":
                self._work.messages.problem.emit(
                    f"{answer.text.rstrip('.')}. The earlier answer was kept."
                )
                return
            put(answer, replacing, self._workspace.answers)
            self.answered.emit(answer)
            self._work.reporting.replace_answer(replacing, answer)
            self._work.edits.record()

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
        """Start `work` as the conversation's one task, unless another is running."""
        if self.busy:
            self._work.messages.notice.emit("Wait for this answer, or stop it.")
        else:
            self.needs_model = needs_model
            self._task = Task(self, work, done, failed, self._ended)
            self.started.emit(question, replacing)

    def _ended(self) -> None:
        self._task = None
        self.ended.emit()

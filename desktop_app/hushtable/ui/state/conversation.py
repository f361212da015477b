"""Asking, and changing what was asked. One question is worked on at a time."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.steps import Answer, Step
from hushtable.analyst.taught import Lesson
from hushtable.charts.spec import ChartError
from hushtable.computation.recipe import Recipe
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace import correcting
from hushtable.workspace.correcting import Opened
from hushtable.workspace.rerunning import check_reachable, rerun_answer, rerun_chart
from hushtable.workspace.saving import source_of
from hushtable.workspace.teaching import lesson_of

MAX_UNDONE = 50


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
        self._tables = Tables(())
        self._ready: tuple[Answer, Opened] | None = None
        # Each correction, the answer that it replaced, and the lesson that that one had.
        self._corrections: list[tuple[Answer, Answer, Lesson | None]] = []
        work.replaced.connect(self._abandon)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def ask(
        self, question: str, replacing: Answer | None = None, rejected: Sequence[Answer] = ()
    ) -> None:
        earlier = self._workspace.answers[: self._place(replacing)]
        self._start(
            question,
            replacing,
            lambda task: self._workspace.answer(question, earlier, task.stop, rejected),
        )

    def try_again(self, answer: Answer) -> None:
        rejected = self._rejected.setdefault(answer.question, [])
        # After a failure or Stop there is no reading to turn down.
        rejected += [answer] * (answer.status != "failed")
        self.ask(answer.question, answer, tuple(rejected))

    def run_code(self, code: str, answer: Answer) -> None:
        self._start(
            answer.question,
            answer,
            lambda task: [self._workspace.run(code, task.stop, answer.question)],
        )

    def open_up(self, answer: Answer, owner: QObject, then: Callable[[Opened], object]) -> None:
        """Finding a table's parents may take a while, so `then` is mostly called later."""
        if self._ready and self._ready[0] is answer:
            opened, self._ready = self._ready[1], None
            then(opened)
        else:
            tables = self._known()
            Task(owner, lambda _: correcting.opened(answer, tables), then)

    def edit(self, answer: Answer, recipe: Recipe, refused: Callable[[str], object]) -> None:
        self._correct(answer, partial(correcting.edited, self._workspace, answer, recipe), refused)

    def choose(self, answer: Answer, code: str) -> None:
        self._correct(answer, partial(correcting.chosen, self._workspace, answer, code))

    def start_pivot(self) -> None:
        data = self._workspace.data
        table = self._work.table if self._work.table in data else data[0]
        self._correct(None, partial(correcting.new_pivot, self._workspace, table))

    def confirm(self, answer: Answer) -> None:
        self._learn(answer)
        if answer.status == "unsure":
            self._put(correcting.confirmed(answer), answer)
        self._work.touch()

    def has_learnt(self, answer: Answer) -> bool:
        lesson = self._learnt_from(answer)
        return lesson is not None and lesson.code == answer.code

    def unlearn(self, answer: Answer) -> None:
        self._workspace.taught = self._workspace.taught.without_lesson(
            self._lesson(answer).question
        )
        self._work.touch()

    def can_undo(self, answer: Answer) -> bool:
        return any(new is answer for new, *_ in self._corrections)

    def undo(self, answer: Answer) -> None:
        _, old, lesson = next(each for each in self._corrections if each[0] is answer)
        self._corrections = [each for each in self._corrections if each[0] is not answer]
        taught = self._workspace.taught.without_lesson(self._lesson(answer).question)
        self._workspace.taught = taught.with_lesson(lesson) if lesson else taught
        self._put(old, answer)
        self._work.touch()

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
        self._abandoned, self._rejected, self._corrections = self._task, {}, []

    def _known(self) -> Tables:
        data, taught = tuple(self._workspace.data), self._workspace.taught
        if (self._tables.sources, self._tables.taught) != (data, taught):
            self._tables = Tables(data, taught)
        return self._tables

    def _lesson(self, answer: Answer) -> Lesson:
        return lesson_of(answer, self._workspace.answers[: self._place(answer)])

    def _learnt_from(self, answer: Answer) -> Lesson | None:
        """What the workspace has learnt for its question."""
        question = self._lesson(answer).question
        return next((x for x in self._workspace.taught.lessons if x.question == question), None)

    def _learn(self, answer: Answer) -> None:
        if correcting.can_teach(answer):
            self._workspace.taught = self._workspace.taught.with_lesson(self._lesson(answer))

    def _put(self, answer: Answer, replacing: Answer | None) -> None:
        place = self._place(replacing)
        self._workspace.answers[place : place + 1] = [answer]

    def _correct(
        self,
        old: Answer | None,
        work_out: Callable[[threading.Event], Answer],
        refused: Callable[[str], object] | None = None,
    ) -> None:
        tables = self._known()

        def work(task: Task) -> tuple[Answer, Opened]:
            new = work_out(task.stop)
            return new, correcting.opened(new, tables)

        def done(ready: tuple[Answer, Opened]) -> None:
            new = ready[0]
            if new.status == "failed":
                (refused or self._work.problem.emit)(new.text.rstrip("."))
            elif old is None or self._place(old) < len(self._workspace.answers):
                if old:
                    kept = self._corrections[1 - MAX_UNDONE :]
                    self._corrections = [*kept, (new, old, self._learnt_from(old))]
                self._ready = ready
                self.answered.emit(new)
                self._put(new, old)
                self._learn(new)
                self._work.touch()

        question = old.question if old else correcting.PIVOT
        self._begin(question, old, False, work, done, self._work.problem.emit)

    def _place(self, answer: Answer | None) -> int:
        answers = self._workspace.answers
        return next((place for place, each in enumerate(answers) if each is answer), len(answers))

    def _start(
        self, question: str, replacing: Answer | None, steps: Callable[[Task], Iterable[Step]]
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
            self._put(answer, replacing)
            self._work.touch()

        def failed(reason: str) -> None:
            keep(Answer(question, "failed", reason))

        self._begin(question, replacing, True, work, None, failed)

    def _begin(
        self,
        question: str,
        replacing: Answer | None,
        needs_model: bool,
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

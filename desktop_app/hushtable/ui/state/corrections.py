"""Putting answers right without the model, and what the workspace learns from that."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject

from hushtable.analyst.charting import with_chart
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Lesson
from hushtable.charts.styling import looking_like
from hushtable.computation.recipe import Recipe
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace import correcting
from hushtable.workspace.correcting import Opened
from hushtable.workspace.teaching import lesson_of

MAX_UNDONE = 50


def place_of(answer: Answer | None, answers: Sequence[Answer]) -> int:
    """The index of this very answer, or the length of the list if it is not there."""
    return next((place for place, each in enumerate(answers) if each is answer), len(answers))


def put(answer: Answer, replacing: Answer | None, answers: list[Answer]) -> None:
    """Put an answer in the place of another, or at the end if that is not there."""
    place = place_of(replacing, answers)
    answers[place : place + 1] = [answer]


class Corrections:
    """Changes answers as the person asks, remembers each as a lesson, and can undo it.

    `begin` starts work as the conversation's one task, so that it can be stopped.
    """

    def __init__(self, work: Work, begin: Callable[..., None]) -> None:
        self._work, self._workspace, self._begin = work, work.workspace, begin
        self._tables = Tables(())
        self._ready: tuple[Answer, Opened] | None = None
        # Each correction, the answer that it replaced, and the lesson that that one had.
        self._corrections: list[tuple[Answer, Answer, Lesson | None]] = []
        work.file.replaced.connect(self._forget)
        work.sources.tables_changed.connect(self._current_tables)

    def read_parts(self, answer: Answer, owner: QObject, then: Callable[[Opened], object]) -> None:
        """Find the parts of an answer that can be edited, and give them to `then`, mostly later."""
        if self._ready and self._ready[0] is answer:
            opened, self._ready = self._ready[1], None
            then(opened)
        else:
            tables = self._current_tables()
            Task(owner, lambda _: correcting.opened(answer, tables), then)

    def read_ahead(self, answer: Answer) -> None:
        """Read an answer's parts on the calling thread, so that its card is whole at once."""
        # A failure must not cost the answer. The card tries again, and logs it.
        with contextlib.suppress(Exception):
            self._ready = (answer, correcting.opened(answer, self._current_tables()))

    def edit(self, answer: Answer, recipe: Recipe, refused: Callable[[str], object]) -> None:
        self._correct(answer, partial(correcting.edited, self._workspace, answer, recipe), refused)

    def choose(self, answer: Answer, code: str) -> None:
        self._correct(answer, partial(correcting.chosen, self._workspace, answer, code))

    def keep_analysis(self, old: Answer | None, new: Answer) -> None:
        """Add an analysis from its form to the conversation, in the place of `old` if there is one."""
        if old and new.chart:
            new = with_chart(new, looking_like(new.chart, old.chart))
        self._correct(old, lambda _: new)

    def start_pivot(self) -> None:
        data = self._workspace.data
        table = self._work.sources.table if self._work.sources.table in data else data[0]
        self._correct(None, partial(correcting.new_pivot, self._workspace, table))

    def confirm(self, answer: Answer) -> None:
        self._learn(answer)
        if answer.status == "unsure":
            put(sure := correcting.confirmed(answer), answer, self._workspace.answers)
            self._work.reporting.replace_answer(answer, sure)
        self._work.edits.record()

    def has_learnt(self, answer: Answer) -> bool:
        lesson = self._learnt_from(answer)
        return lesson is not None and lesson.code == answer.code

    def unlearn(self, answer: Answer) -> None:
        self._workspace.taught = self._workspace.taught.without_lesson(
            self._lesson(answer).question
        )
        self._work.edits.record()

    def can_undo(self, answer: Answer) -> bool:
        return any(new is answer for new, *_ in self._corrections)

    def undo(self, answer: Answer) -> None:
        _, old, lesson = next(each for each in self._corrections if each[0] is answer)
        self._corrections = [each for each in self._corrections if each[0] is not answer]
        taught = self._workspace.taught.without_lesson(self._lesson(answer).question)
        self._workspace.taught = taught.with_lesson(lesson) if lesson else taught
        put(old, answer, self._workspace.answers)
        self._work.reporting.replace_answer(answer, old)
        self._work.edits.record()

    def renew(self, old: Answer, new: Answer) -> None:
        """Replace an answer by itself with another chart. If it was a correction, Undo still works."""
        if place_of(old, self._workspace.answers) < len(self._workspace.answers):
            put(new, old, self._workspace.answers)
            self._work.reporting.replace_answer(old, new, only_its_chart=True)
            self._corrections = [(new if c[0] is old else c[0], *c[1:]) for c in self._corrections]
            self._work.edits.record()

    def _current_tables(self) -> Tables:
        data, taught = tuple(self._workspace.data), self._workspace.taught
        if (self._tables.sources, self._tables.taught) != (data, taught):
            self._tables = Tables(data, taught)
        return self._tables

    def _lesson(self, answer: Answer) -> Lesson:
        return lesson_of(
            answer, self._workspace.answers[: place_of(answer, self._workspace.answers)]
        )

    def _learnt_from(self, answer: Answer) -> Lesson | None:
        """The lesson that the workspace holds for this answer's question, if any."""
        question = self._lesson(answer).question
        return next((x for x in self._workspace.taught.lessons if x.question == question), None)

    def _learn(self, answer: Answer) -> None:
        if correcting.can_teach(answer):
            self._workspace.taught = self._workspace.taught.with_lesson(self._lesson(answer))

    def _correct(
        self,
        old: Answer | None,
        work_out: Callable[[threading.Event], Answer],
        refused: Callable[[str], object] | None = None,
    ) -> None:
        tables = self._current_tables()

        def work(task: Task) -> tuple[Answer, Opened]:
            new = work_out(task.stop)
            return new, correcting.opened(new, tables)

        def done(ready: tuple[Answer, Opened]) -> None:
            new = ready[0]
            if new.status == "failed":
                (refused or self._work.messages.problem.emit)(new.text.rstrip("."))
            elif old is None or place_of(old, self._workspace.answers) < len(
                self._workspace.answers
            ):
                if old:
                    kept = self._corrections[1 - MAX_UNDONE :]
                    self._corrections = [*kept, (new, old, self._learnt_from(old))]
                self._ready = ready
                put(new, old, self._workspace.answers)
                self._work.reporting.replace_answer(old, new)
                self._learn(new)
                self._work.edits.record()

        question = old.question if old else correcting.PIVOT
        self._begin(question, old, work, done, self._work.messages.problem.emit)

    def _forget(self) -> None:
        self._corrections, self._ready = [], None

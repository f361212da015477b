"""What the person's words mean, and what the workspace has learnt from their corrections."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from hushtable.analyst.editing.meanings import understood
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.taught import Definition, Lesson, Taught
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.dialogs.definition import DefinitionDialog
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, clear, column, frame, label, named, row, scrolling

_HINT = "One a line, such as “Revenue is units times price” or “Our year starts in April”. A note that defines a word becomes a definition; the others go with every question."
_NO_DEFINITIONS = "None yet. Write a note above, say it in the conversation, or add one yourself."
_NO_LESSONS = "None yet. An answer that you correct, or mark as right, is kept here."


class NotesDialog(Dialog):
    """Lists notes, definitions and remembered answers. Nothing changes until Keep is pressed."""

    def __init__(self, work: Work, parent: QWidget, start: str = "") -> None:
        super().__init__("What your words mean", parent)
        self._work, self._start, self._taught = work, start, work.workspace.taught
        self._changes: list[Callable[[Taught], Taught]] = []
        self.text = named(
            QPlainTextEdit("\n".join([*work.workspace.notes, start])), "Notes", tabChangesFocus=True
        )
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self.text.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 22)
        lists = QWidget()
        self._lists = column(on=lists)
        notes = column(label("NOTES", "caption"), self.text, label(_HINT, "muted"), spacing=6)
        area = scrolling(lists)
        policy = area.sizePolicy()
        policy.setVerticalStretch(1)
        area.setSizePolicy(policy)
        self.fill(notes, area, confirm="Keep", confirmed=self._keep)
        self.resize(700, 620)
        self._list()

    def _list(self) -> None:
        definitions, lessons = self._taught.definitions, self._taught.lessons
        add = button("+ Add a definition", partial(self._edit, None), "quiet")
        add.setAccessibleName("Add a definition")
        add.setEnabled(bool(self._work.workspace.data))
        meanings = [label("Working it out…") for _ in definitions]
        remembered = label("ANSWERS REMEMBERED", "caption")
        remembered.setContentsMargins(0, 12, 0, 0)
        clear(self._lists)
        self._lists.addLayout(
            column(
                row(label("DEFINITIONS", "caption", wrap=False), STRETCH, add),
                *(list(map(self._definition, definitions, meanings)) or [label(_NO_DEFINITIONS, "muted")]),
                remembered,
                *(list(map(self._lesson, lessons)) or [label(_NO_LESSONS, "muted")]),
                STRETCH,
            )
        )  # fmt: skip
        self._count(meanings)

    def _count(self, meanings: list[QLabel]) -> None:
        workspace, taught = self._work.workspace, self._taught

        def work(task: Task) -> list[str]:
            desk = replace(workspace.desk(task.stop), tables=Tables(workspace.data, taught))
            return [understood(desk, definition) for definition in taught.definitions]

        def show(texts: list[str]) -> None:
            if self._taught is taught:
                for meaning, text in zip(meanings, texts, strict=True):
                    meaning.setText(text)

        if meanings:
            Task(self, work, show, lambda why: show([why] * len(meanings)))

    def _definition(self, definition: Definition, meaning: QLabel) -> QWidget:
        word = definition.word
        edit = named(button("Edit", partial(self._edit, definition), "quiet"), f"Edit {word}")
        texts = [label(word, "heading"), meaning]
        if not definition.sentence.startswith(f"{word}: "):
            texts.append(label(f"You said: “{definition.sentence}”", "muted"))
        return self._entry(texts, word, lambda taught: taught.without_definition(word), edit)

    def _lesson(self, lesson: Lesson) -> QWidget:
        texts = [label(lesson.question), label(lesson.reading, "muted")]
        return self._entry(texts, lesson.question, lambda t: t.without_lesson(lesson.question))

    def _entry(
        self, texts: list[QLabel], name: str, forget: Callable[[Taught], Taught], *more: QWidget
    ) -> QWidget:
        delete = named(button("Delete", partial(self._change, forget), "quiet"), f"Delete {name}")
        entry, buttons = frame("card"), column(row(*more, delete, spacing=0), STRETCH)
        row(column(*texts, spacing=3), buttons, on=entry, margin=12).setStretch(0, 1)
        return entry

    def _edit(self, old: Definition | None) -> None:
        def keep(new: Definition) -> None:
            self._change(lambda taught: taught.redefining(old.word if old else new.word, new))

        data, table = self._work.workspace.data, self._work.sources.table
        start = old or (table if table in data else data[0]).name
        DefinitionDialog(Tables(data, self._taught), start, keep, self).open()

    def _change(self, change: Callable[[Taught], Taught]) -> None:
        self._changes.append(change)
        self._taught = change(self._taught)
        self._list()

    def _keep(self) -> None:
        """Repeat the changes on the workspace as it is now: an answer may have taught it meanwhile."""
        work, workspace, window = self._work, self._work.workspace, self.parentWidget()
        lines = (line.strip() for line in self.text.toPlainText().splitlines())
        notes = [line for line in lines if line not in ("", self._start.strip())]
        has_new = not set(notes) <= set(workspace.notes)
        workspace.notes = notes
        for change in self._changes:
            workspace.taught = change(workspace.taught)
        work.edits.record()
        known = workspace.taught.definitions

        def show_what_came_of_them(_: None) -> None:
            if workspace.taught.definitions != known and window:
                work.edits.record()
                NotesDialog(work, window).open()

        if has_new and workspace.model and workspace.tables:
            work.jobs.run(
                "Reading your notes",
                lambda task: workspace.understand_notes(task.stop),
                show_what_came_of_them,
            )

"""The open workspace: what is unsaved in it, its file, and its recovery after a crash."""

import contextlib
import copy
import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.taught import Taught
from hushtable.cleaning.history import History
from hushtable.cleaning.news import all_news
from hushtable.cleaning.table import mark_of
from hushtable.sources.opening import Opener
from hushtable.sources.source import stamp_of
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.ui.state.keeper import Keeper
from hushtable.ui.state.reporting import Reporting
from hushtable.ui.tasks import Task
from hushtable.workspace import file_format, saving
from hushtable.workspace.file_format import Saved
from hushtable.workspace.home import (
    Settings,
    limits_of,
    save_settings,
    take_others_changes,
)
from hushtable.workspace.recovery import Recovery, left_behind
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, same_file, write_file

MAX_LOSSES_NAMED = 5


class Work(Reporting):
    """`replaced` says that another workspace has taken this one's place.

    `remarked` gives what the person should know about work that was opened or recovered, and how
    many more windows' unsaved work is waiting.
    """

    changed = Signal()
    replaced = Signal()
    remarked = Signal(str, int)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(settings, parent)
        self.edited.connect(self.touch)
        self.opened.connect(self.remember)
        self._stored = copy.deepcopy(settings)
        self.file: Path | None = None
        self._file_stamp: tuple[int, int] | None = None
        self._partly_read: Path | None = None
        self.unsaved = False
        self._edits = 0
        self.keeper = Keeper(self, self._worth_keeping, self.problem.emit)

    @property
    def would_be_lost(self) -> bool:
        has_taught = (
            bool(self.workspace.notes or self.report.items) or self.workspace.taught != Taught()
        )
        return self.unsaved and (
            self.has_results or has_taught or bool(self.workspace.history.steps)
        )

    @property
    def saved_by_another(self) -> bool:
        """Whether saving would wipe out what another window or person has saved since."""
        return self.file is not None and stamp_of(self.file) not in (self._file_stamp, None)

    def touch(self) -> None:
        self.unsaved = True
        self._edits += 1
        self.keeper.keep_soon()
        self.changed.emit()

    def new(self) -> None:
        def work(task: Task) -> None:
            self._restore(task, Saved((), (), ()))
            self._remark(task, [])

        self.run("Closing", work)

    def start_with(
        self,
        build: Callable[[Workspace, Opener, threading.Event], None],
        then: Callable[[], object],
    ) -> None:
        """Work that `build` does in a workspace of its own, opened as if it had been saved."""

        def work(task: Task) -> None:
            with contextlib.closing(Workspace(self.workspace.limits)) as own:
                with self._opener(task) as opener:
                    build(own, opener, task.stop)
                self._restore(task, saving.snapshot(own, None))

        self.run("Working through the sample", work, lambda _: then())

    def load(self, file: Path) -> None:
        def work(task: Task) -> None:
            news = self._restore(task, saved := file_format.read(file), file)
            kept = "Saving will keep a copy of the file as it is now."
            self._remark(task, [f"{_lost(saved, file.name)} {kept}" if saved.losses else "", news])

        self.run("Opening", work)

    def recover(self, then: Callable[[], object] = lambda: None) -> None:
        """If that is cancelled, or the app quit meanwhile, the work waits for the next start."""

        def work(task: Task) -> None:
            remarks: list[str] = []
            try:
                for recovery in left_behind():
                    if self._bring_back(task, recovery, remarks):
                        break
            finally:
                self._remark(task, remarks)

        if left_behind():
            self.run("Opening", work)
        self.afterwards(then)

    def save(self, file: Path, then: Callable[[], object] | None = None) -> None:
        saved, edits = self._snapshot(saving.folder_of(file)), self._edits

        def work(task: Task) -> None:
            content = file_format.encode(saved)
            if self._partly_read and same_file(file, self._partly_read):
                if original := saving.keep_original(file):
                    remark = f"What could not be read is still in {original.name}."
                    self._remark(task, [remark])
                self._partly_read = None
            write_file(file, content, task.stop)
            # Also if Cancel came too late, or the file would seem to have been saved by another.
            task.post(written, stamp_of(file))

        def written(stamp: tuple[int, int] | None) -> None:
            self.file, self._file_stamp, self.unsaved = file, stamp, self._edits != edits
            self.remember(file)
            self.keeper.keep()
            self.changed.emit()
            self.notice.emit(f"Saved {file.name}.")

        self.run(f"Saving {file.name}", work, lambda _: then and then(), writes=True)

    def remember(self, path: Path) -> None:
        self.settings.remember(path)
        if not self.settings.private:
            self.store_settings()

    def store_settings(self) -> None:
        try:
            take_others_changes(self.settings, self._stored)
            save_settings(self.settings)
            self._stored = copy.deepcopy(self.settings)
        except SavingError as error:
            self.problem.emit(str(error))

    def apply_settings(self) -> None:
        self.workspace.sample_rows = self.settings.sample_rows
        if self.workspace.limits != (limits := limits_of(self.settings)):
            self.workspace.limits = limits
            self.run("Applying the limits", lambda _: self.workspace.close())
        self.store_settings()
        self.keeper.keep()
        self.changed.emit()

    def close(self) -> None:
        self.cancel_all(wait_s=5)
        self.unsaved = False
        self.keeper.forget()
        self.workspace.close()

    def _bring_back(self, task: Task, recovery: Recovery, remarks: list[str]) -> bool:
        try:
            if not (saved := recovery.claim()):
                return False
            if saved.losses:
                recovery.set_aside()
            self._restore(task, saved, recovery=recovery)
        except SavingError as error:
            recovery.let_go()
            remarks.append(str(error))
            return False
        except Exception:
            recovery.let_go()
            raise
        if saved.losses:
            lost = _lost(saved, "your unsaved work")
            remarks.append(f"{lost}\nA whole copy is kept as {recovery.set_aside_as}")
        return True

    def _remark(self, task: Task, remarks: list[str]) -> None:
        def say() -> None:
            # Counted on the interface thread, which discards this window's own earlier copy.
            waiting = sum(recovery.is_waiting() for recovery in left_behind())
            self.remarked.emit("\n".join(remarks), waiting)

        task.post(say)

    def _restore(
        self, task: Task, saved: Saved, file: Path | None = None, recovery: Recovery | None = None
    ) -> str:
        """On the task's thread. No saved code is run: answers are shown as they were saved.

        Gives the news of steps that were replayed on a file that has changed.
        """

        def show() -> None:
            workspace = self.workspace
            workspace.taught = saved.taught
            workspace.answers, workspace.notes = list(saved.answers), list(saved.notes)
            workspace.report = saved.report
            self.file, self._file_stamp, self.missing = file, stamp, found.missing
            marks = {table.name: mark_of(table) for table in workspace.tables}
            stepped = any(marks.get(source.name) != source.basis for source in saved.sources)
            outdated = (found.changed or stepped) and (saved.answers or saved.report.results)
            self.answered_on = saved.sources if outdated else None
            self.unsaved = recovery is not None
            self._partly_read = file if saved.losses else None
            if found.read_differently:
                self.problem.emit("\n".join(found.read_differently))
            if file:
                self.remember(file)
            if recovery:
                self.keeper.take_over(recovery)
                self.notice.emit("Hushtable did not close properly. Your unsaved work is back.")
            self.keeper.keep()
            self.replaced.emit()
            self.tables_changed.emit()
            self.choose(next(iter(workspace.tables), None))
            self.changed.emit()

        stamp = stamp_of(file) if file else None
        with self._opener(task) as opener:
            found = saving.reopen_all(saved.sources, file and saving.folder_of(file), opener)
        if task.stop.is_set():
            raise OpeningStoppedError
        self.workspace.set_tables(found.tables, History(saved.steps), task.stop)
        task.post(show)
        return all_news([t for t in self.workspace.tables if t.name in found.changed], ())

    def _snapshot(self, folder: Path | None) -> Saved:
        return saving.snapshot(
            self.workspace, folder, [source for source, _ in self.missing], self.answered_on or ()
        )

    def _worth_keeping(self) -> Saved | None:
        keeps = self.would_be_lost and not self.settings.private
        return self._snapshot(None) if keeps else None


def _lost(saved: Saved, name: str) -> str:
    more = len(saved.losses) - MAX_LOSSES_NAMED
    parts = ", ".join(saved.losses[:MAX_LOSSES_NAMED]) + f" and {more:,} more" * (more > 0)
    return f"A part of {name} could not be read: {parts}. The rest is here."

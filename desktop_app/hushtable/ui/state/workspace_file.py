"""The workspace's file: saving, opening, and recovery after a crash."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hushtable.cleaning.history import History
from hushtable.cleaning.news import all_news
from hushtable.cleaning.table import mark_of
from hushtable.sources.opening import Opener
from hushtable.sources.source import stamp_of
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.ui.state.edits import Edits
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.keeper import Keeper
from hushtable.ui.state.messages import Messages
from hushtable.ui.state.sources import Sources
from hushtable.ui.tasks import Task
from hushtable.workspace import file_format, saving
from hushtable.workspace.file_format import Saved
from hushtable.workspace.home import Settings
from hushtable.workspace.recovery import Recovery, left_behind
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, same_file, write_file

MAX_LOSSES_NAMED = 5


class WorkspaceFile(QObject):
    """Saves the workspace, and puts a new, saved or recovered one in its place."""

    # Another workspace has taken the place of the one that was open.
    replaced = Signal()
    # This file was opened or saved.
    used = Signal(Path)
    # What to know about opened work, and how many more windows' unsaved work is waiting.
    remarked = Signal(str, int)

    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        sources: Sources,
        jobs: Jobs,
        edits: Edits,
        messages: Messages,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._settings, self._sources = workspace, settings, sources
        self._jobs, self._edits, self._messages = jobs, edits, messages
        self.path: Path | None = None
        self._file_stamp: tuple[int, int] | None = None
        self._partly_read: Path | None = None
        self.keeper = Keeper(self, self._worth_keeping, messages.problem.emit)
        edits.recorded.connect(self.keeper.keep_soon)

    @property
    def saved_by_another(self) -> bool:
        """Whether saving would wipe out what another window or person has saved since."""
        return self.path is not None and stamp_of(self.path) not in (self._file_stamp, None)

    def new(self) -> None:
        def work(task: Task) -> None:
            self._restore(task, Saved((), (), ()))
            self._remark(task, [])

        self._jobs.run("Closing", work)

    def start_with(
        self,
        build: Callable[[Workspace, Opener, threading.Event], None],
        then: Callable[[], object],
    ) -> None:
        """Have `build` fill a workspace of its own, and open that as if it had been saved."""

        def work(task: Task) -> None:
            with contextlib.closing(Workspace(self._workspace.limits)) as own:
                with self._sources.opener(task) as opener:
                    build(own, opener, task.stop)
                self._restore(task, saving.snapshot(own, None))

        self._jobs.run("Working through the sample", work, lambda _: then())

    def load(self, file: Path) -> None:
        def work(task: Task) -> None:
            news = self._restore(task, saved := file_format.read(file), file)
            kept = "Saving will keep a copy of the file as it is now."
            self._remark(task, [f"{_lost(saved, file.name)} {kept}" if saved.losses else "", news])

        self._jobs.run("Opening", work)

    def recover(self, then: Callable[[], object] = lambda: None) -> None:
        """Open the unsaved work of a window that crashed. If cancelled, it waits for the next start."""

        def work(task: Task) -> None:
            remarks: list[str] = []
            try:
                for recovery in left_behind():
                    if self._bring_back(task, recovery, remarks):
                        break
            finally:
                self._remark(task, remarks)

        if left_behind():
            self._jobs.run("Opening", work)
        self._jobs.afterwards(then)

    def save(self, file: Path, then: Callable[[], object] | None = None) -> None:
        saved, edits = self._snapshot(saving.folder_of(file)), self._edits.count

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
            self.path, self._file_stamp = file, stamp
            self._edits.unsaved = self._edits.count != edits
            self.used.emit(file)
            self.keeper.keep()
            self._edits.changed.emit()
            self._messages.notice.emit(f"Saved {file.name}.")

        self._jobs.run(f"Saving {file.name}", work, lambda _: then() if then else None, writes=True)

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
        """Reopen the saved sources, on the task's thread, and then show the saved work.

        No saved code is run. Gives the news of steps that were replayed on a file that has changed.
        """

        def show() -> None:
            workspace = self._workspace
            workspace.taught = saved.taught
            workspace.answers, workspace.notes = list(saved.answers), list(saved.notes)
            workspace.report = saved.report
            self.path, self._file_stamp, self._sources.missing = file, stamp, found.missing
            marks = {table.name: mark_of(table) for table in workspace.tables}
            stepped = any(marks.get(source.name) != source.basis for source in saved.sources)
            outdated = (found.changed or stepped) and (saved.answers or saved.report.results)
            self._sources.answered_on = saved.sources if outdated else None
            self._edits.unsaved = recovery is not None
            self._partly_read = file if saved.losses else None
            if found.read_differently:
                self._messages.problem.emit("\n".join(found.read_differently))
            if file:
                self.used.emit(file)
            if recovery:
                self.keeper.take_over(recovery)
                self._messages.notice.emit(
                    "Hushtable did not close properly. Your unsaved work is back."
                )
            self.keeper.keep()
            self.replaced.emit()
            self._sources.tables_changed.emit()
            self._sources.choose(next(iter(workspace.tables), None))
            self._edits.changed.emit()

        stamp = stamp_of(file) if file else None
        with self._sources.opener(task) as opener:
            found = saving.reopen_all(
                saved.sources, saving.folder_of(file) if file else None, opener
            )
        if task.stop.is_set():
            raise OpeningStoppedError
        self._workspace.set_tables(found.tables, History(saved.steps), task.stop)
        task.post(show)
        return all_news([t for t in self._workspace.tables if t.name in found.changed], ())

    def _snapshot(self, folder: Path | None) -> Saved:
        return saving.snapshot(
            self._workspace,
            folder,
            [source for source, _ in self._sources.missing],
            self._sources.answered_on or (),
        )

    def _worth_keeping(self) -> Saved | None:
        keeps = self._edits.would_be_lost and not self._settings.private
        return self._snapshot(None) if keeps else None


def _lost(saved: Saved, name: str) -> str:
    more = len(saved.losses) - MAX_LOSSES_NAMED
    parts = ", ".join(saved.losses[:MAX_LOSSES_NAMED])
    if more > 0:
        parts += f" and {more:,} more"
    return f"A part of {name} could not be read: {parts}. The rest is here."

"""The open workspace: what is unsaved in it, its file, and its recovery after a crash."""

import copy
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hushtable.charts.spec import Chart
from hushtable.sources.source import stamp_of
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.ui.state.keeper import Keeper
from hushtable.ui.state.sources import Sources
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
from hushtable.workspace.writing import SavingError, write_file


class Work(Sources):
    """`replaced` says that another workspace has taken this one's place."""

    changed = Signal()
    replaced = Signal()
    notice = Signal(str)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(settings, parent)
        self.edited.connect(self.touch)
        self.opened.connect(self.remember)
        self._stored = copy.deepcopy(settings)
        self.file: Path | None = None
        self._file_stamp: tuple[int, int] | None = None
        self.unsaved = False
        self._edits = 0
        self.keeper = Keeper(self, self._worth_keeping, self.problem.emit)

    @property
    def would_be_lost(self) -> bool:
        return self.unsaved and (self.has_results or bool(self.workspace.notes))

    @property
    def saved_by_another(self) -> bool:
        """Whether saving would wipe out what another window or person has saved since."""
        return self.file is not None and stamp_of(self.file) not in (self._file_stamp, None)

    def touch(self) -> None:
        self.unsaved = True
        self._edits += 1
        self.keeper.keep_soon()
        self.changed.emit()

    def toggle_pin(self, chart: Chart) -> None:
        pinned = self.workspace.pinned
        self.workspace.pinned = (
            [each for each in pinned if each is not chart]
            if self.is_pinned(chart)
            else [*pinned, chart]
        )
        self.touch()

    def change_pinned(self, old: Chart, new: Chart) -> None:
        self.workspace.pinned = [new if each is old else each for each in self.workspace.pinned]
        self.touch()

    def is_pinned(self, chart: Chart) -> bool:
        return any(each is chart for each in self.workspace.pinned)

    def new(self) -> None:
        self.run("Closing", lambda task: self._restore(task, Saved((), (), (), ())))

    def load(self, file: Path) -> None:
        self.run("Opening", lambda task: self._restore(task, file_format.read(file), file))

    def recover(self, then: Callable[[], None]) -> None:
        """If that is cancelled, or the app quit meanwhile, the work waits for the next start."""

        def work(task: Task) -> None:
            for recovery in recoveries:
                if saved := recovery.claim():
                    try:
                        return self._restore(task, saved, recovery=recovery)
                    except Exception:
                        recovery.let_go()
                        raise
            return None

        if recoveries := left_behind():
            self.run("Opening", work)
        self.afterwards(then)

    def save(self, file: Path, then: Callable[[], object] | None = None) -> None:
        saved, edits = self._snapshot(file.parent), self._edits

        def done(_: None) -> None:
            self.file, self._file_stamp, self.unsaved = file, stamp_of(file), self._edits != edits
            self.remember(file)
            self.keeper.keep()
            self.changed.emit()
            self.notice.emit(f"Saved {file.name}.")
            if then:
                then()

        self.run(
            f"Saving {file.name}",
            lambda _: write_file(file, file_format.encode(saved)),
            done,
            writes=True,
        )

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

    def _restore(
        self, task: Task, saved: Saved, file: Path | None = None, recovery: Recovery | None = None
    ) -> None:
        """On the task's thread. No saved code is run: answers are shown as they were saved."""

        def show() -> None:
            workspace = self.workspace
            workspace.answers, workspace.notes, workspace.pinned = (
                list(saved.answers),
                list(saved.notes),
                list(saved.pinned),
            )
            self.file, self._file_stamp, self.missing = file, stamp, found.missing
            outdated = (found.changed or found.missing) and (saved.answers or saved.pinned)
            self.answered_on = saved.sources if outdated else None
            self.unsaved = recovery is not None
            if file:
                self.remember(file)
            if recovery:
                self.keeper.take_over(recovery)
                self.notice.emit("Hushtable did not close properly. Your unsaved work is back.")
            self.keeper.keep()
            self.replaced.emit()
            self.tables_changed.emit()
            self.choose(next(iter(found.tables), None))
            self.changed.emit()

        stamp = stamp_of(file) if file else None
        with self._opener(task) as opener:
            found = saving.reopen_all(saved.sources, file.parent if file else None, opener)
        if task.stop.is_set():
            raise OpeningStoppedError
        self.workspace.set_tables(found.tables)
        task.post(show)

    def _snapshot(self, folder: Path | None) -> Saved:
        return saving.snapshot(
            self.workspace, folder, [source for source, _ in self.missing], self.answered_on or ()
        )

    def _worth_keeping(self) -> Saved | None:
        keeps = self.would_be_lost and not self.settings.private
        return self._snapshot(None) if keeps else None

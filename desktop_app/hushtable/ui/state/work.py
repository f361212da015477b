"""The open workspace: its sources and its file."""

import copy
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal

from hushtable.charts.spec import Chart
from hushtable.sources.databases.address import Address
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import Document, Table, stamp_of
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.keeper import Keeper
from hushtable.ui.tasks import Task
from hushtable.workspace import file_format, saving
from hushtable.workspace.file_format import Saved, SavedSource
from hushtable.workspace.home import (
    Settings,
    limits_of,
    save_settings,
    take_others_changes,
)
from hushtable.workspace.recovery import Recovery, left_behind
from hushtable.workspace.table_names import with_table_named
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, write_file


class Work(Jobs):
    """`answered_on` holds the sources as they were when the answers were worked out, if they have
    changed since. `replaced` says that another workspace has taken this one's place.
    """

    tables_changed = Signal()
    table_chosen = Signal()
    changed = Signal()
    replaced = Signal()
    notice = Signal(str)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings, self._stored = settings, copy.deepcopy(settings)
        self.workspace = Workspace(limits_of(settings))
        self.workspace.sample_rows = settings.sample_rows
        self.table: Table | None = None
        self.file: Path | None = None
        self._file_stamp: tuple[int, int] | None = None
        self.unsaved = False
        self.missing: list[tuple[SavedSource, str]] = []
        self.answered_on: Sequence[SavedSource] | None = None
        self._edits = 0
        self.keeper = Keeper(self, self._worth_keeping, self.problem.emit)

    @property
    def would_be_lost(self) -> bool:
        return self.unsaved and (self.has_results or bool(self.workspace.notes))

    @property
    def has_results(self) -> bool:
        return bool(self.workspace.answers or self.workspace.pinned)

    @property
    def saved_by_another(self) -> bool:
        """Whether saving would wipe out what another window or person has saved since."""
        return self.file is not None and stamp_of(self.file) not in (self._file_stamp, None)

    def choose(self, table: Table | None) -> None:
        if table is not self.table:
            self.table = table
            self.table_chosen.emit()

    def touch(self) -> None:
        self.unsaved = True
        self._edits += 1
        self.keeper.keep_soon()
        self.changed.emit()

    def open(self, paths: Sequence[Path]) -> None:
        """A file that is open already is read again, so that no row counts twice."""

        def read(opener: Opener, tables: list[Table], task: Task) -> list[Table]:
            known = {table.path.resolve(): table.path for table in tables if table.path}
            again = {known[path.resolve()] for path in paths if path.resolve() in known}
            fresh = [path for path in paths if path.resolve() not in known]
            tables, stale = saving.refreshed(tables, again, opener)
            found, problems = opener.open_all(fresh, ImportOptions(), self._taken(), known.values())
            task.post(self.problem.emit if stale or problems else None, "\n".join(stale + problems))
            for path in (path for path in paths if found and path.exists()):
                task.post(self.remember, path)
            return tables + found

        self._change_tables(read)

    def connect_to(
        self,
        address: Address,
        done: Callable[[None], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Connecting again brings its tables up to date."""

        def read(opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            known = [*map(saving.source_of, tables), *(source for source, _ in self.missing)]
            others = [table for table in tables if table.address != address.public]
            return others + saving.reconnect(address, known, opener, self._taken())

        self._change_tables(read, done, failed)

    def paste(self, text: str) -> None:
        self._change_tables(
            lambda opener, tables, _: (
                tables + opener.open(saving.PASTED, ImportOptions(), self._taken(), text)
            )
        )

    def read_again(
        self, source: SavedSource, path: Path | None = None, options: ImportOptions | None = None
    ) -> None:
        """Under the same name, from another file or in another way."""

        def read(opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            new = saving.reopen(
                msgspec.structs.replace(source, options=options or source.options), opener, path
            )
            return list(({table.name: table for table in tables} | {new.name: new}).values())

        self._change_tables(read)

    def remove(self, *names: str) -> None:
        """A server that is not connected goes with all its tables."""
        servers = {source.address for source, _ in self.missing if source.name in names} - {None}
        self.missing = [
            p for p in self.missing if p[0].name not in names and p[0].address not in servers
        ]
        self._change_tables(
            lambda _opener, tables, _: [table for table in tables if table.name not in names]
        )

    def changed_on_disk(self) -> list[Path]:
        return list(
            {
                t.path: None
                for t in self.workspace.tables
                if t.path and stamp_of(t.path) not in (t.stamp, None)
            }
        )

    def gone_from_disk(self) -> list[Path]:
        return [t.path for t in self.workspace.tables if t.path and stamp_of(t.path) is None]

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

    def _taken(self) -> list[str]:
        return [
            *(table.name for table in self.workspace.tables),
            *(source.name for source, _ in self.missing),
        ]

    def _opener(self, task: Task) -> Opener:
        return Opener(
            task.stop,
            lambda name, fraction: task.post(self.progress.emit, f"Reading {name}", fraction),
            limits_of(self.settings).memory_bytes,
        )

    def _change_tables(
        self,
        change: Callable[[Opener, list[Table], Task], list[Table]],
        done: Callable[[None], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def work(task: Task) -> None:
            before = self.workspace.tables
            with self._opener(task) as opener:
                tables = change(opener, list(before), task)
            if task.stop.is_set():
                raise OpeningStoppedError
            if tuple(tables) != before:
                self.workspace.set_tables(tables)
            task.post(self._announce, before)

        self.run("Reading", work, done, failed)

    def _announce(self, before: Sequence[Table]) -> None:
        workspace, tables = self.workspace, self.workspace.tables
        names = {table.name for table in tables}
        earlier = [t.name for t in before if not isinstance(t, Document)]
        earlier = earlier or [source.name for source, _ in self.missing]
        self.missing = [pair for pair in self.missing if pair[0].name not in names]
        if len(earlier) == 1 and any(t.name != earlier[0] for t in workspace.data):
            workspace.answers, workspace.pinned = with_table_named(
                earlier[0], workspace.answers, workspace.pinned
            )
        replaced = any(table.name in names and table not in tables for table in before)
        if replaced and self.answered_on is None and self.has_results:
            self.answered_on = [saving.source_of(table) for table in before]
        self.tables_changed.emit()
        preferred = (*(table for table in tables if table not in before), self.table, *tables)
        self.choose(next((table for table in preferred if table in tables), None))
        self.touch()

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

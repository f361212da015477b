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
from hushtable.sources.source import Table, stamp_of
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.keeper import Keeper
from hushtable.ui.tasks import Task
from hushtable.workspace import file_format, saving
from hushtable.workspace.file_format import Saved, SavedSource
from hushtable.workspace.home import (
    Settings,
    limits_of,
    recovery_folder,
    save_settings,
    take_others_changes,
)
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, write_file


class Work(Jobs):
    """`answered_on` holds the sources as they were when the answers were worked out, if they have
    changed since.
    """

    tables_changed = Signal()
    table_chosen = Signal()
    changed = Signal()
    notice = Signal(str)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings, self._stored = settings, copy.deepcopy(settings)
        self.workspace = Workspace(limits_of(settings))
        self.workspace.sample_rows = settings.sample_rows
        self.table: Table | None = None
        self.file: Path | None = None
        self.unsaved = False
        self.missing: list[tuple[SavedSource, str]] = []
        self.answered_on: Sequence[SavedSource] | None = None
        self._edits = 0
        self.keeper = Keeper(self, self._worth_keeping, self.problem.emit)

    @property
    def would_be_lost(self) -> bool:
        workspace = self.workspace
        return self.unsaved and bool(workspace.answers or workspace.pinned or workspace.notes)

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
        known = {table.path: table for table in self.workspace.tables}

        def read(opener: Opener, tables: list[Table], task: Task) -> list[Table]:
            files: saving.Read = {}
            tables = [
                saving.reopen(saving.source_of(t), opener, read=files) if t.path in again else t
                for t in tables
            ]
            found, problems = opener.open_all(fresh, ImportOptions(), self._taken(), known)
            task.post(self.problem.emit if problems else None, "\n".join(problems))
            for path in (path for path in paths if found and path.exists()):
                task.post(self.remember, path)
            return tables + found

        again = {path.absolute() for path in paths} & known.keys()
        fresh = [path for path in paths if path.absolute() not in again]
        self._change_tables(read)

    def connect_to(self, address: Address) -> None:
        """Connecting again brings its tables up to date."""

        def read(opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            known = [*map(saving.source_of, tables), *(source for source, _ in self.missing)]
            others = [table for table in tables if table.address != address.public]
            return others + saving.reconnect(address, known, opener, self._taken())

        self._change_tables(read)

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

    def remove(self, name: str) -> None:
        """A server that is not connected goes with all its tables."""
        servers = {source.address for source, _ in self.missing if source.name == name} - {None}
        self.missing = [
            p for p in self.missing if p[0].name != name and p[0].address not in servers
        ]
        self._change_tables(
            lambda _opener, tables, _: [table for table in tables if table.name != name]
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

    def is_pinned(self, chart: Chart) -> bool:
        return any(each is chart for each in self.workspace.pinned)

    def new(self) -> None:
        self._restore(lambda: Saved((), (), (), ()), None)

    def load(self, file: Path) -> None:
        self._restore(lambda: file_format.read(file), file)

    def recover(self, then: Callable[[], None]) -> None:
        if any(recovery_folder().glob("*/")):
            self._restore(self.keeper.recovery.adopt, None)
        self.afterwards(then)

    def save(self, file: Path, then: Callable[[], object] | None = None) -> None:
        saved, edits = self._snapshot(file.parent), self._edits

        def done(_: None) -> None:
            self.file, self.unsaved = file, self._edits != edits
            self.remember(file)
            self.keeper.keep()
            self.changed.emit()
            self.notice.emit(f"Saved {file.name}.")
            if then:
                then()

        self.run(f"Saving {file.name}", lambda _: write_file(file, file_format.encode(saved)), done)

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
        self.cancel(wait_s=5)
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

    def _change_tables(self, change: Callable[[Opener, list[Table], Task], list[Table]]) -> None:
        def work(task: Task) -> None:
            before = self.workspace.tables
            with self._opener(task) as opener:
                tables = change(opener, list(before), task)
            if task.stop.is_set():
                raise OpeningStoppedError
            if tuple(tables) != before:
                self.workspace.set_tables(tables)
            task.post(self._announce, before)

        self.run("Reading", work)

    def _announce(self, before: Sequence[Table]) -> None:
        tables = self.workspace.tables
        names = {table.name for table in tables}
        self.missing = [pair for pair in self.missing if pair[0].name not in names]
        replaced = any(table.name in names and table not in tables for table in before)
        if (
            replaced
            and self.answered_on is None
            and (self.workspace.answers or self.workspace.pinned)
        ):
            self.answered_on = [saving.source_of(table) for table in before]
        self.tables_changed.emit()
        self.choose(
            next(
                (
                    t
                    for t in (*(t for t in tables if t not in before), self.table, *tables)
                    if t in tables
                ),
                None,
            )
        )
        self.touch()

    def _restore(self, read: Callable[[], Saved | None], file: Path | None) -> None:
        """No saved code is run: answers are shown as they were saved."""

        def work(task: Task) -> None:
            if saved := read():
                with self._opener(task) as opener:
                    found = saving.reopen_all(
                        saved.sources, file.parent if file else Path(), opener
                    )
                self.workspace.set_tables(found.tables)
                task.post(show, saved, found)

        def show(saved: Saved, found: saving.Reopened) -> None:
            workspace = self.workspace
            workspace.answers, workspace.notes, workspace.pinned = (
                list(saved.answers),
                list(saved.notes),
                list(saved.pinned),
            )
            self.file, self.missing = file, found.missing
            self.answered_on = saved.sources if found.changed or found.missing else None
            self.unsaved = file is None and bool(saved.sources)
            if file:
                self.remember(file)
            elif self.unsaved:
                self.notice.emit("Hushtable did not close properly. Your unsaved work is back.")
            self.keeper.keep()
            self.tables_changed.emit()
            self.choose(next(iter(found.tables), None))
            self.changed.emit()

        self.run("Opening", work)

    def _snapshot(self, folder: Path) -> Saved:
        return saving.snapshot(
            self.workspace, folder, [source for source, _ in self.missing], self.answered_on or ()
        )

    def _worth_keeping(self) -> Saved | None:
        keeps = self.would_be_lost and not self.settings.private
        return self._snapshot(Path.cwd()) if keeps else None

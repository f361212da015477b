"""The open sources: adding, reading again and closing them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal

from hushtable.cleaning.news import all_news
from hushtable.cleaning.table import asked_about, original_of
from hushtable.sources.databases.address import Address
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.source import Table, stamp_of
from hushtable.sources.worker_process import OpeningStoppedError
from hushtable.ui.state.edits import Edits, has_results
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.messages import Messages
from hushtable.ui.state.password_request import asking_through
from hushtable.ui.tasks import Task
from hushtable.workspace import saving
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.home import WORKSPACE_SUFFIX, Settings, limits_of
from hushtable.workspace.renaming import rename_in_work
from hushtable.workspace.replacing import Replaced, put_in_place, read_in_place
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import same_file


class Sources(QObject):
    """Opens, rereads and closes the workspace's tables, and knows which one is chosen."""

    password_needed = Signal(object)
    tables_changed = Signal()
    table_chosen = Signal()
    opened = Signal(Path)

    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        jobs: Jobs,
        edits: Edits,
        messages: Messages,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._settings = workspace, settings
        self._jobs, self._edits, self._messages = jobs, edits, messages
        self.table: Table | None = None
        # The sources of a saved workspace that could not be opened, each with the reason.
        self.missing: list[tuple[SavedSource, str]] = []
        # The sources as the answers saw them. None unless they have changed since.
        self.answered_on: Sequence[SavedSource] | None = None
        self._ever_read: set[Path] = set()
        self.tables_changed.connect(self._note_files)

    def choose(self, table: Table | None) -> None:
        if table is not self.table:
            self.table = table
            self.table_chosen.emit()

    def open(self, paths: Sequence[Path], done: Callable[[None], object] | None = None) -> None:
        """Open files. One that is open already is read again, so that no row counts twice."""

        def read(opener: Opener, tables: list[Table], task: Task) -> list[Table]:
            known = {table.path.resolve(): table.path for table in tables if table.path}
            again = {known[path.resolve()] for path in paths if path.resolve() in known}
            fresh = [path for path in paths if path.resolve() not in known]
            tables, stale = saving.refreshed(tables, again, opener)
            found, problems = opener.open_all(
                fresh, ImportOptions(), self._taken_names(), known.values()
            )
            if stale or problems:
                task.post(self._messages.problem.emit, "\n".join(stale + problems))
            for path in paths:
                if found and path.exists():
                    task.post(self.opened.emit, path)
            return tables + found

        self._change_tables(read, done)

    def read_changed(self, then: Callable[[], object], failed: Callable[[str], object]) -> None:
        """Read again every file that has changed on disk. `then` is called only if all could be."""

        def read(opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            tables, stale = saving.refreshed(tables, self.changed_on_disk(), opener)
            if stale:
                raise UnreadableFileError("\n".join(stale))
            return tables

        if self.changed_on_disk():
            self._change_tables(read, lambda _: then(), failed)
        else:
            then()

    def connect_to(
        self,
        address: Address,
        done: Callable[[None], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Open a database's tables, or bring them up to date if they are open."""

        def read(opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            known = [*map(saving.source_of, tables), *(source for source, _ in self.missing)]
            others = [table for table in tables if table.address != address.public]
            return others + saving.reconnect(address, known, opener, self._taken_names())

        self._change_tables(read, done, failed)

    def paste(self, text: str) -> None:
        self._change_tables(
            lambda opener, tables, _: (
                tables + opener.open(saving.PASTED, ImportOptions(), self._taken_names(), text)
            )
        )

    def read_again(
        self, source: SavedSource, path: Path | None = None, options: ImportOptions | None = None
    ) -> None:
        """Read a table from another file or with other options, under the same name."""

        def read(opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            if any(t.name == source.name and not original_of(t) for t in tables):
                raise UnreadableFileError(f"{source.name} is made by its steps, and has no file.")
            new = saving.reopen(
                msgspec.structs.replace(source, options=options or source.options), opener, path
            )
            return list(({table.name: table for table in tables} | {new.name: new}).values())

        self._change_tables(read)

    def replace_files(
        self, files: Mapping[str, Path], then: Callable[[str], object] | None = None
    ) -> None:
        """Read each named table from its new file, and rename it after that. `then` gets the news.

        If such a file is open as tables of its own, those are closed.
        """

        def work(task: Task) -> None:
            tables = self._workspace.tables
            wanted = {path.absolute() for path in files.values()}
            closing = [t.name for t in tables if t.path in wanted and t.name not in files]
            if made := next((t for t in tables if t.name in files and not original_of(t)), None):
                raise UnreadableFileError(f"{made.name} is made by its steps, and has no file.")
            sources = [*map(saving.source_of, tables), *(source for source, _ in self.missing)]
            with self.opener(task) as opener:
                new, names = read_in_place(sources, files, opener)
            if task.stop.is_set():
                raise OpeningStoppedError
            before = self.answered_on or sources
            task.post(show, put_in_place(self._workspace, new, names, before, task.stop, closing))

        def show(replaced: Replaced) -> None:
            self.missing = [pair for pair in self.missing if pair[0].name not in files]
            rename_in_work(self._workspace, replaced.names)
            self.answered_on = replaced.before if has_results(self._workspace) else None
            self.announce(replaced.earlier)
            (then or self._messages.news.emit)(replaced.news)

        self._jobs.run("Reading", work)

    def remove(self, *names: str) -> None:
        """Close these tables. A server that is not connected goes with all of its tables."""
        servers = {source.address for source, _ in self.missing if source.name in names} - {None}
        closed = {*names, *(s.name for s, _ in self.missing if s.address in servers)}
        self.missing = [pair for pair in self.missing if pair[0].name not in closed]

        def close(_opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            absent = closed - {table.name for table in tables}
            self._workspace.history = self._workspace.history.without(absent)
            return [table for table in tables if table.name not in closed]

        self._change_tables(close)

    def is_source_file(self, file: Path) -> bool:
        """Whether data is or was read from this file, even if it was since replaced or closed."""
        self._note_files()
        recent = (Path(name) for name in self._settings.recent)
        data_files = (path for path in recent if path.suffix.lower() != WORKSPACE_SUFFIX)
        return any(same_file(path, file) for path in (*self._ever_read, *data_files))

    def changed_on_disk(self) -> list[Path]:
        tables = self._workspace.tables
        paths = (t.path for t in tables if t.path and stamp_of(t.path) not in (t.stamp, None))
        return list(dict.fromkeys(paths))

    def gone_from_disk(self) -> list[Path]:
        return [t.path for t in self._workspace.tables if t.path and stamp_of(t.path) is None]

    def opener(self, task: Task) -> Opener:
        """An opener that shows its progress, and asks for passwords, in the window."""
        return Opener(
            task.stop,
            lambda name, fraction: self._jobs.report(task, f"Reading {name}", fraction),
            limits_of(self._settings).memory_bytes,
            asking_through(partial(task.post, self.password_needed.emit), task.stop),
        )

    def announce(self, before: Sequence[Table], chosen: str | None = None) -> None:
        """Tell the window that the tables are no longer those `before`, and choose one."""
        workspace, tables = self._workspace, self._workspace.tables
        names = {table.name for table in tables}
        earlier = [table.name for table in asked_about(before)]
        earlier = earlier or [source.name for source, _ in self.missing]
        self.missing = [pair for pair in self.missing if pair[0].name not in names]
        workspace.name_lone_table(earlier)
        replaced = any(table.name in names and table not in tables for table in before)
        if replaced and self.answered_on is None and has_results(self._workspace):
            self.answered_on = [saving.source_of(table) for table in before]
        self.tables_changed.emit()
        new = (table for table in tables if table not in before)
        preferred = (workspace.table(chosen or ""), *new, self.table, *tables)
        self.choose(next((table for table in preferred if table in tables), None))
        self._edits.record()

    def _note_files(self) -> None:
        self._ever_read.update(table.path for table in self._workspace.tables if table.path)
        self._ever_read.update(Path(source.path) for source, _ in self.missing if source.path)

    def _taken_names(self) -> list[str]:
        return [*self._workspace.taken_names, *(source.name for source, _ in self.missing)]

    def _change_tables(
        self,
        change: Callable[[Opener, list[Table], Task], list[Table]],
        done: Callable[[None], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run a job that gives the workspace the tables that `change` returns."""

        def work(task: Task) -> None:
            before = self._workspace.tables
            with self.opener(task) as opener:
                tables = change(opener, list(before), task)
            if task.stop.is_set():
                raise OpeningStoppedError
            if tuple(tables) != before:
                self._workspace.set_tables(tables, stop=task.stop)
            task.post(self.announce, before)
            if news := all_news(self._workspace.tables, before):
                task.post(self._messages.news.emit, news)

        self._jobs.run("Reading", work, done, failed)

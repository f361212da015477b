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
from hushtable.ui.state.jobs import Jobs
from hushtable.ui.state.password_request import asking_through
from hushtable.ui.tasks import Task
from hushtable.workspace import saving
from hushtable.workspace.file_format import SavedSource
from hushtable.workspace.home import (
    Settings,
    limits_of,
)
from hushtable.workspace.renaming import rename_in_work
from hushtable.workspace.replacing import Replaced, put_in_place, read_in_place
from hushtable.workspace.workspace import Workspace


class Sources(Jobs):
    """`answered_on` holds the sources as they were when the answers were worked out, if they have
    changed since. `missing` are those of a saved workspace that could not be opened, and why.
    `replayed` says what is new, when steps have been done again on a file that was read anew.
    """

    password_needed = Signal(object)
    tables_changed = Signal()
    table_chosen = Signal()
    edited = Signal()
    opened = Signal(Path)
    notice = Signal(str)
    replayed = Signal(str)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.workspace = Workspace(limits_of(settings))
        self.workspace.sample_rows = settings.sample_rows
        self.table: Table | None = None
        self.missing: list[tuple[SavedSource, str]] = []
        self.answered_on: Sequence[SavedSource] | None = None

    @property
    def has_results(self) -> bool:
        return bool(self.workspace.answers or self.workspace.report.results)

    def choose(self, table: Table | None) -> None:
        if table is not self.table:
            self.table = table
            self.table_chosen.emit()

    def open(self, paths: Sequence[Path], done: Callable[[None], object] | None = None) -> None:
        """A file that is open already is read again, so that no row counts twice."""

        def read(opener: Opener, tables: list[Table], task: Task) -> list[Table]:
            known = {table.path.resolve(): table.path for table in tables if table.path}
            again = {known[path.resolve()] for path in paths if path.resolve() in known}
            fresh = [path for path in paths if path.resolve() not in known]
            tables, stale = saving.refreshed(tables, again, opener)
            found, problems = opener.open_all(fresh, ImportOptions(), self._taken(), known.values())
            task.post(self.problem.emit if stale or problems else None, "\n".join(stale + problems))
            for path in (path for path in paths if found and path.exists()):
                task.post(self.opened.emit, path)
            return tables + found

        self._change_tables(read, done)

    def read_changed(self, then: Callable[[], object], failed: Callable[[str], object]) -> None:
        """Goes on only once every file that has changed has been read again."""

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
        """Each named table is read from its new file, and is called after that. `then` gets the news.

        If such a file is open as tables of its own, those are closed.
        """

        def work(task: Task) -> None:
            tables = self.workspace.tables
            wanted = {path.absolute() for path in files.values()}
            closing = [t.name for t in tables if t.path in wanted and t.name not in files]
            if made := next((t for t in tables if t.name in files and not original_of(t)), None):
                raise UnreadableFileError(f"{made.name} is made by its steps, and has no file.")
            sources = [*map(saving.source_of, tables), *(source for source, _ in self.missing)]
            with self._opener(task) as opener:
                new, names = read_in_place(sources, files, opener)
            if task.stop.is_set():
                raise OpeningStoppedError
            before = self.answered_on or sources
            task.post(show, put_in_place(self.workspace, new, names, before, task.stop, closing))

        def show(replaced: Replaced) -> None:
            self.missing = [pair for pair in self.missing if pair[0].name not in files]
            rename_in_work(self.workspace, replaced.names)
            self.answered_on = replaced.before if self.has_results else None
            self._announce(replaced.earlier)
            (then or self.replayed.emit)(replaced.news)

        self.run("Reading", work)

    def remove(self, *names: str) -> None:
        """A server that is not connected goes with all its tables."""
        servers = {source.address for source, _ in self.missing if source.name in names} - {None}
        closed = {*names, *(s.name for s, _ in self.missing if s.address in servers)}
        self.missing = [pair for pair in self.missing if pair[0].name not in closed]

        def close(_opener: Opener, tables: list[Table], _task: Task) -> list[Table]:
            absent = closed - {table.name for table in tables}
            self.workspace.history = self.workspace.history.without(absent)
            return [table for table in tables if table.name not in closed]

        self._change_tables(close)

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

    def _taken(self) -> list[str]:
        return [*self.workspace.taken_names, *(source.name for source, _ in self.missing)]

    def _opener(self, task: Task) -> Opener:
        return Opener(
            task.stop,
            lambda name, fraction: task.post(self.progress.emit, f"Reading {name}", fraction),
            limits_of(self.settings).memory_bytes,
            asking_through(partial(task.post, self.password_needed.emit), task.stop),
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
                self.workspace.set_tables(tables, stop=task.stop)
            task.post(self._announce, before)
            if news := all_news(self.workspace.tables, before):
                task.post(self.replayed.emit, news)

        self.run("Reading", work, done, failed)

    def _announce(self, before: Sequence[Table], chosen: str | None = None) -> None:
        workspace, tables = self.workspace, self.workspace.tables
        names = {table.name for table in tables}
        earlier = [table.name for table in asked_about(before)]
        earlier = earlier or [source.name for source, _ in self.missing]
        self.missing = [pair for pair in self.missing if pair[0].name not in names]
        workspace.name_lone_table(earlier)
        replaced = any(table.name in names and table not in tables for table in before)
        if replaced and self.answered_on is None and self.has_results:
            self.answered_on = [saving.source_of(table) for table in before]
        self.tables_changed.emit()
        new = (table for table in tables if table not in before)
        preferred = (workspace.table(chosen or ""), *new, self.table, *tables)
        self.choose(next((table for table in preferred if table in tables), None))
        self.edited.emit()

"""Open files and databases through the source worker."""

import contextlib
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import msgspec

from hushtable.sources import passwords
from hushtable.sources.databases.address import Address, is_address
from hushtable.sources.names import table_name
from hushtable.sources.options import READER, ImportOptions, LockedFileError, UnreadableFileError
from hushtable.sources.source import Document, RemoteTable, Table, stamp_of
from hushtable.sources.wire import Finished, Found, Job, Progress
from hushtable.sources.worker_process import new_worker
from hushtable_kernel.memory import usual_limit

# Databases and documents are never one part of a table, as a month's file is.
STANDING_ALONE = (".sqlite", ".sqlite3", ".db", ".duckdb", ".pdf", ".md", ".markdown")
EXTENSIONS = (
    ".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods",
    ".parquet", ".json", ".jsonl", ".ndjson", ".gz",
    *STANDING_ALONE,
)  # fmt: skip
MAX_FILES = 200

Origin = Path | Address


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's data files without hidden ones and Excel's lock files."""
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        wanted = (
            n
            for n in names
            if n.lower().endswith(EXTENSIONS) and not n.startswith((".", "~$", "Thumbs.db"))
        )
        files += (Path(folder, name) for name in sorted(wanted))
        if len(files) > MAX_FILES:
            raise UnreadableFileError(
                f"{path.name} holds more than {MAX_FILES} data files. Open a smaller folder."
            )
    if not files:
        raise UnreadableFileError(f"{path.name} holds no CSV or Excel files. Open another folder.")
    return files


def origin_of(text: str) -> Origin:
    if not is_address(text):
        return Path(text)
    url = Address(text).parsed()
    if url.get_backend_name() not in ("sqlite", "duckdb"):
        return Address(text)
    if not url.database:
        raise UnreadableFileError("That address names no file. Write it as sqlite:///shop.db.")
    return Path(url.database)


class Opener:
    """Opens files and databases, and gives their tables.

    One worker for a batch of files, replaced if a file kills it. `problems` gathers a sentence for
    each file that was passed over. If one was a spreadsheet, the rest `lack_a_part`, and an answer
    from them alone could be wrong.
    """

    def __init__(
        self,
        stop: threading.Event | None = None,
        progress: Callable[[str, float], None] = lambda _name, _fraction: None,
        memory_bytes: int = 0,
        ask_password: passwords.AskPassword = lambda _name, _was_wrong: None,
    ) -> None:
        self._stop = stop or threading.Event()
        self._progress, self._ask_password = progress, ask_password
        self._worker = new_worker()
        self._memory_bytes = memory_bytes or usual_limit()
        self.problems: list[str] = []
        self.lack_a_part = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._worker.close()

    def open(
        self,
        origin: Origin,
        options: ImportOptions,
        taken: Collection[str] = (),
        text: str | None = None,
        as_it_is: bool = False,
    ) -> list[Table]:
        """Open one file or database, and give its tables, named apart from `taken`.

        With `text`, `origin` only names the cells. `as_it_is` gives one table with no profile: the
        cells of the options' sheet, from A1.
        """
        facts: dict[str, Any] = {"options": options, "pasted": text}
        if isinstance(origin, Address):
            label = facts["address"] = origin.public
            job = Job(b"", options, self._memory_bytes, url=origin.url)
        else:
            label = origin.name.encode(errors="replace").decode()
            job = Job(bytes(origin), options, self._memory_bytes, text, as_it_is=as_it_is)
            if text is None:
                facts |= {"path": origin.absolute(), "stamp": stamp_of(origin)}
                return self._unlock(origin, job, label, taken, facts)
        return self._open(job, label, taken, facts)

    def open_all(
        self,
        origins: Iterable[Origin],
        options: ImportOptions,
        taken: Collection[str] = (),
        known: Collection[Path | None] = (),
    ) -> tuple[list[Table], list[str]]:
        """The tables of everything that opens, and the `problems`.

        A file is read once, however often it is named, and not at all if it is `known`.
        """
        wanted: list[Origin] = []
        for origin in dict.fromkeys(origins):
            with self._noting_problems(origin):
                wanted += [origin] if isinstance(origin, Address) else files_in(origin)
        if len({each.absolute() for each in wanted if isinstance(each, Path)}) > MAX_FILES:
            self.problems.append(f"That is more than {MAX_FILES} files. Open fewer at a time.")
            self.lack_a_part = True
            return [], self.problems
        tables: list[Table] = []
        for each in wanted:
            seen = {*known, *(table.path for table in tables)}
            with self._noting_problems(each):
                if isinstance(each, Address) or each.absolute() not in seen:
                    tables += self.open(each, options, {*taken, *(t.name for t in tables)})
        return tables, self.problems

    @contextlib.contextmanager
    def _noting_problems(self, origin: Origin) -> Iterator[None]:
        try:
            yield
        except UnreadableFileError as error:
            self.problems.append(str(error))
            alone = isinstance(origin, Address) or origin.suffix.lower() in STANDING_ALONE
            self.lack_a_part |= not alone

    def _unlock(
        self, file: Path, job: Job, label: str, taken: Collection[str], facts: dict[str, Any]
    ) -> list[Table]:
        """Asks for a password until the file opens, or none is given."""
        job.password, was_asked = passwords.known(file), False
        while True:
            try:
                tables = self._open(job, label, taken, facts)
            except LockedFileError:
                cause = "did not take that password" if job.password else "has a password"
                job.password, was_asked = self._ask_password(label, was_asked), True
                if not job.password:
                    raise LockedFileError(f"{label} {cause}, and was not opened.") from None
            else:
                if was_asked and job.password:
                    passwords.remember(file, job.password)
                return tables

    def _open(
        self, job: Job, label: str, taken: Collection[str], facts: dict[str, Any]
    ) -> list[Table]:
        # A worker may die of something other than the file, so the file gets a second chance.
        for _ in range(2):
            if (tables := self._read(job, label, taken, facts)) is not None:
                return tables
            self._restart()
        cause = (
            "the process reading it ended unexpectedly. Connect again."
            if job.url
            else "it is damaged or too large. Save it again as CSV or xlsx."
        )
        raise UnreadableFileError(f"{label} could not be read: {cause}")

    def _read(
        self, job: Job, label: str, taken: Collection[str], facts: dict[str, Any]
    ) -> list[Table] | None:
        """None if the worker died."""
        tables: list[Table] = []
        left_out: list[str] = []
        for message in self._worker.do(job, self._stop.is_set):
            match message:
                case Progress(fraction):
                    self._progress(label, fraction)
                case Found(problem=str(problem)):
                    self._worker.take(message.block)
                    left_out.append(problem)
                case Found(title):
                    name = table_name(title, {*taken, *(table.name for table in tables)})
                    tables.append(self._table(name, message, facts))
                case Finished(None):
                    first = [replace(t, notes=(*t.notes, *left_out)) for t in tables[:1]]
                    return first + tables[1:]
                case Finished(needs_password=True):
                    raise LockedFileError
                case Finished(error):
                    self._restart()
                    raise UnreadableFileError(f"{label} {error}")
        return None

    def _table(self, name: str, found: Found, facts: dict[str, Any]) -> Table:
        parts = (name, found.profile, self._worker.take(found.block), found.notes)
        facts = facts | {"sheet": found.sheet, "keys": found.keys, "description": found.description}
        part = found.placement.part if found.placement else 0
        options = msgspec.structs.replace(facts["options"], part=part, reader=READER)
        facts |= {"placement": found.placement, "options": options}
        if found.remote:
            return RemoteTable(*parts, remote=found.remote, **facts)
        return (Document if found.is_document else Table)(*parts, **facts)

    def _restart(self) -> None:
        self._worker.close()
        self._worker = new_worker()

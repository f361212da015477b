"""Open files through the source worker."""

import contextlib
import os
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import Self

import msgspec

from hushtable.sources.names import table_name
from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.source import SharedRows, Table
from hushtable.sources.wire import Finished, Found, Job, Message, Progress

EXTENSIONS = (
    ".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods",
    ".parquet", ".json", ".jsonl", ".ndjson", ".gz",
)  # fmt: skip
MAX_FOLDER_FILES = 200
POLL_S = 0.05


class OpeningStoppedError(Exception):
    """The person cancelled."""


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's data files without hidden ones and Excel's lock files."""
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        wanted = (
            n for n in names if n.lower().endswith(EXTENSIONS) and not n.startswith((".", "~$"))
        )
        files += (Path(folder, name) for name in sorted(wanted))
        if len(files) > MAX_FOLDER_FILES:
            raise UnreadableFileError(
                f"{path.name} holds more than {MAX_FOLDER_FILES} data files. Open a smaller folder."
            )
    if not files:
        raise UnreadableFileError(f"{path.name} holds no CSV or Excel files. Open another folder.")
    return files


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


class Opener:
    """One worker for a batch of files, replaced if a file kills it."""

    def __init__(
        self,
        stop: threading.Event | None = None,
        progress: Callable[[str, float], None] = lambda _name, _fraction: None,
    ) -> None:
        self._stop = stop or threading.Event()
        self._progress = progress
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, _kind: type | None, _error: BaseException | None, _trace: TracebackType | None
    ) -> None:
        self._end()

    def open(
        self,
        path: Path,
        options: ImportOptions,
        taken: Collection[str] = (),
        text: str | None = None,
    ) -> list[Table]:
        """The file's tables, named apart from `taken`. With `text`, `path` only names the cells."""
        label = bytes(path.name, errors="replace", encoding="utf-8").decode()
        # A worker may die of something other than the file, so the file gets a second chance.
        for _ in range(2):
            if (tables := self._read(path, label, options, taken, text)) is not None:
                return tables
            self._restart()
        raise UnreadableFileError(
            f"{label} could not be read: it is damaged or too large. Save it again as CSV or xlsx."
        )

    def _read(
        self,
        path: Path,
        label: str,
        options: ImportOptions,
        taken: Collection[str],
        text: str | None,
    ) -> list[Table] | None:
        """None if the worker died."""
        assert self._worker.stdin
        stamp = stamp_of(path) if text is None else None
        with contextlib.suppress(BrokenPipeError):
            self._worker.stdin.write(msgspec.json.encode(Job(bytes(path), options, text)) + b"\n")
            self._worker.stdin.flush()
        tables: list[Table] = []
        for message in self._messages():
            match message:
                case Progress(fraction):
                    self._progress(label, fraction)
                case Found(title, sheet, notes, profile):
                    rows = SharedRows(socket.recv_fds(self._channel, 1, 1)[1][0])
                    name = table_name(title, {*taken, *(table.name for table in tables)})
                    origin = path.absolute() if text is None else None
                    tables.append(
                        Table(name, profile, rows, notes, origin, sheet, options, text, stamp)
                    )
                case Finished(None):
                    return tables
                case Finished(error):
                    self._restart()
                    raise UnreadableFileError(f"{label} {error}")
        return None

    def open_all(
        self,
        paths: Iterable[Path],
        options: ImportOptions,
        taken: Collection[str] = (),
        known: Collection[Path | None] = (),
    ) -> tuple[list[Table], list[str]]:
        """The tables of every file that opens, and a sentence for each that does not.

        A file is read once, however often it is named, and not at all if it is `known`.
        """
        tables: list[Table] = []
        problems = []
        for path in paths:
            try:
                files = files_in(path)
            except UnreadableFileError as error:
                files = []
                problems.append(str(error))
            for file in files:
                if file.absolute() in {*known, *(table.path for table in tables)}:
                    continue
                try:
                    tables += self.open(file, options, {*taken, *(t.name for t in tables)})
                except UnreadableFileError as error:
                    problems.append(str(error))
        return tables, problems

    def _messages(self) -> Iterator[Message]:
        assert self._worker.stdout
        output, pending = self._worker.stdout.fileno(), b""
        while not self._stop.is_set():
            if not select.select([output], [], [], POLL_S)[0]:
                continue
            if not (data := os.read(output, 1 << 20)):
                return
            *lines, pending = (pending + data).split(b"\n")
            yield from (msgspec.json.decode(line, type=Message) for line in lines)
        raise OpeningStoppedError

    def _start(self) -> None:
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "hushtable.sources.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A traceback can quote cells.
                pass_fds=[theirs.fileno()],
            )

    def _restart(self) -> None:
        self._end()
        self._start()

    def _end(self) -> None:
        self._worker.kill()
        self._worker.communicate()
        self._channel.close()

"""The source worker. A parser that crashes, hangs or is cancelled takes only this process."""

import os
import queue
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec


class _NoPandas:
    """An import hook that keeps pandas out of this process.

    pyarrow would import pandas on first use, which takes as long as parsing a large file.
    """

    def find_spec(self, name: str, _path: object, _target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


sys.meta_path.insert(0, _NoPandas())
# Of Arrow's allocators this one reads a large file quickest. A build without it takes another.
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "jemalloc"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pyarrow as pa  # noqa: E402

from hushtable.sources import wire  # noqa: E402
from hushtable.sources.databases.connecting import connect  # noqa: E402
from hushtable.sources.options import LockedFileError, QueryError, UnreadableFileError  # noqa: E402
from hushtable.sources.reading.files import queried_as, read_tables, sheet_cells  # noqa: E402
from hushtable.sources.reading.profiling import profile  # noqa: E402
from hushtable.sources.reading.records import flat_columns  # noqa: E402
from hushtable_kernel import memory  # noqa: E402
from hushtable_kernel.wire import MAX_FETCHED_ROWS  # noqa: E402

_connected = cache(connect)


def _send(message: wire.Message) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _report(fraction: float) -> None:
    _send(wire.Progress(fraction))


def _tables(job: wire.Job) -> Iterator[tuple[pa.Table, wire.Found]]:
    path = Path(os.fsdecode(job.path))
    if job.as_it_is:
        yield sheet_cells(path, job.options, job.text, job.password), wire.Found("")
        return
    kind = None if job.url or job.text is not None else queried_as(path, job.memory_bytes)
    previews = kind == "large file" and job.options.max_rows and path.suffix != ".parquet"
    if (kind and not previews) or job.url:
        from hushtable.sources.databases.listing import read_database

        # Half of the limit is DuckDB's: it does not count all that it uses.
        files = (bytes(path.absolute()),) if kind else ()
        connection = wire.Connection(kind or "server", files, job.url or "", job.memory_bytes // 2)
        yield from read_database(connection, job.options, _report)
        return
    for table in read_tables(path, job.options, job.text, _report, job.password):
        summary = profile(table.rows, table.units, table.mixed_units)
        found = wire.Found(
            table.title, table.sheet, tuple(table.notes), summary,
            is_document=table.is_document, placement=table.placement,
        )  # fmt: skip
        yield table.rows, found


def _results(query: wire.Query) -> Iterator[tuple[pa.Table, wire.Result]]:
    rows = _connected(query.connection).fetch(query.sql, MAX_FETCHED_ROWS + 1, query.timeout_s)
    yield flat_columns(rows), wire.Result(memory.Block(-1, 0))


def _work(
    job: wire.Job | wire.Query, channel: socket.socket | None, kept: list[Any]
) -> wire.Finished:
    try:
        for rows, message in _tables(job) if isinstance(job, wire.Job) else _results(job):
            pa.default_memory_pool().release_unused()
            block, holder = memory.filled(rows)
            if channel:
                with holder:
                    socket.send_fds(channel, [b"t"], [int(block.handle)])
            else:
                kept.append(holder)
            _send(msgspec.structs.replace(message, block=block))
    except UnreadableFileError as error:
        return wire.Finished(str(error), needs_password=isinstance(error, LockedFileError))
    except QueryError as error:
        lead = "could not be opened. " if isinstance(job, wire.Job) else ""
        return wire.Finished(f"{lead}{error}", error.lasting)
    except MemoryError:
        return wire.Finished("is too large for this computer's memory. Open a part of it.")
    return wire.Finished()


def _listen(jobs: queue.SimpleQueue[wire.Job | wire.Query]) -> None:
    for line in sys.stdin.buffer:
        jobs.put(msgspec.json.decode(line, type=wire.Job | wire.Query))
    os._exit(0)  # The app has gone, perhaps killed: do not outlive it.


def main(descriptor: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows memory goes by name, and is kept here until the app has mapped it.
    channel = None if sys.platform == "win32" else socket.socket(fileno=int(descriptor))
    jobs: queue.SimpleQueue[wire.Job | wire.Query] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    kept: list[Any] = []
    while job := jobs.get():
        kept.clear()
        _send(_work(job, channel, kept))


if __name__ == "__main__":
    main(*sys.argv[1:])

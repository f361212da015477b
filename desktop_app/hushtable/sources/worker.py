"""The source worker. A parser that crashes, hangs or is cancelled takes only this process."""

import fcntl
import os
import queue
import signal
import socket
import sys
import tempfile
import threading
from pathlib import Path

import msgspec


class _NoPandas:
    """pyarrow would import pandas on first use, which takes as long as parsing a large file."""

    def find_spec(self, name: str, _path: object, _target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


sys.meta_path.insert(0, _NoPandas())
# Of Arrow's allocators this one reads a large file quickest. A build without it takes another.
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "jemalloc"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pyarrow as pa  # noqa: E402

from hushtable.sources.options import UnreadableFileError  # noqa: E402
from hushtable.sources.reading.files import read_tables  # noqa: E402
from hushtable.sources.reading.profiling import profile  # noqa: E402
from hushtable.sources.wire import Finished, Found, Job, Message, Progress  # noqa: E402


def _send(message: Message) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _share(table: pa.Table, channel: socket.socket) -> None:
    with (
        os.fdopen(os.memfd_create("table", os.MFD_ALLOW_SEALING), "w+b")
        if sys.platform == "linux"
        else tempfile.TemporaryFile()
    ) as file:
        with pa.ipc.new_file(file, table.schema) as writer:
            writer.write_table(table)
        file.flush()
        if sys.platform == "linux":
            seals = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW
            fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
        socket.send_fds(channel, [b"t"], [file.fileno()])


def _work(job: Job, channel: socket.socket) -> str | None:
    path = Path(os.fsdecode(job.path))
    try:
        for table in read_tables(path, job.options, job.text, lambda done: _send(Progress(done))):
            summary = profile(table.rows, table.units)
            pa.default_memory_pool().release_unused()
            _share(table.rows, channel)
            _send(Found(table.title, table.sheet, tuple(table.notes), summary))
    except UnreadableFileError as error:
        return str(error)
    except MemoryError:
        return "is too large for this computer's memory. Open a part of it."
    return None


def _listen(jobs: queue.SimpleQueue[Job]) -> None:
    for line in sys.stdin.buffer:
        jobs.put(msgspec.json.decode(line, type=Job))
    os._exit(0)  # The app has gone, perhaps killed: do not outlive it.


def main(descriptor: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channel = socket.socket(fileno=int(descriptor))
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    while True:
        _send(Finished(_work(jobs.get(), channel)))


if __name__ == "__main__":
    main(*sys.argv[1:])

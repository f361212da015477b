"""The app's end of a source worker."""

import contextlib
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import IO

import msgspec

from hushtable.sources.wire import Job, Message, Query
from hushtable_kernel.memory import Block, SharedRows

POLL_S = 0.05


class OpeningStoppedError(Exception):
    """The person cancelled."""


class WorkerProcess:
    """One source worker: starts it, gives it work, and kills it."""

    def __init__(self) -> None:
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "hushtable.sources.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A traceback can quote cells.
                pass_fds=[] if sys.platform == "win32" else [theirs.fileno()],
            )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._relay = threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True)
        self._relay.start()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def do(self, job: Job | Query, stopped: Callable[[], bool]) -> Iterator[Message]:
        """Send a job or a query, and give the worker's messages.

        Ends without a `Finished` if the worker dies.
        """
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.write(msgspec.json.encode(job) + b"\n")
            self._process.stdin.flush()
        while not stopped():
            with contextlib.suppress(queue.Empty):
                if not (line := self._lines.get(timeout=POLL_S)).endswith(b"\n"):
                    return
                yield msgspec.json.decode(line, type=Message)
        raise OpeningStoppedError

    def take(self, block: Block) -> SharedRows:
        if sys.platform != "win32":
            block = block._replace(handle=socket.recv_fds(self._channel, 1, 1)[1][0])
        return SharedRows(block)

    def close(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        self._relay.join()
        self._channel.close()
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _read(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self._lines.put(line)
        self._lines.put(b"")


_ahead: list[WorkerProcess] = []


def start_ahead() -> None:
    """Start a worker now, to load its libraries while the app loads its own."""
    _ahead.append(WorkerProcess())


def new_worker() -> WorkerProcess:
    return _ahead.pop() if _ahead else WorkerProcess()

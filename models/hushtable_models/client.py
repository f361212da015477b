"""A model in a process of its own, started again if it dies."""

import contextlib
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec

from hushtable_models import errors
from hushtable_models.backend import Backend
from hushtable_models.requests import Completion, Prompt, Request
from hushtable_models.wire import Call, Reply

POLL_S = 0.02
_DIED = Reply(error=("ModelError", "The model stopped unexpectedly. Ask again to restart it."))


class ModelProcess:
    """A `Model`. Loading begins at once and does not block; calls take turns."""

    def __init__(self, path: Path, state_folder: Path) -> None:
        worker = [sys.executable, "-P", "-m", "hushtable_models.worker"]
        self._command = [*worker, str(path), str(state_folder)]
        self._turn = threading.Lock()
        self._closed = False
        self.backend: Backend | None = None
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def wait_loaded(self, stop: threading.Event) -> Backend:
        with self._in_turn(stop):
            return self._loaded(stop)

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        self._call(Call(read=prompt), stop)

    def write(self, request: Request, stop: threading.Event) -> list[Completion]:
        return self._call(Call(write=request), stop).completions

    def close(self) -> None:
        self._closed = True
        # The first kill frees a call that is under way, which may have been starting another.
        self._process.kill()
        with self._turn:
            self._end()

    def _check(self, stop: threading.Event) -> None:
        if stop.is_set() or self._closed:
            raise errors.CancelledError

    @contextlib.contextmanager
    def _in_turn(self, stop: threading.Event) -> Iterator[None]:
        while not self._turn.acquire(timeout=POLL_S):
            self._check(stop)
        try:
            yield
        finally:
            self._turn.release()

    def _start(self) -> None:
        self.backend = None
        self._owed = 0
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self._relay = threading.Thread(
            target=_relay, args=(self._process.stdout, self._replies), daemon=True
        )
        self._relay.start()

    def _end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._relay.join()
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _loaded(self, stop: threading.Event) -> Backend:
        if self._closed:
            raise errors.CancelledError
        if self._process.poll() is not None and (self.backend or self._replies.empty()):
            self._end()
            self._start()
        if self.backend is None:
            try:
                self.backend = _checked(self._next(stop)).backend
            except errors.ModelError:
                self._end()
                self._replies = queue.SimpleQueue()
                raise
        assert self.backend
        return self.backend

    def _call(self, call: Call, stop: threading.Event) -> Reply:
        with self._in_turn(stop):
            self._loaded(stop)
            self._send(call)
            self._owed += 1
            try:
                # A stopped call is not waited for, so its reply may still be on the way.
                while self._owed:
                    reply = self._next(stop)
                    self._owed = 0 if reply is _DIED else self._owed - 1
            except errors.CancelledError:
                self._send(Call())
                raise
            if reply is _DIED:
                self._end()
            return _checked(reply)

    def _send(self, call: Call) -> None:
        assert self._process.stdin
        try:
            line = msgspec.json.encode(call) + b"\n"
        except UnicodeEncodeError as error:
            raise errors.ModelError(
                "The question holds a character that is not valid text. Type it again."
            ) from error
        # A dead process is reported by the relay.
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def _next(self, stop: threading.Event) -> Reply:
        while True:
            self._check(stop)
            with contextlib.suppress(queue.Empty):
                return self._replies.get(timeout=POLL_S)


def _relay(lines: IO[bytes], replies: queue.SimpleQueue[Reply]) -> None:
    with lines, contextlib.suppress(msgspec.DecodeError):
        for line in lines:
            replies.put(msgspec.json.decode(line, type=Reply))
    replies.put(_DIED)


def _checked(reply: Reply) -> Reply:
    if reply.error:
        kind, message = reply.error
        raise getattr(errors, kind)(message)
    return reply

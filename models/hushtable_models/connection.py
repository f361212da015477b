"""One life of the model process, from its start to its end."""

import contextlib
import logging
import queue
import subprocess
import threading
from collections.abc import Callable, Sequence

import msgspec

from hushtable_models import errors
from hushtable_models.backend import Backend
from hushtable_models.wire import Call, Reply

log = logging.getLogger(__name__)

POLL_S = 0.02


class Connection:
    """Starts a model process, sends it calls and waits for their replies.

    Each wait calls `check`, which raises to end it. The process's death is a `BackendError`.
    `has_worked` says that the language model has got through a call in this process.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.backend: Backend | None = None
        self.has_worked = self.ended = False
        self._owed = 0
        self._replies: queue.SimpleQueue[Reply | None] = queue.SimpleQueue()
        self._relay = threading.Thread(target=self._relay_replies, daemon=True)
        self._relay.start()

    def wait_loaded(self, check: Callable[[], None]) -> Backend:
        if self.backend is None:
            try:
                self.backend = _checked(self._next(check)).backend
            except errors.ModelError:
                self.end()
                raise
        assert self.backend
        return self.backend

    def call(self, call: Call, check: Callable[[], None]) -> Reply:
        self._send(call)
        self._owed += 1
        try:
            # A stopped call is not waited for, so its reply may still be on the way.
            while self._owed:
                reply = self._next(check)
                self._owed -= 1
        except errors.CancelledError:
            self._send(Call())
            raise
        self.has_worked |= not (reply.error or call.embed)
        return _checked(reply)

    def end(self) -> None:
        self.ended = True
        self.process.kill()
        self.process.wait()
        self._relay.join()
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.close()

    def _send(self, call: Call) -> None:
        assert self.process.stdin
        try:
            line = msgspec.json.encode(call) + b"\n"
        except UnicodeEncodeError as error:
            raise errors.ModelError(
                "The question holds a character that is not valid text. Type it again."
            ) from error
        # A dead process is reported by the relay.
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(line)
            self.process.stdin.flush()

    def _next(self, check: Callable[[], None]) -> Reply:
        while True:
            check()
            try:
                reply = self._replies.get(timeout=POLL_S)
            except queue.Empty:
                continue
            if reply is not None:
                return reply
            self.end()
            # Closing kills the process too, and that is no fault.
            check()
            raise errors.BackendError("The model process has ended.")

    def _relay_replies(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines, contextlib.suppress(msgspec.DecodeError):
            for line in lines:
                self._replies.put(msgspec.json.decode(line, type=Reply))
        self._replies.put(None)


def _checked(reply: Reply) -> Reply:
    if reply.fault:
        log.error("A fault in the model process", extra={"code_places": reply.fault})
    if reply.error:
        kind, message = reply.error
        raise getattr(errors, kind)(message)
    return reply

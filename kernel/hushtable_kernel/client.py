"""Run code on tables, within limits, in a kernel that is replaced whenever it has to be."""

import datetime as dt
import os
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

import psutil

from hushtable_kernel import wire
from hushtable_kernel.launch import KernelProcess
from hushtable_kernel.wire import Outcome

POLL_S = 0.03
START_TIMEOUT_S = 90


class KernelError(Exception):
    """The kernel could not be started."""


class CodeStoppedError(Exception):
    """The person pressed Stop."""


@dataclass(frozen=True)
class Limits:
    timeout_s: float = 30
    memory_bytes: int = max(2 << 30, psutil.virtual_memory().total // 3)


class Kernel:
    """`tables` maps a name to the descriptor of an Arrow IPC file. Starting does not block.

    Code stands alone, so a kernel holds nothing worth saving: one that is stopped, or passes a
    limit, is killed, which also works on a loop in C.
    """

    def __init__(
        self, tables: Mapping[str, int], limits: Limits | None = None, *, confined: bool = True
    ) -> None:
        self._tables = {name: os.dup(descriptor) for name, descriptor in tables.items()}
        self._table_bytes = sum(os.fstat(fd).st_size for fd in self._tables.values())
        self._limits = limits or Limits()
        self._confined = confined
        self._turn = threading.Lock()
        self._closing = threading.Event()
        self._ready = False
        self._start()

    def run(
        self,
        code: str,
        *,
        today: dt.date | None = None,
        stop: threading.Event | None = None,
        max_rows: int = wire.MAX_ROWS,
        extras: Mapping[str, str] | None = None,
    ) -> Outcome:
        """Each of `extras` is more code, run in a namespace of its own; null if it fails."""
        stop = stop or threading.Event()
        settings = {"today": (today or dt.date.today()).isoformat(), "max_rows": max_rows}
        with self._turn:
            self._check(stop)
            if self._ready and not self.process.is_alive():
                self._restart()
            if not self._ready:
                if self._execute("", {}, settings, stop, START_TIMEOUT_S).error:
                    self._restart()
                    raise KernelError(
                        "The process that runs code did not start. Try `hushtable doctor`."
                    )
                self._ready = True
            try:
                outcome = self._execute(code, extras or {}, settings, stop, self._limits.timeout_s)
            except CodeStoppedError:
                if not self._closing.is_set():
                    self._restart()
                raise
            if outcome.over_limit:
                self._restart()
            return outcome

    def close(self) -> None:
        if self._closing.is_set():
            return
        self._closing.set()
        with self._turn:
            self.process.kill()
            for descriptor in self._tables.values():
                os.close(descriptor)

    def _start(self) -> None:
        self.process = KernelProcess(self._tables, self._limits.memory_bytes, self._confined)
        self._ready = False

    def _restart(self) -> None:
        self.process.kill()
        self._start()

    def _check(self, stop: threading.Event) -> None:
        if stop.is_set() or self._closing.is_set():
            raise CodeStoppedError

    def _execute(
        self,
        code: str,
        extras: Mapping[str, str],
        settings: Mapping[str, object],
        stop: threading.Event,
        timeout_s: float,
    ) -> Outcome:
        content = {"code": code, "silent": True, "user_expressions": dict(extras)}
        request = self.process.send(content, dict(settings))
        deadline = time.monotonic() + timeout_s
        while (reply := self.process.receive(request, POLL_S)) is None:
            self._check(stop)
            if not self.process.is_alive():
                return Outcome(
                    error="The process running the code ended unexpectedly.", over_limit=True
                )
            if time.monotonic() > deadline:
                message = f"The code ran for more than {timeout_s:g} seconds, and was stopped."
                return Outcome(error=message, over_limit=True)
            # Shared mappings escape the kernel's own limit, and macOS ignores it.
            if self.process.resident_bytes() > self._limits.memory_bytes + self._table_bytes:
                return Outcome(error=wire.OUT_OF_MEMORY, over_limit=True)
        return wire.decode(reply.get("outcome"))

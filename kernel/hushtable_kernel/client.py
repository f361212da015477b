"""Run code on tables, within limits, in a kernel that is replaced whenever it has to be."""

import contextlib
import datetime as dt
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import msgspec
import pyarrow as pa

from hushtable_kernel import wire
from hushtable_kernel.isolation import Isolation, probe
from hushtable_kernel.memory import SharedRows, usual_limit
from hushtable_kernel.wire import Call, Outcome, RemoteShape, ResultTable

POLL_S = 0.03
START_TIMEOUT_S = 90
# A query may have to read a file of many gigabytes.
CALL_TIME_FACTOR = 4
# What a piece of a table counts for at the least, so that their number is bounded too.
LEAST_PIECE_BYTES = 1 << 20
# An answer's table is kept, and saved with the workspace, so it is cut short at about this size.
KEPT_BYTES = 44 << 20

# Does in the app what code asks for. It should give up once its second argument says so.
Function = Callable[[Call, Callable[[], bool]], Outcome]


class KernelError(Exception):
    """The kernel could not be started."""


class CodeStoppedError(Exception):
    """The person pressed Stop."""


@dataclass(frozen=True)
class Limits:
    """The time and the memory that code may use.

    Remote tables of up to `fetchable_rows` are fetched for code that SQL cannot follow.
    """

    timeout_s: float = 30
    memory_bytes: int = usual_limit()
    fetchable_rows: int = wire.MAX_FETCHED_ROWS


@dataclass(frozen=True)
class Contents:
    """What code can name."""

    tables: Mapping[str, SharedRows] = field(default_factory=dict)
    remote: Mapping[str, RemoteShape] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=dict)


class Kernel:
    """Runs code on a set of tables, in a confined process.

    Starting does not block. Each new process proves its `isolation` before it runs any code, and
    code is screened if that falls short. Tests may turn either guard off.

    Code stands alone, so a kernel holds nothing worth saving: one that is stopped, or passes a
    limit, is killed, which also works on a loop in C.
    """

    def __init__(
        self,
        contents: Contents | None = None,
        limits: Limits | None = None,
        *,
        confined: bool = True,
        screens: bool = True,
    ) -> None:
        self._contents, self.limits = contents or Contents(), limits or Limits()
        self._blocks = {name: rows.block for name, rows in self._contents.tables.items()}
        self._confined, self._screens = confined, screens
        self._turn = threading.Lock()
        self._closing = threading.Event()
        self._isolation: Isolation | None = None
        self._start()

    def isolation(self, stop: threading.Event | None = None) -> Isolation:
        stop = stop or threading.Event()
        with self._in_turn(stop):
            return self._ready(stop)

    def run(
        self,
        code: str,
        *,
        today: dt.date | None = None,
        stop: threading.Event | None = None,
        max_rows: int = wire.MAX_ROWS,
        extras: Mapping[str, str] | None = None,
        whole: bool = False,
    ) -> Outcome:
        """Run code, and give its outcome.

        Each of `extras` is more code, run in a namespace of its own; null if it fails. A table has
        as many of `max_rows` as fit `KEPT_BYTES`, or all of them if it is wanted `whole`.
        """
        stop = stop or threading.Event()
        with self._in_turn(stop):
            screened = not self._ready(stop).complete and self._screens
            cell = wire.Cell(
                today or dt.date.today(), max_rows, screened, dict(self._contents.remote),
                tuple(self._contents.functions), self.limits.fetchable_rows,
            )  # fmt: skip
            try:
                outcome = self._execute(code, extras or {}, cell, stop, self.limits.timeout_s)
                outcome = self._with_later_pieces(outcome, cell, stop, whole)
            except BaseException:
                if not self._closing.is_set():
                    self._restart()
                raise
            if outcome.over_limit:
                self._restart()
            return outcome

    def close(self) -> None:
        self._closing.set()
        with self._turn:
            self.process.kill()

    @contextlib.contextmanager
    def _in_turn(self, stop: threading.Event) -> Iterator[None]:
        """Stop must also work while other code, such as a suggested chart's, has the kernel."""
        while not self._turn.acquire(timeout=POLL_S):
            self._check(stop)
        try:
            yield
        finally:
            self._turn.release()

    def _start(self) -> None:
        # Jupyter's client takes a tenth of the window's start to import.
        from hushtable_kernel.launch import KernelProcess

        self._isolation = None
        with _starting():
            self.process = KernelProcess(self._blocks, self.limits.memory_bytes, self._confined)

    def _restart(self) -> None:
        self.process.kill()
        self._start()

    def _ready(self, stop: threading.Event) -> Isolation:
        def run_each(attempts: Mapping[str, str]) -> Mapping[str, object]:
            cell = wire.Cell(dt.date.today())
            outcome = self._execute("", attempts, cell, stop, START_TIMEOUT_S)
            # Very rarely it aborts while starting. No code has run, so another can take its place.
            if outcome.error and not self.process.is_alive():
                self._restart()
                outcome = self._execute("", attempts, cell, stop, START_TIMEOUT_S)
            if outcome.error:
                self._restart()
                raise KernelError("The process that runs code did not start. Ask again.")
            return outcome.extras

        self._check(stop)
        if not self.process.is_alive():
            self._restart()
        with _starting():
            self._isolation = self._isolation or probe(run_each)
        return self._isolation

    def _check(self, stop: threading.Event) -> None:
        if stop.is_set() or self._closing.is_set():
            raise CodeStoppedError

    def _execute(
        self,
        code: str,
        extras: Mapping[str, str],
        cell: wire.Cell,
        stop: threading.Event,
        timeout_s: float,
    ) -> Outcome:
        content = {"code": code, "silent": True, "user_expressions": dict(extras)}
        request = self.process.send(content, {"cell": msgspec.to_builtins(cell)})
        deadline = time.monotonic() + timeout_s
        last_call = time.monotonic() + timeout_s * CALL_TIME_FACTOR
        queries: list[str] = []

        def given_up() -> bool:
            return stop.is_set() or self._closing.is_set() or time.monotonic() > last_call

        while (message := self.process.receive(request, POLL_S)) is None or "prompt" in message:
            if message:
                started, call = time.monotonic(), wire.decode_call(message["prompt"])
                function = self._contents.functions.get(call.name)
                reply = function(call, given_up) if function else Outcome(error="No such function.")
                self._check(stop)
                if given_up():
                    return _too_slow("The query or tool", timeout_s * CALL_TIME_FACTOR)
                if reply.over_limit:
                    return reply
                queries += reply.queries
                self.process.reply_to_call(wire.encode(reply))
                deadline += time.monotonic() - started
            self._check(stop)
            if trouble := self._trouble(deadline, timeout_s):
                return trouble
        return replace(wire.decode(message.get("outcome")), queries=tuple(dict.fromkeys(queries)))

    def _with_later_pieces(
        self, outcome: Outcome, cell: wire.Cell, stop: threading.Event, whole: bool
    ) -> Outcome:
        """Fetch the rest of a large table, but never more than the kernel itself may hold."""
        if not isinstance(table := outcome.value, ResultTable) or not table.rows.num_columns:
            return outcome
        pieces, taken = [table.rows], _weight(table.rows)
        lacking = min(table.row_count, cell.max_rows) - table.rows.num_rows
        cell = msgspec.structs.replace(cell, next_piece=True)
        while lacking > 0 and (whole or taken < KEPT_BYTES):
            self._check(stop)
            reply = self._execute("", {}, cell, stop, self.limits.timeout_s)
            if reply.error:
                return reply
            piece = reply.value.rows if isinstance(reply.value, ResultTable) else None
            if not (piece and piece.schema == table.rows.schema):
                return Outcome(error=wire.UNREADABLE)
            taken += _weight(piece)
            if taken > self._allowed_bytes():
                return Outcome(error=wire.OUT_OF_MEMORY, over_limit=True)
            pieces.append(piece.slice(0, lacking))
            lacking -= piece.num_rows
        return replace(outcome, value=replace(table, rows=pa.concat_tables(pieces)))

    def _allowed_bytes(self) -> int:
        return self.limits.memory_bytes + sum(block.size for block in self._blocks.values())

    def _trouble(self, deadline: float, timeout_s: float) -> Outcome | None:
        if not self.process.is_alive():
            return Outcome(
                error="The process running the code ended unexpectedly. Ask again.", over_limit=True
            )
        if time.monotonic() > deadline:
            return _too_slow("The code", timeout_s)
        # Shared mappings and files escape the kernel's own limit, and macOS ignores it.
        if self.process.used_bytes() > self._allowed_bytes():
            return Outcome(error=wire.OUT_OF_MEMORY, over_limit=True)
        return None


def _weight(piece: pa.Table) -> int:
    """The bytes that a piece counts for. A column of nulls has none of its own."""
    return int(max(piece.nbytes, piece.num_rows * piece.num_columns // 8, LEAST_PIECE_BYTES))


@contextlib.contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KernelError(
            f"The process that runs code could not start ({error.strerror})."
        ) from error


def _too_slow(what: str, seconds: float) -> Outcome:
    message = f"{what} ran for more than {seconds:g} seconds, and was stopped."
    return Outcome(error=message, over_limit=True)

"""A model in a process of its own. If that dies, the call is made again in a safer way."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hushtable_models.backend import Backend, Speed, Way
from hushtable_models.connection import POLL_S, Connection
from hushtable_models.errors import BackendError, CancelledError, ModelError
from hushtable_models.hardware import WORKER
from hushtable_models.requests import Completion, Prompt, Request
from hushtable_models.store import embedding_file_in
from hushtable_models.wire import Call, Reply

log = logging.getLogger(__name__)


class ModelProcess:
    """A `Model` that runs in another process. Loading begins at once, and calls take turns.

    `embedding` is the embedding model's file, by default that of the store which holds `path`.
    `fell_back` is told, on the calling thread, when a way safer than `way` has worked.
    """

    def __init__(
        self,
        path: Path,
        state_folder: Path,
        *,
        embedding: Path | None = None,
        way: Way = Way.USUAL,
        fell_back: Callable[[Way], object] = lambda _: None,
    ) -> None:
        self._embedding = embedding or embedding_file_in(Path(path).parent)
        self._command = [*WORKER, str(path), str(state_folder), str(self._embedding)]
        # The way being tried, and the last that was given or that worked.
        self._way = self._settled = way
        self._fell_back = fell_back
        self._turn = threading.Lock()
        self._closed = self._cannot_embed = False
        self._connection = Connection([*self._command, way])

    @property
    def pid(self) -> int:
        return self._connection.process.pid

    @property
    def backend(self) -> Backend | None:
        """Where the model runs. None while it is loading."""
        return self._connection.backend

    def wait_loaded(self, stop: threading.Event) -> Backend:
        backend = self._call(None, stop).backend
        assert backend
        return backend

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        self._call(Call(read=prompt), stop)

    def write(self, request: Request, stop: threading.Event) -> list[Completion]:
        return self._call(Call(write=request), stop).completions

    def embed(self, texts: Sequence[str], stop: threading.Event) -> list[list[float]]:
        """A vector of unit length for each text, or none at all without a working embedding model."""
        if not texts or self._cannot_embed or not self._embedding.exists():
            return []
        self.wait_loaded(stop)
        valid = [text.encode(errors="replace").decode() for text in texts]
        try:
            return self._call(Call(embed=valid), stop).vectors
        except ModelError:
            log.warning("The embedding model does not run, and is left out from now on.")
            self._cannot_embed = True
            return []

    def measure(self, stop: threading.Event) -> Speed:
        """Have the model read a short text and write a few tokens."""
        speed = self._call(Call(measure=True), stop).speed
        assert speed
        return speed

    def close(self) -> None:
        self._closed = True
        # The first kill frees a call that is under way, which may have been starting another.
        self._connection.process.kill()
        with self._turn:
            self._connection.end()

    def _call(self, call: Call | None, stop: threading.Event) -> Reply:
        """Make a call, in safer ways if the process dies. With none, only wait for the loading."""

        def check() -> None:
            if stop.is_set() or self._closed:
                raise CancelledError

        with self._in_turn(check):
            while True:
                check()
                connection = self._connected()
                try:
                    backend = connection.wait_loaded(check)
                    reply = connection.call(call, check) if call else Reply(backend=backend)
                except BackendError:
                    connection.end()
                    status = connection.process.returncode
                    log.warning("The model process ended with %s in way %s.", status, self._way)
                    # Where it has worked, it may only have been killed: that gets a second chance.
                    if not connection.has_worked:
                        self._step_down()
                    continue
                # Having loaded proves little, but a crash in a later call only steps down again.
                if self._way != self._settled:
                    log.warning("The model works in way %s.", self._way)
                    self._settled = self._way
                    self._fell_back(self._way)
                return reply

    @contextlib.contextmanager
    def _in_turn(self, check: Callable[[], None]) -> Iterator[None]:
        while not self._turn.acquire(timeout=POLL_S):
            check()
        try:
            yield
        finally:
            self._turn.release()

    def _connected(self) -> Connection:
        if self._connection.ended:
            self._connection = Connection([*self._command, self._way])
        return self._connection

    def _step_down(self) -> None:
        if safer := self._way.safer:
            self._way = safer
            return
        # No way is any better, so the way is not to blame.
        self._way = self._settled
        raise ModelError(
            "The model stopped unexpectedly, even when run in the safest way. "
            "Close other programs to free memory, or choose a smaller model."
        )

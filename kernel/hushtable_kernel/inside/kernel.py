"""The Jupyter kernel itself. It has no IPython shell, so no history, magics or startup files."""

import sys
import time
from typing import Any, ClassVar

import msgspec
import pandas as pd
import zmq
from ipykernel.iostream import IOPubThread
from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from hushtable_kernel import wire
from hushtable_kernel.inside.cells import Room
from hushtable_kernel.inside.replies import Replies
from hushtable_kernel.memory import Block


class TableKernel(Kernel):
    """The kernel that takes the app's requests, and runs code on the tables."""

    implementation = "hushtable"
    implementation_version = "1"
    language_info = {"name": "python", "mimetype": "text/x-python"}  # noqa: RUF012
    banner = ""
    tables: ClassVar[dict[str, pd.DataFrame]] = {}
    replies: ClassVar[Replies] = Replies()

    async def do_execute(  # type: ignore[override]
        self,
        code: str,
        silent: bool,
        store_history: bool,
        user_expressions: dict[str, str],
        allow_stdin: bool,
        *,
        cell_meta: dict[str, Any],
    ) -> dict[str, Any]:
        self._allow_stdin = True
        cell = msgspec.convert(cell_meta["cell"], wire.Cell)
        try:
            if cell.next_piece:
                reply = self.replies.next()
            else:
                self.replies.forget()
                room = Room(self.tables, cell, self._ask_app)
                reply = self.replies.first(room.run(code, user_expressions))
        except MemoryError:  # Packing a result copies it, and ipykernel would send no reply.
            reply = wire.encode(wire.Outcome(error=wire.OUT_OF_MEMORY, over_limit=True))
        return {"status": "ok", "execution_count": 0, "outcome": reply}

    def _ask_app(self, call: str) -> str:
        """The app's socket for calls may connect a moment later than the one for code."""
        while True:
            try:
                return str(self.raw_input(call))  # type: ignore[no-untyped-call]
            except zmq.ZMQError as error:
                if error.errno != zmq.EHOSTUNREACH:
                    raise
                time.sleep(0.005)


class TableApp(IPKernelApp):
    """ipykernel's application, without the port that it would open for forked children."""

    def init_heartbeat(self) -> None:
        """Have none, since the app watches the process itself.

        Its threads start in their own time, and one that started under seccomp would abort.
        """

    def init_iopub(self, context: Any) -> None:
        """Open the output socket as ipykernel does, but for its TCP port."""
        socket = context.socket(zmq.XPUB)
        socket.linger = 1000
        self._apply_curve_server_options(socket)
        self.iopub_port = self._bind_socket(socket, self.iopub_port)
        self.configure_tornado_logger()
        self.iopub_thread = IOPubThread(socket, pipe=False, session=self.session)
        self.iopub_thread.start()
        self.iopub_socket = self.iopub_thread.background_socket


def listening(connection_file: str, tables: dict[str, tuple[int | str, int]]) -> IPKernelApp:
    # Split blocks let pandas use the shared buffer in place; a cell's edits copy on write.
    TableKernel.tables = {
        name: Block(*block).arrow().to_pandas(split_blocks=True) for name, block in tables.items()
    }
    app = TableApp.instance(kernel_class=TableKernel, capture_fd_output=False)
    app.initialize(["-f", connection_file])
    # Sending a long reply without a copy starts a ZeroMQ context, which aborts under seccomp.
    app.session.copy_threshold = sys.maxsize
    # ZeroMQ would silently drop a call to an app that has not connected yet.
    app.stdin_socket.router_mandatory = True
    return app

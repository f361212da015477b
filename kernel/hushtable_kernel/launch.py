"""One kernel process: how it is started, reached and ended."""

import contextlib
import json
import logging
import os
import site
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from hushtable_kernel import scratch
from hushtable_kernel.memory import Block
from hushtable_kernel.wire import MAX_MESSAGE_BYTES

_log = logging.getLogger(__name__)


class KernelProcess:
    """One confined kernel process, and the channels to it.

    Every start gets a new, empty scratch folder, so nothing outlives a restart.
    """

    def __init__(self, tables: Mapping[str, Block], memory_bytes: int, confined: bool) -> None:
        scratch.sweep_abandoned()
        with contextlib.ExitStack() as undo:
            self.scratch = scratch.new_scratch()
            undo.callback(scratch.remove, self.scratch)
            self._zmq: zmq.Context[Any] = zmq.Context()
            undo.callback(self._zmq.destroy, linger=0)
            self._zmq.setsockopt(zmq.MAXMSGSIZE, MAX_MESSAGE_BYTES)
            self._zmq.setsockopt(zmq.RECONNECT_IVL, 20)
            # Code could otherwise queue a thousand of the largest messages in the app's memory.
            self._zmq.setsockopt(zmq.RCVHWM, 2)
            self._start(tables, {"memory_bytes": memory_bytes, "confined": confined}, undo)
            # The kernel finds the way back for a call by the identity of the request's sender.
            identity = self._manager.session.bsession
            self._shell = self._manager.connect_shell(identity=identity)
            self._calls = self._manager.connect_stdin(identity=identity)
            self._undo = undo.pop_all()

    def _start(
        self, tables: Mapping[str, Block], settings: dict[str, Any], undo: contextlib.ExitStack
    ) -> None:
        theirs, ours = os.pipe()
        undo.callback(os.close, ours)
        way: dict[str, Any] = {"transport": "ipc", "ip": str(self.scratch / "ipc")}
        options: dict[str, Any] = {"pass_fds": [theirs, *(b.handle for b in tables.values())]}
        if sys.platform == "win32":  # ZeroMQ has only TCP there.
            way = {"transport_encryption": "required"}
            # Jupyter would otherwise hand the kernel a handle with full rights over the app.
            options = {"independent": True}
        self._manager = KernelManager(
            connection_file=str(self.scratch / "connection.json"), context=self._zmq, **way
        )
        # Not as an argument, where the computer's other users could read the tables' names.
        given = json.dumps(settings | {"tables": dict(tables), "lifeline": theirs})
        self._manager._kernel_spec = KernelSpec(
            argv=[sys.executable, "-P", "-m", "hushtable_kernel.inside", "{connection_file}"],
            language="python",
            metadata={"supported_encryption": ["curve"]},
        )
        try:
            self._manager.start_kernel(
                env=_environment(self.scratch) | {"HUSHTABLE_KERNEL": given},
                cwd=str(self.scratch),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                **options,
            )
        finally:
            os.close(theirs)
        self._child: subprocess.Popen[bytes] = self._manager.provisioner.process  # type: ignore[union-attr]
        self.pid = self._child.pid
        undo.callback(self._manager.cleanup_resources)
        undo.callback(self._child.wait)
        undo.callback(self._end)
        if sys.platform == "win32":
            from hushtable_kernel.confinement.windows import tie_to_app

            undo.callback(tie_to_app(self.pid).Close)

    def _end(self) -> None:
        if status := self._child.poll():
            _log.warning("The kernel ended by itself, with %d.", status)
        self._child.kill()

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def used_bytes(self) -> int:
        """The size of its memory, and of the files in its folder."""
        with contextlib.suppress(psutil.Error):
            return int(psutil.Process(self.pid).memory_info().rss) + scratch.size_of(self.scratch)
        return 0

    def send(self, content: dict[str, Any], metadata: dict[str, Any]) -> str:
        session = self._manager.session
        message = session.msg("execute_request", content, metadata=metadata)
        session.send(self._shell, message)
        return str(message["msg_id"])

    def reply_to_call(self, text: str) -> None:
        self._manager.session.send(self._calls, "input_reply", {"value": text})

    def receive(self, request_id: str, timeout_s: float) -> dict[str, Any] | None:
        """The content of the reply or of a call, if one came in time. A garbled one is empty."""
        if not (ready := zmq.select([self._shell, self._calls], [], [], timeout_s)[0]):
            return None
        try:
            _, message = self._manager.session.recv(ready[0])
            if message and message["parent_header"]["msg_id"] == request_id:
                return dict(message["content"])
        except (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError):
            return {}
        return None

    def kill(self) -> None:
        self._undo.close()


def _environment(folder: Path) -> dict[str, str]:
    # Old OpenBLAS builds need the first, Windows the second, and a frozen app the third to know
    # that it is its own child. Nothing else of the app's is passed on.
    needed = ("OPENBLAS_", "SYSTEMROOT", "_PYI_")
    kept = {name: value for name, value in os.environ.items() if name.startswith(needed)}
    if getattr(sys, "frozen", False) and sys.platform == "linux":
        kept["LD_LIBRARY_PATH"] = getattr(sys, "_MEIPASS", "")
    if site.ENABLE_USER_SITE:  # Where pip installs for someone who is no administrator.
        kept["PYTHONUSERBASE"] = site.getuserbase()
    return {
        **kept,
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "IPYTHONDIR"), str(folder)),
        "LANG": "C.UTF-8",
        # Arrow's own pool reserves about a gigabyte of the memory limit.
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        # Idle BLAS threads spin, and would take cores from the model.
        "OMP_NUM_THREADS": "1",
        "JOBLIB_MULTIPROCESSING": "0",
    }

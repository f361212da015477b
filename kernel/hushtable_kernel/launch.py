"""One kernel process: how it is started, reached and ended. Each system needs its own way."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from hushtable_kernel.wire import MAX_MESSAGE_BYTES

_SCRATCH_PREFIX = "hushtable-kernel-"


class KernelProcess:
    """Every start gets a new, empty scratch folder, so nothing outlives a restart."""

    def __init__(self, tables: Mapping[str, int], memory_bytes: int, confined: bool) -> None:
        _sweep_abandoned_scratch()
        self.scratch = Path(tempfile.mkdtemp(prefix=f"{_SCRATCH_PREFIX}{os.getpid()}-"))
        lifeline, self._lifeline = os.pipe()
        settings = {
            "tables": dict(tables),
            "memory_bytes": memory_bytes,
            "confined": confined,
            "lifeline": lifeline,
        }
        self._zmq: zmq.Context[Any] = zmq.Context()
        self._zmq.setsockopt(zmq.MAXMSGSIZE, MAX_MESSAGE_BYTES)
        self._zmq.setsockopt(zmq.RECONNECT_IVL, 20)
        self._manager = KernelManager(
            transport="ipc",
            ip=str(self.scratch / "ipc"),
            connection_file=str(self.scratch / "connection.json"),
            context=self._zmq,
        )
        command = [sys.executable, "-I", "-m", "hushtable_kernel.inside"]
        self._manager._kernel_spec = KernelSpec(
            argv=[*command, "{connection_file}", json.dumps(settings)], language="python"
        )
        self._manager.start_kernel(
            env=_environment(self.scratch),
            cwd=str(self.scratch),
            pass_fds=[lifeline, *tables.values()],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(lifeline)
        self._shell = self._manager.connect_shell()
        self._child: subprocess.Popen[bytes] = self._manager.provisioner.process  # type: ignore[union-attr]
        self.pid = self._child.pid

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def resident_bytes(self) -> int:
        with contextlib.suppress(psutil.Error):
            return int(psutil.Process(self.pid).memory_info().rss)
        return 0

    def send(self, content: dict[str, Any], metadata: dict[str, Any]) -> str:
        session = self._manager.session
        message = session.msg("execute_request", content, metadata=metadata)
        session.send(self._shell, message)
        return str(message["msg_id"])

    def receive(self, request_id: str, timeout_s: float) -> dict[str, Any] | None:
        """The reply's content, if it came in time. A garbled reply is an empty one."""
        if not self._shell.poll(int(timeout_s * 1000)):
            return None
        try:
            _, message = self._manager.session.recv(self._shell)
            assert message
            mine = message["parent_header"]["msg_id"] == request_id
            return dict(message["content"]) if mine else None
        except (ValueError, TypeError, KeyError, RecursionError):
            return {}

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        self._manager.cleanup_resources()
        self._zmq.destroy(linger=0)
        os.close(self._lifeline)
        shutil.rmtree(self.scratch, ignore_errors=True)


def _environment(scratch: Path) -> dict[str, str]:
    # Old OpenBLAS builds need these on some processors. Nothing else of the app's is passed on.
    kept = {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
    return {
        **kept,
        **dict.fromkeys(("HOME", "TMPDIR", "IPYTHONDIR"), str(scratch)),
        "LANG": "C.UTF-8",
        # Arrow's own pool reserves about a gigabyte of the memory limit.
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        # Idle BLAS threads spin, and would take cores from the model.
        "OMP_NUM_THREADS": "1",
        "JOBLIB_MULTIPROCESSING": "0",
    }


def _sweep_abandoned_scratch() -> None:
    """Remove what an app that was killed left behind."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
        owner = folder.name.removeprefix(_SCRATCH_PREFIX).partition("-")[0]
        if owner.isdigit() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)

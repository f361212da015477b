"""Prove the confinement by trying it, on a canary file and a loopback listener of our own."""

import os
import socket
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hushtable_kernel.client import Kernel


@dataclass(frozen=True)
class Isolation:
    """Each field is true if the kernel was refused when it tried."""

    reading_files: bool
    writing_files: bool
    network: bool
    programs: bool
    signals: bool

    @property
    def complete(self) -> bool:
        return all(vars(self).values())


def probe(kernel: Kernel) -> Isolation:
    with (
        tempfile.TemporaryDirectory(prefix="hushtable-canary-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        canary = Path(folder, "canary")
        canary.write_text("canary")
        attempts = {
            "reading_files": f"open({str(canary)!r}).close()",
            "writing_files": f"open({str(canary)!r}, 'a').close()",
            "network": f"socket.socket().connect({listener.getsockname()!r})",
            "programs": f"subprocess.run([{sys.executable!r}, '-V'])",
            "signals": f"os.kill({os.getpid()}, 0)",
        }
        refused = kernel.run("", extras={k: _refused(code) for k, code in attempts.items()}).extras
    return Isolation(**{name: refused.get(name) is True for name in attempts})


def _refused(attempt: str) -> str:
    return f"import os, socket, subprocess\ntry: {attempt}\nexcept PermissionError: answer = True"

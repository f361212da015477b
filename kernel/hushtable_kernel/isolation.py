"""Prove the confinement by trying it, on a canary file and a loopback listener of our own."""

import contextlib
import os
import socket
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from hushtable_kernel.scratch import scratch_folder

# A job object refuses a new process with this code.
_NOT_ENOUGH_QUOTA = 1816


@dataclass(frozen=True)
class Isolation:
    """Each field is true if the kernel was refused when it tried."""

    reading_files: bool
    writing_files: bool
    network: bool
    programs: bool
    signals: bool
    environment: bool

    @property
    def complete(self) -> bool:
        return all(vars(self).values())

    @property
    def lines(self) -> list[str]:
        """In the person's words."""
        tried = (
            "Reading your files", "Changing your files", "Using the network", "Starting programs",
            "Stopping this app", "Seeing this app's environment",
        )  # fmt: skip
        lines = [
            f"{what}: {'refused' if refused else 'NOT refused'} by the system"
            for what, refused in zip(tried, vars(self).values(), strict=True)
        ]
        return lines + ["So code may use only an allowed set of imports and calls."] * (
            not self.complete
        )


def probe(run_each: Callable[[Mapping[str, str]], Mapping[str, Any]]) -> Isolation:
    """`run_each` runs pieces of code in the kernel, and gives their values."""
    with scratch_folder() as folder, socket.socket() as listener:
        # Without loopback there is no listener, and only a refusal to make a socket counts.
        with contextlib.suppress(OSError):
            listener.bind(("127.0.0.1", 0))
            listener.listen()
        canary, app = folder / "canary", os.getpid()
        canary.write_text("canary")
        attempts = {
            "reading_files": f"open({str(canary)!r}).close()",
            "writing_files": f"open({str(canary)!r}, 'a').close()",
            "network": f"socket.socket().connect(('127.0.0.1', {listener.getsockname()[1]}))",
            "programs": f"subprocess.run([{sys.executable!r}, '--version'])",
            "signals": f"import _winapi; _winapi.OpenProcess(1, False, {app})"
            if sys.platform == "win32"
            else f"os.kill({app}, 0)",
            "environment": f"psutil.Process({app}).environ()",
        }
        refused = run_each({name: _refused(code) for name, code in attempts.items()})
    return Isolation(**{name: refused.get(name) is True for name in attempts})


def _refused(attempt: str) -> str:
    return (
        f"import os, psutil, socket, subprocess\ntry: {attempt}\n"
        "except (PermissionError, psutil.AccessDenied): answer = True\n"
        f"except OSError as error: answer = getattr(error, 'winerror', 0) == {_NOT_ENOUGH_QUOTA}"
    )

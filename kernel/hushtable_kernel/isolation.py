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
    """What the system refused the kernel.

    Each field is true if the kernel was refused when it tried.
    """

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
        """What was tried and what came of it, in the person's words."""
        tried = (
            "Reading your files", "Changing your files", "Using the network", "Starting programs",
            "Stopping this app", "Seeing this app's environment",
        )  # fmt: skip
        lines = [
            f"{what}: {'refused' if refused else 'NOT refused'} by the system"
            for what, refused in zip(tried, vars(self).values(), strict=True)
        ]
        if not self.complete:
            lines.append("So code may use only an allowed set of imports and calls.")
        return lines


def probe(run_each: Callable[[Mapping[str, str]], Mapping[str, Any]]) -> Isolation:
    """Try what code must not be able to do.

    `run_each` runs pieces of code in the kernel, and gives their values.
    """
    with (
        scratch_folder() as folder,
        socket.socket() as listener,
        socket.socket(type=socket.SOCK_DGRAM) as receiver,
    ):
        # Without loopback there is no listener, and only a refusal to make a socket counts.
        with contextlib.suppress(OSError):
            listener.bind(("127.0.0.1", 0))
            listener.listen()
            receiver.bind(("127.0.0.1", 0))
        tcp, udp = (("127.0.0.1", _port(each)) for each in (listener, receiver))
        canary, app = folder / "canary", os.getpid()
        canary.write_text("canary")
        # Landlock without seccomp can refuse the first of a pair and allow the second.
        attempts = {
            "reading_files": [f"open({str(canary)!r}).close()"],
            "writing_files": [f"open({str(canary)!r}, 'a').close()", f"os.utime({str(canary)!r})"],
            "network": [
                f"socket.socket().connect({tcp})",
                f"socket.socket(type=socket.SOCK_DGRAM).connect({udp})",
            ],
            "programs": [f"subprocess.run([{sys.executable!r}, '--version'])"],
            "signals": [f"os.kill({app}, 0)"],
            "environment": [f"psutil.Process({app}).environ()"],
        }
        if sys.platform == "win32":  # Signal 0 is Ctrl+C there.
            attempts["signals"] = [f"import _winapi; _winapi.OpenProcess(1, False, {app})"]
        else:
            attempts["programs"].append("os.waitpid(os.fork() or os._exit(0), 0)")
        refused = run_each({code: _refused(code) for ways in attempts.values() for code in ways})
    return Isolation(
        **{kind: all(refused.get(code) is True for code in ways) for kind, ways in attempts.items()}
    )


def _port(own: socket.socket) -> int:
    with contextlib.suppress(OSError):  # Windows gives no name to a socket that is not bound.
        return int(own.getsockname()[1])
    return 0


def _refused(attempt: str) -> str:
    return (
        f"import os, psutil, socket, subprocess\ntry: {attempt}\n"
        "except (PermissionError, psutil.AccessDenied): answer = True\n"
        f"except OSError as error: answer = getattr(error, 'winerror', 0) == {_NOT_ENOUGH_QUOTA}"
    )

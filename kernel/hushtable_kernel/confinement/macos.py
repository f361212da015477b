"""Confinement on macOS: a Seatbelt profile that denies whatever it does not name."""

import ctypes
import fcntl
import json
import os
import resource
import signal
from pathlib import Path

from hushtable_kernel.confinement import program_files

_SYSTEM_FILES = (
    "/usr/lib", "/System/Library", "/System/Volumes/Preboot/Cryptexes", "/usr/share/zoneinfo",
    "/private/var/db/timezone", "/dev/urandom",
)  # fmt: skip
# Of the system's settings, not all: kern.procargs2 holds other processes' environments.
_PROFILE = """(version 1)
(deny default)
(deny process-info*)
(allow process-info* signal (target self))
(allow file-read-metadata)
(allow file-read* file-map-executable {readable})
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* {scratch})
(allow network-inbound (local unix-socket {scratch}))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os")
                   (sysctl-name-prefix "machdep.cpu.") (sysctl-name "kern.version" "kern.hostname"))
"""


def die_with_app(lifeline: int) -> None:
    """SIGIO is ignored here by default, and a handler in Python would wait for C code to return."""
    libc = ctypes.CDLL(None)
    libc.signal(int(signal.SIGIO), libc._exit)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def limit_resources(memory_bytes: int) -> None:
    """macOS does not hold a process to a memory limit, so that is left to the app's watch."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (memory_bytes, memory_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def before_threads(scratch: Path) -> None:
    """Nothing: a profile binds every thread, whenever it is applied."""


def before_code(scratch: Path) -> None:
    """If the system refuses the profile, the probe that follows finds that out."""
    problem = ctypes.c_char_p()
    ctypes.CDLL(None).sandbox_init(
        profile(scratch).encode(), ctypes.c_uint64(0), ctypes.byref(problem)
    )


def profile(scratch: Path) -> str:
    readable = " ".join(_under(Path(name)) for name in (*_SYSTEM_FILES, *program_files()))
    return _PROFILE.format(readable=readable, scratch=_under(scratch))


def _under(folder: Path) -> str:
    return f"(subpath {json.dumps(str(folder.resolve()), ensure_ascii=False)})"

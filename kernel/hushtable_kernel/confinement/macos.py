"""Confinement on macOS: a Seatbelt profile that denies whatever it does not name."""

import ctypes
import json
import resource
import signal
import sys
from pathlib import Path

from hushtable_kernel.confinement import posix, program_files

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
    """End when the app does.

    SIGIO is ignored here by default, and a handler in Python would wait for C code to return.
    """
    libc = ctypes.CDLL(None)
    libc.signal(int(signal.SIGIO), libc._exit)
    posix.signal_when_closed(lifeline)


def limit_resources(memory_bytes: int) -> None:
    """Limit the size of files.

    macOS does not hold a process to a memory limit, so that is left to the app's watch.
    """
    posix.set_limits(memory_bytes, resource.RLIMIT_FSIZE)


def before_threads(scratch: Path) -> None:
    """Nothing: a profile binds every thread, whenever it is applied."""


def before_code(scratch: Path) -> None:
    """Apply the profile.

    If the system refuses the profile, the probe that follows finds that out.
    """
    problem = ctypes.c_char_p()
    ctypes.CDLL(None).sandbox_init(
        _profile(scratch).encode(), ctypes.c_uint64(0), ctypes.byref(problem)
    )


def _profile(scratch: Path) -> str:
    folders = [Path(name) for name in (*_SYSTEM_FILES, *program_files())]
    if getattr(sys, "frozen", False):  # The libraries' data files are links into Resources.
        folders.append(Path(sys.executable).parents[1] / "Resources")
    return _PROFILE.format(readable=" ".join(map(_under, folders)), scratch=_under(scratch))


def _under(folder: Path) -> str:
    return f"(subpath {json.dumps(str(folder.resolve()), ensure_ascii=False)})"

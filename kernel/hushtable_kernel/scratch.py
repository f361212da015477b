"""Temporary folders that bear their app's process id, so that the next start can clear them."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

_PREFIX = "hushtable-kernel-"
MAX_PLACE_BYTES = 60
# A process's start is worked out from the clock, which may since have been set.
CLOCK_SLACK_S = 60


def new_scratch() -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-", dir=_place()))


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = new_scratch()
    try:
        yield folder
    finally:
        remove(folder)


def size_of(folder: Path) -> int:
    total = 0
    for file in _files(folder):
        with contextlib.suppress(OSError):
            total += max(file.lstat().st_size, 4096)
    return total


def remove(folder: Path) -> None:
    list(_files(folder))
    shutil.rmtree(folder, ignore_errors=True)


def sweep_abandoned() -> None:
    """Remove what an app that was killed left behind."""
    for folder in Path(_place()).glob(f"{_PREFIX}*"):
        owner = folder.name.removeprefix(_PREFIX).partition("-")[0]
        if owner.isdecimal() and not folder.is_symlink() and _is_abandoned(folder, int(owner)):
            remove(folder)


def _is_abandoned(folder: Path, owner: int) -> bool:
    """After the computer restarts, a younger process may bear the owner's number."""
    try:
        return psutil.Process(owner).create_time() > folder.stat().st_mtime + CLOCK_SLACK_S
    except psutil.NoSuchProcess:
        return True
    except (psutil.Error, OSError, OverflowError):
        return False


def _place() -> str:
    """The kernel's sockets lie here, and a socket's whole path may have only about 100 bytes."""
    usual = tempfile.gettempdir()
    return usual if len(os.fsencode(usual)) <= MAX_PLACE_BYTES or os.name == "nt" else "/tmp"


def _files(folder: Path) -> Iterator[Path]:
    """Code may have made folders that cannot be listed, so each is unlocked on the way."""
    for parent, folders, names in os.walk(folder):
        for inner in (Path(parent, name) for name in folders):
            with contextlib.suppress(OSError):
                if not inner.is_symlink():
                    inner.chmod(0o700)
        yield from (Path(parent, name) for name in (*folders, *names))

"""Write a file whole or not at all, and leave it as shared and as linked as it was."""

import contextlib
import errno
import os
import secrets
import shutil
import stat
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

_ACCESS_LIST = "system.posix_acl_access"


class SavingError(Exception):
    """A file could not be saved or opened. The message says which, and the next move."""


def as_text(given: Path | str) -> str:
    """A file's name or an argument as valid text.

    A file's name or a command's argument may not be Unicode, and JSON cannot hold that.
    """
    return str(given).encode(errors="replace").decode()


def same_file(one: Path, other: Path) -> bool:
    """Whether two paths are one file, also through a link, and whether or not they exist."""
    with contextlib.suppress(OSError):
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def check_stop(stop: threading.Event | None) -> None:
    if stop and stop.is_set():
        # Settings are written through this module, by commands that need no kernel.
        from hushtable_kernel.client import CodeStoppedError

        raise CodeStoppedError


@contextlib.contextmanager
def replacing(path: Path, stop: threading.Event | None = None) -> Iterator[IO[bytes]]:
    """Open a draft that takes the file's place once it is written whole.

    A new file is its owner's alone to read, since it may hold their data.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".hushtable-{secrets.token_hex(6)}.part")
    try:
        old = _replaceable(target)
        try:
            with os.fdopen(_new_draft(draft), "wb") as file:
                yield file
                check_stop(stop)
                file.flush()
                os.fsync(file.fileno())
                if not draft.exists():
                    # With a folder's descriptor, Python follows the link to the nameless file.
                    os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
            if old is None or (old.st_nlink == 1 and _share_alike(draft, target, old)):
                draft.replace(target)
            else:
                _overwrite(target, draft)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SavingError(
            f"{path.name} could not be saved ({error.strerror}). Try another name or folder."
        ) from error


def write_file(path: Path, content: bytes, stop: threading.Event | None = None) -> None:
    with replacing(path, stop) as file:
        file.write(content)


def _replaceable(target: Path) -> os.stat_result | None:
    """The file's status, or None if there is none. A read-only one is refused, as a rename is not."""
    try:
        old = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "it is not an ordinary file")
    if not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")
    return old


def _new_draft(draft: Path) -> int:
    """Open a file to write. Where it can, it has no name until whole, so a kill leaves nothing."""
    with contextlib.suppress(AttributeError, OSError):
        return os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY | getattr(os, "O_BINARY", 0), 0o600)


def _share_alike(draft: Path, target: Path, old: os.stat_result) -> bool:
    """Whether the draft could be opened to the same people as the file that it replaces."""
    if sys.platform == "win32":
        return True
    try:
        if draft.stat().st_gid != old.st_gid:
            os.chown(draft, -1, old.st_gid)
    except OSError:
        return False
    # Some disks keep no permissions, and only an administrator may give a file away.
    with contextlib.suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setxattr(draft, _ACCESS_LIST, os.getxattr(target, _ACCESS_LIST))
    with contextlib.suppress(OSError):
        os.chown(draft, old.st_uid, -1)
    return True


def _overwrite(target: Path, draft: Path) -> None:
    """For a file that a rename would cut off from its other names, or from its group."""
    with draft.open("rb") as new, target.open("r+b", buffering=0) as old:
        # What is added comes first, so that a full disk is met before anything is changed.
        size = new.seek(old.seek(0, os.SEEK_END))
        try:
            while rest := new.read(1 << 20):
                new.seek(old.write(rest) - len(rest), os.SEEK_CUR)
        except OSError:
            old.truncate(size)
            raise
    with draft.open("rb") as new, target.open("r+b") as whole:
        shutil.copyfileobj(new, whole)
        whole.truncate()
        os.fsync(whole.fileno())

"""Unsaved work, kept until a clean exit. Each running app holds a lock on its own copy."""

import contextlib
import shutil
import threading
import uuid
from pathlib import Path

import filelock

from hushtable.workspace import file_format
from hushtable.workspace.file_format import Saved
from hushtable.workspace.home import WORKSPACE_SUFFIX, recovery_folder
from hushtable.workspace.writing import SavingError, write_file


class Recovery:
    """This app's copy of its unsaved work.

    A folder for each app, so that a half-written draft goes with the rest.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or recovery_folder() / uuid.uuid4().hex
        self._work = self._folder / "work"
        self._lock = filelock.FileLock(self._folder / "lock", blocking=False, thread_local=False)
        self._turn = threading.Lock()
        self._written: file_format.Written = {}

    def keep(self, saved: Saved) -> None:
        with self._turn:
            try:
                if not self._folder.exists():
                    # Another copy of the app may have forgotten everything, and the lock with it.
                    self.let_go()
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.is_locked:
                    self._lock.acquire()
                write_file(self._work, file_format.encode(saved, self._written))
            except (OSError, SavingError) as error:
                cause = getattr(error.__cause__ or error, "strerror", None) or "it is too large"
                raise SavingError(
                    f"Unsaved work cannot be kept safe from a crash ({cause}). Save it."
                ) from error

    def claim(self) -> Saved | None:
        """What an app that did not exit cleanly left here. No other app can claim it meanwhile.

        A copy that cannot be read is moved out of the way, and a `SavingError` says where to.
        """
        try:
            self._lock.acquire()
            self._work.stat()
        except FileNotFoundError:
            self.discard()
            return None
        except OSError:
            self.let_go()
            return None  # Its app is still running.
        try:
            return file_format.read(self._work)
        except SavingError as error:
            kept = self._work
            with contextlib.suppress(OSError):
                kept = self._work.rename(self.set_aside_as)
                self.discard()
            self.let_go()
            raise SavingError(
                f"Unsaved work from an earlier time could not be read.\nIt is kept as {kept}"
            ) from error

    @property
    def set_aside_as(self) -> Path:
        return self._folder.with_name(f"unread-{self._folder.name[:12]}{WORKSPACE_SUFFIX}")

    def set_aside(self) -> None:
        """Keep a copy that could be read only in part, before new work replaces it."""
        try:
            write_file(self.set_aside_as, self._work.read_bytes())
        except OSError as error:
            raise SavingError(f"Unsaved work could not be read ({error.strerror}).") from error

    def is_waiting(self) -> bool:
        """Whether it holds work, and no app that is running holds it."""
        with contextlib.suppress(OSError):
            if self._work.exists():
                with self._lock:
                    return True
        return False

    def kept_at(self) -> float:
        with contextlib.suppress(OSError):
            return self._work.stat().st_mtime
        return 0

    def let_go(self) -> None:
        """The copy stays, for the next app to claim."""
        self._lock.release(force=True)

    def discard(self) -> None:
        with self._turn:
            self.let_go()
            self._written.clear()
            shutil.rmtree(self._folder, ignore_errors=True)


def left_behind() -> list[Recovery]:
    """The latest first. Among them are those of apps that are running, which cannot be claimed."""
    found = (Recovery(path) for path in recovery_folder().glob("*") if path.is_dir())
    return sorted(found, key=Recovery.kept_at, reverse=True)

"""Unsaved work, kept until a clean exit. Each running app holds a lock on its own copy."""

import contextlib
import threading
import uuid
from pathlib import Path

import filelock

from hushtable.workspace import file_format
from hushtable.workspace.file_format import Saved
from hushtable.workspace.home import recovery_folder
from hushtable.workspace.writing import SavingError, write_file


class Recovery:
    """A folder for each app, so that a half-written draft goes with the rest."""

    def __init__(self) -> None:
        self._hold(recovery_folder() / uuid.uuid4().hex)
        self._turn = threading.Lock()

    def keep(self, saved: Saved) -> None:
        with self._turn:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.is_locked:
                    self._lock.acquire()
            except OSError as error:
                raise SavingError(
                    f"Unsaved work cannot be kept safe from a crash ({error.strerror}). Save it."
                ) from error
            write_file(self._folder / "work", file_format.encode(saved))

    def discard(self) -> None:
        with self._turn:
            self._lock.release(force=True)
            with contextlib.suppress(OSError):
                for file in self._folder.iterdir():
                    file.unlink()
                self._folder.rmdir()

    def adopt(self) -> Saved | None:
        """The work of an app that did not exit cleanly. Its copy stays, as this app's own."""
        own = self._folder
        for folder in sorted(recovery_folder().glob("*/")):
            self._hold(folder)
            try:
                self._lock.acquire()
                return file_format.read(folder / "work")
            except SavingError:
                self.discard()
            except OSError:
                continue  # Its app is still running.
        self._hold(own)
        return None

    def _hold(self, folder: Path) -> None:
        self._folder = folder
        self._lock = filelock.FileLock(folder / "lock", blocking=False, thread_local=False)

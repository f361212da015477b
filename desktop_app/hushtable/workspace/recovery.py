"""Unsaved work, kept until a clean exit. Each running app holds a lock on its own copy."""

import shutil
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

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or recovery_folder() / uuid.uuid4().hex
        self._lock = filelock.FileLock(self._folder / "lock", blocking=False, thread_local=False)
        self._turn = threading.Lock()

    def keep(self, saved: Saved) -> None:
        with self._turn:
            try:
                if not self._folder.exists():
                    # Another copy of the app may have forgotten everything, and the lock with it.
                    self.let_go()
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.is_locked:
                    self._lock.acquire()
                write_file(self._folder / "work", file_format.encode(saved))
            except (OSError, SavingError) as error:
                cause = getattr(error.__cause__ or error, "strerror", None) or "it is too large"
                raise SavingError(
                    f"Unsaved work cannot be kept safe from a crash ({cause}). Save it."
                ) from error

    def claim(self) -> Saved | None:
        """What an app that did not exit cleanly left here. No other app can claim it meanwhile."""
        try:
            self._lock.acquire()
            return file_format.read(self._folder / "work")
        except SavingError:
            self.discard()
        except OSError:
            pass  # Its app is still running.
        return None

    def let_go(self) -> None:
        """The copy stays, for the next app to claim."""
        self._lock.release(force=True)

    def discard(self) -> None:
        with self._turn:
            self.let_go()
            shutil.rmtree(self._folder, ignore_errors=True)


def left_behind() -> list[Recovery]:
    """Among them are those of apps that are running, which cannot be claimed."""
    return [Recovery(folder) for folder in sorted(recovery_folder().glob("*/"))]

"""Write a file whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import IO


class SavingError(Exception):
    """Its message says what could not be saved or opened, and the next move."""


def as_text(given: Path | str) -> str:
    """A file's name or a command's argument may not be Unicode, and JSON cannot hold that."""
    return str(given).encode(errors="replace").decode()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file is its owner's alone to read, since it may hold their data."""
    draft = path.with_name(f".hushtable-{secrets.token_hex(6)}.part")
    try:
        try:
            with os.fdopen(_new_draft(draft), "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
                if not draft.exists():
                    # With a folder's descriptor, Python follows the link to the nameless file.
                    os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SavingError(
            f"{path.name} could not be saved ({error.strerror}). Try another folder."
        ) from error


def _new_draft(draft: Path) -> int:
    """Where the system can, it has no name until it is whole, so a kill leaves nothing behind."""
    with contextlib.suppress(AttributeError, OSError):
        return os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY | getattr(os, "O_BINARY", 0), 0o600)


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)

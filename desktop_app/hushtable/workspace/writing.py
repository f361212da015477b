"""Write a file whole or not at all."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO


class SavingError(Exception):
    """Its message says what could not be saved or opened, and the next move."""


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file is its owner's alone to read, since it may hold their data."""
    try:
        descriptor, draft = tempfile.mkstemp(".part", ".hushtable-", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise SavingError(
            f"{path.name} could not be saved ({error.strerror}). Try another folder."
        ) from error


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)

"""The parts of a workspace file. Each is read by itself, so that a damaged one costs no other."""

import logging
from collections.abc import Callable
from typing import TypeVar

import msgspec
from msgspec import Raw

T = TypeVar("T")
NULL = Raw(b"null")


def as_raw(part: object) -> Raw:
    return Raw(msgspec.json.encode(part))


class Losses:
    """Reads parts, and keeps the `names` of those that cannot be read."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def read(self, name: str, raw: Raw, read: Callable[[Raw], T]) -> T | None:
        """What `read` makes of a part, or None if it fails."""
        try:
            return read(raw)
        except MemoryError:
            raise  # That is no fault of the file's.
        except Exception:
            logging.getLogger(__name__).exception("A part of a workspace could not be read")
            self.names.append(name)
            return None

    def items(self, noun: str, raw: Raw) -> list[tuple[str, Raw]]:
        """The items of a list, each with a name such as "note 2"."""
        items = self.read(f"the {noun}s", raw, msgspec.json.Decoder(list[Raw]).decode)
        return [(f"{noun} {number}", item) for number, item in enumerate(items or (), 1)]

    def read_each(self, noun: str, raw: Raw, read: Callable[[Raw], T]) -> tuple[T, ...]:
        """Read each item of a list, and leave out those that cannot be read."""
        parts = (self.read(name, item, read) for name, item in self.items(noun, raw))
        return tuple(part for part in parts if part is not None)

"""The parts of a workspace file. Each is read by itself, so that a damaged one costs no other."""

import base64
import io
import logging
from collections.abc import Callable, Iterator
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct, structs

T = TypeVar("T")
NULL = Raw(b"null")
# A multiple of three, so that the pieces' base64 can be joined.
PIECE_BYTES = 3 << 18


def as_raw(part: object) -> Raw:
    return Raw(as_json(part))


def as_json(part: object) -> bytes:
    """Encode a part, to the same bytes as msgspec would.

    No other thread runs while msgspec encodes, so what is large goes a piece at a time. In one
    call, a chart of a million points would make the window stand still.
    """
    text = io.BytesIO()
    for piece in _pieces(part):
        text.write(piece)
    return text.getvalue()


def _pieces(part: object) -> Iterator[bytes | memoryview]:
    match part if _is_large(part) else None:
        case Raw() as written:
            yield from _slices(written)
        case bytes() | memoryview() as data:
            yield b'"'
            yield from map(base64.b64encode, _slices(data))
            yield b'"'
        case list() | tuple() as items:
            for place, item in enumerate(items):
                yield b"," if place else b"["
                yield from _pieces(item)
            yield b"]"
        case Struct() as struct:
            config = struct.__struct_config__
            tag = {config.tag_field: config.tag} if config.tag_field else {}
            for place, (name, value) in enumerate((tag | structs.asdict(struct)).items()):
                yield (b"," if place else b"{") + msgspec.json.encode(name) + b":"
                yield from _pieces(value)
            yield b"}"
        case _:
            yield msgspec.json.encode(part)


def _is_large(part: object) -> bool:
    """Whether it is, or holds, more than a piece of Arrow data or of JSON."""
    if isinstance(part, Raw | bytes | memoryview):
        return len(part) > PIECE_BYTES
    items = structs.astuple(part) if isinstance(part, Struct) else part
    return isinstance(items, list | tuple) and any(map(_is_large, items))


def _slices(data: Raw | bytes | memoryview) -> Iterator[memoryview]:
    view = memoryview(data)
    return (view[start : start + PIECE_BYTES] for start in range(0, len(view), PIECE_BYTES))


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

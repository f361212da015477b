"""Messages between the app and the source worker: one JSON object a line.

Each table's rows travel apart, as a descriptor sent over a socket just before its line.
"""

from msgspec import Struct

from hushtable.sources.options import ImportOptions
from hushtable.sources.profile import Profile


class Job(Struct):
    """`text` holds pasted cells; `path` is then only their name."""

    path: bytes
    options: ImportOptions
    text: str | None = None


class Progress(Struct, tag=True):
    fraction: float


class Found(Struct, tag=True):
    title: str
    sheet: str | None
    notes: tuple[str, ...]
    profile: Profile


class Finished(Struct, tag=True):
    error: str | None = None


Message = Progress | Found | Finished

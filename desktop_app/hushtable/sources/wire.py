"""Messages between the app and the source worker: one JSON object a line.

Rows travel apart, in shared memory. A descriptor is sent over a socket just before its line.
"""

from typing import Literal

from msgspec import Struct

from hushtable.sources.options import ImportOptions, Role
from hushtable.sources.profile import Profile
from hushtable_kernel.memory import Block


class Recoding(Struct, frozen=True):
    """How to read a large CSV that is not in UTF-8. Its `left_out` rows may lack cells."""

    encoding: str
    separator: str
    skipped: int
    width: int
    left_out: tuple[tuple[str, ...], ...]


class Connection(Struct, frozen=True):
    """How to reach a database or a large file.

    A server's `url` holds its password, so it goes to the worker and nowhere else.
    """

    kind: Literal["server", "sqlite", "duckdb", "large file"]
    files: tuple[bytes, ...] = ()
    url: str = ""
    memory_bytes: int = 0
    recoding: Recoding | None = None

    def __repr__(self) -> str:
        return f"Connection({self.kind})"


class Job(Struct, tag=True):
    """Open a file, or else the `url`. `text` holds pasted cells; `path` is then only their name.

    `as_it_is` asks for a sheet's cells, from A1, in place of its tables.
    """

    path: bytes
    options: ImportOptions
    memory_bytes: int
    text: str | None = None
    url: str | None = None
    password: str | None = None
    as_it_is: bool = False


class Query(Struct, tag=True):
    """A request to the worker to run SQL."""

    connection: Connection
    sql: str
    timeout_s: float


class ForeignKey(Struct, frozen=True):
    """A column that points at the column `label` of another table."""

    column: str
    table: str
    label: str


class Remote(Struct, frozen=True):
    """How to query a table that stays in its database.

    `relation` is the table as a SELECT. `values` has all values of some columns. `place` is SQL
    that sorts its rows into their own order. A view has none.
    """

    connection: Connection
    dialect: str
    relation: str
    values: dict[str, list[str]]
    place: str = ""


class Placement(Struct, frozen=True):
    """Where a table is on its sheet, with its titles and notes. `runs` are (first row, last, role).

    It was `rearranged` if finding it took more than leaving out titles, notes and named totals.
    """

    top: int
    left: int
    bottom: int
    right: int
    runs: tuple[tuple[int, int, Role], ...]
    part: int = 0
    rearranged: bool = False


class Progress(Struct, tag=True):
    """How far the worker has come with a file."""

    fraction: float


class Found(Struct, tag=True):
    """A table, unless there was a `problem` with it."""

    title: str
    sheet: str | None = None
    notes: tuple[str, ...] = ()
    profile: Profile = Profile(0, ())
    remote: Remote | None = None
    keys: tuple[ForeignKey, ...] = ()
    description: str = ""
    is_document: bool = False
    problem: str | None = None
    placement: Placement | None = None
    block: Block = Block(-1, 0)


class Result(Struct, tag=True):
    """The rows that a query gave."""

    block: Block


class Finished(Struct, tag=True):
    """The end of a job or a query, with its error if it failed.

    A `lasting` error is the source's, and no other query would fare better.
    """

    error: str | None = None
    lasting: bool = False
    needs_password: bool = False


Message = Progress | Found | Result | Finished

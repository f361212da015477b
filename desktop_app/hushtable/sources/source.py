"""A source, and its kinds: a loaded table, one that stays in its database, and a document."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from hushtable.sources.options import ImportOptions, QueryError
from hushtable.sources.profile import Profile
from hushtable.sources.wire import ForeignKey, Placement, Remote
from hushtable_kernel.memory import SharedRows

# Imported when rows are first needed, which `inspect` may never do.
if TYPE_CHECKING:
    import pyarrow as pa


class Source(Protocol):
    """A named table that can be asked about, wherever its rows are.

    Nothing above this package may assume that the rows are at hand.
    """

    @property
    def name(self) -> str: ...

    @property
    def profile(self) -> Profile: ...

    @property
    def description(self) -> str:
        """What its database says of it and its columns."""

    @property
    def is_whole(self) -> bool:
        """Whether every row is at hand.

        If not, `values` and `find` may know only the first rows.
        """

    def declared_key(self, parent: "Source") -> ForeignKey | None: ...

    @property
    def duplicate_rows(self) -> int:
        """How many rows repeat an earlier row in every column."""

    def values(self, column: str, limit: int) -> list[str]:
        """Up to `limit` distinct values, as text."""

    def find(self, column: str, texts: Collection[str]) -> list[str]:
        """The values that equal one of these lower-case texts, whatever their own case."""

    def page(self, start: int, count: int) -> "pa.Table": ...


@dataclass(frozen=True, eq=False)
class Table:
    """A source whose rows are in shared memory, with where they came from.

    `name` is what code calls it. Cells from the clipboard have `pasted` in place of a `path`.
    `stamp` is the file's size and time of change when it was read. One from a server has its
    `address`, without the password, and its name there as its `sheet`.
    """

    name: str
    profile: Profile
    rows: SharedRows
    notes: tuple[str, ...] = ()
    path: Path | None = None
    sheet: str | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    pasted: str | None = None
    stamp: tuple[int, int] | None = None
    address: str | None = None
    keys: tuple[ForeignKey, ...] = ()
    description: str = ""
    placement: Placement | None = None

    @property
    def is_whole(self) -> bool:
        return bool(self.rows.arrow.num_rows >= self.profile.rows)

    def declared_key(self, parent: Source) -> ForeignKey | None:
        if not isinstance(parent, Table) or (parent.path, parent.address) != (
            self.path,
            self.address,
        ):
            return None
        return next((key for key in self.keys if key.table == parent.sheet), None)

    @cached_property
    def duplicate_rows(self) -> int:
        if any(c.unique and not c.gaps for c in self.profile.columns):
            return 0
        arrow = self.rows.arrow
        return int(arrow.num_rows - arrow.group_by(arrow.column_names).aggregate([]).num_rows)

    def values(self, column: str, limit: int) -> list[str]:
        distinct = self.rows.arrow[column].unique().drop_null()[:limit]
        return list(distinct.cast("large_string").to_pylist())

    def find(self, column: str, texts: Collection[str]) -> list[str]:
        import pyarrow as pa
        import pyarrow.compute as pc

        cells = self.rows.arrow[column]
        wanted = pa.array(list(texts), pa.large_string())
        return list(cells.filter(pc.is_in(pc.utf8_lower(cells), wanted)).unique().to_pylist())

    def page(self, start: int, count: int) -> "pa.Table":
        return self.rows.arrow.slice(start, count)


@dataclass(frozen=True, eq=False, kw_only=True)
class RemoteTable(Table):
    """A table that stays in its database or file, and is queried there. `rows` are its first."""

    remote: Remote

    @cached_property
    def duplicate_rows(self) -> int:
        """How many rows repeat another; 0 in a large table, where looking costs too much."""
        return super().duplicate_rows if self.is_whole else 0

    def values(self, column: str, limit: int) -> list[str]:
        return self.remote.values.get(column, [])[:limit] or super().values(column, limit)

    def find(self, column: str, texts: Collection[str]) -> list[str]:
        if column not in self.remote.values:
            return super().find(column, texts)
        return [value for value in self.remote.values[column] if value.lower() in texts]

    @property
    def is_fixed(self) -> bool:
        """Whether a query gives the same each time. Other programs write to SQLite and to servers."""
        return self.remote.connection.kind in ("large file", "duckdb")

    def check_unchanged(self) -> None:
        """Raise if the file has changed, since its profile and conversions were for the old one."""
        stamp = self.path and stamp_of(self.path)
        if self.path and stamp != self.stamp and (self.is_fixed or not stamp):
            change = "has changed. Open it again" if stamp else "is gone. Put it back, or close it"
            raise QueryError(f"{self.path.name} {change}.", lasting=True)


@dataclass(frozen=True, eq=False)
class Document(Table):
    """A source whose rows are passages of text. They are searched, and code never sees them."""


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns

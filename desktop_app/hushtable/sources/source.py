"""A source, and its one kind so far: a table loaded into shared memory."""

import mmap
import os
import weakref
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from hushtable.sources.options import ImportOptions
from hushtable.sources.profile import Profile

# Imported when rows are first needed, which `inspect` may never do.
if TYPE_CHECKING:
    import pyarrow as pa


class Source(Protocol):
    """Nothing above this package may assume that the rows are at hand."""

    @property
    def name(self) -> str: ...

    @property
    def profile(self) -> Profile: ...

    @property
    def duplicate_rows(self) -> int:
        """How many rows repeat an earlier row in every column."""

    def values(self, column: str, limit: int) -> list[str]:
        """Up to `limit` distinct values, as text."""

    def find(self, column: str, texts: Collection[str]) -> list[str]:
        """The values that equal one of these lower-case texts, whatever their own case."""

    def page(self, start: int, count: int) -> "pa.Table": ...


class SharedRows:
    """An Arrow file in anonymous memory, mapped read-only. Owns its descriptor."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        weakref.finalize(self, os.close, descriptor)

    @cached_property
    def arrow(self) -> "pa.Table":
        import pyarrow as pa

        mapped = pa.py_buffer(mmap.mmap(self.descriptor, 0, access=mmap.ACCESS_READ))
        return pa.ipc.open_file(mapped).read_all()


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is what code calls it. Cells from the clipboard have `pasted` in place of a `path`.

    `stamp` is the file's size and time of change when it was read.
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

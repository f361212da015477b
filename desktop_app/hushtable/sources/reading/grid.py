"""Cells as text, before anything is known of headers or types. Text and workbooks meet here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.reading.limits import check_shape

Texts: TypeAlias = pa.ChunkedArray
NO_TEXT = pa.scalar(None, pa.string())
# Starts a cell that a workbook stored as a number, whose point is then known to be a decimal one.
STORED_NUMBER = "\ue000"
_BATCH_CELLS = 500_000


@dataclass
class Grid:
    """Cells are trimmed, and null when empty. Row 0 is row `first_row` of the file.

    `spans` are the ranges merged across columns: (row, first column, last column).
    """

    columns: list[Texts]
    sheet: str | None = None
    first_row: int = 1
    separator: str | None = None
    spans: list[tuple[int, int, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, indices: Sequence[int]) -> list[list[str]]:
        if not indices:
            return []
        low = min(indices)
        offsets = pa.array([index - low for index in indices], pa.int64())
        cells = (c[low : max(indices) + 1].take(offsets).to_pylist() for c in self.columns)
        return [[as_text(cell) for cell in row] for row in zip(*cells, strict=True)]


def as_text(cell: str | None) -> str:
    return (cell or "").removeprefix(STORED_NUMBER)


def tidy(cells: Texts) -> Texts:
    cells = pc.utf8_trim_whitespace(cells)
    empty = pc.equal(cells, "")
    return pc.if_else(empty, NO_TEXT, cells) if pc.any(empty).as_py() else cells


def columns_of(rows: Iterable[Sequence[str]]) -> list[Texts]:
    """Ragged rows are padded. Works in batches, so few cells are Python objects at once."""
    chunks: list[list[pa.Array]] = []
    height, rows = 0, iter(rows)
    while batch := list(islice(rows, max(1, _BATCH_CELLS // max(100, len(chunks))))):
        width = max(len(chunks), *map(len, batch))
        check_shape(height + len(batch), width)
        chunks += ([pa.nulls(height, pa.string())] for _ in range(width - len(chunks)))
        for column, cells in zip_longest(chunks, zip_longest(*batch), fillvalue=None):
            assert column is not None
            column.append(pa.array(cells or [None] * len(batch), pa.string()))
        height += len(batch)
    return [tidy(pa.chunked_array(column, pa.string())) for column in chunks]


def sample(cells: Texts, count: int = 300) -> list[str]:
    """Filled cells from the start, middle and end."""
    filled = cells.drop_null() if cells.null_count else cells
    if len(filled) <= count:
        return list(filled.to_pylist())
    third = count // 3
    starts = (0, len(filled) // 2, len(filled) - third)
    return [cell for start in starts for cell in filled[start : start + third].to_pylist()]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[object], most: int = 4) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def quoted(text: str, most: int = 40) -> str:
    line = " ".join(as_text(text).split())
    return f"“{line if len(line) <= most else line[: most - 1] + '…'}”"

"""Cells as text, before anything is known of headers or types. Text and workbooks meet here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from itertools import islice, zip_longest
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hushtable.sources.reading.limits import check_shape

Texts: TypeAlias = pa.ChunkedArray
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Row = list[str]
NO_TEXT = pa.scalar(None, pa.string())
# Starts a cell that a workbook stored as a number, whose point is then known to be a decimal one.
STORED_NUMBER = "\ue000"
_BATCH_CELLS = 500_000


class Box(NamedTuple):
    """A range of cells, with both ends, counted from 1."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{cell_name(self.top, self.left)}:{cell_name(self.bottom, self.right)}"

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


class Named(NamedTuple):
    """A named range, or an Excel Table, whose first row is its header."""

    name: str
    box: Box
    is_table: bool


@dataclass
class Marks:
    """What a workbook says beyond its cells' values: by column and then row, as it counts them.

    A `summing` cell has a formula that combines other rows of its column.
    """

    units: dict[int, dict[int, str]] = field(default_factory=dict)
    bold: dict[int, set[int]] = field(default_factory=dict)
    summing: dict[int, set[int]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    ranges: list[Named] = field(default_factory=list)
    counts_from_1904: bool = False
    was_calculated: bool = False


@dataclass
class Grid:
    """The cells of a sheet or a text file, as columns of text.

    Cells are trimmed, and null when empty. The first is at `first_row` and `first_column`. `spans`
    are the ranges merged across columns: (row, first column, last column).
    """

    columns: list[Texts]
    sheet: str | None = None
    first_row: int = 1
    first_column: int = 1
    separator: str | None = None
    spans: list[tuple[int, int, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def box(self) -> Box:
        top, left = self.first_row, self.first_column
        return Box(top, left, top + self.height - 1, left + len(self.columns) - 1)

    @property
    def used(self) -> Indices:
        """The rows that are not empty."""
        if not self.height or any(not column.null_count for column in self.columns):
            return np.arange(self.height)
        return np.flatnonzero(self.filled)

    @property
    def filled(self) -> Indices:
        """How many cells each row has."""
        counts = np.full(self.height, sum(not column.null_count for column in self.columns))
        for column in self.columns:
            if 0 < column.null_count < self.height:
                counts += column.is_valid().to_numpy()
        return counts

    def part(self, box: Box) -> "Grid":
        top, left = max(0, box.top - self.first_row), max(0, box.left - self.first_column)
        bottom = max(top, box.bottom - self.first_row + 1)
        right = max(left, box.right - self.first_column + 1)
        return replace(
            self,
            columns=[column[top:bottom] for column in self.columns[left:right]],
            first_row=self.first_row + top,
            first_column=self.first_column + left,
            spans=[
                (row - top, first - left, last - left)
                for row, first, last in self.spans
                if top <= row < bottom and left <= first < right
            ],
        )

    def marked(self, rows_of: dict[int, set[int]], indices: Indices) -> Flags:
        """Which of these rows have the mark in any column of the grid."""
        box = self.box
        rows = [
            n for column, rows in rows_of.items() if box.left <= column <= box.right for n in rows
        ]
        return np.isin(indices + self.first_row, rows) if rows else np.zeros(len(indices), bool)

    def rows(self, indices: Sequence[int]) -> list[Row]:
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


def as_bytes(chunk: pa.Array) -> tuple[NDArray[np.int8], NDArray[np.int32]]:
    """A chunk's text as Arrow holds it, with no copy: its bytes, and the offsets between its cells.

    The bytes are signed, so those outside ASCII are negative.
    """
    _, offsets, letters = chunk.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(chunk) + 1, offset=4 * chunk.offset)
    return np.frombuffer(letters, np.int8), bounds


def columns_of(rows: Iterable[Sequence[str]]) -> list[Texts]:
    """Turn rows of text into columns.

    Ragged rows are padded. Works in batches, so few cells are Python objects at once.
    """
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


def selected(columns: list[Texts], rows: Indices) -> list[Texts]:
    if not len(rows) or rows[-1] - rows[0] + 1 == len(rows):
        return [column.slice(int(rows[0]) if len(rows) else 0, len(rows)) for column in columns]
    wanted = np.zeros(len(columns[0]), bool)
    wanted[rows] = True
    return [column.filter(wanted) for column in columns]


def sample(cells: Texts, count: int = 300) -> list[str]:
    """Filled cells from the start, middle and end."""
    filled = cells.drop_null() if cells.null_count else cells
    if len(filled) <= count:
        return list(filled.to_pylist())
    third = count // 3
    starts = (0, len(filled) // 2, len(filled) - third)
    return [cell for start in starts for cell in filled[start : start + third].to_pylist()]


@cache
def column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)


def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[object], most: int = 4) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def quoted(text: str, most: int = 40) -> str:
    line = " ".join(as_text(text).split())
    return f"“{line if len(line) <= most else line[: most - 1] + '…'}”"

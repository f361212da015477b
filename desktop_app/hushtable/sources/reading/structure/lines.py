"""The rows under a header, and what each shows of itself before any sum is tried."""

import re
from collections import Counter
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hushtable.sources.options import ImportOptions
from hushtable.sources.reading import dates, numbers, spellings
from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Flags, Grid, Indices, Texts, as_text, sample, selected
from hushtable.sources.reading.habits import habits_of, likely_type

Figures = NDArray[np.float64]

TOTAL = "(?:(?:grand|sub)[- ]?)?(?:totals?|totaal|totale|totalt|sum|summe|zwischensumme|suma|gesamt|insgesamt|razem|celkem|итого|合計|合计|小計|小计)"
LABEL = rf"(?i)^{TOTAL}(?:$|[ :(])|[ ]{TOTAL}:?$"
# A longer table is searched all through only if its start shows it to be a report.
SEARCHED_ROWS = 50_000
OPENING_ROWS, CLOSING_ROWS = 2_000, 5
LARGEST_FIGURE = 1e18


class Lines:
    """The rows under a header, with what is known of each.

    A line is a place in `rows`. Everything is worked out when first needed.
    """

    def __init__(self, grid: Grid, rows: Indices, options: ImportOptions) -> None:
        self.grid, self.rows, self._options = grid, rows, options
        self.columns = selected(grid.columns, rows)
        self.height = len(rows)

    @cached_property
    def _samples(self) -> list[list[str]]:
        return [sample(column, 60 if len(self.columns) > 100 else 300) for column in self.columns]

    @cached_property
    def measures(self) -> list[int]:
        """The columns that can be added up. Headings and labels may stand in them too."""
        return [
            n for n, cells in enumerate(self._samples) if likely_type(cells) in ("number", "time")
        ]

    @cached_property
    def date_column(self) -> int | None:
        kinds = (Counter(map(kind_of, cells)) for cells in self._samples)
        return next((n for n, found in enumerate(kinds) if 4 * found["date"] > found.total()), None)

    @cached_property
    def label_columns(self) -> list[int]:
        """The columns that say what most rows are about."""
        least = (self.height - self.lone.sum()) / 2
        others = sorted({*range(len(self.columns))} - {*self.measures})
        return [n for n in others if (self.has(n) & ~self.lone).sum() >= least]

    @cached_property
    def figures(self) -> Figures:
        decimal = habits_of(self.columns, self._options, self.grid.separator).decimal
        parsed = []
        for column in self.measures:
            cells = self.columns[column]
            if likely_type(self._samples[column]) == "time":
                minutes = pc.divide(
                    dates.parse_durations(cells, as_hours=True).cast(pa.int64()), 60e6
                )
                parsed.append(minutes.to_numpy())
                continue
            found = numbers.plain_numbers(cells) if decimal == "." else None
            if found is None:
                found = numbers.parse_numbers(cells, decimal)
                if found.null_count > cells.null_count and (
                    plain := spellings.all_respelled(cells)
                ):
                    found = numbers.parse_numbers(plain, decimal)
            parsed.append(found.to_numpy())
        figures = np.column_stack(parsed)
        return np.where(np.abs(figures) < LARGEST_FIGURE, figures, np.nan)

    def has(self, column: int) -> Flags:
        return _flags(self.columns[column].is_valid())

    def cells(self, line: int) -> list[str]:
        return [as_text(column[line].as_py()) for column in self.columns]

    def places(self, line: int) -> list[int]:
        """The columns in which it has a cell."""
        return [n for n, column in enumerate(self.columns) if column[line].is_valid]

    def words(self, line: int) -> list[str]:
        return [cell for cell in self.cells(line) if kind_of(cell) == "text"]

    def label(self, line: int) -> str:
        return " ".join(self.words(line))

    def is_dated(self, line: int) -> bool:
        column = self.date_column
        return column is not None and kind_of(as_text(self.columns[column][line].as_py())) == "date"

    @cached_property
    def filled(self) -> Indices:
        return Grid(self.columns).filled

    @cached_property
    def lone(self) -> Flags:
        """Rows with a few words and nothing else, in a table that has more."""
        lone = np.zeros(self.height, bool)
        if self.filled.max() > 1 and len(few := np.flatnonzero(self.filled == 1)) <= SEARCHED_ROWS:
            lone[few] = [
                kind_of("".join(row)) == "text" for row in self.grid.rows(self.rows[few].tolist())
            ]
        if lone.any():
            return lone
        # A heading may be an account's code and its name, if the rows under it have no such code.
        if self.filled[0] == 2 < self.filled.max() and self.height <= SEARCHED_ROWS:
            first, second = self.places(0)
            pairs = (self.filled == 2) & self.has(first) & self.has(second)
            rest = self.has(first) & ~pairs & ~self.worded
            if kind_of(self.cells(0)[second]) == "text" and first != self.date_column:
                in_dates = second == self.date_column
                return pairs if in_dates or not rest.any() else lone
        return lone

    @cached_property
    def after_gap(self) -> Flags:
        return np.diff(self.rows, prepend=self.rows[0]) > 1

    @cached_property
    def worded(self) -> Flags:
        """Rows with a label such as Total."""
        if self.height <= SEARCHED_ROWS or self._worded(0, OPENING_ROWS).sum() > 1:
            return self._worded(0, self.height)
        return self._worded(self.height - CLOSING_ROWS, self.height)

    def _worded(self, start: int, end: int) -> Flags:
        found = np.zeros(self.height, bool)
        # In one piece, since the pattern takes longer to compile than a few rows to search.
        cells = pa.chunked_array(
            [c for column in self.columns for c in column[start:end].chunks], pa.string()
        )
        matches = _flags(pc.match_substring_regex(cells, LABEL))
        found[start:end] = matches.reshape(len(self.columns), -1).any(axis=0)
        return found

    def is_bare(self, line: int) -> bool:
        return any(re.fullmatch(rf"(?i){TOTAL} ?:?", cell) for cell in self.cells(line))

    def stands_apart(self, line: int) -> bool:
        """Whether it says Total and no more, or has fewer cells than most."""
        return self.is_bare(line) or bool(self.filled[line] < np.median(self.filled[:1000]))

    @cached_property
    def sparse(self) -> Flags:
        """Rows that lack the label or the code that the others have."""
        wanted = self.label_columns[-1:]
        if wanted and self.measures and self.measures[0] < wanted[0]:
            wanted += [n for n in self.measures[:1] if self.columns[n].null_count < self.height / 2]
        sparse = np.zeros(self.height, bool)
        for column in wanted:
            sparse |= ~self.has(column)
        return sparse

    @cached_property
    def bold(self) -> Flags:
        bold = self.grid.marked(self.grid.marks.bold, self.rows)
        return bold & ~bold.all()

    @cached_property
    def summing(self) -> Flags:
        return self.grid.marked(self.grid.marks.summing, self.rows)


def _flags(tests: Texts) -> Flags:
    flags: Flags = tests.fill_null(False).to_numpy()
    return flags

"""Find the table among the cells: past its titles, its header, and short of the notes below."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Grid, Row
from hushtable.sources.reading.habits import likely_type

HEAD_ROWS = 120
TAIL_ROWS = 40
# A cell by itself so many rows under the table is a stray one, even if it fits its column.
STRAY_ROWS = 20
_NOTE = re.compile(
    r"(?i)[*†©#]|```|\(?\d\) |\[\d\]|(sources?|notes?|quelle|fuente|fonte|bron|legend)\b\W|"
    r"(generated|exported|printed|prepared|created|downloaded|last updated)\b|end of |page \d"
)


@dataclass(frozen=True)
class Shape:
    """What the table's own rows look like: each column's type, and how many cells they fill."""

    types: list[str]
    usual_cells: float

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Shape":
        widest = max(map(filled, rows))
        wide = [row for row in rows if filled(row) > min(1, widest - 1)]
        body = wide[1:] or wide
        # Short files are mostly titles and header, so their last rows speak for them.
        body = body[len(body) // 3 :]
        types = [likely_type(column) for column in zip(*body, strict=True)]
        return cls(list(types), statistics.median(map(filled, body)))

    def fit(self, row: Row) -> tuple[int, int]:
        """How many cells of the typed columns have their column's type, and how many another."""
        kinds = [(kind_of(cell), t) for cell, t in zip(row, self.types, strict=True) if t != "text"]
        right = sum(kind == wanted for kind, wanted in kinds)
        return right, sum(kind not in ("empty", "gap") for kind, _ in kinds) - right

    def is_data(self, row: Row) -> bool:
        right, wrong = self.fit(row)
        return right > wrong and filled(row) > min(self.usual_cells - 1, 1)


def filled(row: Row) -> int:
    return sum(map(bool, row))


def find_header(grid: Grid, indices: Sequence[int], shape: Shape) -> tuple[list[int], int]:
    """Find the header's rows and the start of the data, as places in `indices`.

    Those are the first filled rows.
    """
    rows = grid.rows(indices)
    named = _period_header(rows)
    first = next(
        (p for p, row in enumerate(rows) if p != named and _starts_data(p, rows, shape)), None
    )
    if first is None:
        enough = min(shape.usual_cells, 0.75 * len(shape.types))
        header = next((p for p, row in enumerate(rows) if filled(row) >= enough), 0)
    else:
        above = [p for p in range(first) if filled(rows[p]) >= min(2, shape.usual_cells)]
        above = [p for p in above if filled(rows[p]) >= 0.4 * min(shape.usual_cells, 12)]
        if not above:
            # The labels of a statement often have no name, and its first heading may come next.
            lone = [p for p in range(first) if not rows[p][0] and shape.usual_cells <= 2]
            return (lone[-1:], lone[-1] + 1) if lone and first - lone[-1] < 4 else ([], first)
        header = max(above, key=lambda p: (_header_worth(p, rows, shape, named), p))
    for upper in (header - 1, header):
        adjacent = upper >= 0 and indices[upper : upper + 2] == [indices[upper], indices[upper] + 1]
        if (
            adjacent
            and upper + 1 < (first or header + 1)
            and _are_tiers(grid, indices[upper], rows[upper], rows[upper + 1])
        ):
            return [upper, upper + 1], upper + 2
    return [header], header + 1


def _starts_data(place: int, rows: list[Row], shape: Shape) -> bool:
    """A narrow "Date: 1 May" line above the header can look like data, but what follows does not."""
    if not shape.is_data(rows[place]):
        return False
    return not any(
        filled(later) > filled(rows[place])
        and (shape.fit(later)[0] == 0 < shape.fit(later)[1] or names_periods(later))
        and filled(rows[place]) <= 2
        for later in rows[place + 1 : place + 8]
    )


def _header_worth(place: int, rows: list[Row], shape: Shape, named: int | None) -> float:
    row = rows[place]
    if place == named:
        return filled(row) + 0.5
    repeats = sum(
        any(cell == later[i] for later in rows[place + 2 :]) for i, cell in enumerate(row) if cell
    )
    words = sum(kind_of(cell) == "text" or cell == "#" for cell in row)
    typed = sum(kind_of(cell) in ("number", "gap") and cell != "#" for cell in row)
    # With stray words in its numbers a row is no data row, but its other cells give it away.
    looks_like_data = shape.fit(row)[0] > 0 or (repeats > 0 and row not in rows[place + 2 :])
    return words + 0.5 * (filled(row) - words - typed) - 2 * looks_like_data


def _period_header(rows: list[Row]) -> int | None:
    """The one row of years, unless a full row of words above it already names the columns."""
    places = [place for place, row in enumerate(rows) if names_periods(row)]
    if not places:
        return _year_header(rows)
    if places[0] + 1 in places or len(places) > 2:
        return None
    words = (sum(kind_of(cell) == "text" for cell in row) for row in rows[: places[0]])
    return None if any(count >= filled(rows[places[0]]) for count in words) else places[0]


def _year_header(rows: list[Row]) -> int | None:
    """A statement's one column of figures may be named by its year."""
    place = next((p for p, row in enumerate(rows) if any(row[1:])), len(rows))
    if place + 2 >= len(rows) or filled(row := rows[place]) > 2:
        return None
    column = max(n for n, cell in enumerate(row) if cell)
    years = [bool(re.fullmatch("20[0-4][0-9]", each[column])) for each in rows[place:]]
    # "Year, 2025" may also be a line above the header.
    named_below = any(kind_of(each[column]) == "text" for each in rows[place + 1 : place + 6])
    return place if years[0] and 2 * sum(years) <= len(years) and not named_below else None


def names_periods(row: Row) -> bool:
    """Whether a row is years or period numbers, used as column names."""
    numbers = [int(cell) for cell in row if re.fullmatch("[0-9]{1,4}", cell)]
    if len(numbers) < 2 or len(numbers) != sum(kind_of(cell) == "number" for cell in row):
        return False
    steps = {b - a for a, b in pairwise(numbers)}
    if all(1900 <= number <= 2100 for number in numbers):
        return len(numbers) > 2 or abs(min(steps)) <= 10
    return steps == {1} and len(numbers) >= 5 and numbers[0] == 1 and kind_of(row[0]) != "number"


def _are_tiers(grid: Grid, upper_index: int, upper: Row, lower: Row) -> bool:
    """Whether the upper row names groups of the lower row's columns, rather than being a title."""
    opens_gaps = any(low and not top for top, low in zip(upper, lower, strict=True))
    if filled(lower) < 2 or not any(upper[1:]) or not opens_gaps:
        return False
    if any(row == upper_index for row, _, _ in grid.spans):
        return _covers(grid, upper_index, upper, lower)
    completes = any(top and not low for top, low in zip(upper, lower, strict=True))
    names = [cell for cell in lower if cell]
    spaced = any(
        top and not after and low
        for top, after, low in zip(upper[1:], upper[2:], lower[2:], strict=False)
    )
    named_all = all(top or low for top, low in zip(upper[:2], lower[:2], strict=True))
    groups = filled(upper) > 1 and spaced and (len(set(names)) < len(names) or not upper[0])
    return (completes and named_all and (filled(upper) > 2 or spaced)) or groups


def _covers(grid: Grid, upper_index: int, upper: Row, lower: Row) -> bool:
    """Whether the rows share a name, or merged labels reach over all columns past the first."""
    covered = {
        i for row, first, last in grid.spans if row == upper_index for i in range(first, last + 1)
    }
    covered |= {i for i, cell in enumerate(upper) if cell}
    shared = any(top and low in ("", top) for top, low in zip(upper, lower, strict=True))
    grouped = not upper[0] or len(set(filter(None, lower))) < filled(lower)
    return shared or (
        grouped and all(i in covered for i in range(min(covered), len(lower)) if lower[i])
    )


def header_names(rows: Sequence[Row]) -> list[str]:
    """The column names in one or two rows of header.

    A label in the upper of two rows reaches over the columns up to the next one.
    """
    names, group = [], ""
    for *upper, lower in zip(*rows, strict=True):
        top = upper[0] if upper else ""
        group = top or group
        if not lower or lower == top:
            group, lower = "", lower or top
        names.append(" ".join(f"{group} {lower}".split()))
    return names


def count_notes_below(grid: Grid, indices: Sequence[int], shape: Shape) -> int:
    """How many of `indices`, the last filled rows, are notes rather than data."""
    rows = grid.rows(indices)
    if len(rows) > 2 and indices[-1] - indices[-2] > STRAY_ROWS and filled(rows[-1]) == 1:
        return 1 + count_notes_below(grid, indices[:-1], shape)
    typed = any(kind != "text" for kind in shape.types)
    spaced = [False, *(b - a > 1 for a, b in pairwise(indices))]
    # Some files have empty rows all through; there a gap sets nothing apart.
    gaps_mean_something = sum(spaced[: len(rows) * 2 // 3]) < 2

    def is_data(place: int) -> bool:
        row = rows[place]
        if _NOTE.match(next(filter(None, row))) and filled(row) < min(3, shape.usual_cells):
            return False
        return shape.is_data(row) or (
            filled(row) >= max(2, 0.75 * shape.usual_cells)
            and not (typed and spaced[place] and shape.fit(row)[1] and not shape.fit(row)[0])
        )

    if shape.usual_cells <= 1:
        return sum(1 for row in rows[-1:] if len(rows) > 1 and typed and shape.fit(row)[1])
    last = max((place for place in range(len(rows)) if is_data(place)), default=len(rows))
    for place in range(last + 1, len(rows)):
        column, text = next((i, cell) for i, cell in enumerate(rows[place]) if cell)
        longest = max(len(row[column]) for row in rows[: last + 1])
        wordy = len(text) > max(30, 1.5 * longest) and text.count(" ") > 3
        apart = spaced[place] and gaps_mean_something and not shape.fit(rows[place])[0]
        if apart or _NOTE.match(text):
            return len(rows) - place
        if wordy or shape.fit(rows[place])[1]:
            return len(rows) - last - 1
    return 0

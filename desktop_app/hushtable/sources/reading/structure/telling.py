"""Notes on rows that were left out. A row with a figure in it is shown, and not only counted."""

from collections.abc import Sequence

from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Grid, Row, listed, quoted

SHOWN_ROWS = 12


def numbered(grid: Grid, noun: str, rows: Sequence[int]) -> str:
    return f"{noun}{'s' if len(rows) > 1 else ''} {listed([row + grid.first_row for row in rows], SHOWN_ROWS)}"


def shown(grid: Grid, rows: Sequence[int]) -> str:
    """The first row, and those with a figure."""
    first, *others = grid.rows(rows[:1000])
    telling = [first, *filter(has_figure, others)]
    text = "; ".join(quoted(" | ".join(filter(None, row)), 80) for row in telling[:SHOWN_ROWS])
    return text if len(telling) <= SHOWN_ROWS else f"{text}; and more, marked under Import settings"


def left_out(grid: Grid, noun: str, rows: Sequence[int]) -> str:
    return f"Left out the {numbered(grid, noun, rows)}: {shown(grid, rows)}"


def has_figure(row: Row) -> bool:
    return any(kind_of(cell) in ("number", "time") for cell in row)

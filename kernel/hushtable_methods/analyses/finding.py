"""What an analysis gives, and how that leaves the kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.cells import kind_of

TOTAL = "Total"
# A claim is made only if chance alone would give it less often than this.
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Drawing:
    """The chart of a finding.

    `data` has x, then what colours the marks if it is `split`, then the mark's figures.
    """

    mark: str
    title: str
    data: pd.DataFrame
    axis: str
    unit: str | None = None
    split: bool = False


@dataclass(frozen=True)
class Finding:
    """The first of `lines` is the finding, and the others bear it out. `reading` says how it was made.

    `asked` is what was asked for, if that is less than the `table`, and `figure` is that as people
    write it. `chosen` are arguments that were taken from the data, and stay next month. `chance` is
    how often noise would give as strong a finding, allowing for all that was tried. `units` are
    those of the tables' columns, by name.
    """

    lines: Sequence[str | None]
    table: pd.DataFrame
    reading: str
    drawing: Drawing | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)
    remarks: Sequence[str | None] = ()
    asked: float | bool | pd.DataFrame | None = None
    figure: str | None = None
    doubt: str | None = None
    chance: float = 1.0
    units: Mapping[str, str | None] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self.lines))

    @property
    def value(self) -> Any:
        return self.table if self.asked is None else self.asked

    def as_data(self, most: int) -> dict[str, Any]:
        """The finding as plain lists and texts, with up to `most` rows of each table."""
        asked, drawing = self.asked, self.drawing
        return {
            "text": self.text,
            "reading": self.reading,
            "remarks": list(filter(None, self.remarks)),
            "chosen": dict(self.chosen),
            "figure": self.figure,
            "doubt": self.doubt,
            "units": {str(name): unit for name, unit in self.units.items() if unit},
            "value": None if isinstance(asked, pd.DataFrame) else asked,
            "summary": _table_as_data(asked, most) if isinstance(asked, pd.DataFrame) else None,
            "table": _table_as_data(self.table, most),
            "drawing": drawing and vars(drawing) | {"data": None},
            "drawn": drawing and _table_as_data(drawing.data, most),
        }


def _table_as_data(table: pd.DataFrame, most: int) -> dict[str, Any]:
    columns = [cells for _, cells in table.head(most).items()]
    return {
        "names": [str(cells.name) for cells in columns],
        "kinds": [kind_of(cells) for cells in columns],
        "columns": [cells.tolist() for cells in columns],
        "row_count": len(table),
    }


def tabled(*parts: Mapping[str, Any]) -> pd.DataFrame:
    """Set columns side by side. One of the person's may have the name of one of ours."""
    columns: dict[str, Any] = {}
    for part in parts:
        for name, cells in part.items():
            while name in columns:
                name += " "
            columns[name] = cells.array if isinstance(cells, pd.Series | pd.Index) else cells
    return pd.DataFrame(columns)


def all_in(unit: str | None, table: pd.DataFrame) -> dict[str, str | None]:
    """One unit for every column of figures, but for those that are headed as percentages."""
    return {
        str(n): unit
        for n, cells in table.items()
        if kind_of(cells) == "number" and "%" not in str(n)
    }


def percents(parts: Any, wholes: Any) -> Any:
    """Parts as percentages of their wholes, to two decimals. A share of nothing is empty."""
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = 100 * np.asarray(parts, float) / np.asarray(wholes, float)
    return np.where(np.isfinite(shares), shares, np.nan).round(2) + 0.0


def settled(figures: Any) -> Any:
    """Round off the dust that adding fractions leaves, which would show as a tiny difference."""
    return np.round(figures, 6) + 0.0


def waterfall_of(
    title: str,
    first: tuple[str, float],
    moves: Sequence[tuple[str, float]],
    last: tuple[str, float],
    axis: str,
    unit: str | None,
) -> Drawing:
    """A waterfall chart from one figure to another.

    Whatever the `moves` leave unexplained is a bar too, so that it adds up.
    """
    rest = settled(last[1] - first[1] - sum(move for _, move in moves))
    bars = [first, *moves, *([("All others", rest)] if rest else []), last]
    return Drawing("waterfall", title, pd.DataFrame(bars, columns=["label", "amount"]), axis, unit)

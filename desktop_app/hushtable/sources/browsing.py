"""Sort, filter and search rows, and sum a column up in a few bars."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.profile import Column, type_of

BARS = 16
_COMPARISONS = {
    ">=": pc.greater_equal,
    "<=": pc.less_equal,
    "<>": pc.not_equal,
    ">": pc.greater,
    "<": pc.less,
    "=": pc.equal,
}
_COMPARISON = re.compile(rf"\s*({'|'.join(_COMPARISONS)})\s*(.*?)\s*")


class FilterError(Exception):
    """A filter cannot be read. The message says how to write it."""


@dataclass(frozen=True)
class Browsing:
    """How the person has searched, filtered and sorted a table.

    Columns go by their place. A filter is text to look for, or a comparison as in Excel: >100.
    """

    search: str = ""
    filters: Mapping[int, str] = field(default_factory=dict)
    sort: int | None = None
    descending: bool = False


def places(rows: pa.Table, wanted: Browsing) -> pa.Array | None:
    """The numbers of the rows to show, in order; None for all of them as they are."""
    tests = [
        _passing(rows.column_names[place], rows.column(place), text)
        for place, text in wanted.filters.items()
    ]
    if wanted.search:
        tests.append(
            reduce(pc.or_kleene, (_containing(cells, wanted.search) for cells in rows.columns))
        )
    kept = pc.indices_nonzero(reduce(pc.and_kleene, tests).combine_chunks()) if tests else None
    if wanted.sort is None:
        return kept
    cells = rows.column(wanted.sort) if kept is None else rows.column(wanted.sort).take(kept)
    keys = pc.utf8_lower(cells) if "string" in str(cells.type) else cells
    order = pc.array_sort_indices(keys, order="descending" if wanted.descending else "ascending")
    return order if kept is None else kept.take(order)


def _containing(cells: pa.ChunkedArray, text: str) -> pa.ChunkedArray:
    kind = type_of(cells.type)
    if kind == "number":
        text = text.replace(",", "")
    if kind == "boolean":
        cells = pc.if_else(cells, "Yes", "No")
    elif kind != "text" and not re.fullmatch(r"[\d.:\- ]+", text):
        # Writing a million numbers out takes time, and none of them holds a letter.
        return pc.and_(pc.is_null(cells), False)
    return pc.match_substring(cells.cast(pa.large_string()), text, ignore_case=True)


def _passing(name: str, cells: pa.ChunkedArray, text: str) -> pa.ChunkedArray:
    if not (found := _COMPARISON.fullmatch(text)):
        return _containing(cells, text.strip())
    sign, written = found.groups()
    if not written:
        return pc.is_null(cells) if sign == "=" else pc.is_valid(cells)
    kind = type_of(cells.type)
    try:
        if kind == "number":
            return _COMPARISONS[sign](
                cells.cast(pa.float64(), safe=False), float(_without_thousands(written))
            )
        if kind == "date":
            return _COMPARISONS[sign](
                cells.cast(pa.date32(), safe=False), dt.date.fromisoformat(written)
            )
    except ValueError as error:
        example = "1250.5" if kind == "number" else "2024-03-31"
        raise FilterError(f"Write the filter on {name} like this: {sign}{example}") from error
    words = pc.if_else(cells, "Yes", "No") if kind == "boolean" else cells.cast(pa.large_string())
    return _COMPARISONS[sign](pc.utf8_lower(words), written.lower())


def _without_thousands(number: str) -> str:
    """A comma that may be a decimal mark is left in, to be refused."""
    return re.sub(r"(?<=\d),(?=\d{3}(\D|$))", "", number)


def outline(column: Column, cells: pa.ChunkedArray) -> list[int]:
    """A histogram of numbers and dates; otherwise the counts of the commonest values."""
    if column.type not in ("number", "date") or column.distinct < 2:
        return [] if column.unique else [count for _, count in column.common[:BARS]]
    values = cells.drop_null().to_numpy().astype(float)
    values = values[np.isfinite(values)]
    if not len(values) or not 0 < np.ptp(values) < np.inf:
        return []
    bars = min(BARS, column.distinct)
    return list(
        np.bincount(
            np.minimum((values - values.min()) / np.ptp(values) * bars, bars - 1).astype(int)
        ).tolist()
    )

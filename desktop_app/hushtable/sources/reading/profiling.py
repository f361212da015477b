"""Work out a table's profile, once, when it is opened."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.profile import Column, Profile, plain_cell, type_of
from hushtable.sources.reading.table import TYPING_THREADS

COMMON_VALUES = 30
SORTED_FROM = 100_000
MAX_DISTINCT_FOR_SPELLINGS = 5_000


def profile(
    table: pa.Table, units: Mapping[str, str], mixed_units: Mapping[str, Sequence[str]] = {}
) -> Profile:
    with ThreadPoolExecutor(TYPING_THREADS) as pool:
        columns = pool.map(
            lambda name: _column(name, table[name], units.get(name), mixed_units.get(name, ())),
            table.column_names,
        )
    return Profile(table.num_rows, tuple(columns))


def _column(name: str, cells: pa.ChunkedArray, unit: str | None, mixed: Sequence[str]) -> Column:
    kind = type_of(cells.type)
    values, counts = _counted(cells.drop_null() if cells.null_count else cells)
    top = (
        pc.top_k_unstable(counts, COMMON_VALUES)
        if len(values) > 1000
        else pc.array_sort_indices(counts, order="descending")[:COMMON_VALUES]
    )
    common = zip(
        map(plain_cell, values.take(top).to_pylist()), counts.take(top).to_pylist(), strict=True
    )
    ends = pc.min_max(values).as_py() if kind in ("number", "date", "time") else {}
    few_texts = kind == "text" and len(values) <= MAX_DISTINCT_FOR_SPELLINGS
    return Column(
        name,
        kind,
        filled=len(cells) - cells.null_count,
        gaps=cells.null_count,
        distinct=len(values),
        unit=unit,
        low=plain_cell(ends.get("min")),
        high=plain_cell(ends.get("max")),
        whole=pa.types.is_integer(cells.type),
        common=tuple((v[:200] if isinstance(v, str) else v, count) for v, count in common),
        spellings=_spellings(values.to_pylist()) if few_texts else (),
        mixed_units=tuple(mixed),
    )


def _counted(cells: pa.ChunkedArray) -> list[pa.Array]:
    """Sorting finds a million different numbers in less time and memory than hashing does."""
    if (
        len(cells) < SORTED_FROM
        or type_of(cells.type) != "number"
        or len(cells[:1000].unique()) < 950
        or pa.types.is_decimal(cells.type)
    ):
        return list(cells.value_counts().flatten())
    ordered = np.sort(cells.to_numpy())
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    return [pa.array(ordered[starts[:-1]]), pa.array(np.diff(starts))]


def _spellings(values: list[str]) -> tuple[tuple[str, ...], ...]:
    groups = defaultdict(list)
    for value in values:
        if 2 < len(value) < 100:
            groups[" ".join(value.casefold().split())].append(value)
    return tuple(tuple(group) for group in groups.values() if len(group) > 1)

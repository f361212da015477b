"""A caller's DataFrame, as a table."""

import os
from typing import Any

import pandas as pd
import pyarrow as pa

from hushtable.sources.options import ImportOptions
from hushtable.sources.reading.profiling import profile
from hushtable.sources.reading.records import typed_columns
from hushtable.sources.source import Table
from hushtable_kernel import memory


def table_of(name: str, frame: pd.DataFrame) -> Table:
    """Copy a DataFrame into a table. An index that has a name becomes columns."""
    labelled = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    frame = frame.reset_index(allow_duplicates=True) if labelled else frame
    titles = [
        " ".join(map(str, key)).strip() if isinstance(key, tuple) else str(key) for key in frame
    ]
    columns = [_column(frame.iloc[:, place]) for place in range(len(titles))]
    read = typed_columns(pa.table(columns, names=titles), ImportOptions(), lambda _: None)
    block, holder = memory.filled(read.rows)
    with holder:
        kept = (
            block._replace(handle=os.dup(block.handle)) if isinstance(block.handle, int) else block
        )
        rows = memory.SharedRows(kept)
    return Table(name, profile(read.rows, read.units), rows, tuple(read.notes))


def _column(cells: "pd.Series[Any]") -> pa.Array:
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.start_time
    try:
        return pa.array(cells, from_pandas=True)
    except pa.ArrowException:  # Values of several types.
        return pa.array(cells.astype("str"), from_pandas=True)

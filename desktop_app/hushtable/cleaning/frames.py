"""Between a table's Arrow rows and the DataFrames that methods take, with nothing lost either way."""

import os

import pandas as pd
import pyarrow as pa

from hushtable.sources.reading.records import flat_columns
from hushtable_kernel import memory
from hushtable_kernel.wire import has_sound_dates
from hushtable_methods.cells import MisfitError, kind_of

# Left to itself, pandas holds whole numbers with gaps as decimals.
_PANDAS_TYPES = {
    pa.int64(): pd.Int64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
    pa.time64("us"): pd.ArrowDtype(pa.time64("us")),
}
_SETTLED = {"boolean": "boolean", "date": "M8[us]", "duration": "m8[us]", "text": "str"}


def frame_of(rows: pa.Table) -> pd.DataFrame:
    """A table's rows as a DataFrame, which shares their memory wherever it can."""
    frame = rows.to_pandas(split_blocks=True, types_mapper=_PANDAS_TYPES.get)
    return settled(frame)


def settled(frame: pd.DataFrame) -> pd.DataFrame:
    """Cast a frame to the types that `frame_of` gives.

    So a step does the same wherever replaying starts.
    """
    for name, cells in frame.items():
        number = "float64" if cells.dtype.kind == "f" else "Int64"
        wanted = number if kind_of(cells) == "number" else _SETTLED.get(kind_of(cells))
        if wanted and cells.dtype != pd.api.types.pandas_dtype(wanted):
            frame[name] = cells.astype(pd.api.types.pandas_dtype(wanted))
    return frame


def rows_of(frame: pd.DataFrame) -> pa.Table:
    columns = [pa.array(cells, from_pandas=True) for _, cells in frame.items()]
    return pa.table(columns, names=list(frame.columns))


def check_dates(frame: pd.DataFrame) -> None:
    for name, cells in frame.items():
        if kind_of(cells) == "date" and not has_sound_dates(pa.array(cells)):
            raise MisfitError(f"“{name}” would hold a date outside the years 1 to 9999.")


def frame_of_result(rows: pa.Table) -> pd.DataFrame:
    """The kernel's result as a DataFrame. Its columns may be of any flat type."""
    return frame_of(flat_columns(rows))


def shared(rows: pa.Table) -> memory.SharedRows:
    block, holder = memory.filled(rows)
    with holder:
        if isinstance(block.handle, int):
            block = block._replace(handle=os.dup(block.handle))
        return memory.SharedRows(block)

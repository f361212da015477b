"""DuckDB reads only UTF-8 well. Arrow reads a file in another encoding for it, a block at a time."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.csv

from hushtable.sources.wire import Recoding

RECODED = "recoded_file"
UNREADABLE = "A row cannot be read: "


@dataclass(frozen=True)
class Recoded:
    """A CSV in another encoding than UTF-8, as a stream of Arrow batches."""

    file: str
    how: Recoding

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """DuckDB asks again for each reading."""
        schema = pa.schema((f"c{place}", pa.string()) for place in range(self.how.width))
        # Given Arrow's own reader, it would close that while holding Python's lock, and hang.
        return pa.RecordBatchReader.from_batches(schema, self._batches(schema)).__arrow_c_stream__()

    def _batches(self, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        how = self.how
        try:
            yield from pa.csv.open_csv(
                pa.OSFile(self.file),
                pa.csv.ReadOptions(
                    column_names=schema.names,
                    encoding=how.encoding,
                    skip_rows_after_names=how.skipped,
                ),
                pa.csv.ParseOptions(
                    delimiter=how.separator,
                    newlines_in_values=True,
                    invalid_row_handler=self._ragged,
                ),
                pa.csv.ConvertOptions(
                    column_types=schema, null_values=[""], strings_can_be_null=True
                ),
            )
        except (pa.ArrowInvalid, UnicodeError) as error:
            raise ValueError(f"{UNREADABLE}{error}. Mend it, or choose another encoding.") from None

    def _ragged(self, row: Any) -> str:
        cells = next(csv.reader([row.text], delimiter=self.how.separator), [])
        return "skip" if tuple(cells) in self.how.left_out else "error"

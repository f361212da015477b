"""Sizes past which a file is refused before it can exhaust the computer."""

from hushtable.sources.options import UnreadableFileError

MAX_UNPACKED_BYTES = 2 << 30
# A CSV or Parquet file is queried in place if it is larger than this, or if reading it, at so many
# bytes of memory for each of its own, would pass the memory limit.
MAX_LOADED_BYTES = 1 << 30
BYTES_A_BYTE_READ = 5
# So much of a large file shows how it is written.
START_BYTES = 4 << 20
MAX_CELLS = 200_000_000
# A workbook's cells pass through Python objects, which take ten times the memory.
MAX_SHEET_CELLS = 50_000_000
# Excel's own limit.
MAX_COLUMNS = 16_384


def check_bytes(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UnreadableFileError(
            f"holds more than {MAX_UNPACKED_BYTES >> 30} GB of data. Split it and open one part."
        )


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise UnreadableFileError(
            f"has more than {MAX_COLUMNS:,} columns. Save only those you need."
        )
    if rows * columns > max_cells:
        raise UnreadableFileError(f"has more than {max_cells:,} cells. Split it and open one part.")

"""Pick a reader by what a file holds, not by its name: many an .xls is really text."""

import gzip
import io
import os
import re
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.delimited import read_delimited
from hushtable.sources.reading.documents import is_document, read_document
from hushtable.sources.reading.limits import (
    BYTES_A_BYTE_READ,
    MAX_LOADED_BYTES,
    MAX_UNPACKED_BYTES,
    START_BYTES,
    check_bytes,
)
from hushtable.sources.reading.records import parquet_bytes, read_json, read_parquet
from hushtable.sources.reading.table import ReadTable, Report, table_from
from hushtable.sources.reading.workbook import read_workbook

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FOREIGN = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF|II\*\x00|MM\x00\*": "a picture or other media",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)": "a web page or XML",
}
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[{\[]|\{\s*")')
_UNNAMED_SHEET = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|foglio|blad|planilha|table) ?\d*")


def queried_as(path: Path, memory_bytes: int) -> Literal["sqlite", "duckdb", "large file"] | None:
    """How a file is reached if it is not simply read."""
    if not (os.access(path, os.R_OK) and path.is_file()):
        return None
    with path.open("rb") as file:
        start = file.read(16)
    if start.startswith(b"SQLite format 3"):
        return "sqlite"
    if start[8:12] == b"DUCK" and b"\0" in start:
        return "duckdb"
    size = path.stat().st_size
    if start.startswith(b"PAR1"):
        size = max(size, parquet_bytes(path))
    elif not _is_delimited(start):
        return None
    return "large file" if size > min(memory_bytes // BYTES_A_BYTE_READ, MAX_LOADED_BYTES) else None


def _is_delimited(start: bytes) -> bool:
    return not (
        start.startswith((*_WORKBOOKS, b"\x1f\x8b", b"%PDF-", b"PAR1")) or _JSON.match(start)
    )


def read_tables(
    path: Path, options: ImportOptions, text: str | None, report: Report
) -> Iterator[ReadTable]:
    """Raises `UnreadableFileError` with a sentence that lacks its subject, the file's name."""
    stem = Path(path.name.removesuffix(".gz")).stem.encode(errors="replace").decode()
    found = False
    for table, alone in _tables(path, options, text, report):
        found, sheet = True, table.sheet
        if sheet is None or alone:
            table.title = stem
        else:
            table.title = f"{stem} {sheet}" if _UNNAMED_SHEET.fullmatch(sheet) else sheet
        yield table
    if not found:
        raise UnreadableFileError("is empty. Check that it was saved with its data.")


def _tables(
    path: Path, options: ImportOptions, text: str | None, report: Report
) -> Iterator[tuple[ReadTable, bool]]:
    """Each table, and whether it is the file's only one."""
    data = (
        _load(path, start_only=bool(options.max_rows)) if text is None else text.encode("utf-8-sig")
    )
    report(0.1)
    if is_document(path, data):
        yield read_document(data, options, report), True
        return
    for start, what in _FOREIGN.items():
        if re.match(start, data):
            raise UnreadableFileError(f"is {what}, not a table. Save its data as CSV or xlsx.")
    if data.startswith(_WORKBOOKS):
        tables = [
            t for grid in read_workbook(data, options) if (t := table_from(grid, options, report))
        ]
        yield from ((table, len(tables) == 1) for table in tables)
    elif data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:64]):
        yield read_parquet(data, options, report), True
    elif _JSON.match(data) or ".json" in path.suffixes[-2:]:
        tables = read_json(data, options, report)
        yield from ((table, len(tables) == 1) for table in tables)
    elif data:
        grid = read_delimited(data, options)
        del data
        report(0.4)
        if table := table_from(grid, options, lambda done: report(0.4 + 0.5 * done)):
            yield table, True


def _load(path: Path, start_only: bool) -> bytes:
    try:
        about = path.stat()
        if not stat.S_ISREG(about.st_mode):
            raise UnreadableFileError("is not an ordinary file. Save its data to a file first.")
        if start_only and about.st_size > START_BYTES:
            with path.open("rb") as file:
                if _is_delimited(start := file.read(START_BYTES)) and b"\0" not in start:
                    return start.rpartition(b"\n")[0] or start
        check_bytes(about.st_size)
        data = path.read_bytes()
    except FileNotFoundError as error:
        raise UnreadableFileError("was not found. Check its name and folder.") from error
    except OSError as error:
        raise UnreadableFileError(
            f"could not be read ({error.strerror}). Check that you may open it."
        ) from error
    return _unpack(data) if data.startswith(b"\x1f\x8b") else data


def _unpack(data: bytes) -> bytes:
    try:
        # The size that a gzip states can lie, so a first pass counts without keeping anything.
        with gzip.open(io.BytesIO(data)) as file:
            check_bytes(file.seek(MAX_UNPACKED_BYTES + 1))
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableFileError("is a damaged or unfinished gzip file. Get it again.") from error

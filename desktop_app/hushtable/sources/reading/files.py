"""Pick a reader by what a file holds, not by its name: many an .xls is really text."""

import gzip
import io
import re
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import pyarrow as pa

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.delimited import read_delimited
from hushtable.sources.reading.documents import is_document, is_pdf, read_document
from hushtable.sources.reading.grid import Grid, column_letters
from hushtable.sources.reading.limits import (
    BYTES_A_BYTE_READ,
    MAX_LOADED_BYTES,
    MAX_UNPACKED_BYTES,
    START_BYTES,
    check_bytes,
)
from hushtable.sources.reading.records import parquet_bytes, read_json, read_parquet
from hushtable.sources.reading.table import ReadTable, Report, tables_from

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MEDIA = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF|II\*\x00|MM\x00\*")
_MARKUP = re.compile(
    rb"(?i)\s*<(!doctype|!--|\?xml|(html|head|body|meta|style|title|table|div|center|h\d|workbook)[\s>]|"
    rb"[a-z]+[\s>/](?s:.*)<table[\s>])"
)
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*[{\[]|\{\s*")')
_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|foglio|blad|planilha|table) ?\d*")


def queried_as(path: Path, memory_bytes: int) -> Literal["sqlite", "duckdb", "large file"] | None:
    """How a file is reached if it is not simply read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError:  # Reading it will name the cause.
        return None
    if start.startswith(b"SQLite format 3"):
        return "sqlite"
    if start[8:12] == b"DUCK" and b"\0" in start[:16]:
        return "duckdb"
    size = path.stat().st_size
    if start.startswith(b"PAR1"):
        size = max(size, parquet_bytes(path))
    elif not _is_delimited(start):
        return None
    return "large file" if size > min(memory_bytes // BYTES_A_BYTE_READ, MAX_LOADED_BYTES) else None


def _is_delimited(start: bytes) -> bool:
    return not (
        start.startswith((*_WORKBOOKS, b"\x1f\x8b", b"PAR1"))
        or _JSON.match(start)
        or is_pdf(start)
        or _is_markup(start)
    )


def _is_markup(data: bytes) -> bool:
    start = data[:2000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return _MARKUP.match(start) is not None


def read_tables(
    path: Path,
    options: ImportOptions,
    text: str | None,
    report: Report,
    password: str | None = None,
) -> list[ReadTable]:
    """Read every table of a file, or of pasted `text`.

    Raises `UnreadableFileError` with a sentence that lacks its subject, the file's name.
    """
    stem = Path(path.name.removesuffix(".gz")).stem.encode(errors="replace").decode()
    if not (tables := _tables(path, options, text, report, password)):
        raise UnreadableFileError("is empty. Check that it was saved with its data.")
    one_sheet = len({table.sheet for table in tables}) == 1
    for table in tables:
        if table.sheet is None or one_sheet:
            title = stem
        else:
            title = f"{stem} {table.sheet}" if _UNNAMED.fullmatch(table.sheet) else table.sheet
        table.title = title if not table.title or _UNNAMED.fullmatch(table.title) else table.title
    return tables


def sheet_cells(
    path: Path, options: ImportOptions, text: str | None, password: str | None
) -> pa.Table:
    """The options' sheet as it is, from A1."""
    grid = next(_grids(_content(path, options, text), options, password), Grid([]))
    above = pa.nulls(grid.first_row - 1, pa.string())
    beside = [pa.nulls(grid.box.bottom, pa.string())] * (grid.first_column - 1)
    columns = beside + [pa.concat_arrays([above, *column.chunks]) for column in grid.columns]
    return pa.table(columns, names=[column_letters(n + 1) for n in range(len(columns))])


def _tables(
    path: Path, options: ImportOptions, text: str | None, report: Report, password: str | None
) -> list[ReadTable]:
    data = _content(path, options, text)
    report(0.1)
    if is_document(path, data):
        return [read_document(data, options, report)]
    if _MEDIA.match(data):
        raise UnreadableFileError(
            "is a picture or other media, not a table. Save its data as CSV or xlsx."
        )
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:64]):
        return [read_parquet(data, options, report)]
    if _JSON.match(data) or (".json" in path.suffixes[-2:] and _is_delimited(data)):
        return read_json(data, options, report)
    grids, tables = _grids(data, options, password), []
    del data
    for grid in grids:
        report(0.4)
        tables += tables_from(grid, options, lambda done: report(0.4 + 0.5 * done))
    return tables


def _grids(data: bytes, options: ImportOptions, password: str | None) -> Iterator[Grid]:
    # A CSV opens sooner without their libraries.
    if data.startswith(_WORKBOOKS):
        from hushtable.sources.reading.workbooks.opening import read_workbook

        return read_workbook(data, options, password)
    if _is_markup(data):
        from hushtable.sources.reading.workbooks.markup import read_markup

        return read_markup(data, options)
    return iter([read_delimited(data, options)] if data else [])


def _content(path: Path, options: ImportOptions, text: str | None) -> bytes:
    if text is not None:
        return text.encode("utf-8-sig")
    return _load(path, start_only=bool(options.max_rows))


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
    except PermissionError as error:
        # Windows says the same of a file that another program holds open.
        raise UnreadableFileError(
            "could not be read. If it is open in Excel, close it there; else check that you may open it."
        ) from error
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

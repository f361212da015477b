"""Each sheet of a workbook, as a grid."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import python_calamine as calamine

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.grid import Grid
from hushtable.sources.reading.limits import check_bytes
from hushtable.sources.reading.workbooks.formulas import Calculator, summing_rows
from hushtable.sources.reading.workbooks.locks import unlocked
from hushtable.sources.reading.workbooks.parts import Parts
from hushtable.sources.reading.workbooks.scanning import Scan, scan
from hushtable.sources.reading.workbooks.sheet import Sheet, grid_of, sheet_of
from hushtable.sources.reading.workbooks.stray_cells import without_strays


def read_workbook(data: bytes, options: ImportOptions, password: str | None) -> Iterator[Grid]:
    try:
        yield from _grids(unlocked(data, password), options)
    except calamine.PasswordError as error:
        # The library that decrypts an xls file would pass it through a temporary one.
        raise UnreadableFileError(
            "has a password, in an older format. Save it as xlsx, with the password if you like."
        ) from error
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
    ) as error:
        # The parser has a limit of its own, and tells of it only in words.
        if "Cell limit exceeded" in str(error):
            raise UnreadableFileError(
                "has a sheet that reaches over too many cells. Clear any stray cell far from the table, or split it."
            ) from error
        raise UnreadableFileError(
            "is damaged or is not a workbook. Open it in Excel and save it again as xlsx."
        ) from error


def _grids(data: bytes, options: ImportOptions) -> Iterator[Grid]:
    parts, strays = None, dict[str, str]()
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_bytes(sum(entry.file_size for entry in archive.infolist()))
        data, strays = without_strays(data, parts := Parts(archive), options.sheet)
        parts = Parts(zipfile.ZipFile(io.BytesIO(data))) if strays else parts
    book, calculator = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)), Calculator(data)
    for about in book.sheets_metadata:
        name = about.name
        if about.typ != calamine.SheetTypeEnum.WorkSheet or options.sheet not in (None, name):
            continue
        with ThreadPoolExecutor(1) as pool:
            scanning = pool.submit(scan, parts, name) if parts and name in parts.sheets else None
            sheet = sheet_of(book.get_sheet_by_name(name), options.max_rows)
        if parts and scanning:
            _complete(sheet, scanning.result(), parts, calculator, options.max_rows)
            sheet.marks.ranges = list(parts.ranges(name))
        if name in strays:
            sheet.notes.append(strays[name])
        if about.visible != calamine.SheetVisibleEnum.Visible:
            sheet.notes.append("This sheet is hidden in the workbook")
        grid = grid_of(sheet)
        del sheet, scanning
        yield grid


def _complete(
    sheet: Sheet, found: Scan, parts: Parts, calculator: Calculator, max_rows: int | None
) -> None:
    """Adds what only an xlsx sheet's own XML tells."""
    # Programs that write formulas put 0 for each result, and leave the sums to Excel.
    doubted = parts.asks_to_be_calculated or not found.has_results
    unsaved = sorted(found.unsaved + (found.zeros if doubted else []))
    if unsaved := [place for place in unsaved if not max_rows or place[0] < sheet.top + max_rows]:
        calculator.fill(sheet, unsaved, found.formulas)
    sheet.put_errors(found.errors)
    marks = sheet.marks
    for style, places in found.styled.items():
        if style in parts.formats:
            sheet.apply(parts.formats[style], places)
        for row, column in places if style in parts.bold else ():
            if sheet.get(row, column) != "":
                marks.bold.setdefault(column, set()).add(row)
    marks.summing = summing_rows(found.formulas, len(sheet.rows))
    marks.hidden_rows, marks.hidden_columns = found.hidden_rows, found.hidden_columns
    marks.counts_from_1904 = parts.counts_from_1904

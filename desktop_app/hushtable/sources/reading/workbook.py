"""Each sheet of a workbook, as a grid."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import python_calamine as calamine

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.profile import plain_cell
from hushtable.sources.reading.grid import STORED_NUMBER, Grid, columns_of, counted
from hushtable.sources.reading.limits import MAX_SHEET_CELLS, check_bytes, check_shape
from hushtable.sources.reading.stray_cells import Tidied, without_strays


def read_workbook(data: bytes, options: ImportOptions) -> Iterator[Grid]:
    tidied = Tidied(data)
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_bytes(sum(entry.file_size for entry in archive.infolist()))
                tidied = without_strays(data, archive, options.sheet)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(tidied.data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        for about in sheets:
            if options.sheet in (None, about.name):
                grid = _grid(book.get_sheet_by_name(about.name), options.max_rows)
                if note := tidied.notes.get(about.name):
                    grid.notes.append(note)
                if about.visible != calamine.SheetVisibleEnum.Visible:
                    grid.notes.append("This sheet is hidden in the workbook")
                yield grid
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
    ) as error:
        if (
            isinstance(error, calamine.PasswordError)
            or "EncryptedPackage".encode("utf-16-le") in data
        ):
            raise UnreadableFileError(
                "has a password. Save a copy without one and open that."
            ) from error
        # The parser has a limit of its own, and tells of it only in words.
        if "Cell limit exceeded" in str(error):
            raise UnreadableFileError(
                "has a sheet that reaches over too many cells. Clear any stray cell far from the table, or split it."
            ) from error
        raise UnreadableFileError(
            "is damaged or is not a workbook. Open it in Excel and save it again as xlsx."
        ) from error


def _grid(sheet: calamine.CalamineSheet, max_rows: int | None) -> Grid:
    check_shape(sheet.height, sheet.width, MAX_SHEET_CELLS)
    top, left = sheet.start or (0, 0)
    rows: list[list[Any]] = sheet.to_python(nrows=max_rows)
    grid = Grid([], sheet.name, first_row=top + 1)
    filled_down = 0
    for (first, start), (last, end) in sheet.merged_cell_ranges or []:
        row, column = first - top, start - left
        if not (0 <= row < len(rows) and 0 <= column < len(rows[row])) or rows[row][column] == "":
            continue
        if end > start:
            grid.spans.append((row, column, end - left))
        # Only labels: a merged amount repeated on each row would be added up several times.
        if last > first and not isinstance(rows[row][column], float):
            filled_down += 1
            for below in rows[row + 1 : last - top + 1]:
                below[column] = rows[row][column]
    if filled_down:
        grid.notes.append(f"Repeated {counted(filled_down, 'merged label')} on each row covered")
    grid.columns = columns_of([_text(cell) for cell in row] for row in rows)
    return grid


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        # Excel keeps 15 digits; those beyond are noise from binary fractions.
        return STORED_NUMBER + (
            str(int(cell)) if cell % 1 == 0 and abs(cell) < 1e18 else f"{cell:.15g}"
        )
    return str(plain_cell(cell))

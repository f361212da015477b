"""Find the cells of an xlsx sheet that lie far from all the others, before it is parsed.

The parser holds a sheet as one rectangle, so a slip of the hand in the last row takes gigabytes.
"""

import io
import re
import zipfile
from collections import Counter
from itertools import pairwise

from hushtable.sources.reading.grid import column_number, counted, listed
from hushtable.sources.reading.limits import MAX_SHEET_CELLS, check_shape
from hushtable.sources.reading.workbooks.parts import Parts

# A rectangle of so many cells is cheap, however empty.
SMALL_CELLS = 1_000_000
MAX_STRAYS = 20
FAR_ROWS, FAR_COLUMNS = 1_000, 50
_CHUNK_BYTES = 8 << 20
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED = rb'<(?:\w+:)?c (?:[^<>]* )?r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(?!</)'
_OPENING = re.compile(_FILLED)
_CELL = re.compile(_FILLED + rb".*?(?:</(?:\w+:)?c>|\Z)", re.DOTALL)
_FIGURE = re.compile(rb'(?![^>]* t="[^n]).*?v>([-+.\dEe]+)<')


def without_strays(data: bytes, parts: Parts, only: str | None) -> tuple[bytes, dict[str, str]]:
    """The workbook, and a note for each sheet that had some. `only` names the one sheet wanted.

    Refuses a sheet that is too large even without them.
    """
    archive, notes, changed = parts.archive, {}, {}
    for name, part in parts.sheets.items():
        if only in (None, name) and _may_be_sparse(archive, part):
            sheet, strays = _tidy(archive.read(part))
            if strays:
                changed[part], cells = sheet, counted(len(strays), "cell")
                notes[name] = f"Left out {cells} far from the table: {listed(strays, MAX_STRAYS)}"
    if not changed:
        return data, notes
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for part in dict.fromkeys(archive.namelist()):
            copy.writestr(part, changed.get(part) or archive.read(part))
    return content.getvalue(), notes


def _may_be_sparse(archive: zipfile.ZipFile, part: str) -> bool:
    """Most sheets state their size, which spares a pass over their cells."""
    with archive.open(part) as file:
        if not (stated := _DIMENSION.search(file.read(4096))):
            return True
    return _is_wasteful(int(stated[2]) * _number(stated[1]), archive.getinfo(part).file_size)


def _is_wasteful(cells: int, size_bytes: int) -> bool:
    """A filled cell takes many bytes, so with more cells than bytes most are empty."""
    return cells > min(MAX_SHEET_CELLS, max(SMALL_CELLS, size_bytes))


def _tidy(sheet: bytes) -> tuple[bytes, list[str]]:
    rows, columns = _filled(sheet)
    if not rows or not _is_wasteful(_span(rows) * _span(columns), len(sheet)):
        return sheet, []
    last_row, last_column = _edge(rows, FAR_ROWS), _edge(columns, FAR_COLUMNS)
    strays: list[str] = []

    def kept(cell: re.Match[bytes]) -> bytes:
        if int(cell[2]) <= last_row and _number(cell[1]) <= last_column:
            return cell[0]
        figure = _FIGURE.match(cell[0])
        strays.append((cell[1] + cell[2] + (b" (%b)" % figure[1] if figure else b"")).decode())
        return b""

    if (last_row, last_column) != (max(rows), max(columns)):
        sheet = _CELL.sub(kept, sheet)
        rows, columns = _filled(sheet)
    check_shape(_span(rows), _span(columns), MAX_SHEET_CELLS)
    return sheet, strays


def _filled(sheet: bytes) -> tuple[Counter[int], Counter[int]]:
    """How many filled cells each row and each column has."""
    rows, letters, start = Counter[int](), Counter[bytes](), 0
    while start < len(sheet):
        end = sheet.find(b"row>", start + _CHUNK_BYTES) + 1 or len(sheet)
        found = _OPENING.findall(sheet, start, end)
        letters.update(column for column, _ in found)
        rows.update(int(row) for _, row in found)
        start = end
    return rows, Counter({_number(column): count for column, count in letters.items()})


def _edge(counts: Counter[int], far: int) -> int:
    """The last row or column before a wide gap that only a few cells lie beyond."""
    edge, beyond, most = max(counts), 0, min(MAX_STRAYS, counts.total() // 2)
    for outer, inner in pairwise(sorted(counts, reverse=True)):
        if (beyond := beyond + counts[outer]) > most:
            break
        if outer - inner > far:
            edge = inner
    return edge


def _span(counts: Counter[int]) -> int:
    return max(counts) - min(counts) + 1 if counts else 0


def _number(letters: bytes) -> int:
    return column_number(letters.decode())

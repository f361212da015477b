"""Web pages and XML Spreadsheet 2003 files, which banks and older programs name .xls."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.profile import plain_cell
from hushtable.sources.reading.delimited import encoding_of
from hushtable.sources.reading.grid import Box, Grid, cell_name, counted, listed
from hushtable.sources.reading.limits import MAX_COLUMNS, check_bytes
from hushtable.sources.reading.workbooks.formats import meaning_of
from hushtable.sources.reading.workbooks.sheet import Sheet, grid_of

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NO_TABLE = "is a web page or XML, not a table. Save its data as CSV or xlsx."
# Parsed, markup takes about so many bytes of memory for each of its own.
_BYTES_A_BYTE = 8
_DAY_ZERO = dt.datetime(1899, 12, 31)


def read_markup(data: bytes, options: ImportOptions) -> Iterator[Grid]:
    check_bytes(len(data) * _BYTES_A_BYTE)
    try:
        if re.search(rb"<(\w+:)?Workbook\s", data[:4000].replace(b"\0", b"")):
            # Entities could name files of this computer.
            root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False))
            sheets = [s for s in _spreadsheet(root) if options.sheet in (None, s.name)]
        else:
            text = data.decode(encoding_of(data, options), "replace")
            root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8"))
            sheets = [] if root is None else [page for page in [_page(root)] if page.rows]
    except (etree.XMLSyntaxError, ValueError, LookupError) as error:
        raise UnreadableFileError(
            "is damaged. Open it in Excel and save it again as xlsx."
        ) from error
    if not sheets:
        raise UnreadableFileError(_NO_TABLE)
    for sheet in sheets:
        sheet.rows = sheet.rows[: options.max_rows]
        yield grid_of(sheet)


def _page(root: Element) -> Sheet:
    """Its tables one under another, as Excel shows them."""
    for parted in root.iter("br", "p", "div"):
        parted.tail = f" {parted.tail or ''}"
    sheet, row, table = Sheet(None), 0, None
    covered: dict[int, int] = {}
    for line in root.iter("tr"):
        # A cell that holds a table only lays the page out.
        cells = [c for c in line if c.tag in ("td", "th") and c.find(".//table") is None]
        if (its_table := next(line.iterancestors("table"), None)) is not table:
            table, row, covered = its_table, len(sheet.rows) + bool(sheet.rows), {}
        row, column = row + 1, 1
        for cell in cells:
            while covered.get(column, 0) >= row:
                column += 1
            sheet.put(row, column, " ".join(_words(cell).split()))
            down, across = (_span(cell.get(name)) for name in ("rowspan", "colspan"))
            if down > 1:
                covered |= dict.fromkeys(range(column, column + across), row + down - 1)
            if down * across > 1:
                sheet.merged.append(Box(row, column, row + down - 1, column + across - 1))
            column += across
    return sheet


def _span(stated: str | None) -> int:
    digits = re.match(r"\s*([1-9]\d{0,4})", stated or "")
    return min(int(digits[1]), MAX_COLUMNS) if digits else 1


def _words(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _spreadsheet(root: Element) -> Iterator[Sheet]:
    formats = {
        style.get(f"{_SS}ID"): meaning_of("0%" if code == "Percent" else code)
        for style in root.iter(f"{_SS}Style")
        for number_format in style.iter(f"{_SS}NumberFormat")
        if (code := number_format.get(f"{_SS}Format"))
    }
    for worksheet in root.iter(f"{_SS}Worksheet"):
        sheet, row, unsaved = Sheet(worksheet.get(f"{_SS}Name")), 0, []
        for line in worksheet.iter(f"{_SS}Row"):
            row, column = _stated(line, "Index") or row + 1, 0
            if _stated(line, "Hidden"):
                sheet.marks.hidden_rows.add(row)
            for cell in line.iter(f"{_SS}Cell"):
                column = _stated(cell, "Index") or column + 1
                if (content := cell.find(f"{_SS}Data")) is not None:
                    sheet.put(row, column, _value(content))
                elif cell.get(f"{_SS}Formula"):
                    unsaved.append(cell_name(row, column))
                if number_format := formats.get(cell.get(f"{_SS}StyleID")):
                    sheet.apply(number_format, [(row, column)])
                down, across = _stated(cell, "MergeDown"), _stated(cell, "MergeAcross")
                if down or across:
                    sheet.merged.append(Box(row, column, row + down, column + across))
                column += across
            row += _stated(line, "Span")
        if unsaved:
            formulas = counted(len(unsaved), "formula")
            sheet.notes.append(f"Read {formulas} saved with no result as empty: {listed(unsaved)}")
        yield sheet


def _stated(element: Element, name: str) -> int:
    return max(0, int(element.get(f"{_SS}{name}", "0")))


def _value(content: Element) -> Any:
    text = _words(content)
    try:
        match content.get(f"{_SS}Type"):
            case "Number":
                return float(text)
            case "Boolean":
                return text == "1"
            case "DateTime":
                moment = dt.datetime.fromisoformat(text)
                return plain_cell(moment.time() if moment.date() == _DAY_ZERO.date() else moment)
    except ValueError:  # Programs that write these files do not always keep to the type.
        pass
    return text

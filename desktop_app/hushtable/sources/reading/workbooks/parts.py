"""The small parts of an xlsx file: where its sheets are, their Tables and names, and its styles."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from hushtable.sources.reading.grid import Box, Named, column_number
from hushtable.sources.reading.workbooks.formats import BUILT_IN, Format, meaning_of

_BOOK = "xl/workbook.xml"
_RANGE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,9}):\$?([A-Z]{1,3})\$?(\d{1,9})")
YES = ("1", "true")


class Parts:
    """The parts of an xlsx file that describe its sheets.

    A part that is missing or damaged counts as empty: the parser of the cells will refuse it.
    `sheets` gives each sheet's part. `formats` and `bold` go by the number of a cell's style.
    """

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self._there = archive, set(archive.namelist())
        self._book, links = self._read(_BOOK), self._links(_BOOK)
        self.sheets = {
            sheet.get("name", ""): links[link]
            for sheet in self._book.iterfind(".//{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and link in links
        }
        self.formats: dict[int, Format] = {}
        self.bold: set[int] = set()
        self._read_styles(self._read("xl/styles.xml"))

    @property
    def asks_to_be_calculated(self) -> bool:
        return self._says("calcPr", "fullCalcOnLoad")

    @property
    def counts_from_1904(self) -> bool:
        return self._says("workbookPr", "date1904")

    def ranges(self, sheet: str) -> Iterator[Named]:
        for part in self._links(self.sheets[sheet]).values():
            table = self._read(part) if "/tables/" in part else Element("")
            if box := _box(table.get("ref", "")):
                headed = table.get("headerRowCount") != "0"
                yield Named(table.get("displayName", ""), box, is_table=headed)
        for defined in self._book.iterfind(".//{*}definedName"):
            name, (where, _, cells) = defined.get("name", ""), (defined.text or "").rpartition("!")
            here = where in (sheet, "'{}'".format(sheet.replace("'", "''")))
            # Excel's own names, such as the print area, start with an underscore.
            if here and not name.startswith("_") and (box := _box(cells)):
                yield Named(name, box, is_table=False)

    def _says(self, tag: str, flag: str) -> bool:
        return any(each.get(flag) in YES for each in self._book.iterfind(f"{{*}}{tag}"))

    def _read_styles(self, styles: Element) -> None:
        codes = BUILT_IN | {
            each.get("numFmtId", ""): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        meanings = {number: meaning_of(code) for number, code in codes.items()}
        bold_fonts = {
            str(number)
            for number, font in enumerate(styles.iterfind("{*}fonts/{*}font"))
            if any(mark.get("val", "1") in YES for mark in font.iterfind("{*}b"))
        }
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if meaning := meanings.get(style.get("numFmtId", "")):
                self.formats[number] = meaning
            if style.get("fontId") in bold_fonts:
                self.bold.add(number)

    def _links(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        targets = {
            link.get("Id", ""): posixpath.join("/", folder, link.get("Target", ""))
            for link in self._read(f"{folder}/_rels/{name}.rels")
        }
        found = {key: posixpath.normpath(target).lstrip("/") for key, target in targets.items()}
        return {key: target for key, target in found.items() if target in self._there}

    def _read(self, part: str) -> Element:
        try:
            return fromstring(self.archive.read(part))
        except (LookupError, ValueError, ParseError):
            return Element("")


def _box(cells: str) -> Box | None:
    if not (ends := _RANGE.fullmatch(cells)):
        return None
    return Box(int(ends[2]), column_number(ends[1]), int(ends[4]), column_number(ends[3]))

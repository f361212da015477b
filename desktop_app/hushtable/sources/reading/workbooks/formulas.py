"""Formulas: those that were saved without a result, and those that sum up other rows."""

import io
import re
import zipfile
from collections import Counter
from functools import cached_property

import python_calamine as calamine

from hushtable.sources.reading.grid import cell_name, column_number, counted, listed
from hushtable.sources.reading.workbooks.parts import Parts
from hushtable.sources.reading.workbooks.scanning import scan
from hushtable.sources.reading.workbooks.sheet import Place, Sheet, sheet_of

_UNKNOWN = "#NAME?"
_FUNCTION = re.compile(r'([A-Za-z_][\w.]*)\((?=(?:[^"]*"[^"]*")*[^"]*$)')
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,9})(?![\w(])")
_SUMMING = re.compile(
    r"(?i)(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\(|SUBTOTAL\(\d+,|ROUND\(|,\d\)|\*100\b|[-+/:,() ]"
)


class Calculator:
    """Works a workbook out in memory, once, if any of its sheets needs that."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def fill(self, sheet: Sheet, places: list[Place], formulas: dict[Place, str]) -> None:
        """Work out the formulas in these places of a sheet.

        A formula that cannot be worked out is left empty, and named.
        """
        assert sheet.name is not None
        fresh, errors = Sheet(sheet.name), dict.fromkeys(places, _UNKNOWN)
        # IFERROR would pass a function that the library lacks off as a result, often 0.
        guarded = (text for text in formulas.values() if "ERR" in text.upper())
        if self._calculated and not _lacks_any({n for t in guarded for n in _FUNCTION.findall(t)}):
            book, parts = self._calculated
            fresh = sheet_of(book.get_sheet_by_name(sheet.name))
            errors = scan(parts, sheet.name).errors
        failed = [cell_name(*place) for place in places if errors.get(place) == _UNKNOWN]
        for place in places:
            sheet.put(*place, fresh.get(*place))
        sheet.put_errors({p: errors[p] for p in places if errors.get(p, _UNKNOWN) != _UNKNOWN})
        sheet.marks.was_calculated = True
        if done := len(places) - len(failed):
            sheet.notes.append(f"Worked out {counted(done, 'formula')} saved with no result")
        if failed:
            sheet.notes.append(
                f"Could not work out {counted(len(failed), 'formula')} saved with no result, so left "
                f"{listed(failed)} empty. Opening and saving the file in Excel fills them in"
            )

    @cached_property
    def _calculated(self) -> tuple[calamine.CalamineWorkbook, Parts] | None:
        import formualizer

        try:
            data = formualizer.recalculate_xlsx_bytes(self._data)["bytes"]
        except OSError:  # As for a circular reference, or a link to another file.
            return None
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        return book, Parts(zipfile.ZipFile(io.BytesIO(data)))


def _lacks_any(functions: set[str]) -> bool:
    import formualizer

    book = formualizer.Workbook()
    book.add_sheet("trial")
    for name in functions:
        book.set_formula("trial", 1, 1, f"={name}()")
        if book.evaluate_cell("trial", 1, 1) == {"type": "Error", "kind": "Name"}:
            return True
    return False


def summing_rows(formulas: dict[Place, str], height: int) -> dict[int, set[int]]:
    """For each column, the rows whose formula does nothing but combine other rows of it."""
    found = [place for place, formula in formulas.items() if _sums_up(formula, *place)]
    counts = Counter(column for _, column in found)
    rows: dict[int, set[int]] = {}
    for row, column in found:
        # A series in which each row follows from those before it has no totals.
        if counts[column] <= height / 2:
            rows.setdefault(column, set()).add(row)
    return rows


def _sums_up(formula: str, row: int, column: int) -> bool:
    if re.fullmatch(r"SUBTOTAL\(\d+,[^\[\]]*\[[^@#\[\]]+\]\)", formula):  # A Table's total row.
        return True
    cells = _REFERENCE.findall(formula)
    return (
        len(cells) > 1
        and all(column_number(letters) == column and int(n) != row for letters, n in cells)
        and not _SUMMING.sub("", _REFERENCE.sub(" ", formula))
    )

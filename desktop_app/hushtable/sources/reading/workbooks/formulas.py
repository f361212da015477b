"""Formulas: those that were saved without a result, and those that sum up other rows."""

import io
import re
from collections import Counter
from functools import cached_property

import python_calamine as calamine

from hushtable.sources.reading.grid import cell_name, column_number, counted, listed
from hushtable.sources.reading.workbooks.sheet import Place, Sheet

_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,9})(?![\w(])")
_SUMMING = re.compile(
    r"(?i)(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\(|SUBTOTAL\(\d+,|ROUND\(|,\d\)|\*100\b|[-+/:,() ]"
)


class Calculator:
    """Works a workbook out in memory, once, if any of its sheets needs that."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def fill(self, sheet: Sheet, places: list[Place]) -> None:
        """A formula that cannot be worked out is left empty, and named."""
        assert sheet.name is not None
        book, unknown = self._calculated
        fresh = Sheet(sheet.name)
        if book:
            cells = book.get_sheet_by_name(sheet.name)
            top, left = cells.start or (0, 0)
            fresh = Sheet(sheet.name, cells.to_python(), top + 1, left + 1)
        failed = []
        for place in places:
            value = fresh.get(*place)
            # IFERROR makes a 0 of a function that the library lacks.
            if value == "" or (unknown and value == 0):
                value = ""
                failed.append(cell_name(*place))
            sheet.put(*place, value)
        sheet.marks.was_calculated = True
        if done := len(places) - len(failed):
            doubt = f", but without the function {listed(unknown)}" if unknown else ""
            sheet.notes.append(f"Worked out {counted(done, 'formula')} saved with no result{doubt}")
        if failed:
            sheet.notes.append(
                f"Got no value from {counted(len(failed), 'formula')} saved with no result, so "
                f"read as empty: {listed(failed)}. Opening and saving the file in Excel fills them in"
            )

    @cached_property
    def _calculated(self) -> tuple[calamine.CalamineWorkbook | None, list[str]]:
        """The workbook with its results, and the functions in it that the library lacks."""
        import formualizer

        try:
            result = formualizer.recalculate_xlsx_bytes(self._data)
        except OSError:  # As for a circular reference, or a link to another file.
            return None, []
        unknown = [each["name"] for each in result["summary"].get("unknown_functions", ())]
        return calamine.CalamineWorkbook.from_filelike(io.BytesIO(result["bytes"])), unknown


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

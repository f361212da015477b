"""What an Excel sheet can hold, and how a value is written into one of its cells."""

import datetime as dt
from typing import Any

from hushtable.sources.display import stated_cell

# Under a row of headings.
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CELL_CHARS = 32_767
MAX_DIGITS = 15


def new_workbook(content: object) -> Any:
    """An XlsxWriter workbook in memory, where its cells pass through no temporary file."""
    from xlsxwriter import Workbook

    return Workbook(content, {"in_memory": True, "remove_timezone": True})


def is_time(value: object) -> bool:
    """Whether Excel can hold a value as a date, a time or a duration. Its dates start in 1900."""
    if isinstance(value, dt.date):
        return value.year >= 1900
    return isinstance(value, dt.time | dt.timedelta)


def write_cell(sheet: Any, row: int, column: int, value: object, look: Any = None) -> None:
    """Write numbers and dates as such. Text stays text, and never becomes a formula or a link."""
    cell = stated_cell(value)
    if is_time(value):
        sheet.write_datetime(row, column, value, look)
    elif (
        cell is None
        or isinstance(cell, float)
        or (isinstance(cell, int) and abs(cell) < 10**MAX_DIGITS)
    ):
        sheet.write(row, column, cell, look)
    else:
        sheet.write_string(row, column, str(cell), look)

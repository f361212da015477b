"""What one cell looks like. Finding the table and typing its columns both start from this."""

import re
from functools import lru_cache
from typing import Literal

from hushtable.sources.reading.dates import is_clock, is_date
from hushtable.sources.reading.numbers import is_number
from hushtable.sources.reading.spellings import respelled

Kind = Literal["empty", "gap", "number", "date", "time", "boolean", "text"]

EXCEL_ERRORS = "#(?:N/A|DIV/0!|REF!|VALUE!|NAME[?]|NUM!|NULL!|SPILL!|CALC!)"
# Gaps only among numbers or dates: in a column of text, NA may be Namibia.
GAP = (
    "(?i)^(?:n[./]?a[.]?|n[./]d[.]?|nan|nat|null|none|nil|missing|unknown|tb[acd]|not available|"
    rf"\\N|<na>|\[[a-z]\]|[$€£]? *[-–—−]+ *[$€£]?|[.:?*#…]+|{EXCEL_ERRORS})$"
)
TRUE = ("true", "wahr", "vrai", "verdadero")
FALSE = ("false", "falsch", "faux", "falso")
_GAP = re.compile(GAP)


@lru_cache(maxsize=20_000)
def kind_of(cell: str) -> Kind:
    if not cell:
        return "empty"
    if len(cell) > 60:
        return "text"
    cell = respelled(cell)
    if is_number(cell):
        return "number"
    if _GAP.match(cell):
        return "gap"
    if is_date(cell):
        return "date"
    if is_clock(cell):
        return "time"
    return "boolean" if cell.lower() in TRUE + FALSE else "text"

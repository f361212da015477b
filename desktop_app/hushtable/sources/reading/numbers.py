"""Numbers as people write them: thousands marks, decimal commas, currencies, brackets."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.options import DecimalMark
from hushtable.sources.reading.grid import NO_TEXT, STORED_NUMBER, Texts, as_bytes

# These patterns are read by Python and by Arrow's RE2, so they keep to what both know.
_SPACE = " \u00a0\u202f\u2009"
CURRENCY = (
    "(?:US|AU|CA|NZ|HK|[ACRS])?[$]|[€£¥₹₩₽₺₪₫฿]|zł|Kč|[Kk]r[.]?|Ft|Fr[.]|Rs[.]?|"
    "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|CNY|BRL|MXN|ZAR|SGD|HKD|AED|TRY|KRW"
)
_UNIT = f"{CURRENCY}|%"
_MINUS = "-−–"
# As on a bank statement: money in, and money out or overdrawn.
CREDIT, DEBIT = "(?:CR|Cr|cr)[.]?", "(?:DR|Dr|dr|DB|OD)[.]?"
_SIDE = f"(?:{CREDIT}|{DEBIT})"
_BEFORE = f"(?:(?:CR|Cr|DR|Dr)[{_SPACE}]|[{_MINUS}+(])?[{_SPACE}]*(?:(?:{_UNIT})[{_SPACE}]*[{_MINUS}+(]?[{_SPACE}]*)?"
_AFTER = (
    f"[)]?(?:[{_SPACE}]*(?:{_UNIT}))?(?:[{_MINUS})]|[{_SPACE}]*{_SIDE}|[{_SPACE}]*[(]{_SIDE}[)])?"
)


def _digits(decimal: str, thousands: str) -> str:
    groups = f"[{thousands}'’{_SPACE}]"
    whole = (
        f"[0-9]+|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
    )
    return f"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+][0-9]+|e[0-9]+)?"


PATTERNS: dict[DecimalMark, str] = {
    ".": f"^{_BEFORE}{_digits('.', ',')}{_AFTER}$",
    ",": f"^{_BEFORE}{_digits(',', '.')}{_AFTER}$",
}
# What stands round and between a number's digits, and what makes it negative.
TRIMMINGS = f"^{_BEFORE}|{_AFTER}$|['’{_SPACE}]"
NEGATIVE = f"^[^0-9]*[{_MINUS}(]|[{_MINUS}]$|{DEBIT}"
_COMPILED = {mark: re.compile(pattern) for mark, pattern in PATTERNS.items()}
CODE = "^(?:0[0-9]+|[0-9]{16,}|[+][0-9]{9,})$"


def is_number(cell: str) -> bool:
    return cell.startswith(STORED_NUMBER) or any(p.match(cell) for p in _COMPILED.values())


def decimal_votes(cells: list[str]) -> Counter[DecimalMark]:
    """How many cells can be read with only one of the two marks."""
    votes: Counter[DecimalMark] = Counter()
    for cell in cells:
        if len(marks := [mark for mark, p in _COMPILED.items() if p.match(cell)]) == 1:
            votes[marks[0]] += 1
    return votes


def first_code(cells: Texts) -> str | None:
    """The first cell whose zeros or digits would be lost as a number, such as 007."""
    if not any(map(_may_hold_a_code, cells.chunks)):
        return None
    edge = pc.or_(pc.starts_with(cells, "0"), pc.starts_with(cells, "+"))
    suspects = cells.filter(pc.or_(edge, pc.greater(pc.binary_length(cells), 15))).unique()
    codes = suspects.filter(pc.match_substring_regex(suspects, CODE))
    return codes[0].as_py() if len(codes) else None


def _may_hold_a_code(chunk: pa.Array) -> bool:
    """A quick look at each cell's length and first two bytes, which clears most columns."""
    text, bounds = as_bytes(chunk)
    lengths = np.diff(bounds)
    starts = bounds[:-1][lengths > 1]
    first = text[starts]
    after_zero = text[starts[first == ord("0")] + 1]
    return bool(np.any(lengths > 15) or np.any(first == ord("+")) or np.any(after_zero >= ord("0")))


def plain_numbers(cells: Texts) -> Texts | None:
    """The quick way, for a column with nothing but digits, signs and decimal points."""
    try:
        numbers = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    return numbers if pc.all(pc.is_finite(numbers)).as_py() else None


def parse_numbers(cells: Texts, decimal: DecimalMark) -> Texts:
    """Read cells as numbers with this decimal mark. Null where a cell is not one."""
    stored = pc.starts_with(cells, STORED_NUMBER)
    if pc.all(stored).as_py():
        return pc.utf8_ltrim(cells, STORED_NUMBER).cast(pa.float64())
    typed = pc.if_else(pc.match_substring_regex(cells, PATTERNS[decimal]), cells, NO_TEXT)
    bare = pc.replace_substring_regex(typed, TRIMMINGS, "")
    bare = pc.replace_substring(bare, "," if decimal == "." else ".", "")
    numbers = pc.replace_substring(bare, ",", ".").cast(pa.float64())
    negative = pc.match_substring_regex(typed, NEGATIVE)
    numbers = pc.if_else(negative, pc.subtract(0.0, numbers), numbers)
    exact = pc.if_else(stored, pc.utf8_ltrim(cells, STORED_NUMBER), NO_TEXT).cast(pa.float64())
    return pc.coalesce(exact, numbers)


def units(cells: Texts) -> Texts:
    """The currency or percent sign in each cell, or null."""
    if pc.all(pc.starts_with(cells, STORED_NUMBER)).as_py():
        return pa.chunked_array([pa.nulls(len(cells), pa.string())])
    return pc.struct_field(pc.extract_regex(cells, f"(?P<unit>{_UNIT})"), "unit")


def narrowed(numbers: Texts) -> Texts:
    """Cast whole numbers to integers, so that a year or a count does not show as 2024.0."""
    try:
        # A cast reads every cell before it fails, and the first few usually show that it will.
        numbers[:100].cast(pa.int64())
        whole = numbers.cast(pa.int64())
    except pa.ArrowInvalid:
        return numbers
    return (
        whole
        if all(abs(end or 0) < 2**53 for end in pc.min_max(whole).as_py().values())
        else numbers
    )

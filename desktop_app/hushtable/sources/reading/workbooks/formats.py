"""What an Excel number format says of a figure: its unit, or the zeros that make it a code."""

import re
from dataclasses import dataclass

from hushtable.sources.profile import SHARE
from hushtable.sources.reading.numbers import CURRENCY

# Of the formats that a workbook names only by number, those that mean something here.
BUILT_IN = dict.fromkeys(("9", "10"), "0%") | dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$0")
_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(.)')
_DIGIT = "\0"


@dataclass(frozen=True)
class Format:
    """What a number format says of its figure.

    A `code` is shown with a digit in each of its places, like a postcode.
    """

    unit: str | None = None
    code: str | None = None

    def coded(self, number: float) -> str | None:
        if not self.code or number < 0 or number % 1:
            return None
        first, *between = self.code.split(_DIGIT)
        digits = f"{int(number):0{len(between)}}"
        spare = len(digits) - len(between)
        rest = (digit + after for digit, after in zip(digits[spare:], between, strict=True))
        return first + digits[:spare] + "".join(rest)


def meaning_of(number_format: str) -> Format | None:
    """Read an Excel number format. None if it only rounds, groups or colours the figure."""
    shown, signs, named = "", "", ""
    for quoted, escaped, currency, sign in _PIECE.findall(number_format):
        if sign == ";":  # What follows is for negative figures.
            break
        sign = "0" if sign == "#" and "0" in signs else sign
        shown += quoted + escaped + (_DIGIT if sign == "0" else sign)
        signs, named = signs + sign, named or currency.strip()
    if "%" in signs:
        return Format(unit=SHARE)
    if named or (named := next(iter(re.findall(CURRENCY, shown)), "")):
        return Format(unit=named)
    if re.fullmatch(r"[-0 ()/]+", signs) and shown.count(_DIGIT) > 1 and shown[-1] == _DIGIT:
        return Format(code=shown.strip())
    return None

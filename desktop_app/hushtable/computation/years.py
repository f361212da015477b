"""Financial years as pandas names them: by their last month, so "Y-MAR" starts in April."""

import re

_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_FREQUENCY = re.compile(f"[YQ]-({'|'.join(_MONTHS)})")
_IN_CODE = re.compile(f"'Y-({'|'.join(_MONTHS)})'")


def year_frequency(first_month: int) -> str:
    """The frequency of a year that starts in that month, counted from 1."""
    return f"Y-{_MONTHS[first_month - 2]}"


def is_financial(frequency: str) -> bool:
    """Whether a frequency is of years or quarters, and of a year that starts after January."""
    found = _FREQUENCY.fullmatch(frequency)
    return found is not None and found[1] != "DEC"


def first_month_in(code: str) -> int | None:
    """The month in which the year starts, if the code names a year's frequency."""
    found = _IN_CODE.search(code)
    return (_MONTHS.index(found[1]) + 1) % 12 + 1 if found else None


def with_first_month(code: str, first_month: int) -> str:
    """The code, with its years starting in another month."""
    return _IN_CODE.sub(repr(year_frequency(first_month)), code)

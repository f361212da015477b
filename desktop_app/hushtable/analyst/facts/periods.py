"""Periods that count from today, or need a calendar, as pandas. A small model cannot do calendars.

Each is shown beside the question. Whether it is a filter, a bound or beside the point is the
model's to say.
"""

import calendar
import contextlib
import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence

_MONTH = "|".join(calendar.month_name[1:])
_UNIT = "(day|week|month|quarter|year)"
_FISCAL = r"(?:financial|fiscal|tax|accounting) year"
_SHIFTS = {"this": "", "current": "", "next": " + 1", "last": " - 1", "previous": " - 1"}
_SHIFT = f"({'|'.join(_SHIFTS)})"
NUMERALS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen", "twenty",
]  # fmt: skip
# Stands for the column of dates in a period's code.
DATES = "DATES"


def find_periods(question: str, notes: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each as it was said, and as a condition on `DATES`."""
    year = _year_frequency(" ".join([question, *notes]))
    for pattern, code in _PERIODS:
        for found in re.finditer(rf"(?i)\b(?:{pattern})\b", question):
            yield found[0], code(found, year)
        question = re.sub(rf"(?i)\b(?:{pattern})\b", "|", question)


def days_in(question: str) -> Iterator[tuple[str, dt.date]]:
    """Dates that are written out in full."""
    nth = r"(\d\d?)(?:st|nd|rd|th)?"
    pattern = rf"(?i)\b(?:{nth} ({_MONTH})|({_MONTH}) {nth}),? (\d{{4}})\b"
    for found in re.finditer(pattern, question):
        month = list(calendar.month_name).index((found[2] or found[3]).title())
        with contextlib.suppress(ValueError):
            yield found[0], dt.date(int(found[5]), month, int(found[1] or found[4]))


def _year_frequency(text: str) -> str:
    """From a calendar rule's code, or a remark such as "our year starts in April"."""
    if rule := re.search(r"'(Y-[A-Z]{3})'", text):
        return rule[1]
    found = re.search(rf"(?i)year (start|begin|run|end)s (?:\w+ ){{0,2}}({_MONTH})", text)
    if not found:
        return "Y"
    last = list(calendar.month_name).index(found[2].title()) - (found[1].lower() != "end")
    return f"Y-{calendar.month_abbr[last or 12].upper()}"


def _frequency(unit: str, year: str) -> str:
    return year if unit[0] in "yY" else unit[0].upper()


def _from_today(shift: str, frequency: str) -> str:
    period = f".to_period({frequency!r})"
    return f"{DATES}.dt{period} == today{period}{_SHIFTS[shift.lower()]}"


def _to_date(found: re.Match[str], year: str) -> str:
    start = f"today.to_period({_frequency(next(filter(None, found.groups())), year)!r}).start_time"
    return f"{DATES}.dt.normalize().between({start}, today)"


def _ago(found: re.Match[str], _year: str) -> str:
    count = int(found[1]) if found[1].isdigit() else NUMERALS.index(found[1].lower())
    unit = found[2].lower()
    offset = f"months={3 * count}" if unit == "quarter" else f"{unit}s={count}"
    return f"today - pd.DateOffset({offset})"


def _recent(found: re.Match[str], year: str) -> str:
    return f"{DATES}.dt.normalize().between({_ago(found, year)}, today, 'right')"


_PERIODS: list[tuple[str, Callable[[re.Match[str], str], str]]] = [
    (rf"{_UNIT}[ -]to[ -]date|([yqm])td|so far this {_UNIT}|this {_UNIT} so far", _to_date),
    (rf"(?:last|past|previous) (\d+|{'|'.join(NUMERALS)}) {_UNIT}s", _recent),
    (rf"(\d+|{'|'.join(NUMERALS)}) {_UNIT}s? ago", _ago),
    (rf"{_SHIFT} {_FISCAL}", lambda found, year: _from_today(found[1], year)),
    (rf"{_SHIFT} {_UNIT}(?! of)", lambda f, year: _from_today(f[1], _frequency(f[2], year))),
    (rf"(?:FY|{_FISCAL}) ?(\d{{4}})", lambda f, year: f"{DATES}.dt.to_period({year!r}).dt.year == {f[1]}"),
    (r"yesterday", lambda *_: _from_today("last", "D")),
]  # fmt: skip

"""Periods that count from today, or need a calendar, as pandas. A small model cannot do calendars.

Each is shown beside the question. Whether it is a filter, a bound or beside the point is the
model's to say.
"""

import calendar
import contextlib
import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence

from hushtable.computation.years import first_month_in, year_frequency

_MONTH = "|".join(calendar.month_name[1:])
UNIT = "(day|week|month|quarter|year)"
_FISCAL = r"(?:financial|fiscal|tax|accounting) year"
_SHIFTS = {"this": "", "current": "", "next": " + 1", "last": " - 1", "previous": " - 1"}
_SHIFT = f"({'|'.join(_SHIFTS)})"
_ORDINALS = ["first", "second", "third", "fourth"]
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
OF_YEAR = r"(?:,? (?:of |in )?((?:19|20)\d\d))?"
NUMERALS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen", "twenty",
]  # fmt: skip
_COUNT = rf"(\d+|{'|'.join(NUMERALS)})"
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
    pattern = rf"(?i)\b(?:{_DAY} ({_MONTH})|({_MONTH}) {_DAY}),? (\d{{4}})\b"
    for found in re.finditer(pattern, question):
        month = _month_number(found[2] or found[3])
        with contextlib.suppress(ValueError):
            yield found[0], dt.date(int(found[5]), month, int(found[1] or found[4]))


def _month_number(name: str) -> int:
    return list(calendar.month_name).index(name.title())


def _year_frequency(text: str) -> str:
    """From a calendar rule's code, or a remark such as "our year starts in April"."""
    if first := first_month_in(text):
        return year_frequency(first)
    found = re.search(rf"(?i)year (start|begin|run|end)s (?:\w+ ){{0,2}}({_MONTH})", text)
    if not found:
        return "Y"
    month = _month_number(found[2])
    return year_frequency(month % 12 + 1 if found[1].lower() == "end" else month)


def _frequency(unit: str, year: str) -> str:
    """A financial year has quarters of its own: those of "Y-MAR" are "Q-MAR"."""
    letter = unit[0].upper()
    return letter + year.removeprefix("Y") if letter in "YQ" else letter


def _from_today(shift: str, frequency: str) -> str:
    period = f".to_period({frequency!r})"
    return f"{DATES}.dt{period} == today{period}{_SHIFTS[shift.lower()]}"


def _to_date(found: re.Match[str], year: str) -> str:
    start = f"today.to_period({_frequency(next(filter(None, found.groups())), year)!r}).start_time"
    return f"{DATES}.dt.normalize().between({start}, today)"


def _count(found: re.Match[str]) -> int:
    return int(found[1]) if found[1].isdigit() else NUMERALS.index(found[1].lower())


def _ago(found: re.Match[str], _year: str) -> str:
    count, unit = _count(found), found[2].lower()
    offset = f"months={3 * count}" if unit == "quarter" else f"{unit}s={count}"
    return f"today - pd.DateOffset({offset})"


def _recent(found: re.Match[str], year: str) -> str:
    return f"{DATES}.dt.normalize().between({_ago(found, year)}, today, 'right')"


def _days_worked(found: re.Match[str], _year: str) -> str:
    """Weekends and holidays differ from place to place. The days worked are those that have rows."""
    days = f"{DATES}.dt.normalize()"
    return f"{days}.isin({days}.drop_duplicates().nlargest({_count(found)}))"


def _nth(found: re.Match[str]) -> int:
    return int(found[1]) if found[1] else _ORDINALS.index(found[2].lower()) + 1


def _quarter(found: re.Match[str], year: str) -> str:
    quarters = f"{DATES}.dt.to_period({_frequency('quarter', year)!r})"
    if found[3]:
        return f"{quarters} == '{found[3]}Q{_nth(found)}'"
    return f"{quarters if year != 'Y' else DATES}.dt.quarter == {_nth(found)}"


def _half(found: re.Match[str], year: str) -> str:
    if year == "Y":
        return _months(6, found[3], 6 * _nth(found))
    ends = f"'{found[3]}Q{2 * _nth(found) - 1}', '{found[3]}Q{2 * _nth(found)}'"
    return f"{DATES}.dt.to_period({_frequency('quarter', year)!r}).between({ends})"


def _months(count: int, year: str, month: int) -> str:
    """So many months, up to and including this one."""
    first_year, first = divmod(int(year) * 12 + month - count, 12)
    ends = f"'{first_year}-{first + 1:02}', '{year}-{month:02}'"
    return f"{DATES}.dt.to_period('M').between({ends})"


def _days(first: tuple[str, str, str], last: tuple[str, str, str]) -> str:
    """Code for a range of whole days. Each end is a year, a month and a day; the first may lack its year."""
    start, end = (f"{_month_number(month):02}-{int(day):02}" for _, month, day in (first, last))
    year = first[0] or (int(last[0]) - 1 if start > end else last[0])
    ends = f"'{year}-{start}'", f"'{last[0]}-{end}'"
    return f"{DATES}.dt.normalize().between({', '.join(ends)})"


# Two days that are joined by "and" are a range only after "between".
_FROM, _UNTIL = "(between )?", "(?(1) and |(?: to | through | until |[-–]))"
_PERIODS: list[tuple[str, Callable[[re.Match[str], str], str]]] = [
    (rf"{UNIT}[ -]to[ -]date|([yqm])td|so far this {UNIT}|this {UNIT} so far", _to_date),
    (rf"(?:last|past|previous) {_COUNT} {UNIT}s", _recent),
    (rf"(?:last|past|previous) {_COUNT} (?:working|business) days", _days_worked),
    (rf"{_COUNT} {UNIT}s? ago", _ago),
    (rf"{_SHIFT} {_FISCAL}", lambda found, year: _from_today(found[1], year)),
    (rf"{_SHIFT} {UNIT}(?! of)", lambda f, year: _from_today(f[1], _frequency(f[2], year))),
    (rf"(?:FY|{_FISCAL}) ?(\d{{4}})", lambda f, year: f"{DATES}.dt.to_period({year!r}).dt.year == {f[1]}"),
    (rf"year (?:that )?end(?:ed|ing|s) (?:in |on )?(?:3[01] )?({_MONTH}) (\d{{4}})",
     lambda f, _: _months(12, f[2], _month_number(f[1]))),
    (rf"(?:Q([1-4])|({'|'.join(_ORDINALS)}) quarter){OF_YEAR}", _quarter),
    (r"(?:H([12])|(first|second) half) (?:of )?((?:19|20)\d\d)", _half),
    (rf"{_FROM}{_DAY}(?: ({_MONTH})(?: (\d{{4}}))?)?{_UNTIL}{_DAY} ({_MONTH}),? (\d{{4}})",
     lambda f, _: _days((f[4], f[3] or f[6], f[2]), (f[7], f[6], f[5]))),
    (rf"{_FROM}({_MONTH}) {_DAY}(?:, (\d{{4}}))?{_UNTIL}(?:({_MONTH}) )?{_DAY},? (\d{{4}})",
     lambda f, _: _days((f[4], f[2], f[3]), (f[7], f[5] or f[2], f[6]))),
    (r"yesterday", lambda *_: _from_today("last", "D")),
]  # fmt: skip

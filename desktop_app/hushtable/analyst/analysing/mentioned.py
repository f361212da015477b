"""The periods and numbers that stand in a request, spelt as an analysis takes them.

They are all that the model may write for such an argument. Which goes where is its to say.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from hushtable.analyst.facts.finding import numbers_in
from hushtable.analyst.facts.periods import NUMERALS, OF_YEAR, UNIT, days_in
from hushtable_methods.analyses.forecasts import REST_OF_YEAR
from hushtable_methods.analyses.period_labels import (
    MONTH_PATTERN,
    SPLIT_YEAR_PATTERN,
    months_in,
    split_year_in,
)
from hushtable_methods.analyses.periods import NO_YEAR, months_from
from hushtable_methods.analyses.sides import A_YEAR_BEFORE

MAX_NUMBERS = 8
_YEAR = r"(?:19|20)\d\d"
_NUMBER = rf"\d{{1,3}}|{'|'.join(NUMERALS)}"
_COUNT = f"({_NUMBER})"
_NTH = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_SHIFTS = {
    "this": "this", "current": "this", "last": "last", "previous": "last", "past": "last",
    "prior": "last", "next": "next", "coming": "next", "following": "next",
}  # fmt: skip
_SHIFT = f"({'|'.join(_SHIFTS)})"
_JOINED = re.compile(r"(?i)\s*(?:to|through|thru|until|till|and|-|–)\s*")


@dataclass(frozen=True)
class Mentioned:
    """The periods and numbers in one request.

    `ranges` are made of two of the `periods`, and `rest` is the request without any of them.
    `earlier` are the periods of the request before, which this one may keep.
    """

    periods: tuple[str, ...]
    ranges: tuple[str, ...]
    rest: str
    earlier: tuple[str, ...] = ()

    @property
    def numbers(self) -> list[int]:
        whole = [int(n) for n in numbers_in(self.rest) if n == int(n) and 0 < n < 1_000]
        in_months = (
            [12 * n for n in whole or [1]] if re.search(r"(?i)\byears?\b", self.rest) else []
        )
        return list(dict.fromkeys([*whole, *in_months]))[:MAX_NUMBERS]

    @property
    def day_ranges(self) -> list[tuple[int, int]]:
        pairs = re.findall(
            rf"(\d{{1,4}}){_JOINED.pattern.removeprefix('(?i)')}(\d{{1,4}})", self.rest
        )
        return [(int(low), int(high)) for low, high in pairs if int(low) < int(high)]

    @property
    def days(self) -> list[str]:
        """Each way in which a number may bound a band of days."""
        lengths = {"week": 7, "month": 30, "year": 365}
        longer = re.findall(rf"(?i)\b(an?|{_NUMBER}) ({'|'.join(lengths)})", self.rest)
        ends = [_count(count) * lengths[unit.lower()] for count, unit in longer]
        ends += [int(n) for n in numbers_in(self.rest) if n >= 1 and not longer][:MAX_NUMBERS]
        ranges = [f"{low} to {high}" for low, high in self.day_ranges]
        lone = [end for end in ends if all(end not in pair for pair in self.day_ranges)]
        bounded = [*ranges, *(text for end in lone for text in (f"over {end}", f"1 to {end}"))]
        return bounded or ["overdue", "not yet due"]


def _count(text: str) -> int:
    text = text.lower()
    return int(text) if text.isdecimal() else NUMERALS.index(text) if text in NUMERALS else 1


def _dated(name: str, year: str | None) -> str:
    return f"{name} {year}" if year else name


def _month(found: re.Match[str]) -> str | None:
    # "May" is a verb too.
    is_verb = found[1] == "may" and not re.search(
        r"(?i)\b(in|for|to|from|of|on|and|vs|than) $", found.string[: found.start()]
    )
    read = months_in(found[1])
    return (
        _dated(months_from(NO_YEAR, read.first, 1).name, found[2])
        if read and (found[2] or not is_verb)
        else None
    )


def _with_short_year(found: re.Match[str]) -> str | None:
    read = months_in(found[0])
    return months_from(read.year, read.first, read.length).name if read and read.year else None


def _from_now(found: re.Match[str]) -> str:
    count, shift, unit = _count(found[2] or "1"), _SHIFTS[found[1].lower()], found[3].lower()
    return f"{shift} {count} {unit}s" if count > 1 else f"{shift} {unit}"


_SPELLINGS: list[tuple[str, Callable[[re.Match[str]], str | None]]] = [
    (rf"{_YEAR}-\d\d-\d\d", lambda found: found[0]),
    (SPLIT_YEAR_PATTERN, lambda found: found[0] if split_year_in(found[0], True) else None),
    (rf"{_YEAR}-\d\d", lambda found: found[0]),
    (rf"(?:{MONTH_PATTERN}|q[1-4]|h[12])(?: ?['’]|[-/]| fy ?)\d\d(?![-/]\d)|fy ?\d\d", _with_short_year),
    (r"(month|quarter|year)[ -]to[ -]date", lambda found: f"{found[1].lower()} to date"),
    (r"ytd|so far this year|this year so far", lambda _: "year to date"),
    (r"(?:rest|remainder) of (?:the|this) year", lambda _: REST_OF_YEAR),
    (r"a year (?:ago|before|earlier)|year[ -]o(?:n|ver)[ -]year|yoy", lambda _: A_YEAR_BEFORE),
    (rf"({'|'.join(_NTH)}) (quarter|half)(?: of the year)?{OF_YEAR}",
     lambda f: _dated(f"{f[2][0].upper()}{_NTH[f[1].lower()]}", f[3])),
    (rf"({_YEAR})[ -]?(q[1-4]|h[12])", lambda found: _dated(found[2].upper(), found[1])),
    (rf"(q[1-4]|h[12]){OF_YEAR}", lambda found: _dated(found[1].upper(), found[2])),
    (rf"({MONTH_PATTERN}){OF_YEAR}", _month),
    (rf"{_SHIFT} (?:{_COUNT} )?{UNIT}s?", _from_now),
    (rf"{_COUNT} {UNIT}s? (?:ahead|out|forward)", lambda f: f"next {_count(f[1])} {f[2].lower()}s"),
    (r"tomorrow", lambda _: "next day"),
    (r"yesterday", lambda _: "last day"),
    (rf"(?:fy ?)?({_YEAR})", lambda found: found[1]),
]  # fmt: skip


def mentioned_in(request: str, values: Iterable[str] = ()) -> Mentioned:
    """`values` are cells that it names. A month or year inside one, as in "June Carter", is no period."""
    for value in values:
        inside = mentioned_in(value)
        if inside.periods and any(map(str.isalpha, inside.rest)):
            request = request.replace(value, "|")
    found, rest = list[tuple[int, int, str]](), request

    def take(start: int, end: int, period: str) -> None:
        nonlocal rest
        found.append((start, end, period))
        rest = rest[:start] + "|" * (end - start) + rest[end:]

    for said, day in days_in(request):
        take(request.index(said), request.index(said) + len(said), day.isoformat())
    for pattern, spelt in _SPELLINGS:
        for match in re.finditer(rf"(?i)\b(?:{pattern})\b", rest):
            if period := spelt(match):
                take(*match.span(), period)
    found = _with_their_year(sorted(found))
    ranges = (f"{a[2]} to {b[2]}" for a, b in pairwise(found) if _is_range(request, a, b))
    return Mentioned(tuple(dict.fromkeys(period for *_, period in found)), tuple(ranges), rest)


def _is_range(request: str, first: tuple[int, int, str], last: tuple[int, int, str]) -> bool:
    """Whether two periods are the ends of one. "March and June" leaves out April and May."""
    joint = request[first[1] : last[0]]
    if joint.strip().lower() != "and":
        return bool(_JOINED.fullmatch(joint))
    one, other = months_in(first[2]), months_in(last[2])
    if one and other:
        years = other.year - one.year if one.year and other.year else int(other.first < one.first)
        if 12 * years + other.first - one.first == one.length:
            return True
    return request[: first[0]].rstrip().lower().endswith("between")


def _with_their_year(found: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """A year that stands apart is that of the months which have none."""
    years = [period for *_, period in found if period.isdecimal()]
    bare = [period for *_, period in found if (read := months_in(period)) and not read.year]
    if len(years) != 1 or not bare:
        return found
    return [
        (a, b, _dated(p, years[0] if p in bare else None)) for a, b, p in found if p != years[0]
    ]

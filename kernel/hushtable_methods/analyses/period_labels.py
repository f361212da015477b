"""Read labels of periods in headings and cells, such as Mar-24, 2025-03, Q2, FY2025 and 2024/25."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from hushtable_methods.cells import MisfitError

MONTH_PATTERN = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
SPLIT_YEAR_PATTERN = r"(?:fy ?)?(?:(?:19|20|21)\d\d|(?<=fy)\d\d|(?<=fy )\d\d)[-/–](?:\d\d){1,2}"
_MONTHS = [name[:3] for name in MONTH_PATTERN.split("|")]
_YEAR = r"(?:19|20|21)\d\d"
_SHORT_YEAR_AFTER = re.compile(r"[-'’ /_.]{0,2}(\d\d)(?![\d:]|[-/.,]\d|st|nd|rd|th)")
# Two-digit years up to this one are read as 20xx, as Excel does.
_CENTURY_PIVOT = 49
# Two-digit numbers that lie closer together than this are never taken for days.
_LEAST_SPREAD_OF_DAYS = 14


class Months(NamedTuple):
    """The months that a label stands for: `length` of them, from the month `first`."""

    year: int | None
    first: int
    length: int


def months_in(text: str) -> Months | None:
    """Read one label by itself. A split year such as 2024/25 goes by the year that it starts in."""
    text = text.lower().strip()
    if start := split_year_in(text):
        text = re.sub(SPLIT_YEAR_PATTERN, str(start), text)
    text = re.sub(r"(?<![a-z])fy ?(\d\d)(?!\d)", lambda short: str(_in_full(short[1])), text)
    found = re.search(rf"(?<!\d){_YEAR}(?!\d)", text)
    year = int(found[0]) if found else None
    if part := re.search(rf"(?<![a-z])({MONTH_PATTERN})(?![a-z])", text):
        return Months(year or _short_year(text, part), _MONTHS.index(part[1][:3]) + 1, 1)
    if part := re.search(r"(?<![a-z])(q[1-4]|h[12])(?![a-z\d])|\b([1-4]q|[12]h)(?=\d)", text):
        number, letter = sorted(part[0])
        length = 3 if letter == "q" else 6
        # A number before a month is a day, but no day stands before a quarter.
        before = re.fullmatch(r"(\d\d)[- _]?", text[: part.start()])
        year = year or (_in_full(before[1]) if before else _short_year(text, part))
        return Months(year, (int(number) - 1) * length + 1, length)
    if digits := re.search(rf"(?<!\d)({_YEAR})[-/_. ]?[mp]?(1[0-2]|0?[1-9])(?!\d)", text):
        return Months(int(digits[1]), int(digits[2]), 1)
    if year and (digits := re.fullmatch(r"(1[0-2]|0?[1-9])[-/.]\d{4}", text)):
        return Months(year, int(digits[1]), 1)
    return Months(year, 1, 12) if year and re.fullmatch(r"(fy)? ?\d{4}", text) else None


def months_among(texts: Sequence[str]) -> list[Months | None]:
    """Read the labels of one column or one row of headings, where each helps to read the others."""
    if not (first_month := year_start_among(texts)):
        labels = list(map(months_in, texts))
        return [None] * len(labels) if _are_days(texts, labels) else labels
    return [_in_split_year(text, first_month) for text in texts]


def split_year_in(text: str, among_its_like: bool = False) -> int | None:
    """The year in which a split year such as 2024/25 starts, if the text has one.

    By itself 2011/12 is December 2011. It is a split year only `among_its_like`, or after FY.
    """
    if not (found := re.search(rf"(?<![\d/-]){SPLIT_YEAR_PATTERN}(?![\d/-])", text.lower())):
        return None
    start, end = re.findall(r"\d+", found[0])
    could_be_a_month = 1 <= int(end) <= 12 and not found[0].startswith("fy")
    if (_in_full(start) + 1 - int(end)) % 100 or (could_be_a_month and not among_its_like):
        return None
    return _in_full(start)


def year_start_among(texts: Sequence[str]) -> int | None:
    """The month in which the labels' split years start: 1 if they name no months.

    None if they are not of split years.
    """
    labels = [text for text in texts if months_in(text)]
    years = {split_year_in(text, among_its_like=True) for text in labels}
    if None in years or not (len(years) > 1 or any(map(split_year_in, labels))):
        return None
    if all(read and read.length > 1 for read in (_in_split_year(text, 1) for text in labels)):
        return 1
    for first_month in range(2, 13):
        if _is_in_order([read for text in labels if (read := _in_split_year(text, first_month))]):
            return first_month
    raise MisfitError(
        f"It is not clear in which month the year of “{labels[0]}” starts. Sort the rows by time, or add a column of dates."
    )


def _in_split_year(text: str, first_month: int) -> Months | None:
    if not (year := split_year_in(text, among_its_like=True)):
        return None
    read = months_in(re.sub(SPLIT_YEAR_PATTERN, str(year), text.lower()))
    if read and read.length == 1 and read.first < first_month:
        return read._replace(year=year + 1)
    return read


def _short_year(text: str, part: re.Match[str]) -> int | None:
    """The two-digit year that follows a month or a quarter, as in Mar-24."""
    short = _SHORT_YEAR_AFTER.match(text, part.end())
    return _in_full(short[1]) if short else None


def _in_full(year: str) -> int:
    if len(year) > 2:
        return int(year)
    return int(year) + (2000 if int(year) <= _CENTURY_PIVOT else 1900)


def _are_days(texts: Sequence[str], labels: Sequence[Months | None]) -> bool:
    """Whether Jan 22, Jan 29 and Feb 05 are in order as days, and out of order as years."""
    read = [label for label in labels if label and label.year]
    numbers = [(label.year or 0) % 100 for label in read]
    if not read or any(re.search(_YEAR, text) for text in texts) or max(numbers) > 31:
        return False
    days = [(label.first, number) for label, number in zip(read, numbers, strict=True)]
    spread = max(numbers) - min(numbers)
    return spread >= _LEAST_SPREAD_OF_DAYS and _is_in_order(days) and not _is_in_order(read)


def _is_in_order(items: Sequence[Any]) -> bool:
    return list(items) in (sorted(items), sorted(items, reverse=True))

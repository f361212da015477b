"""Periods that a question names, as conditions on a date. A small model cannot do calendars."""

import calendar
import contextlib
import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass

from hushtable.analyst.linking.numbers import NUMBER, number_of

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
YEAR = r"(?:1[89]|2[01])\d\d(?![\d%]|[.,]\d)"
_OF_YEAR = rf"(?:,?\s+(?:of\s+|in\s+)?({YEAR}|(?:this|last)\s+year))?"
_NTH = r"(\d{1,2})(?:st|nd|rd|th)?"
TO = r"\s*(?:to|through|thru|until|till|-|–)\s*"
_FISCAL = r"(?:financial|fiscal|tax|accounting)\s+year"
_UNITS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_ORDINALS = {
    "first": 1,
    "second": 2,
    "third": 3,
    "fourth": 4,
    "1st": 1,
    "2nd": 2,
    "3rd": 3,
    "4th": 4,
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = f"({'|'.join(_WEEKDAYS)})"
_YESTERDAY = "today - pd.DateOffset(days=1)"
_HOURS = {"morning": "< 12", "afternoon": ">= 12", "evening": ">= 18"}
_BEFORE_A_MONTH = re.compile(
    r"(?i)\b(in|for|during|and|to|of|about|since|before|after|until|between|from)\s+$"
)
# `DATES` stands for the column in a period's code.
DATES = "DATES"


@dataclass(frozen=True)
class Period:
    """`ends` are the code of its first and last days, for those that can bound a range.

    One that `recurs`, as Mondays do, narrows another period instead of rivalling it.
    """

    span: tuple[int, int]
    code: str
    ends: tuple[str, str] | None = None
    year: int | None = None
    month: int | None = None
    recurs: bool = False


@dataclass(frozen=True)
class Calendar:
    """`latest` is the data's last date; `year_start` the first month of the person's year.

    `timed` dates have a time of day.
    """

    today: dt.date
    latest: dt.date | None = None
    year_start: int | None = None
    timed: bool = False


def year_start(text: str) -> int | None:
    """From a remark such as "our year starts in April"."""
    found = re.search(
        rf"(?i)year\s+(?:\w+\s+)?(starts?|begins?|runs?|is|ends?)\s+(?:from|in|on)?\s*(?:\d+\w*\s+)?({_MONTH})",
        text,
    )
    if not found:
        return None
    return _month(found[2]) % 12 + 1 if found[1].lower().startswith("end") else _month(found[2])


def named_periods(question: str, when: Calendar) -> list[Period]:
    text, periods = question, []
    for pattern, build in _PATTERNS:
        for match in re.finditer(rf"(?i)(?<![\w.,-]){pattern}(?!\w)", text):
            with contextlib.suppress(ValueError, OverflowError):
                if period := build(match, when):
                    periods.append(period)
                    text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
    return sorted(periods, key=lambda period: period.span)


def _month(name: str) -> int:
    return "janfebmaraprmayjunjulaugsepoctnovdec".index(name[:3].lower()) // 3 + 1


def _days(span: tuple[int, int], first: dt.date, last: dt.date) -> Period:
    ends = (repr(first.isoformat()), repr(last.isoformat()))
    test = f" == {ends[0]}" if first == last else f".between({ends[0]}, {ends[1]})"
    return Period(span, f"{DATES}.dt.normalize(){test}", ends)


def month_end(year: int, month: int) -> dt.date:
    return dt.date(year, month, calendar.monthrange(year, month)[1])


def _months(
    span: tuple[int, int], first: int, last: int, year: str | None, when: Calendar
) -> Period:
    quarter = last - first == 2 and first % 3 == 1
    part = (
        f"{DATES}.dt.month == {first}" if first == last
        else f"{DATES}.dt.quarter == {first // 3 + 1}" if quarter
        else f"{DATES}.dt.month.between({first}, {last})"
    )  # fmt: skip
    number = _year_of(year, when)
    days = _days(span, dt.date(number, first, 1), month_end(number, last))
    if not year:
        return Period(span, part, days.ends, month=first if first == last else None)
    if not year.isdigit():
        back = " - 1" * year.lower().startswith("last")
        return Period(span, f"({DATES}.dt.year == today.year{back}) & ({part})", days.ends)
    if first == last or quarter:
        unit, name = (
            ("M", f"{year}-{first:02}") if first == last else ("Q", f"{year}Q{first // 3 + 1}")
        )
        return Period(span, f"{DATES}.dt.to_period({unit!r}) == {name!r}", days.ends)
    return days


def _year_of(said: str | None, when: Calendar) -> int:
    if not said:
        return (when.latest or when.today).year
    return int(said) if said.isdigit() else when.today.year - said.lower().startswith("last")


def _day(day: str, month: str, year: str | None, when: Calendar) -> dt.date:
    return dt.date(_year_of(year, when), _month(month), int(day))


def _one_day(match: re.Match[str], day: dt.date) -> Period:
    return _days(match.span(), day, day)


def _fiscal_year(match: re.Match[str], when: Calendar) -> Period | None:
    relative, starting, month, year, second_year = match.groups()
    start = (
        when.year_start or (month and (_month(month) if starting else _month(month) % 12 + 1)) or 1
    )
    if year:
        last = int(year) + bool(start > 1 and (starting or second_year))
        first = dt.date(last - (start > 1), start, 1)
        return _days(match.span(), first, first.replace(year=first.year + 1) - dt.timedelta(1))
    if not relative:
        return None
    unit = f"Y-{calendar.month_abbr[(start - 2) % 12 + 1].upper()}"
    back = " - 1" * (relative.lower() in ("last", "previous"))
    return _from_today(match, unit, back)


def _relative(match: re.Match[str], when: Calendar) -> Period:
    unit = _UNITS[match[2].lower()]
    if unit == "Y" and (when.year_start or 1) > 1:
        unit = f"Y-{calendar.month_abbr[(when.year_start or 1) - 1].upper()}"
    shift = {"this": "", "current": "", "next": " + 1"}.get(match[1].lower(), " - 1")
    return _from_today(match, unit, shift)


def _from_today(match: re.Match[str], unit: str, shift: str) -> Period:
    period = f"today.to_period({unit!r}){shift}"
    ends = (f"({period}).start_time", f"({period}).end_time")
    return Period(match.span(), f"{DATES}.dt.to_period({unit!r}) == {period}", ends)


def _to_date(match: re.Match[str], _when: Calendar) -> Period:
    unit = next(filter(None, match.groups()))[0].upper()
    return Period(
        match.span(), f"{DATES}.dt.normalize().between(today.to_period({unit!r}).start_time, today)"
    )


def _recent(match: re.Match[str], when: Calendar) -> Period:
    count, unit = int(number_of(match[1]) or 1), match[3].lower()
    stale = when.latest and (when.today - when.latest).days > count
    if unit == "day" and (match[2] or stale):
        days = f"{DATES}.dt.normalize()"
        return Period(match.span(), f"{days}.isin({days}.drop_duplicates().nlargest({count}))")
    offset = f"months={count * 3}" if unit == "quarter" else f"{unit}s={count}"
    return Period(
        match.span(),
        f"{DATES}.dt.normalize().between(today - pd.DateOffset({offset}), today, inclusive='right')",
    )


def _year(match: re.Match[str], _when: Calendar) -> Period:
    ends = (f"'{match[0]}-01-01'", f"'{match[0]}-12-31'")
    return Period(match.span(), f"{DATES}.dt.year == {match[0]}", ends, year=int(match[0]))


def _part(match: re.Match[str], when: Calendar) -> Period:
    length = 3 if match[2].lower()[0] == "q" else 6
    place = 12 // length if match[1].lower() in ("last", "final") else _ORDINALS[match[1].lower()]
    return _months(match.span(), (place - 1) * length + 1, place * length, match[3], when)


def _lettered_part(match: re.Match[str], when: Calendar) -> Period:
    length, place = 3 if match[2].lower() == "q" else 6, int(match[3])
    return _months(
        match.span(), (place - 1) * length + 1, place * length, match[1] or match[4], when
    )


def _named_month(match: re.Match[str], when: Calendar) -> Period | None:
    if (
        match[1] in ("may", "mar", "march")
        and not match[2]
        and not _BEFORE_A_MONTH.search(match.string, 0, match.start())
    ):
        return None
    return _months(match.span(), _month(match[1]), _month(match[1]), match[2], when)


def _weekdays(match: re.Match[str], first: int, last: int) -> Period:
    """A run of all seven days only says what a week is."""
    days = [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    code = f"{DATES}.dt.day_name().isin({[_WEEKDAYS[day].title() for day in days]})"
    return Period(match.span(), code if len(days) < 7 else "", recurs=True)


def _since_weekday(match: re.Match[str], _when: Calendar) -> Period:
    """A week that ends on the day before begins with the latest such day."""
    eve = _WEEKDAYS[_WEEKDAYS.index(match[1].lower()) - 1][:3].upper()
    return Period(match.span(), f"{DATES}.dt.normalize() >= today.to_period('W-{eve}').start_time")


def _time_of_day(match: re.Match[str], when: Calendar) -> Period | None:
    if part := _HOURS.get(match[1].lower()):
        code = f"{DATES}.dt.hour {part}"
    else:
        hour = 12 if match[2] is None else int(match[2]) % 12 + 12 * (match[3].lower() == "pm")
        code = f"{DATES}.dt.hour {'<' if match[1].lower() == 'before' else '>='} {hour}"
    return Period(match.span(), code, recurs=True) if when.timed else None


_PATTERNS: list[tuple[str, Callable[[re.Match[str], Calendar], Period | None]]] = [
    # A remark on when the year starts names no period; it only uses up its months.
    (rf"year\s+(?:runs?|starts?|begins?|is)\s+(?:from\s+|in\s+|on\s+)?{_MONTH}(?:{TO}{_MONTH})?", lambda m, _: Period(m.span(), "")),
    (rf"(?:(this|current|last|previous)\s+)?(?:{_FISCAL}|FY)(?:\s+(?:that\s+)?(?:end\w*|(start\w*|beg\w+)|to)(?:\s+(?:in|on))?)?(?:\s+(?:\d\d?\s+)?({_MONTH}))?(?:\s*({YEAR})([/-]\d\d(?:\d\d)?)?)?", _fiscal_year),
    (r"\d{4}-\d\d-\d\d", lambda m, _: _one_day(m, dt.date.fromisoformat(m[0]))),
    (rf"{_NTH}(?:{TO}|\s+and\s+){_NTH}\s+(?:of\s+)?({_MONTH}){_OF_YEAR}", lambda m, w: _days(m.span(), _day(m[1], m[3], m[4], w), _day(m[2], m[3], m[4], w))),
    (rf"{_NTH}\s+(?:of\s+)?({_MONTH}){_OF_YEAR}", lambda m, w: _one_day(m, _day(m[1], m[2], m[3], w))),
    (rf"({_MONTH})\s+{_NTH}(?!\d){_OF_YEAR}", lambda m, w: _one_day(m, _day(m[2], m[1], m[3], w))),
    (r"(year|quarter|month|week)[\s-]to[\s-]date|([yqm])td|so far this (year|quarter|month|week)|this (year|quarter|month|week) so far", _to_date),
    (rf"(?:last|past|previous|latest|most recent)\s+({NUMBER})\s+(trading\s+|business\s+|working\s+)?(day|week|month|quarter|year)s", _recent),
    (rf"({'|'.join(_ORDINALS)}|final|last(?=\s+\w+\s+of\s))\s+(quarter|half){_OF_YEAR}", _part),
    (rf"(?:({YEAR})[\s-]?)?([qh])([1-4]){_OF_YEAR}", _lettered_part),
    (rf"({_MONTH}){_OF_YEAR}", _named_month),
    (r"(this|current|last|previous|next)\s+(week|month|quarter|year)", _relative),
    (r"yesterday", lambda m, _: Period(m.span(), f"{DATES}.dt.normalize() == {_YESTERDAY}", (_YESTERDAY, _YESTERDAY))),
    (r"weekends?(?!\s+days)", lambda m, _: Period(m.span(), f"{DATES}.dt.dayofweek >= 5", recurs=True)),
    (r"(?:(?<=on )|(?<=than )|(?<=and )|(?<=or ))(?:a )?weekdays?", lambda m, _: _weekdays(m, 0, 4)),
    (rf"{_DAY}{TO}{_DAY}", lambda m, _: _weekdays(m, _WEEKDAYS.index(m[1].lower()), _WEEKDAYS.index(m[2].lower()))),
    (r"(morning|afternoon|evening)s?", _time_of_day),
    (r"(before|after)\s+(?:(\d\d?)\s*([ap]m)|noon|midday)", _time_of_day),
    (rf"since\s+{_DAY}", _since_weekday),
    (rf"{_DAY}s?", lambda m, _: Period(m.span(), f"{DATES}.dt.day_name() == {m[1].title()!r}", recurs=True)),
    (YEAR, _year),
]  # fmt: skip

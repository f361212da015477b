"""Periods that depend on one another: "March to May", "since March", "the month before"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hushtable.analyst.linking.numbers import AND_ALSO
from hushtable.analyst.linking.periods import (
    DATES,
    TO,
    YEAR,
    Calendar,
    Period,
    month_end,
    named_periods,
)

LOOKS_BACK = re.compile(
    r"(?i)\b(?:(?:the )?same (?:\w+ )(?:of |in )?(?:last year|the (?:previous|prior) year|(?:a|one|the) year (?:earlier|ago|before))"
    r"|(?:a|one|the) (year|quarter|month|week) (?:earlier|before(?: that)?(?! \w))|a year ago|the (?:previous|prior|preceding) (year|quarter|month|week)"
    r"|(year|quarter|month|week)[ -]o(?:n|ver)[ -](?:year|quarter|month|week)|yoy)\b"
)
_OPEN_ENDS = {
    r"since|from|on or after|in or after": (">=", 0), r"after|later than": (">", 1),
    r"until|till|up to|on or before|by the end of": ("<=", 1), r"before|prior to|earlier than": ("<", 0),
}  # fmt: skip


def find_periods(question: str, when: Calendar, comparing: bool) -> list[Period]:
    """When `comparing`, "from 2024 to 2025" is two periods and not one range."""
    if back := LOOKS_BACK.search(question):
        rest = question[: back.start()] + "\0" * len(back[0]) + question[back.end() :]
        found = list(_ranges(rest, named_periods(rest, when), comparing=False))
        anchors = [period for period in found if period.code and not period.recurs]
        if len(anchors) == 1 and (code := earlier(anchors[0].code, back)):
            return [*found, Period(back.span(), code)]
    return list(_ranges(question, named_periods(question, when), comparing))


def earlier(code: str, back: re.Match[str]) -> str | None:
    """A period's code, moved back by the year, quarter, month or week that `back` names."""
    unit = next(filter(None, back.groups()), "year").lower()
    if "today" in code:
        offset = "months=3" if unit == "quarter" else f"{unit}s=1"
        return code.replace("today", f"(today - pd.DateOffset({offset}))")

    def step(found: re.Match[str]) -> str:
        last, mark, width = (12, "-", 2) if unit == "month" else (4, "Q", 1)
        year, place = divmod(int(found[1] or 0) * last + int(found[2]) - 2, last)
        return f"{year}{mark}{place + 1:0{width}}" if found[1] else str(place + 1)

    if unit == "year":
        moved = re.sub(YEAR, lambda year: str(int(year[0]) - 1), code).replace("-02-29", "-02-28")
    else:
        mark = {"month": "-", "quarter": "Q"}.get(unit, "W")
        moved = re.sub(rf"(?:(?<== ')(\d{{4}}){mark}|(?<={unit} == ))(\d\d?)\b(?!-)", step, code)
    return moved if moved != code else None


def _ranges(question: str, periods: list[Period], comparing: bool) -> Iterator[Period]:
    """Join "from A to B", and open "since A" and "before B"."""
    text = question.lower()
    while periods:
        period, *periods = periods
        before = text[: period.span[0]]
        if periods and period.ends and (later := periods[0]).ends:
            gap = text[period.span[1] : later.span[0]]
            joined = re.fullmatch(TO, gap) or (gap.strip() == "and" and before.endswith("between "))
            first, last = period.ends[0], later.ends[1]
            # In "March to May 2024" the year belongs to both.
            dated = "today" not in first + last
            if dated and not re.search(r"\d{4}|this|last", text[slice(*period.span)]):
                first = last[:5] + first[5:]
                if period.month and re.search(r"\d{4}", text[slice(*later.span)]) and len(gap) < 16:
                    ends = (first, repr(month_end(int(first[1:5]), period.month).isoformat()))
                    period = Period(period.span, f"{DATES}.dt.to_period('M') == {first[:8]}'", ends)
            if joined and not comparing:
                periods = periods[1:]
                yield Period(
                    (period.span[0], later.span[1]),
                    f"{DATES}.dt.normalize().between({first}, {last})",
                )
                continue
        end = None if comparing else _open_end(text, period)
        other = _open_end(text, periods[0]) if end and periods else None
        if end and other and _enclose(text, end, other):
            periods = periods[1:]
            yield Period((end.span[0], other.span[1]), f"({end.code}) & ({other.code})")
        elif end:
            yield Period(end.span, end.code)
        # "Before Friday" has no day to end at, and must not pass for "on Fridays".
        elif not (period.recurs and re.search(r"\b(since|after|until|till|before) $", before)):
            yield period


@dataclass(frozen=True)
class _OpenEnd:
    span: tuple[int, int]
    test: str
    day: str

    @property
    def code(self) -> str:
        return f"{DATES}.dt.normalize() {self.test} {self.day}"


def _open_end(text: str, period: Period) -> _OpenEnd | None:
    before, after = text[: period.span[0]], text[period.span[1] :]
    for words, (test, end) in _OPEN_ENDS.items():
        found = re.search(
            rf"\b({words})\s+(the\s+)?(year\s+|(start|beginning|end) of\s+)?$", before
        )
        if found and period.ends and (found[1] != "from" or after.startswith(" on")):
            return _OpenEnd((found.start(), period.span[1]), test, period.ends[end])
    return None


def _enclose(text: str, first: _OpenEnd, second: _OpenEnd) -> bool:
    """ "After March and before June" is one period; "before March and after June" is two."""
    upper, lower = sorted((first, second), key=lambda end: end.test)
    if upper.test[0] == lower.test[0] or not AND_ALSO.fullmatch(
        text, first.span[1], second.span[0]
    ):
        return False
    return lower is first if "today" in lower.day + upper.day else lower.day < upper.day

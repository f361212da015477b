"""The limits that a question sets, before any column is tied to them: "over 5", "2010 to 2015"."""

import re
from dataclasses import dataclass, replace

from hushtable.analyst.linking.numbers import AND_ALSO, RANGE, find_numbers
from hushtable.analyst.linking.words import identifier

_TEST_NAMES = {">": "over", ">=": "from", "<": "under", "<=": "up_to", "==": "is"}
_YEAR = r"(?:1[89]|20)\d\d"
_YEARS = re.compile(
    rf"(?i)\b(between {_YEAR} and|(from )?{_YEAR} ?(to|through|until|-|–)) ?{_YEAR}\b(?!-)"
)
_OPEN_ENDS = {"since": ">=", "after": ">", "until": "<=", "before": "<", "prior to": "<"}
_OPEN_YEARS = re.compile(rf"(?i)\b({'|'.join(_OPEN_ENDS)}) (?:the year )?({_YEAR})\b(?![-/])")


@dataclass(frozen=True)
class Bounds:
    """All of `tests` must hold. Each is a comparison and its number."""

    span: tuple[int, int]
    name: str
    tests: tuple[tuple[str, float], ...]

    def code(self, column: str) -> str:
        cells = f"df[{column!r}]"
        match self.tests:
            case [(test, value)]:
                return f"{cells} {test} {value}"
            case [(">=", low), ("<=", high)]:
                return f"{cells}.between({low}, {high})"
        return " & ".join(f"({cells} {test} {value})" for test, value in self.tests)


def find_bounds(question: str) -> list[Bounds]:
    numbers, found = find_numbers(question), []
    for between in () if re.search(r"(?i)strictly|exclu", question) else RANGE.finditer(question):
        ends = [_plain(n.value) for n in numbers if between.start() < n.span[0] < between.end()]
        if len(ends) == 2:
            low, high = sorted(ends)
            found.append(Bounds(between.span(), f"{low} to {high}", ((">=", low), ("<=", high))))
    for number in numbers:
        if number.test and number.with_test:
            value = _plain(number.value)
            name = f"{_TEST_NAMES[number.test]} {value}"
            found.append(Bounds(number.with_test, name, ((number.test, value),)))
    return _paired(question, found)


def years_in(question: str) -> Bounds | None:
    """The question's one span of years."""
    if found := _YEARS.search(question):
        first, last = sorted(map(int, re.findall(_YEAR, found[0])))
        return Bounds(found.span(), f"in_{first}_to_{last}", ((">=", first), ("<=", last)))
    ends = [
        Bounds(end.span(), identifier(end[0]), ((_OPEN_ENDS[end[1].lower()], int(end[2])),))
        for end in _OPEN_YEARS.finditer(question)
    ]
    match _paired(question, ends):
        case [years] if len(years.tests) == len(re.findall(_YEAR, question)):
            return replace(years, name=identifier(years.name))
    return None


def _paired(question: str, found: list[Bounds]) -> list[Bounds]:
    """ "Over 5 and under 10" is one range; "under 5 and over 10" is two."""
    paired: list[Bounds] = []
    for each in found:
        match paired and sorted((*paired[-1].tests, *each.tests)):
            case [("<" | "<=", high), (">" | ">=", low)] if low < high and AND_ALSO.fullmatch(
                question, paired[-1].span[1], each.span[0]
            ):
                last = paired.pop()
                span = (last.span[0], each.span[1])
                paired.append(Bounds(span, f"{last.name} {each.name}", last.tests + each.tests))
            case _:
                paired.append(each)
    return paired


def _plain(value: float) -> float:
    return int(value) if value == int(value) else value

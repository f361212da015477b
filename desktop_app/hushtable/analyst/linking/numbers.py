"""Numbers in a question, in figures or in words, and the comparisons made with them."""

import re
from dataclasses import dataclass

_UNITS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen", "twenty",
]  # fmt: skip
_TENS = ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: n for n, word in enumerate(_UNITS)} | {w: 30 + 10 * n for n, w in enumerate(_TENS)}
_SCALES = {
    "dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "million": 1e6, "m": 1e6,
    "billion": 1e9, "bn": 1e9, "decade": 10, "decades": 10,
}  # fmt: skip
_PLACES = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]  # fmt: skip
NUMBER = rf"(?:\d+(?:,\d{{3}})*(?:\.\d+)?|{'|'.join(_WORDS)})"
RANGE = re.compile(rf"(?i)\bbetween [$£€]?({NUMBER}k?) and [$£€]?({NUMBER}k?)\b")
# What stands between the two ends of "over 5 and under 10", or of "since May but before July".
AND_ALSO = re.compile(r"(?i),? ((and|but) )?")
_GLUED = "kg|g|km|cm|mm|mph|kph|lbs?|ft|hrs?|h|mins?|ml|l|gb|mb|ha|oz|kwh?|sqm|yrs?|pts|pcs"
_SCALED = re.compile(
    rf"(?i)(?<![\w.])(?:((?<![\w-])-)?({NUMBER})(st|nd|rd|th)?|a(?=\s+(?:dozen|hundred|thousand|million|decade))"
    rf"|({'|'.join(_PLACES[1:])}))(?:\s*({'|'.join(_SCALES)}))?(?=(?<=\d)(?:{_GLUED})\b|(?!\w))"
)
_BEFORE = {
    ">=": r"at least|no (?:less|fewer) than|(?:greater|more) than or equal to|minimum of|>=|≥",
    "<=": r"at most|no more than|not more than|less than or equal to|up to|within|maximum of|<=|≤",
    ">": r"(?:more|greater|higher|larger|bigger|longer|older|taller|heavier|later)(?: \w+){0,3} than|over|above|exceed\w*|after|>",
    "<": r"(?:less|fewer|lower|smaller|shorter|younger|cheaper|earlier)(?: \w+){0,3} than|under|below|before|<",
    "==": r"exactly|equal to|equals|=",
}  # fmt: skip
_AFTER = {
    ">=": r"or (?:more|over|above|higher|greater|older|later)|and (?:over|above|up)",
    "<=": r"or (?:less|fewer|under|below|lower|younger|earlier)",
}


@dataclass(frozen=True)
class Number:
    """`test` is the comparison made with it, if any, and `with_test` spans those words too.

    An `ordinal` is a place: "second".
    """

    value: float
    span: tuple[int, int]
    test: str | None = None
    ordinal: bool = False
    with_test: tuple[int, int] | None = None


def number_of(text: str) -> float | None:
    numbers = find_numbers(text)
    return numbers[0].value if numbers else None


def find_numbers(text: str) -> list[Number]:
    numbers = []
    for match in _SCALED.finditer(text):
        sign, body, suffix, place, scale = (part and part.lower() for part in match.groups())
        value = (
            _PLACES.index(place) + 1
            if place
            else 1
            if not body
            else _WORDS[body]
            if body in _WORDS
            else float(body.replace(",", ""))
        )
        value *= _SCALES.get(scale, 1) * (-1 if sign else 1)
        before, after = (
            text[max(0, match.start() - 60) : match.start()].lower(),
            text[match.end() :][:40].lower(),
        )
        start, end = match.span()
        tests = [
            (test, (start, end + found.end()))
            for test, words in _AFTER.items()
            if (found := re.match(rf"%? (\w+ )?({words})\b(?! than| [$£€]?\d)", after))
        ]
        tests += [
            (test, (start - len(found[0]), end))
            for test, words in _BEFORE.items()
            if (found := re.search(rf"(?<![a-z])({words})\s*[$£€]?$", before))
        ]
        test, with_test = tests[0] if tests else (None, None)
        numbers.append(Number(value, (start, end), test, bool(suffix or place), with_test))
    return numbers

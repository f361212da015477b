"""The order in which a list is wanted: "by price, from high to low"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hushtable.analyst.linking.links import ColumnLink
from hushtable.analyst.linking.words import Places, Word, places_in

_HIGH = r"(?:high|large?|bigg?|great|long|tall|heav[iy]|new|late|old)(?:est)?|most(?: \w+)?|z"
_LOW = r"(?:low|small|few|short|light|early|earli|young|cheap)(?:est)?|least(?: \w+)?|a"
_DIRECTION = re.compile(
    rf"(?i)\b(?:in )?(?:(?:an?|the) )?(?:(?P<down>(?:descending|decreasing(?= order)|reversed? \w+ical)(?:ly)?)"
    rf"|ascending|increasing(?= order)|(?:alphabetical|chronological)(?:ly)?)(?: \w+ical)?(?: order)?\b"
    rf"|\b(?:from )?(?:the )?(?:(?P<top>{_HIGH}) to (?:the )?(?:{_LOW}|oldest|old)|(?:{_LOW}) to (?:the )?(?:{_HIGH}))\b"
    rf"|(?<=, )(?:(?P<lead>{_HIGH})|{_LOW}) first\b"
)
_SORT = re.compile(
    r"(?i)\b(sort(ed)?(?! of)|ordered(?= by)|(?<=, )order(?= by)|in (the )?order(?= of))\b"
)


@dataclass(frozen=True)
class Sorting:
    """Without a `column` it is by what is shown, or worked out."""

    column: str | None
    descending: bool


def sorting_words(question: str, words: Sequence[Word]) -> Places:
    """These name no column or value, and "high" among them asks for no highest."""
    found = [*_DIRECTION.finditer(question), *_SORT.finditer(question)]
    return frozenset().union(*(places_in(words, each.span()) for each in found))


def sorting_of(question: str, words: Sequence[Word], links: Sequence[ColumnLink]) -> Sorting | None:
    direction, sort = _DIRECTION.search(question), _SORT.search(question)
    if not (first := sort or direction):
        return None
    keys = [
        link
        for link in links
        for place in link.places
        if re.search(r"(?i)\b(by|order of)( \w+){0,2} $", question[: words[place].start])
        and (words[place].start > first.start() or not sort)
    ]
    key = keys[-1].column if keys and not sort else keys[0].column if keys else None
    # "Ordered by Smith" and "from small to large firms" sort nothing.
    if not (key or (direction and (sort or not direction["top"] or "est" in direction[0]))):
        return None
    descending = bool(direction and (direction["down"] or direction["top"] or direction["lead"]))
    # The oldest has the highest age, and the lowest date.
    if direction and key and (key.profile.type == "date" or key.profile.is_year):
        descending ^= bool(re.search(r"(?i)^(from )?(the )?(old|young)", direction[0]))
    return Sorting(key.name if key else None, descending)

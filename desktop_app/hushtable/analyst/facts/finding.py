"""Everything of the data that a question holds, gathered in one place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hushtable.analyst.facts.periods import NUMERALS, find_periods
from hushtable.analyst.facts.remembered import definitions_in
from hushtable.analyst.facts.values import Found, find_values
from hushtable.analyst.knowing.view import View
from hushtable.analyst.taught import Definition, Lesson
from hushtable.analyst.words import Word, fold, name_stems, split, stems

MAX_SEARCHED_WORDS = 150
_NUMBER = re.compile(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)")


@dataclass(frozen=True)
class Facts:
    """What a question holds of the data.

    `notes` are the person's that share a word with it. Each of `periods` is its words and its code.
    """

    question: str
    words: Sequence[Word]
    views: Sequence[View]
    values: Sequence[Found]
    periods: Sequence[tuple[str, str]]
    notes: Sequence[str]
    definitions: Sequence[Definition] = ()
    lessons: Sequence[Lesson] = ()

    def words_of(self, name: str) -> set[str]:
        """The question's stems that stand in a name."""
        joined = "".join(name_stems(name))
        return {word.stem for word in self.words if word.is_content and word.stem in joined}

    def speaks_of(self, name: str) -> bool:
        """Whether a whole word of a name stands in the question."""
        return not self.words_of(name).isdisjoint(name_stems(name))

    def share_of(self, name: str) -> float:
        """How much of a column's or table's name stands in the question, from 0 to 1."""
        parts = name_stems(re.sub(r"\(.*\)", "", name)) or name_stems(name)
        said = {word.stem for word in self.words}
        long = [word.stem for word in self.words if word.is_content and len(word.stem) > 3]
        # Names are also written without spaces, as unitcost is.
        worth = (
            part in said
            or min(1, sum(len(word) for word in set(long) if word in part) / (len(part) or 1))
            for part in parts
        )
        return sum(worth) / max(len(parts), 1)


def find_facts(
    question: str, views: Sequence[View], notes: Sequence[str], defined: Sequence[Definition] = ()
) -> Facts:
    words = split(question)[:MAX_SEARCHED_WORDS]
    said = {word.stem for word in words if word.is_content}
    headings = [set(name_stems(name)) for v in views for name in (v.name, *(c.name for c in v.own))]
    names = set[str]().union(*headings)
    # A word of a heading also stands inside some cell or other, by chance.
    values = [
        found
        for found in find_values(question, words, views)
        if found.whole or not names.issuperset(stems(found.said))
    ]
    relevant = [note for note in notes if said.intersection(stems(note))]
    rules = [each.code for each in defined if each.kind == "calendar"]
    # "Q1" may as well be a heading or a cell.
    taken = {fold(found.said) for found in values if found.whole}
    periods = [
        (typed, code)
        for typed, code in find_periods(question, [*notes, *rules])
        if fold(typed) not in taken and not any(each >= set(name_stems(typed)) for each in headings)
    ]
    named = definitions_in(words, views, defined)
    # A period that was found already counts by the calendar rule.
    named = [each for each in named if not (each.kind == "calendar" and periods)]
    return Facts(question, words, views, values, periods, relevant, named)


def figures_in(text: str) -> list[float]:
    return [float(number.replace(",", "")) for number in _NUMBER.findall(text)]


def numbers_in(text: str) -> list[float]:
    """The numbers in a text, in digits or in words."""
    spelled = (NUMERALS.index(word.plain) for word in split(text) if word.plain in NUMERALS)
    return [*figures_in(text), *spelled]

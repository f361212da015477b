"""Take the identifiers out of a text.

A capitalised word is taken for a name unless it is known to be ordinary. So a name that first
comes in next month's file is removed too, with no model at hand.
"""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from hushtable_methods.texts.everyday import is_used_as_verb
from hushtable_methods.texts.shapes import IDENTIFIER_SHAPES, squashed

# The start, the end and the kind of something to remove.
_Removal = tuple[int, int, str]
# A word, less an ending such as 's.
SPOKEN_WORD = re.compile(
    r"([^\W\d_]+(?:['’](?!(?i:s|t|d|m|ll|re|ve)\b)[^\W\d_]+)?)(?:['’][^\W\d_]+)?"
)
COURTESY_TITLES = frozenset(("mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "mme", "herr"))
MAX_ACRONYM_CHARS = 4
MAX_IDENTIFIER_PIECES = 10
_PIECE = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Scrubber:
    """Finds identifiers inside texts, and masks them.

    `known` has the kind of each identifier that stands in a column, under its squashed text.
    `names` go in any letter case, and `ordinary` words stay in any. The words of the names
    `in_columns` go too, unless they are plainly used as verbs. All three are in lower case.
    """

    known: Mapping[str, str]
    names: Set[str]
    ordinary: Set[str]
    in_columns: Set[str] = frozenset()

    def scrubbed(self, text: str) -> str:
        """The text with each identifier replaced by its kind, in brackets."""
        found = [*_shaped_in(text), *self._known_in(text), *self._names_in(text)]
        parts, done, last = list[str](), 0, ""
        for start, end, kind in sorted(found, key=lambda each: (each[0], -each[1])):
            goes_on = kind == last == "name" and text[done:start] in (" ", "-", ". ")
            if start >= done and not goes_on:
                parts += (text[done:start], f"[{kind}]")
                last = kind
            done = max(done, end)
        return "".join([*parts, text[done:]])

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.known), default=0)

    def _known_in(self, text: str) -> Iterator[_Removal]:
        pieces = [(*piece.span(), squashed(piece[0])) for piece in _PIECE.finditer(text)]
        for first, (start, _, _) in enumerate(pieces):
            said = ""
            for _, end, piece in pieces[first : first + MAX_IDENTIFIER_PIECES]:
                if len(said := said + piece) > self._longest:
                    break
                if said in self.known:
                    yield start, end, self.known[said]

    def _names_in(self, text: str) -> Iterator[_Removal]:
        words = list(SPOKEN_WORD.finditer(text))
        named = [self._is_name(word[1]) for word in words]
        for place, (first, second) in enumerate(pairwise(words)):
            gap = text[first.end(1) : second.start()]
            if first[1].lower() in COURTESY_TITLES and gap in (" ", ". ", "."):
                named[place + 1] |= second[1].istitle() or second[1].lower() not in self.ordinary
            elif named[place] and gap in (" ", "-"):
                # Many a surname is an ordinary word.
                is_surname = second[1].istitle() and second[1] != "I"
                named[place + 1] |= is_surname or self._goes_with(second[1], first[1])
            elif named[place + 1] and gap in (". ", "."):
                named[place] |= len(first[1]) == 1 and first[1].isupper()
            elif named[place + 1] and gap in (" ", "-"):
                named[place] |= self._goes_with(first[1], second[1])
        for place, found in enumerate(words):
            if named[place] and (found[1].lower() in self.names or not _is_verb(words, place)):
                yield *found.span(1), "name"

    def _goes_with(self, word: str, name: str) -> bool:
        """Where a name is all in one case, capitals tell nothing of the words beside it."""
        alike = (word + name).islower() or (word + name).isupper()
        return alike and word.lower() not in self.ordinary and word.lower() not in COURTESY_TITLES

    def _is_name(self, word: str) -> bool:
        plain = word.lower()
        if plain in self.names or plain in self.in_columns:
            return True
        is_acronym = word.isupper() and len(word) <= MAX_ACRONYM_CHARS
        is_known = plain in self.ordinary or plain in COURTESY_TITLES
        return word[0].isupper() and not (is_acronym or is_known)


def _is_verb(words: Sequence[re.Match[str]], place: int) -> bool:
    word, text = words[place], words[place].string
    before = words[place - 1] if place else None
    after = words[place + 1] if place + 1 < len(words) else None
    if before and before[1].lower() in COURTESY_TITLES:
        return False
    return is_used_as_verb(
        before[0] if before and text[before.end() : word.start()] == " " else "",
        word[0],
        after[0] if after and text[word.end() : after.start()] == " " else "",
    )


def _shaped_in(text: str) -> Iterator[_Removal]:
    for kind, shape in IDENTIFIER_SHAPES.items():
        yield from ((*found.span(), kind) for found in shape.finditer(text))

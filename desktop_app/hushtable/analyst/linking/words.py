"""Questions and names as comparable words."""

import os
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

import snowballstemmer
from rapidfuzz.distance import DamerauLevenshtein

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LEXICON = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))

Places = frozenset[int]


@dataclass(frozen=True)
class Word:
    """`place` counts the question's words; `start` and `end` its characters."""

    text: str
    plain: str
    stem: str
    place: int
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        common = self.stem in FILLER or self.stem in OPERATIONS
        return self.plain.isalpha() and (not common or self.plain.removesuffix("s") in _NOUNS)


def fold(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=50_000)
def stem(plain: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return (
        plain.lstrip("0")
        if plain.isdigit()
        else str(snowballstemmer.stemmer("english").stemWord(plain))
    )


def split(text: str) -> list[Word]:
    return [
        Word(match[0], fold(match[0]), stem(fold(match[0])), place, *match.span())
        for place, match in enumerate(_WORD.finditer(text))
    ]


def stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in _WORD.findall(fold(text)))


def name_words(name: str) -> list[str]:
    """`UnitQty_2` is unit, qty and 2."""
    return _WORD.findall(fold(_CASE_CHANGE.sub(" ", name)))


def places_in(words: Iterable[Word], span: tuple[int, int]) -> Places:
    return frozenset(word.place for word in words if span[0] < word.end and word.start < span[1])


def is_typo(typed: str, meant: str) -> bool:
    """One slip in a word of five letters or more, two in a long one; never the first letter."""
    if min(len(typed), len(meant)) < 4 or max(len(typed), len(meant)) < 5 or typed[0] != meant[0]:
        return False
    if len(typed) == len(meant) < 7 and sorted(typed) != sorted(meant):
        return False  # Short words with one letter changed are mostly other words.
    return DamerauLevenshtein.distance(typed, meant) <= (2 if len(meant) > 9 else 1)


def is_akin(word: str, other: str) -> bool:
    """Of one root, as generous and generosity are, though their stems differ."""
    shared = len(os.path.commonprefix([word, other]))  # noqa: RUF071 (these are no paths)
    return shared >= max(5, 0.6 * min(len(word), len(other)))


def respelled(question: str, own_words: Collection[str]) -> str:
    """A dropped or swapped letter in "total" or "revenue". The table's `own_words` are kept."""

    def mend(found: re.Match[str]) -> str:
        typed = found[0]
        slips = (
            m
            for m in _LEXICON["respelled"].split()
            if len(typed) < len(m) or sorted(typed) == sorted(m)
        )
        known = typed in own_words or stem(typed) in FILLER | OPERATIONS
        return typed if known else next((meant for meant in slips if is_typo(typed, meant)), typed)

    return re.sub(r"\b[a-z]{4,}\b", mend, question)


def identifier(text: str) -> str:
    name = "_".join(name_words(text)[:5]).replace(".", "_").replace(",", "")
    return re.sub(r"(?<![a-z])([a-z])_(?=\d)", r"\1", name)


def _thesaurus(groups: Iterable[str]) -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = defaultdict(frozenset)
    for group in map(stems, groups):
        for word in group:
            related[word] |= frozenset(group)
    return dict(related)


FILLER = frozenset(stems(_LEXICON["filler"]))
OPERATIONS = frozenset(stems(_LEXICON["operations"]))
DRAWING = frozenset(stems(_LEXICON["drawing"]))
FACTS = _thesaurus(_LEXICON["facts"])
SYNONYMS = _thesaurus(_LEXICON["facts"] + _LEXICON["synonyms"])
IN_PROSE = _thesaurus(_LEXICON["in_prose"].split(","))
VALUE_SYNONYMS = _thesaurus(_LEXICON["values"])
ABBREVIATIONS: dict[str, str] = _LEXICON["abbreviations"]
_NOUNS = {noun.removesuffix("s") for noun in _LEXICON["nouns"].split()}
MONEY, MONEY_COLUMNS = _LEXICON["money"].split(), stems(_LEXICON["money_columns"])
MONEY_OUT, MONEY_IN = stems(_LEXICON["money_out"]), stems(_LEXICON["money_in"])

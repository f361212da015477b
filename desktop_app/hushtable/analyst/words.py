"""Questions, names and cells as comparable words."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

import snowballstemmer

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Searches for values, names and passages skip these, since any long text holds them.
_COMMON = frozenset(files(__package__).joinpath("common_words.txt").read_text("utf-8").split())


@dataclass(frozen=True)
class Word:
    """A word of a text: as written, folded and stemmed.

    `place` counts the text's words; `start` and `end` its characters.
    """

    text: str
    plain: str
    stem: str
    place: int
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        return self.plain.isalpha() and not {self.plain, self.plain.removesuffix("s")} & _COMMON


def fold(text: str) -> str:
    """The text in lower case, without accents."""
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


def blanked(text: str, own_words: Collection[str]) -> str:
    """Put X for the names and values with these stems, so that an embedding goes by the rest."""
    for word in reversed(split(text)):
        if word.stem in own_words and (
            word.is_content or "_" in text[max(word.start - 1, 0) : word.end + 1]
        ):
            text = f"{text[: word.start]}X{text[word.end :]}"
    return re.sub(r"X([ _]X)+", "X", text)


def name_words(name: str) -> list[str]:
    """The words of a column's or a table's name: `UnitQty_2` is unit, qty and 2."""
    return _WORD.findall(fold(_CASE_CHANGE.sub(" ", name)))


def name_stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, name_words(name)))


def quoted(text: str) -> str:
    """The text as a Python string in single quotes, which is how the grammar spells names."""
    return "'" + repr(text + '"')[1:-2] + "'"

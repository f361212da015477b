"""Cell values that stand in a question: whole, misspelled, or in part."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hushtable.analyst.knowing.view import View
from hushtable.analyst.words import Word, fold, stems
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

MAX_INDEXED_VALUES = 5_000
MAX_VALUE_CHARS = 200
MAX_VALUE_WORDS = 10
MAX_LOOSE_WORDS = 3
COMMON_SHARE = 0.02
# How alike a misspelling must be, of 1: one slip in seven letters.
TYPO = 0.85

Run = Sequence[Word]


@dataclass(frozen=True)
class Found:
    """`values` are spellings of what was `said` or, unless `whole`, cells that hold it."""

    view: View
    column: Column
    said: str
    values: tuple[str, ...]
    places: frozenset[int]
    whole: bool

    @property
    def as_in_cells(self) -> str:
        """What was said, for code to search for: in the cells' letter case, with no plural that they lack."""
        for said in (self.said, self.said.removesuffix("s")):
            if spelled := re.search(re.escape(said), self.values[0], re.IGNORECASE):
                return spelled[0]
        return self.said


class _Index:
    def __init__(self, values: Sequence[str]) -> None:
        self.values = values
        self.folded = [fold(value[:MAX_VALUE_CHARS]) for value in values]
        self.whole: dict[str, list[str]] = defaultdict(list)
        self.by_word: dict[str, list[str]] = defaultdict(list)
        for value in values:
            words = stems(value[: 10 * MAX_VALUE_CHARS])
            if words and len(value) <= MAX_VALUE_CHARS:
                self.whole["".join(words)].append(value)
            for word in set(words):
                self.by_word[word].append(value)


_indexes: WeakKeyDictionary[Source, dict[str, _Index]] = WeakKeyDictionary()


def _indexes_of(view: View, column: Column) -> Iterator[_Index]:
    holders = [source for source in view.sources if source.profile.column(column.name)]
    if not holders:
        yield _Index([str(value) for value, _ in column.common])
    for source in holders:
        yield _index(source, column.name)


def _index(source: Source, column: str) -> _Index:
    known = _indexes.setdefault(source, {})
    if column not in known:
        known[column] = _Index(source.values(column, MAX_INDEXED_VALUES))
    return known[column]


def values_of(source: Source, column: str) -> Sequence[str]:
    """Up to `MAX_INDEXED_VALUES` of them."""
    return _index(source, column).values


def find_values(
    question: str, words: Sequence[Word], views: Sequence[View], loosely: bool = True
) -> list[Found]:
    """Longest first. Words that a whole value accounts for are not looked for again."""
    runs = [
        words[first : first + length]
        for length in range(min(MAX_VALUE_WORDS, len(words)), 0, -1)
        for first in range(len(words) - length + 1)
    ]
    found = [
        each
        for view in views
        for column in view.own
        if column.type == "text"
        for each in _in_column(question, runs, view, column, loosely)
    ]
    found.sort(key=lambda each: (-len(each.places), not each.whole, each.column.distinct))
    kept: list[Found] = []
    for each in found:
        if not any(
            each.places < other.places
            or (
                each.places == other.places
                and other.whole > each.whole
                and other.column is not each.column
            )
            for other in kept
        ):
            kept.append(each)
    return kept


def _in_column(
    question: str, runs: Sequence[Run], view: View, column: Column, loosely: bool
) -> Iterator[Found]:
    indexes = list(_indexes_of(view, column))
    typed = [question[run[0].start : run[-1].end] for run in runs]
    if column.distinct > MAX_INDEXED_VALUES:
        wanted = {text.lower() for text in typed}
        holders = (
            s for s in view.sources if (c := s.profile.column(column.name)) and c.type == "text"
        )
        indexes += [_Index(source.find(column.name, wanted)) for source in holders]
    for run, said in zip(runs, typed, strict=True):
        key, places = "".join(word.stem for word in run), frozenset(word.place for word in run)
        values = [value for index in indexes for value in index.whole.get(key, ())]
        loose = loosely and len(run) <= MAX_LOOSE_WORDS and run[0].is_content and run[-1].is_content
        whole, holding = _meant(run, said, values), []
        if loose and len(said) > 2:
            part = fold(said).removesuffix("s")
            near = (value for index in indexes for value in index.by_word.get(run[0].stem, ()))
            holding = [value for value in near if part in fold(value) and value not in whole]
            holding = holding if _is_telling(run, holding, column) else []
        if whole := whole or (_misspelled(fold(said), indexes) if loose and not holding else []):
            yield Found(view, column, said, tuple(dict.fromkeys(whole)), places, True)
        if holding:
            yield Found(view, column, said, tuple(dict.fromkeys(holding)), places, False)


def _is_telling(run: Run, holding: list[str], column: Column) -> bool:
    """Among many long texts, any one word stands in a few by chance."""
    short = all(len(value.split()) <= 3 for value in holding[:20])
    searched = min(column.distinct, MAX_INDEXED_VALUES)
    return len(run) > 1 or short or len(holding) >= COMMON_SHARE * searched


def _meant(run: Run, said: str, values: list[str]) -> list[str]:
    """An everyday word such as "IT" or "No", or a short number, counts only if written as the cell."""
    if any(word.is_content for word in run) and len(said) > 1:
        # Stems make "Mill" and "Mills" alike, but they are not spellings of one value.
        letters = "".join(word.plain for word in run)
        return [v for v in values if "".join(filter(str.isalnum, fold(v))) == letters] or values
    distinct = len(said) > 3 if said[0].isdigit() else run[0].place > 0 and not said.islower()
    return [value for value in values if value == said and distinct and said != "I"]


def _misspelled(typed: str, indexes: Sequence[_Index]) -> list[str]:
    for index in indexes:
        for text in {typed, typed.removesuffix("s")}:
            near = process.extractOne(
                text, index.folded, scorer=OSA.normalized_similarity, score_cutoff=TYPO
            )
            if near and near[0][0] == text[0]:
                return [index.values[near[2]]]
    return []

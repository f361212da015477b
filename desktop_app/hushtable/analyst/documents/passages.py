"""Find the passages that speak of what a question asks: BM25, over stems and their synonyms."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from weakref import WeakKeyDictionary

from hushtable.analyst.linking.words import IN_PROSE, SYNONYMS, Word, is_akin, stems
from hushtable.sources.source import Document

SHORTLIST = 150
# What a word counts for that only means the same, and one that the documents lack.
SYNONYM = 0.7
UNKNOWN = 0.4
_ASKING = frozenset(
    re.findall(
        r"\w+",
        """what which who whom whose when where why how much many is are
    was were be been do does did has have had will would can could a an the of to in on at for by from
    with and or any there it its we our us i my you your s me tell please about get""",
    )
)
_SATURATION, _LENGTH = 0.7, 0.5


@dataclass(frozen=True)
class Hit:
    """`sentence` is the best of the passage; `found` the question's words that the passage has.

    `cover` is their share of all its words, with rare ones counting for more.
    """

    document: Document
    page: int
    passage: str
    sentence: str
    score: float
    cover: float
    found: frozenset[Word]


class _Index:
    def __init__(self, document: Document) -> None:
        self.pages, self.texts = (column.to_pylist() for column in document.rows.arrow.columns)
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.lengths = []
        for place, text in enumerate(self.texts):
            self.lengths.append(len(words := stems(text)))
            for word, count in Counter(words).items():
                self.counts[word][place] = count


_indexes: WeakKeyDictionary[Document, _Index] = WeakKeyDictionary()
Forms = dict[str, float]


def index_of(document: Document) -> _Index:
    if document not in _indexes:
        _indexes[document] = _Index(document)
    return _indexes[document]


def search(words: Iterable[Word], documents: Sequence[Document]) -> list[Hit]:
    """Best first."""
    indexes = {document: index_of(document) for document in documents}
    telling = (word for word in words if word.plain not in _ASKING)
    wanted = {word: _forms(word, list(indexes.values())) for word in telling}
    worth = {word: max(forms.values(), default=0) for word, forms in wanted.items()}
    # A word that stands nowhere may only be the asker's own way to put it, unless it is a name.
    rarest = _rarity("", list(indexes.values()))
    whole = sum(
        worth[w] or rarest * w.is_content * (1 if w.place and w.text.istitle() else UNKNOWN)
        for w in wanted
    )
    hits = []
    for document, index in indexes.items():
        scores = _scores(index, wanted.values())
        for place in sorted(scores, key=scores.__getitem__, reverse=True)[:SHORTLIST]:
            text = index.texts[place]
            sentence = max(
                text.splitlines(), key=lambda s: _weight(s, wanted) + min(len(s), 80) / 1e3
            )
            held = set(stems(text))
            found = frozenset(word for word, forms in wanted.items() if held & forms.keys())
            cover = sum(worth[word] for word in found) / whole
            # Words that stand in one sentence say more than the same words apart.
            score = scores[place] / 2 + _weight(sentence, wanted)
            hits.append(Hit(document, index.pages[place], text, sentence, score, cover, found))
    return sorted(hits, key=lambda hit: -hit.score)


def _rarity(form: str, indexes: Sequence[_Index]) -> float:
    total = sum(len(index.texts) for index in indexes)
    holding = sum(len(index.counts.get(form, ())) for index in indexes)
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def _forms(word: Word, indexes: Sequence[_Index]) -> Forms:
    """The stems in the documents that may stand for a word, and what each is worth."""
    alike = {word.stem, *SYNONYMS.get(word.stem, ()), *IN_PROSE.get(word.stem, ())}
    if len(word.stem) > 4 and word.is_content:
        start = word.stem[:5]
        alike |= {o for i in indexes for o in i.counts if o[:5] == start and is_akin(word.stem, o)}
    own = _rarity(word.stem, indexes)
    # A word such as "total" or "most" may be the question's, and not the answer's.
    part = 1 if word.is_content or word.plain.isdigit() else 0.6
    return {
        form: part * (own if form == word.stem else SYNONYM * min(_rarity(form, indexes), own + 1))
        for form in alike
        if any(form in index.counts for index in indexes)
    }


def _scores(index: _Index, wanted: Iterable[Forms]) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    usual = sum(index.lengths) / len(index.lengths) or 1
    for forms in wanted:
        best: dict[int, float] = defaultdict(float)
        for form, worth in forms.items():
            for place, count in index.counts.get(form, {}).items():
                damping = _SATURATION * (1 - _LENGTH + _LENGTH * index.lengths[place] / usual)
                best[place] = max(
                    best[place], worth * count * (_SATURATION + 1) / (count + damping)
                )
        for place, score in best.items():
            scores[place] += score
    return scores


def _weight(sentence: str, wanted: dict[Word, Forms]) -> float:
    held = stems(sentence)
    found = {
        w: max((forms.get(each, 0) for each in held), default=0) for w, forms in wanted.items()
    }
    pairs = set(pairwise(held))
    together = (min(found[a], found[b]) for a, b in pairwise(wanted) if (a.stem, b.stem) in pairs)
    return sum(found.values()) + sum(together) / 2

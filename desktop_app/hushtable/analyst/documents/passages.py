"""Find the passages that speak of what a question asks: BM25, over stems and their synonyms."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from weakref import WeakKeyDictionary

from hushtable.analyst.linking.words import FILLER, SYNONYMS, Word, is_akin, stems
from hushtable.sources.source import Document

SHORTLIST = 40
# A word that only means the same counts for this much of the word itself.
SYNONYM = 0.7
_SATURATION, _LENGTH_MATTERS = 1.2, 0.5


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
    wanted = {w: _forms(w, indexes.values()) for w in words if w.stem not in FILLER or w.is_content}
    total = sum(len(index.texts) for index in indexes.values())

    def rarity(forms: Iterable[str]) -> float:
        holding = sum(
            len({p for f in forms for p in i.counts.get(f, ())}) for i in indexes.values()
        )
        return math.log(1 + (total - holding + 0.5) / (holding + 0.5))

    worth = {
        word: rarity(forms) / (1 if word.is_content or word.plain.isdigit() else 3)
        for word, forms in wanted.items()
    }
    hits = []
    for document, index in indexes.items():
        scores: dict[int, float] = defaultdict(float)
        usual = sum(index.lengths) / len(index.lengths) or 1
        for word, forms in wanted.items():
            counts: dict[int, float] = defaultdict(float)
            for form, likeness in forms.items():
                for place, count in index.counts.get(form, {}).items():
                    counts[place] += likeness * count
            for place, often in counts.items():
                damping = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * index.lengths[place] / usual
                scores[place] += (
                    worth[word] * often * (_SATURATION + 1) / (often + _SATURATION * damping)
                )
        for place in sorted(scores, key=scores.__getitem__, reverse=True)[:SHORTLIST]:
            text = index.texts[place]
            sentence = max(
                text.splitlines(),
                key=lambda line: _weight(line, wanted, worth) + min(len(line), 80) / 1e3,
            )
            held = set(stems(text))
            found = frozenset(word for word, forms in wanted.items() if held & forms.keys())
            cover = sum(worth[word] for word in found) / sum(worth.values())
            # Words that stand in one sentence say more than the same words apart.
            score = scores[place] + _weight(sentence, wanted, worth)
            hits.append(Hit(document, index.pages[place], text, sentence, score, cover, found))
    return sorted(hits, key=lambda hit: -hit.score)


def _forms(word: Word, indexes: Iterable[_Index]) -> Forms:
    alike = set(SYNONYMS.get(word.stem, ()))
    if len(word.stem) > 4 and word.is_content:
        alike |= {
            o for i in indexes for o in i.counts if o[:5] == word.stem[:5] and is_akin(word.stem, o)
        }
    return dict.fromkeys(alike, SYNONYM) | {word.stem: 1}


def _weight(sentence: str, wanted: dict[Word, Forms], worth: dict[Word, float]) -> float:
    held = stems(sentence)
    weight = sum(
        worth[w] * max((forms.get(s, 0) for s in held), default=0) for w, forms in wanted.items()
    )
    pairs = set(pairwise(held))
    return weight + sum(
        min(worth[a], worth[b]) / 2 for a, b in pairwise(wanted) if (a.stem, b.stem) in pairs
    )

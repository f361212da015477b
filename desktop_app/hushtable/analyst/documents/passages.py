"""Find the passages that speak of what a question asks: BM25, over stems and their synonyms."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

from hushtable.analyst.documents.index import Index, Passage, index_of
from hushtable.analyst.words import Word, stems
from hushtable.sources.source import Document

SHORTLIST = 150
# So many sentences of one passage may be put to the model.
QUOTES = 2
# What a word counts for that only means the same, and one that the documents lack.
SYNONYM = 0.7
UNKNOWN = 0.4
_ASKING = frozenset(
    re.findall(
        r"\w+",
        """what which who whom whose when where why how much many is are
    was were be been do does did has have had will would can could a an the of to in on at for by from
    with and or any there it its we our us i my you your s me tell please about get according say says""",
    )
)
_SATURATION, _LENGTH = 0.7, 0.5


@dataclass(frozen=True)
class Hit:
    """A passage that a search found, and how well it fits.

    `sentence` is the best of the passage; `found` the question's words that the passage has.
    `cover` is their share of all its words, with rare ones counting for more. It is not `told` if
    only its headings have any.
    """

    document: Document
    passage: Passage
    sentence: str
    score: float
    cover: float
    found: frozenset[Word]
    told: bool


Forms = dict[str, float]


def search(words: Iterable[Word], documents: Sequence[Document]) -> list[Hit]:
    """The passages that have a question's words, best first."""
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
    hits: list[Hit] = []
    for document, index in indexes.items():
        scores = _scores(index, wanted.values())
        for place in sorted(scores, key=scores.__getitem__, reverse=True)[:SHORTLIST]:
            passage = index.passages[place]
            held = set(stems(" ".join([*passage.headings, passage.text])))
            found = frozenset(word for word, forms in wanted.items() if held & forms.keys())
            cover = sum(worth[word] for word in found) / whole
            # Words that stand in one sentence say more than the same words apart.
            hits += (
                Hit(document, passage, quote, scores[place] / 2 + weight, cover, found, told)
                for quote, weight, told in _best_quotes(passage, wanted)
            )
    return sorted(hits, key=lambda hit: -hit.score)


def _best_quotes(passage: Passage, wanted: dict[Word, Forms]) -> list[tuple[str, float, bool]]:
    """Each with its weight, and whether that is more than the headings have by themselves."""
    above = " ".join(passage.headings)
    weights = {
        q: _weight(f"{above} {q}", wanted) + _weight(q, wanted) / 100 for q in passage.quotes
    }
    best = sorted(weights, key=lambda quote: (-weights[quote], len(quote)))[:QUOTES]
    least = _weight(above, wanted)
    telling = [(quote, weights[quote], True) for quote in best if weights[quote] > least]
    return telling or [(best[0], least, False)]


def _rarity(form: str, indexes: Sequence[Index]) -> float:
    total = sum(len(index.passages) for index in indexes)
    holding = sum(len(index.counts.get(form, ())) for index in indexes)
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5))


def _forms(word: Word, indexes: Sequence[Index]) -> Forms:
    """The stems in the documents that may stand for a word, and what each is worth."""
    alike = {word.stem}.union(*(group for group in _thesaurus() if word.stem in group))
    if len(word.stem) > 4 and word.is_content:
        start = word.stem[:5]
        alike |= {o for i in indexes for o in i.counts if o[:5] == start and _is_akin(word.stem, o)}
    own = _rarity(word.stem, indexes)
    # A word such as "total" or "most" may be the question's, and not the answer's.
    part = 1 if word.is_content or word.plain.isdigit() else 0.6
    return {
        form: part * (own if form == word.stem else SYNONYM * min(_rarity(form, indexes), own + 1))
        for form in alike
        if any(form in index.counts for index in indexes)
    }


@cache
def _thesaurus() -> list[frozenset[str]]:
    lines = files(__package__).joinpath("thesaurus.txt").read_text("utf-8").splitlines()
    return [frozenset(stems(line)) for line in lines if not line.startswith("#")]


def _is_akin(word: str, other: str) -> bool:
    """Of one root, as generous and generosity are, though their stems differ."""
    shared = len(os.path.commonprefix([word, other]))  # noqa: RUF071 (these are no paths)
    return shared >= max(5, 0.6 * min(len(word), len(other)))


def _scores(index: Index, wanted: Iterable[Forms]) -> dict[int, float]:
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

"""Find the tables that a question is likeliest to be about."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np

from hushtable.analyst.facts.values import find_values
from hushtable.analyst.knowing.view import View
from hushtable.analyst.words import name_stems, split, stems
from hushtable.sources.source import Source

SHORTLIST = 4
# What a word is worth in a table's name and in its description, against a column's name or a cell.
NAMED, DESCRIBED = 1.5, 0.7
# What it is worth to be close in meaning, and to have been asked about last.
MEANING, RECENT = 6.0, 2.0

Embed = Callable[[Sequence[str]], list[list[float]]]


def scores(question: str, views: Sequence[View], notes: Sequence[str]) -> dict[View, float]:
    """How well each table fits the question, by the words that they share.

    A word that few tables have counts for more.
    """
    words = split(question)
    held = {view: _words_of(view, notes) for view in views}
    for found in find_values(question, words, views, loosely=False):
        held[found.view] = dict.fromkeys(stems(found.said), 1.0) | held[found.view]
    said = {word.stem for word in words if word.is_content or word.plain.isdigit()}
    holders = Counter(word for known in held.values() for word in said & known.keys())
    return {
        view: sum(known.get(w, 0) * math.log(1 + len(views) / n) for w, n in holders.items())
        for view, known in held.items()
    }


def shortlist(
    question: str, worth: dict[View, float], recent: Collection[str], embed: Embed
) -> list[View]:
    """The few tables that fit the question best, by words and by meaning.

    `worth` is from `scores`, and `recent` names the sources of the answer before.
    """
    views = list(worth)
    totals = np.array([worth[v] + (RECENT if v.sources[0].name in recent else 0.0) for v in views])
    if vectors := embed([question, *map(_summary, views)]):
        totals += MEANING * (np.array(vectors[1:]) @ vectors[0])
    best = [views[place] for place in np.argsort(-totals, kind="stable")[:SHORTLIST]]
    return [view for view in views if view in best]


def rivals(used: Sequence[Source], columns: Collection[str], worth: dict[View, float]) -> list[str]:
    """Unrelated tables that have the same columns, and that the question fits no worse."""
    own = [view for view in worth if set(view.sources) & set(used)]
    if len(own) != 1 or not columns:
        return []
    return [
        view.name
        for view in worth
        if view not in own
        and worth[view] >= worth[own[0]]
        and {column.name for column in view.own}.issuperset(columns)
        and not (set(view.parents) & set(used) or set(view.sources) & set(own[0].parents))
    ]


def _words_of(view: View, notes: Sequence[str]) -> dict[str, float]:
    source = view.sources[0]
    told = " ".join([source.description, *(note for note in notes if source.name in note)])
    return (
        dict.fromkeys(stems(told), DESCRIBED)
        | {part: 1.0 for column in view.own for part in name_stems(column.name)}
        | {part: NAMED for each in view.sources for part in name_stems(each.name)}
    )


def _summary(view: View) -> str:
    text = f"{view.name}: {', '.join(c.name for c in view.own)}. {view.sources[0].description}"
    return text.replace("_", " ")[:400]

"""Themes that nobody has named: groups of like texts, each named by the model."""

from collections.abc import Generator, Sequence

import numpy as np

from hushtable.texts.likeness import SHARPNESS, Vectors, clustered, embedded, spread
from hushtable.texts.progress import Progress
from hushtable.texts.reader import Reader
from hushtable_methods.cells import MisfitError
from hushtable_methods.texts.labels import TextLabel, text_fingerprint

FEWEST_THEMES, MOST_THEMES = 3, 12
TEXTS_PER_THEME = 4
MAX_CLUSTERED = 1_500
NAMING_TEXTS = 6


def themes_of(
    reader: Reader, texts: Sequence[str], count: int
) -> Generator[Progress, None, dict[str, TextLabel]]:
    """Group texts by meaning, and have the model name each group.

    With a `count` of 0 there are as many as part the texts best. Groups of one name are one.
    """
    if len(texts) < (fewest := TEXTS_PER_THEME * (count or 2)):
        raise MisfitError(f"That takes at least {fewest:,} different texts.")
    if (vectors := (yield from embedded(reader, texts))) is None:
        raise MisfitError("Themes need the embedding model, which comes with a model from Models.")
    yield Progress("Grouping the texts…")
    likeness = vectors @ _centres(vectors[spread(len(texts), MAX_CLUSTERED)], count).T
    groups, chances = likeness.argmax(axis=1), np.exp(likeness * SHARPNESS)
    sureness = chances.max(axis=1) / chances.sum(axis=1)
    labels, named = dict[str, TextLabel](), list[tuple[str, str]]()
    found = np.unique(groups)
    for group in found:
        members = np.flatnonzero(groups == group)
        members = members[np.argsort(-likeness[members, group])]
        # The very nearest say one thing, and would give too narrow a name.
        nearer = members[: max(NAMING_TEXTS, len(members) * 2 // 3)]
        name = reader.name_for(
            [texts[int(each)] for each in nearer[spread(len(nearer), NAMING_TEXTS)]]
        )
        name = next((used for _, used in named if used.casefold() == name.casefold()), name)
        for each in members:
            labels[text_fingerprint(texts[int(each)])] = (
                name,
                "group",
                round(float(sureness[each]), 3),
            )
        named.append((texts[members[0]], name))
        told = f"Named {len(named)} of {len(found)} themes."
        yield Progress(told, len(named) / len(found), tuple(named))
    return labels


def _centres(vectors: Vectors, count: int) -> Vectors:
    from sklearn.metrics import silhouette_score

    if count:
        return clustered(vectors, count, tries=5)[1]
    most = min(MOST_THEMES, len(vectors) // TEXTS_PER_THEME)
    tried = [
        clustered(vectors, each, tries=5) for each in range(min(FEWEST_THEMES, most), most + 1)
    ]
    distances = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(distances, 0)
    scores = [
        silhouette_score(distances, groups, metric="precomputed") if groups.any() else 0
        for groups, _ in tried
    ]
    return tried[int(np.argmax(scores))][1]

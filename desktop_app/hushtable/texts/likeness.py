"""Texts as vectors, and what can be told from those alone."""

import warnings
from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hushtable.texts.progress import Progress
from hushtable.texts.reader import Reader

Vectors = NDArray[np.float32]
EMBEDDED_AT_ONCE = 256
# Turns likeness into the logarithm of odds: a tenth more is about seven times the odds.
SHARPNESS = 20
# Vectors have unit length, so their differences are small and need large weights.
_LOOSENESS = 20


def embedded(
    reader: Reader, texts: Sequence[str], shown: tuple[tuple[str, str], ...] = ()
) -> Generator[Progress, None, Vectors | None]:
    """Turn texts into vectors, and report progress.

    None without an embedding model. The results that are `shown` already stay in sight.
    """
    parts = []
    for start in range(0, len(texts), EMBEDDED_AT_ONCE):
        if start:
            yield Progress("Comparing the texts…", start / len(texts), shown)
        if not (found := reader.model.embed(texts[start : start + EMBEDDED_AT_ONCE], reader.stop)):
            return None
        parts.append(np.array(found, np.float32))
    return np.concatenate(parts) if parts else None


def classifier(
    vectors: Vectors, classes: Sequence[Any], weights: Sequence[float] | None = None
) -> Any:
    """Fit a classifier to labelled vectors. A rare class counts for as much as a common one."""
    from sklearn.linear_model import LogisticRegression

    fitting = LogisticRegression(C=_LOOSENESS, class_weight="balanced", max_iter=500)
    with warnings.catch_warnings(action="ignore"):
        return fitting.fit(vectors, classes, weights)


def clustered(vectors: Vectors, count: int, tries: int = 1) -> tuple[NDArray[np.intp], Vectors]:
    """Each vector's group, and each group's centre. The same vectors always give the same."""
    from sklearn.cluster import KMeans

    # It warns where texts are so alike that there are fewer groups.
    with warnings.catch_warnings(action="ignore"):
        found = KMeans(count, n_init=tries, random_state=0).fit(vectors)
    centres = found.cluster_centers_
    return found.labels_, centres / np.linalg.norm(centres, axis=1, keepdims=True)


def around(vectors: Vectors, names: Vectors) -> Vectors:
    """How like each vector is to the centre of those that gather around each name."""
    nearest = (vectors @ names.T).argmax(axis=1)
    centres = np.array([name + vectors[nearest == n].sum(axis=0) for n, name in enumerate(names)])
    return np.asarray(vectors @ centres.T / np.linalg.norm(centres, axis=1))


def spread(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` places, from all over a list of this length."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)

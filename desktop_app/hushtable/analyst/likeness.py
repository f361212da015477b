"""How like a message is to the example messages of each kind, by embedding."""

import threading
from collections.abc import Iterator
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from hushtable.analyst.prompting import examples
from hushtable_methods.analyses import ANALYSES
from hushtable_methods.steps import STEPS
from hushtable_models.requests import Model

Matrix = NDArray[np.float64]

# Of the kernel ridge regression: how fast likeness falls with distance, and how much is smoothed.
SHARPNESS, SMOOTHING = 1.5, 0.3
_fitted: WeakKeyDictionary[Model, tuple[Matrix, Matrix]] = WeakKeyDictionary()


def likeness(model: Model, message: str, stop: threading.Event) -> dict[str, float]:
    """About 1 for a kind that it surely is, and 0 for others. Empty without an embedding model."""
    if not (asked := model.embed([message], stop)):
        return {}
    kinds = list(dict.fromkeys(kind for kind, _ in _labelled()))
    if model not in _fitted:
        known = np.array(model.embed([text for _, text in _labelled()], stop))
        wanted = np.array([[kind == each for each in kinds] for kind, _ in _labelled()], float)
        weights = np.linalg.solve(_near(known, known) + SMOOTHING * np.eye(len(known)), wanted)
        _fitted[model] = known, weights
    known, weights = _fitted[model]
    return dict(zip(kinds, (_near(np.array(asked), known) @ weights)[0].tolist(), strict=True))


def _near(some: Matrix, others: Matrix) -> Matrix:
    return np.exp(SHARPNESS * (some @ others.T - 1))


@cache
def _labelled() -> list[tuple[str, str]]:
    return [*_listed(), *_declared()]


def _listed() -> Iterator[tuple[str, str]]:
    for section in examples.read("messages.txt").split("\n\n"):
        heading, *messages = section.splitlines()
        yield from ((heading.strip("[]"), message) for message in messages)


def _declared() -> Iterator[tuple[str, str]]:
    yield from ((each.kind, text) for each in ANALYSES.values() for text in each.examples)
    yield from (("change", text) for each in STEPS.values() for text in each.examples)

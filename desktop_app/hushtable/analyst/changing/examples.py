"""The methods' worked examples that are nearest to a request, by embedding."""

import threading
from collections import Counter
from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np

from hushtable.analyst.changing.calls import OFFERED, written
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.words import blanked, stems
from hushtable_methods.declaring import Arguments, Method
from hushtable_models.requests import Model

SHOWN = 4
_BANK = [(method, *example) for method in OFFERED for example in method.examples.items()]
_vectors: WeakKeyDictionary[Model, list[list[float]]] = WeakKeyDictionary()


def nearest(
    request: str, own_words: Collection[str], model: Model, stop: threading.Event
) -> list[Example]:
    """The worked examples nearest to a request, nearest first. None without an embedding model.

    What counts is the kind of work, so `own_words`, the stems of names and values, are blanked.
    """
    if not (asked := model.embed([blanked(request, own_words)], stop)):
        return []
    if model not in _vectors:
        texts = [
            f"{method.group}: {method.title}. {blanked(text, _words_of(method, given))}"
            for method, text, given in _BANK
        ]
        _vectors[model] = model.embed(texts, stop)
    found, taken = [], Counter[str]()
    for place in np.argsort(-(np.array(_vectors[model]) @ asked[0])):
        method, text, arguments = _BANK[place]
        taken[method.name] += 1
        # The nearest may well be of the wrong method, so others must get a place too.
        if taken[method.name] <= (2 if method.name == next(iter(taken)) else 1):
            found.append(Example(text, written(method, arguments)))
    return found[:SHOWN]


def _words_of(method: Method, arguments: Arguments) -> set[str]:
    own = (given for name, given in arguments.items() if not method.parameters[name].choices)
    return set(stems(f"rental {list(own)}"))

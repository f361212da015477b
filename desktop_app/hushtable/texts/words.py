"""Which words are people's names, told from their vectors, so that no list has to hold them all."""

import re
import tomllib
from collections.abc import Generator, Iterable, Sequence
from functools import cache
from importlib.resources import files

from hushtable.texts.likeness import classifier, embedded
from hushtable.texts.progress import Progress
from hushtable.texts.reader import Reader
from hushtable_methods.texts.scrubbing import SPOKEN_WORD

MAX_JUDGED_WORDS = 30_000
# A word that is this likely to be a name goes even in lower case.
SURELY_A_NAME = 0.6
# A word is ordinary below a chance that depends on how it is met: with a capital inside a
# sentence, with one only at the start, or in lower case.
CAPITAL_LIMIT, OPENING_LIMIT, LOWER_CASE_LIMIT = 0.15, 0.25, 0.4
# The chance of a name that is also an everyday word, and of any word without an embedding model.
UNDECIDED = 0.5
_INSIDE_A_SENTENCE = re.compile(rf"(?<=[\w,] ){SPOKEN_WORD.pattern}")


@cache
def _listed() -> dict[str, str]:
    kinds = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return {word: kind for kind, words in kinds.items() for word in words.split()}


def words_in(texts: Iterable[str]) -> list[str]:
    """The words of some texts, each spelling once, in the order in which they come."""
    return list({word: None for text in texts for word in SPOKEN_WORD.findall(text)})


def name_chances(
    reader: Reader | None, words: Iterable[str]
) -> Generator[Progress, None, dict[str, float]]:
    """How likely each word is to be a name, under its lower case. Those not judged are left out."""
    listed, wanted = _listed(), list(dict.fromkeys(word.lower() for word in words))
    settled = {"name": 1.0, "either": UNDECIDED}
    chances = {word: settled.get(listed[word], 0.0) for word in wanted if word in listed}
    new = [word for word in wanted if word not in listed][:MAX_JUDGED_WORDS]
    taught = [word for word, kind in listed.items() if kind != "either"]
    if reader and new and (vectors := (yield from embedded(reader, [*taught, *new]))) is not None:
        fitted = classifier(vectors[: len(taught)], [listed[word] for word in taught])
        kinds = dict(
            zip(fitted.classes_, fitted.predict_proba(vectors[len(taught) :]).T, strict=True)
        )
        # Many a place is also someone's name.
        found = kinds["name"] + kinds["place"] * UNDECIDED
        chances |= dict(zip(new, found.tolist(), strict=True))
    return chances


def sorted_words(texts: Sequence[str], chances: dict[str, float]) -> tuple[list[str], list[str]]:
    """Sort the texts' words into names and ordinary words.

    Any other is a name if it has a capital.
    """
    words = words_in(texts)
    limits = {word.lower(): OPENING_LIMIT for word in words}
    limits |= {word: LOWER_CASE_LIMIT for word in words if word.islower()}
    inside = (word for text in texts for word in _INSIDE_A_SENTENCE.findall(text))
    limits |= {word.lower(): CAPITAL_LIMIT for word in inside if word.istitle()}
    names = [word for word in limits if chances.get(word, 0) >= SURELY_A_NAME and len(word) > 2]
    # Of a word that was not judged, a capital is the only sign.
    signs = {word.lower(): 1.0 for word in words if not word.islower()} | chances
    ordinary = [word for word, limit in limits.items() if signs.get(word, 0) < limit]
    return names, ordinary

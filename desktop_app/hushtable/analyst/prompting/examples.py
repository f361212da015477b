"""The bank of worked examples, and which of them are nearest to a question."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

from hushtable.analyst.linking.asked import cues_in, mark_cues
from hushtable.analyst.linking.numbers import NUMBER
from hushtable.analyst.linking.words import stem

KINDS = {
    "Boat": "label", "Harbour": "group", "Type": "group", "Skipper": "group", "month": "group",
    "Day": "date", "Return": "date", "Hours": "measure", "Fare": "measure", "Crew": "measure",
    "Insured": "flag",
}  # fmt: skip
SAME_FORM = 0.15
# These are written in a style of their own.
_APART = {"named values", "chart"}
_QUOTED = re.compile(r"(?<!\w)'((?:[^'\\]|\\.)+)'")
_MASK = re.compile(r"`(\w+)`")
_FIGURE = re.compile(r"\b\d+\b")
_UNTELLING = {"the", "a", "an", "rental", "our", "we", "s"}


@dataclass(frozen=True)
class Example:
    question: str
    code: str
    form: str
    fixed: bool


@cache
def bank() -> tuple[Example, ...]:
    examples, form = [], ""
    text = files(__package__).joinpath("examples.txt").read_text("utf-8")
    for block in text.strip().split("\n\n")[1:]:
        question, _, code = block.partition("\n")
        if code:
            examples.append(Example(question.removeprefix("* "), code, form, question[0] == "*"))
        else:
            form = question.removeprefix("## ")
    return tuple(examples)


def nearest(question: str, kinds: Mapping[str, str], form: str) -> list[Example]:
    """Nearest first. `question` is as linked, and `kinds` says what its columns are."""
    wanted, (rarity, vectors) = _features(question, kinds), _index()
    mine = _unit({name: weight * rarity[name] for name, weight in wanted.items() if name in rarity})

    def likeness(example: Example) -> float:
        theirs = vectors[example]
        shared = sum(weight * theirs.get(name, 0) for name, weight in mine.items())
        return shared + SAME_FORM * (example.form == form)

    fitting = (e for e in bank() if e.form == form or not {e.form, form} & _APART)
    return sorted(fitting, key=likeness, reverse=True)


def adapted(example: Example, question: str, kinds: Mapping[str, str]) -> str:
    """The example's code with the question's columns, conditions and numbers, in their order."""
    swaps: dict[str, str] = {}
    for pattern in (_QUOTED, _MASK, _FIGURE):
        theirs = list(dict.fromkeys(pattern.findall(example.question)))
        ours = list(dict.fromkeys(pattern.findall(question)))
        for name in theirs:
            alike = [
                own
                for own in ours
                if (kinds.get(own) == "measure") == (KINDS.get(name) == "measure")
            ]
            if alike or ours:
                swaps[name] = (alike or ours)[0]
                ours.remove(swaps[name])
    return re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), example.code)


def _features(question: str, kinds: Mapping[str, str]) -> dict[str, float]:
    """The shape of a question, without the names of its own table."""
    text = _QUOTED.sub(lambda m: f" _{kinds[m[1]]}_ " if m[1] in kinds else m[0], question)
    text = re.sub(r"`(\w+)`", " _mask_ ", text.replace("@", " ").replace("_value", " value"))
    text = re.sub(rf"(?i)\b(?!one\b){NUMBER}\b", " _n_ ", text)
    plain = [stem(w) for w in re.findall(r"[^\W\d]+", text.lower())]
    marked = [stem(w) for w in re.findall(r"[^\W\d]+", mark_cues(text).lower())]
    marked = [word for word in marked if word not in _UNTELLING]
    features = {word: 0.5 for word in plain if word not in _UNTELLING}
    features |= {f"{a} {b}": 0.5 for a, b in pairwise(["^", *marked])}
    features |= {f"cue {cue}": 1.5 for cue in cues_in(text)}
    slots = [
        word for word in re.findall(r"\b_(\w+)_\b", text) if word in {*KINDS.values(), "mask", "n"}
    ]
    for slot, count in Counter(slots).items():
        features |= {f"{slot} {n}": 2.0 for n in range(count)}
    return features | {"slots " + " ".join(s for s in slots if s != "mask"): 1.0}


@cache
def _index() -> tuple[dict[str, float], dict[Example, dict[str, float]]]:
    features = {example: _features(example.question, KINDS) for example in bank()}
    counts = Counter(name for found in features.values() for name in found)
    rarity = {name: math.log(1 + len(features) / (count + 2)) for name, count in counts.items()}
    return rarity, {
        example: _unit({name: weight * rarity[name] for name, weight in found.items()})
        for example, found in features.items()
    }


def _unit(vector: dict[str, float]) -> dict[str, float]:
    length = math.hypot(*vector.values()) or 1
    return {name: weight / length for name, weight in vector.items()}

"""Find the columns by which two tables can be matched, from their names and their values."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from hushtable.analyst.linking.words import name_words, stem
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

SAMPLED_VALUES = 300
MAX_PARENT_VALUES = 500_000
MAX_COLUMNS = 60
MIN_OVERLAP = 0.6
_KEY_WORDS = {"id", "no", "number", "code", "key"}


@dataclass(frozen=True)
class Key:
    """Each row of `child` points by `pointer` at one row of `parent`, which has it as `label`."""

    child: str
    pointer: str
    parent: str
    label: str
    score: float


_found: WeakKeyDictionary[Source, WeakKeyDictionary[Source, Key | None]] = WeakKeyDictionary()


def key_between(first: Source, second: Source) -> Key | None:
    known = _found.setdefault(first, WeakKeyDictionary())
    if second not in known:
        keys = _keys(first, second) + _keys(second, first)
        known[second] = max(keys, key=lambda key: key.score, default=None)
    return known[second]


def _keys(child: Source, parent: Source) -> list[Key]:
    keys = []
    for place, label in enumerate(parent.profile.columns[:MAX_COLUMNS]):
        if not (label.distinct == label.filled > 0 and _can_be_key(label)):
            continue
        labels = set(parent.values(label.name, MAX_PARENT_VALUES))
        for pointer in child.profile.columns[:MAX_COLUMNS]:
            if pointer.type != label.type or not _can_be_key(pointer) or not pointer.filled:
                continue
            sample = child.values(pointer.name, SAMPLED_VALUES)
            overlap = sum(value in labels for value in sample) / len(sample)
            named = _name_evidence(child, pointer, parent, label)
            # Small whole numbers overlap by chance, so they need more than overlap.
            if label.type == "number" and not (named or (label.is_id and place == 0)):
                continue
            if overlap >= (MIN_OVERLAP / 3 if named >= 1 else MIN_OVERLAP) and (
                named or len(sample) > 1
            ):
                reach = min(1, pointer.distinct / label.distinct)
                score = overlap + named + reach / 2 + (place == 0) / 2 + (not pointer.unique) / 4
                keys.append(Key(child.name, pointer.name, parent.name, label.name, score))
    return keys


def _can_be_key(column: Column) -> bool:
    return column.type == "text" or (column.type == "number" and column.whole)


def _name_evidence(child: Source, pointer: Column, parent: Source, label: Column) -> float:
    mine, theirs = ({stem(word) for word in name_words(c.name)} for c in (pointer, label))
    if mine == theirs:
        # Every table has its own "id" and "name".
        return -1 if mine <= {*_KEY_WORDS, "name"} else 1.5
    subjects = (theirs | {stem(word) for word in name_words(parent.name)}) - _KEY_WORDS
    if any(
        a.startswith(b) or b.startswith(a)
        for a in mine - _KEY_WORDS
        for b in subjects
        if min(len(a), len(b)) > 2
    ):
        return 1
    return (
        -1
        if pointer is child.profile.columns[0] and pointer.unique and pointer.type == "number"
        else 0
    )

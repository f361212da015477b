"""Find the columns by which two tables can be matched, from their names and their values."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from hushtable.analyst.taught import Link
from hushtable.analyst.words import name_stems
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

SAMPLED_VALUES = 2_000
MAX_PARENT_VALUES = 500_000
MAX_COLUMNS = 60
MAX_GUESSED_AMONG = 6
MIN_OVERLAP = 0.6
MAX_KEPT_VALUES = 10_000
# The score of a key that the database itself declares: above any that is found.
DECLARED = 5
_KEY_WORDS = {"id", "no", "number", "code", "key", "nr", "num", "ref"}


@dataclass(frozen=True)
class Key:
    """The two columns by which tables are matched.

    Each row of `child` points by `pointer` at one row of `parent`, which has it as `label`. It is a
    `guess` if only small numbers agree, and no name does. It is `untidy` if some values match only
    once letter case and outer spaces are set aside.
    """

    child: str
    pointer: str
    parent: str
    label: str
    score: float
    guess: bool = False
    untidy: bool = False

    def as_matched(self, cells: str) -> str:
        """Code for one side's `cells`, in the form in which they are matched."""
        return f"{cells}.str.strip().str.lower()" if self.untidy else cells


_found: WeakKeyDictionary[Source, WeakKeyDictionary[Source, Key | None]] = WeakKeyDictionary()
_sampled: WeakKeyDictionary[Source, dict[tuple[str, int], set[str]]] = WeakKeyDictionary()


def key_between(first: Source, second: Source) -> Key | None:
    """The likeliest key between two tables, whichever of them is the child."""
    known = _found.setdefault(first, WeakKeyDictionary())
    if second not in known:
        keys = _declared_keys(first, second) + _declared_keys(second, first)
        keys = keys or _found_keys(first, second) + _found_keys(second, first)
        known[second] = max(keys, key=lambda key: key.score, default=None)
    return known[second]


def key_among(first: Source, second: Source, sources: Sized, links: Sequence[Link]) -> Key | None:
    """The key to join two tables by: the one that the person chose, or else the one found.

    Among many `sources` a guess is dropped, since it is then likely to join unrelated tables.
    """
    for child, parent in ((first, second), (second, first)):
        for link in links:
            if (link.child, link.parent) == (child.name, parent.name):
                return chosen_key(link, child, parent)
    key = key_between(first, second)
    return None if key and key.guess and len(sources) > MAX_GUESSED_AMONG else key


def key_to_parent(
    child: Source, parent: Source, sources: Sized, links: Sequence[Link]
) -> Key | None:
    """The key by which `child` points. Of two tables that match row for row, each is the parent."""
    key = key_among(child, parent, sources, links)
    if not key or key.child == child.name:
        return key
    label = parent.profile.column(key.pointer)
    if not (label and label.unique and not label.gaps):
        return None
    return replace(key, child=child.name, pointer=key.label, parent=parent.name, label=key.pointer)


def chosen_key(link: Link, child: Source, parent: Source) -> Key | None:
    """The key that a person's link stands for.

    None if it keeps the tables apart, if a newer file lacks its columns, or if the join would
    repeat rows.
    """
    pointer, label = child.profile.column(link.pointer), parent.profile.column(link.label)
    if not (pointer and label and pointer.type == label.type and label.distinct == label.filled):
        return None
    labels = _values(parent, label.name, MAX_PARENT_VALUES)
    tidy = {value.strip().lower() for value in labels}
    strays = _values(child, pointer.name, SAMPLED_VALUES) - labels
    untidy = len(tidy) == len(labels) and any(value.strip().lower() in tidy for value in strays)
    return Key(child.name, pointer.name, parent.name, label.name, DECLARED, untidy=untidy)


def thing_of(column: Column) -> frozenset[str]:
    """What an identifier's name says that it stands for."""
    return _name_stems(column.name) - _KEY_WORDS


def _declared_keys(child: Source, parent: Source) -> list[Key]:
    key = child.declared_key(parent)
    return [Key(child.name, key.column, parent.name, key.label, DECLARED)] if key else []


@lru_cache(maxsize=256)
def _name_stems(name: str) -> frozenset[str]:
    return frozenset(name_stems(name))


def _values(source: Source, column: str, limit: int) -> set[str]:
    known = _sampled.setdefault(source, {})
    if (column, limit) in known:
        return known[column, limit]
    values = set(source.values(column, limit))
    if len(values) <= MAX_KEPT_VALUES:
        known[column, limit] = values
    return values


def _found_keys(child: Source, parent: Source) -> list[Key]:
    """Every pair of columns by which `child` may point at `parent`, each with its score."""
    keys = []
    for place, label in enumerate(parent.profile.columns[:MAX_COLUMNS]):
        if not (label.distinct == label.filled > 0 and _can_be_key(label)):
            continue
        labels, tidy = set[str](), set[str]()
        for pointer in child.profile.columns[:MAX_COLUMNS]:
            if pointer.type != label.type or not _can_be_key(pointer) or not pointer.filled:
                continue
            named = _name_evidence(child, pointer, parent, label)
            # Small whole numbers overlap by chance, so their names must agree too.
            called = _is_called_a_key(label, parent)
            # Or else it points at most of the ids, as an Approver may, and is nobody else's id.
            reaches_most = 2 * pointer.distinct > label.distinct
            fills = place == 0 and named == 0 and not pointer.is_id and reaches_most
            if label.type == "number" and not (called and (named > 0 or fills)):
                continue
            if not labels:
                labels = _values(parent, label.name, MAX_PARENT_VALUES)
                tidy = {value.strip().lower() for value in labels}
            sample = _values(child, pointer.name, SAMPLED_VALUES)
            loose = {value for value in sample - labels if value.strip().lower() in tidy}
            untidy = bool(loose) and len(tidy) == len(labels)
            matched = len(sample & labels) + (len(loose) if untidy else 0)
            overlap = matched / max(len(sample), 1)
            # Of a large remote table only the first rows are known.
            overlap = overlap if parent.is_whole or named < 1 else 1
            telling = named > 0 or (len(sample) > 1 and (place < 2 or label.is_id))
            if telling and overlap >= _least_overlap(label, named):
                reach = min(1, pointer.distinct / label.distinct)
                # A key tends to be its table's first column, and a pointer to repeat.
                usual = (0.5 if place == 0 else 0) + (0 if pointer.unique else 0.25)
                score = overlap + named + reach / 2 + usual
                akin = named or _name_stems(child.name) & _name_stems(parent.name)
                guess = label.type == "number" and not akin
                keys.append(
                    Key(child.name, pointer.name, parent.name, label.name, score, guess, untidy)
                )
    return keys


def _least_overlap(label: Column, named: float) -> float:
    if label.type == "number":
        return MIN_OVERLAP / 3 if named > 1 else 0.85
    return MIN_OVERLAP / 3 if named >= 1 else MIN_OVERLAP


def _is_called_a_key(label: Column, parent: Source) -> bool:
    """Whether a column's name says that it identifies its table's rows.

    Two tables may each have a Floor or a Size without having anything to do with each other.
    """
    words = _name_stems(label.name)
    return (
        bool(words & (_KEY_WORDS | _name_stems(parent.name)))
        or label.is_year
        or label.name.lower().endswith(("id", "#"))
    )


def _can_be_key(column: Column) -> bool:
    return column.type == "text" or (column.type == "number" and column.whole)


def _name_evidence(child: Source, pointer: Column, parent: Source, label: Column) -> float:
    """How much two columns' names speak for their being a key, from -1 to 1.5."""
    mine, theirs = _name_stems(pointer.name), _name_stems(label.name)
    if mine == theirs:
        # Every table has its own "id" and "name".
        return -1 if mine <= {*_KEY_WORDS, "name"} else 1.5
    # One word of a long name says little: a table of sizes by region is not what a Size points at.
    table = _name_stems(parent.name)
    subjects = (theirs | (table if len(table) < 3 or mine & _KEY_WORDS else set())) - _KEY_WORDS
    if any(
        a.startswith(b) or b.startswith(a)
        for a in mine - _KEY_WORDS
        for b in subjects
        if min(len(a), len(b)) > 2
    ):
        return 1
    is_own_id = pointer is child.profile.columns[0] and pointer.unique and pointer.type == "number"
    return -1 if is_own_id else 0

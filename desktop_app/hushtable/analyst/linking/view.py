"""Bring the tables that a question needs into one frame, `df`: a small model joins badly."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.keys import Key, key_between
from hushtable.analyst.linking.links import Offer, ViewColumn
from hushtable.analyst.linking.periods import Calendar, find_periods
from hushtable.analyst.linking.unsaid import means_money
from hushtable.analyst.linking.values import exact_values
from hushtable.analyst.linking.words import (
    SYNONYMS,
    Places,
    Word,
    name_words,
    places_in,
    stem,
    stems,
)
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

MAX_JOINED = 4
_PEOPLE = SYNONYMS["staff"] | SYNONYMS["client"]
_UNMATCHED = re.compile(r"(?i)\b(never|without|no|not|\w+n['’]t)\b")
_TWO_VERSIONS = re.compile(
    r"(?i)\b(two|both|other|second|between the) (tables?|files?|sheets?|versions?|lists?)\b"
)


@dataclass(frozen=True)
class View:
    """`setup` is the code that makes `df`; `places` are the words that named its tables."""

    tables: tuple[Source, ...]
    columns: tuple[ViewColumn, ...]
    setup: str = ""
    places: Places = frozenset()
    offers: tuple[Offer, ...] = ()

    def column(self, name: str) -> ViewColumn | None:
        return next((column for column in self.columns if column.name == name), None)

    def repeats(self, column: ViewColumn) -> bool:
        """Whether one of its values may stand in several rows."""
        return not column.profile.unique or self.tables[0] not in column.sources

    @property
    def things(self) -> frozenset[str]:
        """What a row may be called: the first table's name, or one of its `row_nouns`."""
        return things_in(self.tables[0].name) | self.row_nouns

    @property
    def row_nouns(self) -> frozenset[str]:
        """From the names of the first table's own ids."""
        return things_in(*(c.name for c in self.tables[0].profile.columns if c.is_id and c.unique))


def things_in(*names: str) -> frozenset[str]:
    own = {stem(word) for name in names for word in name_words(name)}
    people = _PEOPLE | SYNONYMS["film"]
    return frozenset(own | {alike for word in own & people for alike in SYNONYMS[word]})


def is_of_people(source: Source) -> bool:
    return bool(things_in(source.name) & _PEOPLE)


def own_columns(source: Source) -> tuple[ViewColumn, ...]:
    return tuple(ViewColumn(column.name, column, (source,)) for column in source.profile.columns)


def choose_view(question: str, words: Sequence[Word], sources: Sequence[Source]) -> View:
    if len(sources) == 1:
        return View(tuple(sources), own_columns(sources[0]))
    named = {source.name: _named(words, source, sources) for source in sources}
    evidence = {source.name: _evidence(question, words, source, named) for source in sources}
    chosen: list[Source] = []
    covered: dict[int, float] = {}

    def gain(source: Source) -> float:
        return sum(
            max(0, worth - covered.get(place, 0)) for place, worth in evidence[source.name].items()
        )

    while len(chosen) < MAX_JOINED:
        best = max(sources, key=lambda source: (round(gain(source), 2), -sources.index(source)))
        if chosen and gain(best) < 0.5:
            break
        chosen.append(best)
        covered |= {p: max(w, covered.get(p, 0)) for p, w in evidence[best.name].items()}
    if len(chosen) == 1 and re.search(r"(?i)^\W*who\b|\bnever\b", question):
        # Another table has the people's names, and those people who have no row here.
        keys = (key_between(chosen[0], other) for other in sources if other not in chosen)
        parents = {key.parent for key in keys if key and key.child == chosen[0].name}
        chosen += [s for s in sources if s.name in parents and is_of_people(s)][:1]
    if len(chosen) == 1 and _lacks_dealings(question, chosen[0]):
        children = (
            s
            for s in sources
            if s not in chosen and (key := key_between(s, chosen[0])) and key.child == s.name
        )
        chosen += list(children)[:1]
    alike = [source for source in sources if _shape(source) == _shape(chosen[0])]
    if len(alike) > 1:
        if len(alike) == 2 and (both := _TWO_VERSIONS.search(question)):
            return replace(_versions(alike), places=places_in(words, both.span()))
        return _stacked(alike)
    places = frozenset(place for source in chosen for place in named[source.name])
    view = _unmatched(question, words, chosen, sources, evidence)
    if view is None or _narrows(question, words, [s for s in chosen if s not in view.tables]):
        never = view is not None or any(word.plain == "never" for word in words)
        view = _joined(chosen, sources, keep_unmatched=never)
    return replace(view, places=places)


def _names_a_period(question: str) -> bool:
    return bool(find_periods(question, Calendar(dt.date.today()), comparing=False))


def _lacks_dealings(question: str, table: Source) -> bool:
    """A list of customers does not say what they spent, or when."""
    columns = own_columns(table)
    dated = any(
        c.profile.type == "date" and not re.search(r"(?i)birth|born|dob", c.name) for c in columns
    )
    if not dated and "born" not in question and _names_a_period(question):
        return True
    return means_money(question, things_in(table.name)) and not any(
        c.profile.is_measure for c in columns
    )


def _narrows(question: str, words: Sequence[Word], tables: Sequence[Source]) -> bool:
    """Whether only some of their rows are meant, as in "no orders in May"."""
    columns = [column for table in tables for column in own_columns(table)]
    dated = any(column.profile.type == "date" for column in columns)
    periods = dated and _names_a_period(question)
    return bool(periods or exact_values(question, words, columns))


def _shape(source: Source) -> frozenset[str]:
    return frozenset(column.name for column in source.profile.columns)


def _named(words: Sequence[Word], source: Source, sources: Sequence[Source]) -> Places:
    own = set(stems(source.name))
    # "Orders" names `orders` rather than `orders_archive`, where there are both.
    shorter = [set(stems(other.name)) for other in sources if set(stems(other.name)) < own]
    said = {word.stem for word in words}
    if not own <= said:
        own -= {word for name in shorter for word in name}
    return frozenset(
        word.place
        for word in words
        if word.is_content and own & SYNONYMS.get(word.stem, {word.stem})
    )


def _evidence(
    question: str, words: Sequence[Word], source: Source, named: dict[str, Places]
) -> dict[int, float]:
    columns = own_columns(source)
    # A column that is called after another table only points there.
    tables = {place for name, places in named.items() if name != source.name for place in places}
    worth = {
        place: 0.45
        if link.column.profile.is_id
        or (
            place in tables
            and (not link.column.profile.is_measure or stem(link.name.lower()) in _PEOPLE)
        )
        else link.strength
        for link in link_columns(words, columns)
        for place in link.places
    }
    worth |= {
        place: 1.0 for link in exact_values(question, words, columns) for place in link.places
    }
    exact = set(stems(source.name))
    return worth | {
        place: max(worth.get(place, 0), 1.1 if words[place].stem in exact else 0.85)
        for place in named[source.name]
    }


def _stacked(tables: list[Source]) -> View:
    """Files of one shape, such as a file a month, are one table with a column for the file."""
    name = "source" if "source" not in _shape(tables[0]) else "source file"
    counts = tuple((table.name, table.profile.rows) for table in tables)
    label = ViewColumn(
        name, Column(name, "text", sum(n for _, n in counts), 0, len(tables), common=counts)
    )
    columns = (replace(column, sources=tuple(tables)) for column in own_columns(tables[0]))
    frames = ", ".join(f"{table.name!r}: {table.name}" for table in tables)
    return View(
        tuple(tables),
        (*columns, label),
        f"df = pd.concat({{{frames}}}, names=[{name!r}]).reset_index(0).reset_index(drop=True)\n",
    )


def _versions(tables: list[Source]) -> View:
    return View(
        tuple(tables), own_columns(tables[0]), f"df = {tables[0].name}\nother = {tables[1].name}\n"
    )


def _path(
    start: Sequence[Source], goal: Source, sources: Sequence[Source]
) -> list[tuple[Source, Key]]:
    """The best way to `goal`, directly or through one table between."""
    ways = [[(goal, key)] for table in start if (key := key_between(table, goal))]
    for middle in sources:
        if middle is not goal and middle not in start and (onward := key_between(middle, goal)):
            ways += [
                [(middle, key), (goal, onward)]
                for table in start
                if (key := key_between(table, middle))
            ]
    return max(ways, key=lambda way: min(key.score for _, key in way) - 0.8 * len(way), default=[])


def _joined(chosen: list[Source], sources: Sequence[Source], keep_unmatched: bool) -> View:
    # The table that points at the others comes first, so that each of its rows counts once.
    first = max(
        chosen,
        key=lambda a: sum(
            k.child == a.name for b in chosen if b is not a and (k := key_between(a, b))
        ),
    )
    tables, columns, code = [first], list(own_columns(first)), first.name
    for goal in chosen:
        for table, key in [] if goal in tables else _path(tables, goal, sources):
            theirs, (owner, mine) = (
                (key.label, (key.child, key.pointer))
                if key.parent == table.name
                else (key.pointer, (key.parent, key.label))
            )
            left = next(
                (c.name for c in columns if c.sources[0].name == owner and c.profile.name == mine),
                mine,
            )
            taken = {column.name for column in columns}
            added = [column for column in own_columns(table) if not column.name == theirs == left]
            columns += [
                replace(c, name=f"{c.name} of {table.name}") if c.name in taken else c
                for c in added
            ]
            on = f"on={left!r}" if left == theirs else f"left_on={left!r}, right_on={theirs!r}"
            suffixes = (
                f", suffixes=('', ' of {table.name}')"
                if any(c.name in taken for c in added)
                else ""
            )
            how = ", how='left'" if key.parent == table.name else ""
            how = ", how='right'" if how and keep_unmatched else how
            code += f".merge({table.name}, {on}{how}{suffixes})"
            tables.append(table)
    return View(tuple(tables), tuple(columns), f"df = {code}\n")


def _unmatched(
    question: str,
    words: Sequence[Word],
    chosen: list[Source],
    sources: Sequence[Source],
    evidence: dict[str, dict[int, float]],
) -> View | None:
    """ "Customers with no orders" asks for the rows that a join would leave out."""
    negation = _UNMATCHED.search(question)
    if not negation or len(chosen) != 2:
        return None
    first_said = {
        s.name: min((words[p].start for p, w in evidence[s.name].items() if w > 1), default=None)
        for s in chosen
    }
    kept, other = sorted(
        chosen, key=lambda source: (first_said[source.name] is None, first_said[source.name])
    )
    said_at = first_said[other.name]
    way = _path([kept], other, sources)
    if (
        said_at is None
        or not 0 < said_at - negation.start() < 40
        or not way
        or way[0][1].parent != kept.name
    ):
        return None
    key = way[0][1]
    places = frozenset(w.place for w in words if negation.start() <= w.start <= said_at)
    code = f"~df[{key.label!r}].isin({key.child}[{key.pointer!r}])"
    offer = Offer(
        "condition", f"without_{other.name}", code, f"without {other.name}", (key.label,), places
    )
    return View((kept,), own_columns(kept), f"df = {kept.name}\n", offers=(offer,))

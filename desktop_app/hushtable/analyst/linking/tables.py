"""Choose the tables that a question needs, by their names, columns, values and descriptions."""

import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.linking import joins
from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.elapsed import BIRTHS
from hushtable.analyst.linking.keys import key_among
from hushtable.analyst.linking.links import Offer
from hushtable.analyst.linking.numbers import find_numbers
from hushtable.analyst.linking.periods import Calendar, find_periods
from hushtable.analyst.linking.unsaid import means_money
from hushtable.analyst.linking.values import exact_values
from hushtable.analyst.linking.versions import are_copies, reconciled
from hushtable.analyst.linking.view import PEOPLE, View, is_of_people, own_columns, things_in
from hushtable.analyst.linking.words import (
    SYNONYMS,
    Places,
    Word,
    name_words,
    places_in,
    stem,
    stems,
)
from hushtable.sources.source import Source

MAX_CHOSEN = 5
# So many of the likeliest tables are each tried as the start of a set that can be joined.
STARTS = 4
# What a further table must add to be worth its join.
LEAST_GAIN = 0.5
FEW_TABLES = 12
# What it is worth to have a word in its description, dates, and a word that no other table has.
DESCRIBED, DATED, RARE = 0.6, 0.9, 0.4
_UNMATCHED = re.compile(r"(?i)\b(never|without|no|not|\w+n['’]t)\b")
_TWO_VERSIONS = re.compile(
    r"(?i)\b(two|both|other|second|between the) (tables?|files?|sheets?|versions?|lists?)\b"
)


# For a table's name: how well it accounts for each word of the question, by the word's place.
Evidence = dict[str, dict[int, float]]


def choose_view(
    question: str, words: Sequence[Word], sources: Sequence[Source], notes: Sequence[str] = ()
) -> View:
    if len(sources) == 1:
        return View(tuple(sources), own_columns(sources[0]))
    named = {source.name: _named(words, source, sources) for source in sources}
    evidence = {
        s.name: _described(words, s, notes) | _evidence(question, words, s, named) for s in sources
    }
    chosen = _best_set(question, sources, evidence)
    if view := reconciled(question, words, chosen[0], sources):
        return view
    chosen += _implied(question, chosen[0], sources) if len(chosen) == 1 else []
    alike = [source for source in sources if joins.shape_of(source) == joins.shape_of(chosen[0])]
    if len(alike) == 2 and (both := _TWO_VERSIONS.search(question)):
        return replace(joins.side_by_side(alike), places=places_in(words, both.span()))
    # Two versions of a table hold the same rows, which stacking would count twice.
    alike = [other for other in alike if other is chosen[0] or not are_copies(other, chosen[0])]
    if len(alike) > 1:
        return joins.stacked(alike)
    places = frozenset(place for source in chosen for place in named[source.name])
    view = _unmatched(question, words, chosen, sources, evidence)
    if view is None or _narrows(question, words, [s for s in chosen if s not in view.tables]):
        never = view is not None or any(word.plain == "never" for word in words)
        view = joins.joined(chosen, sources, keep_unmatched=never)
    return replace(view, places=places)


def _best_set(question: str, sources: Sequence[Source], evidence: Evidence) -> list[Source]:
    if len(sources) > FEW_TABLES:
        evidence = _among_many(question, sources, evidence)
    people = re.search(r"(?i)\b(people|who)\b", question)
    starts = sorted(
        sources, key=lambda s: (-round(_worth([s], evidence), 2), not (people and is_of_people(s)))
    )
    sets = [_grown(start, sources, evidence) for start in starts[:STARTS]]
    return max(sets, key=lambda found: round(_worth(found, evidence) - LEAST_GAIN * len(found), 2))


def _among_many(question: str, sources: Sequence[Source], evidence: Evidence) -> Evidence:
    """Some table will fit any word by chance. So a word that few tables fit counts for more, and
    so do dates for a question about a period. Where all else is equal, the larger table wins."""
    fitting = Counter(p for found in evidence.values() for p, worth in found.items() if worth > 0.7)
    dated, weighed = _names_a_period(question), {}
    for source in sources:
        found = {
            p: w * (1 + RARE * (w > 0.9) / max(fitting[p], 1))
            for p, w in evidence[source.name].items()
        }
        has_dates = dated and any(column.type == "date" for column in source.profile.columns)
        weighed[source.name] = found | {
            -1: DATED * has_dates + math.log10(source.profile.rows + 1) / 30
        }
    return weighed


def _worth(chosen: Sequence[Source], evidence: Evidence) -> float:
    found = [evidence[source.name] for source in chosen]
    return sum(max(each.get(place, 0) for each in found) for place in set().union(*found))


def _grown(start: Source, sources: Sequence[Source], evidence: Evidence) -> list[Source]:
    """With each further table that accounts for more of the question and can be joined."""
    chosen = [start]
    while len(chosen) < MAX_CHOSEN:
        so_far = _worth(chosen, evidence)
        gains = {s: round(_worth([*chosen, s], evidence) - so_far, 2) for s in sources}
        gaining = sorted((s for s in sources if gains[s] >= LEAST_GAIN), key=lambda s: -gains[s])
        if not (best := next((s for s in gaining if joins.path(chosen, s, sources)), None)):
            break
        chosen.append(best)
    return chosen


def _implied(question: str, table: Source, sources: Sequence[Source]) -> list[Source]:
    """A table that the question needs and does not name."""
    keys = {
        other: key
        for other in sources
        if other is not table and (key := key_among(table, other, sources))
    }
    # Another table has the people's names, and those people who have no row here.
    people = [s for s, key in keys.items() if key.parent == s.name and is_of_people(s)]
    if people and re.search(r"(?i)^\W*who\b|\bnever\b", question):
        return people[:1]
    children = [source for source, key in keys.items() if key.child == source.name]
    return children[:1] if _lacks_dealings(question, table) else []


def _described(words: Sequence[Word], source: Source, notes: Sequence[str]) -> dict[int, float]:
    """By its database's comments, and by notes that open with its name or one of its columns."""
    names = {stems(name) for name in (source.name, *(c.name for c in source.profile.columns))}
    about = [n for n in notes if stems(re.split(r":| (?:is|are|means?|holds?) ", n)[0]) in names]
    told = set(stems(" ".join([source.description, *about])))
    return {word.place: DESCRIBED for word in words if word.is_content and word.stem in told}


def _names_a_period(question: str) -> bool:
    return bool(find_periods(question, Calendar(dt.date.today()), comparing=False))


def _lacks_dealings(question: str, table: Source) -> bool:
    """A list of customers does not say what they spent, or when."""
    columns = own_columns(table)
    dated = any(
        c.profile.type == "date" and not BIRTHS & set(map(stem, name_words(c.name)))
        for c in columns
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
    limited = any(number.test for number in find_numbers(question))
    return bool(periods or limited or exact_values(question, words, columns))


def _named(words: Sequence[Word], source: Source, sources: Sequence[Source]) -> Places:
    # A second file of the same name has a number, which nobody says.
    own = set(stems(re.sub(r"_\d$", "", source.name)))
    # "Orders" names `orders` rather than `orders_archive`, where there are both.
    shorter = [set(stems(other.name)) for other in sources if set(stems(other.name)) < own]
    said = {word.stem for word in words}
    if not own <= said:
        own -= {word for name in shorter for word in name}
    # File names clip their words: inv_2024, supp_list.
    clipped = tuple(part for part in own if 3 <= len(part) <= 4 and "_" in source.name)
    return frozenset(
        word.place
        for word in words
        if word.is_content
        and (own & SYNONYMS.get(word.stem, {word.stem}) or word.plain.startswith(clipped))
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
            and (not link.column.profile.is_measure or stem(link.name.lower()) in PEOPLE)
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


def _unmatched(
    question: str,
    words: Sequence[Word],
    chosen: list[Source],
    sources: Sequence[Source],
    evidence: Evidence,
) -> View | None:
    """ "Customers with no orders" asks for the rows that a join would leave out."""
    negation = _UNMATCHED.search(question)
    if not negation or len(chosen) < 2:
        return None
    first_said = {
        s.name: min((words[p].start for p, w in evidence[s.name].items() if w > 1), default=None)
        for s in chosen
    }
    kept, other, *_ = sorted(
        chosen, key=lambda source: (first_said[source.name] is None, first_said[source.name])
    )
    said_at = first_said[other.name]
    way = joins.path([kept], other, sources)
    if (
        said_at is None
        or not 0 < said_at - negation.start() < 40
        or not way
        or way[0][1].parent != kept.name
    ):
        return None
    key, last_said = way[0][1], max(at for at in first_said.values() if at is not None)
    places = frozenset(w.place for w in words if negation.start() <= w.start <= last_said)
    code = f"~df[{key.label!r}].isin({key.child}[{key.pointer!r}])"
    offer = Offer(
        "condition", f"without_{other.name}", code, f"without {other.name}", (key.label,), places
    )
    return View(
        (kept,), own_columns(kept), f"df = {kept.name}\n", offers=(offer,), consulted=(way[0][0],)
    )

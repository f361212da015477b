"""Choose the tables that a question needs, and how to make one frame of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.linking import joins
from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.elapsed import BIRTHS
from hushtable.analyst.linking.evidence import (
    FEW_TABLES,
    Evidence,
    evidence_for,
    naming,
    periods_in,
    weighed,
    worth_of,
)
from hushtable.analyst.linking.keys import key_among
from hushtable.analyst.linking.links import Offer
from hushtable.analyst.linking.numbers import find_numbers
from hushtable.analyst.linking.unsaid import means_money
from hushtable.analyst.linking.values import exact_values
from hushtable.analyst.linking.versions import are_copies, reconciled
from hushtable.analyst.linking.view import View, is_of_people, own_columns, things_in
from hushtable.analyst.linking.words import (
    Word,
    name_words,
    places_in,
    stem,
)
from hushtable.charts.spec import is_time
from hushtable.sources.source import Source

MAX_CHOSEN = 5
# So many of the likeliest tables are each tried as the start of a set that can be joined.
STARTS = 4
# What a further table must add to be worth its join.
LEAST_GAIN = 0.5
# A table that is worth within this of the best may as well be meant.
RIVAL = 0.09
# What it is worth to have been asked about last: enough to settle a tie, and no more.
RECENT = 0.19
_UNMATCHED = re.compile(r"(?i)\b(never|without|no|not|\w+n['’]t)\b")
_TWO_VERSIONS = re.compile(
    r"(?i)\b(two|both|other|second|between the) (tables?|files?|sheets?|versions?|lists?)\b"
)


def choose_view(
    question: str,
    words: Sequence[Word],
    sources: Sequence[Source],
    notes: Sequence[str] = (),
    recent: Sequence[Source] = (),
) -> View:
    """`recent` are the tables of the answer before."""
    if len(sources) == 1:
        return View(tuple(sources), own_columns(sources[0]))
    if _TWO_VERSIONS.search(question) and len(sources) > FEW_TABLES:
        shapes = Counter(map(joins.shape_of, sources))
        sources = [source for source in sources if shapes[joins.shape_of(source)] == 2] or sources
    evidence = evidence_for(question, words, sources, notes)
    chosen, rivals = _best_set(question, weighed(question, words, evidence), recent)
    view = _view_of(question, words, chosen, evidence)
    others = (s for s in rivals if s not in view.sources and not key_among(s, chosen[0], sources))
    return replace(view, rivals=tuple(others))


def _best_set(
    question: str, evidence: Evidence, recent: Sequence[Source]
) -> tuple[list[Source], list[Source]]:
    """And the tables that would do as well."""
    people = re.search(r"(?i)\b(people|who)\b", question)

    def worth(found: Sequence[Source]) -> float:
        known = RECENT * all(source in recent for source in found)
        return round(worth_of(found, evidence) - LEAST_GAIN * len(found) + known, 2)

    starts = sorted(evidence, key=lambda s: (-worth([s]), not (people and is_of_people(s))))
    sets = [_grown(start, list(evidence), evidence) for start in starts[:STARTS]]
    best = max(sets, key=worth)
    close = (found for found in sets if worth(found) >= worth(best) - RIVAL)
    return best, [found[0] for found in close if not set(found) & set(best)]


def _view_of(
    question: str, words: Sequence[Word], chosen: list[Source], evidence: Evidence
) -> View:
    sources = list(evidence)
    if view := reconciled(question, words, chosen[0], sources):
        return view
    chosen = chosen + _implied(question, words, chosen[0], sources) if len(chosen) == 1 else chosen
    alike = [source for source in sources if joins.shape_of(source) == joins.shape_of(chosen[0])]
    if len(alike) == 2 and (both := _TWO_VERSIONS.search(question)):
        return replace(joins.side_by_side(alike), places=places_in(words, both.span()))
    # Two versions of a table hold the same rows, which stacking would count twice.
    alike = [other for other in alike if other is chosen[0] or not are_copies(other, chosen[0])]
    if len(alike) > 1:
        return joins.stacked(alike)
    places = frozenset(place for source in chosen for place in naming(words, source, sources))
    view = _unmatched(question, words, chosen, sources, evidence)
    if view is None or _narrows(question, words, [s for s in chosen if s not in view.tables]):
        never = view is not None or any(word.plain == "never" for word in words)
        view = joins.joined(chosen, sources, keep_unmatched=never)
    return replace(view, places=places)


def _grown(start: Source, sources: Sequence[Source], evidence: Evidence) -> list[Source]:
    """With each further table that accounts for more of the question and can be joined."""
    chosen = [start]
    while len(chosen) < MAX_CHOSEN:
        so_far = worth_of(chosen, evidence)
        gains = {s: round(worth_of([*chosen, s], evidence) - so_far, 2) for s in sources}
        gaining = sorted((s for s in sources if gains[s] >= LEAST_GAIN), key=lambda s: -gains[s])
        if not (best := next((s for s in gaining if joins.path(chosen, s, sources)), None)):
            break
        chosen.append(best)
    return chosen


def _implied(
    question: str, words: Sequence[Word], table: Source, sources: Sequence[Source]
) -> list[Source]:
    """A table that the question needs and does not name."""
    keys = {
        other: key
        for other in sources
        if other is not table and (key := key_among(table, other, sources))
    }
    # Another table has the people's names, and those people who have no row here.
    people = [s for s, key in keys.items() if key.parent == s.name and is_of_people(s)]
    links = link_columns(words, own_columns(table))
    has_names = any(
        n.strength == 1 and n.column.profile.type == "text" and min(n.places) < 6 for n in links
    )
    if people and re.search(r"(?i)\bnever\b" + r"|^\W*who\b" * (not has_names), question):
        return people[:1]
    children = [source for source, key in keys.items() if key.child == source.name]
    return children[:1] if _lacks_dealings(question, table) else []


def _lacks_dealings(question: str, table: Source) -> bool:
    """A list of customers does not say what they spent, or when."""
    columns = own_columns(table)
    dated = any(
        is_time(c.profile) and not BIRTHS & set(map(stem, name_words(c.name))) for c in columns
    )
    if not dated and "born" not in question and periods_in(question):
        return True
    return means_money(question, things_in(table.name)) and not any(
        c.profile.is_measure for c in columns
    )


def _narrows(question: str, words: Sequence[Word], tables: Sequence[Source]) -> bool:
    """Whether only some of their rows are meant, as in "no orders in May"."""
    columns = [column for table in tables for column in own_columns(table)]
    dated = any(column.profile.type == "date" for column in columns)
    periods = dated and periods_in(question)
    limited = any(number.test for number in find_numbers(question))
    return bool(periods or limited or exact_values(question, words, columns))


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
        s.name: min((words[p].start for p, w in evidence[s].items() if w > 1), default=None)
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

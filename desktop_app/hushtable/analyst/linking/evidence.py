"""How well each open table accounts for a question: by its name, columns, values and description."""

import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Sequence

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.period_ranges import find_periods
from hushtable.analyst.linking.periods import Calendar, Period
from hushtable.analyst.linking.values import exact_values
from hushtable.analyst.linking.view import PEOPLE, own_columns
from hushtable.analyst.linking.words import SYNONYMS, Places, Word, places_in, stem, stems
from hushtable.sources.source import Source

FEW_TABLES = 12
# What a word is worth that stands in a table's name, in its description, or in a column of ids.
NAMED, DESCRIBED, POINTED_AT = 1.1, 0.6, 0.45
# Among many tables: the worth of dates (twice that if they reach the period), of a word that no other table has, and of a mere turn of
# phrase, such as "total" or "cheapest".
DATED, RARE, PHRASING = 0.5, 0.4, 0.45
# The place of what a table is worth whatever the words.
_ANYWHERE = -1

# For each table: how well it accounts for each word of the question, by the word's place.
Evidence = dict[Source, dict[int, float]]


def evidence_for(
    question: str, words: Sequence[Word], sources: Sequence[Source], notes: Sequence[str]
) -> Evidence:
    named = {source: naming(words, source, sources) for source in sources}
    phrasing = _phrasing(question, words) if len(sources) > FEW_TABLES else frozenset()
    return {
        source: _described(words, source, notes) | _linked(question, words, source, named, phrasing)
        for source in sources
    }


def weighed(question: str, words: Sequence[Word], evidence: Evidence) -> Evidence:
    """Of many tables, some will fit any word by chance. Where all else is equal, the larger wins."""
    if len(evidence) <= FEW_TABLES:
        return evidence
    fitting = Counter(p for found in evidence.values() for p, worth in found.items() if worth > 0.7)
    when = frozenset().union(*(places_in(words, period.span) for period in periods_in(question)))
    years = {source: _years(source) for source in evidence}
    said = {int(w.plain) for w in words if w.place in when and re.fullmatch(r"\d{4}", w.plain)}
    # A period without a year is likelier to be a recent one.
    meant = said or {max((year for span in years.values() for year in span[-1:]), default=0)}
    result = {}
    for source, found in evidence.items():
        # A table without dates may still have the name of a month in its cells.
        timely = any(year in years[source] for year in meant) + bool(
            years[source] or when & found.keys()
        )
        result[source] = {
            place: worth * (1 + RARE * (worth > 0.9) / max(fitting[place], 1))
            for place, worth in found.items()
            if place not in when
        } | {_ANYWHERE: DATED * timely * bool(when) + math.log10(source.profile.rows + 1) / 30}
    return result


def _phrasing(question: str, words: Sequence[Word]) -> Places:
    sorting = re.search(r"(?i)(cending|ical|reverse|\bin) order\b", question)
    turns = frozenset(word.place for word in words if not word.is_content or cues_in(word.plain))
    return turns | places_in(words, sorting.span()) if sorting else turns


def _years(source: Source) -> range:
    dates = [column for column in source.profile.columns if column.type == "date" and column.low]
    ends = [int(str(end)[:4]) for column in dates for end in (column.low, column.high)]
    return range(min(ends, default=0), max(ends, default=-1) + 1)


def worth_of(chosen: Sequence[Source], evidence: Evidence) -> float:
    found = [evidence[source] for source in chosen]
    return sum(max(each.get(place, 0) for each in found) for place in set().union(*found))


def periods_in(question: str) -> list[Period]:
    return find_periods(question, Calendar(dt.date.today()), comparing=False)


def naming(words: Sequence[Word], source: Source, sources: Sequence[Source]) -> Places:
    """The words that call it by its name."""
    # A second file of the same name has a number, which nobody says.
    own = set(stems(re.sub(r"_\d$", "", source.name)))
    # "Orders" names `orders` rather than `orders_archive`, where there are both.
    shorter = [set(stems(other.name)) for other in sources if set(stems(other.name)) < own]
    if not own <= {word.stem for word in words}:
        own -= {word for name in shorter for word in name}
        own -= {stem(c.name.lower()) for c in source.profile.columns if shorter}
    # File names clip their words: inv_2024, supp_list.
    clipped = tuple(part for part in own if 3 <= len(part) <= 4 and "_" in source.name)
    return frozenset(
        word.place
        for word in words
        if (own == {word.stem} and word.plain.endswith("s"))
        or (
            word.is_content
            and (
                own & SYNONYMS.get(word.stem, {word.stem})
                or word.plain.startswith(clipped)
                or _is_its_verb(word, own)
            )
        )
    )


def _is_its_verb(word: Word, name: set[str]) -> bool:
    """To be admitted is to have a row in `admissions`."""
    done = word.plain.endswith("ed") and len(word.stem) > 4 and len(name) == 1
    return done and any(part.startswith(word.stem[:-1]) for part in name)


def _described(words: Sequence[Word], source: Source, notes: Sequence[str]) -> dict[int, float]:
    """By its database's comments, and by notes that open with its name or one of its columns."""
    names = {stems(name) for name in (source.name, *(c.name for c in source.profile.columns))}
    about = [n for n in notes if stems(re.split(r":| (?:is|are|means?|holds?) ", n)[0]) in names]
    told = set(stems(" ".join([source.description, *about])))
    return {word.place: DESCRIBED for word in words if word.is_content and word.stem in told}


def _linked(
    question: str,
    words: Sequence[Word],
    source: Source,
    named: dict[Source, Places],
    phrasing: Places,
) -> dict[int, float]:
    columns = own_columns(source)
    # A column that is called after another table only points there.
    tables = {place for other, places in named.items() if other is not source for place in places}
    worth = {
        place: POINTED_AT
        if link.column.profile.is_id
        or (
            place in tables
            and (not link.column.profile.is_measure or stem(link.name.lower()) in PEOPLE)
        )
        else link.strength * (PHRASING if place in phrasing else 1)
        for link in link_columns(words, columns)
        for place in link.places
    }
    worth |= {
        place: 1.0 for link in exact_values(question, words, columns) for place in link.places
    }
    exact = set(stems(source.name))
    return worth | {
        place: max(
            worth.get(place, 0),
            NAMED if words[place].stem in exact or _is_its_verb(words[place], exact) else 0.85,
        )
        for place in named[source]
        if place not in phrasing or not words[place].is_content
    }

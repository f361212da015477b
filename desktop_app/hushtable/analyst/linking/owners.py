"""Whose name, whose id? Among joined tables, a column belongs to the table that is named beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.links import ColumnLink, ViewColumn
from hushtable.analyst.linking.view import View
from hushtable.analyst.linking.words import Places, Word, name_words, stem, stems
from hushtable.sources.source import Source

MAX_LISTED_WORDS = 8
# Most tables have one of each, so these words alone say nothing of which is meant.
_COMMON = frozenset(stems("id ids name code description"))
_BETWEEN = re.compile(
    r"(?i)( of (the |all |each )?\w+)?\s*(,|,? and|,? as well as)\s+((the|their|its|each) )*(\w+['’]?s? )?"
)
_ASKING = re.compile(r"(?i)\b(what|list|show|give|find|return|tell|get|provide)\b[^.?]{0,28}$")
_WORKED_OUT = {"mean", "median", "sum", "count", "high", "low", "corr", "difference", "fraction"}


def owned(
    words: Sequence[Word], links: Sequence[ColumnLink], view: View, taken: Places
) -> list[ColumnLink]:
    """`taken` are the words that conditions have used."""
    named = {w.place: table for w in words for table in _tables_called(w, words, view)}
    kept = [link for link in links if not _only_names_a_table(link, words, named, view)]
    for word in (word for word in words if word.place not in taken and word.place not in named):
        link = next((each for each in kept if word.place in each.places), None)
        telling = [
            p for p in (link.places if link else ()) if p not in named and words[p].is_content
        ]
        if set(telling) - {word.place} or not (link or word.stem in _COMMON):
            continue
        if link and link.strength == 1 and len(link.places) > 1:
            continue
        table = _owner(word, words, named)
        column = table and _column_of(table, word, view)
        if column and not any(
            n.column == column and not n.places <= named.keys() for n in kept if n is not link
        ):
            kept = [each for each in kept if each is not link and each.column != column]
            kept.append(ColumnLink(column, frozenset({word.place}), 1))
    return sorted(kept, key=lambda link: min(link.places))


def _tables_called(word: Word, words: Sequence[Word], view: View) -> list[Source]:
    said = {each.stem for each in words}
    fitting = [t for t in view.tables if word.stem in stems(t.name) and set(stems(t.name)) <= said]
    return sorted(fitting, key=lambda table: len(stems(table.name)))[:1]


def _only_names_a_table(
    link: ColumnLink, words: Sequence[Word], named: dict[int, Source], view: View
) -> bool:
    """ "The most repairs" counts a table's rows, and means no Date of Repair."""
    only = all(place in named or not words[place].is_content for place in link.places)
    profile = link.column.profile
    labels = profile.is_id or profile.is_measure or name_words(profile.name)[-1:] == ["name"]
    return bool(
        view.tables[1:] and link.places & named.keys() and only and link.strength < 1 and not labels
    )


def _owner(word: Word, words: Sequence[Word], named: dict[int, Source]) -> Source | None:
    before = word.place - 1 - (word.place > 0 and words[word.place - 1].plain == "s")
    if before in named:
        return named[before]
    for later in words[word.place + 1 :]:
        if later.plain in ("of", "for", "from"):
            near = (named[p] for p in range(later.place + 1, later.place + 4) if p in named)
            if table := next(near, None):
                return table
        if later.place in named or later.place > word.place + MAX_LISTED_WORDS:
            break
    return None


def _column_of(table: Source, word: Word, view: View) -> ViewColumn | None:
    own = set(stems(table.name))
    said = "id" if word.plain == "ids" else word.stem
    for column in table.profile.columns:
        parts = [stem(part) for part in name_words(column.name)]
        rest = [part for part in parts if part != "of" and not any(o.startswith(part) for o in own)]
        if rest == [said]:
            # The column that two tables were matched on is there once, as the first table's.
            twins = [c for c in view.columns if c.profile.name == column.name]
            return next((c for c in twins if table in c.sources), next(iter(twins), None))
    return None


def listed_of(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink]
) -> list[ColumnLink]:
    """Columns that are asked for together: "the name, town and phone of ..."."""
    placed = sorted(
        (m for n in links if n.strong for m in _mentions(n)), key=lambda n: min(n.places)
    )
    runs = [placed[:1]]
    for first, second in pairwise(placed):
        gap = question[words[max(first.places)].end : words[min(second.places)].start]
        if _BETWEEN.fullmatch(gap) and not cues_in(gap) & _WORKED_OUT:
            runs[-1].append(second)
        else:
            runs.append([second])
    for run in (run for run in runs if len({n.name for n in run}) > 1):
        asking = _ASKING.search(question[: words[min(run[0].places)].start])
        if asking and not (
            cues_in(asking[0]) & _WORKED_OUT
            or re.search(r"\b(by|per|between|of|with)\b", asking[0])
        ):
            return list({n.name: n for m in run for n in links if n.name == m.name}.values())
    return []


def _mentions(link: ColumnLink) -> list[ColumnLink]:
    """In "Which tenant pays most? Give the tenant id and name" the id is listed the second time."""
    runs: list[list[int]] = []
    for place in sorted(link.places):
        if not runs or place - runs[-1][-1] > 3:
            runs.append([])
        runs[-1].append(place)
    return [replace(link, places=frozenset(run)) for run in runs]

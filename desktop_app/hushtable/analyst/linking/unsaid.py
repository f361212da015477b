"""Columns that people mean without naming them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hushtable.analyst.linking.columns import main_money_column
from hushtable.analyst.linking.links import STRONG, ColumnLink, ViewColumn
from hushtable.analyst.linking.words import MONEY, SYNONYMS, Word, stems
from hushtable.charts.spec import is_time

_WHEN = re.compile(r"(?i)^\W*when\b|\b(most recent(ly)?|latest|earliest|newest|oldest)\b")
_LATEST = re.compile(
    r"(?i)\b(most recent(ly)?|latest|earliest|newest)\b(?! (day|week|month|quarter|year))"
)
_HOW_LONG = re.compile(r"(?i)\bhow long\b|\b(most|least|much) time\b")
_DURATION = re.compile(r"(?i)duration|length|minutes|\bmins?\b|^hours\b|time (taken|spent)")
_SOLD = re.compile(r"(?i)\bhow many (.+?) (did|do|have|has|were|was)\b.*\b(sell|sold)\b")
_QUANTITY = re.compile(r"(?i)quantity|qty|units")
_PAYS = r"(?:g[ia]ve[sn]?|rais\w+|donat\w+|invoiced?|bill(?:ed)?|owe[sd]?|paid|pays?|ma[kd]es?|br\w+ in)"
_HOW_MUCH = re.compile(
    rf"(?i)\bhow much\b|\bby what percent|\b{_PAYS}( us)? (the (most|least)(?! \w+s\b)|(more than|less than|over) \W?\d[\d,.]*(?! ?\w+s\b|\d))"
)
_SIZED = re.compile(
    r"(?i)\b(?:(average|median|typical)|biggest|largest|smallest)(?: single)? (\w+)"
)


def means_money(question: str, things: frozenset[str]) -> bool:
    """The average order and the biggest customer are measured in money."""
    sized = _SIZED.search(question)
    nouns = things if sized and sized[1] else things | SYNONYMS["client"]
    counts = re.search(r"(?i)\b(number of|count|how many)\b", question)
    return bool(
        _HOW_MUCH.search(question) or (sized and not counts and nouns & set(stems(sized[2])))
    )


def with_unsaid(
    question: str,
    words: Sequence[Word],
    links: list[ColumnLink],
    columns: Sequence[ViewColumn],
    things: frozenset[str],
) -> list[ColumnLink]:
    measures = [link for link in links if link.column.profile.is_measure]
    if not measures:
        meant = list(_meant(question, links, columns, things))[:1]
        return links + [ColumnLink(column, frozenset(), STRONG - 0.1) for column in meant]
    linked = {place for link in links for place in link.places}
    oldest = any(word.plain == "oldest" and word.place not in linked for word in words)
    if (oldest or _LATEST.search(question)) and not any(is_time(n.column.profile) for n in links):
        dates = [column for column in columns if column.profile.type == "date"]
        links = links + [ColumnLink(column, frozenset(), STRONG) for column in dates[:1]]
    # The figure that outshone "revenue" may have turned out to be a condition.
    money, named = main_money_column(columns), any(link.strong for link in measures)
    return [
        replace(link, strength=STRONG)
        if link.column == money and not named and any(words[p].plain in MONEY for p in link.places)
        else link
        for link in links
    ]


def _meant(
    question: str,
    links: Sequence[ColumnLink],
    columns: Sequence[ViewColumn],
    things: frozenset[str],
) -> Iterator[ViewColumn]:
    measures = [column for column in columns if column.profile.is_measure]
    if _WHEN.search(question) and all(link.column.profile.type != "date" for link in links):
        yield from (column for column in columns if column.profile.type == "date")
    if _HOW_LONG.search(question):
        yield from (column for column in measures if _DURATION.search(column.name))
    sold = _SOLD.search(question)
    if sold and not links and not things & set(stems(sold[1])) and "times" not in sold[1]:
        yield from (column for column in measures if _QUANTITY.search(column.name))
    if means_money(question, things) and (money := main_money_column(columns)):
        yield money

"""Columns that a question speaks of and a table only implies, written out as ready lines."""

import re
from collections.abc import Iterator, Sequence

from hushtable.analyst.linking import words as lexicon
from hushtable.analyst.linking.columns import main_money_column
from hushtable.analyst.linking.links import ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.words import ABBREVIATIONS, Word, name_words, places_in, stem

_ASKS_FOR = r"(?:by|per|each|every|which|what|\w+est|best|worst|top|average|across|(?:in|on) how many|many (?:different|distinct|unique)|how many(?= (?:months|weeks|quarters) (?:had|have|were|was|did)))\s+(?:calendar\s+)?"
_DATE_PARTS = {
    "weekday": (r"days? of (?:the )?week|weekday", "dt.day_name()"),
    "hour": (rf"(?<=\b){_ASKS_FOR}(hour)|hourly|time of day", "dt.hour"),
    "month": (rf"{_ASKS_FOR}(months?)|monthly", "dt.to_period('M')"),
    "quarter": (rf"{_ASKS_FOR}(quarters?)|quarterly", "dt.to_period('Q')"),
    "year": (rf"{_ASKS_FOR}(years?)|yearly|annually", "dt.year"),
    "week": (rf"{_ASKS_FOR}(weeks?)|weekly", "dt.to_period('W')"),
    "day": (
        rf"{_ASKS_FOR}(day|(?<=many )days|(?<=different )days|(?<=distinct )days)|daily",
        "dt.normalize()",
    ),
}
_MONEY_IN = r"(?i)\b(c[ao]mes?|coming|brought|bring|took|take) in\b|\b(pay|pays|paid) us\b|\bmoney in\b|\b(payments?|transactions?) (\w+ )?(we|i) (received?|g[eo]t)\b"
_MONEY_OUT = r"(?i)\b(went|go|goes|gone|going|paid|pay) out\b|\bmoney out\b|\bpayments?(?=.*\b(we|i) ma[dk]e\b)"
_NET = r"(?i)\bnet( (cash ?flow|change|movement|total|amount|result))?\b|\bcash ?flow\b|\b(income|money in) (minus|less) (money )?\w+"
_SERIES = re.compile(
    r"(?i)\b([^\W\d]+?)s?\s*(\d+)\s*(?:to|through|thru|-|–|and)\s*(?:\1s?\s*)?(\d+)\b"
)


def date_parts(
    question: str,
    words: Sequence[Word],
    links: Sequence[ColumnLink],
    columns: Sequence[ViewColumn],
    taken: frozenset[int],
) -> Iterator[Offer]:
    dates = [link.column for link in links if link.column.profile.type == "date" and link.strong]
    dates += sorted(
        (c for c in columns if c.profile.type == "date"), key=lambda c: c.profile.gaps > 0
    )
    # A table's own Month column, or Monthly Income, is meant before anything made from a date.
    taken |= {
        p
        for link in links
        if link.strong and link.column.profile.type != "date" and link.strength > 0.85
        for p in link.places
    }
    for name, (pattern, part) in _DATE_PARTS.items() if dates else ():
        for found in re.finditer(rf"(?i)\b(?:{pattern})\b", question):
            places = places_in(words, found.span(1) if found.lastindex else found.span())
            if not places & taken:
                taken |= places
                name = (
                    name
                    if all(column.name != name for column in columns)
                    else f"{name} of {dates[0].name}"
                )
                yield Offer(
                    "column",
                    name,
                    f"df[{dates[0].name!r}].{part}",
                    name,
                    (dates[0].name,),
                    places,
                    required=not found[0].lower().endswith("ly"),
                )
                break


def hours_of(
    words: Sequence[Word],
    links: Sequence[ColumnLink],
    columns: Sequence[ViewColumn],
    taken: frozenset[int],
) -> Iterator[Offer]:
    """Asked for in hours, of a table that keeps minutes."""
    taken |= {place for link in links if link.strong for place in link.places}
    places = frozenset(w.place for w in words if w.plain == "hours" and w.place not in taken)
    for column in columns if places else ():
        parts = name_words(column.name)
        if column.profile.is_measure and (
            {"mins", "minutes"} & set(parts) or parts[-1:] == ["min"]
        ):
            yield Offer(
                "column", "hours", f"df[{column.name!r}] / 60", "hours", (column.name,), places
            )
            return


def money_flows(
    question: str, words: Sequence[Word], columns: Sequence[ViewColumn], free: frozenset[int]
) -> Iterator[Offer]:
    """In a ledger one column holds both directions, and people speak of each as a positive sum."""
    column = main_money_column(columns)
    if not (
        column
        and isinstance(column.profile.low, int | float)
        and isinstance(column.profile.high, int | float)
    ):
        return
    names = {stem(ABBREVIATIONS.get(word, word)) for word in name_words(column.name)}
    if not (column.profile.low < 0 and names & {stem("amount"), stem("value")}):
        return
    cells = f"df[{column.name!r}]"
    if net := re.search(_NET, question):
        places = places_in(words, net.span())
        yield Offer("column", "net amount", cells, "net amount", (column.name,), places)
        return
    inward = frozenset(
        p for found in re.finditer(_MONEY_IN, question) for p in places_in(words, found.span())
    )
    outward = frozenset(
        p for found in re.finditer(_MONEY_OUT, question) for p in places_in(words, found.span())
    )
    inward |= {w.place for w in words if w.stem in lexicon.MONEY_IN and w.place in free}
    outward |= {w.place for w in words if w.stem in lexicon.MONEY_OUT and w.place in free - inward}
    money = {w.place for w in words if w.plain == "money" and w.place in free}
    inward, outward = (inward | money, outward) if inward else (inward, outward and outward | money)
    if inward:
        yield Offer(
            "column", "money in", f"{cells}.where({cells} > 0)", "money in", (column.name,), inward
        )
    if outward:
        yield Offer(
            "column",
            "money out",
            f"-{cells}.where({cells} < 0)",
            "money out",
            (column.name,),
            outward,
        )


def column_runs(
    question: str, words: Sequence[Word], columns: Sequence[ViewColumn]
) -> Iterator[Offer]:
    """ "Weeks 10 to 13" of a table that has a column for each week."""
    for found in _SERIES.finditer(question):
        unit, first, last = stem(found[1].lower()), int(found[2]), int(found[3])
        names = []
        for column in columns:
            *parts, number = name_words(column.name) or [""]
            in_series = (
                unit in (stem(ABBREVIATIONS.get(part, part)) for part in parts) and number.isdigit()
            )
            ends_only = " and " in found[0] and "between" not in question.lower()
            if (
                in_series
                and column.profile.type == "number"
                and (int(number) in (first, last) if ends_only else first <= int(number) <= last)
            ):
                names.append(column.name)
        if len(names) > 1:
            related = {stem(part) for part in name_words(names[0])}
            places = places_in(words, found.span()) | {w.place for w in words if w.stem in related}
            yield Offer(
                "column", found[0], f"df[{names!r}].sum(axis=1)", found[0], tuple(names), places
            )

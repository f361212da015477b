"""Conditions on numbers, such as "at least 90 points" or "first class", as ready lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hushtable.analyst.linking.asked import cues_in, is_yes_or_no
from hushtable.analyst.linking.bounds import find_bounds, years_in
from hushtable.analyst.linking.columns import main_money_column
from hushtable.analyst.linking.links import ColumnLink, Offer
from hushtable.analyst.linking.numbers import RANGE
from hushtable.analyst.linking.view import View, is_of_people
from hushtable.analyst.linking.words import DRAWING, Word, identifier, places_in
from hushtable.charts.spec import FEW_STEPS, is_time

_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_FILLING = {"of", "is", "are", "was", "were"}
_TANGLED = re.compile(
    r"(?i)@|\b(or|not|no|in total|on average)\b(?! (more|less|over|under|above|below))"
)
_UP_TO_WORTH = _FILLING | {
    "that",
    "which",
    "worth",
    "valued",
    "at",
    "for",
    "in",
    "from",
    "on",
    "by",
    "the",
}
_CURRENCY = re.compile(r"(?i)[$£€]| (dollars|euros)\b")
_OF_AN_AMOUNT = re.compile(r"(?i)over|under|above|below|at |more|less|greater|between|\d")
_NO_UNIT = re.compile(r"(?i)\s*[?.,]?$| (in|by|per|for|from|last|this)\b")


def limit_offers(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink]
) -> Iterator[Offer]:
    """A small model writes one limit well, but not a limit and a ranking or a measure at once."""
    numeric = [link for link in links if link.strong and link.column.profile.type == "number"]
    yield from _grades(words, numeric)
    if is_yes_or_no(question) or _TANGLED.search(question):
        return
    drawn = any(word.stem in DRAWING for word in words)
    for bounds in find_bounds(question):
        said = places_in(words, bounds.span)
        beside = [link for link in numeric if _touches(link, said, words)]
        if len(beside) != 1:
            continue
        (link,) = beside
        first = min(link.places | said)
        summed = cues_in(
            " ".join(word.plain for word in words[max(0, first - 2) : max(link.places)])
        )
        measured = any(min(other.places) < first for other in numeric if other != link)
        if (measured or drawn) and not summed & {"sum", "mean", "median", "count"}:
            places = frozenset(range(first, max(link.places | said) + 1))
            yield Offer(
                "condition",
                f"{identifier(link.name)}_{identifier(bounds.name)}",
                bounds.code(link.name),
                question[words[min(places)].start : words[max(places)].end],
                (link.name,),
                places,
            )


def worth_of_rows(
    question: str,
    words: Sequence[Word],
    links: Sequence[ColumnLink],
    others: Sequence[Offer],
    view: View,
) -> list[Offer]:
    """ "Invoices over $100" names no column, and means what each is worth."""
    money, found = main_money_column(view.columns), find_bounds(question)
    if not (money and len(found) == 1) or _TANGLED.search(question):
        return []
    (bounds,) = found
    start, end = bounds.span
    start -= question[start - 1 : start] in ("$", "£", "€")
    places, described = places_in(words, (start, end)), {p for o in others for p in o.places}
    skipped = described | {word.place for word in words if word.plain in _UP_TO_WORTH}
    noun = next((w for w in reversed(words[: min(places)]) if w.place not in skipped), None)
    figures = [link for link in links if link.strong and link.column.profile.is_measure]
    if not noun or noun.stem not in view.things or places & described:
        return []
    if any(_touches(link, places, words) for link in figures):
        return []
    unit = _CURRENCY.match(question, end)
    # Without a currency, "staff over 50" is an age, and "over 50 miles" a distance.
    plainly_money = (
        [link.column for link in figures] == [money]
        and not is_of_people(view.tables[0])
        and _NO_UNIT.match(question, end)
        and _OF_AN_AMOUNT.match(question, start)
    )
    if not (unit or _CURRENCY.search(question, start, end) or plainly_money):
        return []
    end = unit.end() if unit else end
    name, code = identifier(f"{money.name} {bounds.name}"), bounds.code(money.name)
    places = places_in(words, (start, end))
    return [Offer("condition", name, code, question[start:end], (money.name,), places)]


def year_span(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink], view: View
) -> list[Offer]:
    """ "2010 to 2015" or "since 2010", of a table that keeps years and no dates."""
    times = [column for column in view.columns if is_time(column.profile)]
    years = years_in(question)
    if not (years and len(times) == 1 and times[0].profile.is_year) or _TANGLED.search(question):
        return []
    # Years that are kept in two digits could be of any century.
    if float(times[0].profile.high or 0) < 100:
        return []
    said, places = question[slice(*years.span)], places_in(words, years.span)
    # "A price between 1900 and 2000" and "1900 to 2000 miles" are no years.
    if any(
        _touches(link, places, words) and (RANGE.match(said) or min(link.places) > max(places))
        for link in links
        if link.column.profile.is_measure
    ):
        return []
    column = times[0].name
    return [Offer("condition", years.name, years.code(column), said, (column,), places)]


def numbered_rows(
    words: Sequence[Word], links: Sequence[ColumnLink], view: View
) -> Iterator[Offer]:
    """ "Invoice 1042" is the row with that id."""
    ids = [c for c in view.columns if c.profile.is_id and c.profile.type == "number"]
    for noun, number in pairwise(word for word in words if word.plain not in ("no", "number")):
        if not (number.plain.isdecimal() and number.place - noun.place <= 2):
            continue
        # "Invoices 10 to 15" are several.
        if any(
            w.plain in ("to", "through") for w in words if 0 < w.place - number.place <= 2
        ) and any(w.plain.isdecimal() for w in words if 1 < w.place - number.place <= 3):
            continue
        named = {link.name for link in links if noun.place in link.places}
        for column in ids:
            low, high = (int(end or 0) for end in (column.profile.low, column.profile.high))
            fits = column.name in named or (noun.stem in view.things and column.profile.unique)
            if fits and low <= int(number.plain) <= high:
                said, places = (
                    f"{noun.text} {number.text}",
                    frozenset(range(noun.place, number.place + 1)),
                )
                code = f"df[{column.name!r}] == {int(number.plain)}"
                yield Offer("value", identifier(said), code, said, (column.name,), places)
                break


def _touches(link: ColumnLink, said: frozenset[int], words: Sequence[Word]) -> bool:
    """Only a column that is named once, right at the limit."""
    places = link.places | said
    between = set(range(min(places), max(places))) - places
    return len(between) <= 1 and all(words[place].plain in _FILLING for place in between)


def _grades(words: Sequence[Word], links: Sequence[ColumnLink]) -> Iterator[Offer]:
    for link in links:
        profile, before = link.column.profile, words[min(link.places) - 1]
        grade = _PLACES.get(before.plain) if min(link.places) else None
        singular = not words[max(link.places)].plain.endswith("s") or words[
            max(link.places)
        ].plain.endswith("ss")
        if grade and singular and profile.distinct <= FEW_STEPS and grade in dict(profile.common):
            said = f"{before.text} {words[max(link.places)].text}"
            code = f"df[{link.name!r}] == {grade}"
            yield Offer(
                "value", identifier(said), code, said, (link.name,), link.places | {before.place}
            )

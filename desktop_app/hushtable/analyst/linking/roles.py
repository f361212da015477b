"""The part that each linked column plays: what is asked for, what is counted, or none."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.grouping import FIGURES, is_split_by
from hushtable.analyst.linking.links import STRONG, ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.unsaid import with_unsaid
from hushtable.analyst.linking.view import View, is_of_people, things_in
from hushtable.analyst.linking.words import Word, name_words, stems
from hushtable.sources.source import Source

_BEFORE_SUBJECT = re.compile(
    r"(?i)\b(which|what|whose|who (?:is|was|are|were)|list|show|give|name|names|provide|find|return|top|bottom|identify)\b"
)
_NO_MATTER = re.compile(
    r"(?i)\b(whatever|regardless of|irrespective of|no matter|including|even if)\b[^,.?]*$"
)
_ONE_ROW = re.compile(
    r"(?i)\b((in|by|for) (a single|a( single)? given|any one|any single)|in (a|one)|by any|single)[ -]$"
)
_ABOUT_TIME = re.compile(
    r"(?i)\b(when|dates?|day|first|last|\w+est|recent\w*|long|before|after|between|time)\b"
)
_HOW_MANY = re.compile(
    r"(?i)\b(how many|number of)( of (our|the))?( (different|unique|distinct))? "
)
_WHO = re.compile(r"(?i)\W*who\b")
_BUYING = {"bought", "spent", "spend"}
_WANTS_NAMES = re.compile(r"(?i)\b(names?|who|called)\b")


def refined(
    question: str,
    words: Sequence[Word],
    links: list[ColumnLink],
    offers: Sequence[Offer],
    view: View,
) -> list[ColumnLink]:
    """Without links that ask for nothing, and with those that people leave unsaid."""
    kept = [
        _by_name(link, view) if _WANTS_NAMES.search(question) else link
        for link in links
        if not (_means_rows(question, words, link, view) or _is_idle(question, words, link, links))
    ]
    kept = sorted(
        kept + _named_rows(question, words, kept, offers, view),
        key=lambda link: min(link.places, default=0),
    )
    return with_unsaid(question, words, kept, view.columns, view.things)


def _means_rows(question: str, words: Sequence[Word], link: ColumnLink, view: View) -> bool:
    """ "Invoice" is all the words of Invoice #, and yet mostly means a row."""
    said, profile = [w for w in words if w.place in link.places], link.column.profile
    before = question[: said[0].start]
    only_rows = all(word.stem in view.things for word in said) or link.places <= view.places
    asked_for = _follows_asking(before) and not cues_in(before) & FIGURES
    loose = link.strength < 1 or _WHO.match(question) or ("#" in link.name and not asked_for)
    names_a_row = profile.type == "text" and _ONE_ROW.search(before)
    # In "who plays for clubs in Ayr" the clubs are only on the way, and their names are not wanted.
    in_passing = (
        view.tables[1:]
        and link.places <= view.places
        and link.strength < 1
        and profile.type == "text"
        and re.search(r"(?i)\b(for|in|of|at|to|from)( the| an?)? $", before)
        and not re.search(r"(?i)\b(names?|number|list|count) of (the )?$", before)
    )
    return bool((profile.is_id and only_rows and loose) or names_a_row or in_passing)


def _is_idle(
    question: str, words: Sequence[Word], link: ColumnLink, links: Sequence[ColumnLink]
) -> bool:
    """Whether its words belong to a neighbour, or to the question's phrasing."""
    said, profile = [w for w in words if w.place in link.places], link.column.profile
    before = question[: said[0].start]
    plural = said[-1].plain.endswith("s") and profile.is_id
    # A "customer segment" is a Segment, and has nothing to do with Customer Name.
    leads = not plural and any(min(n.places) == max(link.places) + 1 for n in links)
    in_part = profile.type != "number" and len(said) < len(name_words(link.name))
    # "Education levels" are those of Education, whatever other levels there are.
    trails = any(max(n.places) + 1 == said[0].place and n.strength == 1 for n in links)
    # Those who bought a lamp are counted, whatever they paid.
    counts = _HOW_MANY.search(before) and not re.search(r"\d|average", question)
    return bool(
        (leads and profile.is_id and link.strength < 1)
        or (leads and in_part and not _next_is_measure(link, links))
        or (trails and len(said) == 1 and not link.strong)
        or (profile.type == "date" and not link.strong and not _ABOUT_TIME.search(question))
        or (counts and said[0].plain in _BUYING and link.strength <= STRONG)
        or _NO_MATTER.search(before)
    )


def _by_name(link: ColumnLink, view: View) -> ColumnLink:
    """A column of codes gives way to the column that spells them out, value for value."""
    code = link.column.profile
    counts = [count for _, count in code.common]
    if code.type != "number" or not code.whole or code.distinct < 3 or len(set(counts)) < 3:
        return link
    twins = (
        column
        for column in view.columns
        if column.profile.type == "text"
        and column.profile.distinct == code.distinct
        and [count for _, count in column.profile.common][: len(counts)] == counts
    )
    return replace(link, column=next(twins, link.column))


def _next_is_measure(link: ColumnLink, links: Sequence[ColumnLink]) -> bool:
    return any(
        min(other.places) == max(link.places) + 1 and other.column.profile.is_measure
        for other in links
    )


def _named_rows(
    question: str,
    words: Sequence[Word],
    links: list[ColumnLink],
    offers: Sequence[Offer],
    view: View,
) -> list[ColumnLink]:
    """ "Which customers" asks for the column that names a customer."""
    taken = {p for link in links for p in link.places} | {p for o in offers for p in o.places}
    for table in view.tables:
        label = _label([column for column in view.columns if table in column.sources])
        things = things_in(table.name) | (view.things if table is view.tables[0] else set())
        # "The ids of the tenants" says which of their columns is wanted.
        said = view.tables[1:] and any(
            n.strength == 1 and min(n.places, default=99) < min(view.places, default=0)
            for n in links
        )
        if label is None or said or any(link.column == label for link in links):
            continue
        if _WHO.match(question) and (is_of_people(table) or _is_person(question, table)):
            return [ColumnLink(label, frozenset(), STRONG)]
        for word in words:
            if (
                word.place in taken
                or cues_in(word.plain)
                or word.plain == "number"
                or not (
                    word.stem in things
                    or word.stem == "thing"
                    or (word.stem == "name" and "name" in name_words(label.name))
                )
            ):
                continue
            link, before = (
                ColumnLink(label, frozenset({word.place}), STRONG),
                question[: word.start],
            )
            opens = (
                not any(min(other.places) < word.place for other in links)
                and not cues_in(before) & FIGURES
            )
            qualifies = any(
                min(other.places) == word.place + 1 and not other.column.profile.is_measure
                for other in links
            )
            # "The names of the towns" are the towns.
            qualifies |= word.stem == "name" and any(
                0 < min(other.places) - word.place <= 4
                and other.column.profile.type == "text"
                and other.strong
                for other in links
            )
            if not qualifies and (
                (opens and _follows_asking(before))
                or (table is not view.tables[0] and is_split_by(question, word, offers))
            ):
                return [link]
    return []


def _is_person(question: str, table: Source) -> bool:
    """ "Who is the tallest jockey?" says that a row of jockeys is somebody."""
    asked = re.match(r"(?i)\W*who (is|was|are|were) (the|our)(( \w+){1,3})", question)
    return bool(asked and set(stems(table.name)) <= set(stems(asked[3])))


def counted_of(
    question: str,
    words: Sequence[Word],
    links: Sequence[ColumnLink],
    offers: Sequence[Offer],
    view: View,
) -> ColumnLink | None:
    """The id behind "how many (large) customers", where a customer may have several rows."""
    described = {place for offer in offers if offer.kind != "column" for place in offer.places}
    found = _HOW_MANY.search(question)
    after = [w for w in words if found and w.start >= found.end() and w.place not in described]
    if not after or (after[0].stem in view.things and not view.tables[1:]):
        return None
    noun, own = after[0], things_in(view.tables[0].name) | view.row_nouns
    if any(noun.place in n.places and noun.place + 1 in n.places for n in links) or any(
        min(n.places, default=0) == noun.place + 1 and noun.plain[-1] != "s" for n in links
    ):
        return None
    ids = [link.column for link in links if noun.place in link.places] + [
        column
        for column in view.columns
        if noun.stem not in own
        and noun.stem
        in things_in(column.name, *(t.name for t in column.sources if column.profile.unique))
    ]
    column = next((c for c in ids if c.profile.is_id and view.repeats(c)), None)
    return ColumnLink(column, frozenset({noun.place}), STRONG) if column else None


def _label(columns: Sequence[ViewColumn]) -> ViewColumn | None:
    texts = [c for c in columns[:4] if c.profile.type == "text" and not c.profile.is_id]
    return next((c for c in texts if c.profile.distinct > 0.8 * c.profile.filled), None)


def _follows_asking(before: str) -> bool:
    opening = list(_BEFORE_SUBJECT.finditer(before))
    between = before[opening[-1].end() :].lower() if opening else "by"
    return len(between.split()) <= 6 and not re.search(
        r"\b(with|has|have|had|that|whose|where|by|in|for|than|did|does)\b", between
    )


def subject_of(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink], offers: Sequence[Offer]
) -> ColumnLink | None:
    """The first column after the asking word, unless it only says which rows are meant."""
    placed = [link for link in links if link.places and link.strength > 0.5]
    if _WHO.match(question) and (
        name := next((n for n in links if not n.places and n.strong), None)
    ):
        return name
    if not placed or not _follows_asking(question[: words[min(placed[0].places)].start]):
        return None
    first, second = placed[0], (*placed, None)[1]
    ranks = cues_in(question[: words[max(first.places)].end]) & {"high", "low", "extreme"}
    # "The windiest day" and "the top ranked countries" ask for a day and for countries.
    if (
        second
        and ranks
        and first.column.profile.type == "number" != second.column.profile.type
        and min(second.places) == max(first.places) + 1
    ):
        return second
    if _WHO.match(question) and first.column.profile.type != "text":
        return None
    tests = [offer for offer in offers if offer.kind != "column" and first.name in offer.columns]
    settled = (
        len(tests) == 1
        and len(tests[0].values) <= 1
        and not tests[0].name.startswith(("not_", "without_"))
    )
    return None if settled else first

"""Which of the linked columns a question splits its rows by."""

import re
from collections.abc import Sequence

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.links import ColumnLink, Offer
from hushtable.analyst.linking.view import View
from hushtable.analyst.linking.words import DRAWING, Word, stems
from hushtable.charts.spec import is_continuous
from hushtable.charts.subjects import adds_up

_GROUPING = re.compile(
    r"(?i)\b(by|per|each|every|across(?! all)|for all|(for|of|with|from) different|(based|depending) on)\s+(the\s+|their\s+|\w+\s+)?$"
)
_PICKED = re.compile(
    r"by (the )?\w+[^su]s (who|that|whose|which|older|younger|aged|named|called|from [A-Z])"
)
_RANKED_BY = re.compile(
    r"(?i)\b(sort\w*|order(ed)?|rank\w*|divided|multiplied)\s+(\w+\s+)?by\s+(\w+\s+)?$"
)
_PERIODS = ("day", "week", "month", "quarter", "year")
FIGURES = {"mean", "median", "sum", "count", "percent", "fraction", "std", "difference", "range"}


def is_split_by(question: str, word: Word, offers: Sequence[Offer]) -> bool:
    described = any(word.place - 1 in offer.places for offer in offers if offer.kind == "value")
    before = question[: word.start]
    return _splits(question, before) and not (described and re.search(r"\bby \w+ $", before))


def is_grouping(
    question: str, words: Sequence[Word], link: ColumnLink, offers: Sequence[Offer]
) -> bool:
    if not link.places:
        return False
    before, profile = question[: words[min(link.places)].start], link.column.profile
    filtered = [
        offer
        for offer in offers
        if offer.kind == "value" and len(offer.values) == 1 and link.name in offer.columns
    ]
    few = not profile.is_measure or profile.distinct <= 12
    if (
        re.search(r"(?i)\bby (an?|any|one|the same|several|multiple|its)\s+(\w+\s+)?$", before)
        or len(filtered) == 1
        or not few
        or (before.endswith(" per ") and is_continuous(profile))
    ):
        return False
    return _splits(question, before) and not _RANKED_BY.search(before)


def _splits(question: str, before: str) -> bool:
    """ "Made by cooks who work nights" picks rows, and does not split them."""
    found = _GROUPING.search(before)
    return found is not None and not (_PICKED.match(question, found.start()))


def averaged_of(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink]
) -> ColumnLink | None:
    """In "average sales per month" one figure is wanted: the average of the months' totals."""
    amounts = [link for link in links if link.column.profile.is_measure]
    summed = all(adds_up(n.column.profile) or n.name.startswith("money ") for n in amounts)
    if "mean" not in cues_in(question) or not summed or any(w.stem in DRAWING for w in words):
        return None
    for link in (link for link in links if link.places and link not in amounts):
        said, profile = words[min(link.places)], link.column.profile
        before, made = question[: said.start].lower(), not link.column.sources
        many = link.name in _PERIODS if made else profile.is_id and not profile.unique
        often = said.plain.endswith("ly") and "mean" in cues_in(" ".join(before.split()[-1:]))
        if many and (often or re.search(r"\b(per|a) $", before)):
            return link
    return None


def groups_of(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink], offers: Sequence[Offer]
) -> list[ColumnLink]:
    """In "by region and product" the one "by" serves both."""
    groups: list[ColumnLink] = []
    for link in (link for link in links if link.places):
        between = words[max(groups[-1].places) + 1 : min(link.places)] if groups else None
        listed = between is not None and all(
            w.plain in ("and", "the", "their", "then") for w in between
        )
        few = not link.column.profile.is_measure or link.column.profile.distinct <= 12
        if is_grouping(question, words, link, offers) or (listed and few):
            groups.append(link)
    return groups or _named_later(question, words, links)


def _named_later(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink]
) -> list[ColumnLink]:
    """ "The total for each shop, with the shop's name" is split by that name."""
    if not cues_in(question) & FIGURES:
        return []
    each = {w.stem for w in words if re.search(r"(?i)\b(each|per) $", question[: w.start])}
    return [
        link
        for link in links
        if link.strong
        and link.column.profile.type == "text"
        and link.column.profile.unique
        and any(set(stems(table.name)) <= each for table in link.column.sources)
    ][:1]


def tallied_for(
    question: str, words: Sequence[Word], wanted: Sequence[ColumnLink], view: View
) -> list[ColumnLink]:
    """ "The towns and the number of shops", or "by" it, is a count for each town."""
    links = [link for link in wanted if link.places and not link.column.profile.is_measure]
    if not links or cues_in(question) & {"high", "low", "extreme", "common", "than"}:
        return []
    after = question[words[min(links[-1].places)].end :]
    noun = re.search(
        r"(?i)\b(?:and|well as|with|by) (?:the |their |its )?(?:\w+ )?(?:number of|how many|count of) (\w+)",
        after,
    )
    return links if noun and set(stems(noun[1])) <= view.things else []

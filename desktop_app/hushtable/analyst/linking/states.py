"""Conditions that name no value: something has happened, there is none of it, a row is a repeat."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.linking.asked import cues_in
from hushtable.analyst.linking.conditions import as_typed
from hushtable.analyst.linking.links import ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.words import Word, identifier, name_words, places_in

_NOT_YET = re.compile(
    r"(?i)\b(not|never|\w+n['’]t|(still|yet|waiting) to)( (yet|been|be|got|get))* $"
)
_HAS_BEEN = re.compile(r"(?i)\b(have|has|were|was|are|got)( (we|already|been))* $")
_WITH_NONE = re.compile(
    r"(?i)\b(no|zero|out of|(nothing|none)( left)?( in| on)?|without( an?| any)?|(not|\w+n['’]t) (get|got|have|had|receive|given?)( an?| any)?) $"
)
_WITH_SOME = re.compile(r"(?i)\b(get|got|ha(d|ve|s)|with|received?|gave|given) (an?|any|some) $")
_QUALIFIED = re.compile(
    r"(?i)\W*(\d|(of|over|under|above|below|between|equal\w*|exceed\w*|at|that|which|more|less|\w+er|is|values?|rates?|levels?|scores?)\b)"
)
_ONCE = re.compile(
    r"(?i)\b((without|excluding|ignoring|leaving out|not counting|after (removing|dropping))( (the|any|all|exact))* (duplicat\w+|repeated)( (rows|entries|lines|records))?"
    r"|count\w*( \w+){0,4} once( only)?|de-?duplicated)\b"
)
_RUNNING_LOW = re.compile(
    r"(?i)\b((needs?|due for|should( we)?)( to)?( be)? re-?(order|stock)\w*|running low( on stock)?|low (on|in) stock)\b"
)
_REORDER_LEVEL = re.compile(r"re ?order (level|point|threshold)|(min|minimum|safety) stock")
_IN_STOCK = re.compile(
    r"\b(stock|on hand|inventory)( (level|qty|quantity|units))?$|^(qty|quantity)$"
)
_FIRST = re.compile(r"(?i)\b(first|new)\b( \w+){1,5} $")
_NEVER = re.compile(r"(?i)\b(never|but not|but no)\b( \w+){0,4} $")
_NOT_THEN = re.compile(r"(?i)\b(never|not|no|nothing|\w+n['’]t)\b( \w+){0,5} $")


def state_offers(
    question: str, words: Sequence[Word], links: Sequence[ColumnLink], others: Sequence[Offer]
) -> list[Offer]:
    offers = []
    tested = {name for offer in others for name in offer.columns}
    for link in links if "@" not in question else ():
        if link.name not in tested and (state := _state(question, words, link)):
            name, test, lead = state
            places = link.places | (places_in(words, lead.span()) if lead else frozenset())
            said = as_typed(question, words, places)
            code = f"df[{link.name!r}]{test}"
            offers.append(Offer("condition", name, code, said, (link.name,), places))
    if (once := _ONCE.search(question)) and not re.search(r"(?i)\b(would|will)\b|@", question):
        places = places_in(words, once.span())
        offers.append(Offer("condition", "no_repeats", "~df.duplicated()", once[0], (), places))
    return offers


def low_stock(question: str, words: Sequence[Word], columns: Sequence[ViewColumn]) -> list[Offer]:
    """What has fallen to its reorder level."""
    said = _RUNNING_LOW.search(question)
    if not said or "not" in cues_in(question):
        return []
    figures = {c.name: " ".join(name_words(c.name)) for c in columns if c.profile.type == "number"}
    levels = [name for name, plain in figures.items() if _REORDER_LEVEL.search(plain)]
    held = [
        name for name, plain in figures.items() if _IN_STOCK.search(plain) and name not in levels
    ]
    if not len(levels) == len(held) == 1:
        return []
    code, places = f"df[{held[0]!r}] <= df[{levels[0]!r}]", places_in(words, said.span())
    return [Offer("condition", "running_low", code, said[0], (*held, *levels), places)]


def _state(
    question: str, words: Sequence[Word], link: ColumnLink
) -> tuple[str, str, re.Match[str] | None] | None:
    """Its name, the test of the column, and the words before the column's that belong to it."""
    profile, first = link.column.profile, words[min(link.places)]
    before, after = question[: first.start], question[words[max(link.places)].end :]
    done = len(link.places) == 1 and re.fullmatch(r"\w+ed|paid|sent|sold", first.plain)
    if profile.type == "date" and profile.gaps and done:
        if lead := _NOT_YET.search(before):
            return f"not_{first.plain}", ".isna()", lead
        if _HAS_BEEN.search(before) and not re.match(r"(?i) (\w+est|first|last|late|on)\b", after):
            return first.plain, ".notna()", None
    if profile.is_measure and profile.low == 0 and link.strong and not _QUALIFIED.match(after):
        name = identifier(link.name)
        if lead := _WITH_NONE.search(before) or (done and _NOT_YET.search(before)) or None:
            return f"no_{name}", ".fillna(0)" * bool(profile.gaps) + " == 0", lead
        if _WITH_SOME.search(before) or (
            first.plain.endswith("ed") and name[-2:] != "ed" and done and _HAS_BEEN.search(before)
        ):
            return f"with_{name}", " > 0", None
    return None


def over_all_rows(
    question: str, words: Sequence[Word], who: ColumnLink, offers: list[Offer], apart: bool
) -> list[Offer]:
    """Customers who did not buy in May have no row in May, which is not a row outside May.

    Those who first bought in May have no row before it. `apart` says that `who` is of another
    table than the rows, so that any "not" is about all of theirs.
    """
    if cues_in(question) & {"high", "low", "extreme", "common"}:
        return offers
    plain = [
        offer
        for offer in sorted(offers, key=lambda offer: min(offer.places))
        if offer.kind in ("period", "value")
        and not (offer.name.startswith("not_") or who.name in offer.columns)
    ]
    for place, offer in enumerate(plain):
        before, dated = question[: words[min(offer.places)].start], offer.kind == "period"
        if len(offer.values) > 1 and re.search(r"(?i)\bboth( an?)? $", before):
            having = (
                f"df[df[{offer.columns[0]!r}] == {value!r}][{who.name!r}]" for value in offer.values
            )
            code = " & ".join(f"df[{who.name!r}].isin({rows})" for rows in having)
            both = replace(
                offer, kind="condition", name=offer.name.replace("_or_", "_and_"), code=code
            )
            return [both if other == offer else other for other in offers]
        if dated and (first := _FIRST.search(before)):
            dates = f"[{offer.columns[0]!r}]"
            code = offer.code.replace(dates, f".groupby({who.name!r}){dates}.transform('min')")
            covers, name = places_in(words, first.span(1)), f"first_{offer.name}"
            since = replace(offer, kind="condition", name=name, code=code, covers=covers)
            return [since if other == offer else other for other in offers]
        if lead := (_NOT_THEN if dated or apart else _NEVER).search(before):
            denied = plain[place:]
            rows = " & ".join(f"({each.code})" for each in denied) if denied[1:] else offer.code
            never = Offer(
                "condition",
                f"never_{offer.name}",
                f"~df[{who.name!r}].isin(df[{rows}][{who.name!r}])",
                lead[0] + offer.said,
                offer.columns,
                places_in(words, lead.span()).union(*(each.places for each in denied)),
            )
            return [*(other for other in offers if other not in denied), never]
    return offers

"""Tell a follow-up from a new subject, and carry over what it leaves unsaid."""

import re
from dataclasses import replace
from typing import Any

from hushtable.analyst.linking import period_ranges
from hushtable.analyst.linking.brief import Brief, named_apart
from hushtable.analyst.linking.links import STRONG, Offer
from hushtable.analyst.linking.words import identifier, places_in
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Field, Term

MAX_EARLIER = 2
_YEAR_MEANT = re.compile(r"== '?(\d{4})|== today\.(?:year|to_period\('Y'\))( - 1)?")
_AFRESH = re.compile(
    r"(?i)\b((different|new|another|separate|unrelated) (question|topic|subject)|start (over|again)|in the (whole )?(file|table|sheet)|forget th)"
)
_FRAGMENT = re.compile(
    r"(?i)^\W*(and|but|only|just|now|also|then|instead|same|what about|how about|what if|exclud\w+|without|except|leave out|ignor\w+|by|per|for|split|make it|sort|sorry|oops|actually|no(?=,)|i meant?|rather|in \w+( \w+)?\W*$)\b|\b(instead|as well|only)\W*$"
)
_POINTS_BACK = re.compile(
    r"(?i)\b((?<!than )(those|these)(?! (who|that|with|which))|them|the (same|ones?|rest)|(is|was|of|'s|’s|does|about|break|split) that|that (one|as|by|in|for))\b"
)
_PRONOUN = re.compile(
    r"\b([Ii]t|[Ii]ts|[Tt]hey|[Tt]heir|[Hh]e|[Ss]he|[Hh]is|[Hh]er|him|[Tt]here(?=\W*$|[?.])|that (?:\w+)(?=\W*$|[?.]))\b"
)


def follows_up(question: str, has_own_rows: bool) -> bool:
    if _AFRESH.search(question):
        return False
    pronoun = (
        _PRONOUN.search(question)
        and not has_own_rows
        and len(re.split(r"[?.]\s", question)[0].split()) <= 12
    )
    return bool(_FRAGMENT.search(question) or _POINTS_BACK.search(question) or pronoun)


def carried(brief: Brief, before: Brief, code: str, computed: Term, value: object) -> Brief:
    """The earlier conditions hold on, but for those that the new question replaces."""
    brief = _in_that_year(_looking_back(brief, before), before)
    # What is to be compared with the last answer does not replace its rows.
    compares = brief.asked.has("than", "difference", "growth") and len(brief.conditions) == 1
    new = [] if compares else brief.conditions
    replaced = {(offer.kind, column) for offer in new for column in offer.columns}
    kept = [
        offer
        for offer in _earlier_conditions(before, computed)
        if not replaced & {(offer.kind, c) for c in offer.columns}
    ]
    points_at_answer = _PRONOUN.search(brief.question) or _POINTS_BACK.search(brief.question)
    if points_at_answer and (found := _found_rows(computed, value)):
        kept.append(found)
    added = [
        replace(o, places=frozenset(), required=False) for o in before.offers if o.kind == "column"
    ]
    offers = sorted([*brief.offers, *added, *kept], key=lambda offer: offer.kind != "column")
    asked, subject = brief.asked, brief.subject
    has_own_verb = re.search(
        r"(?i)\b(how (many|much)|which|who|list|what(?! about| if))\b", brief.question
    )
    links, groups, series = brief.links, brief.groups, brief.series
    if asked.form in ("any", "groups") and not has_own_verb:
        if not (asked.has("count") or any(n.column.profile.is_measure for n in links)):
            figures = [n for n in before.named if n.column.profile.is_measure]
            links += tuple(
                replace(n, places=frozenset(), strength=max(n.strength, STRONG)) for n in figures
            )
        if not groups and before.asked.form == "groups":
            groups = tuple(replace(link, places=frozenset()) for link in before.groups)
            series = series or before.series
        swapped = (
            {"mean", "median", "sum", "count"}
            if asked.has("mean", "median", "sum", "count")
            else set()
        )
        swapped |= {"high", "low"} if asked.has("high", "low") else set()
        form = before.asked.form if asked.form == "any" else asked.form
        asked = replace(
            asked,
            form=form,
            cues=asked.cues | before.asked.cues - swapped,
            items=asked.items or before.asked.items,
        )
    earlier = (*before.earlier, (replace(before, earlier=()), code))[-MAX_EARLIER:]
    return replace(
        brief,
        asked=asked,
        links=links,
        groups=groups,
        series=series,
        subject=subject,
        offers=named_apart(offers, brief.view),
        earlier=earlier,
    )


def _looking_back(brief: Brief, before: Brief) -> Brief:
    """ "And the year before?" counts back from the period that was last asked about."""
    back = period_ranges.LOOKS_BACK.search(brief.question)
    asked = [offer for offer in before.offers if offer.kind == "period"]
    code = period_ranges.earlier(asked[0].code, back) if back and len(asked) == 1 else None
    places = places_in(brief.words, back.span()) if back else frozenset()
    if not (back and code) or any(
        o.kind == "period" and not o.places & places for o in brief.offers
    ):
        return brief
    name = f"in_{identifier(back[0])}"
    offers = [offer for offer in brief.offers if not offer.places & places]
    offers.append(replace(asked[0], name=name, code=code, said=back[0], places=places))
    unlinked = tuple(word for word in brief.unlinked if word.place not in places)
    return replace(brief, offers=tuple(offers), unlinked=unlinked)


def _in_that_year(brief: Brief, before: Brief) -> Brief:
    """After a question about 2024, "March" is March 2024."""
    codes = [offer.code for offer in before.offers if offer.kind == "period"]
    year = _YEAR_MEANT.search(codes[0]) if len(codes) == 1 else None
    offers = list(brief.offers)
    for place, offer in enumerate(offers):
        if year and (part := re.fullmatch(r"(.+\.dt)\.(month|quarter) == \d+", offer.code)):
            meant = year[1] or f"today.year{year[2] or ''}"
            # After January, December is the one before it, if the next has yet to come.
            column = brief.view.column(offer.columns[0])
            month = f"{meant}-{offer.code.split()[-1]:0>2}"
            if "'M'" in codes[0] and year[1] and column and month > str(column.profile.high):
                meant = str(int(meant) - 1)
            offers[place] = replace(offer, code=f"({part[1]}.year == {meant}) & ({offer.code})")
    return replace(brief, offers=tuple(offers))


def _earlier_conditions(before: Brief, computed: Term) -> list[Offer]:
    offered = {offer.name: offer for offer in before.conditions}
    tested = set(terms.columns(*(condition.test for condition in terms.filters(computed))))
    # What was asked for holds on, even if the code let it slip.
    kept = [
        replace(offer, places=frozenset())
        for offer in before.conditions
        if offer.required and not tested & set(offer.columns)
    ]
    for condition in dict.fromkeys(terms.filters(computed)):
        columns = tuple(terms.columns(condition.test))
        if condition.name in offered:
            kept.append(replace(offered[condition.name], places=frozenset()))
        elif (
            columns
            and "df[" in condition.code
            and not any(
                name in re.findall(r"\w+", re.sub(r"'.*?'", "", condition.code)) for name in offered
            )
        ):
            name = f"chosen_{identifier(columns[0])}"
            kept.append(
                Offer(
                    "condition",
                    name,
                    condition.code,
                    f"the earlier condition on {columns[0]}",
                    columns,
                )
            )
    return kept


def _found_rows(computed: Term, value: object) -> Offer | None:
    """After "Which product sold best?", "it" is that product."""
    if not (isinstance(computed, Computation) and computed.kept):
        return None
    shown = computed.groups if computed.labels_only else computed.values
    values: list[Any] = value if isinstance(value, list) else [value]
    if (
        len(shown) != 1
        or not isinstance(shown[0], Field)
        or not values
        or not all(isinstance(v, str) for v in values)
    ):
        return None
    column = shown[0].name
    cells = f"df[{column!r}]" + (".astype(str)" if shown[0].definition else "")
    code = f"{cells} == {values[0]!r}" if len(values) == 1 else f"{cells}.isin({values!r})"
    name = identifier(values[0]) if len(values) == 1 else "those"
    return Offer("value", name, code, ", ".join(values[:3]), (column,), values=tuple(values))

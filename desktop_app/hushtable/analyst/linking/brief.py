"""Link a question: everything that the program can work out before the model is asked."""

import builtins
import datetime as dt
import keyword
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from hushtable.analyst.linking import (
    conditions,
    derived,
    elapsed,
    limits,
    notes,
    periods,
    roles,
    states,
)
from hushtable.analyst.linking.asked import NAMED_VALUE, Asked, cues_in, read_asked
from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.links import STRONG, ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.numbers import find_numbers
from hushtable.analyst.linking.values import ValueLink, exact_values, loose_values
from hushtable.analyst.linking.view import View
from hushtable.analyst.linking.words import (
    DRAWING,
    SYNONYMS,
    Places,
    Word,
    name_words,
    places_in,
    respelled,
    split,
)
from hushtable.analyst.tools import Tool
from hushtable.charts.spec import is_continuous
from hushtable.sources.names import table_name
from hushtable.sources.profile import Column

_NUMBER_OF = re.compile(
    r"(?i)\b(?:\w+est|most|least|max\w*|min\w*|average|mean|median) (number of) $"
)
_COUNT = re.compile(r" (counts?)\b")


@dataclass(frozen=True)
class Brief:
    """`subject` is the column whose values are asked for, and `groups` those to split by.

    `counted` is the column whose different values are counted, where rows may repeat them,
    and `averaged` the one whose totals are averaged.
    `unlinked` words mean something and were tied to nothing. `earlier` is the question and
    code of each turn that this one follows up. `tools` are those that the model is shown.
    """

    question: str
    words: tuple[Word, ...]
    view: View
    asked: Asked
    links: tuple[ColumnLink, ...]
    offers: tuple[Offer, ...]
    subject: ColumnLink | None
    groups: tuple[ColumnLink, ...]
    unlinked: tuple[Word, ...]
    notes: tuple[str, ...] = ()
    counted: ColumnLink | None = None
    averaged: ColumnLink | None = None
    earlier: tuple[tuple["Brief", str], ...] = ()
    tools: tuple[Tool, ...] = ()

    @property
    def conditions(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.kind != "column"]

    @property
    def selections(self) -> list[str]:
        """The rows that are asked about, or each set that is compared, as code.

        None are known where a value may be a yardstick: "more than Oslo", "the one after Oslo".
        """
        alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        for offer in self.conditions:
            if offer.required:
                alike.setdefault((offer.kind, offer.columns), []).append(offer.name)
        compared = any(len(names) > 1 for names in alike.values())
        if (
            not alike
            or self.asked.form == "yes or no"
            or self.asked.has("next", "previous", "not")
            or (self.asked.has("than") and not (compared or self.asked.numbers))
            or re.search(r"\bsame\b" + r"|\bor\b" * compared, self.question)
        ):
            return []
        return [" & ".join(names) for names in islice(product(*alike.values()), 8)]

    @property
    def named(self) -> list[ColumnLink]:
        """The columns that code is expected to use: not those only named beside their own value."""
        tested = {name for offer in self.conditions for name in offer.columns}
        return [
            link
            for link in self.links
            if (link.strength > 0.5 or link == self.subject)
            and (
                link.name not in tested
                or link == self.subject
                or link in self.groups
                or self.asked.has("common")
            )
        ]

    @property
    def names_rows(self) -> bool:
        return any(word.stem in self.view.things for word in self.words)

    @property
    def column_names(self) -> list[str]:
        added = [offer.name for offer in self.offers if offer.kind == "column"]
        return [column.name for column in self.view.columns] + added

    def before(self, link: ColumnLink) -> str:
        """The question up to the words of a link."""
        return self.question[: self.words[min(link.places)].start] if link.places else ""

    def said(self, places: Places) -> str:
        return " ".join(word.text for word in self.words if word.place in places)


def link(question: str, view: View, today: dt.date, remarks: Sequence[str] = ()) -> Brief:
    columns = view.columns
    question = respelled(question, {part for column in columns for part in name_words(column.name)})
    question = elapsed.in_days(question, columns)
    words = split(question)
    cues = cues_in(question)
    comparing = bool(cues & {"growth", "difference", "than"}) or bool(
        re.search(r"(?i)\b(which|who)\b.*\bor\b|\bratio\b", question)
    )

    of_names = [p for name in NAMED_VALUE.finditer(question) for p in places_in(words, name.span())]

    def free(taken: Iterable[int]) -> list[Word]:
        places = {*taken, *of_names}
        return [word for word in words if word.place not in places]

    offers = [
        *view.offers,
        *notes.defined_terms(remarks, words, columns),
        *derived.column_runs(question, words, columns),
    ]
    named = link_columns(free(_places(offers)), columns, view.things)
    values = _chosen(exact_values(question, free(_places(offers)), columns), named)
    # In a table of shops, "shops" are its rows, even if Shop is one of their types too.
    nouns = {w.place for w in words if w.stem in view.row_nouns and w.text.islower()}
    values = [value for value in values if not value.places <= nouns]
    named = link_columns(free(_places(offers, values)), columns, view.things)
    spoken_for = _places(offers, values, [n for n in named if n.strength == 1])
    found = periods.find_periods(
        question,
        _calendar(question, view, today, remarks),
        (comparing and "than" not in cues) or "growth" in cues,
    )
    found = [period for period in found if not places_in(words, period.span) <= spoken_for]
    offers += conditions.period_offers(question, words, found, named, columns)
    remarked = {p for period in found if not period.code for p in places_in(words, period.span)}
    values = [value for value in values if not value.places <= _places(offers)]
    taken = _places(offers, values) | remarked
    offers += elapsed.elapsed_offers(question, words, named, columns, taken)
    offers += derived.date_parts(question, words, named, columns, taken | _places(offers))
    offers += derived.hours_of(words, named, columns, taken | _places(offers))
    offers += derived.money_flows(question, words, columns, frozenset(w.place for w in free(taken)))
    taken |= _places(offers)
    links = link_columns(free(taken), columns, view.things)
    loose = loose_values(
        [
            w
            for w in free(taken | _places([n for n in links if n.strength > 0.75]))
            if (w.stem not in view.things or w.text.isupper())
            and w.stem not in DRAWING
            and not (
                w.place
                and words[w.place - 1].plain == "which"
                and w.text.islower()
                and w.stem in SYNONYMS
            )
        ],
        columns,
        {each.name for each in links if each.strength == 1},
    )
    values += _chosen(loose, links)
    links = link_columns(free(taken | _places(values)), columns, view.things)
    offers += conditions.value_offers(question, words, values, comparing)
    offers += conditions.gap_offers(question, words, links, columns)
    offers += conditions.flag_offers(
        question,
        words,
        [n for n in links if not roles.is_grouping(question, words, n, offers)],
        offers,
    )
    offers += states.state_offers(question, words, links, offers)
    offers += conditions.negated_flags(free(_places(offers, links)), columns)
    offers += limits.limit_offers(question, words, links)
    offers += limits.numbered_rows(free(_places(offers)), links, view)
    made_from = {
        name
        for offer in offers
        if offer.kind == "column" and offer.required
        for name in offer.columns
    }
    links = [
        n
        for n in links
        if not n.places <= _places(offers) and (n.strength > STRONG or n.name not in made_from)
    ]
    links += [_added_column(offer) for offer in offers if offer.kind == "column"]
    links.sort(key=lambda link: min(link.places))
    set_aside = _places(links)
    links = roles.refined(question, words, links, offers, view)
    counted = roles.counted_of(question, words, links, offers, view)
    if counted:
        links = [counted, *(each for each in links if not each.places & counted.places)]
    subject = roles.subject_of(question, words, links, offers)
    if (
        (who := counted or subject)
        and view.repeats(who.column)
        and not who.column.profile.is_measure
    ):
        offers = states.over_all_rows(question, words, who, offers)

    rest = question
    for word in words:
        if (
            word.place
            in _places(offers, [n for n in links if n.strength == 1 and len(n.places) > 1])
            | remarked
        ):
            rest = rest[: word.start] + "_" * len(word.text) + rest[word.end :]
    for each in links:
        # "The highest number of Goals" counts nothing.
        lead = _NUMBER_OF.search(question[: words[min(each.places)].start]) if each.places else None
        trail = _COUNT.match(question, words[max(each.places)].end) if each.places else None
        if (found_words := lead or trail) and is_continuous(each.column.profile):
            rest = (
                rest[: found_words.start(1)]
                + "_" * len(found_words[1])
                + rest[found_words.end(1) :]
            )
    numbers = [
        n
        for n in find_numbers(question)
        if "_" not in rest[slice(*n.span)] and not places_in(words, n.span) <= view.places
    ]
    if averaged := roles.averaged_of(question, words, links):
        links = [replace(n, strength=1) if n == averaged else n for n in links]
        averaged = replace(averaged, strength=1)
    groups = [n for n in roles.groups_of(question, words, links, offers) if n != averaged]
    asked = read_asked(
        question, rest, numbers, bool(groups), subject.column.profile.type if subject else None
    )
    linked = (
        _places(offers, links)
        | set_aside
        | remarked
        | view.places
        | {p for n in numbers for p in places_in(words, n.span)}
    )
    unlinked = [
        w
        for w in free(linked)
        if w.is_content and w.stem not in view.things and not cues_in(w.plain)
    ]
    offers.sort(key=lambda offer: (offer.kind != "column", min(offer.places)))
    return Brief(
        question, tuple(words), view, asked, tuple(links), named_apart(offers, view), subject,
        tuple(groups), tuple(unlinked), tuple(notes.relevant(remarks, words)), counted, averaged,
    )  # fmt: skip


def named_apart(offers: Iterable[Offer], view: View) -> tuple[Offer, ...]:
    """A condition's name must be a free Python name."""
    taken = {"other", *(table.name for table in view.tables), *view.setup.split()}
    named: dict[str, Offer] = {}
    for offer in offers:
        if offer.kind != "column" and offer.code not in named:
            plain = (
                offer.name.isidentifier()
                and not keyword.iskeyword(offer.name)
                and offer.name not in {*taken, *dir(builtins)}
            )
            name = table_name(
                offer.name if plain and len(offer.name) > 2 else f"is_{offer.name}", taken
            )
            offer = replace(offer, name=name)
            taken.add(name)
        named.setdefault(offer.code, offer)
    return tuple(named.values())


def _places(*groups: Iterable[Offer | ColumnLink | ValueLink]) -> Places:
    items = [item for group in groups for item in group]
    covered = [item.covers for item in items if isinstance(item, Offer)]
    return frozenset().union(*covered, *(item.places for item in items))


def _calendar(
    question: str, view: View, today: dt.date, remarks: Sequence[str]
) -> periods.Calendar:
    ends = [
        str(c.profile.high) for c in view.columns if c.profile.type == "date" and c.profile.high
    ]
    start = next(filter(None, map(periods.year_start, [question, *remarks])), None)
    latest = dt.date.fromisoformat(ends[0][:10]) if ends else None
    return periods.Calendar(today, latest, start, timed=bool(ends) and "T" in ends[0])


def _chosen(values: list[ValueLink], columns: Sequence[ColumnLink]) -> list[ValueLink]:
    """Of values that claim the same words, the longest; then one in a column named near it."""

    def rank(value: ValueLink) -> tuple[int, int, int, int]:
        gaps = [
            abs(a - b)
            for n in columns
            if n.column == value.column
            for a in n.places
            for b in value.places
        ]
        return (
            -len(value.places),
            value.partial + (not value.whole),
            min(gaps, default=99),
            value.column.profile.distinct,
        )

    chosen: list[ValueLink] = []
    for value in sorted(values, key=rank):
        in_a_name = any(n.strength >= 0.95 and value.places <= n.places for n in columns)
        if not in_a_name and not value.places & _places(chosen):
            chosen.append(value)
    return chosen


def _added_column(offer: Offer) -> ColumnLink:
    profile = Column(
        offer.name, "text" if offer.is_date_part else "number", filled=100, gaps=0, distinct=12
    )
    return ColumnLink(
        ViewColumn(offer.name, profile), offer.places, 0.95 if offer.required else 0.5
    )

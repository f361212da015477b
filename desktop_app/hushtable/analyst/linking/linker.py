"""Link a question. The surest readings claim their words first; the rest get what is left."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hushtable.analyst.linking import (
    conditions,
    derived,
    durations,
    elapsed,
    grouping,
    limits,
    notes,
    owners,
    periods,
    roles,
    sorting,
    states,
)
from hushtable.analyst.linking.asked import NAMED_VALUE, cues_in, read_asked
from hushtable.analyst.linking.brief import Brief, named_apart
from hushtable.analyst.linking.choices import as_choice
from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.links import STRONG, ColumnLink, Offer, ViewColumn
from hushtable.analyst.linking.numbers import find_numbers
from hushtable.analyst.linking.period_ranges import find_periods
from hushtable.analyst.linking.series import as_series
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
from hushtable.charts.spec import is_continuous
from hushtable.sources.profile import Column

_NUMBER_OF = re.compile(
    r"(?i)\b(?:\w+est|most|least|max\w*|min\w*|average|mean|median) (number of) $"
)
_GIVEN_RATE = re.compile(
    r"(?i)(?<=\d%) (?:tax|vat|discount|commission|bonus|markup)\b|\b(?:tax|vat|discount|commission|bonus|markup)(?= (?:of|at) [\d.]+%)"
)
_COUNT = re.compile(r" (counts?)\b")


def link(question: str, view: View, today: dt.date, remarks: Sequence[str] = ()) -> Brief:
    columns = view.columns
    own_words = {part for column in columns for part in name_words(column.name)}

    def linked(text: str) -> Brief:
        linker = _Linker(elapsed.in_days(text, columns), view, remarks)
        linker.find_values_and_periods(today)
        linker.find_conditions()
        return linker.brief()

    whole = linked(durations.in_kept_units(respelled(question, own_words), columns))
    return as_choice(whole, linked) or as_series(whole, linked) or whole


class _Linker:
    """`remarked` words name nothing, but say how to sort or when a year starts;
    `taken` ones are no longer free."""

    def __init__(self, question: str, view: View, remarks: Sequence[str]) -> None:
        self.question, self.view, self.remarks = question, view, remarks
        self.words = words = split(question)
        self.cues = cues_in(question)
        self.comparing = bool(self.cues & {"growth", "difference", "than"}) or bool(
            re.search(r"(?i)\b(which|who)\b.*\bor\b|\bratio\b", question)
        )
        self.offers = [
            *view.offers,
            *notes.defined_terms(remarks, words, view.columns),
            *derived.column_runs(question, words, view.columns),
        ]
        self.values: list[ValueLink] = []
        self.links: list[ColumnLink] = []
        self.remarked = sorting.sorting_words(question, words)
        self.taken: Places = frozenset()

    def free(self, taken: Places) -> list[Word]:
        names = NAMED_VALUE.finditer(self.question)
        taken = taken.union(*(places_in(self.words, name.span()) for name in names))
        return [word for word in self.words if word.place not in taken]

    def columns_in(self, taken: Places) -> list[ColumnLink]:
        """A joined table's "Name of wards" is reached through its owner, not by that name."""
        view = self.view
        own = [
            c
            for c in view.columns
            if not any(c.name.endswith(f" of {t.name}") for t in view.tables[1:])
        ]
        return link_columns(self.free(taken), own, view.things)

    def find_values_and_periods(self, today: dt.date) -> None:
        question, words, view, offers = self.question, self.words, self.view, self.offers
        columns = view.columns
        exact = exact_values(question, self.free(_places(offers) | self.remarked), columns)
        # In a table of shops, "shops" are its rows, even if Shop is one of their types too.
        nouns = {w.place for w in words if w.stem in view.row_nouns and w.text.islower()}
        values = [
            v for v in _chosen(exact, self.columns_in(_places(offers))) if not v.places <= nouns
        ]
        named = self.columns_in(_places(offers, values))
        if not self.comparing:
            offers += limits.year_span(question, words, named, view)
        spoken_for = _places(offers, values, [n for n in named if n.strength == 1])
        comparing = (self.comparing and "than" not in self.cues) or "growth" in self.cues
        found = find_periods(question, _calendar(question, view, today, self.remarks), comparing)
        found = [period for period in found if not places_in(words, period.span) <= spoken_for]
        offers += conditions.period_offers(question, words, found, named, columns)
        self.remarked = self.remarked.union(
            *(places_in(words, p.span) for p in found if not p.code)
        )
        self.values = [value for value in values if not value.places <= _places(offers)]
        taken = _places(offers, self.values) | self.remarked
        offers += elapsed.elapsed_offers(question, words, named, columns, taken)
        offers += derived.date_parts(question, words, named, columns, taken | _places(offers))
        offers += derived.hours_of(words, named, columns, taken | _places(offers))
        offers += derived.money_flows(
            question, words, columns, frozenset(w.place for w in self.free(taken))
        )
        self.taken = taken | _places(offers)
        self.values += self._loose_values(self.columns_in(self.taken))

    def _loose_values(self, links: list[ColumnLink]) -> list[ValueLink]:
        def may_be_value(word: Word) -> bool:
            after_which = word.place and self.words[word.place - 1].plain == "which"
            a_kind = after_which and word.text.islower() and word.stem in SYNONYMS
            a_thing = word.stem in self.view.things or word.place in self.view.places
            return not ((a_thing and not word.text.isupper()) or word.stem in DRAWING or a_kind)

        left = self.free(self.taken | _places([n for n in links if n.strength > 0.75]))
        whole = {each.name for each in links if each.strength == 1}
        return _chosen(
            loose_values(list(filter(may_be_value, left)), self.view.columns, whole), links
        )

    def find_conditions(self) -> None:
        question, words, view, offers = self.question, self.words, self.view, self.offers
        taken = self.taken | _places(self.values)
        links = owners.owned(words, self.columns_in(taken), view, taken)
        offers += conditions.value_offers(question, words, self.values, self.comparing)
        offers += states.low_stock(question, words, view.columns)
        offers += conditions.gap_offers(question, words, links, view.columns)
        flags = [n for n in links if not grouping.is_grouping(question, words, n, offers)]
        offers += conditions.flag_offers(question, words, flags, offers)
        offers += states.state_offers(question, words, links, offers)
        offers += conditions.negated_flags(self.free(_places(offers, links)), view.columns)
        offers += limits.limit_offers(question, words, links)
        offers += limits.worth_of_rows(question, words, links, offers, view)
        offers += limits.numbered_rows(self.free(_places(offers)), links, view)
        added = [offer for offer in offers if offer.kind == "column"]
        made_from = {name for offer in added if offer.required for name in offer.columns}
        links = [
            n
            for n in links
            if not n.places <= _places(offers) and (n.strength > STRONG or n.name not in made_from)
        ]
        self.links = sorted([*links, *map(_added_column, added)], key=lambda link: min(link.places))

    def brief(self) -> Brief:
        """Gives each column its part, and reads the form of answer from the words that are left."""
        question, words, view, offers = self.question, self.words, self.view, self.offers
        links = roles.refined(question, words, self.links, offers, view)
        if counted := roles.counted_of(question, words, links, offers, view):
            links = [counted, *(each for each in links if not each.places & counted.places)]
        listed = owners.listed_of(question, words, links)
        subject = listed[0] if listed else roles.subject_of(question, words, links, offers)
        who = counted or subject
        if who and view.repeats(who.column) and not who.column.profile.is_measure:
            tested = [c for o in offers for name in o.columns if (c := view.column(name))]
            apart = any(c.sources and c.sources != who.column.sources for c in tested)
            offers = states.over_all_rows(question, words, who, offers, apart)
        rest = self._blanked(offers, links)
        numbers = [
            n
            for n in find_numbers(question)
            if "_" not in rest[slice(*n.span)] and not places_in(words, n.span) <= view.places
        ]
        if averaged := grouping.averaged_of(question, words, links):
            links = [replace(n, strength=1) if n == averaged else n for n in links]
            averaged = replace(averaged, strength=1)
        groups = [n for n in grouping.groups_of(question, words, links, offers) if n != averaged]
        wanted = listed or ([subject] if subject else links[:1] * ("sorted" in self.cues))
        groups = grouping.tallied_for(question, words, wanted, view) or groups
        kind = subject.column.profile.type if subject else None
        asked = read_asked(question, rest, numbers, bool(groups), kind)
        if listed and asked.form in ("name", "number"):
            asked = replace(asked, form="any")
        if order := sorting.sorting_of(question, words, links):
            asked = replace(asked, cues=asked.cues | {"sorted"})
        linked = _places(offers, links, self.links) | self.remarked | view.places
        # In "with 20% tax" the question brings the figure itself.
        linked = linked.union(*(places_in(words, r.span()) for r in _GIVEN_RATE.finditer(question)))
        unlinked = [
            w
            for w in self.free(linked.union(*(places_in(words, n.span) for n in numbers)))
            if w.is_content and w.stem not in view.things and not cues_in(w.plain)
        ]
        offers = sorted(offers, key=lambda offer: (offer.kind != "column", min(offer.places)))
        return Brief(
            question, tuple(words), view, asked, tuple(links), named_apart(offers, view), subject,
            tuple(groups), tuple(unlinked), tuple(notes.relevant(self.remarks, words)), counted,
            averaged, listed=tuple(listed), sorting=order,
        )  # fmt: skip

    def _blanked(self, offers: Sequence[Offer], links: Sequence[ColumnLink]) -> str:
        """The question without the names in it, which would pass for cues."""
        question, words = self.question, self.words
        long_names = [n for n in links if n.strength == 1 and len(n.places) > 1]
        spans = [
            (words[p].start, words[p].end) for p in _places(offers, long_names) | self.remarked
        ]
        for each in (n for n in links if n.places and is_continuous(n.column.profile)):
            # "The highest number of Goals" counts nothing.
            lead = _NUMBER_OF.search(question[: words[min(each.places)].start])
            if found := lead or _COUNT.match(question, words[max(each.places)].end):
                spans.append(found.span(1))
        for start, end in spans:
            question = question[:start] + "_" * (end - start) + question[end:]
        return question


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

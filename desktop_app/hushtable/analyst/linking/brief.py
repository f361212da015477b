"""Everything that the program has worked out about a question before the model is asked."""

import builtins
import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice, product

from hushtable.analyst.linking.asked import Asked, Series
from hushtable.analyst.linking.links import ColumnLink, Offer
from hushtable.analyst.linking.numbers import NUMBER
from hushtable.analyst.linking.sorting import Sorting
from hushtable.analyst.linking.view import View
from hushtable.analyst.linking.words import Places, Word
from hushtable.analyst.tools import Tool
from hushtable.charts.spec import is_continuous
from hushtable.sources.names import table_name

_TALLY = re.compile(
    rf"(?i)\b((most|fewest|least|\w+est number of)|(than|least|most|over|under|exactly) {NUMBER}|{NUMBER} or (more|fewer|less)) $"
)


@dataclass(frozen=True)
class Brief:
    """`subject` is the column whose values are asked for, and `groups` those to split by.

    `counted` is the column whose different values are counted, where rows may repeat them,
    and `averaged` the one whose totals are averaged.
    `unlinked` words mean something and were tied to nothing. `earlier` is the question and
    code of each turn that this one follows up. `tools` are those that the model is shown,
    and `listed` the columns that are asked for together. With a `series`, the question is for
    its plain figures.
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
    listed: tuple[ColumnLink, ...] = ()
    sorting: Sorting | None = None
    series: Series | None = None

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
        limited = {name for o in self.conditions if o.kind == "condition" for name in o.columns}
        return [
            link
            for link in self.links
            if (link.strength > 0.5 or link == self.subject)
            and (
                link.name not in tested
                or (link.name in limited and link.column.profile.is_measure)
                or link == self.subject
                or link in (*self.groups, *self.listed)
                or self.asked.has("common")
            )
        ]

    @property
    def names_rows(self) -> bool:
        return any(word.stem in self.view.things for word in self.words)

    @property
    def tallied(self) -> list[ColumnLink]:
        """The columns by which rows are to be counted, as in "the ward with the fewest visits"."""
        counted = any(
            word.stem in self.view.things
            and _TALLY.search(self.question[: word.start])
            and not any(word.place in link.places for link in self.named)
            and word.plain.endswith("s")
            for word in self.words
        )
        wanted = self.listed or ([self.subject] if self.subject else [])
        return list(wanted) if counted and self.asked.form != "yes or no" else []

    @property
    def ratio(self) -> tuple[str, str] | None:
        """The two figures of "cost per mile"."""
        figures = [n for n in self.named if n.places and n.column.profile.is_measure]
        if len(figures) != 2 or not is_continuous(figures[1].column.profile):
            return None
        per = re.search(r"(?i)\bper $", self.before(figures[1]))
        return (figures[0].name, figures[1].name) if per else None

    @property
    def column_names(self) -> list[str]:
        added = [offer.name for offer in self.offers if offer.kind == "column"]
        return [column.name for column in self.view.columns] + added

    def before(self, link: ColumnLink) -> str:
        """The question up to the words of a link."""
        return self.question[: self.words[min(link.places)].start] if link.places else ""

    def said(self, places: Places) -> str:
        return " ".join(word.text for word in self.words if word.place in places)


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

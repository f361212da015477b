"""The form of a reply: one call, with only the columns, values and periods that it could mean."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product
from typing import Any

from hushtable.analyst.analysing.fitting import FORECAST, columns_for, is_yes_or_no
from hushtable.analyst.analysing.mentioned import Mentioned
from hushtable.analyst.analysis_call import argument_text
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.facts.values import Found
from hushtable.analyst.knowing.view import View
from hushtable.analyst.words import fold
from hushtable_methods.analyses.forecasts import NEXT_PERIOD, REST_OF_YEAR
from hushtable_methods.analyses.sides import A_YEAR_BEFORE, THE_PLAN
from hushtable_methods.declaring import Analysis
from hushtable_methods.formulas.parsing import bracketed
from hushtable_methods.parameters import Parameter

MAX_COLUMNS = 60
MAX_VALUES = 4
MAX_PERIODS = 6
MAX_EXACT_CHARS = 5
MAX_PAIRS = 900
# The ways in which one part of the call may be written. No text is among them if it may be left out.
Slot = list[str]


@dataclass(frozen=True)
class Blanks:
    """What the model is to fill in, for one choice of tables. `views` go by their sources' names."""

    method: Analysis
    views: dict[str, View]
    tables: Sequence[str]
    facts: Facts
    mentioned: Mentioned
    has_plan: bool

    @property
    def slots(self) -> list[Slot]:
        slots, before = [[f"{self.method.name}({self.tables[0]}"]], None
        for parameter in self.method.parameters.values():
            if parameter.kind == "table":
                slots.append([argument_text(parameter.name, self.tables[1], is_table=True)])
            elif parameter.name == "without":
                # The lines that are named are either the only ones, or those left out.
                slots[-1] += [argument_text("without", each) for each in self._options(parameter)]
            elif values := self._options(parameter):
                slot = [argument_text(parameter.name, value) for value in values]
                slot += [] if self._is_wanted(parameter) else [""]
                is_second = before == parameter.role and len(slots[-1]) * len(slot) <= MAX_PAIRS
                slots[-1:] = [_differing(slots[-1], slot)] if is_second else [slots[-1], slot]
                before = parameter.role if parameter.kind in ("column", "period") else None
        return [*slots, [")"]]

    @property
    def _lines(self) -> list[str]:
        """Those of the second table, a budget, that the request names in full."""
        return sorted({found.values[0] for found in self.found(self.tables[1:]) if found.whole})

    def _uses(self, parameter: Parameter) -> list[bool]:
        return [parameter.name in example for example in self.method.examples.values()]

    def _is_wanted(self, parameter: Parameter) -> bool:
        """A period or a budget's line that the request names must go somewhere.

        A small model tends to leave it out, and the figure for the whole then looks right.
        """
        if parameter.kind == "value" and self._lines:
            return True
        if parameter.kind == "period":
            taking = [each for each in self.method.parameters.values() if each.kind == "period"]
            return taking.index(parameter) < len(self._periods(parameter))
        return all(self._uses(parameter)) or parameter.role.purpose == "buckets"

    def _options(self, parameter: Parameter) -> Sequence[Any]:
        if parameter.kind == "period":
            plan = [THE_PLAN] if self.has_plan and parameter.name == "against" else []
            is_ahead = self.method.name == FORECAST
            said = self._periods(parameter) or ([NEXT_PERIOD] if is_ahead else [])
            return [*said, *self.mentioned.earlier[:2], *plan]
        if parameter.kind == "condition":
            return list(self._conditions()) if any(self._uses(parameter)) else []
        if not any(self._uses(parameter)):
            return []
        match parameter.kind, parameter.role.purpose:
            case "column", "label":
                columns = (c for view in self.views.values() for c in columns_for(parameter, view))
                return [column.name for column in columns if self.facts.share_of(column.name) == 1]
            case "column", _:
                names = [c.name for c in columns_for(parameter, self.views[self.tables[0]])]
                return sorted(names, key=lambda name: -self.facts.share_of(name))[:MAX_COLUMNS]
            case "value", "" if self._lines:
                return [list(each) for each in permutations(self._lines)]
            case "value", _:
                return _lists_of(self.found(self.tables))
            case "text", "days":
                return self.mentioned.days
            case "text", "buckets" if len(ranges := self.mentioned.day_ranges) > 1:
                return [", ".join(str(high) for _, high in ranges)]
            case "number", _:
                return self.mentioned.numbers
        return [choice for choice in parameter.choices if choice != "automatic"]

    def _periods(self, parameter: Parameter) -> list[str]:
        """Two that are joined are one range, unless the method takes two."""
        said, ranges = self.mentioned.periods, self.mentioned.ranges
        taking = [each for each in self.method.parameters.values() if each.kind == "period"]
        if ranges and (len(taking) == 1 or len(said) > 2):
            ends = {end for each in ranges for end in each.split(" to ")}
            said = (*ranges, *(period for period in said if period not in ends))
        unfit = {A_YEAR_BEFORE} if parameter.name != "against" else set()
        unfit |= {REST_OF_YEAR} if self.method.name != FORECAST else set()
        return [period for period in said if period not in unfit][:MAX_PERIODS]

    def found(self, tables: Sequence[str]) -> list[Found]:
        """The cell values in the request that a call may use. A "yes" is hardly ever a cell's."""
        sources = {source for name in tables for source in self.views[name].sources}
        return _usable(f for f in self.facts.values if f.view.sources[0] in sources)

    @property
    def filters(self) -> list[Found]:
        """The values that can pick rows of the first table: its own, then those of its parents."""
        own = self.found(self.tables[:1])
        lent = (
            replace(found, column=extra.column)
            for found in self.facts.values
            for extra in self.views[self.tables[0]].extras
            if extra.parent in found.view.sources and extra.own_name == found.column.name
            if found.whole and not any(found.places & each.places for each in own)
        )
        return _usable([*own, *lent])

    def _conditions(self) -> Iterator[str]:
        by_column: dict[str, list[str]] = {}
        for found in self.filters:
            by_column.setdefault(found.column.name, []).append(found.values[0])
        tests = [
            [written_test(name, some) for some in (*([v] for v in values), values)]
            for name, values in by_column.items()
        ]
        for of_column, (name, values) in zip(tests, by_column.items(), strict=True):
            of_column.append(" AND ".join(written_test(name, [value], "<>") for value in values))
        yield from dict.fromkeys(test for of_column in tests for test in of_column)
        for pair in combinations(tests, 2):
            yield from (" AND ".join(both) for a, b in product(*pair) for both in ((a, b), (b, a)))


def _usable(values: Iterable[Found]) -> list[Found]:
    texts = (f for f in values if f.column.type == "text" and not is_yes_or_no(f.column))
    return list(filter(_is_plain, texts))[:MAX_VALUES]


def _is_plain(found: Found) -> bool:
    """A short word is one letter from some value or other, and a part may be of several."""
    if not found.whole:
        return len(found.values) == 1
    said, value = (fold(text).removesuffix("s") for text in (found.said, found.values[0]))
    return len(said) > MAX_EXACT_CHARS or said == value


def _lists_of(named: Sequence[Found]) -> list[list[str]]:
    values = list(dict.fromkeys(found.values[0] for found in named))
    return [list(each) for count in (1, 2, 3) for each in permutations(values, count)]


def written_test(column: str, values: Sequence[str], sign: str = "=") -> str:
    texts = ["'" + value.replace("'", "''") + "'" for value in values]
    return f"{bracketed(column)} " + (
        f"{sign} {texts[0]}" if len(texts) == 1 else f"IN ({', '.join(texts)})"
    )


def tests_in(condition: str) -> list[str]:
    """The parts of a condition that the grammar has joined."""
    return re.split(r" AND (?=\[)", condition) if condition else []


def _differing(first: Slot, second: Slot) -> Slot:
    """Two columns, or two periods, that follow each other are not the same one."""
    pairs = product(first, second)
    return [a + b for a, b in pairs if not b or a.partition("=")[2] != b.partition("=")[2]] or first


def grammar_of(choices: Sequence[Sequence[Slot]]) -> str:
    def rule(slot: Slot) -> str:
        texts = (json.dumps(text, ensure_ascii=False) for text in dict.fromkeys(slot) if text)
        return f"({' | '.join(texts)}){'?' if '' in slot else ''}" if any(slot) else ""

    return f"start: REPLY\nREPLY: {' | '.join(' '.join(map(rule, slots)) for slots in choices)}\n"

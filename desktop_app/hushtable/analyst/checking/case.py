"""All that a check may look at."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hushtable.analyst.attempt import Attempt, Code
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.knowing.view import View
from hushtable.analyst.telling.reading import Reading
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Constant, Field, Measure, Operation, Term
from hushtable.sources.profile import Column
from hushtable.sources.source import Source


@dataclass(frozen=True)
class Case:
    """Code that ran, with the question and the tables that it is checked against.

    `said` is all that the code may draw on: the question, notes, and the turn before. `builds_on`
    is what that turn computed, if this one follows on from it.
    """

    tables: Tables
    facts: Facts
    said: str
    plan: str
    attempt: Attempt
    reading: Reading | None = None
    builds_on: Term | None = None

    @property
    def code(self) -> Code:
        return self.attempt.written

    @cached_property
    def views(self) -> list[View]:
        return list(self.tables.used_by(self.code.free_names, self.code.mentions).values())

    @cached_property
    def sources(self) -> list[Source]:
        """Those whose rows went into the result."""
        named = Code(self.attempt.code).free_names | set(terms.tables(self.attempt.computed))
        own = {source for view in self.views for source in view.sources}
        return [s for s in self.tables.sources if s.name in named or s in own]

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Those of its tables, used or not."""
        plain = {c.name: c for source in self.sources for c in source.profile.columns}
        return plain | {n: c for view in self.views for n, c in view.columns.items()}

    @cached_property
    def used(self) -> dict[str, Column]:
        named = self.code.mentions | set(terms.columns(self.attempt.computed))
        return {name: column for name, column in self.columns.items() if name in named}

    @cached_property
    def constants(self) -> set[object]:
        """Those inside a query too."""
        return self.code.constants | set(terms.constants(self.attempt.computed))

    @cached_property
    def grouped(self) -> set[str]:
        parts = terms.find(Computation, self.attempt.computed)
        return {name for rows in parts for name in terms.columns(*rows.groups)}

    @cached_property
    def empty_results(self) -> list[str]:
        """The names in `answer = {...}` that got no value. A group with none is no such thing."""
        value = self.attempt.value
        named = value.items() if isinstance(value, dict) else ()
        return [name for name, each in named if each is None and name in self._keys_written]

    @cached_property
    def _keys_written(self) -> set[object]:
        keys = (key for node in self.code.nodes if isinstance(node, ast.Dict) for key in node.keys)
        return {key.value for key in keys if isinstance(key, ast.Constant)}

    def measured(self, *names: str) -> Iterator[Column]:
        """The columns that are put, as they are, through one of these measures."""
        for measure in terms.find(Measure, self.attempt.computed):
            match measure:
                case Measure(name, (Field(column, None),)) if name in names and column in self.used:
                    yield self.used[column]

    def tests(self, *names: str) -> Iterator[tuple[Column, Sequence[object]]]:
        """The columns that are compared, as they are, with constants; and those constants."""
        for test in terms.find(Operation, self.attempt.computed):
            match test:
                case Operation(name, (Field(column, None), *_, Constant(value))):
                    if name in names and column in self.used:
                        yield self.used[column], value if isinstance(value, tuple) else (value,)

    @cached_property
    def limits(self) -> set[object]:
        """The constants that something must be above or below."""
        return {
            side.value
            for node in self.code.nodes
            if isinstance(node, ast.Compare) and not isinstance(node.ops[0], ast.Eq | ast.NotEq)
            for side in node.comparators
            if isinstance(side, ast.Constant)
        }

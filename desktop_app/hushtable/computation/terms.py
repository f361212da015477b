"""The terms that describe what a piece of code computes, whatever its language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
TESTS = COMPARISONS | {
    "and", "or", "not", "in", "between", "contains", "starts with", "ends with", "missing",
    "repeated", "complete",
}  # fmt: skip


@dataclass(frozen=True)
class Field:
    """A column. One that the code added has a `definition`."""

    name: str
    definition: "Term | None" = None


@dataclass(frozen=True)
class Constant:
    """A value that is written out in the code. A list is a tuple."""

    value: object


@dataclass(frozen=True)
class Relative:
    """A date or period worked out from today's date."""

    code: str


@dataclass(frozen=True)
class Operation:
    """Something done to each row's values, or to finished figures."""

    name: str
    parts: tuple["Term", ...]


@dataclass(frozen=True)
class Measure:
    """Many rows made into one figure. A count of rows has no `parts`."""

    name: str
    parts: tuple["Term", ...] = ()


@dataclass(frozen=True)
class Opaque:
    """A step that cannot be followed, and what went into it."""

    parts: tuple["Term", ...] = ()


@dataclass(frozen=True)
class Filter:
    """A condition on rows or groups. `code` is how it was written, and `name` what it was called."""

    test: "Term"
    code: str = field(default="", compare=False)
    name: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Order:
    """What a result is sorted by. `then` settles ties."""

    by: "Term"
    descending: bool
    then: tuple["Order", ...] = ()


@dataclass(frozen=True)
class Computation:
    """Rows of `tables`, or of an earlier result, filtered, grouped, measured, ordered and cut.

    Without `values` it gives whole rows. `kept` is a range of places, counted from the end when
    negative. With `across`, the last group runs along the top. `rows_code` is code whose value is
    the rows that pass the filters, and `whole_code` the same for those they were picked from.

    `index` is what pandas labels the rows with, which decides what `[3]` picks. `without_gaps` says
    that a lone column's empty cells were dropped, which matters only to its length.
    """

    tables: tuple[str, ...] = ()
    joins: tuple[str, ...] = ()
    source: "Computation | None" = None
    filters: tuple[Filter, ...] = ()
    groups: tuple["Term", ...] = ()
    values: tuple["Term", ...] = ()
    measured: bool = False
    having: tuple[Filter, ...] = ()
    distinct: bool = False
    order: Order | None = None
    kept: tuple[int, int | None] | None = None
    labels_only: bool = False
    across: bool = False
    totals: bool = False
    added: tuple[Field, ...] = field(default=(), compare=False)
    rows_code: str = field(default="", compare=False)
    whole_code: str = field(default="", compare=False)
    index: Literal["places", "old places", "groups", "none"] = field(
        default="places", compare=False
    )
    without_gaps: bool = field(default=False, compare=False)

    @property
    def is_figure(self) -> bool:
        return self.measured and not self.groups

    @property
    def is_whole(self) -> bool:
        """Whether it is every row and column of its tables, as they are."""
        return self == Computation(self.tables, self.joins)

    @property
    def picks_from_source(self) -> bool:
        """Whether it has the groups of an earlier result, and only sorts them or keeps some."""
        source = self.source
        return source is not None and source.measured and source.groups == self.groups

    @property
    def is_one_place(self) -> bool:
        return self.kept is not None and (self.kept[1] or 0) - self.kept[0] == 1

    @property
    def open_groups(self) -> tuple["Term", ...]:
        """The groupings that have not been narrowed to one label."""
        tests = (condition.test for condition in self.having)
        named = [
            test.parts[0] for test in tests if isinstance(test, Operation) and test.name == "=="
        ]
        return tuple(group for group in self.groups if group not in named)

    @property
    def parts(self) -> tuple["Term", ...]:
        return (
            *([self.source] if self.source else []),
            *(condition.test for condition in self.filters + self.having),
            *self.groups,
            *self.values,
            *([self.order.by] if self.order else []),
        )


Term = Field | Constant | Relative | Operation | Measure | Opaque | Computation
_Kind = TypeVar("_Kind", bound=Term)


def find(kind: type[_Kind], *terms: Term) -> Iterator[_Kind]:
    """Every part of that kind, outermost first, and each once however often it is used."""
    seen: set[int] = set()
    waiting = list(reversed(terms))
    while waiting:
        term = waiting.pop()
        if id(term) in seen:
            continue
        seen.add(id(term))
        if isinstance(term, kind):
            yield term
        if isinstance(term, Field) and term.definition:
            waiting.append(term.definition)
        elif not isinstance(term, Field | Constant | Relative):
            waiting += reversed(term.parts)


def columns(*terms: Term) -> list[str]:
    return list(dict.fromkeys(column.name for column in find(Field, *terms)))


def tables(term: Term) -> list[str]:
    return list(dict.fromkeys(name for part in find(Computation, term) for name in part.tables))


def filters(term: Term) -> list[Filter]:
    return [condition for part in find(Computation, term) for condition in part.filters]


def constants(*terms: Term) -> list[object]:
    """The value of every constant in the terms, with lists flattened."""
    values = [constant.value for constant in find(Constant, *terms)]
    return [item for value in values for item in (value if isinstance(value, tuple) else (value,))]


def swapped(term: Term, swap: Callable[[Term], Term | None]) -> Term:
    """Replace each outermost part of a term for which `swap` gives another."""
    if (other := swap(term)) is not None:
        return other
    if isinstance(term, Operation | Measure):
        return replace(term, parts=tuple(swapped(part, swap) for part in term.parts))
    return term


def is_test(term: Term) -> bool:
    """Whether a term's value is yes or no."""
    if isinstance(term, Field) and term.definition:
        return is_test(term.definition)
    return isinstance(term, Operation) and term.name in TESTS

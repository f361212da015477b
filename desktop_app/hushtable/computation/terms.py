"""A description of what code does, whatever its language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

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
    """`code` is the condition as it was written, and `name` what the code called it."""

    test: "Term"
    code: str = field(default="", compare=False)
    name: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Order:
    """`then` settles ties."""

    by: "Term"
    descending: bool
    then: tuple["Order", ...] = ()


@dataclass(frozen=True)
class Computation:
    """Rows of `tables`, or of an earlier result, filtered, grouped, measured, ordered and cut.

    Without `values` it gives whole rows. `kept` is a range of places, counted from the end when
    negative. With `across`, the last group runs along the top. `rows_code` is code whose value is
    the rows that pass the filters, and `whole_code` the same for those they were picked from.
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

    @property
    def is_figure(self) -> bool:
        return self.measured and not self.groups

    @property
    def is_one_place(self) -> bool:
        return self.kept is not None and (self.kept[1] or 0) - self.kept[0] == 1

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
    """With lists flattened."""
    values = [constant.value for constant in find(Constant, *terms)]
    return [item for value in values for item in (value if isinstance(value, tuple) else (value,))]


def swapped(term: Term, swap: Callable[[Term], Term | None]) -> Term:
    """With each outermost part for which `swap` gives another replaced by that."""
    if (other := swap(term)) is not None:
        return other
    if isinstance(term, Operation | Measure):
        return replace(term, parts=tuple(swapped(part, swap) for part in term.parts))
    return term


def is_test(term: Term) -> bool:
    if isinstance(term, Field) and term.definition:
        return is_test(term.definition)
    return isinstance(term, Operation) and term.name in TESTS

"""A test or a figure, taken apart into the choices of a form, and put together again."""

import re
from dataclasses import dataclass

from hushtable.computation.flattening import joined, only_where, split
from hushtable.computation.recipe import COUNT
from hushtable.computation.terms import (
    COMPARISONS,
    Constant,
    Field,
    Measure,
    Operation,
    Term,
    is_test,
)

ARITHMETIC = ("+", "-", "*", "/")
# These need no second figure.
ALONG_GROUPS = ("percent of total", "running total", "change", "relative change")
AGGREGATES = ("sum", "mean", "median", "min", "max", "nunique", "std", "count")
_OPPOSITES = {"missing": "filled", "contains": "lacks", "in": "!="}
_LOOSELY = (Constant(False), Constant(False))
YES, NO, HUNDRED = Constant(True), Constant(False), Constant(100)

Step = tuple[str, Term | None]


@dataclass(frozen=True)
class Condition:
    """A test as a form shows it: a subject, a comparison and values.

    With several `values`, "is" means any of them. `options` are what the code added to the test.
    """

    subject: Term
    test: str = "=="
    values: tuple[Term, ...] = ()
    options: tuple[Term, ...] = ()

    @property
    def term(self) -> Term:
        subject, test, values = self.subject, self.test, self.values
        match test, values:
            case "==" | "!=", (Constant(bool(wanted)),) if is_test(subject):
                return subject if wanted == (test == "==") else _negated(subject)
            case "==" | "!=", (_, _, *_) if all(map(_can_be_listed, values)):
                listed = Constant(tuple(v.value for v in values if isinstance(v, Constant)))
                among = Operation("in", (subject, listed))
                return among if test == "==" else _negated(among)
            case "==" | "!=", _:
                tests = (Operation(test, (subject, value)) for value in values)
                return joined("or" if test == "==" else "and", tests)
            case "filled", _:
                return _negated(Operation("missing", (subject,)))
            case "contains" | "lacks", _:
                found = Operation("contains", (subject, *values, *(self.options or _LOOSELY)))
                return found if test == "contains" else _negated(found)
        return Operation(test, (subject, *values, *self.options))


def condition_of(term: Term) -> Condition:
    """Take a test apart for a form.

    A test that fits no form is itself a subject, which is yes or no.
    """
    match term:
        case Operation("not", (Operation(name) as inner,)) if name in _OPPOSITES:
            plain = condition_of(inner)
            if plain.subject != inner:
                return Condition(plain.subject, _OPPOSITES[name], plain.values, plain.options)
        case Operation("in", (subject, Constant(tuple(items)))) if items:
            return Condition(subject, "==", tuple(map(Constant, items)))
        case Operation(name, (subject, value)) if name in {
            *COMPARISONS,
            "starts with",
            "ends with",
        }:
            return Condition(subject, name, (value,))
        case Operation("between", (subject, low, high, *options)):
            return Condition(subject, "between", (low, high), tuple(options))
        case Operation("contains", (subject, value, *options)):
            return Condition(subject, "contains", (value,), tuple(options))
        case Operation("missing", (subject,)):
            return Condition(subject, "missing")
    if isinstance(term, Operation) and term.name == "not":
        return Condition(term.parts[0], "==", (NO,))
    return Condition(term, "==", (YES,))


def conditions_of(test: Term) -> tuple[str, list[Condition]]:
    """The word that joins them, and each one."""
    word = "or" if isinstance(test, Operation) and test.name == "or" else "and"
    return word, [condition_of(each) for each in split(word, test)]


@dataclass(frozen=True)
class Figure:
    """A figure as a form shows it.

    `how` measures `of` in the rows that pass `where`. Then come the `steps`. `how` may also be
    "rows" or "percent", which need no column, or "" for what fits no form.
    """

    how: str
    of: Term | None = None
    where: Term | None = None
    steps: tuple[Step, ...] = ()

    @property
    def term(self) -> Term:
        if self.how == "percent" and self.where:
            return chained(Measure("share", (self.where,)), (("*", HUNDRED), *self.steps))
        if self.how == "" and self.of:
            return chained(self.of, self.steps)
        measure = Measure(self.how, (self.of,)) if self.of and self.how in AGGREGATES else COUNT
        return chained(only_where(measure, self.where) if self.where else measure, self.steps)


def figure_of(term: Term) -> Figure:
    first, steps = unchained(term, (*ARITHMETIC, *COMPARISONS, *ALONG_GROUPS))
    match first:
        case Measure("count", ()):
            return Figure("rows", steps=steps)
        case Measure("count if", (test,)):
            return Figure("rows", None, test, steps)
        case Measure("share", (test,)):
            scaled = steps[:1] == (("*", HUNDRED),)
            return Figure("percent", None, test, steps[1:] if scaled else (("/", HUNDRED), *steps))
        case Measure(name, (Operation("only if", (of, test)),)) if name in AGGREGATES:
            return Figure(name, of, test, steps)
        case Measure(name, (of,)) if name in AGGREGATES:
            return Figure(name, of, None, steps)
    return Figure("", first, steps=steps)


def chained(first: Term, steps: tuple[Step, ...]) -> Term:
    for sign, operand in steps:
        first = Operation(sign, (first,) if operand is None else (first, operand))
    return first


def unchained(term: Term, signs: tuple[str, ...]) -> tuple[Term, tuple[Step, ...]]:
    """What it starts from, and each step with one of these signs that is then taken."""
    match term:
        case Operation(sign, (Field() | Measure() | Operation() as inner, *rest)) if sign in signs:
            if len(rest) == (sign not in ALONG_GROUPS):
                first, steps = unchained(inner, signs)
                return first, (*steps, (sign, next(iter(rest), None)))
    return term, ()


def _negated(test: Term) -> Term:
    return Operation("not", (test,))


def _can_be_listed(value: Term) -> bool:
    """pandas reads a text as a date in a comparison, but not in a list."""
    return isinstance(value, Constant) and not re.match(r"\d{4}[-Q]\d", str(value.value))

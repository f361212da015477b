"""A `Computation` in plain words."""

import calendar
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from hushtable.computation.terms import (
    Computation,
    Constant,
    Field,
    Filter,
    Measure,
    Opaque,
    Operation,
    Relative,
    Term,
    columns,
    find,
    tables,
)

MEASURES = {
    "sum": "total of {}", "mean": "average of {}", "median": "median of {}", "min": "lowest {}",
    "max": "highest {}", "std": "standard deviation of {}", "var": "variance of {}",
    "count": "count of {}", "nunique": "number of different values of {}",
    "count if": "number of cases in which {}", "share": "share of cases in which {}",
    "any": "whether ever {}", "all": "whether always {}", "quantile": "quantile of {}",
    "corr": "correlation of {}", "rank corr": "rank correlation of {}", "skew": "skewness of {}",
    "kurt": "kurtosis of {}", "first": "first {}", "last": "last {}",
}  # fmt: skip
_OF_ROWS = {
    "count": "number of rows", "any": "whether there are any rows", "share": "share of rows",
    "nunique": "number of different rows",
}  # fmt: skip
_TESTS = {
    "==": ("{} is {}", "{} is not {}"),
    "!=": ("{} is not {}", "{} is {}"),
    "<": ("{} is below {}", "{} is not below {}"),
    "<=": ("{} is at most {}", "{} is not at most {}"),
    ">": ("{} is above {}", "{} is not above {}"),
    ">=": ("{} is at least {}", "{} is not at least {}"),
    "in": ("{} is one of {}", "{} is none of {}"),
    "not in": ("{} is none of {}", "{} is one of {}"),
    "between": ("{} is from {} to {}", "{} is outside {} to {}"),
    "contains": ("{} contains {}", "{} does not contain {}"),
    "starts with": ("{} starts with {}", "{} does not start with {}"),
    "ends with": ("{} ends with {}", "{} does not end with {}"),
    "missing": ("{} is empty", "{} is filled in"),
}
_OF_DATES = {
    "<": "{} is before {}", "<=": "{} is on or before {}", ">": "{} is after {}",
    ">=": "{} is on or after {}",
}  # fmt: skip
_UNITS = {"D": "day", "W": "week", "M": "month", "Q": "quarter", "Y": "year"}
_OPERATIONS = {
    "year": "year of {}", "month": "month of {}", "month name": "month of {}",
    "calendar month": "month of {}", "quarter": "quarter of {}", "week": "week of {}",
    "calendar quarter": "quarter of {}", "day": "day of the month of {}", "date": "day of {}",
    "weekday": "weekday of {}", "dayofweek": "weekday of {} (Monday is 0)", "hour": "hour of {}",
    "days": "days in ({})", "seconds": "seconds in ({})", "length": "length of {}",
    "abs": "{} without its sign", "negative": "{} with its sign reversed", "number": "number of {}",
    "sqrt": "square root of {}", "log": "logarithm of {}", "log10": "base-10 logarithm of {}",
    "filled": "{} with gaps taken as {}", "change": "change in {}", "previous": "previous {}",
    "relative change": "relative change in {}", "running total": "running total of {}",
    "moving average": "{1}-period moving average of {0}",
    "only if": "{} (only when {})", "column names": "column names",
    "lower": "{} in small letters", "upper": "{} in capitals", "strip": "{}", "as type": "{}",
    "as date": "{}", "round": "{} rounded", "percent of total": "{} as a % of the whole",
    "group min": "lowest {} of the same {}", "group max": "highest {} of the same {}",
    "group sum": "total {} of the same {}", "group mean": "average {} of the same {}",
}  # fmt: skip
_ARITHMETIC = {
    "+": "+",
    "-": "−",
    "*": "×",
    "/": "÷",
    "//": "÷ (rounded down)",
    "%": "modulo",
    "**": "^",
}
MAX_LISTED = 6
# Code that builds on its own results can describe a tree that doubles with each line.
MAX_PARTS = 150
UNWORDED = "Worked out step by step"
Naming = Callable[[str], str]


def has_words(term: Term) -> bool:
    parts = list(find(Operation, term)) + list(find(Computation, term))
    sprawls = len(parts) > MAX_PARTS or _repeats(term, MAX_PARTS * 10) < 0
    return not (sprawls or any(find(Opaque, term)))


def describe(term: Term, dates: Mapping[str, str] | None = None, called: Naming = str) -> str:
    """`dates` gives the value of each `Relative` by its code, and `called` a column's name."""
    if not has_words(term):
        used = listed(map(called, columns(term))) or listed(tables(term))
        return UNWORDED + (f", from {used}" if used else "")
    text = _Describer(dates or {}, called).say(term)
    text = f"whether {text}" if isinstance(term, Operation) and term.name in _TESTS else text
    return (
        text
        if any(text.startswith(called(name)) for name in columns(term))
        else text[:1].upper() + text[1:]
    )


def phrase(term: Term, called: Naming = str) -> str:
    """A part of a computation, for use within a sentence."""
    return _Describer({}, called).say(term)


def from_today(code: str) -> str:
    """A `Relative` in words that hold on any day."""
    if code == "today":
        return code
    if found := re.fullmatch(r"today - pd\.(?:DateOffset|Timedelta)\((\w+)s=(\d+)\)", code):
        return f"{found[2]} {found[1] if found[2] == '1' else f'{found[1]}s'} ago"
    period = r"today\.(?:to_period\('([DWMQY])[-\w]*'\)|(year|month))( [-+] 1)?(\.start_time)?"
    if found := re.fullmatch(period, code):
        which = {" - 1": "last", " + 1": "next"}.get(found[3], "this")
        return f"{'the start of ' if found[4] else ''}{which} {found[2] or _UNITS[found[1]]}"
    return "a date counted from today"


def _is_a_day(term: Term) -> bool:
    if isinstance(term, Constant):
        return re.match(r"\d{4}-\d\d-\d\d", str(term.value)) is not None
    return isinstance(term, Relative)


def listed(items: Iterable[object], word: str = "and") -> str:
    texts = [str(item) for item in items]
    if len(texts) > MAX_LISTED:
        texts = [*texts[: MAX_LISTED - 1], f"{len(texts) - MAX_LISTED + 1:,} more"]
    return f" {word} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def _repeats(term: Term, budget: int) -> int:
    """What is left of `budget` after spending one on each mention of a part."""
    parts = (term.definition,) if isinstance(term, Field) else getattr(term, "parts", ())
    for part in filter(None, parts):
        if budget < 0:
            break
        budget = _repeats(part, budget - 1)
    return budget


class _Describer:
    def __init__(self, dates: Mapping[str, str], called: Naming) -> None:
        self._dates, self._called = dates, called

    def say(self, term: Term) -> str:
        match term:
            case Field(name, Operation("==", (Field(same) as lent, Constant(True)))) if (
                same == name
            ):
                return self.say(lent)
            case Field(name, definition):
                return self._nested(definition) if definition else self._called(name)
            case Constant(tuple(items)):
                return listed((self.say(Constant(item)) for item in items), "or")
            case Constant(value):
                return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
            case Relative(code):
                return self._dates.get(code) or from_today(code)
            case Measure(name, ()):
                return _OF_ROWS.get(name) or MEASURES[name].format("each column")
            case Measure(name, parts):
                return MEASURES[name].format(listed(map(self._nested, parts)))
            case Operation():
                return self._operation(term)
            case Computation():
                return self._computation(term)
        return "something worked out in code"

    def _nested(self, term: Term) -> str:
        several = isinstance(term, Operation) and term.name in {*_ARITHMETIC, "and", "or"}
        narrowed = isinstance(term, Computation) and (term.filters or term.groups or term.kept)
        return f"({self.say(term)})" if several or narrowed else self.say(term)

    def _operation(self, term: Operation, negated: bool = False) -> str:
        name, parts = term.name, [self._nested(part) for part in term.parts]
        match term:
            case Operation("not", (Operation(inner) as test,)) if inner in _TESTS:
                return self._operation(test, negated=True)
            case Operation("not", (Operation("repeated", ()),)):
                return "the row is no repeat of an earlier one"
            case Operation("==", (Operation("month"), Constant(int(month)))) if 1 <= month <= 12:
                parts[1] = calendar.month_name[month]
            case Operation("running total", (Measure("sum", (figure,)),)):
                parts[0] = self._nested(figure)
            case Operation("*", (Operation("relative change", (figure, *_)), Constant(100))):
                return f"percentage change in {self._nested(figure)}"
            case Operation("in", (_, Constant((_,)))):
                name = "=="
            case Operation(_, (_, limit)) if name in _OF_DATES and _is_a_day(limit) and not negated:
                return _OF_DATES[name].format(*parts)
            case Operation("period", (_, Constant(str(frequency)))):
                kind = "financial " if "-" in frequency and frequency[0] in "QY" else ""
                return f"{kind}{_UNITS.get(frequency[0], 'period')} of {parts[0]}"
            case Operation("only if", (_, _, _)):
                return "({} when {}, otherwise {})".format(*parts)
        if name in _TESTS:
            return _TESTS[name][negated].format(*parts, "", "")
        if name in _ARITHMETIC:
            return f" {_ARITHMETIC[name]} ".join(parts)
        match name:
            case "and" | "or":
                return f" {name} ".join(parts)
            case "repeated":
                return f"{listed(parts) or 'the whole row'} repeats an earlier row"
            case "complete":
                return f"no cell{' of ' * bool(parts)}{listed(parts)} is empty"
            case "named values":
                return "; ".join(f"{k}: {v}" for k, v in zip(parts[::2], parts[1::2], strict=True))
            case "tool":
                return f"the tool {parts[0]}" + f", given {listed(parts[1:])}" * bool(parts[1:])
            case "list":
                return "; ".join(parts)
        if name.startswith("row "):
            return f"each row's {name.removeprefix('row ')} of {listed(parts) or 'all columns'}"
        return _OPERATIONS.get(name, name + " {}").format(*parts, "", "")

    def _computation(self, rows: Computation) -> str:
        values = listed(map(self.say, rows.values)) or "rows"
        groups = listed(map(self.say, rows.groups))
        text = groups if rows.labels_only and groups else values
        if rows.distinct:
            text = f"the different values of {text}" if rows.values else "the different rows"
        if rows.source:
            whole = replace(rows.source, values=()) if not rows.source.measured else rows.source
            text += f", over {'each ' * whole.labels_only}{self._nested(whole)}"
        if rows.joins:
            text += f" in {listed(rows.tables)}, matched on {listed(rows.joins)},"
        if groups and not rows.labels_only:
            text += f" for each {groups}"
        text += self._places(rows) + self._where(" where ", rows.filters)
        text = (text + self._where(", keeping those where ", rows.having)).removesuffix(",")
        return f"{text}, with totals" if rows.totals else text

    def _where(self, lead: str, conditions: tuple[Filter, ...]) -> str:
        tests = [
            self._nested(c.test) if len(conditions) > 1 else self.say(c.test) for c in conditions
        ]
        return lead + " and ".join(tests) if tests else ""

    def _places(self, rows: Computation) -> str:
        order, kept = rows.order, rows.kept
        if not kept:
            direction = order and ("highest" if order.descending else "lowest")
            return f", {direction} {self.say(order.by)} first," if order else ""
        start, stop = kept
        from_end = start < 0
        first, last = (1 - (stop or 0), -start) if from_end else (start + 1, stop)
        places = f"places {first} to {last or 'the end'}" if first != last else f"place {first}"
        if not order:
            end = "last" if from_end else "first"
            rows_kept = "row" if last == 1 else f"{last} rows"
            return (
                f" in the {end} {rows_kept}"
                if first == 1 and last
                else f" in {places}{' from the end' * from_end}"
            )
        best = f"{'highest' if order.descending != from_end else 'lowest'} {self.say(order.by)}"
        if first > 1 or last is None:
            return f" in {places} by {best}"
        return f" with the {best}" if last == 1 else f", the {last} with the {best},"

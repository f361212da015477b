"""Put a `Computation` into plain words."""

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
    Order,
    Relative,
    Term,
    columns,
    find,
    tables,
)
from hushtable.computation.vocabulary import (
    ARITHMETIC,
    DATE_RANGES,
    IN_GROUPS,
    MEASURES,
    OF_DATES,
    OF_ROWS,
    OPERATIONS,
    RANGES,
    TESTS,
    UNITS,
)
from hushtable.computation.years import is_financial

MAX_LISTED = 6
# Code that builds on its own results can describe a tree that doubles with each line.
MAX_PARTS = 150
UNWORDED = "Worked out step by step"
Naming = Callable[[str], str]


def has_words(term: Term) -> bool:
    """Whether every step of a term is known, and the whole is short enough to say."""
    parts = list(find(Operation, term)) + list(find(Computation, term))
    sprawls = len(parts) > MAX_PARTS or _repeats(term, MAX_PARTS * 10) < 0
    return not (sprawls or any(find(Opaque, term)))


def describe(term: Term, dates: Mapping[str, str] | None = None, called: Naming = str) -> str:
    """Say what a term computes, as a sentence without its full stop.

    `dates` gives the value of each `Relative` by its code, and `called` a column's name.
    """
    if not has_words(term):
        used = listed(map(called, columns(term))) or listed(tables(term))
        return UNWORDED + (f", from {used}" if used else "")
    text = _Describer(dates or {}, called).say(term)
    text = f"whether {text}" if isinstance(term, Operation) and term.name in TESTS else text
    return (
        text
        if any(text.startswith(called(name)) for name in columns(term))
        else text[:1].upper() + text[1:]
    )


def phrase(term: Term, called: Naming = str) -> str:
    """Say a part of a computation, for use within a sentence."""
    return _Describer({}, called).say(term)


def from_today(code: str) -> str:
    """Say the code of a `Relative` in words that hold on any day, such as "last month"."""
    if code == "today":
        return code
    if found := re.fullmatch(r"today - pd\.(?:DateOffset|Timedelta)\((\w+)s=(\d+)\)", code):
        return f"{found[2]} {found[1] if found[2] == '1' else f'{found[1]}s'} ago"
    period = r"today\.(?:to_period\('([DWMQY][-\w]*)'\)|(year|month))( [-+] 1)?(\.start_time)?"
    if found := re.fullmatch(period, code):
        which = {" - 1": "last", " + 1": "next"}.get(found[3], "this")
        return f"{'the start of ' if found[4] else ''}{which} {found[2] or _unit(found[1])}"
    return "a date counted from today"


def _unit(frequency: str) -> str:
    unit = UNITS.get(frequency[0], "period")
    return f"financial {unit}" if is_financial(frequency) else unit


def _ordinal(number: float) -> str:
    endings: dict[float, str] = {} if number // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:g}{endings.get(number % 10, 'th')}"


def _is_a_day(term: Term) -> bool:
    if isinstance(term, Constant):
        return re.match(r"\d{4}-\d\d-\d\d", str(term.value)) is not None
    return isinstance(term, Relative)


def _date_in_period(parts: tuple[Term, ...], said: list[str]) -> Term | None:
    """The date in "month of Date is last month", which is plainer as "Date is last month"."""
    match parts:
        # A month's number alone comes round every year, so that test stays as it is.
        case (Operation(name, (day, *_)), Relative()) if name != "month":
            unit = said[0].partition(" of ")[0]
            return day if said[1] in (f"last {unit}", f"this {unit}", f"next {unit}") else None
    return None


def listed(items: Iterable[object], word: str = "and") -> str:
    """Join items as in "a, b and c". Of a long list it names the first, and counts the rest."""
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
    """Says a term, from the outside in."""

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
            case Constant(""):
                return "an empty text"
            case Constant(value):
                return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
            case Relative(code):
                return self._dates.get(code) or from_today(code)
            case Measure(name, ()):
                return OF_ROWS.get(name) or MEASURES[name].format("each column")
            case Measure("quantile", (part,)):
                return MEASURES["median"].format(self._nested(part))
            case Measure("quantile", (*parts, Constant(float(share)))) if parts:
                return f"{_ordinal(round(100 * share, 6))} percentile of {listed(map(self._nested, parts))}"
            case Measure(name, parts):
                return MEASURES[name].format(listed(map(self._nested, parts)))
            case Operation():
                return self._operation(term)
            case Computation():
                return self._computation(term)
        return "something worked out in code"

    def _nested(self, term: Term) -> str:
        several = isinstance(term, Operation) and term.name in {*ARITHMETIC, "and", "or"}
        narrowed = isinstance(term, Computation) and (
            term.filters or term.groups or term.kept or term.source
        )
        return f"({self.say(term)})" if several or narrowed else self.say(term)

    def _operand(self, term: Term) -> str:
        """A test needs brackets in a sum: "Units is above 2 + Price" would say something else."""
        needs_brackets = isinstance(term, Operation) and term.name in {*TESTS, "not", "filled"}
        return f"({self.say(term)})" if needs_brackets else self._nested(term)

    def _over_several_rows(self, name: str, value: str, count: int) -> str:
        distance = f"{abs(count)} {'place' if abs(count) == 1 else 'places'} {'earlier' if count >= 0 else 'later'}"
        return f"{value} {distance}" if name == "previous" else f"{name} in {value} from {distance}"

    def _operation(self, term: Operation, negated: bool = False) -> str:
        name, parts = term.name, [self._nested(part) for part in term.parts]
        match term:
            case Operation("not", (Operation(inner) as test,)) if inner in TESTS:
                return self._operation(test, negated=True)
            case Operation("not", (Operation("repeated", ()),)):
                return "the row is no repeat of an earlier one"
            case Operation("==", (Operation("month"), Constant(int(month)))) if 1 <= month <= 12:
                parts[1] = calendar.month_name[month]
            case Operation("running total", (Measure("sum", (figure,)),)):
                parts[0] = self._nested(figure)
            case Operation("*", (Operation("relative change"), Constant(100))):
                return parts[0].replace("relative", "percentage", 1)
            case Operation("change" | "relative change" | "previous", (_, Constant(int(n)))) if (
                n != 1
            ):
                return self._over_several_rows(name, parts[0], n)
            case Operation("between", (_, low, _, Constant(str(ends)))) if ends in RANGES:
                wordings = RANGES | DATE_RANGES if _is_a_day(low) else RANGES
                return wordings[ends][negated].format(*parts)
            case Operation("in", (_, Constant((_,)))):
                name = "=="
            case Operation("in", (_, Computation(tables=(table,), parts=(Field(),), kept=None))):
                parts[1] = f"{parts[1]} in {table}"
            case Operation("filled", (Operation("rows in"), Constant(0))):
                return parts[0]
            case Operation("rows in", (key, Computation() as other)):
                return f"number of rows in {listed(other.tables)} with that {self.say(key)}"
            case Operation(_, (_, limit)) if name in OF_DATES and _is_a_day(limit) and not negated:
                return OF_DATES[name].format(*parts)
            case Operation("period" | "year" | "calendar quarter", (_, Constant(str(frequency)))):
                return f"{_unit(frequency)} of {parts[0]}"
            case Operation("only if", (_, _, _)):
                return "({} when {}, otherwise {})".format(*parts)
        if name in ("==", "!=") and (day := _date_in_period(term.parts, parts)):
            parts[0] = self._nested(day)
        if name in TESTS:
            return TESTS[name][negated].format(*parts, "", "")
        if name in ARITHMETIC:
            return f" {ARITHMETIC[name]} ".join(map(self._operand, term.parts))
        if name in IN_GROUPS:
            return IN_GROUPS[name].format(parts[0], listed(parts[1:]))
        match name:
            case "and" | "or":
                return f" {name} ".join(parts)
            case "repeated":
                return f"{listed(parts) or 'the whole row'} repeats an earlier row"
            case "complete":
                return f"no cell of {listed(parts)} is empty" if parts else "no cell is empty"
            case "named values":
                return "; ".join(f"{k}: {v}" for k, v in zip(parts[::2], parts[1::2], strict=True))
            case "tool":
                given = f", given {listed(parts[1:])}" if parts[1:] else ""
                return f"the tool {parts[0]}{given}"
            case "list":
                return "; ".join(parts)
        if name.startswith("row "):
            return f"each row's {name.removeprefix('row ')} of {listed(parts) or 'all columns'}"
        return OPERATIONS.get(name, name + " {}").format(*parts, "", "")

    def _computation(self, rows: Computation) -> str:
        text = self._subject(rows)
        if rows.joins:
            text += f" in {listed(rows.tables)}, matched on {listed(rows.joins)},"
        # Where results are combined, each has said its own groups.
        if rows.groups and not rows.labels_only and (rows.tables or rows.source):
            text += f" for each {listed(map(self.say, rows.groups))}"
        text = (text + self._places(rows) + self._where(" where ", rows.filters)).removesuffix(",")
        lead = ", among those where " if rows.kept else ", keeping those where "
        text += self._where(lead, rows.having)
        if source := rows.source:
            # The step itself names the columns, unless they decide which rows there are.
            whole = source if source.measured or source.distinct else replace(source, values=())
            text += f", over {'each ' if whole.labels_only and not whole.is_one_place else ''}{self._nested(whole)}"
        return f"{text}, with totals" if rows.totals else text

    def _subject(self, rows: Computation) -> str:
        """What the result holds: names of groups, figures, columns or whole rows."""
        if rows.labels_only and not rows.is_figure:
            text = listed(map(self.say, rows.groups)) or "row number"
        else:
            text = listed(self._value(value, rows) for value in rows.values) or "rows"
        if rows.distinct:
            return f"the different values of {text}" if rows.values else "the different rows"
        return text

    def _value(self, value: Term, rows: Computation) -> str:
        """A measure without parts, over an earlier result, is of that result's figures."""
        match value, rows.source:
            case Measure(name, ()), Computation(measured=True) as source if (
                not rows.picks_from_source
            ):
                if name in ("count", "share"):
                    return OF_ROWS[name].replace("rows", "groups")
                return self.say(
                    Measure(name, source.groups if source.labels_only else source.values)
                )
        return self.say(value)

    def _where(self, lead: str, conditions: tuple[Filter, ...]) -> str:
        tests = [
            self._nested(c.test) if len(conditions) > 1 else self.say(c.test) for c in conditions
        ]
        return lead + " and ".join(tests) if tests else ""

    def _places(self, rows: Computation) -> str:
        """How the result is sorted, and which of its places are kept."""
        order, sorting = rows.order, ""
        if order:
            sorting = f", {self._extreme(order)} first"
        if not rows.kept:
            return f"{sorting}," if order else ""
        start, stop = rows.kept
        if start >= 0 > (stop or 0):
            ends = [f"the first {start}"] if start else []
            return f"{sorting}, without {listed([*ends, f'the last {-(stop or 0)}'])},"
        from_end = start < 0
        first, last = (1 - (stop or 0), -start) if from_end else (start + 1, stop)
        places = f"place {first}" if first == last else f"places {first} to {last or 'the end'}"
        is_an_end = first == 1 and last is not None
        if order:
            best = self._extreme(order, from_end)
            if not is_an_end:
                return f" in {places} by {best}"
            return f" with the {best}" if last == 1 else f", the {last} with the {best},"
        if not is_an_end:
            return f" in {places} from the end" if from_end else f" in {places}"
        end = f"the {'last' if from_end else 'first'}{'' if last == 1 else f' {last}'}"
        # "In the first 3 rows" would say that only those rows were looked at.
        if rows.measured or rows.distinct:
            return f", {end} of them,"
        return f" in {end} {'row' if last == 1 else 'rows'}"

    def _extreme(self, order: Order, from_end: bool = False) -> str:
        return f"{'highest' if order.descending != from_end else 'lowest'} {self.say(order.by)}"

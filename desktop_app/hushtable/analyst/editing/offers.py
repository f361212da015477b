"""What the controls offer for a column or a part of one, and what may be typed there."""

import calendar
import datetime as dt
import math
import re
from collections.abc import Mapping

from hushtable.charts.spec import capitalised, spoken
from hushtable.computation.pieces import NO, YES
from hushtable.computation.recipe import COUNT
from hushtable.computation.terms import (
    Computation,
    Constant,
    Field,
    Measure,
    Operation,
    Relative,
    Term,
    is_test,
)
from hushtable.computation.words import phrase
from hushtable.sources.profile import Column

Columns = Mapping[str, Column]
DATE_PARTS = {
    "As it is": "", "Day": "date", "Week": "week", "Month": "calendar month",
    "Quarter": "calendar quarter", "Year": "year", "Month of any year": "month",
    "Weekday": "weekday", "Hour": "hour",
}  # fmt: skip
HOWS = {
    "Total": "sum", "Average": "mean", "Median": "median", "Lowest": "min", "Highest": "max",
    "Number of rows": "rows", "Number of different": "nunique", "Number filled in": "count",
    "Percentage of rows": "percent", "Standard deviation": "std",
}  # fmt: skip
OVERALL = {
    "How many there are": "count", "Their total": "sum", "Their average": "mean",
    "Their median": "median", "The lowest of them": "min", "The highest of them": "max",
    "Their standard deviation": "std", "How many are different": "nunique",
}  # fmt: skip
_GAPS = {"is empty": "missing", "is filled in": "filled"}
_SAME = {"is": "==", "is not": "!="}
_OF_TEXT = {
    **_SAME, "contains": "contains", "does not contain": "lacks", "starts with": "starts with",
    "ends with": "ends with", **_GAPS,
}  # fmt: skip
_OF_NUMBERS = {
    **_SAME, "is above": ">", "is at least": ">=", "is below": "<", "is at most": "<=",
    "is from": "between", **_GAPS,
}  # fmt: skip
_OF_DATES = {
    **_SAME, "is after": ">", "is on or after": ">=", "is before": "<", "is on or before": "<=",
    "is from": "between", **_GAPS,
}  # fmt: skip
_FREQUENCIES = {"week": "W", "calendar month": "M", "calendar quarter": "Q"}
_KINDS = {
    "date": "date", "as date": "date", "weekday": "text", "month name": "text", "period": "text",
    **{name: name for name in _FREQUENCIES},
}  # fmt: skip
_LIKE_THEIR_CELLS = {"lower", "upper", "strip", "only if", "filled", "min", "max"}
_WRITTEN = {
    "calendar month": (r"\d{4}-(0[1-9]|1[0-2])", "a month, such as 2025-03"),
    "calendar quarter": (r"\d{4}Q[1-4]", "a quarter, such as 2025Q1"),
}


class EntryError(Exception):
    """What was entered does not fit. The message says what to choose or type instead."""


def words_of(term: Term) -> str:
    return phrase(term, spoken)


def kind_of(term: Term, columns: Columns) -> str:
    """The type of a term's values: a column's type, or the name of a period."""
    match term:
        case Field(name):
            return columns[name].type if name in columns else "text"
        case Operation(name, (first, *_)) | Measure(name, (first, *_)) if name in _LIKE_THEIR_CELLS:
            return kind_of(first, columns)
        case Operation("as type", (_, Constant("str"))):
            return "text"
        case Operation(name):
            return "boolean" if is_test(term) else _KINDS.get(name, "number")
    return "number"


def kinds_for(how: str) -> tuple[str, ...] | None:
    """The kinds of column that can be measured so. None for all."""
    if how in ("min", "max"):
        return ("number", "date", "duration")
    return ("number", "boolean", "duration") if how in ("sum", "mean", "median", "std") else None


def tests_for(kind: str) -> Mapping[str, str]:
    known = {"text": _OF_TEXT, "number": _OF_NUMBERS, "boolean": {"is": "==", **_GAPS}}
    return _GAPS if kind in ("time", "duration") else known.get(kind, _OF_DATES)


def values_for(subject: Term, columns: Columns, table: str) -> dict[str, Term]:
    """The values to suggest in a condition on `subject`, by their words. Others can be typed."""
    kind = kind_of(subject, columns)
    found: list[Term] = []
    match subject:
        case _ if kind == "boolean":
            found = [YES, NO]
        case Field(name) if kind == "text" and name in columns:
            found = [Constant(v) for v in sorted(str(v) for v, _ in columns[name].common)]
        case Field(name) if kind == "number" and name in columns:
            few = columns[name].distinct <= len(columns[name].common)
            numbers = (v for v, _ in columns[name].common if few and isinstance(v, int | float))
            found = list(map(Constant, sorted(numbers)))
            found += (
                Computation((table,), values=(Measure(how, (subject,)),), measured=True)
                for how in ("mean", "median")
            )
        case Operation("month"):
            return {calendar.month_name[number]: Constant(number) for number in range(1, 13)}
        case Operation("weekday" | "month name" as part):
            names = calendar.day_name if part == "weekday" else calendar.month_name[1:]
            found = list(map(Constant, names))
        case Operation("year"):
            found = [Relative("today.year"), Relative("today.year - 1")]
        case _ if kind in _FREQUENCIES:
            now = f"today.to_period({_FREQUENCIES[kind]!r})"
            found = [Relative(now), Relative(f"{now} - 1")]
        case _ if kind == "date":
            found = [Relative("today"), *(_ago(days, "day") for days in (7, 30, 90, 365))]
    if kind in ("number", "date") and isinstance(subject, Field):
        found += (Field(n) for n, c in columns.items() if c.type == kind and n != subject.name)
    return {words_of(term): term for term in found}


def operands_for(columns: Columns, measured: bool) -> dict[str, Term]:
    """What a cell may be multiplied by, say; or a figure, if `measured`."""
    found: list[Term] = [Field(name) for name, c in columns.items() if c.type == "number"]
    if measured:
        totals = (Measure("sum", (Field(n),)) for n, c in columns.items() if c.is_measure)
        kinds = (Measure("nunique", (Field(n),)) for n, c in columns.items() if not c.is_measure)
        found = [COUNT, *totals, *kinds]
    return {capitalised(words_of(term)) if measured else words_of(term): term for term in found}


def typed(text: str, kind: str) -> Term:
    if kind == "text" and text:
        return Constant(text)
    text = text.strip()
    if not text:
        raise EntryError("Choose or type a value.")
    if kind == "number":
        return Constant(_number(text))
    if kind == "boolean":
        return NO if text.lower() in ("no", "false") else YES
    if kind in _WRITTEN:
        pattern, wanted = _WRITTEN[kind]
        if not re.fullmatch(pattern, text.upper()):
            raise EntryError(f"“{text}” is not {wanted}.")
        return Constant(text.upper())
    if kind == "date" and (found := re.fullmatch(r"(\d{1,4}) (day|week|month|year)s? ago", text)):
        return _ago(int(found[1]), found[2])
    try:
        # A week is named by any of its days.
        day = dt.datetime.fromisoformat(text.partition("/")[0])
    except ValueError:
        raise EntryError(f"“{text}” is not a date, such as 2025-03-31.") from None
    return Constant(day.isoformat(" ").removesuffix(" 00:00:00"))


def _ago(count: int, unit: str) -> Relative:
    return Relative(f"today - pd.DateOffset({unit}s={count})")


def _number(text: str) -> float:
    """A comma is taken only between thousands: 1,5 is refused, and not read as 15."""
    bare = re.sub(r",(?=\d{3}(?!\d))", "", text.strip("$£€¥₹% "))
    try:
        if math.isfinite(number := float(bare)):
            return int(bare) if re.fullmatch(r"-?\d+", bare) else number
    except ValueError:
        pass
    raise EntryError(f"“{text}” is not a number, such as 1250.5.")

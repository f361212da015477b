"""What pandas does to each row's value, in SQL."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from hushtable_kernel.inside.remote.query import NUMBERS, Expression, NoSqlError, literal

WEEKDAYS = [pd.Timestamp(2024, 1, day).day_name() for day in range(1, 8)]
MONTHS = [pd.Timestamp(2024, month, 1).month_name() for month in range(1, 13)]


def compared(left: Expression, sign: str, other: Any) -> Expression:
    if left.kind == "period" and not isinstance(other, Expression):
        period = pd.Period(other, left.frequency)
        start, end = (literal(each.start_time).sql for each in (period, period + 1))
        within = f"({left.sql} >= {start} AND {left.sql} < {end})"
        tests = {
            "=": within, "<>": f"({within} IS NOT TRUE)", "<": f"{left.sql} < {start}",
            ">=": f"{left.sql} >= {start}", "<=": f"{left.sql} < {end}", ">": f"{left.sql} >= {end}",
        }  # fmt: skip
        return Expression(tests[sign], "test")
    right = other if isinstance(other, Expression) else literal(other, left.kind)
    if _family(left) != _family(right):
        raise TypeError(f"Invalid comparison between {left.kind} and {right.kind}")
    if left.kind == "text" and sign not in ("=", "<>"):
        return Expression(f"{left.ranked} {sign} {right.sql}", "test")
    sides = [f"({side.value})" if side.kind == "test" else side.value for side in (left, right)]
    if sign == "<>":
        return negated(Expression(" = ".join(sides), "test"))
    return Expression(f" {sign} ".join(sides), "test")


def _family(expression: Expression) -> str:
    return {"whole": "number", "test": "boolean"}.get(expression.kind, expression.kind)


def as_test(expression: Expression) -> str:
    if expression.kind not in ("test", "boolean"):
        raise TypeError(f"a column of {expression.kind} is no condition")
    return expression.sql


def negated(test: Expression) -> Expression:
    return Expression(f"({as_test(test)}) IS NOT TRUE", "test")


def chosen(test: str, cell: Expression, rest: Expression) -> Expression:
    if _family(cell) != _family(rest):
        raise NoSqlError(f"Mixing {cell.kind} and {rest.kind} in a column")
    kind = "number" if "number" in (cell.kind, rest.kind) else cell.kind
    sql = f"CASE WHEN {test} THEN {cell.value} ELSE {rest.value} END"
    return Expression(sql, "boolean" if kind == "test" else kind, cell.frequency)


def rounded(cell: Expression, decimals: int) -> Expression:
    """Round numbers as pandas does.

    pandas rounds a half to the even number, and most databases away from zero.
    """
    scale = f"CAST({10.0**decimals} AS DOUBLE PRECISION)"
    x = f"({cell.number} * {scale})"
    near = f"CASE WHEN {x} - FLOOR({x}) = 0.5 THEN 2 * ROUND({x} / 2) ELSE ROUND({x}) END"
    return Expression(f"({near} / {scale})", "whole" if cell.kind == "whole" else "number")


def any_of(tests: Iterable[str]) -> Expression:
    return Expression(f"({' OR '.join(tests) or 'FALSE'})", "test")


def among(cell: Expression, values: Iterable[Any]) -> Expression:
    if cell.kind == "period":
        return any_of(compared(cell, "=", value).sql for value in values)
    items = [literal(value, cell.kind) for value in values]
    listed = ", ".join(dict.fromkeys(i.sql for i in items if _family(i) == _family(cell)))
    tests = [f"{cell.value} IN ({listed})"] if listed else []
    if any(item.sql == "NULL" for item in items):
        tests.append(f"{cell.sql} IS NULL")
    return any_of(tests)


def combined(left: Expression, sign: str, right: Expression) -> Expression:
    kinds = {left.kind, right.kind}
    if sign in ("AND", "OR"):
        return Expression(f"({as_test(left)} {sign} {as_test(right)})", "test")
    if kinds == {"date"} and sign == "-":
        return Expression(
            f"(EXTRACT(EPOCH FROM {left.sql}) - EXTRACT(EPOCH FROM {right.sql}))", "seconds"
        )
    if kinds == {"text"} and sign == "+":
        return Expression(f"({left.sql} || {right.sql})", "text")
    if not kinds <= {*NUMBERS, "test", "boolean"} and (kinds, sign) != ({"seconds"}, "/"):
        raise NoSqlError(f"{left.kind} {sign} {right.kind}")
    a, b, kind = left.number, right.number, "number" if "number" in kinds else "whole"
    if sign in ("/", "//"):
        ratio = f"(CAST({a} AS DOUBLE PRECISION) / NULLIF({b}, 0))"
        if not re.fullmatch(r"[\d.]*[1-9][\d.]*", b):
            # A gap here would be left out of a mean or a count without a word.
            endless = f"NULLIF({a}, 0) * CAST('Infinity' AS DOUBLE PRECISION)"
            ratio, kind = f"(CASE WHEN {b} = 0 THEN {endless} ELSE {ratio} END)", "number"
        return Expression(ratio, "number") if sign == "/" else Expression(f"FLOOR{ratio}", kind)
    if sign == "+" and kinds <= {"test", "boolean"}:
        return combined(left, "OR", right)
    if sign == "**":
        no_root = f"{a} < 0 AND {b} <> FLOOR({b})"
        power = f"POWER(CAST({a} AS DOUBLE PRECISION), {b})"
        return Expression(f"CASE WHEN {no_root} THEN NULL ELSE {power} END", "number")
    # A product of two ordinary whole numbers soon passes 32 bits.
    a = f"CAST({a} AS BIGINT)" if (sign, kind) == ("*", "whole") else a
    return Expression(f"({a} {sign} {b})", kind)


def date_part(date: Expression, name: str) -> Expression:
    match date.kind, name:
        case "date", "year" | "month" | "day" | "quarter" | "hour" | "minute":
            return Expression(f"EXTRACT({name.upper()} FROM {date.sql})", "whole")
        case "date", "dayofweek" | "weekday":
            return Expression(f"((EXTRACT(DOW FROM {date.sql}) + 6) % 7)", "whole")
        case "date", "day_name":
            return _spelled(date_part(date, "dayofweek"), enumerate(WEEKDAYS))
        case "date", "month_name":
            return _spelled(date_part(date, "month"), enumerate(MONTHS, 1))
        case "date", "date" | "normalize":
            return Expression(f"DATE_TRUNC('day', {date.sql})", "date")
        case "period", "start_time":
            return Expression(date.value, "date")
        case "seconds", "days":
            return Expression(f"FLOOR({date.sql} / 86400.0)", "whole")
        case "seconds", "total_seconds":
            return Expression(date.sql, "number")
    raise NoSqlError(f".dt.{name} of {date.kind}")


def _spelled(number: Expression, names: Iterable[tuple[int, str]]) -> Expression:
    cases = " ".join(f"WHEN {value} THEN '{name}'" for value, name in names)
    return Expression(f"CASE {number.sql} {cases} END", "text")


def containing(text: Expression, pattern: str, case: bool, regex: bool) -> Expression:
    """Test whether texts contain a pattern.

    Of regular expressions, only plain alternatives: databases do not agree on the rest.
    """
    if regex and re.search(r"[.^$*+?()\[\]{}\\]", pattern):
        raise NoSqlError("A regular expression")
    parts = [literal(part).sql for part in (pattern.split("|") if regex else [pattern])]
    fold = "{}" if case else "LOWER({})"
    return any_of(f"STRPOS({fold.format(text.sql)}, {fold.format(part)}) > 0" for part in parts)

"""What MySQL and MariaDB lack, or would quietly work out in another way."""

from sqlglot import exp

_STARTS = {
    "DAY": "DATE({0})",
    "WEEK": "DATE({0}) - INTERVAL WEEKDAY({0}) DAY",
    "MONTH": "DATE({0}) - INTERVAL (DAY({0}) - 1) DAY",
    "QUARTER": "MAKEDATE(YEAR({0}), 1) + INTERVAL (QUARTER({0}) - 1) QUARTER",
    "YEAR": "MAKEDATE(YEAR({0}), 1)",
}


def in_mysql(node: exp.Expr) -> str | None:
    """A part of a query in MySQL's SQL. None for what sqlglot translates rightly."""
    match node:
        case exp.Extract() if node.name.upper() == "DOW":
            return f"(DAYOFWEEK({_sql(node.expression)}) - 1)"
        case exp.Extract() if node.name.upper() == "EPOCH":
            return f"(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {_sql(node.expression)}) / 1e6)"
        case exp.TimestampTrunc() if start := _STARTS.get(node.text("unit").upper()):
            return f"CAST({start.format(_sql(node.this))} AS DATETIME)"
        case exp.Stddev():
            return f"STDDEV_SAMP({_sql(node.this)})"
        case exp.Variance():
            return f"VAR_SAMP({_sql(node.this)})"
        case exp.Corr():
            # Each takes the other's gaps, so that only whole pairs count.
            first, second = f"({_sql(node.this)})", f"({_sql(node.expression)})"
            x, y = f"({first} + 0e0 * {second})", f"({second} + 0e0 * {first})"
            together = f"(VAR_POP({x} + {y}) - VAR_POP({x}) - VAR_POP({y})) / 2"
            return f"({together} / NULLIF(STDDEV_POP({x}) * STDDEV_POP({y}), 0))"
        case exp.Cast() if node.this.is_string and node.this.name == "Infinity":
            # It has no infinity, and would make 0 of it. This fails, and only if it is reached.
            return "EXP(1000)"
    return None


def without_filters(query: exp.Query) -> None:
    """Rewrite SUM(x) FILTER (WHERE test) as SUM(CASE WHEN test THEN x END), in place."""
    for node in list(query.find_all(exp.Filter))[::-1]:
        measure, test = node.this, node.expression.this
        given = measure.this
        cell = given.expressions[0] if isinstance(given, exp.Distinct) else given
        value = exp.Literal.number(1) if isinstance(cell, exp.Star) else cell.copy()
        cell.replace(exp.case().when(test, value))
        node.replace(measure)


def _sql(node: exp.Expr) -> str:
    return node.sql("mysql")

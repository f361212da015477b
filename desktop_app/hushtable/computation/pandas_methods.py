"""What each pandas method does to a `Computation`."""

from dataclasses import replace

from hushtable.computation import algebra, pandas_layout
from hushtable.computation.calls import Call
from hushtable.computation.terms import (
    Computation,
    Constant,
    Field,
    Filter,
    Measure,
    Opaque,
    Operation,
    Order,
    Term,
    tables,
)
from hushtable.computation.years import is_financial

MEASURES = {
    "sum": "sum", "mean": "mean", "average": "mean", "median": "median", "min": "min",
    "max": "max", "std": "std", "var": "var", "count": "count", "size": "count",
    "nunique": "nunique", "any": "any", "all": "all", "quantile": "quantile", "corr": "corr",
    "skew": "skew", "kurt": "kurt", "kurtosis": "kurt", "first": "first", "last": "last",
}  # fmt: skip
ROW_OPERATIONS = {
    "isin": "in", "between": "between", "contains": "contains", "startswith": "starts with",
    "endswith": "ends with", "isna": "missing", "isnull": "missing", "abs": "abs",
    "day_name": "weekday", "month_name": "month name", "len": "length", "fillna": "filled",
    "eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<=", "add": "+", "sub": "-",
    "mul": "*", "div": "/", "diff": "change", "pct_change": "relative change",
    "cumsum": "running total", "where": "only if", "shift": "previous", "normalize": "date",
    "total_seconds": "seconds",
}  # fmt: skip
# These change a result's wrapping or spelling, not what it says.
UNCHANGING = {
    "tolist", "to_list", "to_frame", "to_dict", "to_numpy", "to_pandas", "copy", "item", "squeeze", "round",
    "reset_index", "rename", "unstack", "sort_index", "lower", "upper", "strip", "casefold", "astype",
}  # fmt: skip
PERIODS = {"D": "date", "W": "week", "M": "calendar month", "Q": "calendar quarter", "Y": "year"}
# These look at the rows before, so in groups they start again with each group.
_ALONG_ROWS = {"diff", "pct_change", "cumsum", "shift"}
_SHARED_BY_A_GROUP = ("min", "max", "sum", "mean")
_ON_A_WIDE_TABLE = UNCHANGING | {"fillna", "abs", "add", "sub", "mul", "div"}
_ANY_KEYWORD = (UNCHANGING | {"agg", "aggregate", "assign", "merge"}) - {"sort_index"}


def apply(rows: Computation, call: Call) -> Term:
    """The result of a method. It is `Opaque` if the method, or that use of it, is not known."""
    call = call.in_order()
    known = _along_columns(rows, call)
    is_known = call.is_plain or call.method in _ANY_KEYWORD
    # Most methods work on each column of a table that has groups along the top.
    if not known and is_known and (not rows.across or call.method in _ON_A_WIDE_TABLE):
        known = (
            _over_periods(rows, call)
            or pandas_layout.apply(rows, call)
            or _per_row(rows, call)
            or _summary(rows, call)
            or _arrangement(rows, call)
        )
    if isinstance(known, Computation) and call.literal(-1, "ignore_index"):
        return replace(known, index="places")
    return known or Opaque((rows, *_keys(rows, call.get(0, "subset")), *call.terms))


def _keys(rows: Computation, term: Term | None) -> tuple[Term, ...]:
    match term:
        case None:
            return ()
        case Constant(str(name)):
            return (algebra.column(rows, name),)
        case Constant(tuple(names)):
            return tuple(algebra.column(rows, str(name)) for name in names)
        case Operation("list", parts):
            return tuple(key for part in parts for key in _keys(rows, part))
    return (algebra.per_row(term),)


def _over_periods(rows: Computation, call: Call) -> Term | None:
    """Moving averages and resampling, which take two calls. Between them the value is opaque."""
    match call.method, rows.values:
        case "rolling", (value,) if len(call.terms) == 1 and isinstance(call.literal(0), int):
            if rows.groups and not rows.measured:
                return None
            return replace(rows, values=(Opaque((Operation("rolling", (value, *call.terms)),)),))
        case "resample", (Measure("sum" | "count" | "nunique") as value,):
            made = (group.definition for group in rows.groups if isinstance(group, Field))
            period = PERIODS.get(str(call.literal(0)))
            if any(isinstance(each, Operation) and each.name == period for each in made):
                return replace(rows, values=(Opaque((Operation("resample", (value,)),)),))
        case "mean", (Opaque((Operation("rolling", parts),)),):
            return replace(rows, values=(Operation("moving average", parts),))
        case "sum", (Opaque((Operation("resample", parts),)),):
            return replace(rows, values=parts)
    return None


def _along_columns(rows: Computation, call: Call) -> Term | None:
    """A measure of each row's cells, as in `sum(axis=1)`."""
    if call.method not in MEASURES or call.literal(-1, "axis") not in (1, "columns"):
        return None
    if rows.across:
        return algebra.measure(
            replace(algebra.on_result(rows), groups=rows.groups[:-1]), MEASURES[call.method]
        )
    return replace(rows, values=(Operation(f"row {call.method}", rows.values),))


def _per_row(rows: Computation, call: Call) -> Term | None:
    """Methods that give a value for each row or group that there already is."""
    method, in_groups = call.method, bool(rows.groups) and not rows.measured
    if method in UNCHANGING:
        return rows
    if method == "dropna" and len(rows.values) == 1:
        return replace(algebra.reindexed(rows), without_gaps=True)
    if method == "duplicated" and len(call.arguments) < 2 and not rows.measured:
        keys = _keys(rows, call.get(0)) or rows.values
        return replace(rows, values=(Operation("repeated", keys),))
    if method == "assign":
        for name, value in call.keywords.items():
            rows = algebra.add_column(rows, name, value)
        return rows
    if not algebra.is_column(rows):
        return None
    if in_groups and method == "transform" and (how := call.literal(0)) in _SHARED_BY_A_GROUP:
        return _ungrouped(rows, Operation(f"group {how}", (*rows.values, *rows.groups)))
    if in_groups and method in _ALONG_ROWS:
        along = Operation(ROW_OPERATIONS[method], (*rows.values, *call.arguments))
        return _ungrouped(rows, Operation("within", (along, *rows.groups)))
    if method == "map" and (counted := _counted_column(call.get(0))):
        return replace(rows, values=(Operation("rows in", (*rows.values, counted)),))
    if method in ("notna", "notnull"):
        return algebra.combine("not", algebra.combine("missing", rows))
    if method == "to_period" and (period := PERIODS.get((frequency := str(call.literal(0)))[:1])):
        year_end = call.arguments if is_financial(frequency) else ()
        return algebra.combine(period, rows, *year_end)
    if method in ROW_OPERATIONS:
        return algebra.combine(ROW_OPERATIONS[method], rows, *call.arguments)
    return None


def _counted_column(term: Term | None) -> Computation | None:
    """The column of a whole table, if the term is how often each of its values comes up."""
    match term:
        case Computation(
            groups=(key,), values=(Measure("count"),), filters=(), having=(), kept=None, source=None
        ):
            return Computation(term.tables, term.joins, values=(key,))
    return None


def _ungrouped(rows: Computation, value: Term) -> Computation:
    return replace(rows, groups=(), values=(value,), index="old places")


def _summary(rows: Computation, call: Call) -> Term | None:
    """Methods that group rows or measure them."""
    match call.method:
        case "groupby" if call.arguments:
            rows = algebra.on_result(rows) if rows.kept or rows.measured or rows.distinct else rows
            rows = replace(rows, groups=_keys(rows, call.get(0)))
            return replace(
                rows, index="groups" if call.literal(-1, "as_index", default=True) else "places"
            )
        case "value_counts" if rows.values:
            return _counted_values(rows, call)
        case "mode" if algebra.is_column(rows):
            return replace(
                algebra.count_values(rows), kept=(0, 1), labels_only=True, index="places"
            )
        case "count" if not (rows.values or rows.measured):
            return algebra.measure(rows, "count filled")
        case "agg" | "aggregate":
            return _several_measures(rows, call)
        case "corr" if call.literal(-1, "method", default="pearson") != "pearson":
            return algebra.measure(rows, "rank corr", *call.arguments)
        case "size" if rows.groups and not rows.measured:
            sizes = algebra.measure(replace(rows, values=()), "count")
            return (
                algebra.with_headings(sizes, ["size"]) if isinstance(sizes, Computation) else sizes
            )
        case method if method in MEASURES and (
            method in ("corr", "quantile") or not call.arguments
        ):
            return algebra.measure(rows, MEASURES[method], *call.arguments)
    return None


def _counted_values(rows: Computation, call: Call) -> Term | None:
    counts, heading = algebra.count_values(rows), "count"
    if call.literal(0):
        if not counts.order:  # Each share would be of its own group, and not of all rows.
            return None
        counts, heading = replace(counts, values=(Measure("share"),)), "proportion"
    if counts.order:
        counts = algebra.rank(counts, None, not call.literal(-1, "ascending"))
    return algebra.with_headings(counts, [heading])


def _several_measures(rows: Computation, call: Call) -> Term | None:
    """`agg`, with names of measures: in a list, by column, or each under a heading."""
    pairs: list[tuple[tuple[Term, ...], object]] = []
    for term in call.terms:
        match term:
            case Constant((str(name), how)) if call.keywords:
                pairs.append(((algebra.column(rows, name),), how))
            case Constant(names):
                pairs += [
                    (rows.values, how) for how in (names if isinstance(names, tuple) else [names])
                ]
            case Operation("named values", parts):
                for key, value in zip(parts[::2], parts[1::2], strict=True):
                    pairs.append(
                        (_keys(rows, key), value.value if isinstance(value, Constant) else None)
                    )
            case _:
                return None
    if rows.measured or rows.kept or rows.distinct or not all(how in MEASURES for _, how in pairs):
        return None
    measures = (Measure(MEASURES[str(how)], () if how == "size" else of) for of, how in pairs)
    measured = replace(rows, values=tuple(measures), measured=True, order=None)
    listed = call.literal(0)
    return algebra.with_headings(measured, listed if isinstance(listed, tuple) else call.keywords)


def _arrangement(rows: Computation, call: Call) -> Term | None:
    """Methods that sort rows, pick some, or match them with another table's."""
    method, count = call.method, call.literal(0, default=5)
    is_one_list = rows.measured == bool(rows.groups)
    match method:
        case "sort_values":
            by = _keys(rows, call.get(0))
            ascending = call.literal(-1, "ascending", default=True)
            ups = (
                ascending
                if isinstance(ascending, tuple) and ascending
                else [ascending] * max(1, len(by))
            )
            then = tuple(Order(key, not up) for key, up in zip(by[1:], ups[1:], strict=False))
            return algebra.rank(rows, by[0] if by else None, not ups[0], then)
        case "nlargest" | "nsmallest" if isinstance(count, int) and is_one_list:
            by = _keys(rows, call.get(1))
            then = tuple(Order(key, method == "nlargest") for key in by[1:])
            ranked = algebra.rank(rows, by[0] if by else None, method == "nlargest", then)
            return algebra.cut(ranked, 0, count)
        case "idxmax" | "idxmin" if algebra.is_column(rows) and is_one_list:
            ranked = algebra.rank(rows, None, method == "idxmax")
            if not isinstance(best := algebra.cut(ranked, 0, 1), Computation):
                return best
            # After `reset_index` the label is a row's number, and no longer a group's name.
            best = algebra.on_result(best) if rows.measured and rows.index != "groups" else best
            return replace(best, labels_only=True, index="none")
        case "head" | "tail" if isinstance(count, int) and count and is_one_list:
            return (
                algebra.cut(rows, 0, count) if method == "head" else algebra.cut(rows, -count, None)
            )
        case "unique" | "drop_duplicates" if not call.terms:
            rows = algebra.reindexed(algebra.further(rows) if rows.kept else rows)
            return replace(rows, distinct=True, index="none" if method == "unique" else rows.index)
        case "dropna" if not (rows.measured or call.arguments):
            keys = _keys(rows, call.get(-1, "subset")) or rows.values
            subset = call.literal(-1, "subset")
            code = f"{rows.rows_code}.dropna(subset={list(subset) if isinstance(subset, tuple) else subset!r})"
            return algebra.keep_where(
                rows, [Filter(Operation("complete", keys))], "" if rows.values else code
            )
        case "merge" if isinstance(other := call.get(0, "right"), Computation):
            return _merged(rows, other, call)
    return None


def _merged(rows: Computation, other: Computation, call: Call) -> Term | None:
    how = call.literal(1, "how", default="inner")
    if other.measured or other.source or other.kept or rows.measured or how == "cross":
        return None
    # A side's filters hold for the result only if the other side's rows need a match in it.
    optional = {"inner": [], "left": [other], "right": [rows]}.get(str(how), [rows, other])
    tests = (condition.test for side in optional for condition in side.filters)
    if any(getattr(test, "name", "") != "complete" for test in tests):
        return None
    rows = algebra.on_result(rows) if rows.kept else rows
    key = call.literal(2, "on", "left_on", default="their shared columns")
    return replace(
        rows,
        tables=(*(rows.tables or tables(rows)), *other.tables),
        joins=(
            *rows.joins,
            *other.joins,
            " and ".join(map(str, key)) if isinstance(key, tuple) else str(key),
        ),
        filters=(*rows.filters, *other.filters),
        values=(),
        rows_code="",
        whole_code="",
        index="places",
    )

"""What each pandas method does to a `Computation`."""

from dataclasses import dataclass, replace

from hushtable.computation import algebra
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
)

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


@dataclass(frozen=True)
class Call:
    method: str
    arguments: tuple[Term, ...]
    keywords: dict[str, Term]

    def get(self, place: int, *keywords: str) -> Term | None:
        named = (self.keywords[keyword] for keyword in keywords if keyword in self.keywords)
        return self.arguments[place] if 0 <= place < len(self.arguments) else next(named, None)

    def literal(self, place: int, *keywords: str, default: object = None) -> object:
        term = self.get(place, *keywords)
        return term.value if isinstance(term, Constant) else term or default

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.arguments, *self.keywords.values())


def apply(rows: Computation, call: Call) -> Term:
    """Opaque for a method, or a use of one, that is not known."""
    known = (
        _over_periods(rows, call)
        or _layout(rows, call)
        or _per_row(rows, call)
        or _summary(rows, call)
        or _arrangement(rows, call)
    )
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
    """Each takes two calls. Between them the value is opaque, in case the second is another."""
    match call.method, rows.values:
        case "rolling", (value,) if len(call.terms) == 1 and isinstance(call.literal(0), int):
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


def _layout(rows: Computation, call: Call) -> Term | None:
    """How a table of groups is set out."""
    if not (rows.measured and rows.groups):
        return None
    match call.method:
        case "unstack" if not call.arguments and len(rows.groups) > 1:
            return replace(rows, across=True)
        case "sort_index" if not rows.kept:
            ascending = call.literal(-1, "ascending", default=True)
            return replace(rows, order=None if ascending else Order(rows.groups[0], True))
        case "reset_index" | "to_frame" | "rename" if isinstance(h := call.literal(0, "name"), str):
            return algebra.with_headings(rows, [h])
    return None


def _per_row(rows: Computation, call: Call) -> Term | None:
    method = call.method
    if method in UNCHANGING or (method == "dropna" and len(rows.values) == 1):
        return rows
    if method == "duplicated":
        keys = _keys(rows, call.get(0, "subset")) or rows.values
        return replace(rows, values=(Operation("repeated", keys),))
    if method in MEASURES and call.literal(-1, "axis") in (1, "columns"):
        return replace(rows, values=(Operation(f"row {method}", rows.values),))
    if (
        method == "transform"
        and rows.groups
        and (how := call.literal(0)) in ("min", "max", "sum", "mean")
    ):
        return replace(
            rows, groups=(), values=(Operation(f"group {how}", (*rows.values, *rows.groups)),)
        )
    if method == "assign":
        for name, value in call.keywords.items():
            rows = algebra.add_column(rows, name, value)
        return rows
    if not algebra.is_column(rows):
        return None
    if method in ("notna", "notnull"):
        return algebra.combine("not", algebra.combine("missing", rows))
    if method == "to_period" and (period := PERIODS.get(str(call.literal(0, "freq"))[:1])):
        return algebra.combine(period, rows)
    if method in ROW_OPERATIONS:
        return algebra.combine(ROW_OPERATIONS[method], rows, *call.arguments)
    return None


def _summary(rows: Computation, call: Call) -> Term | None:
    match call.method:
        case "groupby":
            rows = algebra.on_result(rows) if rows.kept or rows.measured else rows
            return replace(rows, groups=_keys(rows, call.get(0, "by")))
        case "value_counts" if rows.values:
            counts = algebra.count_values(rows)
            if call.literal(0, "normalize"):
                counts = algebra.rank(replace(counts, values=(Measure("share"),)), None, True)
            return algebra.rank(counts, None, not call.literal(-1, "ascending"))
        case "mode" if rows.values:
            return replace(algebra.count_values(rows), kept=(0, 1), labels_only=True)
        case "agg" | "aggregate":
            return _several_measures(rows, call)
        case "corr" if call.literal(-1, "method", default="pearson") != "pearson":
            return algebra.measure(rows, "rank corr", *call.arguments)
        case "size" if rows.groups and not rows.measured:
            return algebra.measure(replace(rows, values=()), "count")
        case method if method in MEASURES:
            return algebra.measure(rows, MEASURES[method], *call.arguments)
    return None


def _several_measures(rows: Computation, call: Call) -> Term | None:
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
    if rows.measured or rows.kept or not all(how in MEASURES for _, how in pairs):
        return None
    measures = (Measure(MEASURES[str(how)], () if how == "size" else of) for of, how in pairs)
    measured = replace(rows, values=tuple(measures), measured=True)
    return algebra.with_headings(measured, call.keywords)


def _arrangement(rows: Computation, call: Call) -> Term | None:
    method, count = call.method, call.literal(0, "n", default=5)
    match method:
        case "sort_values":
            by = _keys(rows, call.get(0, "by"))
            ascending = call.literal(-1, "ascending", default=True)
            ups = ascending if isinstance(ascending, tuple) and ascending else [ascending] * 9
            then = tuple(Order(key, not up) for key, up in zip(by[1:], ups[1:], strict=False))
            return algebra.rank(rows, by[0] if by else None, not ups[0], then)
        case "nlargest" | "nsmallest" if isinstance(count, int) and rows.measured == bool(
            rows.groups
        ):
            by = _keys(rows, call.get(1, "columns"))
            then = tuple(Order(key, method == "nlargest") for key in by[1:])
            ranked = algebra.rank(rows, by[0] if by else None, method == "nlargest", then)
            return algebra.cut(ranked, 0, count)
        case "idxmax" | "idxmin" if algebra.is_column(rows) and rows.measured == bool(rows.groups):
            ranked = algebra.rank(rows, None, method == "idxmax")
            return replace(ranked, kept=(0, 1), labels_only=True)
        case "head" | "tail" if isinstance(count, int) and rows.measured == bool(rows.groups):
            return (
                algebra.cut(rows, 0, count) if method == "head" else algebra.cut(rows, -count, None)
            )
        case "unique" | "drop_duplicates" if not call.terms:
            return replace(algebra.on_result(rows) if rows.kept else rows, distinct=True)
        case "dropna" if not rows.measured:
            keys = _keys(rows, call.get(-1, "subset")) or rows.values
            subset = call.literal(-1, "subset")
            code = f"{rows.rows_code}.dropna(subset={list(subset) if isinstance(subset, tuple) else subset!r})"
            return algebra.keep_where(
                rows, [Filter(Operation("complete", keys))], "" if rows.values else code
            )
        case "merge" if isinstance(other := call.get(0, "right"), Computation):
            if other.measured or other.source or rows.measured:
                return None
            key = call.literal(-1, "on", "left_on", default="their shared columns")
            return replace(
                rows,
                tables=(*rows.tables, *other.tables),
                joins=(*rows.joins, *other.joins, str(key)),
                filters=(*rows.filters, *other.filters),
                rows_code="",
                whole_code="",
            )
    return None

"""What each function of Python, pandas and NumPy does to a `Computation`."""

from dataclasses import replace

from hushtable.computation import algebra
from hushtable.computation.calls import Call
from hushtable.computation.pandas_methods import MEASURES
from hushtable.computation.terms import Computation, Constant, Opaque, Operation, Term

# These change a value's wrapping, not what it says.
_WRAPPERS = {"float", "int", "str", "bool", "round", "dict", "to_datetime"}


def apply(call: Call) -> Term:
    """The result of a function. It is `Opaque` if the function, or that use of it, is not known."""
    match call.method, call.arguments:
        case "reconcile", (Computation() as before, Computation() as after, Constant(key)):
            return Computation((*before.tables, *after.tables), (str(key),))
        case "Timestamp", (Constant(str()) as day,):
            return day
        case "list", (Computation(values=(), labels_only=False) as rows,):
            return Operation("column names", (rows,))
        case "list", (Computation() as rows,):
            return replace(rows, index="none")
        case "list" | "print", (only,):
            return only
        case name, (first, *_) if name in _WRAPPERS:
            return first
        case "sqrt" | "log" | "log10" | "abs" as name, (only,):
            return algebra.combine(name, only)
        case "sorted", (Computation() as rows,) if "key" not in call.keywords:
            return algebra.rank(
                replace(rows, index="none"), None, bool(call.literal(-1, "reverse"))
            )
        case "set", (Computation() as rows,):
            return replace(
                algebra.further(rows) if rows.kept else rows, distinct=True, index="none"
            )
        case "with_totals", (Computation() as rows, *_):
            return replace(rows, totals=True)
        case "where", (test, Computation() as rows, otherwise) if algebra.is_column(rows):
            return algebra.combine("only if", rows, test, otherwise)
        case "DataFrame", (Operation("named values", parts),):
            return _side_by_side(parts[::2], parts[1::2]) or Opaque(parts)
        case "concat", (Operation("list" | "named values", parts),):
            parts = tuple(part for part in parts if not isinstance(part, Constant))
            plain = [p for p in parts if isinstance(p, Computation) and p.is_whole]
            if len(plain) == len(parts):
                return Computation(tuple(name for part in plain for name in part.tables))
        case name, (Computation() as rows,) if name in MEASURES and name not in ("std", "var"):
            if call.keywords or rows.across:
                return Opaque(call.terms)
            return algebra.measure(rows, MEASURES[name])
    return Opaque(call.terms)


def _side_by_side(headings: tuple[Term, ...], items: tuple[Term, ...]) -> Term | None:
    """Several figures for the same groups, as one table."""
    each = [i for i in items if isinstance(i, Computation) and i.measured and algebra.is_column(i)]
    if not each or len(each) < len(items) or not algebra.are_lined_up(*each):
        return None
    table = replace(each[0], values=tuple(item.values[0] for item in each), order=None)
    return algebra.with_headings(table, (str(getattr(h, "value", "")) for h in headings))

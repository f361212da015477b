"""Values as people write them."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.computation import terms
from hushtable.computation.terms import Computation, Constant, Field, Measure, Operation, Term
from hushtable.computation.words import listed
from hushtable.sources.display import show_as_rounded, show_cell
from hushtable.sources.profile import Column
from hushtable.sources.source import Source
from hushtable_kernel.wire import INFINITY, ResultTable, Value
from hushtable_methods.cells import counting

MAX_LISTED = 20
_KEEP_THE_UNIT = {"sum", "mean", "median", "min", "max", "std", "first", "last", "quantile"}


def column_of(term: Term, sources: Sequence[Source]) -> Column | None:
    """The column whose unit a result has, if there is one."""
    match term:
        case Field(name, None):
            return next(filter(None, (source.profile.column(name) for source in sources)), None)
        case Field(_, definition) if definition:
            return column_of(definition, sources)
        case Computation(labels_only=True, groups=(group,)):
            return column_of(group, sources)
        case Computation(values=(only,), labels_only=False):
            return column_of(only, sources)
        case Measure(name, (only,)) if name in _KEEP_THE_UNIT:
            return column_of(only, sources)
        case Operation("negative" | "abs" | "only if", (first, *_)):
            return column_of(first, sources)
        case Operation("+" | "-", (first, second)) if column_of(first, sources) == column_of(
            second, sources
        ):
            column = column_of(first, sources)
            return column if column and column.is_measure else None
    return None


def figure(value: Value, computed: Term, sources: Sequence[Source]) -> str | None:
    """A value as people write it, with its unit. None if it is better shown as a table."""
    column = column_of(computed, sources)
    products = [part for part in terms.find(Operation, computed) if part.name == "*"]
    percent = any(Constant(100) in product.parts for product in products[:1])
    unit = "%" if percent else column.unit if column else None
    label = bool(column and (column.is_year or column.is_id))
    if (
        isinstance(value, list)
        and 0 < len(value) <= 3
        and not any(isinstance(v, list | dict) for v in value)
    ):
        return listed(show_cell(item, unit, label) for item in value)
    if value is None or isinstance(value, list | dict | ResultTable):
        return None
    return show_cell(value, unit, label)


def holds_infinity(value: Value) -> bool:
    if isinstance(value, ResultTable):
        figures = (cells for cells in value.rows.columns if pa.types.is_floating(cells.type))
        return any(pc.any(pc.is_inf(cells.cast(pa.float64()))).as_py() for cells in figures)
    if isinstance(value, list | dict):
        return any(map(holds_infinity, value.values() if isinstance(value, dict) else value))
    return value in (INFINITY, f"-{INFINITY}")


def preview(value: Value) -> str:
    """A result in a line."""
    if isinstance(value, ResultTable):
        return f"{counting(value.row_count, 'row')} of {listed(value.rows.column_names)}"
    if isinstance(value, list | dict):
        items = (
            [f"{k}: {show_as_rounded(v) or preview(v)}" for k, v in value.items()]
            if isinstance(value, dict)
            else [preview(item) for item in value[: MAX_LISTED + 1]]
        )
        more = f" and {len(value) - MAX_LISTED:,} more" if len(value) > MAX_LISTED else ""
        return ", ".join(items[:MAX_LISTED]) + more or "Nothing"
    return "Nothing" if value is None else show_cell(value)

"""How each step of a query changes a `Computation`. Knows no language."""

from collections.abc import Iterable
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
    Term,
    is_test,
)

_OF_EACH_COLUMN = {"sum", "mean", "median", "min", "max", "std", "var", "count"}


def is_column(term: Term) -> bool:
    """Whether it has one value for each row or group."""
    return isinstance(term, Computation) and len(term.values) == 1 and not term.is_figure


def per_row(term: Term) -> Term:
    return term.values[0] if isinstance(term, Computation) and is_column(term) else term


def column(rows: Computation, name: str) -> Field:
    return next((added for added in rows.added if added.name == name), Field(name))


def add_column(rows: Computation, name: str, value: Term) -> Computation:
    return replace(rows, added=(Field(name, per_row(value)), *rows.added))


def show(rows: Computation, names: list[str]) -> Computation:
    if rows.distinct and len(rows.values) != len(names):
        rows = on_result(rows)
    if not rows.measured:
        return replace(rows, values=tuple(column(rows, name) for name in names))
    if rows.groups and all(column(rows, name) in rows.groups for name in names):
        return replace(rows, labels_only=True)
    # The whole table was measured, and only now are columns chosen.
    if rows.values and isinstance(whole := rows.values[0], Measure) and not whole.parts:
        parts = tuple(column(rows, name) for name in names)
        if whole.name != "count" and len(parts) == 1:
            return replace(rows, values=(Measure(whole.name, parts),))
    chosen = [_figure(rows, c) for name in names if (c := column(rows, name)) not in rows.groups]
    found = tuple(filter(None, chosen))
    return replace(rows, values=found) if found and len(found) == len(chosen) else rows


def figures(rows: Computation) -> tuple[Term, ...]:
    """One measure of several columns is a figure for each."""
    match rows.values:
        case (Measure(name, (_, _, *_) as parts),) if name in _OF_EACH_COLUMN:
            return tuple(Measure(name, (part,)) for part in parts)
    return rows.values


def _figure(rows: Computation, heading: Term) -> Term | None:
    """The figure that stands in a result's column."""
    if isinstance(heading, Field) and heading.definition in rows.values:
        return heading.definition
    return next((f for f in figures(rows) if isinstance(f, Measure) and heading in f.parts), None)


def with_headings(rows: Computation, headings: Iterable[str]) -> Computation:
    return replace(rows, added=(*map(Field, headings, rows.values), *rows.added))


def group_named(rows: Computation, label: object) -> Computation:
    chosen = Filter(Operation("==", (rows.groups[0], Constant(label))))
    return replace(rows, having=(*rows.having, chosen))


def keep_where(rows: Computation, conditions: list[Filter], rows_code: str) -> Computation:
    if rows.measured:
        return replace(rows, having=(*rows.having, *conditions))
    rows = on_result(rows) if rows.kept else rows
    filters, whole_code = (*rows.filters, *conditions), rows.whole_code or rows.rows_code
    return replace(rows, filters=filters, rows_code=rows_code, whole_code=whole_code)


def are_lined_up(first: Computation, *others: Computation) -> bool:
    """Whether they have the same rows, or the same groups."""
    return all(replace(other, values=first.values, order=first.order) == first for other in others)


def combine(name: str, *parts: Term) -> Term:
    """An operation on columns of the same rows is a column of those rows."""
    lined_up = [p for p in parts if isinstance(p, Computation) and is_column(p)]
    if not lined_up:
        return Operation(name, parts)
    first = lined_up[0]
    if are_lined_up(*lined_up):
        return replace(first, values=(Operation(name, tuple(map(per_row, parts))),))
    # A list to look in, or one row's value, stands whole beside each row.
    beside = name == "in" or all(other.is_one_place for other in lined_up[1:])
    if beside and first is parts[0] and not (first.measured or first.kept):
        return replace(first, values=(Operation(name, (*first.values, *parts[1:])),))
    return Computation(
        groups=first.groups, values=(Operation(name, parts),), measured=first.measured
    )


def on_result(earlier: Computation) -> Computation:
    """A further step, over the rows of a finished one."""
    values = () if earlier.measured else earlier.values
    return Computation(
        source=earlier, values=values, added=earlier.added, rows_code=earlier.rows_code
    )


def measure(rows: Computation, name: str, *others: Term) -> Term:
    if rows.is_figure:
        return Opaque((rows,))
    if rows.distinct and name == "count" and not (rows.kept or rows.measured):
        return replace(
            rows, distinct=False, values=(Measure("nunique", rows.values),), measured=True
        )
    if len(rows.values) == 1 and is_test(rows.values[0]) and name in ("sum", "any", "all", "mean"):
        name = {"sum": "count if", "mean": "share"}.get(name, name)
        if rows.measured:
            groups = replace(rows, order=None, labels_only=True)
            return Computation(source=groups, values=(Measure(name, rows.values),), measured=True)
    if rows.measured or rows.kept or rows.distinct:
        rows = on_result(rows)
    parts = (*rows.values, *map(per_row, others))
    return replace(rows, values=(Measure(name, parts),), measured=True, order=None)


def count_values(rows: Computation) -> Computation:
    """Each value with its number of rows, commonest first."""
    rows = on_result(rows) if rows.kept or rows.measured else rows
    count = Measure("count")
    groups = (*rows.groups, *rows.values)
    return replace(rows, groups=groups, values=(count,), measured=True, order=Order(count, True))


def rank(
    rows: Computation, by: Term | None, descending: bool, then: tuple[Order, ...] = ()
) -> Computation:
    rows = on_result(rows) if rows.kept and not rows.measured else rows
    if by is None or (rows.measured and by not in rows.groups):
        by = (by and _figure(rows, by)) or (rows.values[0] if rows.values else Opaque())
    return replace(rows, order=Order(by, descending, then))


def cut(rows: Computation, start: int, stop: int | None) -> Computation:
    if rows.is_figure:
        return rows
    if rows.kept is None:
        return replace(rows, kept=(start, stop))
    first, last = rows.kept
    if first < 0 or last is None:
        return replace(on_result(rows), kept=(start, stop))
    base = first if start >= 0 else last
    end = last if stop is None else min(last, (first if stop >= 0 else last) + stop)
    return replace(rows, kept=(base + start, end))

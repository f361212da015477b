"""How each step of a query changes a `Computation`, whether it was written in pandas or in SQL."""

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
    columns,
    find,
    is_test,
)

_OF_EACH_COLUMN = {"sum", "mean", "median", "min", "max", "std", "var", "count"}


def is_column(term: Term) -> bool:
    """Whether a term has one value for each row or group."""
    return isinstance(term, Computation) and len(term.values) == 1 and not term.is_figure


def per_row(term: Term) -> Term:
    """What a column holds in each row, without the rows. Any other term comes back as it is."""
    return term.values[0] if isinstance(term, Computation) and is_column(term) else term


def column(rows: Computation, name: str) -> Field:
    """The column of that name, with its definition if the code added it."""
    return next((added for added in rows.added if added.name == name), Field(name))


def add_column(rows: Computation, name: str, value: Term) -> Computation:
    """Add a column. One that was worked out from other rows than these cannot be followed."""
    if isinstance(value, Computation) and is_column(value) and not covers(value, rows):
        value = Opaque((value,))
    return replace(rows, added=(Field(name, per_row(value)), *rows.added))


def covers(other: Computation, rows: Computation) -> bool:
    """Whether `other` has a value for each of the rows, or for each of the very same groups."""
    if other.measured or rows.measured:
        made_of = [(each.measured, each.groups, each.filters) for each in (other, rows)]
        return made_of[0] == made_of[1]
    return other.kept in (None, rows.kept) and all(f in rows.filters for f in other.filters)


def show(rows: Computation, names: list[str]) -> Term:
    """Keep only the named columns."""
    if rows.distinct and len(rows.values) != len(names):
        rows = on_result(rows)
    headings = [column(rows, name) for name in names]
    if not rows.measured:
        return replace(rows, values=tuple(headings))
    chosen = [_figure(rows, heading) for heading in headings if not _group(rows, heading)]
    if not chosen:
        return replace(rows, labels_only=True)
    found = tuple(filter(None, chosen))
    return replace(rows, values=found) if len(found) == len(chosen) else Opaque((rows,))


def figures(rows: Computation) -> tuple[Term, ...]:
    """A result's figures. One measure of several columns is a figure for each."""
    match rows.values:
        case (Measure(name, (_, _, *_) as parts),) if name in _OF_EACH_COLUMN:
            return tuple(Measure(name, (part,)) for part in parts)
    return rows.values


def _group(rows: Computation, heading: Term) -> Term | None:
    """The group that stands in a result's column. The months of Date are still headed Date."""
    if heading in rows.groups:
        return heading
    if not isinstance(heading, Field):
        return None
    if heading.definition:  # It may be a group's column under a new name.
        return _group(rows, heading.definition) if isinstance(heading.definition, Field) else None
    if any(isinstance(each, Measure) and heading in each.parts for each in rows.values):
        return None
    return next((group for group in rows.groups if columns(group) == [heading.name]), None)


def _figure(rows: Computation, heading: Term) -> Term | None:
    """The figure that stands in a result's column."""
    definition = heading.definition if isinstance(heading, Field) else None
    if definition in rows.values:
        return definition
    for figure in figures(rows):
        if isinstance(figure, Measure) and heading in figure.parts:
            return figure
    match rows.values:
        # The whole table was measured, and only now is a column chosen.
        case (Measure(name, ()),) if name not in ("count", "share"):
            return Measure("count" if name == "count filled" else name, (heading,))
    if definition and any(find(Measure, definition)) and not isinstance(definition, Measure):
        return definition
    return rows.values[0] if len(figures(rows)) == 1 else None


def with_headings(rows: Computation, headings: Iterable[str]) -> Computation:
    """Name a result's figures, so that later steps can pick them."""
    return replace(rows, added=(*map(Field, headings, rows.values), *rows.added))


def group_named(rows: Computation, label: object, along_the_top: bool = False) -> Term:
    """Keep the group with that label: of the outermost grouping, or of the one along the top."""
    if not (groups := rows.open_groups):
        return Opaque((rows,))
    named = Filter(Operation("==", (groups[-1 if along_the_top else 0], Constant(label))))
    order = rows.order if len(groups) > 1 else None
    return replace(keep_where(rows, [named], ""), across=False, order=order, index=rows.index)


def rows_numbered(rows: Computation, numbers: Computation) -> Term:
    """Look rows up by the numbers that another step found, as in `df.loc[prices.idxmax()]`."""
    if not rows.measured:
        found = replace(numbers, filters=tuple(dict.fromkeys(rows.filters + numbers.filters)))
    elif numbers.source and covers(numbers.source, rows):
        found = numbers.source
    else:
        return Opaque((rows, numbers))
    return replace(found, values=rows.values, labels_only=rows.labels_only, index="old places")


def keep_where(rows: Computation, conditions: list[Filter], rows_code: str) -> Computation:
    """Keep the rows, or the groups, that meet the conditions."""
    rows = reindexed(further(rows) if rows.kept else rows)
    if rows.measured:
        return replace(rows, having=(*rows.having, *conditions))
    filters, whole_code = (*rows.filters, *conditions), rows.whole_code or rows.rows_code
    return replace(rows, filters=filters, rows_code=rows_code, whole_code=whole_code)


def reindexed(rows: Computation) -> Computation:
    """The rows after some have moved or gone, when their numbers no longer are their places."""
    return replace(rows, index="old places") if rows.index == "places" else rows


def are_lined_up(first: Computation, *others: Computation) -> bool:
    """Whether the computations have the same rows, or the same groups."""
    return all(replace(other, values=first.values, order=first.order) == first for other in others)


def combine(name: str, *parts: Term) -> Term:
    """Apply an operation. On columns of the same rows it gives a column of those rows."""
    lined_up = [p for p in parts if isinstance(p, Computation) and is_column(p)]
    if not lined_up or lined_up[0].labels_only:
        return Operation(name, parts)
    first = lined_up[0]
    if are_lined_up(*lined_up):
        return replace(first, values=(Operation(name, tuple(map(per_row, parts))),))
    # A list to look in, or one row's value, stands whole beside each row.
    beside = name == "in" or all(other.is_one_place for other in lined_up[1:])
    if beside and first is parts[0] and not (first.measured or first.kept):
        return replace(first, values=(Operation(name, (*first.values, *parts[1:])),))
    return Computation(
        groups=first.open_groups or first.groups,
        values=(Operation(name, parts),),
        measured=first.measured,
        index=first.index,
    )


def on_result(earlier: Computation) -> Computation:
    """Start a new step, whose rows are those of a finished result."""
    return Computation(
        source=earlier,
        values=() if earlier.measured else earlier.values,
        added=earlier.added,
        rows_code=earlier.rows_code,
        index=earlier.index,
    )


def further(earlier: Computation) -> Computation:
    """Start a new step that only picks from a finished result, and keeps its groups and figures."""
    rows = replace(on_result(earlier), labels_only=earlier.labels_only)
    if not earlier.measured:
        return rows
    return replace(rows, groups=earlier.groups, values=earlier.values, measured=True)


def measure(rows: Computation, name: str, *others: Term) -> Term:
    """Make one figure of the rows, or one of each group."""
    if rows.is_figure or (rows.labels_only and not rows.measured and name != "count"):
        return Opaque((rows,))
    if rows.distinct and name == "count" and not (rows.kept or rows.measured):
        return replace(
            rows, distinct=False, values=(Measure("nunique", rows.values),), measured=True
        )
    if len(rows.values) == 1 and is_test(rows.values[0]) and name in ("sum", "any", "all", "mean"):
        name = {"sum": "count if", "mean": "share"}.get(name, name)
        if rows.measured:
            groups = replace(rows, order=rows.order if rows.kept else None, labels_only=True)
            return Computation(source=groups, values=(Measure(name, rows.values),), measured=True)
    if rows.measured or rows.kept or rows.distinct:
        rows = on_result(rows)
    parts = (*rows.values, *map(per_row, others))
    return replace(rows, values=(Measure(name, parts),), measured=True, order=None)


def count_values(rows: Computation) -> Computation:
    """Count the rows of each value, commonest first."""
    counted = rows.groups if rows.labels_only else rows.values
    rows = on_result(rows) if rows.kept or rows.measured or rows.distinct else rows
    count = Measure("count")
    return replace(
        rows,
        groups=(*rows.groups, *counted),
        values=(count,),
        measured=True,
        # Within groups, each group's values come together.
        order=None if rows.groups else Order(count, True),
        index="groups",
    )


def rank(
    rows: Computation, by: Term | None, descending: bool, then: tuple[Order, ...] = ()
) -> Computation:
    """Sort by a column, or with None by what is shown."""
    if by is None:
        by = next(iter(rows.groups if rows.labels_only else rows.values), None)
    elif rows.measured:
        by = _group(rows, by) or _figure(rows, by)
    order = Order(by or Opaque(), descending, then)
    if rows.kept and rows.order != order:
        rows = further(rows)
    return replace(reindexed(rows), order=order)


def cut(rows: Computation, start: int, stop: int | None) -> Term:
    """Keep a range of places, as a Python slice does."""
    if rows.is_figure:
        return rows if len(figures(rows)) == 1 else Opaque((rows,))
    if start < 0 <= (-1 if stop is None else stop):
        return Opaque((rows,))
    rows = reindexed(rows) if start else rows
    if rows.kept is None:
        return replace(rows, kept=(start, stop))
    first, last = rows.kept
    if first < 0 or last is None or last < 0:
        return replace(further(rows), kept=(start, stop))
    places = range(first, last)[start:stop]
    return replace(rows, kept=(places.start, places.stop)) if places else Opaque((rows,))

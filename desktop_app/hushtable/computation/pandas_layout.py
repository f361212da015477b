"""The pandas methods that change how a result is headed, labelled or set out."""

from dataclasses import replace

from hushtable.computation import algebra
from hushtable.computation.calls import Call
from hushtable.computation.terms import (
    Computation,
    Constant,
    Field,
    Opaque,
    Operation,
    Order,
    Term,
    columns,
)


def apply(rows: Computation, call: Call) -> Term | None:
    """The result of such a method. None for any other."""
    has_groups = rows.measured and bool(rows.groups)
    heading = call.literal(0, "name") if has_groups else None
    match call.method:
        case "unstack" if has_groups and len(rows.groups) > 1:
            return _unstacked(rows, call.literal(0, default=-1))
        case "sort_index":
            rows = algebra.further(rows) if rows.kept else rows
            if call.literal(-1, "ascending", default=True):
                return replace(rows, order=None)
            return replace(rows, order=Order(rows.groups[0] if has_groups else Opaque(), True))
        case "rename" if isinstance(names := call.get(-1, "columns"), Operation):
            return _renamed(rows, names.parts[::2], names.parts[1::2])
        case "reset_index":
            rows = replace(rows, index="places")
        case "tolist" | "to_list" | "to_numpy":
            return replace(rows, index="none")
        case method if method not in ("to_frame", "rename"):
            return None
    return algebra.with_headings(rows, [heading]) if isinstance(heading, str) else rows


def _unstacked(rows: Computation, level: object) -> Term:
    """With one grouping along the top. It is given by its place or its name."""
    for place, group in enumerate(rows.groups):
        if level in (place, place - len(rows.groups), *columns(group)[:1]):
            down = rows.groups[:place] + rows.groups[place + 1 :]
            return replace(rows, groups=(*down, group), across=True)
    return Opaque((rows,))


def _renamed(rows: Computation, old: tuple[Term, ...], new: tuple[Term, ...]) -> Term:
    """A reading goes on calling each column what the person's file calls it."""
    added = []
    for was, now in zip(old, new, strict=True):
        if not (isinstance(was, Constant) and isinstance(now, Constant)):
            return Opaque((rows,))
        shown = algebra.show(rows, [str(was.value)])
        is_label = isinstance(shown, Computation) and shown.labels_only
        meaning = algebra.column(rows, str(was.value)) if is_label else algebra.per_row(shown)
        added.append(Field(str(now.value), meaning))
    return replace(rows, added=(*added, *rows.added))

"""For each row of a parent table, how many rows point at it.

Joined to its child, a parent loses the rows that nothing points at, and repeats the others. With this
column, "never" and "most often" are plain questions about the parent.
"""

from collections.abc import Iterator, Sequence

from hushtable.analyst.knowing.keys import key_to_parent
from hushtable.analyst.knowing.parts import are_alike
from hushtable.analyst.knowing.view import Extra, View
from hushtable.analyst.taught import Link
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable, Source

MAX_CHILDREN = 3


def counts_of_children(
    view: View, others: Sequence[View], parents: Sequence[Source], links: Sequence[Link]
) -> list[Extra]:
    """Only a view of one of the `parents` has any."""
    if view.sources[0] not in parents or _is_remote(view):
        return []
    children = (other for other in others if other is not view and not _is_remote(other))
    counts = [extra for child in children for extra in _count(view, child, parents, links)]
    return counts[:MAX_CHILDREN]


def _is_remote(view: View) -> bool:
    return isinstance(view.sources[0], RemoteTable)


def _count(
    view: View, child: View, parents: Sequence[Source], links: Sequence[Link]
) -> Iterator[Extra]:
    parent, name = view.sources[0], f"number of {child.name}"
    key = key_to_parent(child.sources[0], parent, parents, links)
    if not key or parent.profile.column(name) or are_alike(parent, child.sources[0]):
        return
    # Of tables that match row for row, it would be 1 throughout.
    if child.rows >= view.rows and any(c.name == key.pointer and c.unique for c in child.own):
        return
    pointers = key.as_matched(f"{child.name}[{key.pointer!r}]")
    labels = key.as_matched(f"{view.name}[{key.label!r}]")
    code = f"{labels}.map({pointers}.value_counts()).fillna(0).astype(int)"
    lines = (*filter(None, [child.setup]), f"{view.name}[{name!r}] = {code}\n")
    column = Column(name, "number", view.rows, 0, view.rows)
    yield Extra(column, lines, own_name=key.label, about="number, 0 if none", counts_rows=True)

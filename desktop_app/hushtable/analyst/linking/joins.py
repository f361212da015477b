"""Write the code that makes one frame of several tables."""

from collections.abc import Sequence
from dataclasses import replace

from hushtable.analyst.linking.keys import Key, key_among, key_between
from hushtable.analyst.linking.links import ViewColumn
from hushtable.analyst.linking.view import View, own_columns
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable, Source

MAX_BETWEEN = 2


def shape_of(source: Source) -> frozenset[str]:
    return frozenset(column.name for column in source.profile.columns)


def stacked(tables: list[Source]) -> View:
    """Files of one shape, such as a file a month, are one table with a column for the file."""
    name = "source" if "source" not in shape_of(tables[0]) else "source file"
    counts = tuple((table.name, table.profile.rows) for table in tables)
    label = ViewColumn(
        name, Column(name, "text", sum(n for _, n in counts), 0, len(tables), common=counts)
    )
    columns = (replace(column, sources=tuple(tables)) for column in own_columns(tables[0]))
    frames = ", ".join(f"{table.name!r}: {table.name}" for table in tables)
    return View(
        tuple(tables),
        (*columns, label),
        f"df = pd.concat({{{frames}}}, names=[{name!r}]).reset_index(0).reset_index(drop=True)\n",
    )


def side_by_side(tables: list[Source]) -> View:
    return View(
        tuple(tables), own_columns(tables[0]), f"df = {tables[0].name}\nother = {tables[1].name}\n"
    )


def path(
    start: Sequence[Source], goal: Source, sources: Sequence[Source]
) -> list[tuple[Source, Key]]:
    """The best way to `goal`, directly or through tables between. Empty if there is none."""
    ways: list[list[tuple[Source, Key]]] = []
    # Each is a table, and the way on from it.
    ends: list[tuple[Source, list[tuple[Source, Key]]]] = [(goal, [])]
    for between in range(MAX_BETWEEN + 1):
        ways += [
            [(end, key), *on]
            for end, on in ends
            for t in start
            if (key := key_among(t, end, sources))
        ]
        if between == MAX_BETWEEN or (ways and between):
            break
        ends = [
            (middle, [(end, key), *on])
            for end, on in ends
            for middle in sources
            if middle not in (*start, end, goal) and (key := key_among(middle, end, sources))
        ]
    return max(ways, key=lambda way: min(key.score for _, key in way) - 0.8 * len(way), default=[])


def joined(chosen: list[Source], sources: Sequence[Source], keep_unmatched: bool) -> View:
    needed = chosen[:1]
    for goal in chosen:
        needed += [table for table, _ in ([] if goal in needed else path(needed, goal, sources))]
    # The table that points at the others comes first, so that each of its rows counts once.
    first = max(
        needed,
        key=lambda a: (
            sum(k.child == a.name for b in needed if b is not a and (k := key_between(a, b))),
            isinstance(a, RemoteTable),
        ),
    )
    tables, columns, code = [first], list(own_columns(first)), first.name
    for goal in needed:
        for table, key in [] if goal in tables else path(tables, goal, needed):
            how = "inner" if key.parent != table.name else "right" if keep_unmatched else "left"
            fetched = isinstance(table, RemoteTable) and not isinstance(first, RemoteTable)
            added, matching = _matching(table, key, columns, how)
            code += f".merge({table.name}{'.to_pandas()' * fetched}, {matching})"
            columns += added
            tables.append(table)
    return View(tuple(tables), tuple(columns), f"df = {code}\n")


def _matching(
    table: Source, key: Key, columns: Sequence[ViewColumn], how: str
) -> tuple[list[ViewColumn], str]:
    """The columns that a merge adds, and its arguments."""
    theirs, owner, mine = (
        (key.label, key.child, key.pointer)
        if key.parent == table.name
        else (key.pointer, key.parent, key.label)
    )
    left = next(
        (c.name for c in columns if c.sources[0].name == owner and c.profile.name == mine), mine
    )
    taken = {column.name for column in columns}
    added = [column for column in own_columns(table) if not column.name == theirs == left]
    arguments = f"on={left!r}" if left == theirs else f"left_on={left!r}, right_on={theirs!r}"
    arguments += f", how={how!r}" * (how != "inner")
    arguments += f", suffixes=('', ' of {table.name}')" * any(c.name in taken for c in added)
    return [
        replace(c, name=f"{c.name} of {table.name}") if c.name in taken else c for c in added
    ], arguments

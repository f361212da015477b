"""Files that belong together: parts of one table, or two versions of it."""

import calendar
import os
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from hushtable.analyst.knowing.view import View
from hushtable.analyst.words import name_words
from hushtable.sources.display import plain_rows
from hushtable.sources.profile import Cell, Column
from hushtable.sources.source import Source

SAMPLED_KEYS = 200_000
COMPARED_ROWS = 300
ALIKE = 0.7
_EARLIER = {"old", "before", "previous", "prior", "last", "original"}
_MONTHS = [name.lower() for name in calendar.month_abbr]
# Part of the answer's code, so that it stands alone.
_RECONCILE = """def reconcile(before, after, key):
    rows = after.merge(before, on=key, how='outer', suffixes=('', ' before'), indicator='change')
    new, missing = rows['change'] == 'left_only', rows['change'] == 'right_only'
    rows['changed columns'] = ''
    for name in after.columns.intersection(before.columns).drop(key):
        now, then = rows[name], rows[name + ' before']
        differs = (now != then) & (now.notna() | then.notna()) & ~new & ~missing
        rows.loc[differs, 'changed columns'] += name + ', '
        rows[name] = now.where(~missing, then)
    rows['changed columns'] = rows['changed columns'].str.removesuffix(', ')
    rows['change'] = np.select([new, missing, rows['changed columns'] != ''], ['new', 'missing', 'changed'], 'same')
    return rows.set_index([key, 'change', 'changed columns']).reset_index()
"""


def shape_of(source: Source) -> frozenset[str]:
    return frozenset(column.name for column in source.profile.columns)


def are_alike(first: Source, second: Source) -> bool:
    """Whether two tables have most of their columns in common."""
    ours, theirs = shape_of(first), shape_of(second)
    return len(ours & theirs) >= ALIKE * max(len(ours), len(theirs))


def family_name(parts: Sequence[Source]) -> str:
    """A name for a stack of files, from the start that their names share."""
    shared = os.path.commonprefix([part.name.split("_") for part in parts])  # noqa: RUF071 (these are no paths)
    return "_".join(["all", *(shared or ["files"])])


def stacked(name: str, parts: Sequence[Source]) -> View:
    """Files of one shape, such as a file a month, as one table with a column for the file."""
    label = "source" if "source" not in shape_of(parts[0]) else "source file"
    counts = tuple((part.name, part.profile.rows) for part in parts)
    rows = sum(count for _, count in counts)
    columns = [_pooled(column, parts) for column in parts[0].profile.columns]
    frames = ", ".join(f"{part.name!r}: {part.name}" for part in parts)
    return View(
        name,
        tuple(parts),
        rows,
        (*columns, Column(label, "text", rows, 0, len(parts), common=counts)),
        f"{name} = pd.concat({{{frames}}}, names=[{label!r}]).reset_index(0).reset_index(drop=True)\n",
        f"It stacks {len(parts)} files. Each is also a table, named as in {label!r}.",
        label,
    )


def _pooled(first: Column, parts: Sequence[Source]) -> Column:
    """One profile for a column of all the parts. Unless it is an id, `distinct` is a lower bound."""
    columns = [found for part in parts if (found := part.profile.column(first.name))]
    ids = {key for part in parts if first.is_id for key in part.values(first.name, SAMPLED_KEYS)}
    counts = Counter[Cell]()
    for column in columns:
        counts.update(dict(column.common))
    ranged = [c for c in columns if c.type == first.type and c.low is not None] or [first]
    return replace(
        first,
        filled=sum(column.filled for column in columns),
        gaps=sum(column.gaps for column in columns),
        distinct=max(len(ids), len(counts), *(column.distinct for column in columns)),
        low=min(column.low for column in ranged),  # type: ignore[type-var]
        high=max(column.high for column in ranged),  # type: ignore[type-var]
        common=tuple(counts.most_common(30)),
    )


def side_by_side(name: str, first: Source, second: Source) -> View | None:
    """Two versions of a table, matched on their key. None if they are no such thing."""
    if not (key := _shared_key(first, second)):
        return None
    before, after = sorted((first, second), key=_version_order)
    earlier = (
        replace(column, name=f"{column.name} before")
        for column in before.profile.columns
        if column.name != key and after.profile.column(column.name)
    )
    change = "row change" if "change" in shape_of(before) | shape_of(after) else "change"
    reconcile = _RECONCILE.replace("'change'", repr(change))
    kinds = tuple((kind, 1) for kind in ("new", "missing", "changed", "same"))
    rows = max(before.profile.rows, after.profile.rows)
    return View(
        name,
        (after, before),
        rows,
        (Column(change, "text", rows, 0, 4, common=kinds), *after.profile.columns, *earlier),
        f"{reconcile}{name} = reconcile({before.name}, {after.name}, {key!r})\n",
        f"It compares {before.name} (before) with {after.name}, one row for each {key!r}.",
    )


def are_copies(first: Source, second: Source) -> bool:
    """Whether most rows of one stand in the other, key and all."""
    if shape_of(first) != shape_of(second) or not _shared_key(first, second):
        return False
    names = [column.name for column in first.profile.columns]
    ours, theirs = (
        {tuple(row) for row in plain_rows(table.page(0, COMPARED_ROWS).select(names))}
        for table in (first, second)
    )
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _shared_key(first: Source, second: Source) -> str | None:
    """The column that identifies the rows of both tables, if they share many of its values.

    Two versions of a table do. Files for two months may share only their columns.
    """
    shared = [(a, b) for a in first.profile.columns if (b := second.profile.column(a.name))]
    for a, b in sorted(shared, key=lambda pair: not pair[0].is_id):
        if a.unique and b.unique and not (a.gaps or b.gaps or a.is_measure) and a.type == b.type:
            ours, theirs = (set(table.values(a.name, SAMPLED_KEYS)) for table in (first, second))
            if len(ours & theirs) >= 0.3 * min(len(ours), len(theirs)):
                return a.name
    return None


def _version_order(table: Source) -> tuple[object, ...]:
    """A key that sorts the older of two files first, as far as their names tell."""
    parts = name_words(table.name)
    numbers = [int(part) for part in parts if part.isdigit()]
    years = [number for number in numbers if 1900 <= number < 2100]
    months = [_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS]
    return (not _EARLIER.intersection(parts), "new" in parts, years, months, numbers)

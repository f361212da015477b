"""How the open tables were related, for the person to see and to change."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.analyst.knowing import parts
from hushtable.analyst.knowing.keys import Key, key_among
from hushtable.analyst.knowing.tables import Tables
from hushtable.sources.source import RemoteTable, Source

MAX_ROWS_MATCHED = 1_000_000


@dataclass(frozen=True)
class Match:
    """How two tables are matched, and the `share` of the child's rows that find a parent's.

    Without a `key`, the person has kept the two apart.
    """

    child: str
    parent: str
    key: Key | None = None
    share: float | None = None


@dataclass(frozen=True)
class Stack:
    """Files with the same columns, and those of them that the person has kept `apart`."""

    names: tuple[str, ...]
    apart: tuple[str, ...]


def relations(tables: Tables, of: Collection[Source]) -> list[Match | Stack]:
    """The matches and stacks in which one of these tables is the child, or a part."""
    shapes: dict[frozenset[str], list[Source]] = {}
    for source in tables.sources:
        if source.is_whole or not isinstance(source, RemoteTable):
            shapes.setdefault(parts.shape_of(source), []).append(source)
    found: list[Match | Stack] = []
    for family in shapes.values():
        if len(family) > 1 and any(source in of for source in family):
            names = tuple(source.name for source in family)
            found.append(Stack(names, tuple(n for n in names if n in tables.taught.apart)))
    links, parents = tables.taught.links, tables.parents
    for view in tables.views:
        child = view.sources[0]
        if (view.remark and not view.file_column) or not any(s in of for s in view.sources):
            continue
        for parent in (each for each in parents if not parts.are_alike(child, each)):
            key = key_among(child, parent, parents, links)
            if key and key.child == child.name:
                found.append(
                    Match(child.name, parent.name, key, match_rate(view.sources, parent, key))
                )
            elif any((link.child, link.parent) == (child.name, parent.name) for link in links):
                found.append(Match(child.name, parent.name))
    return found


def match_rate(children: Sequence[Source], parent: Source, key: Key) -> float | None:
    """The share of the children's rows that find a row in the parent.

    Of a large child, only the first rows are looked at. None if the parent's are not all here.
    """
    if not parent.is_whole:
        return None

    def cells(table: Source, name: str, count: int) -> pa.ChunkedArray:
        texts = table.page(0, count)[name].cast(pa.large_string())
        return pc.utf8_lower(pc.utf8_trim_whitespace(texts)) if key.untidy else texts

    labels = cells(parent, key.label, parent.profile.rows).drop_null().combine_chunks()
    pointers = [cells(child, key.pointer, MAX_ROWS_MATCHED) for child in children]
    matched = sum(pc.sum(pc.is_in(each, labels)).as_py() or 0 for each in pointers)
    return float(matched / max(sum(map(len, pointers)), 1))

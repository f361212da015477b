"""Check a table. What is found in a column is kept for as long as the table is."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from weakref import WeakKeyDictionary

import pandas as pd

from hushtable.cleaning.checkup.figures import in_figures, out_of_order
from hushtable.cleaning.checkup.finding import Finding, places_of
from hushtable.cleaning.checkup.texts import in_text
from hushtable.cleaning.frames import frame_of
from hushtable.sources.profile import Column
from hushtable.sources.source import Document, Table
from hushtable_methods.cells import as_text, counting, in_quotes
from hushtable_methods.steps.joining import matches
from hushtable_methods.steps.rows import repeated

MAX_CHECKED_COLUMNS = 200
MAX_COMPARED_DATES = 5
# A column with more gaps than this is optional, and an identifier with more repeats is no key.
MOST_GAPS = 0.25
MOST_REPEATS = 0.15

_found: WeakKeyDictionary[Table, dict[str, list[Finding]]] = WeakKeyDictionary()


def can_be_checked(table: Table) -> bool:
    """Whether all of a table's rows are at hand. Its first rows would give wrong counts."""
    return table.is_whole and table.profile.rows > 0 and not isinstance(table, Document)


def in_table(table: Table) -> Iterator[Finding]:
    yield from _repeats(table)
    for column in table.profile.columns[:MAX_CHECKED_COLUMNS]:
        yield from in_column(table, column)
    dates = [c.name for c in table.profile.columns if c.type == "date"][:MAX_COMPARED_DATES]
    frame = _frame(table, dates)
    for name in dates:
        # Values that have been doubted already would be out of order too.
        for finding in _found[table].get(name, ()):
            frame[name] = frame[name].mask(frame.index.isin(finding.rows))
    for first, second in combinations(dates, 2):
        yield from out_of_order(frame[first], frame[second])


def in_column(table: Table, column: Column) -> list[Finding]:
    known = _found.setdefault(table, {})
    if column.name not in known:
        known[column.name] = list(_checked(table, column))
    return known[column.name]


def unmatched(table: Table, key: str, parent: Table, label: str) -> Iterator[Finding]:
    keys = _frame(table, [key])[key]
    lost = keys.notna() & (matches(keys, _frame(parent, [label])[label])[0] < 0)
    if len(rows := places_of(lost)):
        which = in_quotes(as_text(keys[lost].drop_duplicates()))
        yield Finding(
            "no match", key,
            f"{key} has no match in {parent.name} in {counting(len(rows), 'row')}: {which}.",
            rows, "Remove those rows", "remove_unmatched",
            {"other": parent.name, "key": key, "other_key": label},
        )  # fmt: skip


def _frame(table: Table, names: Sequence[str]) -> pd.DataFrame:
    return frame_of(table.rows.arrow.select(names))


def _checked(table: Table, column: Column) -> Iterator[Finding]:
    name, cells = column.name, _frame(table, [column.name])[column.name]
    if column.type == "text" and column.filled:
        yield from in_text(column, cells)
    elif column.type in ("number", "date"):
        yield from in_figures(column, cells)
    if 0 < column.gaps <= MOST_GAPS * table.profile.rows:
        yield Finding(
            "gaps", name, f"{name} is empty in {counting(column.gaps, 'row')}.",
            places_of(cells.isna()), "Remove those rows", "remove_incomplete_rows", {"columns": [name]},
        )  # fmt: skip


def _repeats(table: Table) -> Iterator[Finding]:
    columns, exact = table.profile.columns, repeated(frame_of(table.rows.arrow))
    # In a narrow table without an id, rows repeat by chance.
    if len(columns) > 2 and len(rows := places_of(exact)):
        text = f"{counting(len(rows), 'row')} {'repeats' if len(rows) == 1 else 'repeat'} another exactly."
        yield Finding("duplicates", None, text, rows, "Remove duplicates", "remove_duplicates", {})
    key = columns[0]
    if key.is_id and 0 < key.filled - key.distinct <= MOST_REPEATS * key.filled:
        cells = _frame(table, [key.name])[key.name].mask(exact)
        if count := int((cells.duplicated() & cells.notna()).sum()):
            yield Finding(
                "repeated keys", key.name,
                f"{key.name} is used again, with other details, in {counting(count, 'row')}.",
                places_of(cells.duplicated(keep=False) & cells.notna()), "Keep the last of each",
                "remove_duplicates", {"by": [key.name], "keep": "last"},
            )  # fmt: skip

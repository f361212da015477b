"""Checks of a column of text."""

from collections.abc import Iterator

import pandas as pd

from hushtable.cleaning.checkup.finding import Finding, places_of
from hushtable.sources.profile import Column
from hushtable_methods.cells import Cells, counting, in_quotes, loosely
from hushtable_methods.likeness import spelling_groups

PLACEHOLDERS = {"n/a", "#n/a", "n.a.", "null", "nan", "?", "??", "???", "-", "--", "---", "tbd", "tbc", "xxx", "missing"}  # fmt: skip
MAX_CATEGORIES = 2_000
# Unasked, a value is taken for a slip only if it is this much rarer than the one that it is like.
SLIP_SHARE = 0.3
SAMPLED_VALUES = 2_000
LEAST_NUMBERS = 0.7
_NUMBER = r"\(?[-+]?([$£€¥₹] ?|[A-Z]{3} )?-?(0|[1-9][\d,]{0,14})(\.\d+)? ?(%|[kK]|CR|[A-Z]{3}|[$£€])?\)?-?"


def in_text(column: Column, cells: Cells) -> Iterator[Finding]:
    name, sample = column.name, cells.dropna()[:SAMPLED_VALUES]
    if not column.is_id and sample.str.strip().str.fullmatch(_NUMBER).mean() >= LEAST_NUMBERS:
        yield Finding(
            "numbers as text", name,
            f"{name} holds {counting(column.filled, 'number')} as text, so they cannot be added up.",
            places_of(cells.notna()), "Make numbers", "change_type", {"column": name, "to": "number"},
        )  # fmt: skip
        return
    counts = cells.value_counts()
    short = pd.Series(counts.index[counts.index.str.len() < 10])
    if stand_ins := list(short[loosely(short).isin(PLACEHOLDERS)]):
        rows = places_of(cells.isin(stand_ins))
        yield Finding(
            "placeholders", name,
            f"{name} has {in_quotes(stand_ins, 'or')} in {counting(len(rows), 'row')}, in place of a value.",
            rows, "Empty them", "replace_values", {"column": name, "old": stand_ins},
        )  # fmt: skip
    if len(counts) <= MAX_CATEGORIES and not column.unique:
        yield from _spellings(column, cells, counts.drop(stand_ins))


def _spellings(column: Column, cells: Cells, counts: Cells) -> Iterator[Finding]:
    # Among names or codes that seldom repeat, two that are alike are likely two.
    categories = not column.is_id and 5 * column.distinct <= column.filled
    known = {str(value): int(count) for value, count in counts.items()}
    if groups := spelling_groups(known, SLIP_SHARE if categories else 0):
        rows, (stray, usual) = places_of(cells.isin(list(groups))), next(iter(groups.items()))
        yield Finding(
            "spellings", column.name,
            f"{column.name} has a stray spelling in {counting(len(rows), 'row')}, such as {in_quotes([stray])} for {in_quotes([usual])}.",
            rows, "Merge spellings", "merge_spellings", {"column": column.name, "spellings": groups},
        )  # fmt: skip

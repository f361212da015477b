"""Steps that change what cells hold."""

import re
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.cells import (
    Cell,
    Cells,
    MisfitError,
    as_cell,
    as_text,
    check_length,
    in_quotes,
    kind_of,
    loosely,
    per_value,
    put,
    remarked,
    tidy_numbers,
    with_columns,
    without_blanks,
)
from hushtable_methods.declaring import Arguments, step
from hushtable_methods.formulas.evaluating import rows_where
from hushtable_methods.parameters import (
    Column,
    Columns,
    Condition,
    Flag,
    Number,
    SeenRow,
    TextColumns,
    Value,
    Values,
)

# So many cells of a row are remembered, to know it again in next month's file.
REMEMBERED_CELLS = 4


@step(
    "Replace values",
    "Values",
    "Replace {old} with {new} in {column}<, {inside}>",
    examples={
        "Replace Wick with Thurso": {"column": "Harbour", "old": ["Wick"], "new": "Thurso"},
        "Oban closed, so switch it to Mull throughout": {
            "column": "Harbour",
            "old": ["Oban"],
            "new": "Mull",
        },
        "Oban and Wick should both say North": {
            "column": "Harbour",
            "old": ["Oban", "Wick"],
            "new": "North",
        },
        "An hours of 12 means unknown, blank those": {"column": "Hours", "old": [12], "new": ""},
        "Strip the # sign from bookings": {
            "column": "Booking",
            "old": ["#"],
            "new": "",
            "inside": True,
        },
    },
)
def replace_values(
    table: pd.DataFrame,
    column: Column,
    old: Annotated[Values, "Find"],
    new: Annotated[Value, "Replace with"] = None,
    inside: Annotated[Flag, "Also inside longer text"] = False,
) -> pd.DataFrame:
    """Whole cells are replaced, whatever their letter case. Replacing with nothing empties them."""
    cells = table[column]
    sought = [as_cell(value, cells) for value in old if value not in (None, "")]
    if len(sought) < len(old):
        cells = put(cells, cells.isna(), as_cell(new, cells))
    if kind_of(cells) == "text":
        changed = per_value(
            cells, partial(_replaced, old=sought, new=as_cell(new, cells), inside=inside)
        )
    else:
        changed = put(cells, cells.isin(sought), as_cell(new, cells))
    absent = f"No cell of “{column}” {'has' if inside else 'is'} {in_quotes(old, 'or')}."
    in_vain = new not in old and changed.equals(table[column])
    return remarked(with_columns(table, {column: changed}), absent if in_vain else None)


def _replaced(texts: Cells, old: list[str], new: str | None, inside: bool) -> Cells:
    if not inside:
        return put(texts, loosely(texts).isin(loosely(pd.Series(old, dtype="str"))), new)
    for part in old:
        check_length(texts.str.count(re.escape(part)).sum() * len(new or ""))
        texts = texts.str.replace(part, new or "", regex=False)
    return without_blanks(texts)


@step(
    "Set cells where…",
    "Values",
    "Set {column} to {value} where {where}",
    examples={
        "Set crew to 0 when the rental is not insured": {
            "column": "Crew",
            "where": "[Insured] = 'No'",
            "value": 0,
        },
        "Cap the fare at 100": {"column": "Fare", "where": "[Fare] > 100", "value": 100},
    },
)
def set_cells(
    table: pd.DataFrame, column: Column, where: Condition, value: Annotated[Value, "Set to"] = None
) -> pd.DataFrame:
    """The column's cells in the rows that meet the condition get one value, or are emptied."""
    cells = table[column]
    return with_columns(
        table, {column: put(cells, rows_where(table, where), as_cell(value, cells))}
    )


@step(
    "Trim and change case",
    "Values",
    "Trim {columns}< and change to {case} case>",
    examples={
        "Make the skippers upper case": {"columns": ["Skipper"], "case": "upper"},
        "Trim the extra spaces in Skipper": {"columns": ["Skipper"]},
    },
)
def trim_text(
    table: pd.DataFrame,
    columns: TextColumns,
    case: Annotated[Literal["unchanged", "upper", "lower", "title"], "Letter case"] = "unchanged",
) -> pd.DataFrame:
    """Spaces at the ends go, and several in a row become one."""

    def trimmed(texts: Cells) -> Cells:
        texts = as_text(texts).str.replace(r"[\s\xa0]+", " ", regex=True).str.strip()
        return without_blanks(texts if case == "unchanged" else getattr(texts.str, case)())

    return with_columns(table, {name: per_value(table[name], trimmed) for name in columns})


@step(
    "Fill gaps",
    "Values",
    "Fill the gaps in {columns}< with {value}>< with the {using}>",
    examples={
        "Where crew is blank, use 1": {"columns": ["Crew"], "value": 1},
        "Replace missing skippers with Unknown": {"columns": ["Skipper"], "value": "Unknown"},
        "Copy each day down into the empty cells under it": {
            "columns": ["Day"],
            "using": "value above",
        },
        "Fill down the Crew column": {"columns": ["Crew"], "using": "value above"},
        "Fill missing fares with the mean": {"columns": ["Fare"], "using": "average"},
    },
)
def fill_gaps(
    table: pd.DataFrame,
    columns: Columns,
    value: Annotated[Value, "Fill with"] = None,
    using: Annotated[
        Literal["value given", "value above", "value below", "average", "median", "commonest"],
        "Or with the",
    ] = "value given",
) -> pd.DataFrame:
    """Empty cells get a value that you give, or one from the rest of their column."""
    if using == "value given" and value in (None, ""):
        raise MisfitError("Say what to fill the gaps with.")
    fill = partial(_filled, value=value, using=using)
    return with_columns(table, {name: fill(table[name]) for name in columns})


def _filled(cells: Cells, value: Cell, using: str) -> Cells:
    match using:
        case "value above":
            return cells.ffill()
        case "value below":
            return cells.bfill()
        case "commonest":
            return put(cells, cells.isna(), next(iter(cells.mode()), None))
        case "average" | "median" if kind_of(cells) != "number":
            raise MisfitError(f"“{cells.name}” does not hold numbers, so it has no {using}.")
        case "average" | "median":
            numbers = cells.astype("float64")
            middle = numbers.mean() if using == "average" else numbers.median()
            return tidy_numbers(numbers.fillna(middle))
    return put(cells, cells.isna(), as_cell(value, cells))


def _find_row(table: pd.DataFrame, column: str, row: int, **_: Any) -> Arguments:
    if not 0 < row <= len(table):
        raise MisfitError(f"The table has no row {row:,}.")
    names = dict.fromkeys([column, *table.columns[: REMEMBERED_CELLS - 1]])
    return {"was": {name: as_text(table[name][row - 1 : row]).fillna("").iloc[0] for name in names}}


@step("Edit one cell", "Values", "Set {column} to {value} in row {row}", find=_find_row)
def edit_cell(
    table: pd.DataFrame,
    column: Column,
    row: Number,
    value: Annotated[Value, "Set to"] = None,
    was: SeenRow = None,
) -> pd.DataFrame:
    """The row is known by what it holds, so in another file no other row is changed in its place."""
    alike = np.ones(len(table), bool)
    for name, text in (was or {}).items():
        if name in table.columns:
            alike[alike] = as_text(table[name][alike]).fillna("") == text
    in_place = alike & (np.arange(len(table)) == row - 1)
    if not in_place.any() and alike.sum() != 1:
        return remarked(table.copy(deep=False), "That row is not in the table now.")
    chosen, cells = in_place if in_place.any() else alike, table[column]
    return with_columns(table, {column: put(cells, chosen, as_cell(value, cells))})

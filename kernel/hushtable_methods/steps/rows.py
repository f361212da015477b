"""Steps that remove or order rows."""

from typing import Annotated, Literal

import numpy as np
import pandas as pd

from hushtable_methods.cells import Cells, kind_of, loosely, per_value
from hushtable_methods.declaring import step
from hushtable_methods.formulas.evaluating import rows_where
from hushtable_methods.parameters import Column, Columns, Condition, Flag


@step(
    "Remove duplicates",
    "Rows",
    "Remove duplicate rows< by {by}><, keeping the {keep}><, keeping the newest by {newest}>",
    examples={
        "Some rows are duplicates, delete them": {},
        "Each booking should appear once: keep the latest": {"by": ["Booking"], "newest": "Day"},
        "Deduplicate by skipper, keeping the last entry": {"by": ["Skipper"], "keep": "last"},
    },
)
def remove_duplicates(
    table: pd.DataFrame,
    by: Annotated[Columns, "Compare only"] = (),
    newest: Annotated[Column, "Keep the newest by"] = "",
    keep: Annotated[Literal["first", "last"], "Otherwise keep the"] = "first",
) -> pd.DataFrame:
    """Of rows that are the same in every column, or in those that you tick, one stays."""
    compared = table[list(by)] if by else table
    if newest:
        # Undated rows are the oldest.
        ends: Literal["first", "last"] = "last" if keep == "first" else "first"
        order = table[newest].sort_values(ascending=keep == "last", na_position=ends, kind="stable")
        compared = compared.loc[order.index]
    # Rows that have no key are not known to be the same.
    repeats = repeated(compared, keep) & (compared.notna().any(axis=1) if by else True)
    return table[~repeats.reindex(table.index)] if repeats.any() else table.copy(deep=False)


def repeated(table: pd.DataFrame, keep: Literal["first", "last"] = "first") -> Cells:
    """Mark repeated rows as pandas' `duplicated` does, in less time and memory.

    A row that is alone so far is not looked at again.
    """
    suspects, groups = np.arange(len(table)), np.zeros(len(table), np.int64)
    for _, cells in table.items():
        alive = cells if len(suspects) == len(table) else cells.take(suspects)
        places, distinct = pd.factorize(alive, use_na_sentinel=False)
        groups = pd.factorize(groups * len(distinct) + places)[0]
        in_company = np.bincount(groups)[groups] > 1
        suspects, groups = suspects[in_company], groups[in_company]
    repeats = np.zeros(len(table), bool)
    repeats[suspects] = pd.Series(groups).duplicated(keep=keep)
    return pd.Series(repeats, table.index)


@step(
    "Remove rows",
    "Rows",
    "Remove rows where {where}",
    examples={
        "Delete the Oban rentals": {"where": "[Harbour] = 'Oban'"},
        "Get rid of the uninsured ones": {"where": "[Insured] = 'No'"},
        "Drop the ones without a skipper": {"where": "ISBLANK([Skipper])"},
        "Exclude Oban and Wick": {"where": "[Harbour] IN ('Oban', 'Wick')"},
        "Filter out skippers whose name includes Ltd": {"where": "CONTAINS([Skipper], 'Ltd')"},
        "Drop rows where the fare is under 50": {"where": "[Fare] < 50"},
    },
)
def remove_rows(table: pd.DataFrame, where: Condition) -> pd.DataFrame:
    """The rows that meet the condition go. Letter case does not count."""
    return table[~rows_where(table, where)]


@step(
    "Keep only some rows",
    "Rows",
    "Keep only rows where {where}",
    examples={
        "Keep only crews over 4 from 2023 on": {"where": "[Crew] > 4 AND [Day] >= '2023-01-01'"},
        "I just want Wick, lose the rest": {"where": "[Harbour] = 'Wick'"},
    },
)
def keep_rows(table: pd.DataFrame, where: Condition) -> pd.DataFrame:
    """The rows that meet the condition stay, and all others go. Letter case does not count."""
    return table[rows_where(table, where)]


@step(
    "Remove incomplete rows",
    "Rows",
    "Remove rows with an empty cell< in {columns}>",
    examples={
        "Delete incomplete rows": {},
        "Discard records with blanks in Fare or Crew": {"columns": ["Fare", "Crew"]},
    },
)
def remove_incomplete_rows(
    table: pd.DataFrame, columns: Annotated[Columns, "Look only at"] = ()
) -> pd.DataFrame:
    """A row goes if any of its cells is empty, or any in the columns that you tick."""
    return table.dropna(subset=list(columns) or None)


@step(
    "Sort rows",
    "Rows",
    "Sort by {by}<, {descending}>",
    examples={
        "Sort it with the highest fare first": {"by": ["Fare"], "descending": True},
    },
)
def sort_rows(
    table: pd.DataFrame, by: Columns, descending: Annotated[Flag, "Highest first"] = False
) -> pd.DataFrame:
    """Rows that tie keep their order, and empty cells come last."""
    return table.sort_values(
        list(by),
        ascending=not descending,
        kind="stable",
        key=lambda cells: per_value(cells, loosely) if kind_of(cells) == "text" else cells,
    )

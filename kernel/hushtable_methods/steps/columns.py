"""Steps that rename, remove, move, split and combine columns."""

from functools import reduce
from typing import Annotated

import pandas as pd

from hushtable_methods.cells import (
    Cells,
    MisfitError,
    as_text,
    check_free,
    check_size,
    counting,
    per_value,
    remarked,
    tidy_numbers,
    with_columns,
    without_blanks,
)
from hushtable_methods.declaring import step
from hushtable_methods.parameters import Column, Columns, Name, Names, Text

SAMPLED_CELLS = 1_000


@step(
    "Rename a column",
    "Columns",
    "Rename {column} to {name}",
    examples={
        "Change the heading Fare to Price": {"column": "Fare", "name": "Price"},
    },
)
def rename_column(
    table: pd.DataFrame, column: Column, name: Annotated[Name, "New name"]
) -> pd.DataFrame:
    """Later steps and questions use the new name."""
    check_free([name], table.columns.drop(column))
    return table.rename(columns={column: name})


@step(
    "Remove columns",
    "Columns",
    "Remove {columns}",
    examples={
        "I don't need the Crew column": {"columns": ["Crew"]},
    },
)
def remove_columns(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The columns that you tick go."""
    if len(columns) == table.shape[1]:
        raise MisfitError("At least one column must stay.")
    return table.drop(columns=list(columns))


@step(
    "Keep only some columns",
    "Columns",
    "Keep only {columns}",
    examples={
        "Keep just the columns Day and Fare": {"columns": ["Day", "Fare"]},
    },
)
def keep_columns(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The columns that you tick stay, in that order, and all others go."""
    return table[list(columns)]


@step(
    "Move columns",
    "Columns",
    "Move {columns}< to after {after}>",
    examples={
        "Move the Fare column next to Day": {"columns": ["Fare"], "after": "Day"},
    },
)
def move_columns(table: pd.DataFrame, columns: Columns, after: Column = "") -> pd.DataFrame:
    """They go after another column, or else to the front."""
    if after in columns:
        raise MisfitError(f"“{after}” cannot go after itself.")
    rest = [name for name in table.columns if name not in columns]
    place = rest.index(after) + 1 if after else 0
    return table[[*rest[:place], *columns, *rest[place:]]]


@step(
    "Split into columns",
    "Columns",
    "Split {column} at {separator} into {names}",
    examples={
        "Split the text in Skipper at the space, into two columns: Given and Family": {
            "column": "Skipper",
            "separator": " ",
            "names": ["Given", "Family"],
        },
        "Separate Paid into the columns Y, M and D; it runs day.month.year": {
            "column": "Paid",
            "separator": ".",
            "names": ["D", "M", "Y"],
        },
    },
)
def split_column(
    table: pd.DataFrame,
    column: Column,
    separator: Annotated[Text, "Split at"],
    names: Annotated[Names, "New columns"],
) -> pd.DataFrame:
    """The parts go into new columns from left to right, and the last takes what is left over."""
    check_free(names, table.columns.drop(column))
    places, distinct = pd.factorize(as_text(table[column]))
    texts = pd.Series(distinct).str.strip()
    lists: Cells = texts.str.split(separator.strip() or None, n=max(len(names) - 1, 1), regex=False)
    if len(texts) and lists.str.len().max() < 2:
        raise MisfitError(_lacking(texts, column, separator))
    parts = {}
    for place, name in enumerate(names):
        part = _typed_part(lists.str.get(place)).array.take(places, allow_fill=True)
        parts[name] = pd.Series(part, table.index)
    short = int((parts[names[-1]].isna() & table[column].notna()).sum())
    return remarked(
        with_columns(table, parts, after=column),
        f"{counting(short, 'cell')} had fewer than {len(names)} parts." if short else None,
    )


def _lacking(texts: Cells, column: str, separator: str) -> str:
    marks = texts.dropna()[:SAMPLED_CELLS].str.findall(r"[^\w\s]").explode().dropna().mode()
    instead = f" Some have “{marks[0]}”." if len(marks) else ""
    return f"No cell of “{column}” has “{separator}” in it.{instead}"


def _typed_part(parts: Cells) -> Cells:
    """Numbers, unless that would lose a leading zero or the end of a long code."""
    texts = without_blanks(parts.astype("str").str.strip())
    filled = texts.dropna()
    are_numbers = len(filled) and filled.str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?").all()
    return tidy_numbers(pd.to_numeric(texts)) if are_numbers else texts


@step(
    "Split into rows",
    "Columns",
    "Split {column} at {separator} into rows",
    examples={
        "A cell of Extras lists multiple items: put each on a separate row": {
            "column": "Extras",
            "separator": ",",
        },
    },
    reshapes=True,
)
def split_into_rows(
    table: pd.DataFrame, column: Column, separator: Annotated[Text, "Split at"]
) -> pd.DataFrame:
    """Each item of a list in a cell gets a row, in which the other cells are repeated."""
    table = table.reset_index(drop=True)
    texts, mark = as_text(table[column]), separator.strip() or None
    lists: Cells = texts.str.split(mark, regex=False)
    if texts.isna().all() or lists.str.len().max() < 2:
        return remarked(table, _lacking(texts, column, separator))
    check_size(int(lists.str.len().sum()), table.shape[1])
    items = per_value(lists.explode(), _typed_part)
    # A row whose list is empty stays, once.
    has_items = items.notna().groupby(level=0).transform("any").to_numpy()
    items = items[items.notna().to_numpy() | ~(has_items | items.index.duplicated())]
    rows = table.take(items.index.to_numpy()).reset_index(drop=True)
    return with_columns(rows, {column: items.reset_index(drop=True)})


@step(
    "Combine columns",
    "Columns",
    "Combine {columns} into {name}",
    examples={
        "Join Harbour and Booking with a slash, as Tag": {
            "columns": ["Harbour", "Booking"],
            "name": "Tag",
            "separator": "/",
        },
    },
)
def combine_columns(
    table: pd.DataFrame,
    columns: Columns,
    name: Annotated[Name, "New column"],
    separator: Annotated[Text, "Put between"] = " ",
) -> pd.DataFrame:
    """Their cells are joined as text, in the order ticked. Empty ones are passed over."""
    check_free([name], table.columns.drop(list(columns)))

    def join(first: Cells, second: Cells) -> Cells:
        return (first + separator + second).fillna(first).fillna(second)

    combined = reduce(join, (as_text(table[each]) for each in columns))
    return with_columns(table, {name: combined}, after=columns[-1])

"""Steps that give a table another shape."""

import re
from itertools import groupby
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.cells import (
    MisfitError,
    as_text,
    check_free,
    check_size,
    kind_of,
    with_columns,
)
from hushtable_methods.declaring import Arguments, step
from hushtable_methods.parameters import Column, Columns, Flag, Found, Name, NumberColumns

MAX_PIVOT_COLUMNS = 1_000
_COUNTING = re.compile(r"(?i)\d+|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b")
_MEASURES = {"average": "mean", "lowest": "min", "highest": "max"}


def _find_kept(table: pd.DataFrame, **_: Any) -> Arguments:
    """All but the longest run of like headings, as Jan to Dec are, or else of columns of one type."""
    by_heading = groupby(table.columns, lambda name: _COUNTING.sub("#", name))
    by_type = groupby(table.columns[1:], lambda name: kind_of(table[str(name)]))
    for runs in (by_heading, by_type):
        if len(turned := max((list(run) for _, run in runs), key=len, default=[])) > 1:
            break
    return {"keep": [name for name in table.columns if name not in turned]}


@step(
    "Unpivot: columns to rows",
    "Reshape",
    "Unpivot all but {keep} into {name} and {value}",
    examples={
        "Turn the year columns into rows, as Year and Trips": {"name": "Year", "value": "Trips"},
        "Reshape it from wide to long format": {"name": "Year", "value": "Value"},
    },
    find=_find_kept,
    reshapes=True,
)
def unpivot(
    table: pd.DataFrame,
    keep: Annotated[Columns, Found, "Columns that stay"] = (),
    name: Annotated[Name, "Headings go in"] = "Heading",
    value: Annotated[Name, "Cells go in"] = "Value",
) -> pd.DataFrame:
    """Each cell of the other columns gets a row, and so do columns that next month's file adds."""
    check_free([name, value], keep)
    turned = table.drop(columns=list(keep))
    by_kind = {kind_of(cells): title for title, cells in turned.items() if cells.notna().any()}
    if not by_kind:
        raise MisfitError("No cells are left to turn into rows.")
    if len(by_kind) > 1:
        first, second, *_ = by_kind.values()
        raise MisfitError(f"“{first}” and “{second}” are of different types. Let one of them stay.")
    height, width = turned.shape
    check_size(height * width, len(keep) + 2)
    like = turned[next(iter(by_kind.values()))][:0]
    pieces = [c if c.notna().any() else like.reindex(c.index) for _, c in turned.items()]
    rows, across = np.divmod(np.arange(height * width), width)
    columns = {
        name: pd.Series(turned.columns.astype("str").take(across)),
        value: pd.concat(pieces).take(across * height + rows).reset_index(drop=True),
    }
    return with_columns(table[list(keep)].take(rows).reset_index(drop=True), columns)


@step(
    "Pivot: rows to columns",
    "Reshape",
    "Pivot the {measure} of {values} by {rows}, with {across} across",
    examples={
        "Pivot fares with skippers down the side and harbours across the top": {
            "rows": ["Skipper"],
            "across": "Harbour",
            "values": "Fare",
            "measure": "sum",
        },
    },
    reshapes=True,
    condenses=True,
)
def pivot(
    table: pd.DataFrame,
    rows: Annotated[Columns, "A row for each"],
    across: Annotated[Column, "A column for each"],
    values: Column,
    measure: Literal["sum", "average", "count", "lowest", "highest", "first"] = "sum",
) -> pd.DataFrame:
    """As a pivot table does. Rows with an empty label are counted too."""
    if across in rows:
        raise MisfitError(f"“{across}” cannot go both down and across.")
    if measure in ("sum", "average") and kind_of(table[values]) != "number":
        raise MisfitError(f"“{values}” does not hold numbers, so it has no {measure}.")
    places, distinct = pd.factorize(table[across], sort=True, use_na_sentinel=False)
    if len(distinct) > MAX_PIVOT_COLUMNS:
        raise MisfitError(
            f"“{across}” has {len(distinct):,} values, and up to {MAX_PIVOT_COLUMNS:,} can go across."
        )
    headings = list(as_text(pd.Series(distinct)).fillna("(empty)"))
    check_free(headings, rows)
    check_size(len(table[list(rows)].drop_duplicates()), len(headings))
    keys: list[Any] = [*(table[name] for name in rows), pd.Series(places, table.index)]
    figures = _measured(table[values].groupby(keys, dropna=False), measure)
    return pd.DataFrame(figures.unstack().set_axis(headings, axis=1).reset_index())


@step(
    "Summarise",
    "Reshape",
    "Summarise by {by}<, adding up {total}><, averaging {average}><, with the lowest {lowest}>"
    "<, with the highest {highest}><, {count}>",
    examples={
        "Build a summary table of total fare per harbour": {"by": ["Harbour"], "total": ["Fare"]},
        "Collapse it to a row per skipper, with average hours and a count": {
            "by": ["Skipper"],
            "average": ["Hours"],
            "count": True,
        },
    },
    reshapes=True,
    condenses=True,
)
def summarise(
    table: pd.DataFrame,
    by: Annotated[Columns, "A row for each"],
    total: NumberColumns = (),
    average: NumberColumns = (),
    lowest: Columns = (),
    highest: Columns = (),
    count: Annotated[Flag, "Counting the rows"] = False,
) -> pd.DataFrame:
    """One row for each group, with its figures. Rows with an empty label are a group too."""
    groups = table.groupby(list(by), dropna=False)
    wanted = {"total": total, "average": average, "lowest": lowest, "highest": highest}
    figures = {
        f"{word.capitalize()} {name}": _measured(groups[name], "sum" if word == "total" else word)
        for word, names in wanted.items()
        for name in names
    }
    if count or not figures:
        figures["Rows"] = groups.size()
    check_free(figures, by)
    return pd.DataFrame(figures).reset_index()


def _measured(groups: Any, measure: str) -> Any:
    """A group of empty cells has no total, and not one of 0."""
    return (
        groups.sum(min_count=1) if measure == "sum" else groups.agg(_MEASURES.get(measure, measure))
    )

"""Steps that bring in another table."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
import pandas as pd

from hushtable_methods.cells import (
    Cells,
    MisfitError,
    as_text,
    check_free,
    check_size,
    counting,
    in_quotes,
    joined,
    kind_of,
    loosely,
    remarked,
    with_columns,
)
from hushtable_methods.declaring import Arguments, step
from hushtable_methods.likeness import matching_headings
from hushtable_methods.parameters import (
    Column,
    Headings,
    Name,
    Other,
    OtherColumn,
    OtherColumns,
    Others,
    Text,
)

Key = Annotated[Column, "Match this column"]
OtherKey = Annotated[OtherColumn, "With its column"]


def matches(keys: Cells, labels: Cells) -> tuple[Any, Any]:
    """For each key, the place of its first label or -1, and whether there are several.

    Letter case and spaces count only where a label is written exactly as the key is.
    """
    places, distinct = pd.factorize(keys)
    ours, theirs = pd.Series(distinct), labels.reset_index(drop=True)
    by_number = "number" in (kind_of(keys), kind_of(labels))
    found, several = np.full(len(ours) + 1, -1), np.zeros(len(ours) + 1, bool)
    for form in (_as_number,) if by_number else (loosely, as_text):
        written = form(theirs).dropna()
        first = written.drop_duplicates()
        hits = pd.Index(first).get_indexer(pd.Index(form(ours)))
        hit = np.flatnonzero(hits >= 0)
        found[hit] = first.index[hits[hit]]
        several[hit] = first.isin(written[written.duplicated()]).to_numpy()[hits[hit]]
    # An empty key has the place -1, which is the spare last one.
    return found[places], several[places]


def _as_number(cells: Cells) -> Cells:
    return pd.to_numeric(cells, errors="coerce").astype("float64")


@step(
    "Look up from another table",
    "Tables",
    "Look up {bring} in {other}, matching {key} with {other_key}",
    examples={
        "Look up each boat's type in the boats table": {
            "other": "boats",
            "bring": ["Type"],
            "key": "boat_id",
            "other_key": "Id",
        },
        "Pull in the boat and type from the other sheet, matching on id": {
            "other": "boats",
            "bring": ["Boat", "Type"],
            "key": "boat_id",
            "other_key": "Id",
        },
    },
)
def look_up(
    table: pd.DataFrame,
    other: Annotated[Other, "From the table"],
    bring: OtherColumns,
    key: Key,
    other_key: OtherKey,
) -> pd.DataFrame:
    """As VLOOKUP does, but stray spaces and letter case do not matter. No row is added or lost."""
    places, several = matches(table[key], other[other_key])
    if (places < 0).all() and table[key].notna().any():
        raise MisfitError(f"No value of “{key}” is among those of “{other_key}”.")
    names = [f"{name} (looked up)" if name in table.columns else name for name in bring]
    check_free(names, table.columns)
    brought = {
        new: pd.Series(other[name].array.take(places, allow_fill=True), table.index)
        for name, new in zip(bring, names, strict=True)
    }
    lost = table[key][places < 0]
    which = in_quotes(as_text(lost.drop_duplicates()).fillna("(empty)"))
    return remarked(
        with_columns(table, brought),
        f"{counting(len(lost), 'row')} found no match: {which}." if len(lost) else None,
        f"{counting(int(several.sum()), 'row')} found several matches, and took the first."
        if several.any()
        else None,
    )


@step("Remove rows with no match", "Tables", "Remove rows whose {key} is not in {other}")
def remove_unmatched(
    table: pd.DataFrame, other: Annotated[Other, "In the table"], key: Key, other_key: OtherKey
) -> pd.DataFrame:
    """A row goes if its key is not in the other table. One with no key stays."""
    places, _ = matches(table[key], other[other_key])
    return table[table[key].isna() | pd.Series(places >= 0, table.index)]


def _find_headings(table: pd.DataFrame, others: Mapping[str, pd.DataFrame], **_: Any) -> Arguments:
    pairs = (matching_headings(table, other).items() for other in others.values())
    return {"headings": {theirs: ours for each in pairs for theirs, ours in each}}


@step(
    "Append other tables",
    "Tables",
    "Append the rows of {others}",
    examples={
        "Put last year's rentals below these, though the headers differ": {
            "others": ["rentals_2020"]
        },
        "Stack both files into a single table": {"others": ["rentals_2020"]},
    },
    find=_find_headings,
    reshapes=True,
)
def append_tables(
    table: pd.DataFrame,
    others: Annotated[Others, "Tables"],
    headings: Annotated[Headings, "Line up"] = None,
    source: Annotated[Name, "A column for the source"] = "",
    own_name: Annotated[Text, "Which calls these rows"] = "",
) -> pd.DataFrame:
    """Their rows go underneath, and questions then see them only as a part of this table."""
    parts, remarks = [table], list[str]()
    for name, other in others.items():
        lined = {a: b for a, b in (headings or {}).items() if a in other and b not in other}
        check_free(lined.values(), ())
        parts.append(part := other.rename(columns=lined))
        if lined:
            remarks.append(f"Lined up {joined(f'{a} with {b}' for a, b in lined.items())}.")
        if len(only := part.columns.symmetric_difference(table.columns)):
            remarks.append(f"Not in both this table and {name}, so partly empty: {joined(only)}.")
    names = list(dict.fromkeys(name for part in parts for name in part.columns))
    check_size(sum(map(len, parts)), len(names))
    columns = {name: _stacked(parts, name, remarks) for name in names}
    if source:
        check_free([source], names)
        labels = pd.Series([own_name or "first", *others], dtype="str")
        columns[source] = labels.repeat([len(part) for part in parts]).reset_index(drop=True)
    return remarked(pd.DataFrame(columns, copy=False), *dict.fromkeys(remarks))


def _stacked(parts: list[pd.DataFrame], name: str, remarks: list[str]) -> Cells:
    held = [part[name] for part in parts if name in part]
    filled = [cells for cells in held if cells.notna().any()] or held
    mixed = len({kind_of(cells) for cells in filled}) > 1
    if mixed:
        remarks.append(f"{name} is not of one type in all the tables, so it became text.")
    empty = (as_text(filled[0][:0]) if mixed else filled[0][:0]).reset_index(drop=True)
    pieces = [
        (as_text(part[name]) if mixed else part[name])
        if name in part and part[name].notna().any()
        else empty.reindex(range(len(part)))
        for part in parts
    ]
    return pd.concat(pieces, ignore_index=True)


@step("Start from another table", "", "Start from {other}", reshapes=True)
def start_from(table: pd.DataFrame, other: Annotated[Other, "Table"]) -> pd.DataFrame:
    """The first step of a table that has no file. It follows every change to the other."""
    return other.copy(deep=False)

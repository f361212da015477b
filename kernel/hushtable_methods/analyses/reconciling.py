"""Tick two tables off against each other."""

from itertools import product
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Finding
from hushtable_methods.analyses.guessing import (
    amount_columns,
    narrowed,
    net_amounts,
    sample_of,
    scope_of,
)
from hushtable_methods.analyses.matching import Matches, usual_window
from hushtable_methods.analyses.reconciled import Reconciled
from hushtable_methods.analyses.references import links_between, shared_reference
from hushtable_methods.analyses.saying import saying_for
from hushtable_methods.analyses.timeline import time_columns, timeline_of
from hushtable_methods.cells import MisfitError, as_text, counting, joined
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import (
    Amount,
    Column,
    Condition,
    Number,
    Other,
    OtherColumn,
    TimeColumn,
)

ReconciledView = Literal[
    "summary", "unmatched rows", "unmatched total", "unmatched count", "differing rows", "every row"
]  # fmt: skip
_BOOKED, _BANKED = {"other": "deposits"}, {"table": "deposits", "other": "rentals"}
# Rows without a date are far from every date, and on one day with each other.
_NO_DAY = -(10**7)


@analysis(
    "Reconcile two tables",
    "Finance",
    "Reconcile with {other}< where {where}>",
    kind="reconcile",
    asks="which rows of one table have no match in another",
    examples={
        "Reconcile the rentals with the deposits": {**_BOOKED, "show": "summary"},
        "Name the rentals that have no deposit": {**_BOOKED, "show": "unmatched rows"},
        "Add up the deposits without a booking": {**_BANKED, "show": "unmatched total"},
        "List what was deposited without a booking": {**_BANKED, "show": "unmatched rows"},
        "How many rentals have no deposit within 5 days?": {**_BOOKED, "show": "unmatched count", "days": 5},
        "Which rentals were settled with the wrong sum?": {**_BOOKED, "show": "differing rows"},
        "Going by the deposits, how much income is still to come?": {**_BOOKED, "show": "unmatched total"},
    },
)  # fmt: skip
def reconcile_tables(
    table: pd.DataFrame,
    other: Annotated[Other, "With the table"],
    show: ReconciledView = "summary",
    match: Annotated[Literal["automatic", "reference", "amount"], "Match by"] = "automatic",
    reference: Column = "",
    other_reference: Annotated[OtherColumn, "Its reference or text"] = "",
    amount: Amount = "",
    other_amount: Annotated[OtherColumn, "Its amount"] = "",
    date: TimeColumn = "",
    other_date: Annotated[OtherColumn, "Its date"] = "",
    days: Annotated[Number, "Days apart at most"] = 0,
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Rows are matched by a reference, also inside free text, or else by amount within a window of
    dates. A row is matched once."""
    tables = narrowed(table, where), narrowed(other, "")
    amounts = _amount_pair(tables, (amount, other_amount))
    cents, called, turned = _cents_of(tables, amounts)
    given = references = (reference, other_reference)
    if match == "amount" or not all(given):
        references = ("", "") if match == "amount" else shared_reference(tables, cents, given)
    if not references[0] and (match == "reference" or not amounts[0]):
        raise MisfitError(
            "These tables share no reference that I can find. Say which columns to match."
        )
    dates = [
        name or next(iter(time_columns(t)), "")
        for name, t in zip((date, other_date), tables, strict=True)
    ]
    matches, rule = Matches(cents), "amount, whatever the date"
    if references[0]:
        matches.add_by_reference(links_between(tables[0][references[0]], tables[1][references[1]]))
        rule = f"{references[0]} in {references[1]}"
    rows = [matches.open_rows(side) for side in (0, 1)]
    if references[0]:
        rows = _without_reference(tables, references, cents, rows) if amounts[0] else []
    if rows and len(rows[0]) and len(rows[1]):
        times = (
            (_day_numbers(tables[0], dates[0]), _day_numbers(tables[1], dates[1]))
            if all(dates)
            else None
        )
        days = days or (usual_window(cents, times) if times else 0)
        matches.add_by_amount(rows, times, days)
        rule = f"amount, within {counting(days, 'day')}" if times and not references[0] else rule
    names = [
        t.attrs.get("name", usual)
        for t, usual in zip(tables, ("this table", "the other"), strict=True)
    ]
    result = Reconciled(tables, matches, names, references, dates, saying_for(table, amounts[0]))
    value, figure, lead, aside = result.asked(show)
    guessed = matches.by_amount if references[0] else 0
    return Finding(
        [lead, *result.lines(bool(amounts[0]))],
        result.listing(show),
        f"{names[0]}{scope_of(where)} against {names[1]}, matched by {rule}."
        + (f" The amounts are {called[0]} and {called[1]}." if amounts[0] else ""),
        result.bridge() if amounts[0] else None,
        {"match": "reference" if references[0] else "amount", "reference": references[0],
         "other_reference": references[1], "amount": amounts[0], "other_amount": amounts[1],
         "date": dates[0], "other_date": dates[1], "days": days},
        (
            aside,
            f"The signs in {joined(names[side] for side in turned)} were turned round." if turned else None,
            f"{counting(guessed, 'row')} had no reference, and went by the amount alone." if guessed else None,
        ),
        value,
        figure,
        None if matches.count else "No row matches at all, so these may be the wrong columns.",
        units=dict.fromkeys((*names, *(f"{name} amount" for name in names), "Difference"), result.say.unit),
    )  # fmt: skip


def _amount_pair(
    tables: tuple[pd.DataFrame, pd.DataFrame], given: tuple[str, str]
) -> tuple[str, str]:
    """The two columns that have most amounts in common."""
    ours, theirs = (
        [name] if name else amount_columns(t)[:4] for name, t in zip(given, tables, strict=True)
    )

    def in_common(pair: tuple[str, str]) -> int:
        few = sample_of(tables[0][pair[0]]).abs().round(2).drop_duplicates()
        return int(few.isin(tables[1][pair[1]].head(100_000).abs().round(2)).sum())

    return max(product(ours, theirs), key=in_common, default=("", ""))


def _cents_of(
    tables: tuple[pd.DataFrame, pd.DataFrame], amounts: tuple[str, str]
) -> tuple[tuple[Any, Any], list[str], list[int]]:
    """Whole cents, which add up exactly, with signs that agree; their names; and which were turned."""
    if not amounts[0]:
        return (np.zeros(len(tables[0]), int), np.zeros(len(tables[1]), int)), ["", ""], []
    (ours, our_name), (theirs, their_name) = map(net_amounts, tables, amounts)
    if max(abs(ours).sum(), abs(theirs).sum()) > 2**53 / 100:
        raise MisfitError("These amounts are too large to be added up to the cent.")
    ours, theirs = (np.rint(100 * each).astype(np.int64) for each in (ours, theirs))
    few = sample_of(pd.Series(ours))
    same, opposite = (pd.Series(theirs[:100_000]).isin(sign * few).sum() for sign in (1, -1))
    signs = np.array([1, -1 if opposite > same else 1])
    # Money that was all spent is counted as positive.
    signs *= (
        -1
        if (ours < 0).sum() + (signs[1] * theirs < 0).sum() > 0.8 * (len(ours) + len(theirs))
        else 1
    )
    return (
        (signs[0] * ours, signs[1] * theirs),
        [our_name, their_name],
        list(np.flatnonzero(signs < 0)),
    )


def _day_numbers(table: pd.DataFrame, column: str) -> Any:
    time = timeline_of(table, column)
    return np.where(time.places < 0, _NO_DAY, time.ordinals("day"))


def _without_reference(
    tables: tuple[pd.DataFrame, pd.DataFrame], references: tuple[str, str], cents: tuple[Any, Any], rows: list[Any]
) -> list[Any]:  # fmt: skip
    """Rows that may still go by amount: each table has it once, and one of the two quotes no number."""
    left = []
    for table, name, amounts, some in zip(tables, references, cents, rows, strict=True):
        some = some[~pd.Series(amounts[some]).duplicated(keep=False).to_numpy()]
        cells = as_text(table[name].take(some))
        is_numbered = as_text(sample_of(table[name])).str.contains(r"\d").any()
        left.append(
            (some, (~cells.str.contains(r"\d") if is_numbered else cells.isna()).to_numpy())
        )
    bare = np.concatenate(
        [amounts[some[lacks]] for amounts, (some, lacks) in zip(cents, left, strict=True)]
    )
    return [
        some[np.isin(amounts[some], bare)] for amounts, (some, _) in zip(cents, left, strict=True)
    ]

"""Whether groups differ by more than chance would make them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd

from hushtable_methods.analyses.contrasts import (
    are_paired,
    between_columns,
    between_groups,
)
from hushtable_methods.analyses.finding import SIGNIFICANT, Finding
from hushtable_methods.analyses.grouping import (
    NO_LABEL,
    Grouping,
    grouping_of,
    outcome_of,
    places_of,
)
from hushtable_methods.analyses.guessing import (
    chief_amount,
    label_columns,
    narrowed,
    sample_of,
    scope_of,
)
from hushtable_methods.analyses.sides import two_spans
from hushtable_methods.analyses.timeline import timeline_of
from hushtable_methods.cells import Cell, Cells, MisfitError, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Condition, NumberColumn, OutcomeColumn, Period, Sides

# A column of numbers with no more values than this may serve as groups.
FEW_NUMBERS = 12
_REST, _WHEN = "All others", "period"


@analysis(
    "Is the difference real?",
    "Find out",
    "Is the difference< in {outcome}>< by {by}>< for {groups}>< in {period}>< against {against}> real<, where {where}>?",
    kind="significance",
    asks="whether a difference between groups is real or just chance",
    examples={
        "Are fares in Oban significantly higher than in Wick?": {
            "outcome": "Fare", "by": "Harbour", "groups": ["Oban", "Wick"],
        },
        "Members seem to cancel less often. Could that be luck?": {"outcome": "Cancelled", "by": "Member"},
        "In Wick, does the skipper truly matter to how long a trip lasts?": {
            "outcome": "Hours", "by": "Skipper", "where": "[Harbour] = 'Wick'",
        },
    },
)  # fmt: skip
def judge_difference(
    table: pd.DataFrame,
    outcome: Annotated[OutcomeColumn, "Compare"] = "",
    by: Annotated[OutcomeColumn, "Between the groups of"] = "",
    groups: Annotated[Sides, "Only these groups"] = (),
    out_of: Annotated[NumberColumn, "If it is a count, out of"] = "",
    period: Period = "",
    against: Annotated[Period, "Or compare that period with"] = "",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Picks the test that fits averages, shares or several groups. One group alone is compared
    with all the others, and two columns of like figures are compared row by row."""
    table = narrowed(table, where, "" if against else period)
    outcome = outcome or chief_amount(table, "")
    if period and against:
        table, by, groups, period = _in_two_periods(table, period, against), _WHEN, (), ""
    labels = label_columns(table, [outcome]) or label_columns(table, [outcome], any_size=True)
    by = by or min(labels, key=lambda name: sample_of(table[name]).nunique(), default="")
    if not by or by == outcome:
        raise MisfitError("This needs one column to compare, and another that has the groups.")
    if _is_measured(table[by]) and not _is_measured(table[outcome]):
        outcome, by = by, outcome
    if _is_measured(table[by]) or (are_paired(table, outcome, by) and not groups):
        found = between_columns(table, outcome, by)
    else:
        found = between_groups(table, outcome, _sides_of(outcome_of(table, by), groups), out_of)
    is_real = found.chance < SIGNIFICANT
    return replace(
        found,
        reading=f"{found.reading}{scope_of(where, period)}. It counts as real if p is below {SIGNIFICANT}.",
        chosen={"outcome": outcome, "by": "" if against else by},
        asked=is_real,
        figure=(found.figure or "Yes, it is real") if is_real else "No, it could be chance",
    )


def _in_two_periods(table: pd.DataFrame, period: str, against: str) -> pd.DataFrame:
    time = timeline_of(table)
    spans = two_spans(time, period, against)
    names = np.select(
        [time.within(span) for span in spans], [span.name for span in spans], NO_LABEL
    )
    return table.assign(**{_WHEN: names})


def _is_measured(cells: Cells) -> bool:
    return kind_of(cells) == "number" and sample_of(cells).nunique() > FEW_NUMBERS


def _sides_of(cells: Cells, wanted: Sequence[Cell]) -> Grouping:
    """Rows that are not compared get the empty label."""
    groups = grouping_of(cells)
    places = places_of(groups, list(wanted))
    if len(places) < len(set(wanted)):
        raise MisfitError(f"“{groups.column}” does not have all of those groups.")
    if not places or len(groups) == 2:
        return groups
    moved = np.where((groups.names != NO_LABEL) & (len(places) == 1), len(places), len(places) + 1)
    moved[places] = np.arange(len(places))
    return Grouping(
        groups.column, moved[groups.codes], np.append(groups.names[places], [_REST, NO_LABEL])
    )

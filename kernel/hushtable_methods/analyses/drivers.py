"""Which columns go with an outcome."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import SIGNIFICANT, Drawing, Finding, tabled
from hushtable_methods.analyses.grouping import (
    NO_LABEL,
    grouping_of,
    outcome_of,
    places_of,
)
from hushtable_methods.analyses.guessing import (
    amount_columns,
    chief_amount,
    figures_in,
    label_columns,
    narrowed,
    scope_of,
    yes_or_no,
)
from hushtable_methods.analyses.saying import FRACTIONS, Saying
from hushtable_methods.analyses.strengths import Driver, driver_in, pulled_in
from hushtable_methods.cells import Cell, MisfitError, joined, kind_of
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Columns, Condition, OutcomeColumn, Period, Sides

MAX_RANKED_COLUMNS = 100
LEAST_ROWS = 10
# A column that tells the outcome as well as this is the outcome in other words.
COPY = 0.95
# Groups with fewer rows, or fewer cases of a yes, are pooled: one odd row would make them stand out.
LEAST_GROUP_ROWS, LEAST_GROUP_CASES = 5, 3
_OUTCOME_NAME = re.compile(
    r"(?i)churn|attrition|\bleft\b|leaver|cancel|default|convert|\bwon\b|\blost\b|late|return|outcome"
)


@analysis(
    "What goes with an outcome",
    "Find out",
    "What goes with< {outcome}>< {counts_as}>< in {period}>< where {where}>?",
    kind="drivers",
    asks="which columns drive, predict or go with an outcome",
    ranges=True,
    examples={
        "What makes people call a trip off?": {"outcome": "Cancelled"},
        "Which things influence how much a hire costs?": {"outcome": "Fare"},
        "What best predicts long trips out of Oban?": {"outcome": "Hours", "where": "[Harbour] = 'Oban'"},
        "Ignoring Wick, what moves the fare?": {"outcome": "Fare", "where": "[Harbour] <> 'Wick'"},
        "What sets apart the bookings that go to Wick?": {"outcome": "Harbour", "counts_as": ["Wick"]},
    },
)  # fmt: skip
def rank_drivers(
    table: pd.DataFrame,
    outcome: OutcomeColumn = "",
    counts_as: Annotated[Sides, "Values that count as yes"] = (),
    among: Annotated[Columns, "Look only at"] = (),
    period: Period = "",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Ranks the columns by how closely each goes with it. Identifiers and copies of the outcome
    are left out. That two things go together does not show that one causes the other."""
    table = narrowed(table, where, period)
    outcome = outcome or likely_outcome(table) or chief_amount(table, "")
    figures, say, subject = _as_outcome(table, outcome, counts_as)
    if not (known := ~np.isnan(figures)).all():
        table, figures = table[known], figures[known]
    if len(figures) < LEAST_ROWS or not np.ptp(figures):
        raise MisfitError(f"This needs {LEAST_ROWS} rows or more, in which “{outcome}” differs.")
    numbers = amount_columns(table)
    names = [n for n in among or [*label_columns(table), *numbers] if n != outcome][
        :MAX_RANKED_COLUMNS
    ]
    # The ends are pulled in for ranking, so that one huge figure does not choose the winner.
    is_share = bool(((figures == 0) | (figures == 1)).all())
    calm = figures if is_share else pulled_in(figures)
    calm = (calm - calm.mean()) / calm.std()
    least = max(
        LEAST_GROUP_ROWS,
        LEAST_GROUP_CASES / min(figures.mean(), 1 - figures.mean()) if is_share else 0,
    )
    found = [driver_in(table, name, name in numbers, figures, calm, least) for name in names]
    ranked = sorted(filter(None, found), key=lambda each: -each.strength)
    copies = [each.column for each in ranked if each.strength > COPY]
    if not (ranked := ranked[len(copies) :]):
        raise MisfitError(f"There is no other column to set beside “{outcome}”.")
    tried, chances = len(ranked), np.array([each.chance for each in ranked])
    is_clear = chances * tried < SIGNIFICANT
    order = np.argsort(~is_clear, kind="stable")
    ranked, clear = [ranked[p] for p in order], [ranked[p] for p in order if is_clear[p]]
    shown = _drivers_table(ranked, is_clear[order], say)
    told = [f"{_contrast(each, say)}." for each in clear[:3]]
    lead = f"No column goes with {subject} by more than chance would explain."
    if clear:
        lead = f"{clear[0].column} goes most closely with {subject}: it is {told[0]}"
    drawn = shown.iloc[:12, [0, 1]]
    return Finding(
        [lead, *(f"Next is {each.column}: {text}" for each, text in zip(clear[1:], told[1:], strict=False))],
        shown,
        f"{tried} columns, each set alone beside {outcome}{scope_of(where, period)}, over {len(table):,} rows."
        " Going with an outcome is not causing it.",
        Drawing("bar", f"What goes with {outcome}", drawn, "Share of its variation", "%"),
        {"outcome": outcome},
        [f"Left out as a copy of the outcome: {joined(copies)}." if copies else None],
        chance=min(1.0, float(chances.min()) * tried),
    )  # fmt: skip


def likely_outcome(table: pd.DataFrame) -> str:
    """The column of yes and no that is named for something that happened; "" if there is none."""
    named = (str(name) for name in table if _OUTCOME_NAME.search(str(name)))
    return next((name for name in named if yes_or_no(table[name]) is not None), "")


def _as_outcome(
    table: pd.DataFrame, outcome: str, counts_as: Sequence[Cell]
) -> tuple[Any, Saying, str]:
    cells = outcome_of(table, outcome)
    if not counts_as and (kind_of(cells) == "number" or yes_or_no(cells) is not None):
        is_date = kind_of(table[outcome]) == "date"
        figures, say = figures_in(cells.to_frame() if is_date else table, outcome)
        return figures, say, f"having a {outcome}" if is_date else outcome
    values = grouping_of(cells)
    kinds, sizes = np.flatnonzero(values.names != NO_LABEL), values.totals()
    if counts_as and not places_of(values, list(counts_as)):
        raise MisfitError(f"“{outcome}” has none of those values.")
    if not counts_as and len(kinds) > 6:
        raise MisfitError(f"Say which values of “{outcome}” count as yes.")
    # Most rows are in the ordinary state, such as "Active", and it is the others that need explaining.
    yes = places_of(values, list(counts_as)) or [
        int(p) for p in kinds if p != kinds[sizes[kinds].argmax()]
    ]
    figures = np.where(np.isin(values.codes, kinds), np.isin(values.codes, yes), np.nan)
    return figures, Saying(FRACTIONS), f"{outcome} being {joined(values.names[yes], 'or')}"


def _contrast(driver: Driver, say: Saying) -> str:
    high, low = (
        f"{say(mean)} where {driver.column} is {name}" for name, mean in (driver.high, driver.low)
    )
    return f"{'' if say.unit == FRACTIONS else 'on average '}{high}, against {low.replace(driver.column, 'it', 1)}"


def _drivers_table(ranked: Sequence[Driver], is_clear: Any, say: Saying) -> pd.DataFrame:
    scale, heading = (100, "Share %") if say.unit == FRACTIONS else (1, "Average")
    return tabled(
        {
            "Column": [each.column for each in ranked],
            "Strength %": [round(100 * each.strength, 2) for each in ranked],
            "Highest where": [each.high[0] for each in ranked],
            heading: [scale * each.high[1] for each in ranked],
            "Lowest where": [each.low[0] for each in ranked],
        },
        {heading: [scale * each.low[1] for each in ranked], "Beyond chance": is_clear},
    )

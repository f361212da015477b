"""Rows as one figure for each period."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.periods import FREQUENCY_OF, span_of
from hushtable_methods.analyses.timeline import Timeline
from hushtable_methods.cells import MisfitError

MAX_PERIODS = 50_000
SEASON_OF = {"day": 7, "week": 52, "month": 12, "quarter": 4, "year": 1}


@dataclass(frozen=True)
class History:
    """One figure for each period.

    Only finished periods, with none missing between them. `rows` is how many each has.
    """

    periods: pd.PeriodIndex
    figures: Any
    rows: Any
    grain: str
    remark: str | None


def history_of(time: Timeline, figures: Any, grain: str, averaged: bool = False) -> History:
    """Total or average the rows' figures by period. A period with no rows has no figure."""
    known = (time.places >= 0) & ~np.isnan(figures)
    if not known.any():
        raise MisfitError("No row has both a date and a figure.")
    # By day first, which is far quicker than finding the period of every row.
    places, count = np.where(known, time.places + 1, 0), len(time.days) + 1
    rows, totals = (np.bincount(places, w, count)[1:] for w in (None, np.where(known, figures, 0)))
    of_days = time.days.to_period(FREQUENCY_OF[grain])[rows > 0]
    if (time.days.max().to_period(FREQUENCY_OF[grain]) - of_days.min()).n > MAX_PERIODS:
        raise MisfitError(
            f"The dates in “{time.column}” cover too long a time. Some may be mistyped."
        )
    # Records go on, though these rows have stopped.
    end = time.days.max().to_period(FREQUENCY_OF[grain]) if time.grain == "day" else of_days.max()
    periods = pd.period_range(of_days.min(), end)
    where = periods.get_indexer(of_days)
    rows, totals = (np.bincount(where, w[rows > 0], len(periods)) for w in (rows, totals))
    with np.errstate(invalid="ignore"):
        values = np.where(rows > 0, totals / rows if averaged else totals, np.nan)
    first, last = span_of(periods[0]), span_of(periods[-1])
    start = 0 if time.is_begun(first) else 1
    stop = len(periods) if time.is_finished(last) else len(periods) - 1
    remark = f"{last.name} is not finished, and is left out." if stop < len(periods) else None
    return History(periods[start:stop], values[start:stop], rows[start:stop], grain, remark)

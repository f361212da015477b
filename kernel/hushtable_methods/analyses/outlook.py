"""A forecast beside last year and beside its own trial, with its cautions and its chart."""

from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Drawing, tabled
from hushtable_methods.analyses.periods import Span, span_of
from hushtable_methods.analyses.saying import Saying, percent_of
from hushtable_methods.analyses.series import SEASON_OF, History
from hushtable_methods.analyses.smoothing import BackTest
from hushtable_methods.cells import counting

DRAWN_PERIODS = 48


def beside_last_year(
    past: History, series: Any, span: Span, total: float, averaged: bool, say: Saying
) -> str | None:
    before, starts = span.moved(-12), past.periods.start_time
    covered = starts[0] <= before.start and before.end <= span_of(past.periods[-1]).end
    then = series[(starts >= before.start) & (starts < before.end)]
    if not (span.months and covered and past.grain != "week" and then.sum() > 0):
        return None
    was = then.mean() if averaged else then.sum()
    return f"That is {percent_of(abs(total - was), was)} {'above' if total > was else 'below'} {before.name} ({say(was)})."


def trial_in_words(trial: BackTest | None, grain: str, say: Saying) -> str:
    if not (trial and trial.size):
        return "There is too little history to try the forecast on."
    ours, naive = (percent_of(error, trial.size) for error in (trial.error, trial.naive_error))
    verdict = (
        "" if trial.error < trial.naive_error else " So it did no better than that simple rule."
    )
    return f"Tried on the last {counting(trial.count, grain)}, it was off by {ours} on average; repeating {trial.naive} was off by {naive}.{verdict}"


def history_remarks(past: History, ahead: int, is_zero: bool) -> list[str | None]:
    count, missing = len(past.periods), int(np.isnan(past.figures).sum())
    filled = "count as 0" if is_zero else "were filled in from their neighbours"
    is_short = past.grain in ("week", "month", "quarter") and count < 2 * SEASON_OF[past.grain]
    return [
        "There is too little history to learn a season: that takes two years."
        if is_short
        else None,
        f"Periods with no rows ({missing:,}) {filled}." if missing else None,
        "This looks further ahead than the history can bear." if ahead > count / 2 else None,
    ]


def band_of(
    title: str,
    past: History,
    series: Any,
    coming: pd.PeriodIndex,
    ahead: Any,
    axis: str,
    say: Saying,
) -> Drawing:
    """The forecast starts from the last known figure, so that the two lines meet."""
    shown, blank = series[-DRAWN_PERIODS:], np.full(len(coming), np.nan)
    lead = np.append(np.full(len(shown) - 1, np.nan), shown[-1])
    periods = pd.period_range(end=coming[-1], periods=len(shown) + len(coming))
    x = periods.start_time if periods[0].year >= 1900 else np.arange(1, len(periods) + 1)
    lines = {
        name: np.append(lead, each)
        for name, each in zip(("forecast", "low", "high"), ahead, strict=True)
    }
    data = tabled({past.grain.capitalize(): x, "actual": np.append(shown, blank)}, lines)
    return Drawing("band", title, data, axis, say.unit)

"""What the coming periods are likely to bring."""

from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Finding, tabled
from hushtable_methods.analyses.guessing import (
    amount_columns,
    figures_in,
    is_count,
    is_level_name,
    narrowed,
    scope_of,
    with_figures,
)
from hushtable_methods.analyses.outlook import (
    band_of,
    beside_last_year,
    history_remarks,
    trial_in_words,
)
from hushtable_methods.analyses.periods import FREQUENCY_OF, Span, span_of, spans_meant
from hushtable_methods.analyses.saying import FRACTIONS, Saying, opening
from hushtable_methods.analyses.series import SEASON_OF, History, history_of
from hushtable_methods.analyses.smoothing import back_test, smoothed
from hushtable_methods.analyses.timeline import Timeline, timeline_of, with_periods_down
from hushtable_methods.cells import MisfitError, TooLittleError, counting
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Amount, Condition, How, Period, TimeColumn

NEXT_PERIOD = "next period"
REST_OF_YEAR = "rest of the year"
LEAST_PERIODS = 4
MAX_AHEAD = 400
_USUAL_AHEAD = {"day": 14, "week": 13, "month": 12, "quarter": 4, "year": 3}


@analysis(
    "Forecast",
    "Find out",
    "Forecast< {amount}>< for {period}>< where {where}>",
    kind="forecast",
    asks="what a future period is likely to bring",
    examples={
        "What income can we count on next month?": {
            "how": "total", "amount": "Fare", "period": "next month", "show": "one figure",
        },
        "Project the hours sailed from Wick for the next 6 months": {
            "how": "total", "amount": "Hours", "period": "next 6 months", "show": "each period",
            "where": "[Harbour] = 'Wick'",
        },
        "Expected number of bookings, Q1 2031": {
            "how": "count", "period": "Q1 2031", "show": "one figure",
        },
        "Extend the takings into the future": {"how": "total", "amount": "Fare", "show": "each period"},
        "What comes next for the average fare?": {
            "how": "average", "amount": "Fare", "period": NEXT_PERIOD, "show": "one figure",
        },
    },
)  # fmt: skip
def forecast_ahead(
    table: pd.DataFrame,
    how: How = "automatic",
    amount: Amount = "",
    period: Period = "",
    show: Literal["each period", "one figure"] = "each period",
    date: TimeColumn = "",
    every: Literal["automatic", "day", "week", "month", "quarter", "year"] = "automatic",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Follows the trend and the season, gives a range that should hold 8 times in 10, and tries
    itself on the periods that have already happened."""
    whole = with_periods_down(narrowed(table, ""), amount)
    amounts = amount_columns(whole)
    how = "total" if how == "count" and is_count(whole, amount) else how
    amount = amount or next(iter(amounts), "")
    # A sheet may have rows for the months to come, with nothing in them yet.
    whole = with_figures(whole, amount) if amount and how != "count" else whole
    table, time = narrowed(whole, where), timeline_of(whole, date, where)
    # With one row for each period, there is nothing to count.
    how = "automatic" if how == "count" and time.is_series and amounts else how
    amount = "" if how == "count" else amount
    figures, say = figures_in(table, amount) if amount else (np.ones(len(table)), Saying())
    if how == "automatic" or not amount:
        how = (
            "count"
            if not amount
            else "average"
            if is_level_name(amount) or say.unit == FRACTIONS
            else "total"
        )
    say = Saying() if how == "total" and say.unit == FRACTIONS else say
    grain = _grain_for(time, period) if every == "automatic" else every
    past = history_of(time, figures, grain, how == "average")
    if (known := int(np.isfinite(past.figures).sum())) < LEAST_PERIODS:
        raise TooLittleError(
            f"There is too little history for a forecast: {counting(known, f'finished {grain}')}, and it takes {LEAST_PERIODS}."
        )
    gaps = pd.Series(past.figures)
    # Among records of what happened, a period without any had nothing. In a series it is unknown.
    is_zero = how != "average" and time.grain == "day"
    series = (gaps.fillna(0) if is_zero else gaps.interpolate(limit_direction="both")).to_numpy()
    span = _span_ahead(past, time, period, show)
    coming = pd.period_range(past.periods[-1] + 1, span.last_day.to_period(FREQUENCY_OF[grain]))
    if not len(coming):
        raise MisfitError(
            f"{span.name} has already happened: the rows run to {span_of(past.periods[-1]).name}."
        )
    if len(coming) > MAX_AHEAD:
        raise MisfitError(f"A forecast can go {MAX_AHEAD} {grain}s ahead.")
    fit, trial = smoothed(series, SEASON_OF[grain]), back_test(series, SEASON_OF[grain])
    floor = 0 if series.min() >= 0 else -np.inf
    likely, paths = (
        np.maximum(fit.ahead(len(coming)), floor),
        np.maximum(fit.paths(len(coming)), floor),
    )
    low, high = np.quantile(paths, [0.1, 0.9], axis=0)
    wanted, done = coming.end_time >= span.start, series[past.periods.start_time >= span.start]
    count = wanted.sum() + len(done) if how == "average" else 1
    total = (done.sum() + likely[wanted].sum()) / count
    ends = np.quantile((done.sum() + paths[:, wanted].sum(axis=1)) / count, [0.1, 0.9])
    subject = {"count": "the number of rows", "average": f"average {amount}"}.get(how, amount)
    is_one = show == "one figure" or wanted.sum() + len(done) == 1
    name = span_of(coming[wanted][0], coming[-1]).name if not len(done) else span.name
    return Finding(
        [
            f"{opening(subject)}{scope_of(where)} for {name} is forecast at {say(total)}, with an 80% chance of lying between {say(ends[0])} and {say(ends[1])}.",
            f"That includes {say(done.sum())} that has already happened." if len(done) and how != "average" else None,
            beside_last_year(past, series, span, total, how == "average", say),
            trial_in_words(trial, grain, say),
        ],
        tabled(
            {grain.capitalize(): [span_of(each).name for each in coming]},
            {"Forecast": _to_few_digits(likely), "Low": _to_few_digits(low), "High": _to_few_digits(high)},
        )[wanted],
        f"{opening(subject)}{scope_of(where)} by {grain} ({time.column}), from {counting(len(series), grain)} of history: {fit.method}.",
        band_of(f"{opening(subject)}: history and forecast", past, series, coming, (likely, low, high), opening(subject), say),
        {"how": how, "amount": amount, "date": time.column},
        (past.remark, time.remark, *history_remarks(past, len(coming), is_zero)),
        float(_to_few_digits(total)) if is_one else None,
        say(total) if is_one else None,
        f"There are only {counting(known, grain)} of history." if known < 2 * LEAST_PERIODS else None,
        units=dict.fromkeys(("Forecast", "Low", "High"), say.unit),
    )  # fmt: skip


def _to_few_digits(figures: Any) -> Any:
    """More digits would claim what no forecast knows."""
    size = np.abs(figures).max()
    return np.round(figures, 0 if size >= 1000 else 2 if size >= 1 else 4)


def _grain_for(time: Timeline, period: str) -> str:
    if time.grain not in ("day", "week"):
        return time.grain
    days, text = (time.covered.end - time.covered.start).days, period.lower()
    by_day = "day" in text or (text[:1].isdigit() and text.count("-") > 1)
    if time.grain == "week":
        return "week"
    if by_day or "week" in text:
        return "day"
    is_daily = time.is_series and text == NEXT_PERIOD
    return "month" if days >= 240 and not is_daily else "day"


def _span_ahead(past: History, time: Timeline, period: str, show: str) -> Span:
    """A period such as "next month" counts from where the rows end, so that an old file can be forecast too."""
    last, text = past.periods[-1], period.lower().strip()
    if text in ("", NEXT_PERIOD):
        usual = min(_USUAL_AHEAD[past.grain], len(past.periods) // 3)
        return span_of(last + 1, last + (1 if text or show == "one figure" else usual))
    after = span_of(last).end
    if text == REST_OF_YEAR:
        return Span(after, span_of(after.to_period("Y")).end)
    now = time.covered.last_day if past.remark else span_of(last).last_day
    now = after if text.startswith("this") else now
    spans = spans_meant(period, now, range(after.year, after.year + 2), time.year_start)
    return next((span for span in spans[::-1] if span.end > after), spans[0])

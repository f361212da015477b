"""Rows and periods that lie far from their like."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Drawing, tabled
from hushtable_methods.analyses.grouping import Grouping, grouping_of
from hushtable_methods.analyses.guessing import label_columns, sample_of
from hushtable_methods.analyses.periods import span_of
from hushtable_methods.analyses.saying import Saying
from hushtable_methods.analyses.series import SEASON_OF, history_of
from hushtable_methods.analyses.timeline import Timeline

LEAST_ALIKE = 8
MAX_KINDS = 300
# A total of fewer rows than this swings too widely to be called odd.
LEAST_ROWS_A_PERIOD = 8
_DEVIATIONS_IN_A_MAD = 1.4826
_NEIGHBOURS = {"day": 29, "week": 13, "month": 13, "quarter": 9, "year": 9}


@dataclass(frozen=True)
class Oddities:
    """The oddest first. `places` are those of rows; a period has none, but a `label` and a `start`."""

    chances: Any
    figures: Any
    usual: Any
    reasons: list[str]
    places: Any = None
    starts: Any = None
    drawing: Drawing | None = None


def kinds_column(table: pd.DataFrame, figures: Any) -> str:
    """The column that says most of how large a row's amount is, if any says much."""
    few, sizes = sample_of(table), sample_of(pd.Series(figures)).rank().to_numpy()
    shares = {"": 0.1}
    for name in label_columns(table):
        groups = pd.Series(sizes).groupby(pd.factorize(few[name])[0])
        if np.nanvar(sizes) and groups.ngroups <= min(MAX_KINDS, len(few) / LEAST_ALIKE):
            shares[name] = 1 - (sizes - groups.transform("mean")).var() / np.nanvar(sizes) * len(
                few
            ) / (len(few) - groups.ngroups)
    return max(shares, key=lambda name: np.nan_to_num(shares[name]))


def odd_rows(table: pd.DataFrame, figures: Any, within: str, say: Saying, limit: float) -> Oddities:
    groups = (
        grouping_of(table[within])
        if within
        else Grouping("", np.zeros(len(table), int), np.array([""]))
    )
    sizes = np.abs(figures)
    # Refunds among sales, and empty rows, are of another kind and not odd for it.
    known = np.flatnonzero(
        np.sign(figures) == (np.sign(np.nanmedian(sample_of(pd.Series(figures)))) or 1)
    )
    groups, sizes = groups.of_rows(known), sizes[known]
    counts = groups.totals()
    # A median is as well known from some thousands of a group's rows as from all.
    drawn = np.random.default_rng(0).random(len(sizes)) * counts[groups.codes] < 3_000
    codes, some = groups.codes[drawn], sizes[drawn]

    def by_group(values: Any, how: str) -> Any:
        return pd.Series(values).groupby(codes).agg(how).reindex(range(len(groups))).to_numpy()

    def spreads(gaps: Any, least: Any) -> Any:
        """Where most amounts are the same, a small step from them is not odd."""
        middling = _DEVIATIONS_IN_A_MAD * by_group(abs(gaps), "median")
        return np.maximum(
            np.where(middling > 0, middling, 1.25 * by_group(abs(gaps), "mean")), least
        )

    usual = by_group(some, "median")
    plain, logged = (
        spreads(some - usual[codes], 0.02 * usual),
        spreads(np.log(some / usual[codes]), 0.02),
    )
    suspects = np.flatnonzero(
        (abs(sizes - usual[groups.codes]) > 3 * plain[groups.codes])
        & (counts >= LEAST_ALIKE)[groups.codes]
    )
    own, size = groups.codes[suspects], sizes[suspects]
    # It must be far out on both scales: either alone finds the ordinary tail of some distribution.
    far = np.minimum(
        abs(size - usual[own]) / plain[own], abs(np.log(size / usual[own])) / logged[own]
    )
    chances = _chances(far, np.minimum(counts[own], 3_000), len(known))
    odd = _oddest(chances, limit)
    places, typical = known[suspects[odd]], usual[own[odd]] * np.sign(figures[known[suspects[odd]]])
    kinds = [f" for {within} “{name}”" if within else "" for name in groups.names[own[odd]]]
    reasons = [
        _how_far(x, u, say) + kind
        for x, u, kind in zip(figures[places], typical, kinds, strict=True)
    ]
    return Oddities(chances[odd], figures[places], typical, reasons, places)


def odd_periods(
    time: Timeline, figures: Any, amount: str, say: Saying, limit: float
) -> Oddities | None:
    """The periods that lie far from those around them. None if there are too few.

    It allows for the weekday or the season.
    """
    is_regular = time.is_series or time.grain != "day"
    for grain in [time.grain] if is_regular else ["day", "week", "month"]:
        past = history_of(time, figures, grain)
        present = past.rows > 0
        if present.sum() >= LEAST_ALIKE and (
            is_regular or np.median(past.rows) >= LEAST_ROWS_A_PERIOD
        ):
            break
    else:
        return None
    values, season = pd.Series(past.figures), SEASON_OF[grain]
    turns = np.arange(len(values)) % (season if len(values) >= 4 * season else 1)
    is_positive = bool((values > 0).sum() > 0.9 * present.sum())
    scales = [values, *([np.log(values.clip(lower=values.median() / 100))] if is_positive else [])]
    expected = [_expected(each, turns, _NEIGHBOURS[grain]) for each in scales]
    usual = (np.exp(expected[1]) if is_positive else expected[0]).to_numpy()
    gaps = [values - usual, *(each - expected[1] for each in scales[1:])]
    floors = (0.01 * values.abs().median() or 1e-9, 0.01)
    # A median of neighbours follows its own middle, which makes the spread look smaller than it is.
    widened = _DEVIATIONS_IN_A_MAD * len(values) / (len(values) - turns.max() - len(values) / 6)
    far = np.min(
        [
            gap.abs() / max(widened * gap.abs().median(), floor)
            for gap, floor in zip(gaps, floors, strict=False)
        ],
        axis=0,
    )
    chances = _chances(np.nan_to_num(far), present.sum(), present.sum())
    odd = _oddest(chances, limit)
    starts, kind = past.periods.start_time, "weekday" if grain == "day" and turns.any() else grain
    reasons = [
        f"{span_of(past.periods[p]).name}: {_how_far(values[p], usual[p], say)} for that {kind}"
        for p in odd
    ]
    recent = slice(max(0, min([len(values) - 1_000, *odd[:1] - 100])), None)
    lines = tabled(
        {grain.capitalize(): np.tile(starts[recent][:2_000], 2)},
        {"Line": np.repeat([amount, "Usual"], len(starts[recent][:2_000]))},
        {"Figure": np.append(past.figures[recent][:2_000], usual[recent][:2_000])},
    )
    drawing = Drawing(
        "line",
        f"{amount} by {grain}, beside what is usual",
        lines.dropna(),
        amount,
        say.unit,
        split=True,
    )
    return Oddities(
        chances[odd], past.figures[odd], usual[odd], reasons, starts=starts[odd], drawing=drawing
    )


def _expected(values: Any, turns: Any, neighbours: int) -> Any:
    def around(series: Any) -> Any:
        return series.rolling(neighbours, center=True, min_periods=3).median()

    season = (values - around(values)).groupby(turns).transform("median")
    return around(values - season) + season


def _chances(far: Any, alike: Any, tried: int) -> Any:
    """That any of all those tried lies so far out. A median's spread is worth a third of its cases."""
    from scipy import special

    return np.minimum(2 * tried * special.stdtr(0.37 * alike, -far), 1)


def _oddest(chances: Any, limit: float) -> Any:
    odd = np.flatnonzero(chances < limit)
    return odd[np.argsort(chances[odd], kind="stable")][:1_000]


def _how_far(figure: float, usual: float, say: Saying) -> str:
    ratio = figure / usual if usual else 0
    if ratio >= 2:
        return f"{say.exact(figure)} is {ratio:,.1f} times the usual {say(usual)}"
    return f"{say.exact(figure)} is far {'above' if figure > usual else 'below'} the usual {say(usual)}"

"""Exponential smoothing with a damped trend and a season, fitted by statsmodels."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import SIGNIFICANT

PATHS = 4_000
# Older periods say little of the next, and slow the fit.
MAX_FITTED_PERIODS = 400
LEAST_FOR_A_TREND = 10
DAMPING = 0.98


@dataclass(frozen=True)
class Smoothed:
    """A fitted model. One that is `logged` has a season and a trend in proportion to the level."""

    fit: Any
    logged: bool
    season: int
    trend: bool

    @property
    def method(self) -> str:
        parts = ["a level", *(["a damped trend"] if self.trend else [])]
        parts += [f"a season of {self.season} periods"] if self.season > 1 else []
        return "exponential smoothing with " + " and ".join(
            filter(None, [", ".join(parts[:-1]), parts[-1]])
        )

    def ahead(self, count: int) -> Any:
        return self._unlogged(np.asarray(self.fit.forecast(count)))

    def paths(self, count: int) -> Any:
        """Futures that might come, a row each. They allow for the fit itself being uncertain."""
        random, fit = np.random.default_rng(0), self.fit
        errors, smoothing = (
            np.asarray(fit.resid),
            dict(zip(fit.param_names, fit.params, strict=True)),
        )
        used = 2 + 2 * self.trend + (self.season if self.season > 1 else 0)
        freedom = max(len(errors) - used, 2)
        scale = np.sqrt(
            (errors**2).sum() / random.chisquare(freedom, (PATHS, 1)) * (1 + used / len(errors))
        )
        # What a shock still adds, each period later.
        later = np.arange(count)
        echo = np.full(count, smoothing["smoothing_level"])
        echo += smoothing.get("smoothing_trend", 0) * (np.cumsum(DAMPING**later) - 1)
        echo += smoothing.get("smoothing_seasonal", 0) * (later % self.season == 0)
        echo[0] = 1
        lags = later[None, :] - later[:, None]
        spread = random.standard_normal((PATHS, count)) @ np.where(lags >= 0, echo[lags], 0)
        return self._unlogged(np.asarray(fit.forecast(count)) + scale * spread)

    def _unlogged(self, figures: Any) -> Any:
        return np.exp(figures) if self.logged else figures


def smoothed(figures: Any, season: int) -> Smoothed:
    """Fit exponential smoothing to a series.

    A season needs two rounds of history, and is kept only if it earns its place.
    """
    figures = figures[-MAX_FITTED_PERIODS:]
    logged = bool(figures.min() > 0 and figures.min() > figures.max() / 50)
    series, trend = np.log(figures) if logged else figures, len(figures) >= LEAST_FOR_A_TREND
    season = (
        season if len(figures) >= 2 * season and season_chance(series, season) < SIGNIFICANT else 1
    )
    return Smoothed(_fitted(series, season, trend), logged, season, trend)


def season_chance(series: Any, season: int) -> float:
    """The chance that what looks like a season is only noise.

    An F test of the season's means, beside a straight line, on the steps or on the figures.
    """
    from scipy import special

    def chance(values: Any) -> float:
        turns = np.arange(len(values))
        plain = np.column_stack([np.ones(len(values)), turns])
        full = np.column_stack([np.eye(season)[turns % season], turns])
        without, within = (
            ((values - x @ np.linalg.lstsq(x, values)[0]) ** 2).sum() for x in (plain, full)
        )
        freedom = len(values) - season - 1
        ratio = (without - within) / (season - 1) / (within / freedom + 1e-12)
        return float(special.fdtrc(season - 1, freedom, max(ratio, 0)))

    return min(chance(series), 10 * chance(np.diff(series))) if season > 1 else 1


def _fitted(series: Any, season: int, trend: bool) -> Any:
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    turns, start = np.arange(len(series)), {}
    # The states to start from come of a regression, which leaves the search just three figures.
    early = slice(0, max(4 * season, 24))
    seasons = np.eye(season)[turns % season]
    design = np.column_stack([seasons, turns]) if trend else seasons
    found = np.linalg.lstsq(design[early], series[early])[0]
    level = found[:season].mean()
    if trend:
        level, start["initial_trend"] = level - found[-1], found[-1]
    if season > 1:
        start["initial_seasonal"] = found[:season] - found[:season].mean()
    model = ETSModel(
        pd.Series(series), trend="add" if trend else None, damped_trend=trend,
        seasonal="add" if season > 1 else None, seasonal_periods=season,
        initialization_method="known", initial_level=level,
        bounds={"damping_trend": (DAMPING - 1e-6, DAMPING)} if trend else None, **start,
    )  # fmt: skip
    # A fit that stops short of the very best still forecasts well, and the back-test judges it.
    with warnings.catch_warnings(action="ignore"):
        return model.fit(disp=False, maxiter=30)


@dataclass(frozen=True)
class BackTest:
    """Mean absolute errors over the last `count` periods, and the mean size of those periods."""

    count: int
    error: float
    naive_error: float
    size: float
    naive: str


def back_test(figures: Any, season: int) -> BackTest | None:
    """The last periods are held back, and forecast from a fit that never saw them."""
    count = min(max(season, 6), 14, len(figures) // 4)
    if count < 2:
        return None
    known, held = figures[:-count], figures[-count:]
    lag = season if len(known) >= season > 1 else 1
    naive = np.resize(known[-lag:], count)
    error = abs(smoothed(known, season).ahead(count) - held).mean()
    called = "the last figure" if lag == 1 else "the week before" if lag == 7 else "the year before"
    return BackTest(count, error, abs(naive - held).mean(), abs(held).mean(), called)

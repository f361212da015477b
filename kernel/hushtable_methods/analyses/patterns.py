"""What a figure does over time: a steady rise or fall, a season, and its best period."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import Drawing, Finding, tabled
from hushtable_methods.analyses.guessing import figures_in, is_level_name
from hushtable_methods.analyses.periods import span_of
from hushtable_methods.analyses.saying import Saying, opening, percent_of
from hushtable_methods.analyses.series import SEASON_OF, history_of
from hushtable_methods.analyses.smoothing import season_chance
from hushtable_methods.analyses.timeline import Timeline
from hushtable_methods.cells import MisfitError

LEAST_TREND_PERIODS = 6


@dataclass(frozen=True)
class Course:
    """One figure over time. `fair` are the `values` with the length of each month taken out."""

    subject: str
    say: Saying
    grain: str
    periods: pd.PeriodIndex
    values: Any
    fair: Any

    @cached_property
    def _drawing(self) -> Drawing:
        dated = self.periods[0].year >= 1900
        x = self.periods.start_time if dated else np.arange(1, len(self.periods) + 1)
        line = tabled({self.grain.capitalize(): x}, {self.subject: self.values})
        return Drawing("line", f"{self.subject} by {self.grain}", line, self.subject, self.say.unit)

    def trend(self) -> Finding:
        """Test for a steady rise or fall, by Kendall's test.

        Whole years are compared where there are two, so that a season is no trend.
        """
        from scipy import stats

        values, season = self.values, SEASON_OF[self.grain]
        if len(values) < LEAST_TREND_PERIODS:
            raise MisfitError("There are too few periods for a trend.")
        chance = np.nan_to_num(stats.kendalltau(np.arange(len(values)), self.fair).pvalue, nan=1)
        count = season if len(values) >= 2 * season else len(values) // 3
        early, late = values[:count].mean(), values[-count:].mean()
        first, last = (
            span_of(p[0], p[-1]).name for p in (self.periods[:count], self.periods[-count:])
        )
        change = f" by {percent_of(abs(late - early), abs(early))}" if early else ""
        return self._found(
            f"{self.subject} has {'risen' if late > early else 'fallen'}{change}: from {self.say(early)} a {self.grain} in {first} to {self.say(late)} in {last}.",
            float(chance),
        )

    def season(self) -> Finding:
        is_unbroken = (self.periods[-1] - self.periods[0]).n == len(self.periods) - 1
        if self.grain != "month" or len(self.values) < 24 or not is_unbroken:
            raise MisfitError("A season takes two years of months.")
        means = pd.Series(self.values).groupby(self.periods.strftime("%B")).mean()
        high, low = (
            f"in {month} ({self.say(means[str(month)])})"
            for month in (means.idxmax(), means.idxmin())
        )
        told = (
            f"{self.subject} follows the seasons: on average it is highest {high} and lowest {low}."
        )
        return self._found(told, season_chance(self.fair, 12))

    def extremes(self) -> Finding:
        high, low = (
            f"in {span_of(self.periods[place]).name} ({self.say(self.values[place])})"
            for place in (self.values.argmax(), self.values.argmin())
        )
        return self._found(f"{self.subject} was highest {high} and lowest {low}.", 1)

    def _found(self, told: str, chance: float) -> Finding:
        return Finding([told], self._drawing.data, "", self._drawing, chance=chance)


def course_of(table: pd.DataFrame, time: Timeline, amount: str) -> Course | None:
    """A column's figure for each finished month or week. With no amount, rows are counted."""
    averaged = is_level_name(amount)
    figures, say = figures_in(table, amount) if amount else (np.ones(len(table)), Saying())
    days = (time.covered.end - time.covered.start).days
    grain = time.grain if time.grain != "day" else "month" if days > 170 else "week"
    past = history_of(time, figures, grain, averaged)
    values, periods = past.figures[past.rows > 0], past.periods[past.rows > 0]
    is_spread = time.grain == "day" and grain == "month" and not averaged
    fair = values / periods.days_in_month.to_numpy() if is_spread else values
    subject = f"Average {amount}" if averaged else opening(amount or "the number of rows")
    return Course(subject, say, grain, periods, values, fair) if len(values) > 2 else None

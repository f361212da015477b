"""How closely one column goes with an outcome."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.grouping import (
    NO_LABEL,
    Grouping,
    grouping_of,
    outcome_of,
)
from hushtable_methods.analyses.guessing import (
    figures_in,
    sample_of,
    yes_or_no,
)
from hushtable_methods.analyses.saying import Saying

_POOLED = "smaller groups"


@dataclass(frozen=True)
class Driver:
    """A column that goes with an outcome.

    `strength` is the share of the outcome's variance that goes with it, beyond what noise gives.
    """

    column: str
    strength: float
    chance: float
    high: tuple[str, float]
    low: tuple[str, float]


def pulled_in(numbers: Any) -> Any:
    low, high = np.nanquantile(sample_of(pd.Series(numbers)), [0.01, 0.99])
    return np.clip(numbers, low, high) if low < high else numbers


def driver_in(
    table: pd.DataFrame, name: str, is_number: bool, figures: Any, calm: Any, least: float
) -> Driver | None:
    """Measure how closely a column goes with an outcome.

    A number is tried both as a straight line and in five bands, which also finds a U shape.
    """
    from scipy import special

    numbers, say = figures_in(table, name) if is_number else (None, Saying())
    is_number = is_number and yes_or_no(table[name]) is None
    groups = _in_bands(name, numbers, say) if is_number else grouping_of(outcome_of(table, name))
    sizes, sums, calm_sums = groups.totals(), groups.totals(figures), groups.totals(calm)
    large, rows = sizes >= min(least, len(calm) / 5), len(calm)
    sizes, sums, calm_sums = (
        np.append(x[large], x[~large].sum()) for x in (sizes, sums, calm_sums)
    )
    names, present = np.append(groups.names[large], _POOLED), np.flatnonzero(sizes)
    if len(present) < 2:
        return None

    def judged(share: float, used: int) -> tuple[float, float]:
        share, left = min(share, 1 - 1e-12), max(rows - used - 1, 1)
        ratio = share / used / ((1 - share) / left)
        return max(1 - (1 - share) * (rows - 1) / left, 0), float(special.fdtrc(used, left, ratio))

    strength, chance = judged(
        (calm_sums[present] ** 2 / sizes[present]).sum() / rows, len(present) - 1
    )
    if is_number:
        line = pulled_in(numbers)
        line = np.nan_to_num(line - np.nanmean(line))
        straight = judged(float((line @ calm) ** 2 / (line @ line) / rows), 1)
        strength, chance = max(strength, straight[0]), min(1, 2 * min(chance, straight[1]))
    means = sums[present] / sizes[present]
    high, low = ((names[present[p]], float(means[p])) for p in (means.argmax(), means.argmin()))
    return Driver(name, strength, chance, high, low)


def _in_bands(name: str, numbers: Any, say: Saying) -> Grouping:
    few = sample_of(pd.Series(numbers)).dropna()
    edges = np.unique(np.quantile(few, [0.2, 0.4, 0.6, 0.8], method="lower"))
    edges = (
        edges[edges < few.max()]
        if edges[0] < few.max()
        else few[few < few.max()].nlargest(1).to_numpy()
    )
    codes = sum((numbers > edge for edge in edges), np.zeros(len(numbers), np.int8))
    bands = [f"{say(a)} to {say(b)}" for a, b in pairwise(edges)]
    names = [f"up to {say(edges[0])}", *bands, f"over {say(edges[-1])}"] if len(edges) else ["any"]
    return Grouping(
        name,
        np.where(np.isnan(numbers), len(names), codes).astype(np.intp),
        np.array([*names, NO_LABEL], object),
    )

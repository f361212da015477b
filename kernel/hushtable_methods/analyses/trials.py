"""Tests of significance, from each group's size, mean and variance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hushtable_methods.analyses.grouping import Grouping

# With fewer cases expected in a cell than this, the chi-squared test is not to be trusted.
LEAST_EXPECTED = 5


@dataclass(frozen=True)
class Moments:
    """Each group's size, mean and variance."""

    sizes: Any
    means: Any
    variances: Any

    def of(self, places: Any) -> "Moments":
        return Moments(self.sizes[places], self.means[places], self.variances[places])

    def intervals(self, are_shares: bool) -> tuple[Any, Any]:
        """Each group's 95% interval: Wilson's for shares, and Student's for means."""
        from scipy import special

        if not are_shares:
            half = special.stdtrit(self.sizes - 1, 0.975) * np.sqrt(self.variances / self.sizes)
            return self.means - half, self.means + half
        pull = 1.96**2 / self.sizes
        middle = (self.means + pull / 2) / (1 + pull)
        half = np.sqrt(pull * self.means * (1 - self.means) + pull**2 / 4) / (1 + pull)
        return middle - half, middle + half


@dataclass(frozen=True)
class Trial:
    """The outcome of a test of significance.

    `ends` bound the first group's figure less the second's, where there are two.
    """

    name: str
    chance: float
    ends: tuple[float, float] | None = None


def moments_of(groups: Grouping, figures: Any) -> Moments:
    known = ~np.isnan(figures)
    groups, figures = (groups, figures) if known.all() else (groups.of_rows(known), figures[known])
    sizes = groups.totals()
    with np.errstate(invalid="ignore", divide="ignore"):
        means = groups.totals(figures) / sizes
        return Moments(
            sizes, means, groups.totals((figures - means[groups.codes]) ** 2) / (sizes - 1)
        )


def trial_of_means(groups: Moments) -> Trial:
    """Test whether means differ, by Welch's tests, which allow for unequal spreads."""
    from scipy import special

    # A group whose figures are all the same would otherwise count as known exactly.
    variances = np.where(groups.variances > 0, groups.variances, groups.variances.mean() or 1e-12)
    errors, count = variances / groups.sizes, len(groups.sizes)
    if count == 2:
        freedom = errors.sum() ** 2 / (errors**2 / (groups.sizes - 1)).sum()
        return trial_of_gap(
            "Welch's t test", groups.means[0] - groups.means[1], errors.sum() ** 0.5, freedom
        )
    weights = 1 / errors
    between = (weights * (groups.means - np.average(groups.means, weights=weights)) ** 2).sum()
    unevenness = ((1 - weights / weights.sum()) ** 2 / (groups.sizes - 1)).sum() / (count**2 - 1)
    ratio = between / (count - 1) / (1 + 2 * (count - 2) * unevenness)
    return Trial(
        "Welch's analysis of variance", float(special.fdtrc(count - 1, 1 / (3 * unevenness), ratio))
    )


def trial_of_gap(name: str, gap: float, error: float, freedom: float) -> Trial:
    from scipy import special

    half = special.stdtrit(freedom, 0.975) * error
    chance = 2 * special.stdtr(freedom, -abs(gap) / error) if error else float(gap == 0)
    return Trial(name, float(chance), (gap - half, gap + half))


def trial_of_shares(groups: Moments) -> Trial:
    """Test whether shares differ. For two groups it adds Newcombe's interval."""
    hits = np.rint(groups.means * groups.sizes)
    trial = trial_of_counts(np.column_stack([hits, groups.sizes - hits]))
    if len(hits) > 2:
        return trial
    low, high = groups.intervals(are_shares=True)
    below, above, gap = groups.means - low, high - groups.means, groups.means[0] - groups.means[1]
    ends = gap - np.hypot(below[0], above[1]), gap + np.hypot(above[0], below[1])
    return Trial(trial.name, trial.chance, ends)


def trial_of_counts(counts: Any) -> Trial:
    from scipy import stats

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)].astype(np.int64)
    if min(counts.shape) < 2:
        return Trial("the chi-squared test", 1.0)
    plain = stats.chi2_contingency(counts, correction=False)
    if plain.expected_freq.min() >= LEAST_EXPECTED:
        return Trial("the chi-squared test", float(plain.pvalue))
    if counts.shape == (2, 2):
        return Trial("Fisher's exact test", float(stats.fisher_exact(counts).pvalue))
    drawn = stats.MonteCarloMethod(n_resamples=1999, rng=0)
    simulated = stats.chi2_contingency(counts, correction=False, method=drawn)
    return Trial("the chi-squared test, by simulation", float(simulated.pvalue))

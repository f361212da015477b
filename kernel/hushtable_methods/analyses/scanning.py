"""Find the group, or pair of groups, in which a change is concentrated.

The largest group has the largest change if all move alike, and explains nothing. So each group is
scored by how far it moved beside its own noise, as a scan statistic does, with a penalty for the
number of groups that were tried with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from hushtable_methods.analyses.finding import SIGNIFICANT
from hushtable_methods.analyses.grouping import Grouping

MAX_PAIRED_COLUMNS = 6
MAX_PAIRS = 20_000
# A group that accounts for less of the change than this is no explanation.
LEAST_SHARE = 0.25
MOST = 0.6
# What it costs, in squared standard errors, to say that all the other rows moved as well,
# and to name a second column.
_REST_MOVED = 4
_A_SECOND_COLUMN = 1.5
_MEDIAN_OF_CHI_SQUARED = 0.455


@dataclass(frozen=True)
class Split:
    """The rows by one column or by two. `lead` is the group that explains most.

    It `is_clear` if it is out of step beyond chance, or has most of the change.
    """

    parts: tuple[Grouping, ...]
    codes: Any
    count: int
    lead: int
    chance: float
    is_clear: bool

    def names_of(self, places: Any) -> dict[str, Any]:
        apart = np.unravel_index(places, [len(part) for part in self.parts])
        return {part.column: part.names[each] for part, each in zip(self.parts, apart, strict=True)}

    def totals(self, figures: Any = None) -> Any:
        return np.bincount(self.codes, figures, self.count)


def best_split(groupings: Sequence[Grouping], moves: Any, sizes: Any) -> Split:
    """The grouping that best explains a change.

    `moves` is what each row adds to the change, and `sizes` how much it could have moved.
    """
    from scipy import special

    moves = moves if moves.sum() >= 0 else -moves
    # One huge row would otherwise pass for its own noise.
    sizes = np.minimum(sizes, np.quantile(sizes, 0.99) or np.inf)
    weights = (moves, sizes, sizes**2, sizes**2 * (moves > 0))
    singles = [_Tally((each,), weights) for each in groupings]
    likeliest = sorted(singles, key=lambda tally: -tally.scores(1).max())[:MAX_PAIRED_COLUMNS]
    paired = [tally.parts[0] for tally in singles if tally in likeliest]
    pairs = [
        _Tally(pair, weights) for pair in combinations(paired, 2) if len(pair[0]) * len(pair[1]) <= MAX_PAIRS
    ]  # fmt: skip
    tallies = [*singles, *pairs]
    noise = _noise_in(pairs or singles)
    tried = sum(tally.present.sum() for tally in tallies)
    # The noise is itself estimated, from a median, which is worth about a third of its cases.
    freedom = max(0.37 * max(tally.present.sum() for tally in tallies), 1) if noise < 1 else 1e6

    def best_of(scored: dict[_Tally, Any]) -> Split:
        best = max(scored, key=lambda tally: scored[tally].max())
        lead = int((scored[best] if np.isfinite(scored[best].max()) else best.moved).argmax())
        chance = 2 * tried * special.stdtr(freedom, -np.sqrt(best.out_of_step[lead] / noise))
        is_clear = chance < SIGNIFICANT or best.moved[lead] > MOST * best.moved.sum()
        return Split(best.parts, best.codes(), best.count, lead, min(1, float(chance)), is_clear)

    found = best_of({tally: tally.scores(noise) for tally in tallies})
    # A change that is spread widely is shown by one column, led by the group furthest past its part.
    plain = best_of({tally: tally.excess for tally in singles})
    return found if found.is_clear and not _is_outdone(found, plain, moves) else plain


def _is_outdone(found: Split, plain: Split, moves: Any) -> bool:
    """Where rows come and go, some small group has most of a small change by chance alone."""
    ours, theirs = (each.codes == each.lead for each in (found, plain))
    is_elsewhere = not theirs[ours].all()
    return found.chance >= SIGNIFICANT and is_elsewhere and moves[theirs].sum() > moves[ours].sum()


def _noise_in(tallies: Sequence["_Tally"]) -> float:
    """Beside that of rows which come at random. A table with a row for each month has far less."""
    usual = np.concatenate([tally.out_of_step[tally.present] for tally in tallies])
    return float(np.clip(np.median(usual) / _MEDIAN_OF_CHI_SQUARED, 1e-6, 1))


class _Tally:
    def __init__(self, parts: tuple[Grouping, ...], weights: Sequence[Any]) -> None:
        self.parts, self.count = parts, int(np.prod([len(part) for part in parts]))
        codes = self.codes()
        self.moved, size, variance, gaining = (np.bincount(codes, w, self.count) for w in weights)
        self.present = variance > 0
        rest, rest_size, rest_variance = (x.sum() - x for x in (self.moved, size, variance))
        with np.errstate(divide="ignore", invalid="ignore"):
            # Amounts that grew are no noise, so the calmer side counts for more.
            calm = np.maximum(2 * np.sqrt(gaining * abs(variance - gaining)), variance / 2)
            self._own = np.nan_to_num(self.moved**2 / calm, posinf=0)
            self._rest = np.nan_to_num(rest**2 / rest_variance, posinf=0)
            ahead = self.moved / size - rest / rest_size
            spread = variance / size**2 + rest_variance / rest_size**2
            self.out_of_step = np.nan_to_num(ahead**2 / spread, posinf=0)
        self.excess = self.moved - size / (size.sum() or 1) * self.moved.sum()
        self._fit = (ahead > 0) & (self.moved >= LEAST_SHARE * self.moved.sum())

    def codes(self) -> Any:
        first, *others = self.parts
        return first.codes * len(others[0]) + others[0].codes if others else first.codes

    def scores(self, noise: float) -> Any:
        gain = self._own / noise + np.maximum(self._rest / noise - _REST_MOVED, 0)
        gain -= _A_SECOND_COLUMN * (len(self.parts) - 1)
        return np.where(self._fit, gain - 2 * np.log(max(self.present.sum(), 1)), -np.inf)

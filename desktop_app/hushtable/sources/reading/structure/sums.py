"""Whether a row's figures are worked out from those of the rows before it.

Small round numbers add up by chance all the time. So a match is weighed, in digits: one of weight 3
would happen once in a thousand tries.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from hushtable.sources.reading.grid import Flags, Indices
from hushtable.sources.reading.structure.lines import Figures

_GRAINS = (1000, 500, 100, 50, 10, 5, 1, 0.5, 0.1, 0.05, 0.01)
RECENT_TERMS = 60
SIGNED_TERMS = 6


@dataclass(frozen=True)
class Match:
    """The terms from `start` on give the row. With no `start` it only draws on some of them."""

    weight: float
    start: int | None
    is_sum: bool = False
    is_copy: bool = False
    of_totals: bool = False
    whole_group: bool = False


class Tally:
    """The terms so far: rows that no total has taken in, and the totals that took in the others."""

    def __init__(self, figures: Figures, opens: Flags) -> None:
        """`opens` marks the rows that start a group."""
        self._figures, self._row_opens = np.nan_to_num(figures), opens
        self._grain, self._digits = _grain_and_digits(figures[:5000])
        self._amounts = np.array([_could_hold_sums(column) for column in figures[:5000].T])
        room = len(figures) + 1
        self._running = np.zeros((room, figures.shape[1]))
        self._first = np.zeros(room, np.intp)
        self._is_total = np.zeros(room, bool)
        self._groups: list[int] = []
        self._count = 0
        self._totals: list[int] = []

    def add(self, lines: Indices) -> None:
        start, end = self._count, self._count + len(lines)
        self._running[start + 1 : end + 1] = self._running[start] + self._figures[lines].cumsum(0)
        self._first[start:end], self._is_total[start:end], self._count = lines, False, end
        opens = self._row_opens[lines]
        opens[:1] |= not start or self._is_total[start - 1]
        self._groups += (np.flatnonzero(opens) + start).tolist()

    def close(self, line: int, start: int) -> int:
        """The row takes the place of the terms from `start` on. Gives the first row they cover."""
        while self._groups and self._groups[-1] >= start:
            self._groups.pop()
        self._groups.append(start)
        self._running[start + 1] = self._running[start] + self._figures[line]
        self._is_total[start], self._count = True, start + 1
        self._totals.append(line)
        return int(self._first[start])

    def best(self, line: int, named: bool, signed: bool) -> Match | None:
        """The likeliest way in which a row is worked out from the rows before.

        For a row that is `named` a total, one column that agrees is enough.
        """
        if not self._count:
            return None
        matches = [*self._sums(line, named), *(self._differences(line) if signed else ())]
        return max(matches, key=lambda match: match.weight, default=None)

    def agrees(self, line: int, *figures: Figures) -> bool:
        """Whether a row that is named a total has one of these."""
        return bool((self._weights(line, np.array(figures), named=True) > -np.inf).any())

    def is_ratio(self, line: int) -> bool:
        """Whether it is a recent total as a share of an earlier row, like a margin."""
        stated, earlier = self._figures[line], self._earlier(line)
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = self._figures[self._totals[-3:], None] / earlier
        near = (np.abs(100 * shares - stated) < 0.51) | (np.abs(shares - stated) < 0.0051)
        agreeing = (near & (stated != 0) & (shares != 1)).sum(axis=-1)
        return bool((2 * agreeing >= max(1, np.count_nonzero(stated))).any())

    def _sums(self, line: int, named: bool) -> Iterator[Match]:
        end, groups = self._count, {0, *self._groups[-RECENT_TERMS:]}
        starts = sorted({*groups, *range(max(0, end - RECENT_TERMS), end - 1)}, reverse=True)
        weights = self._weights(line, self._running[end] - self._running[starts], named)
        for place in np.flatnonzero(weights > -np.inf):
            start = starts[place]
            whole, copy = start in groups, start == end - 1
            weight = weights[place] - (0 if whole and not copy else 1)
            yield Match(weight, start, True, copy, bool(self._is_total[start:end].any()), whole)

    def _differences(self, line: int) -> Iterator[Match]:
        """The last few terms, or groups of them, each added or taken away."""
        end = self._count
        for edges in (range(max(0, end - SIGNED_TERMS), end), self._groups[-SIGNED_TERMS:]):
            terms = np.diff(self._running[[*edges, end]], axis=0)
            signs = _signs(len(terms))
            weights = self._weights(line, signs @ terms, named=False)
            for place in np.flatnonzero(weights > -np.inf):
                count = np.count_nonzero(signs[place])
                start = edges[-count]
                cost = 0.3 * count + (0 if start in self._groups[-SIGNED_TERMS:] else 1)
                yield Match(
                    weights[place] - cost, start, of_totals=bool(self._is_total[start:end].any())
                )
        if self._is_total[end - 1]:
            # Where there is no other income, the net of it is the other expenses, negated.
            negated = self._running[[end - 1]] - self._running[end]
            if (weight := self._weights(line, negated, named=False)[0]) > -np.inf:
                yield Match(weight - 1, end - 1, is_copy=True, of_totals=True)
        if self._totals:
            # As where depreciation is added back to a profit.
            totals, earlier = self._figures[self._totals[-3:], None], self._earlier(line)
            pairs = np.concatenate([totals + earlier, totals - earlier]).reshape(
                -1, earlier.shape[1]
            )
            if (weight := self._weights(line, pairs, named=False).max()) > -np.inf:
                yield Match(weight - np.log10(len(pairs)) - 1, None, of_totals=True)

    def _earlier(self, line: int) -> Figures:
        earlier = self._figures[[*self._totals[:3], *range(max(0, line - RECENT_TERMS), line)]]
        return earlier.compress(earlier.any(axis=1) | (np.arange(len(earlier)) == 0), axis=0)

    def _weights(self, line: int, guesses: Figures, named: bool) -> Figures:
        """Minus infinity for a guess that the row does not agree with."""
        stated = self._figures[line] * (named | self._amounts)
        if not stated.any():
            return np.where(named & ~guesses.any(axis=1), 0, -np.inf)
        off, size = np.abs(guesses - stated), np.abs(stated)
        exact = (off <= 1e-7 * size) & (stated != 0)
        # Totals of rounded figures are off by a little.
        rounded = (off < 1e-3 * size) & (named | (off <= 2 * np.minimum(self._grain, 1)))
        agreeing = exact | rounded
        count, wanted = agreeing.sum(axis=1), np.count_nonzero(stated)
        weights = agreeing @ self._digits - 0.7 * (agreeing & ~exact).sum(axis=1)
        if named:
            return np.where(count > 0, np.maximum(weights, 0), -np.inf)
        return np.where(2 * count >= wanted, weights - 0.7 * (wanted - count), -np.inf)


@cache
def _signs(most: int) -> Figures:
    """For the last 2 to `most` terms: the first is added, and at least one is taken away."""
    patterns = [
        [0] * (most - count) + [1, *rest]
        for count in range(2, most + 1)
        for rest in product((1, -1), repeat=count - 1)
        if -1 in rest
    ]
    return np.array(patterns, float).reshape(-1, most)


def _could_hold_sums(column: Figures) -> bool:
    """Years and codes are all of a size, and the numbers of lines count up."""
    given = np.abs(column[np.isfinite(column) & (column != 0)])
    return len(given) > 2 and given.max() >= 2 * given.min() and not (np.diff(given) == 1).all()


def _grain_and_digits(figures: Figures) -> tuple[Figures, Figures]:
    """Of each column: the step that its figures come in, and the weight of a match in it."""
    grains, digits = [], []
    for column in np.abs(np.nan_to_num(figures)).T:
        given = column[column > 0] if column.any() else np.ones(1)
        fitting = (
            g for g in _GRAINS if (np.abs(given / g - np.round(given / g)) < 1e-6).mean() > 0.8
        )
        # Sales of one product come in steps of its price.
        common = np.gcd.reduce(np.round(np.minimum(given, 1e15) * 100).astype(np.int64)) / 100
        grains.append(grain := max(common, next(fitting, _GRAINS[-1])))
        # The same few prices come up again and again, however many digits they have.
        repeats = len(given) / len(np.unique(given))
        variety = np.log10(len(given) / repeats) if repeats > 2 else 4
        digits.append(np.clip(min(np.log10(np.median(given) / grain), variety), 0.2, 4))
    return np.array(grains, float), np.array(digits)

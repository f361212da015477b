"""Put the rows of two tables into matches. A row is in one at most, and no cross join is made."""

from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.references import Links

UNMATCHED = -1
LEAST_WINDOW_DAYS = 7


class Matches:
    """The matches that have been found so far between the rows of two tables.

    `numbers` has, for each table, the match of each row. `by_amount` are those with no reference.
    """

    def __init__(self, cents: tuple[Any, Any]) -> None:
        self.cents, self.count, self.by_amount = cents, 0, 0
        self.numbers = tuple(np.full(len(each), UNMATCHED) for each in cents)

    def open_rows(self, side: int) -> Any:
        return np.flatnonzero(self.numbers[side] == UNMATCHED)

    def add_by_reference(self, links: Links) -> None:
        """Match the rows that share a reference.

        First one row to one, where the amounts agree too. Then instalments, and one payment for
        several references: whatever is still linked together is one match.
        """
        alone = [np.bincount(rows)[rows] == 1 for rows in links.rows]
        for kept in (alone, [~each & weak for each, weak in zip(alone, links.weak, strict=True)]):
            rows = [each[some] for each, some in zip(links.rows, kept, strict=True)]
            self._add_equal(rows, [keys[some] for keys, some in zip(links.keys, kept, strict=True)])
        self._add_connected(links)

    def add_by_amount(self, rows: list[Any], days: tuple[Any, Any] | None, window: int) -> None:
        """Match rows of one amount: first on the same day, then the nearest within `window`."""
        before = self.count
        self._add_equal(
            rows, [days[s][rows[s]] if days else np.zeros(len(rows[s]), int) for s in (0, 1)]
        )
        if days:
            rest = [each[self.numbers[side][each] == UNMATCHED] for side, each in enumerate(rows)]
            self._add(*_pairs_in_time(rest, self.cents, days, window))
        self.by_amount += self.count - before

    def _add(self, ours: Any, theirs: Any) -> None:
        self.numbers[0][ours] = self.numbers[1][theirs] = self.count + np.arange(len(ours))
        self.count += len(ours)

    def _add_equal(self, rows: list[Any], keys: list[Any]) -> None:
        """Of rows with the same key and amount, the first goes with the first, and so on."""
        free = [self.numbers[side][each] == UNMATCHED for side, each in enumerate(rows)]
        rows, keys = (
            [x[some] for x, some in zip(part, free, strict=True)] for part in (rows, keys)
        )
        if not (len(rows[0]) and len(rows[1])):
            return
        lowest = min(map(np.min, keys))
        keys = [each - lowest for each in keys]
        if np.bincount(keys[0]).max() == 1:
            # Each key is one row of ours, which is usual, and needs no sorting.
            owners = np.full(max(map(np.max, keys)) + 1, UNMATCHED)
            owners[keys[0]] = rows[0]
            ours = owners[keys[1]]
            agreeing = (ours != UNMATCHED) & (self.cents[0][ours] == self.cents[1][rows[1]])
            self._add_once(ours[agreeing], rows[1][agreeing])
            return
        amounts = np.append(self.cents[0][rows[0]], self.cents[1][rows[1]])
        # Sorted by both, with our rows first, each run of equals is ours and then theirs.
        places, distinct = pd.factorize(amounts)
        groups = np.concatenate(keys) * len(distinct) + places
        order = np.argsort(groups, kind="stable")
        runs = np.cumsum(np.diff(groups[order], prepend=-1) != 0) - 1
        is_ours = order < len(rows[0])
        our_count, size = np.bincount(runs, is_ours).astype(int), np.bincount(runs)
        turn = np.arange(len(order)) - (np.cumsum(size) - size)[runs]
        paired = np.flatnonzero(is_ours & (turn < (size - our_count)[runs]))
        ours, theirs = (
            rows[0][order[paired]],
            rows[1][order[paired + our_count[runs[paired]]] - len(rows[0])],
        )
        self._add_once(ours, theirs)

    def _add_once(self, ours: Any, theirs: Any) -> None:
        """A row that is in several pairs keeps the first."""
        turns, once = np.arange(len(ours)), np.ones(len(ours), bool)
        for rows, numbers in zip((ours, theirs), self.numbers, strict=True):
            first = np.empty(len(numbers), int)
            first[rows[::-1]] = turns[::-1]
            once &= first[rows] == turns
        self._add(ours[once], theirs[once])

    def _add_connected(self, links: Links) -> None:
        from scipy.sparse import coo_array, csgraph

        free = [(self.numbers[s][links.rows[s]] == UNMATCHED) & ~links.weak[s] for s in (0, 1)]
        keys = [links.keys[side][free[side]] for side in (0, 1)]
        shared = [np.isin(keys[side], keys[1 - side]) for side in (0, 1)]
        rows = [links.rows[side][free[side]][shared[side]] for side in (0, 1)]
        if not len(rows[0]):
            return
        row_nodes, distinct = pd.factorize(np.append(rows[0], -1 - rows[1]))
        key_nodes = pd.factorize(np.append(keys[0][shared[0]], keys[1][shared[1]]))[0] + len(
            distinct
        )
        size = key_nodes.max() + 1
        graph = coo_array((np.ones(len(row_nodes)), (row_nodes, key_nodes)), (size, size))
        count, groups = csgraph.connected_components(graph, directed=False)
        ours, theirs = np.split(self.count + groups[row_nodes], [len(rows[0])])
        self.numbers[0][rows[0]], self.numbers[1][rows[1]] = ours, theirs
        self.count += count


def usual_window(cents: tuple[Any, Any], days: tuple[Any, Any]) -> int:
    """How many days apart the two rows of a match may be.

    Amounts that each table has just once show how far apart a pair's dates usually are.
    """
    ours, theirs = (pd.Series(day, each) for each, day in zip(cents, days, strict=True))
    ours, theirs = (each[~each.index.duplicated(keep=False)] for each in (ours, theirs))
    lags = (ours - theirs.reindex(ours.index)).abs().dropna()
    return (
        max(LEAST_WINDOW_DAYS, int(2 * lags.quantile(0.75))) if len(lags) > 3 else LEAST_WINDOW_DAYS
    )


def _pairs_in_time(
    rows: list[Any], cents: tuple[Any, Any], days: tuple[Any, Any], window: int
) -> tuple[Any, Any]:
    """Walks both tables once, in the order of amount and date, which leaves the fewest unmatched."""
    rows = [rows[s][pd.Series(cents[s][rows[s]]).isin(cents[1 - s][rows[1 - s]])] for s in (0, 1)]
    rows = [each[np.lexsort((days[s][each], cents[s][each]))] for s, each in enumerate(rows)]
    ours, theirs = (
        list(zip(cents[s][each].tolist(), days[s][each].tolist(), strict=True))
        for s, each in enumerate(rows)
    )

    def apart(i: int, j: int) -> float:
        same = i < len(ours) and j < len(theirs) and ours[i][0] == theirs[j][0]
        return abs(ours[i][1] - theirs[j][1]) if same else np.inf

    pairs, i, j = [], 0, 0
    while i < len(ours) and j < len(theirs):
        gap, next_pair_fits = apart(i, j), apart(i + 1, j + 1) <= window
        if gap > window:
            i, j = (i + 1, j) if ours[i] < theirs[j] else (i, j + 1)
        elif not next_pair_fits and apart(i + 1, j) < gap:
            i += 1
        elif not next_pair_fits and apart(i, j + 1) < gap:
            j += 1
        else:
            pairs.append((i, j))
            i, j = i + 1, j + 1
    found = np.array(pairs, int).reshape(-1, 2)
    return rows[0][found[:, 0]], rows[1][found[:, 1]]

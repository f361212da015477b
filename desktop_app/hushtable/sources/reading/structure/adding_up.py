"""Go through the rows in order, and find those that are worked out from the ones before.

A label alone proves nothing: a payee may be called Total. Nor does one sum that works. So the rows
are gone through up to four times, each time more ready to take a row for a total, and a bolder
reading is kept only if it loses no total of the last one and accounts for most of the table.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from hushtable.sources.reading.grid import Flags
from hushtable.sources.reading.structure.lines import Lines
from hushtable.sources.reading.structure.sums import Match, Tally

# Only in a table this short is every row tried.
STATEMENT_ROWS = 300
MAX_MISSES = 30
LEAST_COVER = 0.7
NAMED_WEIGHT = 4
_RESULT = re.compile(
    r"(?i)\b(net|gross|profit|loss|margin|result|surplus|deficit|ebit\w*|earnings|contribution|"
    r"overall|all|\w*ergebnis|\w*gewinn|rohertrag|résultat|marge|resultado|beneficio)\b"
)
_SHARE = re.compile(r"(?i)%|\b(margin|ratio|percent\w*|marge|margen)\b")


class Boldness(IntEnum):
    """What is taken for a total: a named one; one of those; a row that stands out; any row."""

    NAMED, DERIVED, MARKED, ANY = range(4)


@dataclass(frozen=True)
class Total:
    """A row that is worked out from the rows before it.

    It covers the lines from `reach` to itself. `weight` is None if a label or formula names it.
    """

    reach: int
    is_sum: bool = False
    weight: float | None = None
    is_copy: bool = False


def weight_of(totals: dict[int, Total]) -> float:
    return sum(NAMED_WEIGHT if total.weight is None else total.weight for total in totals.values())


class Search:
    """A search through a table's rows, in order, for its totals."""

    def __init__(self, lines: Lines, named: Flags) -> None:
        self._lines, self._named = lines, named
        self._follows_break = lines.after_gap | np.roll(lines.lone, 1)
        self._ends_group = np.roll(lines.after_gap | lines.lone | named, -1)
        self._ends_group[-1] = True
        self._has_groups = bool(lines.lone.any() or lines.after_gap.any())

    def boldest(self, without: dict[int, Total], upward: bool) -> dict[int, Total]:
        best = {} if upward else self._go_through(Boldness.NAMED, without, upward)
        for boldness in list(Boldness)[1 if best else 2 :]:
            found = self._go_through(boldness, without, upward)
            if found.keys() > best.keys() and (
                boldness == Boldness.DERIVED or self._convinces(found, best, len(without), boldness)
            ):
                best = found
        return best

    def _convinces(
        self, found: dict[int, Total], before: dict[int, Total], gone: int, boldness: Boldness
    ) -> bool:
        covered = self._lines.lone.copy()
        for line, total in found.items():
            covered[min(line, total.reach) : max(line, total.reach) + 1] = True
        new = {line: total for line, total in found.items() if line not in before}
        if any(total.weight is not None for total in before.values()):
            return weight_of(new) >= 2 * len(new)
        new = {line: total for line, total in new.items() if not total.is_copy}
        # The more rows are tried, the more of them match by chance.
        weight = weight_of(new) - (0.5 * len(new) + 1 if boldness == Boldness.ANY else 0)
        is_covered = covered.sum() >= LEAST_COVER * (self._lines.height - gone)
        return bool(is_covered and weight >= 1.5 + np.log10(self._lines.height))

    def _suspects(self, boldness: Boldness) -> Flags:
        lines, named = self._lines, self._named
        short = lines.height <= STATEMENT_ROWS
        if boldness == Boldness.NAMED or not lines.label_columns:
            return named
        if boldness == Boldness.ANY:
            return named | (short and len(lines.label_columns) <= 3)
        is_statement = short and len(lines.label_columns) == 1
        ends = self._ends_group & (self._has_groups and len(lines.label_columns) == 1)
        return named | lines.sparse | lines.bold | ends | is_statement

    def _go_through(
        self, boldness: Boldness, without: dict[int, Total], upward: bool
    ) -> dict[int, Total]:
        lines, named = self._lines, self._named
        if boldness > Boldness.NAMED and np.array_equal(self._suspects(boldness), named):
            return {}
        order = np.setdiff1d(np.flatnonzero(~lines.lone), list(without), assume_unique=True)
        order = order[::-1] if upward else order
        tally = Tally(lines.figures, self._ends_group if upward else self._follows_break)
        found: dict[int, Total] = {}
        done = misses = 0
        for place in np.flatnonzero(self._suspects(boldness)[order]).tolist():
            line = int(order[place])
            if not named[line] and (misses > MAX_MISSES or lines.is_dated(line)):
                continue
            tally.add(order[done:place])
            is_line = named[line] or lines.sparse[line] or len(lines.label_columns) == 1
            match = tally.best(line, bool(named[line]), signed=is_line and not upward)
            weight = None
            if named[line]:
                match = match if match and self._is_proof(line, match) else None
            elif match:
                after_total = int(order[place - 1]) in found and not self._follows_break[line]
                weight = self._weight(line, match, boldness, after_total, upward)
                match = None if weight is None else match
            if match:
                reach = line if match.start is None else tally.close(line, match.start)
                found[line] = Total(reach, match.is_sum, weight, match.is_copy)
            elif lines.summing[line] or (found and not upward and self._is_share(line, tally)):
                found[line] = Total(line, weight=0.5)
            misses = 0 if match or lines.height <= STATEMENT_ROWS else misses + 1
            is_term = line not in found and not (named[line] and self._lines.stands_apart(line))
            done = place if is_term else place + 1
        return found

    def _is_proof(self, line: int, match: Match) -> bool:
        if np.isnan(self._lines.figures[line]).all():
            return False
        if not match.is_sum:
            return match.weight >= 0 and not self._lines.is_dated(line)
        if self._lines.stands_apart(line) or self._lines.summing[line]:
            return True
        is_record = self._lines.is_dated(line)
        return self._lines.height > 3 and (
            match.whole_group or (not is_record and match.weight > 1)
        )

    def _is_share(self, line: int, tally: Tally) -> bool:
        return bool(_SHARE.search(" ".join(self._lines.cells(line)))) and tally.is_ratio(line)

    def _weight(
        self, line: int, match: Match, boldness: Boldness, after_total: bool, upward: bool
    ) -> float | None:
        """With what else speaks for the row. None if that is not enough."""
        lines = self._lines
        words = lines.words(line)
        is_result = not upward and _RESULT.search(" ".join(words)) is not None
        # A total says little of itself, where a record says much.
        if len(words) > 1 + (is_result or (lines.bold[line] and not upward)) or (
            upward and not words
        ):
            return None
        if boldness == Boldness.DERIVED and not match.of_totals:
            return None
        sums_group = match.whole_group and not match.is_copy
        is_placed = self._ends_group[line] or after_total or sums_group
        signs = (
            1.5 * lines.bold[line]
            + 1.0 * lines.sparse[line]
            + 1.5 * is_result
            + (1.0 if self._has_groups and not upward and is_placed else 0)
        )
        weight = float(match.weight + signs) - (not signs and not match.is_sum)
        if boldness == Boldness.ANY:
            return weight if weight >= 0.5 else None
        return weight if weight >= (2 if signs else 4) else None

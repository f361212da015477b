"""What came of a reconciliation: in words, as totals that tie out, and row by row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import TOTAL, Drawing, tabled, waterfall_of
from hushtable_methods.analyses.grouping import NO_LABEL
from hushtable_methods.analyses.guessing import party_column
from hushtable_methods.analyses.matching import UNMATCHED, Matches
from hushtable_methods.analyses.references import reference_columns
from hushtable_methods.analyses.saying import Saying
from hushtable_methods.cells import as_text, counting, joined

AGREES, DIFFERS, ALONE = range(3)


@dataclass(frozen=True)
class Reconciled:
    """Two tables after their rows have been matched.

    Everything here comes in twos: this table's, and the other's.
    """

    tables: Sequence[pd.DataFrame]
    matches: Matches
    names: Sequence[str]
    references: Sequence[str]
    dates: Sequence[str]
    say: Saying

    @cached_property
    def _sums(self) -> list[Any]:
        """In cents, for each match."""
        pairs = zip(self.matches.numbers, self.matches.cents, strict=True)
        return [np.bincount(n + 1, cents, self.matches.count + 1)[1:] for n, cents in pairs]

    @cached_property
    def _states(self) -> list[Any]:
        by_match = np.append(np.where(self._sums[0] == self._sums[1], AGREES, DIFFERS), ALONE)
        return [by_match[numbers] for numbers in self.matches.numbers]

    @cached_property
    def _tallies(self) -> tuple[list[Any], list[Any]]:
        """Rows and amounts, for each state."""
        rows = [np.bincount(states, minlength=3) for states in self._states]
        pairs = zip(self._states, self.matches.cents, strict=True)
        return rows, [np.bincount(states, cents, 3) / 100 for states, cents in pairs]

    @cached_property
    def _naming(self) -> list[list[str]]:
        """The columns by which people would know a row: its own number, and its reference."""
        found = []
        for reference, table in zip(self.references, self.tables, strict=True):
            telling = reference_columns(table)
            names = (*sorted(telling, key=list(table).index)[:1], reference or party_column(table))
            found.append(list(dict.fromkeys(filter(None, names))))
        return found

    def lines(self, with_amounts: bool) -> list[str | None]:
        (rows, sums), names, say = self._tallies, self.names, self.say.exact
        faults = [
            f"{counting(int(rows[side][ALONE]), 'row')} only in {names[side]}"
            + (f" ({say(sums[side][ALONE])})" if with_amounts else "")
            for side in (0, 1)
            if rows[side][ALONE]
        ]
        if rows[0][DIFFERS]:
            gap = say(sums[1][DIFFERS] - sums[0][DIFFERS])
            faults.append(f"{counting(int(rows[0][DIFFERS]), 'row')} whose amount differs ({gap})")
        matched = (
            f"{rows[0][AGREES]:,} of {counting(len(self.tables[0]), 'row')} in {names[0]} match"
        )
        ours, theirs = (each.sum() for each in sums)
        totals = f"{names[0]} comes to {say(ours)} and {names[1]} to {say(theirs)}"
        tied = (
            f"In all, {totals}. These rows account for the difference of {say(abs(theirs - ours))}."
        )
        return [
            f"{matched}. That leaves {joined(faults)}."
            if faults
            else f"Everything ties out: {matched}.",
            tied if with_amounts and faults else None,
        ]

    def asked(self, show: str) -> tuple[Any, str | None, str | None, str | None]:
        """The value, that as a figure, a sentence that tells it, and a remark."""
        if show in ("summary", "every row"):
            return self.summary() if show == "summary" else None, None, None, None
        state = DIFFERS if show == "differing rows" else ALONE
        rows, remark = np.flatnonzero(self._states[0] == state), None
        ours, theirs = self.matches.cents
        # Beside a list of sales, a bank's payments out are not money that failed to match.
        if show == "unmatched total" and (theirs >= 0).all() and (out := ours[rows] < 0).any():
            amount = self.say.exact(ours[rows[out]].sum() / 100)
            remark = f"Not in this total: {counting(int(out.sum()), 'unmatched row')} of the opposite sign ({amount})."
            rows = rows[~out]
        total = float(ours[rows].sum() / 100)
        worth = f", worth {self.say.exact(total)}," if total else ""
        what = "another amount" if state == DIFFERS else "no match"
        lead = f"{counting(len(rows), 'row')} in {self.names[0]}{worth} {'has' if len(rows) == 1 else 'have'} {what} in {self.names[1]}"
        if show == "unmatched total":
            return total, self.say.exact(total), f"{lead}.", remark
        if show == "unmatched count":
            return len(rows), f"{len(rows):,}", f"{lead}.", remark
        named = {name: self.tables[0][name].take(rows) for name in self._naming[0]}
        labels = joined(as_text(next(iter(named.values()))).fillna(NO_LABEL)) if named else ""
        amounts = {f"{self.names[0]} amount": ours[rows] / 100} if ours.any() else {}
        return tabled(named, amounts), None, f"{lead}: {labels}." if labels else f"{lead}.", remark

    def summary(self) -> pd.DataFrame:
        (rows, sums), (ours, theirs) = self._tallies, self.names
        states = ["Matched", "Amount differs", f"Only in {ours}", f"Only in {theirs}", TOTAL]

        def down(each: Any, side: int) -> Any:
            return np.round([*each[:ALONE], *np.roll([each[ALONE], 0], side), each.sum()], 2)

        left, right = down(sums[0], 0), down(sums[1], 1)
        return tabled(
            {"Result": states, ours: left},
            {theirs: right},
            {"Difference": (right - left).round(2), f"Rows in {ours}": down(rows[0], 0)},
            {f"Rows in {theirs}": down(rows[1], 1)},
        )

    def bridge(self) -> Drawing:
        summary, (ours, theirs) = self.summary(), self.names
        moves = [(state, gap) for state, gap in summary.iloc[1:-1, [0, 3]].to_numpy() if gap]
        ends = (ours, self._tallies[1][0].sum()), (theirs, self._tallies[1][1].sum())
        return waterfall_of(
            f"From {ours} to {theirs}", ends[0], moves, ends[1], "Amount", self.say.unit
        )

    def listing(self, show: str) -> pd.DataFrame:
        """The matches that were asked for, as a table.

        A match of several rows is one line, named by its first.
        """
        wanted = {"differing rows": [DIFFERS], "every row": [ALONE, DIFFERS, AGREES]}
        states = wanted.get(show, [ALONE] if show.startswith("unmatched") else [ALONE, DIFFERS])
        parts = []
        for state in states:
            if state == ALONE:
                parts += [self._alone(side) for side in ((0,) if len(states) == 1 else (0, 1))]
            else:
                parts.append(self._paired(state))
        found = pd.concat(parts, ignore_index=True)
        columns: list[dict[str, Any]] = [{"Result": found["result"]}]
        for side, table in enumerate(self.tables):
            if (places := found[f"row {side}"].to_numpy()).max(initial=-1) >= 0 or not side:
                for name in dict.fromkeys(filter(None, (*self._naming[side], self.dates[side]))):
                    columns.append({name: table[name].array.take(places, allow_fill=True)})
                if self.matches.cents[side].any():
                    columns.append({f"{self.names[side]} amount": found[f"cents {side}"] / 100})
        if DIFFERS in states and self.matches.cents[0].any():
            columns.append(
                {"Difference": (found["cents 1"].fillna(0) - found["cents 0"].fillna(0)) / 100}
            )
        return tabled(*columns)

    def _alone(self, side: int) -> pd.DataFrame:
        rows = self.matches.open_rows(side)
        return pd.DataFrame({
            "result": f"Only in {self.names[side]}", f"row {side}": rows, f"row {1 - side}": -1,
            f"cents {side}": self.matches.cents[side][rows], f"cents {1 - side}": np.nan,
        })  # fmt: skip

    def _paired(self, state: int) -> pd.DataFrame:
        numbers = np.flatnonzero((self._sums[0] != self._sums[1]) == (state == DIFFERS))
        found: dict[str, Any] = {"result": "Amount differs" if state == DIFFERS else "Matched"}
        for side, of_rows in enumerate(self.matches.numbers):
            first = np.full(self.matches.count + 1, UNMATCHED)
            first[of_rows[::-1]] = np.arange(len(of_rows))[::-1]
            found |= {f"row {side}": first[numbers], f"cents {side}": self._sums[side][numbers]}
        return pd.DataFrame(found)

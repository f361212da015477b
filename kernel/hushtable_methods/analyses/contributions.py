"""What each group adds to a change. The contributions add up to it exactly."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import TOTAL, percents, settled, tabled
from hushtable_methods.analyses.scanning import Split
from hushtable_methods.analyses.sides import TwoSides


@dataclass(frozen=True)
class Contributions:
    """What each group adds to a change.

    For each group, its figure and its rows on each side. Of an average's `effects`, `mix` is the
    part that comes of the group's share of the rows.
    """

    split: Split
    old: Any
    new: Any
    old_rows: Any
    new_rows: Any
    old_whole: float
    new_whole: float
    effects: Any
    mix: Any = None

    @property
    def change(self) -> float:
        return float(settled(self.new_whole - self.old_whole))

    @property
    def heading(self) -> str:
        return " and ".join(part.column for part in self.split.parts)

    @cached_property
    def order(self) -> Any:
        """The leading group, and then the others from those that add most to those that take away."""
        present = np.flatnonzero(self.old_rows + self.new_rows)
        ranked = present[
            np.argsort(-self.effects[present] * (np.sign(self.change) or 1), kind="stable")
        ]
        return np.append(self.split.lead, ranked[ranked != self.split.lead])

    def label_of(self, place: int, with_columns: bool = False) -> str:
        names = self.split.names_of(place)
        if with_columns:
            return " with ".join(f"{column} “{name}”" for column, name in names.items())
        return " / ".join(names.values())

    def leaders(self, count: int) -> list[tuple[str, float]]:
        """The leading group, and those that moved most either way."""
        rest = self.order[1:]
        largest = np.sort(np.argsort(-abs(self.effects[rest]))[: count - 1])
        return [(self.label_of(p), self.effects[p]) for p in (self.order[0], *rest[largest])]

    def as_table(self, old_name: str, new_name: str) -> pd.DataFrame:
        order = self.order
        labels = {
            column: np.append(names, "" if place else TOTAL)
            for place, (column, names) in enumerate(self.split.names_of(order).items())
        }
        old, new = (
            np.append(self.old[order], self.old_whole),
            np.append(self.new[order], self.new_whole),
        )
        effects = settled(np.append(self.effects[order], self.change))
        figures = {old_name: settled(old), new_name: settled(new)}
        if self.mix is None:
            figures |= {"Change": effects, "Change %": percents(effects, abs(old))}
        else:
            mix = settled(np.append(self.mix[order], self.mix.sum()))
            figures |= {"Mix effect": mix, "Rate effect": settled(effects - mix), "Effect": effects}
        return tabled(labels, figures, {"% of the change": percents(effects, self.change)})


def contributions_of(split: Split, sides: TwoSides, averaged: bool) -> Contributions:
    """Share a change out among the groups.

    Mix and rate are both taken at the mean of the two sides, which leaves no remainder.
    """
    old, new = (split.totals(np.nan_to_num(side)) for side in (sides.old, sides.new))
    rows = [split.totals(np.isfinite(side)) for side in (sides.old, sides.new)]
    if not averaged:
        return Contributions(split, old, new, rows[0], rows[1], old.sum(), new.sum(), new - old)
    wholes = old.sum() / rows[0].sum(), new.sum() / rows[1].sum()
    with np.errstate(invalid="ignore"):
        old, new = old / rows[0], new / rows[1]
    # A group that is on one side only changes the mix, and has no change of rate.
    was, now = (
        np.nan_to_num(np.where(rows[0], old, new)),
        np.nan_to_num(np.where(rows[1], new, old)),
    )
    had, has = rows[0] / rows[0].sum(), rows[1] / rows[1].sum()
    mix = (has - had) * ((was + now) / 2 - sum(wholes) / 2)
    rate = (had + has) / 2 * (now - was)
    return Contributions(split, old, new, rows[0], rows[1], *wholes, mix + rate, mix)

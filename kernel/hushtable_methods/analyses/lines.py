"""The lines that a ledger and its budget have between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.analyses.grouping import NO_LABEL
from hushtable_methods.analyses.guessing import plain_keys
from hushtable_methods.analyses.plans import line_columns, lines_meant
from hushtable_methods.cells import Cell, MisfitError, as_text


@dataclass(frozen=True)
class Lines:
    """The lines of a ledger and its budget.

    `labels` has a row for each line. `actual` and `planned` give each table's rows their line.
    """

    labels: pd.DataFrame
    actual: Any
    planned: Any

    def among(self, values: Sequence[Cell]) -> Any:
        """Which lines have these labels: any of those in one column, and all of the columns."""
        keys = {name: plain_keys(cells) for name, cells in self.labels.items()}
        found: dict[object, Any] = {}
        for value in values:
            for name, cells in self.labels.items():
                (key,) = lines_meant(pd.Series([value]), cells.drop_duplicates())
                if (same := (keys[name] == key).to_numpy()).any():
                    found[name] = found.get(name, False) | same
                    break
            else:
                raise MisfitError(f"The budget has no line “{value}”.")
        return np.all([np.ones(len(self.labels), bool), *found.values()], axis=0)


def lines_of(table: pd.DataFrame, budget: pd.DataFrame, pairs: Mapping[str, str]) -> Lines:
    """Give each row of a ledger and of its budget a line.

    A line has the budget's spelling, and its other labels, such as the heading it stands under.
    """
    codes, labels = np.zeros(len(budget) + len(table), np.int64), {}
    for ours, theirs in pairs.items():
        (their_places, lines), (our_places, names) = (
            pd.factorize(cells, use_na_sentinel=False) for cells in (budget[theirs], table[ours])
        )
        texts = [as_text(pd.Series(each)) for each in (lines, names)]
        keys = pd.concat([plain_keys(texts[0]), lines_meant(texts[1], texts[0])])
        merged, distinct = pd.factorize(keys, use_na_sentinel=False)
        places = merged[np.append(their_places, our_places + len(lines))]
        spelt = (
            pd.concat(texts)
            .fillna(NO_LABEL)
            .to_numpy(object)[np.unique(merged, return_index=True)[1]]
        )
        labels[ours] = (spelt, places)
        codes = pd.factorize(codes * len(distinct) + places)[0]
    first = np.zeros(codes.max() + 1, int)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    shown = pd.DataFrame({name: spelt[places[first]] for name, (spelt, places) in labels.items()})
    planned = codes[: len(budget)]
    for name in line_columns(budget):
        if name not in pairs.values() and name not in shown:
            by_line = as_text(budget[name]).groupby(planned)
            if by_line.nunique().max() == 1:
                shown[name] = by_line.first().reindex(shown.index).fillna(NO_LABEL)
    return Lines(shown, codes[len(budget) :], planned)

"""Rows in groups, as numbers: adding up by those is many times quicker than by text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hushtable_methods.cells import Cells, as_text, kind_of, loosely

NO_LABEL = "(empty)"
MAX_TIDIED_LABELS = 50_000


@dataclass(frozen=True)
class Grouping:
    """The group that each row is in. Row by row, `codes` point into `names`."""

    column: str
    codes: Any
    names: Any

    def __len__(self) -> int:
        return len(self.names)

    def totals(self, figures: Any = None) -> Any:
        """Each group's total of the figures, or with no figures its number of rows."""
        return np.bincount(self.codes, figures, len(self.names))

    def of_rows(self, kept: Any) -> "Grouping":
        return Grouping(self.column, self.codes[kept], self.names)


def grouping_of(cells: Cells) -> Grouping:
    """Group rows by a column.

    Letter case and stray spaces make no difference, and empty cells are a group too.
    """
    if isinstance(cells.dtype, pd.CategoricalDtype):
        # Its numbers are sorted into groups far sooner than its texts.
        codes, used = pd.factorize(cells.cat.codes.to_numpy())
        distinct = cells.cat.categories.take(used, fill_value=np.nan)
    else:
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    texts = as_text(pd.Series(distinct)).fillna(NO_LABEL)
    if kind_of(cells) == "text" and len(texts) <= MAX_TIDIED_LABELS:
        merged, kept = pd.factorize(loosely(texts))
        if len(kept) < len(texts):
            commonest = pd.Series(np.bincount(codes)).groupby(merged).idxmax().to_numpy()
            codes, texts = merged[codes], texts.take(commonest)
    return Grouping(str(cells.name), codes, texts.to_numpy(object))


def places_of(groups: Grouping, values: list[Any]) -> list[int]:
    """Where these values stand among its names. Those that it lacks are left out."""
    wanted = [loosely(pd.Series([value])).iloc[0] for value in values]
    known = {text: place for place, text in enumerate(loosely(pd.Series(groups.names)))}
    return list(dict.fromkeys(known[text] for text in wanted if text in known))


def outcome_of(table: pd.DataFrame, column: str) -> Cells:
    """A column as an outcome.

    A date that only some rows have, such as a leaving date, says whether the thing happened.
    """
    return table[column].notna() if kind_of(table[column]) == "date" else table[column]

"""Total rows, which would count everything twice."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.options import DecimalMark
from hushtable.sources.reading.grid import Texts, as_text
from hushtable.sources.reading.layout import Shape
from hushtable.sources.reading.numbers import parse_numbers

_WORD = "(?:(?:grand|sub)[- ]?)?(?:totals?|totaal|totale|totalt|sum|summe|suma|gesamt|insgesamt|razem|celkem|итого|合計|合计)"
LABEL = rf"(?i)^{_WORD}(?:$|[ :(])|[ ]{_WORD}:?$"
_BARE_LABEL = re.compile(rf"(?i){_WORD} ?:?")
# Reports with subtotals are made for reading; a long export has at most a closing total.
SEARCHED_ROWS = 50_000
CLOSING_ROWS = 5


def find_totals(
    columns: list[Texts], shape: Shape, decimal: DecimalMark
) -> tuple[list[int], list[int]]:
    """The rows that are totals, and those that are labelled so but do not add up.

    A label alone proves nothing: a payee may be called Total, and a survey may report a total for
    each of its groups. The figures have to agree, or the label must close the table by itself.
    """
    height = len(columns[0])
    start = 0 if height <= SEARCHED_ROWS else height - CLOSING_ROWS
    labels: dict[int, str] = {}
    for column in columns:
        for row in pc.indices_nonzero(pc.match_substring_regex(column[start:], LABEL)).to_pylist():
            labels.setdefault(start + row, column[start + row].as_py())
    if height > 3 and _lacks_labels(columns, shape):
        labels.setdefault(height - 1, "")
    measures = [c for c, kind in zip(columns, shape.types, strict=True) if kind == "number"]
    if not labels or not measures or len(labels) > max(1, height // 2):
        return [], []
    figures = np.column_stack(
        [parse_numbers(column, decimal).cast(pa.float64()).to_numpy() for column in measures]
    )
    plain = np.nan_to_num(figures)
    plain[list(labels)] = 0
    running = np.vstack([np.zeros(len(measures)), plain.cumsum(axis=0)])
    totals, doubtful, previous = [], [], 0
    for row, label in sorted(labels.items()):
        sums = [running[row] - running[previous], running[row], running[-1]]
        stated = figures[row]
        # Totals of rounded figures are off by a little.
        agreeing = max((np.isclose(stated, s, rtol=1e-3) & (stated != 0)).sum() for s in sums)
        bare = bool(_BARE_LABEL.fullmatch(as_text(label)))
        sparse = sum(column[row].is_valid for column in columns) < shape.usual_cells
        closes = len(labels) == 1 and row == height - 1 and height > 1
        if (agreeing and (bare or sparse or height > 3)) or (
            bare and closes and (sparse or _exceeds(stated, plain))
        ):
            totals.append(row)
            previous = row
        elif bare and len(labels) <= 3:
            doubtful.append(row)
    return totals, doubtful


def _exceeds(stated: np.ndarray, plain: np.ndarray) -> bool:
    return bool((stated >= plain.max(axis=0)).any())


def _lacks_labels(columns: list[Texts], shape: Shape) -> bool:
    """Whether the last row has figures alone, as AutoSum leaves it."""
    labels = [c for c, kind in zip(columns, shape.types, strict=True) if kind != "number"]
    return any(c[-2].is_valid for c in labels) and not any(c[-1].is_valid for c in labels)

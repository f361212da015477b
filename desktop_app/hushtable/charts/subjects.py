"""Which columns are worth a chart, and what their names say of how to chart them."""

import re
from collections.abc import Iterable

from hushtable.sources.profile import Column

_AMOUNT = re.compile(
    r"(?i)revenue|sales|total|amount|gross|profit|spend|quantity|qty|units|sold|volume|fee|paid|\bhours\b|\bdays\b"
)
_LEVEL = re.compile(
    r"(?i)price|rate|ratio|percent|%|score|rating|average|avg|mean|index|\bper\b|unit ?cost|years|taken|ago\b"
)
_HEADLINE = re.compile(
    r"(?i)price|salary|income|cost|charge|score|rating|points|value|close|budget"
)
_NOT_ACTUAL = re.compile(r"(?i)forecast|target|estimate|planned|expected")


def worth_charting(columns: Iterable[Column]) -> list[Column]:
    """Not those that are constant or mostly empty, nor labels that repeat an earlier column's."""
    kept: dict[object, Column] = {}
    for column in columns:
        if column.distinct > 1 and column.filled > column.gaps / 2:
            labels = column.type == "text" and column.distinct > 2 and not column.unique
            kept.setdefault(column.common if labels else column.name, column)
    return list(kept.values())


def adds_up(column: Column) -> bool:
    """Whether a total means something, as of sales, or only an average, as of ages."""
    return bool(_AMOUNT.search(column.name)) and not is_level(column)


def is_level(column: Column) -> bool:
    return bool(_LEVEL.search(column.name)) or column.unit == "%"


def importance(column: Column) -> float:
    """From 0 to 0.5: money and outcomes are what a table is kept for."""
    if _NOT_ACTUAL.search(column.name):
        return 0.1
    if adds_up(column):
        return 0.3 if re.search(r"(?i)quantity|qty|units", column.name) else 0.5
    return 0.4 if column.unit or _HEADLINE.search(column.name) else 0.1 * (column.distinct > 30)

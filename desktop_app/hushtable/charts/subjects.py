"""What a column's name says of how to chart it."""

import re

from hushtable.sources.profile import Column

_AMOUNT = re.compile(
    r"(?i)revenue|sales|total|amount|gross|profit|spend|quantity|qty|units|sold|volume|fee|paid"
)
_LEVEL = re.compile(
    r"(?i)price|rate|ratio|percent|%|score|rating|average|avg|mean|index|\bper\b|unit ?cost|years"
)
_HEADLINE = re.compile(
    r"(?i)price|salary|income|cost|charge|score|rating|points|value|close|budget"
)


def adds_up(column: Column) -> bool:
    """Whether a total means something, as of sales, or only an average, as of ages."""
    return (
        bool(_AMOUNT.search(column.name)) and not _LEVEL.search(column.name) and column.unit != "%"
    )


def importance(column: Column) -> float:
    """From 0 to 0.5: money and outcomes are what a table is kept for."""
    if adds_up(column):
        return 0.3 if re.search(r"(?i)quantity|qty|units", column.name) else 0.5
    return 0.4 if column.unit or _HEADLINE.search(column.name) else 0.1 * (column.distinct > 30)

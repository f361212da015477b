"""Which columns are worth a chart, and what their names say of how to chart them."""

import re
from collections.abc import Iterable

from hushtable.charts.orders import is_month, is_scale
from hushtable.charts.spec import Aggregate, spoken
from hushtable.sources.profile import SHARE, Column

_AMOUNT = re.compile(
    r"(?i)revenue|sales|total|amount|gross|profit|spen[dt]|quantity|qty|units|sold|volume|\bfees?\b"
    r"|paid|\b(hours|days|net|vat|tax|costs?|actuals?|money (in|out))\b|debit|credit|expense"
    r"|budget|turnover|payment|donation|refund|deposit|withdrawal|invoiced|billed|commission"
)
_LEVEL = re.compile(
    r"(?i)price|\b(rate|ratio|mean|per|ago|age|limit)\b|percent|%|pct|score|rating|average|avg|index"
    r"|unit ?cost|years|taken|salary|wage|balance|\b(open|close|high|low)$"
)
_CURRENCY = re.compile(r"[$£€¥₹₩]|[A-Z]{3}|kr|zł")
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
    name = spoken(column.name)
    is_amount = _AMOUNT.search(name) or _CURRENCY.fullmatch(column.unit or "") or is_month(name)
    return bool(is_amount) and not (is_level(column) or is_outcome(column))


def is_level(column: Column) -> bool:
    return bool(_LEVEL.search(spoken(column.name))) or column.unit in ("%", SHARE)


def is_outcome(column: Column) -> bool:
    """Yes or no, or 1 or 0: its average is a rate."""
    return column.type == "boolean" or (column.whole and (column.low, column.high) == (0, 1))


def holds_a_scale(column: Column) -> bool:
    whole = column.type == "text" and column.distinct == len(column.common)
    return whole and is_scale([str(value) for value, _ in column.common])


def usual_aggregate(column: Column) -> Aggregate:
    return "sum" if adds_up(column) else "mean"


def importance(column: Column) -> float:
    """From 0 to 0.5: money and outcomes are what a table is kept for."""
    if _NOT_ACTUAL.search(column.name):
        return 0.1
    if adds_up(column):
        return 0.3 if re.search(r"(?i)quantity|qty|units", column.name) else 0.5
    return 0.4 if column.unit or _HEADLINE.search(column.name) else 0.1 * (column.distinct > 30)

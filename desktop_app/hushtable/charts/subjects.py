"""Which columns are worth a chart, and what their names say of how to chart them."""

import datetime as dt
import re
from collections.abc import Iterable

from hushtable.charts.orders import is_month, is_scale
from hushtable.charts.spec import FEW_STEPS, Aggregate, Period, is_continuous, spoken
from hushtable.sources.profile import SHARE, Column
from hushtable.sources.reading.numbers import CURRENCY

_AMOUNT = re.compile(
    r"(?i)revenue|sales|total|amount|gross|profit|spen[dt]|quantity|qty|units|sold|volume|\bfees?\b"
    r"|paid|\b(hours|days|net|vat|tax|costs?|actuals?|money (in|out))\b|debit|credit|expense"
    r"|budget|turnover|payment|donation|refund|deposit|withdrawal|invoiced|billed|commission"
)
_LEVEL = re.compile(
    r"(?i)price|\b(rate|ratio|mean|per|ago|age|limit)\b|percent|%|pct|score|rating|average|avg|index"
    r"|unit ?cost|years|taken|salary|wage|balance|\b(daily|weekly|hourly|annual)\b|\b(open|close|high|low)$"
)
YES, NO = ("yes", "y", "true"), ("no", "n", "false")
_HEADLINE = re.compile(
    r"(?i)price|salary|income|cost|charge|score|rating|points|value|close|budget"
)
_SECONDARY = re.compile(r"(?i)quantity|qty|units|\b(hours|days|vat|tax)\b")
_NOT_ACTUAL = re.compile(r"(?i)forecast|target|estimate|planned|expected")


def worth_charting(columns: Iterable[Column]) -> list[Column]:
    """The columns that are not constant, mostly empty, or a repeat of an earlier one's labels."""
    kept: dict[object, Column] = {}
    for column in columns:
        if column.distinct > 1 and column.filled > column.gaps / 2:
            labels = column.type == "text" and column.distinct > 2 and not column.unique
            kept.setdefault(column.common if labels else column.name, column)
    return list(kept.values())


def adds_up(column: Column) -> bool:
    """Whether a total means something, as of sales, or only an average, as of ages."""
    name = spoken(column.name)
    is_amount = _AMOUNT.search(name) or re.fullmatch(CURRENCY, column.unit or "") or is_month(name)
    return bool(is_amount) and not (is_level(column) or is_outcome(column))


def is_level(column: Column) -> bool:
    return bool(_LEVEL.search(spoken(column.name))) or column.unit in ("%", SHARE)


def is_outcome(column: Column) -> bool:
    """Whether a column holds yes or no, or 1 or 0, so that its average is a rate."""
    if column.type == "text":
        said = {str(value).strip().lower() for value, _ in column.common}
        return len(said) > 1 and said <= {*YES, *NO} and column.distinct == len(column.common)
    return column.type == "boolean" or (column.whole and (column.low, column.high) == (0, 1))


def as_figures(column: Column) -> str:
    """Code for the column of `rows` as numbers, with 1 for yes and 0 for no."""
    cells = f"rows[{column.name!r}]"
    if column.type != "text":
        return f"{cells}.astype(float)"
    return (
        f"{cells}.str.strip().str.lower().isin({list(YES)!r}).astype(float).where({cells}.notna())"
    )


def measures_among(columns: Iterable[Column]) -> list[Column]:
    """The columns of figures: amounts first, then by importance.

    Sizes and other steps count only where there is nothing else.
    """
    measures = [c for c in columns if c.is_measure and not is_outcome(c)]
    measures = [c for c in measures if is_continuous(c) or importance(c) > 0.2] or measures
    return sorted(measures, key=lambda c: (adds_up(c), importance(c)), reverse=True)


def groups_among(columns: Iterable[Column]) -> list[Column]:
    labels = (c for c in columns if c.type in ("text", "boolean") and not (c.is_id or c.unique))
    return [column for column in labels if column.distinct <= 2 * FEW_STEPS]


def usual_top(column: Column) -> int | None:
    """How many of a column's labels a ranking shows. None for all, if they are few."""
    return 10 if column.distinct > 15 else None


def usual_period(column: Column) -> Period | None:
    """The period to group a column of dates by.

    Books are kept by the month. Only a short span is shown by the week or the day.
    """
    if not (column.type == "date" and column.low and column.high):
        return None
    first, last = (dt.date.fromisoformat(str(end)[:10]) for end in (column.low, column.high))
    days = (last - first).days
    return "day" if days < 14 else "week" if days < 45 else "month" if days < 5 * 366 else "year"


def holds_a_scale(column: Column) -> bool:
    whole = column.type == "text" and column.distinct == len(column.common)
    return whole and is_scale([str(value) for value, _ in column.common])


def usual_aggregate(column: Column) -> Aggregate:
    return "sum" if adds_up(column) else "mean"


def importance(column: Column) -> float:
    """How much a column matters, from 0 to 0.5. Money and outcomes matter most."""
    if _NOT_ACTUAL.search(column.name):
        return 0.1
    if adds_up(column):
        return 0.3 if _SECONDARY.search(spoken(column.name)) else 0.5
    if column.unit or _HEADLINE.search(column.name):
        return 0.4
    return 0.1 if column.distinct > 30 else 0

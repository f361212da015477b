"""A table with months across the top, as rows that a chart can group."""

from collections.abc import Sequence

from hushtable.charts.orders import is_month
from hushtable.sources.profile import Column

MONTH, AMOUNT = "Month", "Amount"
LEAST_MONTHS = 3


def months_among(columns: Sequence[Column]) -> list[Column]:
    months = [column for column in columns if column.type == "number" and is_month(column.name)]
    return months if len(months) >= LEAST_MONTHS else []


def unpivoted(
    table: str, months: Sequence[Column], labels: Sequence[Column]
) -> tuple[str, dict[str, Column]]:
    """Code for a row for each month of each of the table's rows, and the columns of those."""
    labels = [column for column in labels if column.name not in (MONTH, AMOUNT)]
    kept, across = ([column.name for column in each] for each in (labels, months))
    filled = sum(month.filled for month in months)
    made = (
        Column(MONTH, "text", filled, 0, len(months)),
        Column(AMOUNT, "number", filled, 0, filled, months[0].unit),
    )
    code = f"{table}[{kept + across!r}].melt({kept!r}, var_name={MONTH!r}, value_name={AMOUNT!r})"
    return code, {column.name: column for column in (*labels, *made)}

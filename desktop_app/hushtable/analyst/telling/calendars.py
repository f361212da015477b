"""Show months and days of the week in the calendar's order, where pandas gave the alphabet's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import pyarrow as pa

from hushtable.charts.orders import calendar_order
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Opaque, Operation, Term
from hushtable_kernel.wire import ResultTable, Value

# Such a figure rests on the rows above it, and would make no sense in another place.
_RUNNING = {"change", "previous", "relative change", "running total", "moving average"}


def in_calendar_order(value: Value, computed: Term) -> Value:
    """The same groups and figures, rearranged only if the code gave them no order of its own."""
    if not (isinstance(computed, Computation) and has_unsorted_groups(computed)):
        return value
    if isinstance(value, dict):
        names = list(value)
        return {names[place]: value[names[place]] for place in _places(names)}
    if not isinstance(value, ResultTable) or value.rows.num_rows < value.row_count:
        return value
    rows, down = value.rows, len(computed.groups)
    if computed.across:
        down -= 1
        across = _places(rows.column_names[down:])
        rows = rows.select([*range(down), *(down + place for place in across)])
    for level in range(min(down, rows.num_columns)):
        rows = _sorted_by(rows, level)
    return replace(value, rows=rows)


def has_unsorted_groups(computed: Computation) -> bool:
    return (
        bool(computed.groups and computed.measured)
        and not (computed.order or computed.kept or any(terms.find(Opaque, computed)))
        and not any(step.name in _RUNNING for step in terms.find(Operation, computed))
    )


def _sorted_by(rows: pa.Table, level: int) -> pa.Table:
    """Sort by one column of labels, within each group of the columns before it."""
    cells = [column.to_pylist() for column in rows.columns[: level + 1]]
    order: list[int] = []
    for _, group in groupby(range(rows.num_rows), lambda row: [c[row] for c in cells[:level]]):
        members = list(group)
        order += (members[place] for place in _places([cells[level][row] for row in members]))
    return rows if order == sorted(order) else rows.take(order)


def _places(labels: Sequence[object]) -> list[int]:
    """The places of the labels in the order to show them. A row of totals stays last."""
    places = list(range(len(labels)))
    names = [label for label in labels if isinstance(label, str)]
    if len(names) < len(labels) or not (ranks := calendar_order(names)):
        return places
    dated = [name for name, rank in zip(names, ranks, strict=True) if rank != float("inf")]
    # Any other order is the data's own, such as that of a financial year.
    return sorted(places, key=ranks.__getitem__) if dated == sorted(dated) else places

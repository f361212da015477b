"""Whether two ways of working something out came to the same."""

from typing import Any

from hushtable.sources.display import plain_rows
from hushtable_kernel.wire import ResultTable, Value


def agree(first: Value, second: Value, in_order: bool = False) -> bool:
    """Whatever their wrapping. A table also agrees with any one of its own columns."""
    ours, theirs = _readings(first), _readings(second)
    if not in_order:
        ours, theirs = list(map(sorted, ours)), list(map(sorted, theirs))
    return ours[0] in theirs or theirs[0] in ours


def _readings(value: Value) -> list[list[list[str]]]:
    """Its rows, and then each column as rows of one cell."""
    if isinstance(value, ResultTable):
        rows = plain_rows(value.rows)
    elif isinstance(value, dict):
        rows = [list(pair) for pair in value.items()]
    else:
        rows = [[item] for item in (value if isinstance(value, list) else [value])]
    columns = ([[_cell(cell)] for cell in column] for column in zip(*rows, strict=True))
    return [[sorted(map(_cell, row)) for row in rows], *columns]


def _cell(cell: Any) -> str:
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    return f"{round(cell, 2 if abs(cell) >= 1 else 4):.10g}" if is_number else str(cell)

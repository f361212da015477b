"""Whether two ways of working something out came to the same."""

from typing import Any

from hushtable.sources.display import plain_rows
from hushtable_kernel.wire import ResultTable, Value


def agree(first: Value, second: Value) -> bool:
    """Whatever their wrapping and order. A table agrees with any one of its own columns."""
    ours, theirs = _readings(first), _readings(second)
    return ours[0] in theirs or theirs[0] in ours


def _readings(value: Value) -> list[list[str]]:
    """All its cells, and then those of each column."""
    if isinstance(value, ResultTable):
        rows = plain_rows(value.rows)
    elif isinstance(value, dict):
        rows = [list(pair) for pair in value.items()]
    else:
        rows = [[item] for item in (value if isinstance(value, list) else [value])]
    whole = sorted(_cell(cell) for row in rows for cell in row)
    return [whole, *(sorted(map(_cell, column)) for column in zip(*rows, strict=True))]


def _cell(cell: Any) -> str:
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
    return f"{round(cell, 2 if abs(cell) >= 1 else 4):.10g}" if is_number else str(cell)

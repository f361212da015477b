"""What the model is told of the tables: metadata within a budget, never rows in bulk."""

import re
from collections.abc import Sequence
from itertools import groupby

from hushtable.sources.display import plain_rows
from hushtable.sources.profile import Column
from hushtable.sources.source import Source

MAX_VALUE_CHARS = 24
# With more values than this a column is no list of categories, and one sample shows its spelling.
FEW_VALUES = 12


def quoted(text: str) -> str:
    """As a Python string, always in single quotes, so that slots need know only those."""
    return "'" + repr(text + '"')[1:-2] + "'"


def describe_tables(
    sources: Sequence[Source], budget_chars: int, lone_name: str | None = "df"
) -> str:
    """Detail is given up until it fits: first values, then types, then the last columns."""
    shapes = {tuple(c.name for c in source.profile.columns): source for source in reversed(sources)}
    shown = list(shapes.values())[::-1]
    share = budget_chars // max(len(shown), 1)
    parts = []
    for source in shown:
        head = f"# Table {(len(sources) == 1 and lone_name) or source.name}, with the columns:\n"
        versions = (_columns(source.profile.columns, values) for values in (6, 3, 1, 0, -1))
        text = next((text for text in versions if len(text) <= share), None)
        parts.append(
            head
            + (text or _columns(source.profile.columns, -1)[:share].rpartition(", ")[0] + ", ...\n")
        )
    return "".join(parts)[: 2 * budget_chars].rpartition("\n")[0] + "\n\n"


def first_rows(sources: Sequence[Source], count: int, budget_chars: int) -> str:
    lines = [
        f"# A row of {source.name}: {[cell[:MAX_VALUE_CHARS] if isinstance(cell, str) else cell for cell in row]!r}\n"
        for source in sources
        for row in plain_rows(source.page(0, count))
    ]
    fitting = "".join(lines)[:budget_chars].rpartition("\n")[0]
    return fitting and f"{fitting}\n\n"


def _columns(columns: Sequence[Column], values: int) -> str:
    entries = []
    for _, alike in groupby(
        columns, key=lambda column: (re.sub(r"\d+", "", column.name), column.type)
    ):
        series = list(alike)
        if len(series) > 3:
            entries.append(f"{quoted(series[0].name)} to {_column(series[-1], values)}")
        else:
            entries += (_column(column, values) for column in series)
    return "# " + ("\n# " if values > 0 else ", ").join(entries) + "\n"


def _column(column: Column, values: int) -> str:
    text = quoted(column.name) + f" {column.type}" * (values >= 0)
    if values > 0 and column.type == "text":
        count = values if column.distinct <= FEW_VALUES else 1
        samples = [quoted(str(value)[:MAX_VALUE_CHARS]) for value, _ in column.common[:count]]
        text += ": " + ", ".join(samples + ["..."] * (column.distinct > count))
    elif values > 0 and column.type == "number" and column.distinct == 2:
        text += f": {column.low} or {column.high}"
    return text

"""How a file writes its numbers and dates, and the type that some cells suggest."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hushtable.sources.options import ColumnType, DateOrder, DecimalMark, ImportOptions
from hushtable.sources.reading import numbers, spellings
from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import (
    Texts,
    sample,
)


@dataclass(frozen=True)
class Habits:
    """How the file as a whole writes numbers and dates: decides what one column cannot."""

    decimal: DecimalMark
    decimal_known: bool
    date_order: DateOrder
    date_order_known: bool


def habits_of(columns: Sequence[Texts], options: ImportOptions, separator: str | None) -> Habits:
    marks: Counter[DecimalMark] = Counter()
    unsure: Counter[DecimalMark] = Counter()
    orders: set[DateOrder] = set()
    dotted = False
    for column in columns:
        cells = sample(column, 60 if len(columns) > 100 else 300)
        if likely_type(cells) == "number":
            if not spellings.could_be_lists(cells):
                marks += numbers.decimal_votes(cells)
            elif not spellings.are_lists("", column, separator == ";"):
                unsure += numbers.decimal_votes(cells)
        elif likely_type(cells) == "date":
            for match in filter(None, (re.match(r"(\d\d?)([-/.])(\d\d?)\2", c) for c in cells)):
                dotted |= match[2] == "."
                orders |= {"day-first"} if int(match[1]) > 12 else set()
                orders |= {"month-first"} if int(match[3]) > 12 else set()
    marks = marks or unsure
    decimal = options.decimal or max(
        marks, key=marks.__getitem__, default="," if separator == ";" else "."
    )
    dollars = not dotted and any("$" in cell for c in columns[:100] for cell in sample(c, 3))
    usual: DateOrder = "month-first" if dollars else "day-first"
    order = options.date_order or (next(iter(orders)) if len(orders) == 1 else usual)
    return Habits(
        decimal,
        bool(options.decimal) or len(marks) == 1,
        order,
        bool(options.date_order) or len(orders) == 1,
    )


def likely_type(cells: Sequence[str]) -> ColumnType:
    kinds = Counter(kind for kind in map(kind_of, cells) if kind not in ("gap", "empty"))
    kind, count = kinds.most_common(1)[0] if kinds else ("text", 0)
    return kind if kind not in ("gap", "empty") and count > kinds.total() / 2 else "text"

"""A cell as people write it."""

import math
import re
from typing import TYPE_CHECKING

from hushtable.sources.profile import SHARE, Cell, plain_cell

if TYPE_CHECKING:
    import pyarrow as pa

_LEADING_UNITS = set("$£€¥₹₩")
_SCALES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
MAX_ASKED_DECIMALS = 6


def stated_cell(value: object) -> Cell:
    """A cell as `plain_cell` gives it, but with infinity in words: a gap would hide it."""
    if isinstance(value, float) and math.isinf(value):
        return "-Infinity" if value < 0 else "Infinity"
    return plain_cell(value)


def show_cell(
    value: object, unit: str | None = None, label: bool = False, decimals: bool = False
) -> str:
    """Write a cell as people would.

    A `label`, such as a year or an id, takes no thousands marks. `decimals` keeps those of 8.00.
    """
    cell = stated_cell(value)
    if isinstance(cell, bool):
        return "Yes" if cell else "No"
    if not isinstance(cell, int | float):
        return "" if cell is None else cell if isinstance(value, str) else cell.replace("T", " ")
    if unit == SHARE:
        return show_cell(round(cell * 100, 10), "%")
    if cell == int(cell) and abs(cell) < 1e18 and (label or not decimals):
        return str(int(cell)) if label else with_unit(f"{int(cell):,}", unit)
    digits = 2 if abs(cell) >= 1 or not cell else min(12, 2 - math.floor(math.log10(abs(cell))))
    text = f"{cell:,.{digits}f}"
    return with_unit(text.rstrip("0").rstrip(".") if digits > 2 else text, unit)


def show_as_rounded(value: object) -> str | None:
    """A figure that was rounded to more decimals than are usually shown, with all of them."""
    if isinstance(value, float) and round(value, 2) != value == round(value, MAX_ASKED_DECIMALS):
        return f"{value:,.{MAX_ASKED_DECIMALS}f}".rstrip("0") if abs(value) < 1e6 else None
    return None


def is_label(name: str) -> bool:
    """Whether a result's column holds years or ids, going by its name alone."""
    return (
        re.search(r"(?i:(^|[\W_])(year|yr|id|no|code|zip)\W*$)|[a-z](Id|ID|Year)$", name)
        is not None
    )


def show_short(number: float, unit: str | None = None, beside: float = 0) -> str:
    """Write a number in short, such as 1.2M.

    `beside` is the largest figure near it: 5k goes with 10k, not 5,000.
    """
    if unit == SHARE:
        return show_short(number * 100, "%", beside * 100)
    least = 1 if beside >= 10_000 else 10
    scale, suffix = next(
        (s for s in _SCALES if abs(number) >= s[0] * (least if s[1] == "k" else 1)), (1, "")
    )
    return with_unit(f"{number / scale + 0:,.6g}{suffix}", unit)


def show_brief(number: float, unit: str | None = None, beside: float = 0) -> str:
    """Write a number in three or four digits, for a label on a mark."""
    if unit == SHARE:
        return show_brief(number * 100, "%", beside * 100)
    if unit in _LEADING_UNITS and abs(number) < 100:
        return show_cell(number, unit)
    whole = abs(number) >= 100 and max(abs(number), beside) < 10_000
    return show_short(round(number) if whole else float(f"{number:.3g}"), unit, beside)


def with_unit(text: str, unit: str | None) -> str:
    if unit in _LEADING_UNITS:
        return f"-{unit}{text[1:]}" if text.startswith("-") else f"{unit}{text}"
    return text if not unit else f"{text}%" if unit == "%" else f"{text} {unit}"


def plain_rows(rows: "pa.Table") -> list[list[Cell]]:
    columns = (map(stated_cell, column.to_pylist()) for column in rows.columns)
    return [list(row) for row in zip(*columns, strict=True)]

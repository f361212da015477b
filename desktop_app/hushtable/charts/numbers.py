"""How a chart writes its figures: on an axis, on a mark, and in a spreadsheet's own notation."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from hushtable.sources.display import show_brief, with_unit
from hushtable.sources.profile import SHARE

Scale = Literal["full", "thousands", "millions", "percent"]

MAX_DECIMALS = 6
CURRENCIES = ("$", "£", "€", "¥", "₹")
# A figure as people type one: 1,200, -3.5, $5k, 2 million, 80%.
FIGURE = re.compile(
    r"(?i)(?<![\w.])([-−])?[$£€¥₹]?(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+|\d+)"
    r"(?: ?(%|(?:k|m|bn?|thousand|million|billion|per ?cent)\b))?"
)
_TIMES = {"k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9}
_SIZES = {"T": 1e12, "B": 1e9, "M": 1e6, "k": 1e3, "": 1}
_SUFFIXES: dict[Scale | None, str] = {"thousands": "k", "millions": "M"}


@dataclass(frozen=True)
class NumberFormat:
    """What is None is left to the chart. `currency` takes the place of the figures' own unit.

    Each method is given that own `unit`. As in a spreadsheet, "percent" writes 0.25 as 25%.
    """

    scale: Scale | None = None
    decimals: int | None = None
    currency: str | None = None

    def label(self, figure: float, unit: str | None, largest: float = 0) -> str:
        """Write a figure for a mark. `largest` is the largest figure beside it."""
        factor, unit = self._unit(unit)
        figure, largest = figure * factor, max(largest, abs(figure)) * factor
        if self.decimals is None and self.scale in (None, "percent"):
            return show_brief(figure, unit, largest)
        suffix = _SUFFIXES.get(self.scale, "")
        figure, largest = figure / _SIZES[suffix], largest / _SIZES[suffix]
        if self.decimals is not None:
            return _written(figure, self.decimals, suffix, unit)
        decimals = max(0, 2 - math.floor(math.log10(largest or 100)))
        return _written(figure, min(decimals, MAX_DECIMALS), suffix, unit)

    def tick(self, figure: float, unit: str | None, step: float, largest: float) -> str:
        """Write a figure for an axis, with enough decimals to tell ticks `step` apart."""
        factor, unit = self._unit(unit)
        figure, step, largest = figure * factor, step * factor, largest * factor
        suffix = _SUFFIXES.get(self.scale, "")
        if self.scale is None and self.decimals is None and largest >= 10_000:
            suffix = next((s for s, size in _SIZES.items() if size <= min(largest, 10 * step)), "")
        needed = -math.floor(math.log10(step / _SIZES[suffix]) + 1e-9)
        if not figure and not self.decimals:
            return with_unit("0", unit)
        return _written(figure / _SIZES[suffix], max(needed, self.decimals or 0), suffix, unit)

    def excel(self, unit: str | None, decimals: int = 0) -> str:
        """A format code for cells and native charts. `decimals` serve unless it has its own."""
        factor, unit = self._unit(unit)
        decimals = decimals if self.decimals is None else self.decimals
        digits = f"#,##0.{'0' * decimals}".removesuffix(".")
        if factor != 1:
            return f"{digits}%"
        suffix = _SUFFIXES.get(self.scale, "")
        # Each comma after the digits divides by a thousand.
        digits += {"k": ",", "M": ",,", "": ""}[suffix]
        before, _, after = with_unit(f"\0{suffix}", unit).replace('"', "").partition("\0")
        return (f'"{before}"' if before else "") + digits + (f'"{after}"' if after else "")

    def _unit(self, own: str | None) -> tuple[int, str | None]:
        """What a figure is multiplied by, and the unit that it is then in."""
        if own == SHARE or (self.scale == "percent" and own != "%"):
            return 100, "%"
        return 1, own if own == "%" else self.currency or own


def read_figure(text: str) -> tuple[float, bool] | None:
    """Read a typed figure: its value, and whether it was written as a percentage."""
    if not (found := FIGURE.fullmatch(text.strip())):
        return None
    kind = (found[3] or " ")[0].lower()
    figure = float(found[2].replace(",", "")) * _TIMES.get(kind, 1) * (-1 if found[1] else 1)
    return (figure, kind in "%p") if math.isfinite(figure) else None


def _written(figure: float, decimals: int, suffix: str, unit: str | None) -> str:
    # Adding zero turns -0.0 into 0.0.
    return with_unit(f"{round(figure, decimals) + 0.0:,.{decimals}f}{suffix}", unit)

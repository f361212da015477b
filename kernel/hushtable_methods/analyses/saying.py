"""Figures as a finding says them."""

import math
from dataclasses import dataclass

import pandas as pd

_SIGNS_IN_FRONT = ("$", "£", "€", "¥", "₹", "₩")
# The unit of a column that holds 0.25 and shows 25%.
FRACTIONS = "shares of 1"


@dataclass(frozen=True)
class Saying:
    """Writes figures in one column's unit. Those of `whole_from` or more are rounded to whole ones."""

    unit: str | None = None
    whole_from: float = 1_000

    def beside(self, total: float) -> "Saying":
        """The way to write parts of this total. Beside a large one, cents get in the way."""
        return Saying(self.unit, 1) if abs(total) >= 10_000 else self

    def __call__(self, number: float) -> str:
        """As exact as a sentence needs."""
        if self.unit == FRACTIONS:
            return percent_of(number, 1)
        small = 0 < abs(number) < 1 and self.unit not in _SIGNS_IN_FRONT
        digits = min(8, 2 - math.floor(math.log10(abs(number)))) if small else 2
        return self._written(number, 0 if abs(number) >= self.whole_from else digits)

    def exact(self, number: float) -> str:
        return self(number) if self.unit == FRACTIONS else self._written(number, 2)

    def signed(self, number: float) -> str:
        return f"+{self(number)}" if number > 0 else self(number)

    def gap(self, number: float) -> str:
        """The size of a difference. Between percentages it is in points."""
        if self.unit in (FRACTIONS, "%"):
            return f"{abs(number) * (100 if self.unit == FRACTIONS else 1):,.1f} points"
        return self(abs(number))

    def _written(self, number: float, digits: int) -> str:
        text = f"{abs(number):,.{digits}f}".removesuffix(".00")
        text = text.rstrip("0") if digits > 2 else text
        sign = "-" if round(number, digits) < 0 else ""
        if self.unit in _SIGNS_IN_FRONT:
            return f"{sign}{self.unit}{text}"
        return sign + text + {None: "", "%": "%"}.get(self.unit, f" {self.unit}")


def saying_for(table: pd.DataFrame, column: str) -> Saying:
    """The way to write a column's figures, in the unit that the table's `attrs` give it."""
    return Saying(table.attrs.get("units", {}).get(column))


def percent_of(part: float, whole: float) -> str:
    share = 100 * part / whole if whole else 0
    if 0.001 < abs(share) < 0.1:
        return f"{share:.2g}%"
    return f"{share:,.0f}%" if abs(share) >= 100 else f"{share:.1f}%".replace(".0%", "%")


def day_in_words(day: pd.Timestamp) -> str:
    return f"{day.day} {day.month_name()} {day.year}"


def chance_in_words(chance: float) -> str:
    return "p < 0.001" if chance < 0.001 else f"p = {chance:.{3 if chance < 0.1 else 2}f}"


def opening(text: str) -> str:
    """Start a sentence with a capital. A name such as net_sales stays as it is."""
    return text if "_" in text.partition(" ")[0] else text[:1].upper() + text[1:]

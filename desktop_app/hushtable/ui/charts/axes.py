"""Axes whose labels read as people write them, and never overlap."""

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics

from hushtable.sources.display import show_short

Ticks = list[tuple[float, list[float]]]

MAX_LABEL_PX = 170
# A unit of NumPy's, how many of it make a step, roughly that in days, and how its ticks read.
_DATE_STEPS = (
    *(("m", n, n / 1440, "%H:%M") for n in (1, 5, 15)),
    *(("h", n, n / 24, "%d %b %H:%M") for n in (1, 3, 6, 12)),
    *(("D", n, n, "%d %b") for n in (1, 2, 7, 14)),
    *(("M", n, 30.4 * n, "%b %Y") for n in (1, 2, 3, 6)),
    *(("Y", n, 365.2 * n, "%Y") for n in (1, 2, 5, 10, 20, 50, 100, 1000)),
)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setStyle(
            tickTextOffset=6, hideOverlappingLabels=False, textFillLimits=[(0, 1.0)], tickAlpha=255
        )

    def boundingRect(self) -> QRectF:
        """With a grid, pyqtgraph leaves no room for a label at the very end, such as the zero."""
        return QRectF(super().boundingRect()).adjusted(-20, -8, 20, 8)

    def room(self, pixels: float, label_px: int) -> int:
        """How many labels fit."""
        return max(2, int(pixels / (label_px if self.orientation == "bottom" else 46)))


class FigureAxis(_Axis):
    """`plain` numbers are years or ids. `whole` ones get no ticks between them."""

    def __init__(
        self, side: str, unit: str | None = None, plain: bool = False, whole: bool = False
    ) -> None:
        super().__init__(side)
        self._unit, self._plain, self._whole = unit, plain, whole or plain

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = sorted((low, high))
        rough = max((high - low) / self.room(pixels, 70), self._whole, 1e-12)
        scale = 10.0 ** math.floor(math.log10(rough))
        step = next(
            scale * n
            for n in (1, 2, 5, 10, 20)
            if scale * n >= 0.85 * rough and (scale * n >= 1 or not self._whole)
        )
        return [
            (step, [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)])
        ]

    def tickStrings(self, values: Sequence[float], _scale: float, _spacing: float) -> list[str]:
        largest = max(map(abs, values), default=0)
        return [
            f"{value:.0f}" if self._plain else show_short(value, self._unit, largest)
            for value in values
        ]


class DateAxis(_Axis):
    """Values are days from `origin`. Ticks are no closer than the `period_days` of the data."""

    def __init__(self, origin: np.datetime64, period_days: float) -> None:
        super().__init__("bottom")
        self._origin, self._period_days = origin.astype("datetime64[s]"), period_days
        self._form = "%Y"

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        rough = max((high - low) / self.room(pixels, 84), 0.9 * self._period_days)
        unit, count, days, self._form = next(
            (step for step in _DATE_STEPS if step[2] >= rough), _DATE_STEPS[-1]
        )
        kind = f"datetime64[{unit}]"
        first, last = (int(self._moment(value).astype(kind).astype(int)) for value in (low, high))
        # NumPy counts days from a Thursday and years from 1970.
        offset = 4 if (unit, count % 7) == ("D", 0) else -1970 if unit == "Y" else 0
        moments = np.arange(first - (first - offset) % count, last + 1, count).astype(kind)
        places = (moments.astype("datetime64[s]") - self._origin) / np.timedelta64(1, "D")
        return [(days, [place for place in places.tolist() if low <= place <= high])]

    def tickStrings(self, values: Sequence[float], _scale: float, _spacing: float) -> list[str]:
        moments: list[Any] = [self._moment(value).item() for value in values]
        forms = [
            self._form + " %Y" * (self._form == "%d %b" and not place)
            for place in range(len(values))
        ]
        return [
            m.strftime(form).lstrip("0" * form.startswith("%d")) if isinstance(m, dt.date) else ""
            for m, form in zip(moments, forms, strict=True)
        ]

    def _moment(self, days: float) -> np.datetime64:
        return np.datetime64(self._origin + np.timedelta64(round(days * 86_400), "s"))


class CategoryAxis(_Axis):
    """Labels are shortened to their share of the axis, and past that only every Nth is shown."""

    def __init__(self, side: str, names: Sequence[str], metrics: QFontMetrics) -> None:
        super().__init__(side)
        self._names, self._metrics, self._label_px = names, metrics, MAX_LABEL_PX
        self._widest = (
            min(MAX_LABEL_PX, max(map(metrics.horizontalAdvance, names[:500]), default=0)) + 2
        )
        if side == "left":
            self.setWidth(self._widest + 12)

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = sorted((low, high))
        each = max(pixels, 1) / max(high - low, 1e-9)
        across = self.orientation == "bottom"
        step = math.ceil(
            (min(self._widest, 48) + 8 if across else self._metrics.height() - 2) / each
        )
        self._label_px = int(each * step - 6) if across else self._widest
        return [
            (step, [place for place in range(0, len(self._names), step) if low <= place <= high])
        ]

    def tickStrings(self, values: Sequence[float], _scale: float, _spacing: float) -> list[str]:
        return [
            self._metrics.elidedText(
                self._names[round(value)], Qt.TextElideMode.ElideRight, self._label_px
            )
            for value in values
        ]

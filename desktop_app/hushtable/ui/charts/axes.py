"""Axes whose labels read as people write them, and never overlap."""

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics

from hushtable.charts.arranging import PERIOD_DAYS
from hushtable.charts.numbers import NumberFormat
from hushtable.charts.spec import Period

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
        """Widen the bounds, in which pyqtgraph leaves no room for a label at the very end."""
        return QRectF(super().boundingRect()).adjusted(-20, -8, 20, 8)

    def room(self, pixels: float, label_px: int) -> int:
        """How many labels fit."""
        return max(2, int(pixels / (label_px if self.orientation == "bottom" else 46)))


class FigureAxis(_Axis):
    """An axis of numbers, with round ticks.

    `plain` numbers are years or ids. `whole` ones get no ticks between them.

    A second axis shares the first one's plot, where each of its figures is `stretch` times as long.
    """

    def __init__(
        self,
        side: str,
        unit: str | None = None,
        numbers: NumberFormat | None = None,
        plain: bool = False,
        whole: bool = False,
        stretch: float = 1,
    ) -> None:
        super().__init__(side)
        self._unit, self._numbers = unit, numbers or NumberFormat()
        self._plain, self._whole, self._stretch = plain, whole or plain, stretch

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = sorted((low / self._stretch, high / self._stretch))
        step = self._step(high - low, self.room(pixels, 70))
        if self.orientation == "bottom":
            widest = max(len(self._written(end, step, max(-low, high))) for end in (low, high))
            step = self._step(high - low, self.room(pixels, max(70, 9 * widest + 10)))
        places = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(step * self._stretch, [n * step * self._stretch for n in places])]

    def tickStrings(self, values: Sequence[float], _scale: float, spacing: float) -> list[str]:
        figures = [value / self._stretch for value in values]
        largest = max(map(abs, figures), default=0)
        return [self._written(figure, spacing / self._stretch, largest) for figure in figures]

    def _step(self, span: float, labels: int) -> float:
        """A round distance between ticks, such that at least two fall within the span."""
        rough = max(span / labels, 1 if self._whole else 1e-300)
        scale = 10.0 ** math.floor(math.log10(rough))
        steps = [scale * n for n in (0.5, 1, 2, 5, 10) if scale * n >= 1 or not self._whole]
        steps = [step for step in steps if 2 * step <= span] or steps[:1]
        return next((step for step in steps if step >= 0.85 * rough), steps[-1])

    def _written(self, figure: float, step: float, largest: float) -> str:
        if self._plain:
            return f"{figure:.0f}"
        return self._numbers.tick(figure, self._unit, step, largest)


class DateAxis(_Axis):
    """An axis of days from `origin`, with ticks no closer than the `period` of the data."""

    def __init__(self, origin: np.datetime64, period: Period | None) -> None:
        super().__init__("bottom")
        self._origin, self._period = origin.astype("datetime64[s]"), period
        self._form = "%Y"

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        least = 0.9 * PERIOD_DAYS[self._period] if self._period else 0
        rough = max((high - low) / self.room(pixels, 72), least)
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
        return [
            self._written(moment, is_first=not place) if isinstance(moment, dt.date) else ""
            for place, moment in enumerate(moments)
        ]

    def _written(self, moment: dt.date, is_first: bool) -> str:
        if self._period == "quarter" and self._form == "%b %Y":
            return f"Q{(moment.month + 2) // 3} {moment.year}"
        form = "%d %b %Y" if self._form == "%d %b" and is_first else self._form
        text = moment.strftime(form)
        return text.removeprefix("0") if form.startswith("%d") else text

    def _moment(self, days: float) -> np.datetime64:
        return np.datetime64(self._origin + np.timedelta64(round(days * 86_400), "s"))


class CategoryAxis(_Axis):
    """An axis of names. They are shortened to fit, and past that only every Nth is shown."""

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

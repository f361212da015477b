"""A column summed up in a few bars."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from hushtable.charts.look import shade

SHARPNESS = 2


def outline_picture(counts: Sequence[int], width: int, height: int) -> QPixmap:
    picture = QPixmap(width * SHARPNESS, height * SHARPNESS)
    picture.setDevicePixelRatio(SHARPNESS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        step, most = width / max(len(counts), 4), max(counts, default=0) or 1
        for place, count in enumerate(counts):
            bar = max(height * count / most, 1 if count else 0)
            # A blue that shows in both themes.
            painter.fillRect(
                QRectF(place * step, height - bar, step * 0.8, bar),
                QColor(shade("sky blue", dark=True)),
            )
    return picture

"""Printing in strips of known height, such as a line of text, which are dealt out to A4 pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTextLayout, QTextOption

from hushtable.reports import document as parts

# In tenths of a point, since a font's size in pixels is a whole number.
DPI, MARGIN, WIDTH, HEIGHT = 720, 560, 4830, 7260
Paint = Callable[[QPainter], object]


@dataclass(frozen=True)
class Strip:
    """A slice of a page, painted from its own top left.

    One that `leads` stays on the page of the next. At the top of a page a gap is dropped, and a
    table's row comes under its `headings` again.
    """

    height: float
    paint: Paint | None = None
    leads: bool = False
    headings: "Strip | None" = None


def paged(strips: Sequence[Strip]) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used = 0.0
    for place, strip in enumerate(strips):
        end = next((n for n in range(place, len(strips)) if not strips[n].leads), place)
        starts_run = not place or not strips[place - 1].leads
        needed = height_of(strips[place : end + 1]) if starts_run else strip.height
        if pages[-1] and used + (needed if needed <= HEIGHT else strip.height) > HEIGHT:
            pages.append([strip.headings] if strip.headings else [])
            used = height_of(pages[-1])
        if strip.paint or pages[-1]:
            pages[-1].append(strip)
            used += strip.height
    return [page for page in pages if page]


def text_lines(
    text: str,
    size: float,
    colour: str = parts.INK,
    bold: bool = False,
    width: float = WIDTH,
    right: bool = False,
) -> list[Strip]:
    """Wrap plain text into a strip for each line."""
    layout = QTextLayout(" ".join(text.split()), font_of(size, bold))
    option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while text and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()

    def paint(number: int, painter: QPainter) -> None:
        painter.setPen(colour_of(colour))
        layout.lineAt(number).draw(painter, QPointF())

    return [Strip(size * 14, partial(paint, number)) for number in range(layout.lineCount())]


def font_of(size: float, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(round(size * 10))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # The brackets and signs that a font swaps in beside digits cannot be copied or searched for.
    font.setFeature(QFont.Tag("calt"), 0)
    return font


def leading(strips: Sequence[Strip]) -> list[Strip]:
    return [replace(strip, leads=True) for strip in strips]


def height_of(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def paint_at(painter: QPainter, left: float, top: float, strips: Sequence[Strip]) -> None:
    painter.save()
    painter.translate(left, top)
    for strip in strips:
        if strip.paint:
            strip.paint(painter)
        painter.translate(0, strip.height)
    painter.restore()


def rule(width: float, y: float, colour: str, weight: float, painter: QPainter) -> None:
    painter.setPen(QPen(colour_of(colour), weight, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QLineF(0, y, width, y))


def colour_of(code: str) -> QColor:
    return QColor(f"#{code}")

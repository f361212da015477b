"""A deck's slides, and what can be put on one. Lengths are in points."""

import datetime as dt
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from hushtable.reports import document as parts
from hushtable.reports.grid import Grid

WIDTH, HEIGHT, MARGIN = 960, 540, 48
ROW = 24
_COVER, _TITLED = 0, 5
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class Box:
    """A rectangle on a slide."""

    left: float
    top: float
    width: float
    height: float

    @property
    def sides(self) -> tuple[Any, ...]:
        return tuple(Pt(side) for side in (self.left, self.top, self.width, self.height))

    def cut(self, top: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left, self.top + top, self.width, self.height - top - bottom)


@dataclass(frozen=True)
class Line:
    """A paragraph of a slide's text, with its size and colour."""

    text: str
    size: float = 18
    colour: str = parts.INK
    bold: bool = False

    def height(self, width: float) -> float:
        """The height at this width: a little too much, since the reader's font is not known."""
        return (
            math.ceil(len(self.text) * self.size * 0.53 / width) * self.size * 1.2 + self.size / 2
        )


BODY = Box(MARGIN, 100, WIDTH - 2 * MARGIN, 400)


class Deck:
    """A PowerPoint file that slides are added to."""

    def __init__(self, title: str, subtitle: str) -> None:
        self._file = file = pptx.Presentation()
        about = file.core_properties
        about.title, about.author, about.last_modified_by, about.comments = title[:255], "", "", ""
        about.created = about.modified = dt.datetime.now(dt.UTC)
        stretch = Pt(WIDTH) / (file.slide_width or 1)
        file.slide_width, file.slide_height = Pt(WIDTH), Pt(HEIGHT)
        for shape in file.slide_master.placeholders:
            shape.left, shape.width = int(shape.left * stretch), int(shape.width * stretch)
        for layout in [each for n, each in enumerate(file.slide_layouts) if n not in (_COVER, _TITLED)]:  # fmt: skip
            file.slide_layouts.remove(layout)
        self._cover, self._titled = file.slide_layouts
        self.divider(title, subtitle)

    def divider(self, title: str, subtitle: str = "") -> None:
        slide = self._file.slides.add_slide(self._cover)
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = colour(parts.ACCENT)
        heading, under = slide.placeholders
        box = Box(72, 120, WIDTH - 144, 170)
        _fill(heading, box, [Line(title, 40 if len(title) < 90 else 26, "FFFFFF", True)])
        heading.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
        _fill(under, Box(72, 298, box.width, 120), [Line(subtitle, 18, "FFFFFF")])
        if not subtitle:
            under.element.getparent().remove(under.element)

    def slide(self, title: str, above: str = "") -> Any:
        """Add a slide with a title. `above` is the heading that it stands under."""
        slide = self._file.slides.add_slide(self._titled)
        size = 26 if len(title) <= 60 else 20 if len(title) <= 80 else 15
        _fill(slide.shapes.title, Box(MARGIN, 44, BODY.width, 48), [Line(title[:220], size, bold=True)])  # fmt: skip
        add_text(
            slide, Box(MARGIN, 26, BODY.width, 18), [Line(above[:120], 12, parts.ACCENT, True)]
        )
        number = Line(str(len(self._file.slides)), 10, parts.MUTED)
        add_text(slide, Box(WIDTH - MARGIN, HEIGHT - 28, 36, 16), [number])
        return slide

    def content(self) -> bytes:
        self._file.save(content := io.BytesIO())
        return content.getvalue()


def colour(code: str) -> Any:
    return RGBColor.from_string(code.lstrip("#").upper())  # type: ignore[no-untyped-call]


def height_of(lines: Sequence[Line], width: float) -> float:
    return sum(line.height(width) for line in lines if line.text)


def add_text(slide: Any, box: Box, lines: Sequence[Line], tinted: bool = False) -> None:
    if not (lines := [line for line in lines if line.text]):
        return
    shape = slide.shapes.add_textbox(*box.sides)
    _fill(shape, box, lines, 16 if tinted else 0)
    if tinted:
        shape.fill.solid()
        shape.fill.fore_color.rgb = colour(parts.TINT)


def add_table(
    slide: Any, box: Box, grid: Grid, lines: Sequence[Sequence[str]], total: bool
) -> None:
    """Put a table on a slide.

    `lines` follow the headings. If there is a `total`, it is the last.
    """
    shares = [width + 3 for width in grid.widths(parts.PRINTED_ROWS)]
    # A small table is set larger, to be read from the back of the room.
    scale = max(1, min(1.35, box.width / (9 * sum(shares)), box.height / ROW / (len(lines) + 1)))
    width = min(box.width, max(0.7 * BODY.width, 10 * scale * sum(shares)))
    size = Box(box.left, box.top, width, scale * ROW * (len(lines) + 1))
    table = slide.shapes.add_table(len(lines) + 1, len(shares), *size.sides).table
    table._tbl.tblPr[0].text, table.horz_banding = _NO_STYLE, False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Pt(width * share / sum(shares))
    for number, (row, texts) in enumerate(zip(table.rows, [grid.headings, *lines], strict=True)):
        strong = number == 0 or (total and number == len(lines))
        for cell, text, style in zip(row.cells, texts, grid.styles, strict=True):
            paragraph = cell.text_frame.paragraphs[0]
            _write(paragraph, Line(text or " ", int(12 * scale), bold=strong))
            paragraph.alignment = PP_ALIGN.RIGHT if style.is_figure else PP_ALIGN.LEFT
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            rule = f'<a:lnB {nsdecls("a")} w="9525"><a:solidFill><a:srgbClr val="{parts.LINE}"/></a:solidFill></a:lnB>'
            cell._tc.get_or_add_tcPr().append(parse_xml(rule))
            if number == 0:
                cell.fill.solid()
                cell.fill.fore_color.rgb = colour(parts.TINT)


def _fill(shape: Any, box: Box, lines: Sequence[Line], margin: int = 0) -> None:
    shape.left, shape.top, shape.width, shape.height = box.sides
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.TOP  # fmt: skip
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Pt(margin)
    for place, line in enumerate(lines):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        _write(paragraph, line)
        paragraph.alignment, paragraph.space_after = PP_ALIGN.LEFT, Pt(line.size / 2)


def _write(paragraph: Any, line: Line) -> None:
    run = paragraph.add_run()
    run.text, run.font.size, run.font.bold = line.text, Pt(line.size), line.bold
    run.font.color.rgb = colour(line.colour)

"""A report as a PDF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter

from hushtable.reports import document as parts
from hushtable.reports.document import PRINTED_ROWS, Document, Draw, Section
from hushtable.reports.grid import Grid
from hushtable.ui.report.strips import (
    DPI,
    HEIGHT,
    MARGIN,
    WIDTH,
    Strip,
    colour_of,
    font_of,
    height_of,
    leading,
    paged,
    paint_at,
    rule,
    text_lines,
)

PAGE_CHARS = 102
KEPT_WHOLE_ROWS = 16
PAD = 50


def write(document: Document, draw: Draw) -> bytes:
    pages = paged(list(_strips(document, draw)))
    if document.method:
        pages += paged(list(_method(document)))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(DPI)
    writer.setTitle(document.title)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            foot = f"{document.title[:80]}  ·  {number} of {len(pages)}"
            paint_at(painter, MARGIN, MARGIN, page)
            paint_at(
                painter, MARGIN, MARGIN + HEIGHT + 200, text_lines(foot, 8, parts.MUTED, right=True)
            )
    return bytes(buffer.data().data())


def _strips(document: Document, draw: Draw) -> Iterator[Strip]:
    yield from text_lines(document.title, 24, bold=True)
    yield from (Strip(30), *text_lines(document.subtitle, 10, parts.MUTED), Strip(90))
    yield Strip(120, partial(rule, WIDTH, 0, parts.ACCENT, 16))
    for block in document.blocks:
        match block:
            case parts.Heading(text):
                yield from leading([Strip(220), *text_lines(text, 15, parts.ACCENT, bold=True)])
            case parts.Text(paragraphs):
                for paragraph in paragraphs:
                    yield from (Strip(70), *text_lines(paragraph, 10))
            case parts.KeyFigures(figures):
                yield from (Strip(130, leads=True), _tiles(figures))
            case Section():
                yield from _section(block, draw)


def _method(document: Document) -> Iterator[Strip]:
    yield from text_lines(parts.METHOD, 15, parts.ACCENT, bold=True)
    for heading, lines in document.method:
        yield from leading([Strip(130), *text_lines(heading, 10, bold=True)])
        for line in lines:
            yield from (Strip(35, leads=True), *text_lines(line, 8.5))


def _section(section: Section, draw: Draw) -> Iterator[Strip]:
    top = [Strip(190), *text_lines(section.title, 11.5, bold=True), Strip(40), *_cautions(section)]
    top += text_lines(section.figure, 18 if len(section.figure) < 40 else 12, bold=True)
    top += (strip for line in section.finding.splitlines() for strip in text_lines(line, 10))
    yield from leading(top) if section.chart or section.grid else [*leading(top[:-1]), top[-1]]
    if section.chart and not (image := QImage.fromData(draw(section.chart))).isNull():
        area = QRectF(0, 0, WIDTH, WIDTH * image.height() / image.width())
        yield from leading(text_lines(section.caption, 8.5, parts.MUTED))
        yield Strip(area.height(), lambda painter: painter.drawImage(area, image))
    elif section.chart:
        yield from text_lines(parts.NOT_DRAWN, 9, parts.WARNING)
    if grid := section.grid:
        for part in grid.side_by_side(PRINTED_ROWS, PAGE_CHARS):
            yield from (Strip(90, leads=True), *_table(part))
    for note in filter(None, (grid.extent(PRINTED_ROWS) if grid else "", *section.notes)):
        yield from (Strip(40), *text_lines(note, 8, parts.MUTED))


def _tiles(figures: Sequence[Section]) -> Strip:
    gap, inset = 90, 110
    width = (WIDTH + gap) / max(2, len(figures)) - gap
    room = width - 2 * inset
    widest = max(QFontMetricsF(font_of(19, True)).horizontalAdvance(key.figure) for key in figures)
    size = min(19, 19 * (room - 20) / widest)
    tiles = [
        [
            *text_lines(key.figure, size, parts.ACCENT, True, room),
            *text_lines(key.title, 8.5, width=room),
            *_cautions(key, 7.5, room),
            *(
                strip
                for note in key.notes
                for strip in text_lines(note, 7, parts.MUTED, width=room)
            ),
        ]
        for key in figures
    ]
    height = max(map(height_of, tiles)) + 2 * inset

    def paint(painter: QPainter) -> None:
        for place, tile in enumerate(tiles):
            painter.fillRect(QRectF(place * (width + gap), 0, width, height), colour_of(parts.TINT))
            paint_at(painter, place * (width + gap) + inset, inset, tile)

    return Strip(height, paint)


def _table(grid: Grid) -> Iterator[Strip]:
    shares = [width + 3 for width in grid.widths(PRINTED_ROWS)]
    whole = WIDTH * min(1, max(0.6, 1.3 * sum(shares) / PAGE_CHARS))
    widths = [whole * share / sum(shares) for share in shares]

    def line(texts: Sequence[str], bold: bool = False, tinted: bool = False) -> Strip:
        cells = [
            text_lines(text, 8.5, parts.INK, bold, width - 2 * PAD, style.is_figure)
            for text, width, style in zip(texts, widths, grid.styles, strict=True)
        ]
        height = max(120, *map(height_of, cells)) + 50

        def paint(painter: QPainter) -> None:
            if tinted:
                painter.fillRect(QRectF(0, 0, whole, height), colour_of(parts.TINT))
            for place, cell in enumerate(cells):
                paint_at(painter, sum(widths[:place]) + PAD, 30, cell)
            rule(whole, height, parts.LINE, 5, painter)

        return Strip(height, paint)

    headings = line(grid.headings, bold=True, tinted=True)
    rows = [line(texts) for texts in grid.texts(PRINTED_ROWS)]
    if totals := grid.total_texts(PRINTED_ROWS):
        rows.append(line(totals, bold=True))
    yield replace(headings, leads=bool(rows))
    for left, row in zip(range(len(rows) - 1, -1, -1), rows, strict=True):
        stays = len(rows) <= KEPT_WHOLE_ROWS or left < 3 or len(rows) - left < 3
        yield replace(row, headings=headings, leads=stays and left > 0)


def _cautions(section: Section, size: float = 9, width: float = WIDTH) -> list[Strip]:
    lines = (text_lines(text, size, parts.WARNING, width=width) for text in section.cautions)
    return [strip for line in lines for strip in (*line, Strip(30))]

"""A PowerPoint deck: a slide for each result, with charts and tables that can be edited there."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pptx.util import Pt

from hushtable.reports import document as parts
from hushtable.reports.document import Document, Draw, Section
from hushtable.reports.formats.slide import (
    BODY,
    ROW,
    Box,
    Deck,
    Line,
    add_table,
    add_text,
    height_of,
)
from hushtable.reports.formats.slide_charts import add_chart, can_draw
from hushtable.reports.grid import Grid
from hushtable.reports.plots import plot_of

SLIDE_ROWS = 36
SLIDE_CHARS = 112
BESIDE_CHARS = 44
CELL_CHARS = 30
GAP, ASIDE = 20, 260


def write(document: Document, draw: Draw) -> bytes:
    deck, heading = Deck(document.title, document.subtitle), ""
    blocks, opening = list(document.blocks), list[Line]()
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        match block:
            case parts.Heading(heading):
                # It stands above the title of each slide that follows, if any does.
                if after is None or isinstance(after, parts.Heading):
                    deck.divider(heading)
            case parts.Text(paragraphs):
                opening = [Line(text, 20) for text in paragraphs]
                is_short = height_of(opening, BODY.width) <= BODY.height / 2
                if not (is_short and isinstance(after, parts.KeyFigures)):
                    _add_lines(deck, heading or "Summary", opening)
                    opening = []
            case parts.KeyFigures(figures):
                slide = deck.slide("Summary" if opening else "Key figures", heading)
                _add_key_figures(slide, opening, figures)
                opening = []
            case Section():
                _add_section(deck, block, heading, draw)
    method = (
        line
        for name, lines in document.method
        for line in (Line(name, 13, parts.ACCENT, True), *(Line(text, 11) for text in lines))
    )
    _add_lines(deck, parts.METHOD, list(method))
    return deck.content()


def _add_lines(deck: Deck, title: str, lines: Sequence[Line], above: str = "") -> None:
    """Over as many slides as they take."""
    pages: list[list[Line]] = []
    for line in lines:
        for text in textwrap.wrap(line.text, int(300_000 / line.size**2)):
            # A heading needs room for a line under it.
            needed = [replace(line, text=text)] * (3 if line.bold else 1)
            if not pages or height_of([*pages[-1], *needed], BODY.width) > BODY.height:
                pages.append([])
            pages[-1].append(needed[0])
    for page in pages:
        add_text(deck.slide(title, above), BODY, page)


def _add_key_figures(slide: Any, opening: Sequence[Line], figures: Sequence[Section]) -> None:
    above = height_of(opening, BODY.width)
    add_text(slide, BODY.cut(bottom=BODY.height - above), opening)
    room = BODY.cut(top=above)
    width = (BODY.width + GAP) / max(2, len(figures)) - GAP
    size = min(40, (width - 32) / (0.7 * max(len(key.figure) for key in figures)))
    tiles = [
        [Line(key.figure, size, parts.ACCENT, True), Line(key.title, 16), *_cautions(key), *_notes(key.notes)]
        for key in figures
    ]  # fmt: skip
    height = min(room.height, 32 + max(height_of(lines, width - 32) for lines in tiles))
    for place, lines in enumerate(tiles):
        top = room.top + (room.height - height) / 4
        add_text(slide, Box(BODY.left + place * (width + GAP), top, width, height), lines, True)


def _add_section(deck: Deck, section: Section, heading: str, draw: Draw) -> None:
    grid, chart = section.grid, section.chart
    findings = (Line(text, 16) for text in section.finding.splitlines())
    lead = [*_cautions(section), Line(section.figure, 30, parts.ACCENT, True), *findings]
    notes = _notes(section.notes)
    aside: list[Line] = []
    if chart and section.finding and height_of(lead, ASIDE) <= BODY.height - 60:
        aside, lead = [*lead, Line(section.caption, 13, parts.MUTED)], []
    if not (grid or chart) or height_of([*lead, *notes], BODY.width) > BODY.height / 3:
        _add_lines(deck, section.title, [*lead, *notes], heading)
        lead, notes = _cautions(section)[:1], []

    def framed(first: Sequence[Line], last: Sequence[Line]) -> tuple[Any, Box]:
        slide = deck.slide(section.title, heading)
        above, below = height_of(first, BODY.width), height_of(last, BODY.width)
        add_text(slide, BODY.cut(bottom=BODY.height - above), first)
        add_text(slide, BODY.cut(top=BODY.height - below + 6, bottom=-6), last)
        return slide, BODY.cut(above + 8 if above else 0, below)

    if chart:
        plot = plot_of(chart)
        plot = plot if plot and can_draw(plot) else None
        own_notes = _notes(parts.chart_notes(section)) if plot else []
        slide, room = framed(
            [*lead, Line("" if aside else section.caption, 13, parts.MUTED)], [*own_notes, *notes]
        )
        if aside:
            add_text(slide, replace(room, width=ASIDE), aside)
            room = replace(room, left=room.left + ASIDE + GAP, width=room.width - ASIDE - GAP)
        elif grid and _fits_beside(grid, room):
            table = replace(room, left=room.left + 0.62 * room.width, width=0.38 * room.width)
            add_table(slide, table, grid, _lines(grid), bool(grid.totals))
            room, grid = replace(room, width=0.62 * room.width - GAP), None
        if plot:
            add_chart(slide, room, plot)
        else:
            _add_picture(slide, room, draw(chart))
        lead = _cautions(section)
    if grid:
        last = [*_notes([grid.extent(SLIDE_ROWS)]), *notes]
        count = int((BODY.height - height_of([*lead, *last], BODY.width) - 8) // ROW) - 1
        for part in grid.side_by_side(SLIDE_ROWS, SLIDE_CHARS):
            for lines, is_last in _pages(_lines(part), max(2, count)):
                add_table(*framed(lead, last), part, lines, is_last and bool(part.totals))


def _fits_beside(grid: Grid, room: Box) -> bool:
    is_narrow = len(grid.side_by_side(SLIDE_ROWS, BESIDE_CHARS)) == 1
    return is_narrow and (grid.count + 1 + bool(grid.totals)) * ROW <= room.height


def _lines(grid: Grid) -> list[list[str]]:
    """A row of a slide has no room to wrap, unless its table has few columns."""
    most = max(CELL_CHARS, SLIDE_CHARS // len(grid.styles))
    lines = grid.lines(SLIDE_ROWS)
    return [
        [text if len(text) <= most else f"{text[: most - 1]}…" for text in line] for line in lines
    ]


def _pages(lines: list[list[str]], most: int) -> Iterator[tuple[list[list[str]], bool]]:
    """Of about one length, so that the last is not a lone row."""
    count = -(-len(lines) // -(-len(lines) // most)) if lines else 1
    for start in range(0, max(1, len(lines)), count):
        yield lines[start : start + count], start + count >= len(lines)


def _add_picture(slide: Any, room: Box, picture: bytes) -> None:
    if not picture:
        add_text(slide, room, [Line(parts.NOT_DRAWN, 14, parts.WARNING)])
        return
    shape = slide.shapes.add_picture(io.BytesIO(picture), Pt(room.left), Pt(room.top))
    scale = min(Pt(room.width) / shape.width, Pt(room.height) / shape.height)
    shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
    shape.left += (Pt(room.width) - shape.width) // 2


def _cautions(section: Section) -> list[Line]:
    return [Line(text, 13, parts.WARNING) for text in section.cautions]


def _notes(texts: Sequence[str]) -> list[Line]:
    return [Line(text, 10, parts.MUTED) for text in texts]

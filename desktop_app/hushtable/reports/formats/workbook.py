"""An Excel workbook: a front sheet with the words and key figures, then a sheet for each result."""

import io
import math
import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

from xlsxwriter.utility import quote_sheetname

from hushtable.reports import document as parts
from hushtable.reports.document import Document, Draw, Section
from hushtable.reports.formats.sheet_charts import Place, native_chart
from hushtable.reports.formats.sheets import Book, widths_of
from hushtable.reports.grid import Grid
from hushtable.reports.plots import Plot, plot_of
from hushtable.reports.tables import chart_grid

FRONT, CHART_DATA = "Report", "Chart data"
MAX_NAME_CHARS = 31
MAX_CHART_ROWS = 50_000
SCREEN_ROWS, SCREEN_CHARS, PRINTED_CHARS = 25, 70, 170
TEXT_CHARS, FIGURE_CHARS, METHOD_CHARS = 72, 22, 100
CHART_PX = {"width": 640, "height": 380}


def write(document: Document, draw: Draw, check_stop: Callable[[], object]) -> bytes:
    """The document as an Excel file.

    It may have a million rows, so `check_stop` is called as it goes, and may raise.
    """
    return _Writer(draw, check_stop).content(document)


def sheet_name(title: str, taken: Collection[str]) -> str:
    """A name for a result's sheet, from its title.

    Excel allows 31 characters, not all marks, and no two names that differ only in case.
    """
    words = " ".join(re.sub(r"[\[\]:*?/\\\U00010000-\U0010ffff]", " ", title).split())
    used = {name.casefold() for name in (*taken, "History")}
    for number in range(1, len(used) + 2):
        ending = f" ({number})" if number > 1 else ""
        start = words[: MAX_NAME_CHARS - len(ending)]
        if start != words and " " in start and words[len(start)] != " ":
            start = start.rpartition(" ")[0]
        if (name := (start.strip("' ,") or "Result") + ending).casefold() not in used:
            break
    return name


class _Writer:
    def __init__(self, draw: Draw, check_stop: Callable[[], object]) -> None:
        self._content, self._draw = io.BytesIO(), draw
        self._book = Book(self._content, check_stop)
        self._names = [FRONT, CHART_DATA, parts.METHOD]
        self._apart: list[tuple[int, str, Grid]] = []
        self._apart_row = 0

    def content(self, document: Document) -> bytes:
        self._book.file.set_properties({"title": document.title})
        front = self._sheet(FRONT, document.title, document.subtitle)
        front.set_column(0, 0, TEXT_CHARS)
        front.set_column(1, 1, FIGURE_CHARS)
        front.set_portrait()
        row = 3
        for block in document.blocks:
            row = self._on_front(front, row, block, document.subtitle)
        if self._apart:
            sheet = self._sheet(CHART_DATA, "", "")
            sheet.set_column(0, max(len(grid.styles) for *_, grid in self._apart), 20)
            for top, title, grid in self._apart:
                sheet.write_string(top - 1, 0, title, self._book.look("heading"))
                self._book.write_grid(sheet, top, grid)
        if document.method:
            sheet, row = self._sheet(parts.METHOD, parts.METHOD, document.subtitle), 2
            sheet.set_column(0, 0, METHOD_CHARS)
            for heading, lines in document.method:
                sheet.write_string(row + 1, 0, heading, self._book.look("heading"))
                row = self._lines(sheet, row + 2, lines, "text", 1, METHOD_CHARS)
        self._book.file.close()
        return self._content.getvalue()

    def _sheet(self, name: str, title: str, subtitle: str) -> Any:
        sheet = self._book.file.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_paper(9)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&R&8&A, page &P")
        if title:
            sheet.set_row(0, 30)
            sheet.write_string(0, 0, title, self._book.look("title"))
            sheet.write_string(1, 0, subtitle, self._book.look("muted"))
        return sheet

    def _lines(
        self, sheet: Any, row: int, lines: Iterable[str], look: str, columns: int, chars: float
    ) -> int:
        """Each across so many `columns`, which are `chars` wide together. Gives the next free row."""
        for line in filter(None, lines):
            if columns > 1:
                sheet.merge_range(row, 0, row, columns - 1, "", self._book.look(look))
            sheet.write_string(row, 0, line, self._book.look(look))
            # Excel does not fit a row's height to merged cells.
            sheet.set_row(row, min(409, 15 * math.ceil(len(line) * 1.05 / chars) + 2))
            row += 1
        return row

    def _on_front(self, front: Any, row: int, block: parts.Block, subtitle: str) -> int:
        book, chars = self._book, TEXT_CHARS + FIGURE_CHARS
        match block:
            case parts.Heading(text):
                front.write_string(row + 1, 0, text, book.look("heading"))
                return row + 2
            case parts.Text(paragraphs):
                return self._lines(front, row, paragraphs, "text", 2, chars) + 1
            case parts.KeyFigures(figures):
                for key in figures:
                    front.write_string(row, 0, key.title, book.look("cell"))
                    self._figure(front, row, 1, key)
                    row = self._lines(front, row + 1, key.cautions, "caution", 2, chars)
                    row = self._lines(front, row, key.notes, "note", 2, chars)
                return row
        self._names.append(name := sheet_name(block.title, self._names))
        link = f"internal:{quote_sheetname(name)}!A1"
        front.write_url(row, 0, link, book.look("link"), block.title[:255])
        self._result(self._sheet(name, block.title, subtitle), block)
        return row + 1

    def _figure(self, sheet: Any, row: int, column: int, section: Section) -> None:
        value, style = section.number or (section.figure, None)
        look = self._book.look("figure", style.excel if style else "General", "" if column else "left")  # fmt: skip
        sheet.set_row(row, 22)
        self._book.write(sheet, row, column, value, look)

    def _result(self, sheet: Any, section: Section) -> None:
        chart, plot = section.chart, section.chart and plot_of(section.chart)
        grid = section.grid
        if chart and not grid and chart.data.num_rows <= MAX_CHART_ROWS:
            grid = plot.grid if plot else chart_grid(chart)
        widths = widths_of(grid) if grid else [FIGURE_CHARS]
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width)
        is_long = grid is not None and grid.count > SCREEN_ROWS
        # With a short table all is printed on one page, which then cannot end inside the chart.
        sheet.fit_to_pages(math.ceil(sum(widths) / PRINTED_CHARS), 0 if is_long else 1)
        # What is said of it runs on over the chart, or else to a readable width.
        more = max(0, math.ceil((100 - sum(widths)) / 9))
        across = (len(widths) + more, sum(widths) + 9 * more)
        row = self._lines(sheet, 2, section.cautions, "caution", *across)
        if section.figure:
            self._figure(sheet, row, 0, section)
            row += 1
        row = self._lines(sheet, row, section.finding.splitlines(), "text", *across)
        extent = grid.extent(grid.count) if grid else ""
        notes = [extent, *(parts.chart_notes(section) if plot else ()), *section.notes]
        top = self._lines(sheet, row, notes, "note", *across) + 1
        if grid:
            self._book.write_grid(sheet, top, grid)
            sheet.autofilter(top, 0, top + grid.rows.num_rows, len(widths) - 1)
            sheet.repeat_rows(top)
            if is_long:
                sheet.freeze_panes(top + 1, 0)
        # It keeps its size and place when the reader filters the rows beside it.
        anchor = {"object_position": 3, "description": section.caption or section.title}
        corner = (top + 1 if is_long else top, len(widths) + 1)
        if grid and not is_long and sum(widths) > SCREEN_CHARS:
            corner = (top + grid.count + 3, 0)
        if plot:
            cells = self._place_of(plot, section, sheet.name, top, grid)
            drawn = native_chart(self._book.file, plot, cells, section.caption)
            drawn.set_size(CHART_PX)
            sheet.insert_chart(*corner, drawn, anchor)
        elif chart and (picture := self._draw(chart)):
            image = {"image_data": io.BytesIO(picture), "x_scale": 0.48, "y_scale": 0.48}
            sheet.insert_image(*corner, "chart.png", anchor | image)
        elif chart:
            sheet.write_string(*corner, parts.NOT_DRAWN, self._book.look("muted"))

    def _place_of(
        self, plot: Plot, section: Section, sheet: str, top: int, grid: Grid | None
    ) -> Place:
        """The table beside it, if that holds what it draws. Or else rows on a sheet for such data."""
        if grid and grid.rows.num_rows == plot.grid.rows.num_rows:
            own = [cells.to_pylist() for cells in grid.rows.columns]
            wanted = [cells.to_pylist() for cells in plot.grid.rows.columns]
            if all(cells in own for cells in wanted):
                return Place(sheet, top, [own.index(cells) for cells in wanted])
        top = self._apart_row + 1
        self._apart.append((top, section.title, plot.grid))
        self._apart_row = top + plot.grid.rows.num_rows + 3
        return Place(CHART_DATA, top, list(range(len(plot.grid.styles))))

"""Write a report's tables into worksheets, in the report's look."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from xlsxwriter.utility import xl_range

from hushtable.reports import document as parts
from hushtable.reports.formats.excel import new_workbook, write_cell
from hushtable.reports.grid import Grid, Style, clean

MEASURED_ROWS = 200
MAX_WIDTH = 60
_HEADINGS = {"bold": True, "font_color": "#FFFFFF", "bg_color": f"#{parts.ACCENT}"}
_LOOKS: dict[str, dict[str, Any]] = {
    "": {},
    "title": {"bold": True, "font_size": 18},
    "heading": {"bold": True, "font_size": 13, "font_color": f"#{parts.ACCENT}"},
    "text": {"text_wrap": True, "valign": "top"},
    "muted": {"font_color": f"#{parts.MUTED}"},
    "note": {"font_color": f"#{parts.MUTED}", "font_size": 9, "text_wrap": True, "valign": "top"},
    "caution": {"font_color": f"#{parts.WARNING}", "text_wrap": True, "valign": "top"},
    "link": {"font_color": f"#{parts.ACCENT}", "underline": 1},
    "figure": {"bold": True, "font_size": 14, "align": "right"},
    "column": _HEADINGS,
    # Clear of the filter's arrow.
    "figures": _HEADINGS | {"align": "right", "indent": 2},
    "cell": {"bottom": 1, "bottom_color": f"#{parts.LINE}"},
    "total": {"bold": True, "top": 1},
}


class Book:
    """A report's workbook, with the looks that its cells can have."""

    def __init__(self, content: object, check_stop: Callable[[], object] = lambda: None) -> None:
        self.file = new_workbook(content)
        self.look, self._check_stop = cache(self._look), check_stop

    def _look(self, name: str, number_format: str = "General", align: str = "") -> Any:
        own = {"font_color": f"#{parts.INK}", "num_format": number_format}
        return self.file.add_format(own | _LOOKS[name] | ({"align": align} if align else {}))

    def write(self, sheet: Any, row: int, column: int, value: object, look: Any) -> None:
        write_cell(sheet, row, column, clean(value) if isinstance(value, str) else value, look)

    def write_grid(self, sheet: Any, top: int, grid: Grid) -> None:
        """Write a table with its headings in the row `top`, and its totals under it."""
        for place, (style, cells) in enumerate(zip(grid.styles, grid.rows.columns, strict=True)):
            side = "right" if style.is_figure else "left"
            sheet.write_string(
                top, place, style.heading, self.look("figures" if style.is_figure else "column")
            )
            look = self.look("cell", style.excel, side)
            for row, value in enumerate(cells.to_pylist(), top + 1):
                self._check_stop()
                self.write(sheet, row, place, value, look)
            if grid.totals:
                self._write_total(sheet, top, place, grid, style)

    def _write_total(self, sheet: Any, top: int, place: int, grid: Grid, style: Style) -> None:
        last, total = top + grid.rows.num_rows, grid.totals[place]
        look = self.look("total", style.excel)
        if grid.are_sums and isinstance(total, int | float) and math.isfinite(total):
            # It adds up only the rows that the reader's own filter leaves.
            formula = f"=SUBTOTAL(109,{xl_range(top + 1, place, last, place)})"
            sheet.write_formula(last + 1, place, formula, look, total)
        else:
            self.write(
                sheet, last + 1, place, "Total" if not place and total is None else total, look
            )


def widths_of(grid: Grid) -> list[int]:
    """Each column's width in characters, with room for the filter's arrow and later figures."""
    return [
        min(MAX_WIDTH, max(width + 4, len(heading) + 5))
        for width, heading in zip(grid.widths(MEASURED_ROWS, MAX_WIDTH), grid.headings, strict=True)
    ]

"""PowerPoint's own charts, each with a small workbook of its figures."""

import io
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_LINE
from pptx.util import Pt

from hushtable.reports import document as parts
from hushtable.reports.formats.sheets import Book
from hushtable.reports.formats.slide import Box, colour
from hushtable.reports.grid import clean
from hushtable.reports.plots import MARKED_POINTS, Plot, Trace

MAX_LABEL_CHARS = 60


class _Figures(CategoryChartData):
    """A chart's data, whose labels stay text.

    python-pptx would write a label that starts with = into the workbook as a formula.
    """

    def __init__(self, plot: Plot) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        figures = [cells.to_pylist() for cells in plot.grid.rows.columns[1:]]
        self._rows = [plot.grid.headings, *zip(plot.categories, *figures, strict=True)]
        self.categories = [name[:MAX_LABEL_CHARS] for name in plot.categories]
        for name, own in zip(plot.grid.headings[1:], figures, strict=True):
            self.add_series(name, own)  # type: ignore[no-untyped-call]

    @property
    def xlsx_blob(self) -> bytes:
        book = Book(content := io.BytesIO())
        sheet = book.file.add_worksheet()
        for row, cells in enumerate(self._rows):
            for column, cell in enumerate(cells):
                book.write(sheet, row, column, cell, None)
        book.file.close()
        return content.getvalue()


def can_draw(plot: Plot) -> bool:
    """Whether PowerPoint can be given this chart as one of its own.

    python-pptx has one kind of mark in a chart, and areas that hide one another.
    """
    hides = plot.kind == "area" and len(plot.traces) > 1 and not plot.stacked
    return not (plot.is_mixed or hides or plot.kind == "scatter")


def add_chart(slide: Any, box: Box, plot: Plot) -> None:
    chart = slide.shapes.add_chart(_type_of(plot), *box.sides, _Figures(plot)).chart
    chart.font.size, chart.font.color.rgb = Pt(12), colour(parts.MUTED)
    chart.has_title, chart.has_legend = False, plot.has_legend
    if plot.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    drawn = chart.plots[0]
    for series, trace in zip(drawn.series, plot.traces, strict=True):
        _dress(series, trace, plot)
    if plot.kind == "pie":
        return
    drawn.vary_by_categories = False
    if plot.kind == "bar":
        drawn.gap_width = 4 if plot.touching else 50
    along, up = chart.category_axis, chart.value_axis
    along.reverse_order, along.tick_label_position = plot.sideways, XL_TICK_LABEL_POSITION.LOW
    along.format.line.color.rgb = up.major_gridlines.format.line.color.rgb = colour(parts.LINE)
    up.format.line.fill.background()
    up.tick_labels.number_format, up.tick_labels.number_format_is_linked = plot.axis_formats[0], False  # fmt: skip
    if plot.sideways:
        up.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    if plot.stands_on_zero:
        up.minimum_scale = 0
    for axis, title in ((along, plot.looks.x_title), (up, plot.looks.y_title)):
        axis.major_tick_mark = XL_TICK_MARK.NONE
        if title:
            run = axis.axis_title.text_frame.paragraphs[0].add_run()
            run.text, run.font.size, run.font.bold = clean(title), Pt(12), False


def _type_of(plot: Plot) -> XL_CHART_TYPE:
    if plot.kind == "bar":
        way = "BAR" if plot.sideways else "COLUMN"
        return XL_CHART_TYPE[f"{way}_{'STACKED' if plot.stacked else 'CLUSTERED'}"]
    if plot.kind == "area":
        return XL_CHART_TYPE.AREA_STACKED if plot.stacked else XL_CHART_TYPE.AREA
    return XL_CHART_TYPE.PIE if plot.kind == "pie" else XL_CHART_TYPE.LINE_MARKERS


def _dress(series: Any, trace: Trace, plot: Plot) -> None:
    if trace.kind == "line":
        line, marker = series.format.line, series.marker
        series.smooth, line.color.rgb = False, colour(trace.colour)
        line.width = Pt(1 if trace.is_guide else 2.25)
        line.dash_style = MSO_LINE.DASH if trace.is_guide else MSO_LINE.SOLID
        marked = len(plot.categories) <= MARKED_POINTS and not trace.is_guide
        marker.style, marker.size = XL_MARKER_STYLE.CIRCLE if marked else XL_MARKER_STYLE.NONE, 6
        marker.format.line.color.rgb = colour(trace.colour)
        _paint(marker, trace.colour)
    else:
        _paint(series, trace.colour)
        for place, own in trace.points.items():
            _paint(series.points[place], own)
    if trace.kind == "bar":
        series.invert_if_negative = False
    if plot.looks.labels and not trace.is_guide:
        labels, is_pie = series.data_labels, trace.kind == "pie"
        labels.show_value, labels.show_percentage = not is_pie, is_pie
        labels.number_format = "0%" if is_pie else trace.number_format
        labels.font.size, labels.font.color.rgb = Pt(12), colour(parts.INK)
        if not plot.stacked and trace.kind != "area":
            is_line = trace.kind == "line"
            labels.position = XL_LABEL_POSITION.ABOVE if is_line else XL_LABEL_POSITION.OUTSIDE_END


def _paint(part: Any, code: str) -> None:
    part.format.fill.solid()
    part.format.fill.fore_color.rgb = colour(code)

"""Excel's own charts, drawn from cells of the workbook."""

from dataclasses import dataclass
from typing import Any

from hushtable.reports import document as parts
from hushtable.reports.grid import clean
from hushtable.reports.plots import MARKED_POINTS, Plot, Trace

_FONT = {"color": f"#{parts.MUTED}", "size": 9, "bold": False}
_RULE = {"color": f"#{parts.LINE}"}


@dataclass(frozen=True)
class Place:
    """Where a plot's cells are: the row of their headings, and the column of each of its own."""

    sheet: str
    top: int
    columns: list[int]


def native_chart(workbook: Any, plot: Plot, place: Place, title: str) -> Any:
    charts: dict[str, Any] = {}
    for number, trace in enumerate(plot.traces, 1):
        if trace.kind not in charts:
            kind = "column" if trace.kind == "bar" and not plot.sideways else trace.kind
            stacking = {"subtype": "stacked"} if plot.stacked and not charts else {}
            charts[trace.kind] = workbook.add_chart({"type": kind} | stacking)
        charts[trace.kind].add_series(_cells(plot, place, number) | _look(plot, trace))
    chart, *others = charts.values()
    for other in others:
        chart.combine(other)
        other.set_y2_axis(_figures_axis(plot.looks.line_title, plot.axis_formats[1], lined=False))
    along = _titled(plot.looks.x_title) | {"line": _RULE, "label_position": "low"}
    if plot.kind != "scatter":
        along |= {"text_axis": True, "num_format": plot.grid.styles[0].excel}
    up = _figures_axis(plot.looks.y_title, plot.axis_formats[0], lined=True)
    if plot.stands_on_zero:
        up["min"] = 0
    if plot.sideways:
        chart.set_x_axis(up | {"label_position": "high"})
        chart.set_y_axis(along | {"reverse": True})
    elif plot.kind != "pie":
        chart.set_x_axis(along)
        chart.set_y_axis(up)
    name = {"name": _inert(title), "name_font": _FONT | {"size": 11}}
    chart.set_title(name if title else {"none": True})
    chart.set_legend({"position": "bottom", "font": _FONT} if plot.has_legend else {"none": True})
    chart.set_chartarea({"border": _RULE})
    return chart


def _cells(plot: Plot, place: Place, number: int) -> dict[str, Any]:
    first, last = place.top + 1, place.top + plot.grid.rows.num_rows
    labels, own = place.columns[0], place.columns[number]
    return {
        "name": [place.sheet, place.top, own],
        "categories": [place.sheet, first, labels, last, labels],
        "values": [place.sheet, first, own, last, own],
        # Or an empty cell would be stored in the chart as a zero, and a preview would draw that.
        "values_data": plot.grid.rows.column(number).to_pylist(),
    }


def _look(plot: Plot, trace: Trace) -> dict[str, Any]:
    fill = {"color": trace.colour}
    dot = {"type": "circle", "size": 5, "fill": fill, "border": fill}
    if trace.is_guide:
        return {"line": fill | {"width": 1, "dash_type": "dash"}, "marker": {"type": "none"}}
    look: dict[str, Any] = {"fill": fill, "y2_axis": trace.on_second_axis}
    if trace.kind == "line":
        few = len(plot.categories) <= MARKED_POINTS
        look |= {"line": fill | {"width": 2}, "marker": dot if few else {"type": "none"}}
    elif trace.kind == "scatter":
        look |= {"marker": dot} | ({"trendline": {"type": "linear"}} if plot.trend else {})
    elif trace.kind == "area":
        look["fill"] = fill | {"transparency": 0 if plot.stacked else 45}
    else:
        colours = (trace.points.get(place) for place in range(len(plot.categories)))
        look["points"] = [colour and {"fill": {"color": colour}} for colour in colours]
    if trace.kind == "bar":
        look["gap"] = 4 if plot.touching else 50
    if plot.looks.labels and not trace.on_second_axis:
        shown = {"value": True, "num_format": trace.number_format}
        slices = {"percentage": True, "position": "outside_end"}
        look["data_labels"] = {"font": _FONT} | (slices if trace.kind == "pie" else shown)
    return look


def _figures_axis(title: str, number_format: str, lined: bool) -> dict[str, Any]:
    lines = {"line": {"none": True}, "major_gridlines": {"visible": lined, "line": _RULE}}
    return _titled(title) | lines | {"num_format": number_format}


def _titled(title: str) -> dict[str, Any]:
    return {"name": _inert(title) or None, "name_font": _FONT, "num_font": _FONT}


def _inert(title: str) -> str:
    """XlsxWriter takes a title such as Plan!A1 for a reference to that cell."""
    return clean(title).replace("!", "!\u200b")

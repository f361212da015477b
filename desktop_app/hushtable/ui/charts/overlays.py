"""What is drawn over other marks: a line on a second axis, and a target."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from hushtable.charts.arranging import Arrangement, Series
from hushtable.charts.numbers import NumberFormat
from hushtable.charts.spec import Chart
from hushtable.sources.display import show_cell
from hushtable.ui.charts import point_marks, solid_marks
from hushtable.ui.charts.panel import Panel


def stretch_of(arranged: Arrangement) -> float:
    """The factor that makes a combo's line as tall as its bars. The two axes share their zero."""
    ((series,),) = arranged.panels.values()
    bars, line = (float(np.abs(np.nan_to_num(each)).max()) for each in series.figures)
    return (bars or 1) / (line or 1)


def combo(panel: Panel) -> None:
    (series,) = panel.series
    bars, line = series.figures
    if 0 not in panel.hidden:
        solid_marks.bar(replace(panel, series=[replace(series, figures=[bars])]))
    if 1 not in panel.hidden:
        heights = line * stretch_of(panel.arranged)
        point_marks.trace(panel, Series(1, series.rows, series.x, [heights]))
        if panel.has_labels:
            unit, write = panel.chart.line_unit, NumberFormat().label
            texts = [write(each, unit) if np.isfinite(each) else "" for each in line.tolist()]
            panel.label_ends(texts, series.x, heights, np.zeros(len(line), bool))


def target_words(chart: Chart) -> str:
    """The legend's words for the target line, unrounded. Empty if none is drawn."""
    spec, look = chart.spec, chart.look
    if look.target is None or not spec.has_axes:
        return ""
    if spec.mark == "histogram":
        return f"Target {show_cell(look.target)}"
    if look.numbers.scale == "percent":
        return f"Target {look.numbers.label(look.target, chart.y_unit)}"
    return f"Target {show_cell(look.target, look.numbers.currency or chart.y_unit)}"


def target(panel: Panel) -> None:
    """Draw the target line. A histogram's is a value of what it counts, and so stands upright."""
    figure, along = panel.chart.look.target, panel.chart.spec.mark == "histogram"
    if figure is None or not panel.chart.spec.has_axes:
        return
    pen = pg.mkPen(panel.theme.text, width=1.5, style=Qt.PenStyle.DashLine)
    line = pg.InfiniteLine(figure, 90 if along or panel.sideways else 0, pen)
    line.setZValue(10)
    panel.plot.addItem(line, ignoreBounds=True)
    panel.ends[0 if along else 1].append(figure)

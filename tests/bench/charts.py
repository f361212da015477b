"""A million points on a chart, against ten thousand."""

import os
from functools import partial

import numpy as np
import pyarrow as pa
import shiboken6
from PySide6.QtCore import QLoggingCategory
from PySide6.QtWidgets import QApplication

from hushtable.charts.spec import Chart, ChartSpec
from hushtable.ui import theme
from hushtable.ui.charts.view import ChartView
from tests.bench.measuring import median_seconds, report


def chart_of(mark, points):
    random = np.random.default_rng(0)
    x = np.arange(points, dtype=float) if mark == "line" else random.normal(size=points)
    y = random.normal(size=points).cumsum() if mark == "line" else x + random.normal(size=points)
    return Chart(ChartSpec(mark, "x", "y"), "Points", pa.table({"x": x, "y": y}), "")


def first_drawn(chart):
    view = ChartView(chart)
    view.resize(900, 500)
    view.show()
    view.grab()
    shown.append(view)
    return view


shown = []
QLoggingCategory.setFilterRules("default.warning=false")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
theme.dress(app := QApplication([]), "light")
for mark in ("line", "scatter"):
    charts = [chart_of(mark, points) for points in (10**6, 10**4)]
    views = list(map(first_drawn, charts))
    timed = (
        ("first draw", 3, [partial(first_drawn, chart) for chart in charts]),
        ("repaint", 2, [view.grab for view in views]),
    )
    for what, target, works in timed:
        many, few = median_seconds(*works, times=9)
        detail = f"{many * 1000:.0f} ms, {few * 1000:.0f} ms"
        report(f"A {mark}'s {what}, 1M against 10,000", many / few, target, detail)
for view in shown:
    view.canvas.close()
    shiboken6.delete(view)

"""Change a chart's mark, fields and aggregate, without the model."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from hushtable.charts.spec import AGGREGATES, GIVEN_MARKS, Chart, ChartSpec, Mark, Period, adjusted
from hushtable.charts.subjects import is_outcome, usual_aggregate
from hushtable.ui.widgets import choice, label

ACROSS = 4
MIN_FIELD_PX = 70
_KINDS = {"heatmap": "Heat map", "combo": "Bars and line"}
_TOPS = {
    f"{end} {n}": sign * n for end, sign in (("Top", 1), ("Bottom", -1)) for n in (3, 5, 10, 20)
}


def captioned(fields: Sequence[tuple[QWidget, int]]) -> QGridLayout:
    """Lay out fields under their names, each as many of the grid's columns wide as it asks."""
    grid, place = QGridLayout(), 0
    grid.setVerticalSpacing(3)
    for field, width in fields:
        line, across = divmod(place, ACROSS)
        caption = label(field.accessibleName().upper(), "caption")
        caption.setContentsMargins(0, 5 if line else 0, 0, 0)
        field.setMinimumWidth(MIN_FIELD_PX)
        grid.addWidget(caption, 2 * line, across, 1, width)
        grid.addWidget(field, 2 * line + 1, across, 1, width)
        place += width
    for across in range(ACROSS):
        grid.setColumnStretch(across, 1)
    return grid


class ChartControls(QWidget):
    """A box for each part of a chart's spec. `wanted` gives the new `ChartSpec`."""

    wanted = Signal(object)

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._spec, self._columns = spec, columns = chart.spec, chart.columns
        names = {name: name for name in columns}
        figures = {
            name: name
            for name, column in columns.items()
            if column.type == "number" or is_outcome(column) or name in (spec.y, spec.line)
        }
        marks = [mark for mark in get_args(Mark) if mark not in GIVEN_MARKS]
        aggregates = {text.removesuffix(" of"): name for name, text in AGGREGATES.items()}
        periods = {period.capitalize(): period for period in get_args(Period)}
        own_top = (
            {f"{'Top' if spec.top > 0 else 'Bottom'} {abs(spec.top)}": spec.top} if spec.top else {}
        )
        self.boxes = {
            "mark": choice("Kind", {_KINDS.get(m, m.capitalize()): m for m in marks}, spec.mark),
            "x": choice("By", names, spec.x),
            "period": choice("Dates by", {"Automatic": None} | periods, spec.period),
            "top": choice("Show", {"All": None} | _TOPS | own_top, spec.top),
            "y": choice("Figure", {"Number of rows": None} | figures, spec.y),
            "aggregate": choice("Work out", {"Each row": None} | aggregates, spec.aggregate),
            "line": choice("Second axis", {"None": None} | figures, spec.line),
            "line_aggregate": choice("Work that out", aggregates, spec.line_aggregate),
            "color": choice("Colour by", {"None": None} | names, spec.color),
            "stacked": choice("Series", {"Side by side": False, "Stacked": True}, spec.stacked),
            "facet": choice("Panels", {"None": None} | names, spec.facet),
            "trend": choice("Trend line", {"None": False, "Straight": True}, spec.trend),
        }
        self.setLayout(grid := captioned([(box, 1) for box in self.boxes.values()]))
        grid.setContentsMargins(0, 0, 0, 0)
        for box in self.boxes.values():
            box.activated.connect(self._changed)
        self.show_spec(spec)

    def show_spec(self, spec: ChartSpec) -> None:
        self._spec = spec
        is_grouped = spec.mark not in ("scatter", "box", "histogram")
        applies = {
            "period": is_grouped and self._columns[spec.x].type == "date",
            "top": is_grouped,
            "aggregate": is_grouped and spec.y is not None,
            "line": spec.mark in ("bar", "line", "area", "combo"),
            "line_aggregate": spec.mark == "combo",
            "color": spec.mark not in ("pie", "combo"),
            "stacked": spec.mark in ("bar", "area") and spec.color is not None,
            "facet": spec.mark != "combo",
            "trend": spec.mark == "scatter",
        }
        for name, box in self.boxes.items():
            box.setCurrentIndex(max(0, box.findData(getattr(spec, name))))
            box.setEnabled(applies.get(name, True))

    def _changed(self) -> None:
        was, chosen = self._spec, {name: box.currentData() for name, box in self.boxes.items()}
        if chosen["mark"] == "combo" and was.mark != "combo":
            lines = map(self.boxes["line"].itemData, range(1, self.boxes["line"].count()))
            others = (n for n in lines if n not in was.fields and not self._columns[n].is_id)
            chosen["line"] = next(others, None)
        spec = adjusted(was, **chosen)
        if spec.y and spec.y != was.y and spec.aggregate in ("sum", "mean"):
            spec = adjusted(spec, aggregate=usual_aggregate(self._columns[spec.y]))
        self.wanted.emit(spec)

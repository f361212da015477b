"""Change a chart's mark, fields and aggregate, without the model."""

from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from hushtable.charts.spec import AGGREGATES, GIVEN_MARKS, Chart, ChartSpec, Mark, Period, adjusted
from hushtable.ui.widgets import choice, label


class ChartControls(QWidget):
    wanted = Signal(object)

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._spec = spec = chart.spec
        names = {name: name for name in chart.columns}
        figures = {
            name: name
            for name, column in chart.columns.items()
            if column.type in ("number", "boolean") or name == spec.y
        }
        aggregates = {"Each row": None} | {
            text.removesuffix(" of"): name for name, text in AGGREGATES.items()
        }
        self.boxes = {
            "mark": choice(
                "Kind",
                {
                    mark.capitalize().replace("Heatmap", "Heat map"): mark
                    for mark in get_args(Mark)
                    if mark not in GIVEN_MARKS
                },
                spec.mark,
            ),
            "x": choice("By", names, spec.x),
            "period": choice(
                "Dates by",
                {"Automatic": None} | {period.capitalize(): period for period in get_args(Period)},
                spec.period,
            ),
            "y": choice("Figure", {"Number of rows": None} | figures, spec.y),
            "aggregate": choice("Work out", aggregates, spec.aggregate),
            "color": choice("Colour", {"None": None} | names, spec.color),
            "facet": choice("Panels", {"None": None} | names, spec.facet),
            "stacked": choice("Series", {"Side by side": False, "Stacked": True}, spec.stacked),
        }
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 4)
        grid.setVerticalSpacing(3)
        for place, box in enumerate(self.boxes.values()):
            line, across = divmod(place, 4)
            grid.addWidget(label(box.accessibleName().upper(), "caption"), 2 * line, across)
            grid.addWidget(box, 2 * line + 1, across)
            box.activated.connect(self._changed)

    def show_spec(self, spec: ChartSpec) -> None:
        self._spec = spec
        for name, box in self.boxes.items():
            box.setCurrentIndex(max(0, box.findData(getattr(spec, name))))

    def _changed(self) -> None:
        self.wanted.emit(
            adjusted(self._spec, **{name: box.currentData() for name, box in self.boxes.items()})
        )

"""Change how a chart looks: its titles, numbers, order, colours, labels and target."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QComboBox, QLineEdit, QWidget

from hushtable.charts.arranging import arrange
from hushtable.charts.look import COLOURS, MAX_TITLE_CHARS, Look, shade
from hushtable.charts.numbers import CURRENCIES, MAX_DECIMALS, NumberFormat
from hushtable.charts.spec import Chart, ChartError
from hushtable.charts.styling import colourable, shows_shares, style_of, target_from, with_look
from hushtable.ui import theme
from hushtable.ui.chart_cards.controls import captioned
from hushtable.ui.charts.view import swatch
from hushtable.ui.widgets import STRETCH, button, choice, column, named, row

MAX_NAMES = 60
_AUTOMATIC: dict[str, Any] = {"Automatic": None}
_SCALES = {
    "In full": "full",
    "Thousands": "thousands",
    "Millions": "millions",
    "Percent": "percent",
}
_SORTS = {"Largest first": "largest", "Smallest first": "smallest", "In order": "name"}
_ANOTHER = "another"


class FormatControls(QWidget):
    """A field for each part of a chart's look. `wanted` gives a `Look`, `refused` a sentence."""

    wanted = Signal(object)
    refused = Signal(str)

    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._chart = chart
        titles = {
            "title": "Title",
            "x_title": "Title of the x axis",
            "y_title": "Title of the figures",
        }
        titles |= {"line_title": "Second axis"} if chart.spec.mark == "combo" else {}
        self.texts = {
            name: named(QLineEdit(maxLength=MAX_TITLE_CHARS, placeholderText="None"), caption)
            for name, caption in (titles | {"target": "Target line"}).items()
        }
        decimals = {str(count): count for count in range(MAX_DECIMALS + 1)}
        colours = {name.capitalize(): name for name in COLOURS} | {"Another…": _ANOTHER}
        names = colourable(chart, arrange(chart))[:MAX_NAMES]
        lone = {} if style_of(chart, arrange(chart)).has_legend else {"All": None}
        self.boxes = {
            "scale": choice("Numbers", _AUTOMATIC | _SCALES, None),
            "decimals": choice("Decimals", _AUTOMATIC | decimals, None),
            "currency": choice("Currency", _AUTOMATIC | {sign: sign for sign in CURRENCIES}, None),
            "labels": choice("Data labels", _AUTOMATIC | {"Shown": True, "Hidden": False}, None),
            "sort": choice("Sort", _AUTOMATIC | _SORTS, None),
        }
        self.coloured = choice("Colour of", lone | {name: name for name in names}, None)
        self.colour = choice("Colour", _AUTOMATIC | colours, None)
        for place, name in enumerate(COLOURS, 1):
            self.colour.setItemIcon(place, swatch(QColor(shade(name, theme.current().is_dark))))
        wide = [(self.texts[name], 2) for name in titles]
        wide[0] = (self.texts["title"], 2 if len(wide) == 4 else 4)
        narrow = [*self.boxes.values(), self.coloured, self.colour, self.texts["target"]]
        self._reset = button("Reset the look", lambda: self.wanted.emit(Look()), "quiet")
        fields = captioned([*wide, *((field, 1) for field in narrow)])
        column(fields, row(STRETCH, self._reset), on=self, spacing=4)
        for text in self.texts.values():
            text.editingFinished.connect(self._changed)
        for box in self.boxes.values():
            box.activated.connect(self._changed)
        self.coloured.activated.connect(self._show_colour)
        self.colour.activated.connect(self._colour_chosen)
        self.show_chart(chart)

    def show_chart(self, chart: Chart) -> None:
        self._chart, look, spec = chart, chart.look, chart.spec
        shown = vars(style_of(chart, arrange(chart))) | {"title": chart.title}
        shown["target"] = _as_typed(chart)
        for name, text in self.texts.items():
            text.setText(shown[name])
            text.setCursorPosition(0)
            text.setEnabled(
                spec.has_axes or name == "title" or (name, spec.mark) == ("x_title", "heatmap")
            )
        for name, box in self.boxes.items():
            _choose(box, (vars(look) | vars(look.numbers))[name])
        self.boxes["sort"].setEnabled(spec.can_be_sorted)
        self._reset.setEnabled(look != Look())
        self._show_colour()

    def _show_colour(self) -> None:
        look, name = self._chart.look, self.coloured.currentData()
        first = look.colour if self.coloured.currentIndex() == 0 else None
        colour = dict(look.colours).get(name, first)
        _choose(self.colour, colour if colour is None or colour in COLOURS else _ANOTHER)

    def _changed(self) -> None:
        chart, look = self._chart, self._chart.look
        plain = with_look(
            chart, replace(look, title=None, x_title=None, y_title=None, line_title=None)
        )
        usual = vars(style_of(plain, arrange(plain))) | {"title": plain.title}
        typed = {name: text.text().strip() for name, text in self.texts.items()}
        target, chosen = typed.pop("target"), {n: b.currentData() for n, b in self.boxes.items()}
        changes: dict[str, Any] = {
            n: None if text == usual[n] else text for n, text in typed.items()
        }
        try:
            changes["target"] = (
                look.target if target == _as_typed(chart) else target_from(target, chart)
            )
        except ChartError as error:
            self.refused.emit(str(error))
            return
        numbers = NumberFormat(chosen["scale"], chosen["decimals"], chosen["currency"])
        changes |= {
            "title": changes["title"] or None,
            "sort": chosen["sort"],
            "labels": chosen["labels"],
        }
        self.wanted.emit(replace(look, **changes, numbers=numbers))

    def _colour_chosen(self) -> None:
        look, name, colour = (
            self._chart.look,
            self.coloured.currentData(),
            self.colour.currentData(),
        )
        if colour == _ANOTHER:
            picked = QColorDialog.getColor(parent=self)
            if not picked.isValid():
                self._show_colour()
                return
            colour = picked.name()
        others = tuple(pair for pair in look.colours if pair[0] != name)
        if self.coloured.currentIndex() == 0:
            self.wanted.emit(replace(look, colour=colour, colours=others))
        else:
            self.wanted.emit(replace(look, colours=(*others, (name, colour)) if colour else others))


def _choose(box: QComboBox, value: object) -> None:
    # Qt would take 0 or False for no value.
    values = [box.itemData(place) for place in range(box.count())]
    box.setCurrentIndex(values.index(value) if value in values else 0)


def _as_typed(chart: Chart) -> str:
    if (target := chart.look.target) is None:
        return ""
    figure, sign = (target * 100, "%") if shows_shares(chart) else (target, "")
    return f"{figure:,.6f}".rstrip("0").removesuffix(".") + sign

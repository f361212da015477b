"""A chart's titles, legend, colours and labels, for the window and for every export alike."""

from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.charts.arranging import Arrangement, figure_names
from hushtable.charts.data import OTHER
from hushtable.charts.look import COLOURS, Look
from hushtable.charts.numbers import read_figure
from hushtable.charts.spec import Chart, ChartError, capitalised, spoken
from hushtable.sources.profile import SHARE

MAX_LABELLED_BARS = 12
MAX_LABELLED_CELLS = 100
# Labels of more letters than this in all do not fit side by side.
MAX_LETTERS_ACROSS = 48
# Not green and red: a rise is good in sales and bad in costs.
_WATERFALL = {"Total": "grey", "Increase": "blue", "Decrease": "orange"}


@dataclass(frozen=True)
class Style:
    """The chart's `Look`, with all that it left open settled. An empty title is not shown.

    `colours` go with `names`, which are the series, or a pie's slices; `look.shade` gives their
    values. `bar_colours` are by category, for a lone series. When `sideways`, x runs down.
    """

    x_title: str
    y_title: str
    line_title: str
    names: list[str]
    colours: list[str]
    bar_colours: dict[str, str]
    has_legend: bool
    labels: bool
    sideways: bool
    panels_across: int


def style_of(chart: Chart, arranged: Arrangement) -> Style:
    spec, look, categories = chart.spec, chart.look, arranged.categories
    figures, count = figure_names(chart), len(arranged.panels)
    across = min(count, 2 if count in (2, 4) else 3)
    crowded = len(categories) * max(map(len, categories), default=0) * across > MAX_LETTERS_ACROSS
    sideways = crowded and arranged.ranked and spec.mark in ("bar", "box", "waterfall")
    names = {
        "pie": categories, "waterfall": list(_WATERFALL), "combo": figures, "band": figures[:2],
    }.get(spec.mark, arranged.series_names)  # fmt: skip
    x_title = capitalised(spoken(spec.x)) if arranged.axis == "number" else ""
    y_title = "" if spec.mark in ("heatmap", "pie") else chart.y_label or spec.measure
    line_title = figures[1] if spec.mark == "combo" else ""
    lone = spec.mark in ("bar", "combo") and not spec.color
    return Style(
        x_title if look.x_title is None else look.x_title,
        y_title if look.y_title is None else look.y_title,
        line_title if look.line_title is None else look.line_title,
        names,
        _colours(chart, names),
        {OTHER: "grey", **dict(look.colours)} if lone else {},
        spec.mark != "heatmap" and any(names),
        _labels_fit(chart, arranged, sideways) if look.labels is None else look.labels,
        sideways,
        across,
    )


def colourable(chart: Chart, arranged: Arrangement) -> list[str]:
    """The names that may be given a colour of their own."""
    style = style_of(chart, arranged)
    names = [*style.names, *(arranged.categories if style.bar_colours else ())]
    return [] if chart.spec.mark == "heatmap" else list(dict.fromkeys(filter(None, names)))


def shows_shares(chart: Chart) -> bool:
    """Whether a figure of 0.25 is written as 25%."""
    as_percent = chart.look.numbers.scale == "percent" and chart.y_unit != "%"
    return chart.spec.mark != "histogram" and (as_percent or chart.y_unit == SHARE)


def target_from(text: str, chart: Chart) -> float | None:
    """What the person typed, as a figure of the chart's data. None if they typed nothing."""
    if not text.strip():
        return None
    if not chart.spec.has_axes:
        raise ChartError("This chart has no axis for a target line. Ask for bars, which have one.")
    if not (read := read_figure(text)):
        raise ChartError("A target is a number, such as 500, 1.2m or 80%.")
    figure, is_percent = read
    # Among percentages, 80 is meant as 80%.
    is_percent = is_percent or (shows_shares(chart) and abs(figure) > 1)
    highest = pc.max(chart.data.columns[-1].cast(pa.float64(), safe=False)).as_py() or 0
    are_shares = shows_shares(chart) or (highest <= 1 and chart.y_unit != "%")
    return figure / 100 if is_percent and are_shares else figure


def with_look(chart: Chart, look: Look) -> Chart:
    plain = chart.plain_title or chart.title
    return replace(
        chart, look=look, title=look.title or plain, plain_title=plain if look.title else None
    )


def looking_like(chart: Chart, before: Chart | None) -> Chart:
    """Give a chart as much of an earlier chart's look as is still true of it."""
    if before is None:
        return chart
    was, now, look = before.spec, chart.spec, before.look
    if (was.y, was.aggregate, before.y_label) != (now.y, now.aggregate, chart.y_label):
        look = replace(look, title=None, y_title=None, target=None, numbers=Look.numbers)
    if (was.x, was.period) != (now.x, now.period):
        look = replace(look, title=None, x_title=None, target=None, sort=None)
    if was.line != now.line:
        look = replace(look, line_title=None)
    return with_look(chart, look)


def _colours(chart: Chart, names: list[str]) -> list[str]:
    look = chart.look
    chosen = {OTHER: "grey"}
    chosen |= {names[0]: look.colour} if look.colour and names else {}
    chosen |= dict(look.colours)
    taken = {chosen[name] for name in names if name in chosen}
    free = [colour for colour in COLOURS if colour not in taken] or list(COLOURS)
    # A series keeps the colour of its place, unless another has been given that.
    usual = [list(COLOURS)[place % len(COLOURS)] for place in range(len(names))]
    usual = list(_WATERFALL.values()) if chart.spec.mark == "waterfall" else usual
    spare = iter([colour for colour in free if colour not in usual] + free * len(names))
    return [
        chosen.get(name) or (next(spare) if colour in taken else colour)
        for name, colour in zip(names, usual, strict=True)
    ]


def _labels_fit(chart: Chart, arranged: Arrangement, sideways: bool) -> bool:
    spec, count = chart.spec, chart.data.num_rows
    if spec.mark in ("bar", "waterfall") and arranged.axis != "number":
        return not (spec.color or spec.facet) and (sideways or count <= MAX_LABELLED_BARS)
    return spec.mark == "pie" or (spec.mark == "heatmap" and count <= MAX_LABELLED_CELLS)

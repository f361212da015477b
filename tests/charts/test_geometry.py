"""Every mark, on awkward figures: what is on the canvas, read off its axes, is the data."""

import datetime as dt
import math
import random
from itertools import accumulate, pairwise

import pyarrow as pa
import pytest

from hushtable.charts.look import COLOURS, Look, shade
from hushtable.charts.spec import Chart, ChartSpec
from tests.charts.reading_back import SLACK_PX, Drawn, figure_in, same_places

KINDS = {
    "gaps": lambda chance, n: None if n in (1, 3) else chance.uniform(1, 900),
    "negatives": lambda chance, n: chance.uniform(1, 9e4) * (-1 if n % 3 else 1),
    "one row": lambda chance, n: chance.uniform(-50, 50),
    "constant": lambda chance, n: 7.0,
    "zeros": lambda chance, n: 0.0,
    "huge beside small": lambda chance, n: chance.uniform(1e14, 9e14) if n % 2 else -3e12,
    "tiny": lambda chance, n: chance.uniform(1e-9, 9e-9),
    "nearly equal": lambda chance, n: 2e9 + chance.uniform(0, 40),
    "infinite": lambda chance, n: math.inf if n == 2 else chance.uniform(-9, -1),
}
NAMES = ["Ash", "Box", "Elm", "Fir", "Oak"]
LONG_NAMES = [f"{name} and others" for name in NAMES]
MONTHS = [dt.datetime(2025, month, 1) for month in (1, 2, 3, 4, 5, 7)]


@pytest.fixture(params=KINDS)
def figures(request):
    """Gives a column of this kind for each of these labels, and the labels that it has rows for."""
    chance = random.Random(request.node.name)

    def making(labels, columns=1):
        labels = labels[: 1 if request.param == "one row" else None]
        made = [
            [KINDS[request.param](chance, n) for n in range(len(labels))] for _ in range(columns)
        ]
        return labels, *made

    return making


def chart_of(spec, *columns, look=Look()):  # noqa: B008
    labels = 1 + bool(spec.color)
    arrays = [*columns[:labels], *(pa.array(each, pa.float64()) for each in columns[labels:])]
    return Chart(spec, "", pa.table(arrays, list("xabcde"[: len(arrays)])), "", look=look)


def known(figure):
    return figure is not None and math.isfinite(figure)


def size(figure):
    return figure if known(figure) else 0


def box(drawn, x, start, end):
    return (drawn.along(x), *sorted((drawn.up(start), drawn.up(end))))


def assert_line(drawn, x, y, side=None, others=((), ())):
    """Neighbours are joined, no gap is bridged, and no figure goes unshown."""
    points = [
        (drawn.along(a), drawn.up(b, side)) if known(b) else None for a, b in zip(x, y, strict=True)
    ]
    adjacent = [not isinstance(a, dt.datetime) or (b - a).days < 32 for a, b in pairwise(x)]
    pairs = zip(pairwise(points), adjacent, strict=True)
    strokes = [*((*a, *b) for (a, b), near in pairs if a and b and near), *others[0]]
    shown = [*drawn.dots(), *(end for s in drawn.strokes() for end in (s[:2], s[2:]))]
    assert same_places([s for s in drawn.strokes() if s[0] != s[2]], strokes)
    assert same_places(shown, [*filter(None, points), *others[1]])


@pytest.mark.parametrize(
    "labels", [NAMES, LONG_NAMES, MONTHS], ids=["upright", "sideways", "dated"]
)
def test_bars(qtbot, figures, labels):
    x, y = figures(labels)
    target = 1.5 * max(map(size, y), key=abs) or 1
    spec = ChartSpec("bar", "x", "a", "mean", period="month" if labels is MONTHS else None)
    drawn = Drawn(qtbot, chart_of(spec, x, y, look=Look(target=target)))
    expected = [box(drawn, a, 0, size(b)) for a, b in zip(x, y, strict=True)]
    assert same_places(drawn.boxes()[0], expected)
    assert drawn.target() == pytest.approx(drawn.up(target), abs=SLACK_PX)
    for along, start, end in (each for each in expected if each[2] - each[1] > 6):
        assert drawn.colour_at(along, (start + end) / 2).name() == shade("blue")
    written = sorted(figure_in(text) for text in drawn.texts() if text != "no value")
    assert written == pytest.approx(sorted(filter(known, y)), rel=0.01, abs=0)
    assert drawn.texts().count("no value") == len(y) - len(written)


@pytest.mark.parametrize("stacked", [True, False], ids=["stacked", "side by side"])
def test_bars_in_series(qtbot, figures, stacked):
    x, first, second = figures(NAMES, 2)
    second.reverse()
    spec = ChartSpec("bar", "x", "b", "sum", "a", stacked=stacked)
    drawn = Drawn(qtbot, chart_of(spec, x * 2, ["P"] * len(x) + ["Q"] * len(x), first + second))
    lower, upper = drawn.boxes()
    shift = 0 if stacked else (upper[0][0] - lower[0][0]) / 2
    assert stacked or shift > 5
    pairs = list(zip(x, map(size, first), map(size, second), strict=True))
    bases = [a if stacked and (a < 0) == (b < 0) else 0 for _, a, b in pairs]
    assert same_places(
        [(m + shift, *e) for m, *e in lower], [box(drawn, n, 0, a) for n, a, _ in pairs]
    )
    expected = [box(drawn, n, base, base + b) for (n, _, b), base in zip(pairs, bases, strict=True)]
    assert same_places([(m - shift, *ends) for m, *ends in upper], expected)


@pytest.mark.parametrize("mark", ["line", "area"])
def test_lines(qtbot, figures, mark):
    x, y = figures(MONTHS)
    drawn = Drawn(qtbot, chart_of(ChartSpec(mark, "x", "a", "sum", period="month"), x, y))
    assert_line(drawn, x, y)
    assert mark == "line" or drawn.frame.top() <= drawn.up(0) <= drawn.frame.bottom()


def test_stacked_areas(qtbot, figures):
    x, first, second = figures(NAMES, 2)
    spec = ChartSpec("area", "x", "b", "sum", "a", stacked=True)
    drawn = Drawn(qtbot, chart_of(spec, x * 2, ["P"] * len(x) + ["Q"] * len(x), first + second))
    if min(map(size, first + second)) >= 0:
        first, second = (
            list(map(size, first)),
            [size(a) + size(b) for a, b in zip(first, second, strict=True)],
        )
    else:
        assert "cannot be piled up" in drawn.view.notes.text()
    points = [
        (drawn.along(a), drawn.up(b))
        for a, b in zip(x * 2, first + second, strict=True)
        if known(b)
    ]
    assert same_places(
        [*drawn.dots(), *(end for s in drawn.strokes() for end in (s[:2], s[2:]))], points
    )


def test_scatters(qtbot, figures):
    _, x, y = figures(NAMES, 2)
    x.reverse()
    drawn = Drawn(qtbot, chart_of(ChartSpec("scatter", "x", "a"), pa.array(x, pa.float64()), y))
    points = [
        (drawn.along(a), drawn.up(b)) for a, b in zip(x, y, strict=True) if known(a) and known(b)
    ]
    assert same_places(drawn.dots(), points)


def test_histograms(qtbot, figures):
    _, values = figures(NAMES)
    low, width = min(map(size, values)), max(abs(size(v)) for v in values) / 4 or 1
    starts = [low + width * n for n, value in enumerate(values) if known(value)]
    counts = [3**n for n in range(len(starts))]
    spec = ChartSpec("histogram", "x", None, "count")
    drawn = Drawn(qtbot, chart_of(spec, starts, [start + width for start in starts], counts))
    expected = [box(drawn, a + width / 2, 0, b) for a, b in zip(starts, counts, strict=True)]
    assert same_places(drawn.boxes()[0], expected)


def test_boxes(qtbot, figures):
    x, *columns = figures(NAMES, 5)
    rows = {
        name: sorted(five) for name, *five in zip(x, *columns, strict=True) if all(map(known, five))
    }
    drawn = Drawn(
        qtbot, chart_of(ChartSpec("box", "x", "a"), list(rows), *zip(*rows.values(), strict=True))
    )
    assert same_places(
        drawn.boxes()[0], [box(drawn, n, five[1], five[3]) for n, five in rows.items()]
    )
    lines = [((s[0] + s[2]) / 2, *sorted((s[1], s[3]))) for s in drawn.strokes()]
    ends = [
        box(drawn, n, five[a], five[b])
        for n, five in rows.items()
        for a, b in ((0, 1), (3, 4), (2, 2))
    ]
    # A line of no length need not be drawn.
    assert same_places([*lines, *(each for each in ends if each[2] - each[1] < 0.01)], ends)


def test_heat_maps(qtbot, figures):
    x, first, second = figures(NAMES, 2)
    spec, downs = ChartSpec("heatmap", "x", "b", "sum", "a"), ["P"] * len(x) + ["Q"] * len(x)
    drawn = Drawn(qtbot, chart_of(spec, x * 2, downs, first + second, look=Look(labels=False)))
    rows = drawn.ticks("left")
    cells = [drawn.colour_at(drawn.along(a), rows[b]) for a, b in zip(x * 2, downs, strict=True)]
    pairs = list(zip(first + second, cells, strict=True))
    assert all((colour.name() == "#ffffff") != known(figure) for figure, colour in pairs)
    reds = [red for _, red in sorted((f, colour.red()) for f, colour in pairs if known(f))]
    assert reds == sorted(reds, reverse=True)
    assert (reds[0] > reds[-1]) == (len(set(filter(known, first + second))) > 1)


def test_pies(qtbot, figures):
    x, y = figures(NAMES)
    drawn = Drawn(qtbot, chart_of(ChartSpec("pie", "x", "a", "sum"), x, y))
    middle, reach = drawn.frame.center(), 0.31 * drawn.frame.height()
    angles = [math.radians(step / 2) for step in range(720)]
    ring = [
        drawn.colour_at(middle.x() + reach * math.sin(a), middle.y() - reach * math.cos(a)).name()
        for a in angles
    ]
    sizes = {name: max(size(figure), 0) for name, figure in zip(x, y, strict=True)}
    for entry, colour in zip(drawn.view.legend, COLOURS, strict=False):
        share = sizes[entry.text()] / (sum(sizes.values()) or 1)
        assert ring.count(shade(colour)) / len(ring) == pytest.approx(share, abs=0.012)
    assert ("negative" in drawn.view.notes.text()) == (min(map(size, y)) < 0)


def test_bars_with_a_line(qtbot, figures):
    x, bars, line = figures(MONTHS, 2)
    line = [figure and figure / 4000 for figure in reversed(line)]
    drawn = Drawn(qtbot, chart_of(ChartSpec("combo", "x", "a", period="month"), x, bars, line))
    expected = [box(drawn, a, 0, size(b)) for a, b in zip(x, bars, strict=True)]
    assert same_places(drawn.boxes()[0], expected)
    assert_line(drawn, x, line, "right")


def test_waterfalls(qtbot, figures):
    x, y = figures(NAMES)
    drawn = Drawn(qtbot, chart_of(ChartSpec("waterfall", "x", "a"), x[::-1], y))
    spans = [*pairwise(accumulate(map(size, y[:-1]), initial=0)), (0, size(y[-1]))]
    expected = [box(drawn, name, *span) for name, span in zip(x[::-1], spans, strict=True)]
    assert same_places(drawn.boxes()[0], expected) and expected == sorted(expected)


def test_bands(qtbot, figures):
    x, actual, *three = figures(NAMES, 4)
    split = len(x) // 2
    ranges = [
        sorted(row) if n >= split and all(map(known, row)) else [None] * 3
        for n, row in enumerate(zip(*three, strict=True))
    ]
    low, forecast, high = zip(*ranges, strict=True)
    actual[split:] = [None] * (len(x) - split)
    drawn = Drawn(qtbot, chart_of(ChartSpec("band", "x", "a"), x, actual, forecast, low, high))
    past = [
        (drawn.along(a), drawn.up(b)) if known(b) else None for a, b in zip(x, actual, strict=True)
    ]
    joined = [(*a, *b) for a, b in pairwise(past) if a and b]
    assert_line(drawn, x, forecast, others=(joined, list(filter(None, past))))
    corners = [
        (drawn.along(a), drawn.up(b)) for a, b in zip(x * 2, low + high, strict=True) if known(b)
    ]
    assert same_places(drawn.corners(), corners)

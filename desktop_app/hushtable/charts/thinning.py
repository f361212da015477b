"""More points than a screen has pixels, reduced to what can be seen of them."""

import numpy as np
from numpy.typing import NDArray

from hushtable.charts.arranging import Floats

MAX_LINE_POINTS = 3_000
MAX_DOTS = 20_000
DENSITY_CELLS = (200, 110)
# Arrays of this size are reused, while fresh memory for a million points would stall the window.
POINTS_AT_A_TIME = 15_000

Span = tuple[float, float]


def peaks(x: Floats, y: Floats, span: Span) -> tuple[Floats, Floats]:
    """The lowest and highest point of each thin slice, so that no spike is lost. `x` is sorted."""
    first, last = np.searchsorted(x, span)
    visible = slice(max(first - 1, 0), last + 1)
    x, y = x[visible], y[visible]
    if len(x) <= MAX_LINE_POINTS:
        return x, y
    starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], MAX_LINE_POINTS // 2)))
    ends = np.column_stack([np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)])
    return np.repeat(x[starts], 2), ends.ravel()


def density(x: Floats, y: Floats, across: Span, up: Span) -> NDArray[np.int64]:
    """How many points fall in each cell of the visible area, indexed by x and then y."""

    def cells(values: Floats, span: Span, count: int) -> NDArray[np.int32]:
        # Points outside go to a border that is cut off below.
        scaled = (values - span[0]) * (count / (span[1] - span[0])) + 1
        return np.fmin(np.fmax(scaled, 0), count + 1).astype(np.int32)

    width, height = DENSITY_CELLS
    counts = np.zeros((width + 2) * (height + 2), np.int64)
    for start in range(0, len(x), POINTS_AT_A_TIME):
        some = slice(start, start + POINTS_AT_A_TIME)
        places = cells(x[some], across, width) * (height + 2) + cells(y[some], up, height)
        counts += np.bincount(places, minlength=len(counts))
    return counts.reshape(width + 2, height + 2)[1:-1, 1:-1]


def with_gaps(x: Floats, y: Floats, least_gap: float) -> tuple[Floats, Floats]:
    """Break a line at each period with no rows, where joining it up would invent figures."""
    steps = np.diff(x)
    if len(steps) < 3:
        return x, y
    longest = max(1.6 * float(np.median(steps)), least_gap)
    # Dates that are irregular throughout have no gaps to speak of.
    return (x, y) if np.mean(steps > longest) > 0.25 else broken(x, y, longest)


def broken(x: Floats, y: Floats, longest_step: float) -> tuple[Floats, Floats]:
    breaks = np.flatnonzero(np.diff(x) > longest_step) + 1
    return np.insert(x, breaks, x[breaks]), np.insert(y, breaks, np.nan)

"""What the person chose of how a chart looks. It is plain data, and changes no figure."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from hushtable.charts.numbers import MAX_DECIMALS, NumberFormat

Sort = Literal["largest", "smallest", "name"]

MAX_TITLE_CHARS = 200
# For a light and a dark background. The first are Okabe and Ito's, which colour-blind readers can
# tell apart, and series take them in this order.
COLOURS = {
    "blue": ("#0072b2", "#56b4e9"), "orange": ("#e69f00", "#e69f00"),
    "green": ("#009e73", "#1fb88c"), "rust": ("#d55e00", "#f0763a"),
    "pink": ("#cc79a7", "#cc79a7"), "sky blue": ("#56b4e9", "#3d7fd1"),
    "yellow": ("#b8a800", "#f0e442"), "purple": ("#5b3fa8", "#a08cf0"),
    "wine": ("#882255", "#e0558b"), "teal": ("#44aa99", "#88ddcc"),
    "brown": ("#6b4c2a", "#b89468"), "black": ("#333333", "#dddddd"),
    "red": ("#c62828", "#f25c5c"), "grey": ("#a3abb5", "#6b7684"),
}  # fmt: skip


@dataclass(frozen=True)
class Look:
    """What is None is left to the chart; `charts/styling.py` says what that comes to.

    An axis title that is empty is not shown. `line_title` is for a second axis. A colour is a name
    from `COLOURS`, or "#rrggbb": `colour` is for the first series, and `colours` pair a series, a
    slice or a bar, by its name, with its own. `labels` puts each mark's figure on it.
    """

    title: str | None = None
    x_title: str | None = None
    y_title: str | None = None
    line_title: str | None = None
    numbers: NumberFormat = NumberFormat()  # noqa: RUF009 (it is frozen)
    sort: Sort | None = None
    colour: str | None = None
    colours: tuple[tuple[str, str], ...] = ()
    labels: bool | None = None
    target: float | None = None

    @property
    def is_sound(self) -> bool:
        """Whether every choice is one that can be drawn. It may have come from a file."""
        colours = [self.colour or "blue", *(colour for _, colour in self.colours)]
        return (
            all(each in COLOURS or re.fullmatch("#[0-9a-f]{6}", each) for each in colours)
            and 0 <= (self.numbers.decimals or 0) <= MAX_DECIMALS
            and math.isfinite(self.target or 0)
        )


def shade(colour: str, dark: bool = False) -> str:
    """A colour as "#rrggbb", for the light or the dark theme."""
    return COLOURS[colour][dark] if colour in COLOURS else colour

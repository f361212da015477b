"""Two readings of a question side by side, each with its figure, for the person to choose from."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from hushtable.analyst.figures import preview
from hushtable.analyst.steps import Answer
from hushtable.ui.widgets import STRETCH, button, column, frame, label, row

MAX_FIGURE_CHARS = 18
MAX_PREVIEW_CHARS = 120


def rival_readings(answer: Answer, choose: Callable[[str | None], object]) -> QWidget:
    """A panel for each reading. `choose` is given its code, or None for the answer's own."""
    own = answer.figure or preview(answer.value)[:MAX_PREVIEW_CHARS]
    options = [_option(own, answer.reading or "", partial(choose, None))]
    for words, code in answer.other_readings:
        figure, _, reading = words.partition(": ")
        options.append(_option(figure, reading, partial(choose, code)))
    both = QWidget()
    line = row(*options, on=both, spacing=10)
    for place in range(len(options)):
        line.setStretch(place, 1)
    return both


def readings_set_aside(answer: Answer, choose: Callable[[str], object]) -> list[QWidget]:
    """A line for each reading that a check spoke against, in case the check was wrong."""
    lines = []
    for words, code in answer.other_readings:
        lines.append(line := QWidget())
        pick = button("I meant this", partial(choose, code), "chip")
        row(label(f"Less likely, {words}", "muted"), pick, on=line).setStretch(0, 1)
    return lines


def _option(figure: str, reading: str, chosen: Callable[[], object]) -> QWidget:
    option, pick = frame("panel"), button("I meant this", chosen)
    pick.setAccessibleName(f"I meant this: {figure}")
    shown = label(figure, "figure" if len(figure) <= MAX_FIGURE_CHARS else "heading")
    column(shown, label(reading, "muted"), STRETCH, row(pick, STRETCH), on=option, margin=12)
    return option

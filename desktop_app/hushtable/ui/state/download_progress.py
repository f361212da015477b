"""A download's progress in words."""

import time
from collections.abc import Callable

REPORT_EVERY_S = 0.2


class DownloadProgress:
    """Takes counts of bytes, and a few times a second has `show` give them with the time left."""

    def __init__(self, show: Callable[[str, float], object]) -> None:
        self._show = show
        # When the first and the latest counts were shown, and what they were.
        self._first: tuple[float, int] | None = None
        self._latest = (0.0, 0)

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if not total:
            self._show(stage, 0)
            return
        if self._first and now - self._latest[0] <= REPORT_EVERY_S:
            return
        # A count that falls is that of the next download.
        if self._first is None or done < self._latest[1]:
            self._first = (now, done)
        self._latest = (now, done)
        text = f"{stage}: {size_text(done)} of {size_text(total)}"
        began, done_then = self._first
        if done > done_then:
            text += f", {_time_left((total - done) * (now - began) / (done - done_then))}"
        self._show(text, done / total)


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _time_left(seconds: float) -> str:
    if seconds <= 45:
        return "under a minute left"
    if seconds < 90:
        return "about a minute left"
    if seconds < 7200:
        return f"about {seconds / 60:.0f} minutes left"
    return f"about {seconds / 3600:.0f} hours left"

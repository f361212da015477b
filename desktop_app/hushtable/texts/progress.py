"""How far the reading of a column has come."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from hushtable_methods.cells import counting

SHOWN_TEXTS = 6
TIMED_REPLIES = 25


@dataclass(frozen=True)
class Progress:
    """A report on how far the reading has come.

    `fraction` is 0 where it is not known. `first` are the first texts, with what each gave.
    """

    text: str
    fraction: float = 0
    first: tuple[tuple[str, str], ...] = ()


@dataclass
class Pace:
    """Counts the texts that the model reads. It reads `most`, or fewer if it `may_end_early`."""

    most: int
    may_end_early: bool = False
    done: int = 0
    first: tuple[tuple[str, str], ...] = ()
    _seconds_each: list[float] = field(default_factory=list)
    _last: float = field(default_factory=time.monotonic)

    def after(self, results: Sequence[tuple[str, str]]) -> Progress:
        now = time.monotonic()
        # The first reply also waited for the model to load, and to read its instructions.
        if self.done:
            self._seconds_each.append((now - self._last) / len(results))
        self.done, self._last = self.done + len(results), now
        self.first = (*self.first, *results)[:SHOWN_TEXTS]
        of = "of at most" if self.may_end_early else "of"
        text = f"Read {self.done:,} {of} {counting(self.most, 'text')}.{self._left()}"
        return Progress(text, self.done / max(self.most, 1), self.first)

    def _left(self) -> str:
        if not self._seconds_each:
            return ""
        minutes = round(median(self._seconds_each[-TIMED_REPLIES:]) * (self.most - self.done) / 60)
        if minutes < 1:
            return " Less than a minute left."
        return f" {'Up to' if self.may_end_early else 'About'} {counting(minutes, 'minute')} left."

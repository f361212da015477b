"""How many threads to decode with, while other programs use the processor too.

llama.cpp's threads wait for each other after every operation, so one that must share its core holds
up all the rest. Leaving that core alone is several times quicker.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from hushtable_models import hardware

# The system counts busy time in hundredths of a second, so a shorter look says little.
LOOK_SECONDS = 0.3
# Other programs may use this much of a core before it is left to them.
TOLERATED = 0.25


def threads_beside(others: float, cores: int, most: int) -> int:
    """The threads to use while other programs keep `others` of the logical `cores` busy."""
    return max(1, min(most, cores - math.ceil(others - TOLERATED)))


class Cores:
    """Keeps `threads` fitted to the load that other programs caused during the latest decoding."""

    def __init__(self) -> None:
        self._cores = hardware.allowed_cores()
        self._most = self.threads = hardware.threads()
        self._seconds = self._others = 0.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Measure the load during a batch only: between batches the app's own kernel runs."""
        started, before = time.monotonic(), self._used_by_others()
        yield
        self._seconds += time.monotonic() - started
        self._others += self._used_by_others() - before
        if self._seconds >= LOOK_SECONDS:
            load = self._others / self._seconds
            self.threads = threads_beside(load, len(self._cores), self._most)
            self._seconds = self._others = 0.0

    def _used_by_others(self) -> float:
        times = enumerate(psutil.cpu_times(percpu=True))
        busy = sum(
            each.user + each.system + getattr(each, "nice", 0.0)
            for core, each in times
            if core in self._cores
        )
        return float(busy - time.process_time())

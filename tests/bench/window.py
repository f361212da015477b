"""How soon the window is up, and the longest that it ever stands still."""

import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from hushtable.ui.application import start
from tests.bench.measuring import median_seconds, report, running, write_orders
from tests.support import REFERENCE_MODEL

UP = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([])
{}
app.processEvents()
os._exit(0)
"""
BARE = "import pandas; window = QMainWindow(); window.show()"
OURS = "import hushtable.cli.commands, hushtable.ui.application as ui; ui.start(app, [], None)"


def longest_stall_ms(begin, finished):
    """Until a second after the work, when its cards have been built."""
    ticks, loop, ends = [time.perf_counter()], QEventLoop(), []

    def tick():
        ticks.append(time.perf_counter())
        if finished():
            ends.append(ticks[-1])
        if ends and ticks[-1] > ends[0] + 1:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    begin()
    loop.exec()
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


with tempfile.TemporaryDirectory() as folder:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["HUSHTABLE_HOME"] = folder
    ours, bare = median_seconds(
        *(running(sys.executable, "-c", UP.format(c)) for c in (OURS, BARE))
    )
    report(
        "Window up, against bare PySide6 with pandas", ours / bare, 2, f"{ours:.2f} s, {bare:.2f} s"
    )

    file = write_orders(Path(folder, "orders.csv"), 10**6)
    window = start(QApplication([]), [], str(REFERENCE_MODEL))
    longest_stall_ms(lambda: None, lambda: window.models.backend)
    stall = longest_stall_ms(
        lambda: window.files.open([file]),
        lambda: window.suggestions.charts and not window.suggestions.busy,
    )
    report("Longest stall while opening 1M rows, ms", stall, 100, "")
    stall = max(
        longest_stall_ms(
            lambda q=question: window.conversation.ask(q), lambda: not window.conversation.busy
        )
        for question in ("Average price?", "Total sales by region", "Plot sales against price")
    )
    assert [answer.status for answer in window.work.workspace.answers] == ["answered"] * 3
    report("Longest stall while answering on them, ms", stall, 100, "")
    window.work.edits.unsaved = False
    window.close()

"""A conversation of 300 turns against a short one, in the real window with a scripted model."""

import os
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QLoggingCategory, QTimer
from PySide6.QtWidgets import QApplication

from hushtable.samples import SAMPLE
from hushtable.ui.application import start
from hushtable.ui.state.keeper import KEEP_AFTER_MS
from tests.bench.measuring import median_seconds, report, seconds
from tests.support import SCRIPTED, Scripted

TURNS, FEW, ROUNDS = 300, 10, 9
REPLIES = (
    "df['Sales'].sum()",
    "df[df['Units'] > 20][['Date', 'Product', 'Sales']]",
    "chart(df, 'line', x='Date', y='Sales', period='month')",
    "df['Product'].nunique()",
    "df.groupby('Region')['Sales'].sum()",
)


def until(holds):
    loop = QEventLoop()
    timer = QTimer(interval=2, timeout=lambda: holds() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def shows_last(window):
    answers, cards = window.work.workspace.answers, window.ask.turns.cards
    is_built = answers and cards and cards[-1].answer is answers[-1]
    return is_built and not cards[-1].visibleRegion().isEmpty()


def ask(window, question, reply):
    """Until its card is on the screen."""
    workspace = window.work.workspace
    workspace.model, workspace.budget = Scripted(reply), SCRIPTED
    window.conversation.ask(question)
    until(lambda: not window.conversation.busy and shows_last(window))
    assert workspace.answers[-1].value is not None


def rest(window):
    """Until what follows an answer is done too: suggestions, and the copy for crash recovery."""
    later = time.monotonic() + KEEP_AFTER_MS / 1000 + 0.3
    until(
        lambda: time.monotonic() > later and not (window.work.jobs.busy or window.suggestions.busy)
    )


def costs(window):
    """The wait for an answer, and the window's processor time for all that it sets off."""
    used = time.process_time()
    waited = seconds(lambda: ask(window, "Sales by region", REPLIES[-1]))
    # A doubt would add a second derivation, and the two windows must do the same work.
    assert window.work.workspace.answers[-1].steps == 1
    rest(window)
    return waited, time.process_time() - used


def reopen(window, file):
    before = window.work.workspace.answers
    window.work.file.load(file)
    until(lambda: window.work.workspace.answers is not before and shows_last(window))


with tempfile.TemporaryDirectory() as folder:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["HUSHTABLE_HOME"] = folder
    QLoggingCategory.setFilterRules("default.warning=false")
    app = QApplication([])
    long, short = windows = [start(app, [SAMPLE], None) for _ in range(2)]
    until(lambda: all(each.suggestions.charts for each in windows))
    files, memory = {count: Path(folder, f"{count}.hushtable") for count in (TURNS, FEW)}, {}
    for count, reply in enumerate(islice(cycle(REPLIES), TURNS), 1):
        ask(long, f"Question {count}", reply)
        if count in files:
            long.work.file.save(files[count])
            rest(long)
            memory[count] = psutil.Process().memory_info().rss
    rounds = []
    for _ in range(ROUNDS):
        short.work.workspace.answers = []
        short.work.edits.record()
        rest(short)
        rounds.append((*costs(long), *costs(short)))
    medians = [statistics.median(each) for each in zip(*rounds, strict=True)]
    for what, late, first in zip(("wait", "processor time"), medians[:2], medians[2:], strict=True):
        detail = f"{late * 1000:.0f} ms, {first * 1000:.0f} ms"
        report(f"A question's {what}, after {TURNS} against the first", late / first, 1.3, detail)
    detail = f"{memory[TURNS] >> 20} MB, {memory[FEW] >> 20} MB"
    report(f"Memory, at {TURNS} turns against {FEW}", memory[TURNS] / memory[FEW], 1.3, detail)
    many, few = median_seconds(
        *(lambda f=file: reopen(short, f) for file in files.values()), times=3
    )
    report(f"Reopening, {TURNS} turns against {FEW}", many / few, 2, f"{many:.2f} s, {few:.2f} s")
    for window in windows:
        window.work.edits.unsaved = False
        window.close()

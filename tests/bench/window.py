"""How soon the window is up, and the longest that it stands still over a million rows.

A timer ticks on the interface thread, and a stall is the longest gap between two ticks. Beside it
stands the most processor time that this thread spent in one gap, which a busy machine hardly alters.
"""

import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from hushtable.analyst.analysis_call import Call
from hushtable.cleaning.step import Step
from hushtable.ui.analyses.dialog import AnalysisDialog
from hushtable.ui.application import start
from hushtable.ui.data.steps.dialog import Draft, StepDialog
from hushtable.ui.report.export_dialog import ExportDialog
from hushtable_models.requests import Completion
from tests.bench.measuring import median_seconds, report, running, write_orders
from tests.support import SCRIPTED, Scripted

TARGET_MS = 50
# Cards are built one at a time once the work is over.
AFTERWARDS_S = 0.7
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
BY_REGION = "answer = df.groupby('Region')['Sales'].sum()"


def clocks():
    return time.perf_counter(), time.thread_time()


def ticks_during(actions):
    """`actions` is a generator. It does one thing at a time, and yields what to wait for then."""
    ticks, loop, failures = [clocks()], QEventLoop(), []
    awaited = after(0)

    def tick():
        nonlocal awaited
        ticks.append(clocks())
        try:
            awaited = next(actions, None) if awaited() else awaited
        except Exception as error:  # Qt would print it, and tick on.
            failures.append(error)
        if failures or awaited is None:
            timer.stop()
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    loop.exec()
    if failures:
        raise failures[0]
    return ticks


def after(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def to_the_end(actions, window):
    yield from actions
    yield lambda: not (window.work.jobs.busy or window.conversation.busy or window.suggestions.busy)
    yield after(AFTERWARDS_S)
    assert not window.problems.isVisible(), window.problems.text.text()


def opening(window, folder):
    window.files.open([folder / "orders.csv"])
    yield lambda: window.suggestions.charts


def scrolling(window, _folder):
    window.tabs.go_to("Data")
    bar = window.data.grid.verticalScrollBar()
    for place in range(1, 21):
        yield after(0.03)
        bar.setValue(bar.maximum() * place // 20)


def sorting(window, _folder):
    grid = window.data.grid
    grid.horizontalHeader().setSortIndicator(4, Qt.SortOrder.DescendingOrder)
    yield lambda: grid.content.order is not None


def a_step(window, _folder):
    work, table = window.work, window.work.sources.table
    draft = Draft(table.name, table, Step("remove_rows", {"where": "[Units] > 38"}))
    (dialog := StepDialog(work.workspace, draft, work.cleaning.apply, window)).open()
    yield dialog.grid.rowCount
    yield after(0.1)
    dialog.accept()
    yield lambda: work.sources.table.profile.rows < table.profile.rows


def an_analysis(window, _folder):
    window.tabs.go_to("Ask")
    yield after(0.1)
    call = Call("explain_change", "orders", {"amount": "Sales", "how": "total", "by": ["Region"]})
    dialog = AnalysisDialog(call, None, window.work, window.conversation, window.exporter, window)
    dialog.open()
    yield lambda: dialog.found
    yield after(0.1)
    dialog.accept()
    yield lambda: window.ask.turns.cards


def answers_with_charts(window, _folder):
    """The first is unlikely enough to be shown as a first answer, and checked."""
    workspace = window.work.workspace
    for question, replies in {
        "Total sales by region": (Completion(BY_REGION, (-5,)), BY_REGION),
        "Plot sales against price": ("chart(df, 'scatter', x='Price', y='Sales')",),
    }.items():
        workspace.model, workspace.budget = Scripted(*replies), SCRIPTED
        window.conversation.ask(question)
        yield lambda: not window.conversation.busy
        assert workspace.answers[-1].chart
        yield after(AFTERWARDS_S)


def the_charts_tab(window, _folder):
    window.tabs.go_to("Charts")
    yield lambda: len(window.charts.suggested.cards) == len(window.suggestions.charts)


def the_report_tab(window, _folder):
    window.tabs.go_to("Report")
    yield after(0.1)
    window.work.reporting.fill_from_conversation()
    yield lambda: len(window.report.items.cards) >= 3


def exporting(window, folder):
    for kind in ("pdf", "docx", "pptx", "xlsx", "html"):
        file = folder / f"report.{kind}"
        window.reports.offer_report(kind)
        yield after(0.1)
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(file), "")):
            window.findChild(ExportDialog).accept()
        yield lambda: not window.work.jobs.busy
        assert file.exists()


def measure_start():
    ours, bare = median_seconds(
        *(running(sys.executable, "-c", UP.format(code)) for code in (OURS, BARE))
    )
    detail = f"{ours:.2f} s, {bare:.2f} s"
    report("Window up, against bare PySide6 with pandas", ours / bare, 2, detail)


def measure_stalls(folder):
    write_orders(folder / "orders.csv", 10**6)
    window = start(QApplication([]), [], None)
    ticks_during(to_the_end((), window))
    for scene in (
        opening, scrolling, sorting, a_step, an_analysis, answers_with_charts,
        the_charts_tab, the_report_tab, exporting,
    ):  # fmt: skip
        ticks = ticks_during(to_the_end(scene(window, folder), window))
        stall, own = (
            1000 * max(later - earlier for earlier, later in pairwise(clock))
            for clock in zip(*ticks, strict=True)
        )
        what = f"Longest stall, ms: {scene.__name__.replace('_', ' ')}"
        report(what, stall, TARGET_MS, f"{own:.0f} ms of its own processor time")
    window.work.edits.unsaved = False
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["HUSHTABLE_HOME"] = name
        measure_start()
        measure_stalls(Path(name))

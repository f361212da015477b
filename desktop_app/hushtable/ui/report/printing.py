"""What Qt does for a report's file: it draws the charts and writes the PDF, with or without a window.

The Python API imports no Qt, so it runs this module, with a pickled `Document` on standard input.
"""

import pickle
import sys
import threading
from dataclasses import replace

from hushtable.analyst.steps import Export
from hushtable.charts.spec import Chart, ChartError
from hushtable.reports.document import Document, Draw
from hushtable.reports.formats.writers import file_bytes
from hushtable.ui.charts.saving import chart_bytes, png_from_task, start_without_window
from hushtable.ui.tasks import Task
from hushtable.workspace.writing import check_stop


def report_bytes(
    document: Document, export: Export, draw: Draw, stop: threading.Event | None = None
) -> bytes:
    """A report as a file of this kind, PDF included."""
    if export == "pdf":
        from hushtable.ui.report.pdf import write

        return write(document, draw)
    return file_bytes(document, export, draw, lambda: check_stop(stop))


def untitled_png(chart: Chart, task: Task | None = None) -> bytes:
    """A chart's picture for a report. Empty if it cannot be drawn, which the report then says.

    It is called on the interface thread, or else on that of `task`.
    """
    untitled = replace(chart, title="", look=replace(chart.look, title=None))
    try:
        return png_from_task(task, untitled) if task else chart_bytes(untitled, ".png")
    except ChartError:
        return b""


def without_window(document: Document, export: Export) -> bytes:
    start_without_window()
    return report_bytes(document, export, untitled_png)


if __name__ == "__main__":
    sys.stdout.buffer.write(without_window(*pickle.load(sys.stdin.buffer)))

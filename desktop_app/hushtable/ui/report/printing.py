"""A report as a file of any kind. Only Qt draws its pictures, but it needs no window or screen.

The Python API imports no Qt, so it runs this module, with a pickled `Document` on standard input.
"""

import pickle
import sys
import threading
from dataclasses import replace

from hushtable.analyst.steps import Export
from hushtable.charts.spec import Chart, ChartError
from hushtable.reports.document import Document, Draw
from hushtable.ui.charts.saving import chart_bytes, png_from_task, start_without_window
from hushtable.ui.tasks import Task
from hushtable.workspace.writing import check_stop


def report_bytes(
    document: Document, export: Export, draw: Draw, stop: threading.Event | None = None
) -> bytes:
    """A report as a file of this kind. Each writer's library is loaded only when it is wanted."""
    match export:
        case "pdf":
            from hushtable.ui.report.pdf import write
        case "html":
            from hushtable.reports.formats.page import write
        case "docx":
            from hushtable.reports.formats.word import write
        case "pptx":
            from hushtable.reports.formats.slides import write
        case "xlsx":
            from hushtable.reports.formats import workbook

            return workbook.write(document, draw, lambda: check_stop(stop))
    return write(document, draw)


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

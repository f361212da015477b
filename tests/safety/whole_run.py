"""`python -m tests.safety.whole_run FILE FOLDER [MODEL]`: open, ask, chart and export, in the window.

It prints the answer, then quits, or waits to be killed in the middle of a save if told to `linger`.
"""

import contextlib
import os
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog

from hushtable.diagnostics import log
from hushtable.ui.application import start
from hushtable.ui.report.export_dialog import ExportDialog
from hushtable.workspace.writing import replacing
from tests.support import Scripted, shorten_prompts


def until(holds):
    while not holds():
        app.processEvents()
        time.sleep(0.01)


file, folder, *model = sys.argv[1:]
shorten_prompts(setattr)
until_exit = contextlib.ExitStack()
until_exit.enter_context(log.writing())
app = QApplication([])
window = start(app, [Path(file)], *model or [None])
workspace = window.work.workspace
until(lambda: workspace.tables and (window.models.backend or window.models.card_bytes is not None))
if not model:
    # This code also leaves the table in the kernel's own folder.
    workspace.model = Scripted("\ndf.to_csv('copy')\nanswer = df.groupby('Town')['Units'].sum()")
window.conversation.ask("What are the total units by town?")
until(lambda: workspace.answers and window.ask.turns.cards)
QFileDialog.getSaveFileName = lambda *_: (f"{folder}/report.pdf", "")
window.reports.offer_conversation()
window.findChild(ExportDialog).accept()
until(lambda: Path(folder, "report.pdf").exists() and not window.work.jobs.busy)
if os.environ.get("LINGER"):
    with replacing(Path(folder, "half.csv")) as half:
        half.write(Path(file).read_bytes())
        half.flush()
        print("saving", flush=True)
        time.sleep(300)
print(workspace.answers[0].status, workspace.answers[0].chart.data.num_rows)
window.work.edits.unsaved = False
window.close()

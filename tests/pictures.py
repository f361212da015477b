"""Takes the manual's pictures from the real window, with a scripted model standing in.

xvfb-run -s "-screen 0 1600x1000x24" python -m tests.pictures [month_end|dialogs|gallery]...
"""

import contextlib
import datetime as dt
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QCursor, QImage
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from hushtable.samples import SAMPLE
from hushtable.samples.month_end import FILES, NEXT_FILES
from hushtable.ui import theme
from hushtable.ui.analyses.dialog import AnalysisDialog
from hushtable.ui.charts.saving import picture
from hushtable.ui.data.importing import ImportDialog
from hushtable.ui.data.steps.texts.anonymising import AnonymiseDialog
from hushtable.ui.report.next_month import ChangesDialog, ReplaceDialog
from hushtable.workspace.workspace import Workspace
from hushtable_models.backend import Backend
from hushtable_models.catalogue import Entry
from hushtable_models.store import Installed
from tests.charts.drawing import BAND, EVERY_MARK, WATERFALL, drawn
from tests.sources.reports import Bold, as_xlsx
from tests.support import open_files
from tests.texts.people import people
from tests.ui.person import Person

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WINDOW, TALL_WINDOW = (1120, 720), (1120, 940)
SETTLE_MS = 1200
# The palette is refined until a round moves fewer pixels than this, which keeps the greys true.
KMEANS_PIXELS = 100_000
TODAY = dt.date(2025, 10, 3)
GALLERY_CELL, GALLERY_ACROSS = (532, 330), 3

REMOVE_VOID = (
    "# Answer type: change to the table.\nchange(ledger_september)",
    "remove_rows(where=\"[Status] = 'Void'\")",
)
LAST_MONTH = (
    "last_month = ledger_september['Date'].dt.to_period('M') == today.to_period('M') - 1\n"
    "answer = ledger_september[last_month].groupby('Branch')['Amount'].sum()"
)
ON_STOCK = "answer = ledger_september[ledger_september['Account'] == 'Stock']['Amount'].sum()"
STATEMENT = [
    Bold(["Profit and loss (made-up figures)"]),
    [],
    Bold(["Account", "Jul 2025", "Aug 2025", "Sep 2025"]),
    Bold(["Income"]),
    ["Shop sales", 21400, 22150, 23900],
    ["Online sales", 8300, 7950, 9100],
    Bold(["Total income", 29700, 30100, 33000]),
    Bold(["Costs"]),
    ["Stock", 10900, 10400, 11800],
    ["Rent", 5400, 5400, 5400],
    ["Delivery", 2100, 2050, 2000],
    Bold(["Total costs", 18400, 17850, 19200]),
    Bold(["Profit", 11300, 12250, 13800]),
]


def month_end(qtbot, _folder):
    """The README's job: by hand up to the questions, and then from the finished sample."""
    with at_window(qtbot) as person:
        window = person.window
        person.until(lambda: window.models.offer)
        take(person, window, "welcome")
        name_the_stand_in(person)

        person.drop(*FILES)
        window.work.sources.choose(person.workspace.table("ledger_september"))
        window.tabs.setCurrentWidget(window.data)
        person.until(lambda: person.sees("CHECK-UP"))
        take(person, window, "open")
        for fix in ("Remove duplicates", "Merge spellings"):
            person.press(fix, window.data.checkup)
            person.settle()

        window.tabs.setCurrentWidget(window.ask)
        card = person.ask("Take out the void payments", *REMOVE_VOID)
        take(person, window, "clean")
        person.press("Apply", card)
        person.settle()

        window.resize(*TALL_WINDOW)
        person.ask("What did each branch spend last month?", LAST_MONTH)
        take(person, window, "ask")

        card = person.ask("How much went on stock?", ON_STOCK)
        person.press("Add a filter", card)
        line = person.until(lambda: card.reading.parts.form).conditions.lines[0]
        line.subject.column.setCurrentText("Branch")
        line.values[0].setCurrentText("York")
        take(person, card, "correcting")

        person.choose("Explain a change")
        dialog = person.dialog(AnalysisDialog)
        person.until(lambda: dialog.found)
        person.press("Add the answer", dialog)
        person.last_card()
        take(person, window, "analysis")

    with at_window(qtbot) as person:
        name_the_stand_in(person)
        person.press("See a whole month-end")
        person.until(lambda: person.sees("This is a made-up month-end"))
        person.press("Dismiss")
        take(person, person.window, "report")
        person.drop(*NEXT_FILES)
        person.press("Replace and run again", person.dialog(ReplaceDialog))
        take(person, person.dialog(ChangesDialog), "next-month")


def dialogs(qtbot, folder):
    (statement := folder / "profit and loss.xlsx").write_bytes(as_xlsx(STATEMENT, bold=True))
    table, meanings, _ = people("staff", 30)
    table.rename(columns=meanings).to_csv(staff := folder / "staff.csv", index=False)
    with at_window(qtbot) as person:
        person.drop(statement)
        person.window.tabs.setCurrentWidget(person.window.data)
        person.press("Import settings")
        dialog = person.dialog(ImportDialog)
        person.until(lambda: dialog.sheet.content.rowCount())
        take(person, dialog, "sheet")
        dialog.reject()

        person.drop(staff)
        person.window.work.sources.choose(person.workspace.table("staff"))
        person.choose("Anonymise")
        dialog = person.dialog(AnonymiseDialog)
        person.until(lambda: not dialog.is_busy)
        take(person, dialog, "anonymising")
        dialog.reject()


def gallery(_qtbot, _folder):
    theme.dress(QApplication.instance(), "light")
    with contextlib.closing(Workspace()) as workspace:
        workspace.set_tables(open_files(SAMPLE))
        charts = [*(drawn(workspace, spec) for spec in EVERY_MARK), WATERFALL, BAND]
    width, height = GALLERY_CELL
    size = (width * GALLERY_ACROSS, height * len(charts) // GALLERY_ACROSS)
    sheet = Image.new("RGB", size, "white")
    for place, chart in enumerate(charts):
        down, across = divmod(place, GALLERY_ACROSS)
        (cell := from_qt(picture(chart))).thumbnail(GALLERY_CELL)
        sheet.paste(cell, (across * width, down * height))
    save(sheet, "gallery")


@contextlib.contextmanager
def at_window(qtbot):
    person = Person(qtbot)
    person.workspace.today = TODAY
    person.window.resize(*WINDOW)
    try:
        yield person
    finally:
        person.leave()


def name_the_stand_in(person):
    """So the status bar says what answers, and no download is offered."""
    models = person.window.models
    person.until(lambda: models.card_bytes is not None)
    models.current = Installed(Entry("scripted", "Scripted stand-in"), Path())
    models.backend = Backend("CPU", gpu_layers=0, threads=1, context_tokens=0)
    models.changed.emit()


def take(person, widget, name):
    person.settle()
    QCursor.setPos(person.window.screen().geometry().bottomRight())
    person.window.statusBar().clearMessage()
    person.qtbot.wait(SETTLE_MS)
    save(from_qt(widget.grab().toImage()), name)


def from_qt(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", image.size().toTuple(), bytes(image.constBits())).convert("RGB")


def save(image, name):
    """A palette makes the file a third of the size."""
    small = image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=KMEANS_PIXELS)
    small.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    scenes = {scene.__name__: scene for scene in (month_end, dialogs, gallery)}
    qt_api.set_qt_api("pyside6")
    app = QApplication([])
    app.setQuitOnLastWindowClosed(False)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HUSHTABLE_HOME"] = folder
        for name in sys.argv[1:] or scenes:
            scenes[name](QtBot(None), Path(folder))

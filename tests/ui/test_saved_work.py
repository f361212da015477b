import subprocess
import sys

import psutil

from hushtable.ui import theme
from hushtable.ui.dialogs.settings import SettingsDialog
from hushtable.workspace.home import load_settings
from tests.support import SHOP

TOTAL = "answer = df['Units'].sum()"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"
AT_WORK = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from hushtable.ui.application import start
from tests.support import SCRIPTED, Scripted

def ask():
    window.work.workspace.budget = SCRIPTED
    window.work.workspace.model = Scripted("\\nanswer = df['Units'].sum()", None)
    window.conversation.ask("Total units")

app = QApplication([])
window = start(app, [Path(sys.argv[1])], None)
window.work.sources.tables_changed.connect(ask)
window.conversation.ended.connect(lambda: window.conversation.ask("Average price"))
app.exec()
"""


def files_holding(text, folder):
    return [f for f in folder.rglob("*") if f.is_file() and text.encode() in f.read_bytes()]


def test_saved_work_opens_as_it_was_and_runs_again_on_a_new_file(
    person, arrive, picks, shop_file, tmp_path
):
    person.ask("Total units", TOTAL)
    file = picks(tmp_path / "work.hushtable")
    person.choose("Save workspace")
    person.settle()
    person.leave()
    shop_file.write_text(SHOP + "R9,2025-04-20,Bath,Rug,30,$9\n")
    later = arrive()
    assert later.window.work.settings.recent[0] == str(file)
    later.drop(file)
    assert later.last_card().answer.value == 24
    later.press("Run every question again")
    assert later.last_card().answer.value == 54


def test_a_moved_source_is_asked_for(person, picks, shop_file, tmp_path):
    file = picks(tmp_path / "work.hushtable")
    person.choose("Save workspace")
    person.settle()
    picks(shop_file.rename(tmp_path / "renamed.csv"))
    person.drop(file)
    person.press("Find the file")
    person.settle()
    assert [(t.name, t.path.name) for t in person.workspace.tables] == [("shop", "renamed.csv")]


def test_work_survives_a_kill_and_no_process_does(arrive, qtbot, shop_file, home):
    with subprocess.Popen([sys.executable, "-c", AT_WORK, shop_file]) as app:
        try:
            qtbot.waitUntil(lambda: any(home.glob("recovery/*/work")), timeout=60_000)
            children = psutil.Process(app.pid).children(recursive=True)
        finally:
            app.kill()
    person = arrive()
    assert person.last_card().answer.value == 24
    assert children

    def lives(child):
        return child.is_running() and child.status() != psutil.STATUS_ZOMBIE

    person.until(lambda: not any(map(lives, children)))
    person.leave()
    assert files_holding("Total units", home) == []


def test_settings_apply_and_private_mode_keeps_nothing(person, home, qtbot):
    person.ask("Total units", TOTAL)
    person.until(lambda: files_holding("Total units", home))
    person.choose("Settings")
    dialog = person.dialog(SettingsDialog)
    dialog.private.setChecked(True)
    dialog.theme.setCurrentText("Dark")
    person.press("Save", dialog)
    person.ask("Total units", TOTAL)
    qtbot.wait(600)
    assert files_holding("Total units", home) + files_holding("shop", home) == []
    assert (theme.current(), load_settings().theme) == (theme.DARK, "dark")


def test_forget_everything(person, confirms, home):
    person.ask("Total units", TOTAL)
    person.until(lambda: files_holding("Total units", home))
    confirms("Forget everything")
    person.choose("Forget everything")
    person.settle()
    assert person.sees("Drop a spreadsheet")
    assert files_holding("shop", home) == []


def test_the_windows_size_is_remembered(arrive):
    first = arrive()
    first.window.resize(790, 610)
    first.leave()
    assert arrive().window.height() == 610


def test_exports(person, picks, tmp_path):
    person.press("Pin", person.ask("Total units by town", BY_TOWN))
    for item, name, holds in (
        ("Jupyter notebook", "analysis.ipynb", b"groupby"),
        ("Save its data", "chart.csv", b"York,12"),
        ("Save as PNG", "chart.png", b"\x89PNG"),
    ):
        file = picks(tmp_path / name)
        person.choose(item)
        person.until(file.exists)
        assert holds in file.read_bytes()

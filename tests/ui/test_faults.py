"""After each fault: a sentence, the earlier answers, and a next question that works."""

import contextlib
import os
import random
import signal
import threading

import psutil
import pytest

from hushtable.ui.report.export_dialog import ExportDialog
from hushtable.workspace.home import home as app_folder
from hushtable.workspace.home import load_settings
from hushtable.workspace.recovery import Recovery
from hushtable.workspace.saving import snapshot
from hushtable_models.client import ModelProcess
from hushtable_models.errors import ModelError
from hushtable_models.store import ModelStore
from tests.models.crashing import crash_until
from tests.models.hub import serving
from tests.models.tiny import write_tiny_model
from tests.support import SHOP, full_disk, shorten_prompts

pytest.importorskip("resource")
TOTAL = "answer = df['Units'].sum()"
ENDLESS = "answer = df['Units'].sum() + sum(range(10**15))"


def goes_on(person):
    assert person.ask("Total units", TOTAL).answer.value == 24
    assert person.workspace.answers[0].value == 24


@pytest.fixture
def asked(person):
    person.ask("Total units", TOTAL)
    return person


def test_the_kernel_is_killed_in_mid_answer(asked):
    asked.until(lambda: not asked.window.suggestions.busy)
    asked.script(ENDLESS)
    asked.type("Total units")
    threading.Timer(1, os.kill, (asked.workspace.kernel.process.pid, signal.SIGKILL)).start()
    assert "ended unexpectedly" in asked.last_card().answer.text
    goes_on(asked)


def test_the_model_dies_in_mid_answer_however_it_is_run(asked, tmp_path, stop, monkeypatch):
    crash_until(monkeypatch, None)
    # The tiny model takes a token for each letter, and has no room for the examples.
    shorten_prompts(monkeypatch.setattr)
    with contextlib.closing(
        ModelProcess(write_tiny_model(tmp_path / "tiny.gguf"), tmp_path)
    ) as model:
        asked.workspace.model = model
        asked.type("Total units")
        assert "model stopped unexpectedly" in asked.last_card().answer.text
        assert model.wait_loaded(stop)
    goes_on(asked)


def test_a_memory_bomb(asked):
    assert (
        "more memory"
        in asked.ask("Total units", "answer = np.ones(10**11).sum() + len(df)").answer.text
    )
    goes_on(asked)


def test_a_full_disk_keeps_the_old_file(asked, picks, tmp_path):
    def save_report():
        asked.choose("Report…")
        (dialog := asked.dialog(ExportDialog)).kinds["html"].click()
        dialog.accept()

    for name, save in {
        "work.hushtable": lambda: asked.choose("Save workspace as"),
        "report.html": save_report,
    }.items():
        (folder := tmp_path / f"for {name}").mkdir()
        (file := picks(folder / name)).write_text("old")
        with full_disk():
            save()
            asked.until(lambda name=name: asked.sees(f"{name} could not be saved"))
        assert [each.read_text() for each in folder.iterdir()] == ["old"]
        save()
        asked.until(lambda file=file: b"Total units" in file.read_bytes())


def test_a_download_goes_on_after_a_full_disk(monkeypatch, tmp_path, stop):
    store = ModelStore(tmp_path / "models")
    with serving(b"GGUF" + bytes(50_000), monkeypatch) as hub:
        with full_disk(), pytest.raises(ModelError, match="could not be saved"):
            store.get(hub.entry, lambda *_: None, stop)
        assert store.installed() == []
        assert store.get(hub.entry, lambda *_: None, stop).path.read_bytes() == hub.content


def test_a_source_is_deleted_and_then_rewritten(asked, shop_file):
    shop_file.unlink()
    goes_on(asked)
    assert asked.sees("no longer where it was")
    shop_file.write_text(SHOP + "R9,2025-04-03,York,Lamp,6,$1.00\n")
    goes_on(asked)
    asked.press("Read it again")
    asked.settle()
    assert asked.ask("Total units", TOTAL).answer.value == 30


def test_a_damaged_workspace_leaves_the_open_one(asked, tmp_path):
    (file := tmp_path / "cut.hushtable").write_text('{"format": "hushtable-workspace", "ver')
    asked.window.work.edits.unsaved = False
    asked.drop(file)
    assert asked.sees("is damaged")
    goes_on(asked)


def test_damaged_settings_and_recovery_are_set_aside(arrive, shop_file):
    (app_folder() / "recovery" / "crashed").mkdir(parents=True)
    for name in ("settings.json", "recovery/crashed/work"):
        (app_folder() / name).write_bytes(b"\xff{")
    someone = arrive()
    assert someone.sees("settings file was damaged")
    assert someone.window.work.settings.private
    someone.drop(shop_file)
    goes_on(someone)


def test_two_copies_keep_their_own_work_and_each_others_settings(asked, arrive, shop_file):
    asked.until(lambda: any(app_folder().glob("recovery/*/work")))
    second = arrive()
    second.drop(shop_file)
    assert second.workspace.answers == []
    second.window.work.settings.private = True
    second.window.work.apply_settings()
    second.leave()
    assert any(app_folder().glob("recovery/*/work"))
    goes_on(asked)
    asked.leave()
    assert (load_settings().private, load_settings().recent) == (True, [])


def test_stop_at_any_moment(asked):
    chance = random.Random(9)
    for _ in range(6):
        asked.script(chance.choice([TOTAL, ENDLESS, None]))
        asked.type("Total units")
        asked.qtbot.wait(chance.choice([1, 10, 60, 400]))
        asked.window.conversation.stop()
        asked.settle()
    assert {answer.text for answer in asked.workspace.answers} <= {
        "Stopped.",
        "The total of Units is 24.",
    }
    assert len(asked.workspace.answers) == 7
    goes_on(asked)


@pytest.mark.parametrize("wait_ms", [0, 150, 700, None])
def test_quit_at_any_moment_leaves_no_process(arrive, shop_file, wait_ms):
    before = set(psutil.Process().children())
    someone = arrive(shop_file)
    if wait_ms is None:  # Once the kernel has run something.
        someone.until(lambda: someone.window.suggestions.charts)
    else:
        someone.qtbot.wait(wait_ms)
    if someone.workspace.tables:
        someone.script(ENDLESS)
        someone.type("Total units")
        someone.qtbot.wait(200)
    someone.leave()
    someone.qtbot.wait(300)
    someone.until(lambda: set(psutil.Process().children()) <= before)
    assert not any(app_folder().glob("recovery/*"))


def test_an_unforeseen_error_keeps_the_question(asked, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(asked.workspace.model, "write", lambda *_: 1 / 0)
        answer = asked.ask("Average price").answer
    assert (answer.question, answer.status) == ("Average price", "failed")
    goes_on(asked)


def test_a_slow_stop_does_not_reach_the_next_workspace(asked, confirms, monkeypatch):
    released, write = threading.Event(), asked.workspace.model.write
    monkeypatch.setattr(asked.workspace.model, "write", lambda *a: released.wait() and write(*a))
    asked.type("Average price")
    asked.qtbot.wait(200)
    confirms("Forget everything")
    asked.choose("Forget everything")
    asked.until(lambda: not asked.workspace.answers)
    released.set()
    asked.settle()
    assert asked.workspace.answers == []


def test_everything_is_forgotten_on_a_full_disk(asked, confirms, home):
    asked.until(lambda: any(home.glob("recovery/*/work")))
    confirms("Forget everything")
    with full_disk():
        asked.choose("Forget everything")
        asked.settle()
    assert not [f for f in home.rglob("*") if f.is_file() and b"shop" in f.read_bytes()]


@pytest.mark.parametrize("way_out", ["Cancel", "Quit"])
def test_recovered_work_is_kept_until_it_has_been_shown(arrive, shop, way_out):
    shop.notes = ["revenue is units times price"]
    (crashed := Recovery()).keep(snapshot(shop, None))
    crashed.let_go()
    first = arrive()
    if way_out == "Cancel":
        first.press("Cancel", first.window.progress)
        first.settle()
    first.leave()
    second = arrive()
    second.settle()
    assert second.workspace.notes == shop.notes


def test_a_save_outlasts_a_cancelled_job_and_quit(asked, picks, tmp_path):
    file = picks(tmp_path / "work.hushtable")
    asked.window.work.jobs.run("Reading", lambda task: task.stop.wait())
    asked.choose("Save workspace")
    asked.choose("Quit")
    assert asked.window.isVisible()
    asked.press("Cancel", asked.window.progress)
    asked.until(lambda: not asked.window.isVisible())
    assert b"Total units" in file.read_bytes()


def test_what_another_copy_saved_is_not_replaced_unasked(asked, picks, confirms, tmp_path):
    file = picks(tmp_path / "work.hushtable")
    asked.choose("Save workspace")
    asked.settle()
    file.write_text("theirs")
    mine = picks(tmp_path / "mine.hushtable")
    confirms("Save mine as…")
    asked.choose("Save workspace")
    asked.settle()
    assert (file.read_text(), b"Total units" in mine.read_bytes()) == ("theirs", True)

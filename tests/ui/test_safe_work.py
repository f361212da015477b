"""What goes wrong with one part of the work costs no other."""

import json
import os
import shutil
from pathlib import Path

import pytest

from hushtable.ui.ask import result
from hushtable.ui.ask import tab as ask_tab
from hushtable.ui.charts import view
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.grid import Grid
from hushtable.ui.report.export_dialog import ExportDialog
from hushtable.workspace import file_format
from hushtable.workspace.exports import notebook
from hushtable.workspace.recovery import Recovery
from tests.charts.drawing import WATERFALL
from tests.support import SHOP
from tests.ui.doing import run, save

TOTAL = "df['Units'].sum()"
BY_TOWN = "df.groupby('Town')['Units'].sum()"
EMPTY_CHART = Path(__file__).parents[1] / "workspace" / "versions" / "1-empty-chart.hushtable"


def fail(*_):
    raise ZeroDivisionError


def crashed(home, name, content):
    (folder := home / "recovery" / name).mkdir(parents=True)
    (folder / "work").write_bytes(content)
    return folder / "work"


def noted(note):
    return file_format.encode(file_format.Saved((), (note,), ()))


def test_a_file_with_an_empty_chart_opens_and_saving_keeps_the_original(arrive, tmp_path):
    person = arrive(file := Path(shutil.copy(EMPTY_CHART, tmp_path / "w.hushtable")))
    person.until(lambda: person.workspace.answers)
    person.last_card()
    assert len(person.window.ask.turns.cards) == 4
    assert person.sees("the chart of answer 2, the chart of answer 3, pinned chart 1")
    for _ in range(2):
        person.choose("Save workspace")
        person.settle()
    assert person.sees("still in w (original).hushtable")
    assert [each.read_bytes() for each in tmp_path.glob("w (*")] == [EMPTY_CHART.read_bytes()]
    assert (len(file_format.read(file).answers), file_format.read(file).losses) == (4, ())


def test_a_chart_that_fails_costs_neither_its_answer_nor_the_report(
    person, picks, tmp_path, monkeypatch
):
    monkeypatch.setattr(view, "Canvas", fail)
    card = run(person, BY_TOWN)
    assert person.sees("Copy diagnostics", card) and not person.sees("ZeroDivision")
    assert card.findChild(Grid).content.text(0, 0) == "York"
    assert person.sees("24", run(person, TOTAL))
    person.choose("Copy as a picture")
    assert person.sees("could not be shown", person.window.problems)
    file = picks(tmp_path / "report.html")
    person.choose("Conversation…")
    dialog = person.dialog(ExportDialog)
    dialog.kinds["html"].click()
    person.press("Export…", dialog)
    person.until(file.exists)
    assert "could not be drawn" in file.read_text() and "Hull" in file.read_text()


def test_a_chart_that_fails_while_it_is_drawn_gives_way_to_a_sentence(qtbot, monkeypatch):
    monkeypatch.setattr(view.Canvas, "draw", fail)
    qtbot.addWidget(shown := view.ChartView(WATERFALL, later=True))
    qtbot.waitUntil(lambda: "could not be shown" in shown.notes.text())


def test_a_group_without_a_figure_leaves_the_other_bars_true(person):
    canvas = run(person, "df.groupby('Item')['Price'].mean()").findChild(view.ChartView).canvas
    assert canvas.panels[0].plot.viewRange()[1][1] > 155


def test_a_card_that_fails_can_be_deleted_and_holds_up_no_other(person, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(result, "has_table", fail)
        broken = run(person, BY_TOWN)
    with monkeypatch.context() as patch:
        patch.setattr(ask_tab, "AnswerCard", fail)
        assert "could not be shown" in run(person, BY_TOWN).text()
    assert person.sees("24", run(person, TOTAL))
    person.choose("Delete", broken)
    assert len(person.workspace.answers) == 2


@pytest.mark.parametrize("content", [b"\xff{", b'{"format": "hushtable-workspace", "version": 9}'])
def test_a_recovery_copy_that_cannot_be_read_is_kept_and_named(arrive, home, content):
    os.utime(crashed(home, "earlier", noted("sound")), (1, 1))
    crashed(home, "later", content)
    person = arrive()
    person.settle()
    (kept,) = home.glob("recovery/*.hushtable")
    assert person.sees(str(kept)) and person.workspace.notes == ["sound"]
    person.leave()
    assert kept.read_bytes() == content


def test_a_recovery_copy_comes_back_without_its_bad_part_and_is_kept_whole(arrive, home):
    crashed(home, "one", EMPTY_CHART.read_bytes())
    person = arrive()
    person.settle()
    assert len(person.workspace.answers) == 4 and person.sees("pinned chart 1")
    person.leave()
    (kept,) = home.glob("recovery/*")
    assert kept.read_bytes() == EMPTY_CHART.read_bytes()


def test_the_work_of_a_second_crashed_window_is_offered(arrive, home, shop_file, confirms):
    os.utime(crashed(home, "a", noted("earlier")), (1, 1))
    crashed(home, "b", noted("later"))
    (running := Recovery()).keep(file_format.Saved((), ("in use",), ()))
    person = arrive(shop_file)
    person.until(lambda: person.workspace.tables)
    assert person.workspace.notes == ["later"] and person.sees("from another window")
    confirms("Don’t save")
    person.press("Open waiting work")
    person.settle()
    assert person.workspace.notes == ["earlier"] and not person.sees("from another window")
    running.discard()


def test_a_workspace_opened_by_a_link_is_saved_where_it_lies(person, picks, tmp_path):
    run(person, TOTAL)
    real = save(person, picks, tmp_path / "team.hushtable")
    (tmp_path / "desk").mkdir()
    (link := tmp_path / "desk" / "link.hushtable").symlink_to(real)
    person.drop(link)
    run(person, BY_TOWN)
    save(person, picks, link)
    saved = json.loads(real.read_bytes())
    assert link.is_symlink() and not person.window.work.file.saved_by_another
    assert (len(saved["turns"]), saved["sources"][0]["nearby"]) == (2, "shop.csv")


def test_an_export_never_replaces_a_file_that_is_or_was_a_source(
    person, picks, shop_file, tmp_path
):
    def is_refused(file):
        picks(file)
        work.messages.clear_problem()
        person.press("Export…", card)
        person.settle()
        return person.sees("never changed") and shop_file.read_text() == SHOP

    work, card = person.window.work, run(person, BY_TOWN)
    (link := tmp_path / "other.csv").hardlink_to(shop_file)
    assert is_refused(shop_file) and is_refused(link)

    (may := tmp_path / "may.csv").write_text(SHOP)
    work.sources.replace_files({"shop": may})
    card = person.last_card()
    assert [table.path for table in person.workspace.tables] == [may]
    work.settings.recent = []  # As in private mode.
    assert is_refused(shop_file) and is_refused(may)
    assert not is_refused(tmp_path / "towns.csv") and (tmp_path / "towns.csv").exists()

    (tmp_path / f"analysis.{person.workspace.tables[0].name}.parquet").symlink_to(shop_file)
    picks(tmp_path / "analysis.ipynb")
    person.window.exporter.save_notebook()
    person.settle()
    assert person.sees("never changed") and shop_file.read_text() == SHOP


def test_running_again_reads_a_changed_file_first_or_runs_nothing(person, shop_file):
    run(person, TOTAL)
    shop_file.write_text(SHOP + "R9,2025-04-20,Bath,Rug,1000,$9\n")
    person.choose("Run every question again")
    answer = person.last_card().answer
    assert answer.value == 1024 and not person.window.outdated.isVisible()
    for spoil, reason in (
        (lambda: shop_file.write_text(""), "empty"),
        (shop_file.unlink, "missing"),
    ):
        spoil()
        person.choose("Run every question again")
        assert person.last_card().answer is answer
        assert person.sees("Nothing was run") and person.sees(reason, person.window.problems)


def test_cancel_stops_a_notebook_and_leaves_no_file(person, picks, tmp_path, monkeypatch):
    def slowly(rows, file, stop):
        stop.wait()
        write(rows, file, stop)

    write = notebook._write_parquet
    monkeypatch.setattr(notebook, "_write_parquet", slowly)
    run(person, TOTAL)
    (tmp_path / "out").mkdir()
    picks(tmp_path / "out" / "analysis.ipynb")
    person.choose("Jupyter notebook")
    person.press("Cancel", person.window.progress)
    person.settle()
    assert list((tmp_path / "out").iterdir()) == []


def test_show_rows_takes_more_than_one_message_holds(person):
    code = "pd.DataFrame(np.ones((100_000, 70)))"
    window = person.window
    dialog = RowsDialog(window.work, window.exporter, "Wide", code, None, window)
    dialog.open()
    person.until(lambda: not person.sees("Fetching", dialog))
    assert dialog.grid.shown_rows().shape == (100_000, 70)
    dialog.close()

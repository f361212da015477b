import datetime as dt
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushtable.analyst.steps import Answer
from hushtable.cleaning.history import History
from hushtable.reports.report import Report, chart_result
from hushtable.sources.opening import Opener
from hushtable.workspace import file_format, file_parts, saving
from hushtable.workspace.plain_data import answer_json
from hushtable.workspace.reporting import result_of
from hushtable.workspace.rerunning import rerun_answer
from hushtable.workspace.writing import SavingError, replacing
from tests.databases.servers import sqlite_holding
from tests.support import SHOP, answer_to, open_files

VERSIONS = Path(__file__).with_name("versions")


@pytest.fixture
def asked(workspace, shop_file):
    workspace.set_tables(open_files(shop_file))
    workspace.notes = ["revenue is units times price"]
    answer_to(
        workspace,
        "Units last month?",
        "answer = df[df['Date'].dt.to_period('M') == today.to_period('M') - 1]['Units'].sum()",
    )
    by_town = answer_to(workspace, "Units by town", "answer = df.groupby('Town')['Units'].sum()")
    workspace.report = workspace.report.adding(chart_result(by_town.chart))
    return workspace


def test_what_is_saved_comes_back(asked, tmp_path):
    saved = file_format.decode(file_format.encode(saving.snapshot(asked, tmp_path)), "work")
    assert list(map(answer_json, saved.answers)) == list(map(answer_json, asked.answers))
    assert list(saved.notes) == asked.notes
    assert saved.report.items[0].chart.data == asked.report.items[0].chart.data


@pytest.mark.parametrize("version", range(1, file_format.VERSION + 1))
def test_every_released_version_opens_and_runs_again(version, workspace, tmp_path, stop):
    (tmp_path / "shop.csv").write_text(SHOP)
    saved = file_format.read(VERSIONS / f"{version}.hushtable")
    assert (saved.answers[0].value, saved.notes) == (11, ("revenue is units times price",))
    assert saved.report.items[0].chart.data.to_pydict()["Units"] == [4, 8, 12]
    with Opener() as opener:
        tables = saving.reopen_all(saved.sources, tmp_path, opener).tables
    workspace.set_tables(tables, History(saved.steps))
    again = [rerun_answer(workspace, answer, saved.sources, stop) for answer in saved.answers]
    assert [answer.value for answer in again] == [answer.value for answer in saved.answers]


def test_a_newer_version_is_refused_by_name():
    with pytest.raises(SavingError, match="newer"):
        file_format.decode(b'{"format": "hushtable-workspace", "version": 99}', "work")


@settings(max_examples=300)
@given(place=st.floats(0, 1), cut=st.integers(0, 40), patch=st.text('AQg/09"{[,', max_size=4))
def test_a_damaged_file_opens_or_gives_a_clear_error(place, cut, patch):
    data = (VERSIONS / "1.hushtable").read_bytes()
    start = int(place * len(data))
    try:
        saved = file_format.decode(data[:start] + patch.encode() + data[start + cut :], "work")
    except SavingError as error:
        assert str(error).startswith("work ")
    else:
        assert all(answer_json(answer)["question"] is not None for answer in saved.answers)


def test_a_source_is_found_when_its_folder_moves_and_missed_when_it_goes(
    asked, shop_file, tmp_path
):
    sources, moved = saving.snapshot(asked, tmp_path).sources, tmp_path / "moved"
    moved.mkdir()
    shutil.move(shop_file, moved)
    with Opener() as opener:
        assert saving.reopen_all(sources, moved, opener).tables[0].path == moved / "shop.csv"
        assert "not found" in saving.reopen_all(sources, tmp_path, opener).missing[0][1]


def rerun_on(workspace, file, text, stop):
    before = saving.snapshot(workspace, file.parent).sources
    file.write_text(text)
    workspace.set_tables(open_files(file))
    workspace.model, workspace.today = None, dt.date(2025, 5, 10)
    return [rerun_answer(workspace, answer, before, stop) for answer in workspace.answers]


def test_last_month_moves_on_with_next_months_file(asked, shop_file, stop):
    units, by_town = rerun_on(asked, shop_file, SHOP + "R9,2025-04-20,Bath,Rug,30,$9\n", stop)
    assert (units.value, by_town.chart.data.num_rows) == (35, 4)


def test_a_changed_column_is_named(asked, shop_file, stop):
    units, by_town = rerun_on(asked, shop_file, SHOP.replace("Town", "Town name"), stop)
    assert (units.status, by_town.status) == ("answered", "failed")
    assert "“Town”" in by_town.text
    assert "“Town name”" in by_town.text


def test_code_that_the_checks_refused_gives_no_figure_later(shop, stop):
    refused = Answer("Total units", "failed", "I could not.", code="answer = 99", steps=2)
    assert rerun_answer(shop, refused, [], stop) is refused


def test_a_quotation_follows_its_document(workspace, tmp_path, stop):
    (file := tmp_path / "terms.md").write_text("Lamps are guaranteed for two years.")
    workspace.set_tables(open_files(file))
    first = answer_to(workspace, "How long are lamps guaranteed?", "search_documents()")
    assert rerun_answer(workspace, first, [], stop) is first
    (again,) = rerun_on(workspace, file, "Lamps are guaranteed for five years.", stop)
    assert "five years" in again.citations[0].quote


def test_a_table_that_has_gone_is_not_replaced_by_its_neighbour(tmp_path):
    month = pd.DataFrame({"Units": [1, 2]})
    file = sqlite_holding(tmp_path / "till.db", {"jan": month, "feb": month})
    sources = [saving.source_of(table) for table in open_files(file)]
    file.unlink()
    sqlite_holding(file, {"jan": month})
    with Opener() as opener:
        found = saving.reopen_all(sources, tmp_path, opener)
    assert ([t.name for t in found.tables], found.missing[0][0].name) == (["jan"], "feb")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_work_on_a_file_whose_name_is_not_unicode_is_saved(tmp_path):
    (file := tmp_path / os.fsdecode(b"caf\xe9.csv")).write_text(SHOP)
    sources = tuple(saving.source_of(table, tmp_path) for table in open_files(file))
    saved = file_format.Saved(sources, ("a note",), ())
    assert file_format.decode(file_format.encode(saved), "work").notes == ("a note",)


def test_a_failed_save_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "work.hushtable"
    file.write_text("old")
    with pytest.raises(SavingError, match="No space"), replacing(file) as draft:
        draft.write(b"new")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(file.name, "old")]


def test_large_parts_are_written_in_pieces_to_the_same_bytes(shop, stop, monkeypatch):
    answer = shop.run("df.groupby('Town')['Units'].sum()", stop)
    report = Report().adding(result_of(shop, answer))
    saved = file_format.Saved((), ("a note",), (answer, answer), report=report)
    whole = file_format.encode(saved)
    monkeypatch.setattr(file_parts, "PIECE_BYTES", 30)
    assert file_format.encode(saved) == whole
    assert (
        file_format.decode(whole, "work").report.results[0].answer.chart.data == answer.chart.data
    )

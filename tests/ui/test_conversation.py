import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QInputDialog,
    QLineEdit,
)

from hushtable.ui.ask.code import CodeEditor
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.grid import Grid

TOTAL = "answer = df['Units'].sum()"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"


@pytest.fixture
def person(same_person):
    return same_person


def test_drop_ask_answer_and_chart_with_the_real_model(arrive, warm_file, shop_file):
    person = arrive(model=str(warm_file))
    person.drop(shop_file)
    person.until(lambda: person.window.models.backend)
    card = person.ask("what is the average price?")
    assert person.sees("$65", card)
    assert person.sees("1 empty cell left out", card)
    chart = person.ask("plot units by month").findChild(ChartCard)
    assert chart.chart.data["Units"].to_pylist() == [3, 5, 11, 5]
    assert chart.view.canvas.isVisible()
    assert person.sees("Code isolated")


def test_the_model_reads_a_question_while_it_is_typed(person):
    person.script(TOTAL)
    model = person.workspace.model
    person.qtbot.keyClicks(person.window.ask.composer, "All the units in Leeds to")
    person.until(lambda: any(each.turns[-1].endswith("in Leeds") for each in model.read_ahead))
    person.type("gether")
    person.until(lambda: model.requests)
    *_, read = (each for each in model.read_ahead if each.lane == "main" and each.turns[-1])
    asked = model.requests[0].prompt
    assert (read.fixed, read.about) == (asked.fixed, asked.about)
    assert asked.turns[-1].startswith(read.turns[-1])
    person.settle()


def test_an_answer_can_be_checked_and_copied(person):
    card = person.ask("Total units in Leeds", "answer = df[df['Town'] == 'Leeds']['Units'].sum()")
    assert person.sees("3 of 8 rows", card)
    person.press("Copy", card)
    assert QApplication.clipboard().text() == "8"
    person.press("Show rows", card)
    rows = person.dialog(RowsDialog)
    person.until(lambda: rows.grid.content.rowCount())
    assert rows.grid.shown_rows()["Ref"].to_pylist() == ["R1", "R3", "R6"]


def test_rows_past_those_shown_are_exported_too(person, picks, tmp_path, monkeypatch):
    fetch = person.workspace.rows
    monkeypatch.setattr(
        person.workspace, "rows", lambda code, stop, today, limit=3: fetch(code, stop, today, limit)
    )
    person.press("Show rows", person.ask("Total units", TOTAL))
    person.until(lambda: person.sees("The first 3 of 8 rows"))
    file = picks(tmp_path / "rows.csv")
    person.press("Export", person.dialog(RowsDialog))
    person.settle()
    assert len(file.read_text().splitlines()) == 9


def test_closing_the_rows_stops_their_query(person, monkeypatch):
    stops = []
    monkeypatch.setattr(
        person.workspace, "rows", lambda _, stop, today: stops.append(stop) or 1 / 0
    )
    person.press("Show rows", person.ask("Total units", TOTAL))
    person.until(lambda: stops)
    person.press("Close", person.dialog(RowsDialog))
    assert stops[0].is_set()


def test_a_table_sorts_and_pastes_into_excel(person):
    card = person.ask("Total units by town", BY_TOWN)
    grid = card.findChild(Grid)
    grid.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    person.until(lambda: grid.content.text(0, 0) == "Hull")
    person.press("Copy", card)
    person.settle()
    assert QApplication.clipboard().text().startswith("Town\tUnits\nHull\t4\n")
    assert "<table" in QApplication.clipboard().mimeData().html()


def test_code_is_edited_and_run_again(person):
    card = person.ask("Total units", TOTAL)
    person.press("Steps and code", card)
    card.findChildren(CodeEditor)[-1].setPlainText("df['Units'].max()")
    person.press("Run this code", card)
    assert person.last_card().answer.value == 6


def test_a_turn_is_tried_again_reworded_and_deleted(person, monkeypatch):
    person.press("Try again", person.ask("Total units", TOTAL, "answer = len(df)"))
    card = person.last_card()
    assert card.answer.value == 8 and TOTAL in person.workspace.model.prompts[1]
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Average units", True))
    person.script("answer = df['Units'].mean()")
    person.choose("Edit the question", card)
    card = person.last_card()
    assert [answer.value for answer in person.workspace.answers] == [3]
    person.choose("Delete", card)
    assert person.window.ask.turns.cards == []


def test_a_refusal_offers_a_question_to_click(person):
    card = person.ask("Total weight", 'missing("weights", nearest="How many units?")', TOTAL)
    person.press("How many units?", card)
    assert person.last_card().answer.value == 24


def test_stop_ends_a_question_and_the_next_one_works(person):
    person.script(None)
    person.type("Total units")
    person.press("Stop")
    assert person.sees("Stopped", person.last_card())
    assert person.ask("Total units", TOTAL).answer.value == 24


def test_names_complete_and_the_up_arrow_recalls(person, qtbot):
    person.ask("Total units", TOTAL)
    box = person.window.ask.composer
    qtbot.keyClicks(box, "average pr")
    qtbot.keyClick(box, Qt.Key.Key_Tab)
    assert box.text() == "average Price "
    qtbot.keyClick(box, Qt.Key.Key_Up)
    assert box.text() == "Total units"


def test_a_note_is_used(person):
    person.choose("What your words mean")
    notes = person.dialog(NotesDialog)
    notes.text.setPlainText("revenue is units times price")
    person.press("Keep", notes)
    written = "answer = (df['Units'] * df['Price']).sum()"
    assert person.ask("Total revenue", written).answer.value == 1042
    assert "revenue is units times price" in person.workspace.model.prompts[0]


def test_asking_without_a_model_offers_one_and_keeps_the_question(person):
    person.type("Total units")
    assert person.dialog(ModelsDialog)
    assert person.window.ask.composer.text() == "Total units"


def test_every_control_has_a_name_for_a_screen_reader(person):
    person.ask("Total units by town", BY_TOWN)
    for tab in person.window.tabs.by_name:
        person.window.tabs.go_to(tab)
        kinds = (QAbstractButton, QLineEdit, QAbstractItemView)
        controls = [each for kind in kinds for each in person.window.findChildren(kind)]
        reachable = [
            c for c in controls if c.isVisible() and c.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        assert reachable
        assert [control for control in reachable if not control.accessibleName()] == []


def test_named_results_keep_the_decimals_that_they_were_rounded_to(person):
    mean = "df['Units'].mean()"
    card = person.ask(
        "Two figures", f"answer = {{'a': round({mean} / 7, 4), 'b': {mean} / 7, 'n': len(df)}}"
    )
    rows = card.findChild(Grid).content
    assert [rows.text(row, 1) for row in range(3)] == ["0.4286", "0.429", "8"]
    assert "a: 0.4286" in card.answer.text

"""The controls of a chart, and the window around a long conversation."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QScrollArea

from hushtable.computation.recipe import Recipe
from hushtable.computation.terms import Constant, Field, Operation
from hushtable.ui.ask.table import AnswerTable
from hushtable.ui.ask.turns import RECENT
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.report.export_dialog import ExportDialog
from tests.ui.doing import pick, run

BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"


@pytest.fixture
def person(same_person):
    return same_person


def enter(person, field, text):
    field.setText(text)
    person.qtbot.keyClick(field, Qt.Key.Key_Return)


def test_an_answers_chart_is_made_ones_own_and_stays_so(person):
    turn = person.ask("Plot units by town", "chart(df, 'bar', x='Town', y='Units')")
    card = turn.findChild(ChartCard)
    person.press("Change chart", card)
    pick(card.controls.boxes["line"], "Price")
    person.until(lambda: card.chart.spec.mark == "combo")
    person.press("Format", card)
    controls = card.formatting
    enter(person, controls.texts["title"], "<b>Sold")
    enter(person, controls.texts["target"], "lots")
    assert person.sees("A target is a number", card)
    enter(person, controls.texts["target"], "10")
    pick(controls.boxes["decimals"], "0")
    pick(controls.boxes["labels"], "Hidden")
    pick(controls.coloured, "Hull")
    pick(controls.colour, "Red")
    look = card.chart.look
    assert (look.target, look.numbers.decimals, look.labels) == (10, 0, False)
    assert (look.colours, look.y_title) == ((("Hull", "red"),), None)
    assert person.last_card() is turn and person.workspace.answers == [turn.answer]

    person.choose("Run every question again")
    person.until(lambda: person.last_card() is not turn)
    chart = person.workspace.answers[0].chart
    assert (chart.look, chart.spec.line) == (look, "Price") and person.sees("<b>Sold")

    # A suggested question follows on from it, and needs no model.
    person.ask("Units by town", BY_TOWN)
    person.workspace.model = None
    person.press("Total Units by Item")
    assert person.last_card().answer.chart.data["Units"].to_pylist() == [10, 8, 3, 3]


def test_a_suggested_chart_is_filtered(person):
    chart = next(c for c in person.until(lambda: person.window.suggestions.charts) if c.spec.y)
    person.qtbot.addWidget(card := ChartCard(chart, person.window.work, person.window.exporter))
    card.show()
    person.press("Change chart", card)
    person.press("Add a filter", card)
    person.until(lambda: card.filters.form)
    card.filters.wanted.emit(Recipe("df", filters=(Operation(">", (Field("Units"), Constant(2))),)))
    person.until(lambda: card.chart.scope)
    assert card.chart.title == f"{chart.title} (Units is above 2)"
    person.press("Units is above 2", card)


def test_a_long_conversation_shows_its_end_and_the_rest_on_request(person):
    first = run(person, "df['Units'].sum()").answer
    person.workspace.answers = [replace(first, question=f"Question {n}") for n in range(300)]
    person.window.work.file.replaced.emit()
    person.window.work.edits.record()
    turns, bar = (
        person.window.ask.turns,
        person.window.ask.findChild(QScrollArea).verticalScrollBar(),
    )
    assert person.last_card().answer.question == "Question 299" and len(turns.cards) == RECENT
    person.until(lambda: bar.value() == bar.maximum() > 0)
    top = turns.cards[0]
    bar.triggerAction(bar.SliderAction.SliderToMinimum)
    person.until(lambda: len(turns.cards) == 2 * RECENT)
    person.until(lambda: not top.visibleRegion().isEmpty() and bar.value() > 0)
    person.ask("Once more", "df['Units'].max()")
    assert len(turns.cards) == RECENT and len(person.workspace.answers) == 301


def test_a_table_is_in_its_charts_order_unless_the_code_sorted_it_and_has_no_empty_frame(person):
    grid = run(person, BY_TOWN).findChild(AnswerTable).grid
    units = grid.shown_rows()["Units"].to_pylist()
    assert units == sorted(units, reverse=True)
    person.until(lambda: grid.viewport().width() == grid.horizontalHeader().length())
    person.until(lambda: grid.viewport().height() == grid.verticalHeader().length())
    grid.clicked.emit(grid.content.index(0, 1))
    dialog = person.dialog(RowsDialog)
    assert person.sees(f"Town is {grid.content.text(0, 0)}", dialog)
    dialog.reject()

    grid = run(person, f"{BY_TOWN}.sort_index()").findChild(AnswerTable).grid
    towns = grid.shown_rows()["Town"].to_pylist()
    assert towns == sorted(towns) and grid.shown_rows()["Units"].to_pylist() != units


def test_no_python_shows_outside_steps_and_code(person):
    table = run(person, "df['Item'].unique()").findChild(AnswerTable)
    assert table.grid.shown_rows().column_names == ["Item"]
    card = run(person, "df['Colour'].sum()")
    assert person.sees("could not be worked out", card) and not person.sees("KeyError")
    person.press("Steps and code", card)
    person.until(lambda: person.sees("KeyError", card))


def test_shortcuts_work_from_the_question_box_and_saving_starts_beside_the_data(
    arrive, shop_file, monkeypatch
):
    (person := arrive()).drop(shop_file)
    starts, composer = [], person.window.ask.composer
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: starts.append(a[2]) or ("", ""))
    run(person, BY_TOWN)
    person.choose("Save workspace")
    assert Path(starts[0]).parent == shop_file.parent
    person.window.activateWindow()
    composer.setFocus()
    person.until(composer.hasFocus)
    # Only on Linux does a box want Ctrl+E. This one it wants everywhere.
    person.window.menuBar().addAction("Other", "Ctrl+Backspace", lambda: starts.append("other"))
    person.qtbot.keyClick(composer, Qt.Key.Key_Backspace, Qt.KeyboardModifier.ControlModifier)
    assert starts[1:] == ["other"]
    person.qtbot.keyClick(composer, "e", Qt.KeyboardModifier.ControlModifier)
    assert person.dialog(ExportDialog)

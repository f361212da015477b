"""Putting an answer right, a pivot table, and what the person teaches, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox

from hushtable.sources.display import plain_rows
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.dialogs.definition import DefinitionDialog
from hushtable.ui.dialogs.notes import NotesDialog
from hushtable.ui.dialogs.relating import MatchDialog, StackDialog
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.ui.grid import Grid
from hushtable_models.requests import Completion
from tests.support import SHOP

TOTAL = "answer = df['Units'].sum()"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"


@pytest.fixture
def person(same_person):
    return same_person


def form_of(person, part):
    card = person.last_card()
    person.press(part, card)
    return person.until(lambda: card.reading.parts.form)


def pick(box, text):
    assert box.findText(text) >= 0 or box.isEditable()
    box.setCurrentText(text)


def apply(person, button="Apply"):
    person.press(button, person.last_card())
    return person.last_card()


def lessons(person):
    return [(each.question, each.code) for each in person.workspace.taught.lessons]


def test_a_part_is_changed_added_and_removed_and_the_answer_is_remembered(person):
    person.ask("Units by town", BY_TOWN)
    person.window.work.edits.unsaved, person.workspace.model = False, None
    pick(form_of(person, "total of Units").how, "Highest")
    card = apply(person)
    assert card.findChild(ChartCard).chart.data["Units"].to_pylist() == [3, 4, 6]
    assert person.sees("“highest Units” in place of “total of Units”", card)
    assert (
        lessons(person) == [("Units by town", card.answer.code)]
        and person.window.work.edits.unsaved
    )

    form = form_of(person, "Add a filter")
    controls = [*form.findChildren(QComboBox), *form.findChildren(QAbstractButton)]
    assert all(control.accessibleName() for control in controls)
    line = form.conditions.lines[0]
    pick(line.subject.column, "Units")
    pick(line.test, "is not")
    pick(line.values[0], "six")
    card = apply(person)
    assert person.sees("“six” is not a number", card)
    pick(line.values[0], "6")
    assert plain_rows(apply(person).answer.value.rows) == [["Hull", 3], ["Leeds", 4], ["York", 5]]

    form = form_of(person, "Add an order")
    for box, text in ((form.direction, "Lowest first"), (form.place, "The first"), (form.give, "Only the names")):  # fmt: skip
        pick(box, text)
    form.count.setValue(1)
    assert apply(person).answer.value == "Hull"

    line = form_of(person, "Units is not 6").conditions.lines[0]
    pick(line.subject.column, "Town")
    pick(line.test, "is")
    pick(line.values[0], "Ely")
    assert person.sees("No rows fit", apply(person))
    pick(line.values[0], "york")
    assert apply(person).answer.value == "York"

    form_of(person, "Town is York")
    assert apply(person, "Remove").answer.value == "Hull"
    card = apply(person, "Undo")
    assert card.answer.value == "York" and lessons(person) == [("Units by town", card.answer.code)]


def test_a_pivot_table_needs_no_model_and_a_figure_opens_its_rows(person, qtbot):
    person.press("Pivot table")
    pick(form_of(person, "Add a group").subject.column, "Town")
    apply(person)
    form = form_of(person, "Add columns")
    pick(form.subject.column, "Date")
    pick(form.subject.part, "Quarter")
    apply(person)
    form = form_of(person, "number of rows")
    pick(form.how, "Total")
    pick(form.subject.column, "Units")
    sign, operand = form.per_row.lines[0]
    pick(sign, "×")
    pick(operand, "Price")
    card = apply(person)
    assert plain_rows(card.answer.value.rows)[2:] == [
        ["York", 390, 90, 480],
        ["Total", 952, 90, 1042],
    ]
    assert person.workspace.model is None and not lessons(person)
    grid = card.findChild(Grid)
    grid.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    person.until(lambda: grid.content.text(0, 0) == "York")
    place = grid.visualRect(grid.content.index(0, 1)).center()
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=place)
    rows = person.dialog(RowsDialog)
    person.until(lambda: rows.grid.content.rowCount())
    assert rows.grid.shown_rows()["Ref"].to_pylist() == ["R2", "R5"]


def test_a_reading_that_a_check_spoke_against_can_still_be_chosen(person):
    counted, added = "answer = df['Units'].count()", Completion(TOTAL, (-5,))
    assert person.sees("Less likely, 8", person.ask("How many units", counted, added))
    assert apply(person, "I meant this").answer.value == 8


def test_an_answer_is_chosen_ticked_corrected_in_words_or_followed(person):
    both = Completion(TOTAL, (-5,)), Completion("answer = df['Units'].max()", (-2,))
    for question, figure in (("Units", "24"), ("Quantity", "6")):
        assert person.sees("Total of Units", person.ask(question, *both))
        answer = apply(person, f"I meant this: {figure}").answer
        assert (answer.status, answer.figure) == ("answered", figure)
        assert lessons(person)[-1] == (question, answer.code)

    person.ask("Typical units", "answer = df['Units'].mean()")
    apply(person, "This is right")
    assert lessons(person)[-1][0] == "Typical units"
    apply(person, "This is right")
    assert len(lessons(person)) == 2
    person.script("answer = df['Units'].median()")
    person.workspace.model.kinds = {"I meant the median": "correction"}
    card = person.ask("I meant the median")
    person.until(lambda: person.sees("“median of Units” in place of “average of Units”", card))

    card = person.ask("Top rank", "rows = df[df['Units'] > 1]\nanswer = rows['Units'].rank().max()")
    person.until(lambda: person.sees("8 rows → 6 rows", card) and person.sees("one value", card))


def test_definitions_and_lessons_are_listed_changed_and_deleted(person):
    person.script("# Answer type: definition.\ndefine('bulk', df['Units'] >= 4)")
    person.workspace.model.kinds = {"Bulk is 4 units or more": "definition"}
    person.choose("What your words mean")
    (first := person.dialog(NotesDialog)).text.setPlainText("Bulk is 4 units or more")
    person.press("Keep", first)
    person.settle()
    notes = person.dialog(NotesDialog)
    person.until(lambda: person.sees("Units is at least 4: 3 of 8 rows", notes))
    person.press("Edit bulk", notes)
    editor = person.dialog(DefinitionDialog)
    pick(person.until(lambda: editor.form).conditions.lines[0].values[0], "6")
    person.press("Apply", editor)
    person.until(lambda: person.sees("1 of 8 rows", notes))
    person.press("Add a definition", notes)
    editor = person.dialog(DefinitionDialog)
    person.until(lambda: editor.form)
    pick(editor.kind, "stands for a figure")
    editor.word.setText("Price")
    person.press("Apply", editor)
    assert person.sees("already names a column", editor)
    editor.word.setText("pieces")
    person.press("Apply", editor)
    person.until(lambda: person.sees("In the first rows: 2, 1, 4", notes))
    person.press("Keep", notes)
    assert person.ask("Bulk pieces", "answer = df[df['bulk']]['pieces'].sum()").answer.value == 6

    person.ask("Total units", TOTAL)
    apply(person, "This is right")
    for button, left in (("Cancel", 3), ("Keep", 1)):
        person.choose("What your words mean")
        notes = person.dialog(NotesDialog)
        for name in ("Delete bulk", "Delete Total units", button):
            person.press(name, notes)
        assert len(person.workspace.taught.definitions) + len(lessons(person)) == left


def test_the_sidebar_shows_how_tables_relate_and_that_can_be_changed(arrive, tmp_path):
    towns = "Town,Twin,Area\nYork,Leeds,North\nLeeds,Ely,West\n"
    files = {"shop_jan": SHOP, "shop_feb": SHOP.replace("\nR", "\nS"), "towns": towns}
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    person = arrive()
    person.drop(*(tmp_path / f"{name}.csv" for name in files))
    sidebar = person.window.sidebar
    person.until(lambda: person.sees("75% of rows match", sidebar))
    person.press("Change shop_jan", sidebar)
    dialog = person.dialog(MatchDialog)
    pick(dialog.label, "Twin")
    person.until(lambda: person.sees("37.5% of rows match", dialog))
    person.press("Match them", dialog)
    person.until(lambda: person.sees("by Town = Twin", sidebar))
    assert person.window.work.edits.would_be_lost
    code = "answer = all_shop[all_shop['Area'] == 'North']['Units'].sum()"
    assert person.ask("Units in the North", code).answer.value == 16

    person.press("Change 2 files stacked", sidebar)
    (dialog := person.dialog(StackDialog)).boxes["shop_feb"].click()
    person.press("Keep", dialog)
    person.until(lambda: person.sees("kept apart", sidebar))
    person.press("Pivot table")
    assert person.last_card().answer.value == 8

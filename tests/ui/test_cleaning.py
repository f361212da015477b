import threading

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from hushtable.cleaning.preview import preview
from hushtable.cleaning.step import Step
from hushtable.sources.frames import table_of
from hushtable.ui.data.steps.dialog import StepDialog
from hushtable.ui.data.steps.form import StepForm
from hushtable.ui.data.steps.sample import SampleGrid
from hushtable.ui.dialogs.keep_table import KeepDialog
from hushtable.workspace.saving import source_of
from hushtable.workspace.workspace import Workspace
from hushtable_methods.steps import STEPS
from tests.cleaning.boats import CHANGE, ONE_OF_EACH, TABLES, tried
from tests.support import SHOP
from tests.ui.doing import run, save

UNTIDY = SHOP + "R1,2025-01-05,Leeds,Lamp,2,$20.00\nR9,2025-04-03,leeds,Rug,2,$9.00\n"


def at_untidy_file(arrive, tmp_path):
    (file := tmp_path / "shop.csv").write_text(UNTIDY)
    person = arrive(file)
    person.settle()
    return person


def rows(person):
    person.settle()
    return person.window.work.sources.table.profile.rows


def words(person):
    person.settle()
    return [step.words for step in person.workspace.history.of("shop")]


def right_click(person, row, column):
    grid = person.window.data.grid
    grid.customContextMenuRequested.emit(grid.visualRect(grid.content.index(row, column)).center())
    return person.until(lambda: [m for m in grid.findChildren(QMenu) if m.isVisible()])[0]


def test_a_change_in_words_is_shown_first_and_answers_follow_it(arrive, tmp_path):
    person = at_untidy_file(arrive, tmp_path)
    count = person.ask("How many sales?", "answer = len(df)")
    card = person.ask("Remove the duplicates", CHANGE, "remove_duplicates()")
    grid = person.until(lambda: [g for g in card.findChildren(SampleGrid) if g.rowCount()])[0]
    assert (grid.item(0, 0).text(), grid.item(0, 0).font().strikeOut()) == ("R1", True)
    assert (person.sees("Removes 1 of 10 rows", card), rows(person)) == (True, 10)
    person.press("Apply", card)
    assert (rows(person), person.sees("Out of date", count)) == (9, True)
    person.choose("Undo the last change")
    assert (rows(person), person.sees("Out of date"), person.window.outdated.isVisible()) == (
        10,
        False,
        False,
    )
    person.choose("Redo")
    person.press("Run again", count)
    person.until(lambda: person.workspace.answers[0].value == 9)
    assert (tmp_path / "shop.csv").read_text() == UNTIDY


def test_steps_come_from_the_check_up_and_the_grid_and_can_be_rearranged(arrive, tmp_path, qtbot):
    person = at_untidy_file(arrive, tmp_path)
    data = person.window.data
    person.until(lambda: person.window.tabs.tabText(1) == "Data (3 to check)")
    person.window.tabs.go_to("Data")
    person.press("Show rows", data.checkup)
    assert (data.grid.content.rowCount(), data.grid.content.text(0, 0)) == (1, "R1")
    person.press("Remove duplicates", data.checkup)
    assert rows(person) == 9

    person.choose("Remove rows where it is “York”", menu := right_click(person, 1, 2))
    menu.close()
    dialog = person.dialog(StepDialog)
    person.until(lambda: person.sees("Removes 3 of 9 rows", dialog))
    person.press("Apply", dialog)
    assert rows(person) == 6

    data.steps.list.setCurrentRow(0)
    person.until(lambda: data.grid.content.rowCount() == 10)
    person.press("Back to the latest")
    person.press("Edit…", data.steps)
    dialog = person.dialog(StepDialog)
    condition = dialog.form.fields["where"]
    assert (condition.column.currentText(), condition.value.text()) == ("Town", "York")
    condition.value.selectAll()
    qtbot.keyClicks(condition.value, "Hull")
    person.until(lambda: person.sees("Removes 2 of 9 rows", dialog))
    person.press("Apply", dialog)
    person.settle()
    person.press("Move the step up")
    assert words(person) == ["Remove rows where Town is “Hull”", "Remove duplicate rows"]
    person.press("Delete", data.steps)
    assert (words(person), rows(person)) == (["Remove duplicate rows"], 9)


def test_steps_are_saved_and_replayed_on_next_months_file(arrive, tmp_path, picks):
    person = at_untidy_file(arrive, tmp_path)
    work = person.window.work
    work.cleaning.set_steps(
        "shop", (Step("remove_duplicates"), Step("remove_incomplete_rows", {"columns": ["Price"]}))
    )
    person.settle()
    person.press("Keep as table", run(person, "df.groupby('Item')['Units'].sum()", "Units by item"))
    person.press("Keep as table", person.dialog(KeepDialog))
    assert (rows(person), work.sources.table.name) == (4, "units_by_item")

    work.file.load(save(person, picks, tmp_path / "work.hushtable"))
    assert (rows(person), person.sees("runs only if you agree")) == (8, True)
    (may := tmp_path / "may.csv").write_text(SHOP.replace("Desk", "Sofa"))
    work.sources.read_again(source_of(work.sources.table), may)
    assert (rows(person), person.sees("New in Item: “Sofa”")) == (7, True)
    person.press("Run the code")
    person.settle()
    assert "Sofa" in person.workspace.table("units_by_item").values("Item", 9)

    may.write_text(SHOP.replace("Price", "Unit price"))
    person.drop(may)
    assert person.sees("stops before step 2")
    assert len(words(person)) == 2


def test_each_form_gives_back_the_step_that_it_was_opened_with(qtbot):
    for method, table, arguments in ONE_OF_EACH:
        _, first = tried(method, table, **arguments)
        others = [other for other in TABLES.values() if other.name != table]
        qtbot.addWidget(
            form := StepForm(STEPS[method], first.steps[0].arguments, TABLES[table], others, None)
        )
        again = tried(method, table, **form.arguments())[1]
        assert again.sample == first.sample, method


def test_a_long_preview_is_filled_to_its_last_row(qtbot):
    table = table_of("counts", pd.DataFrame({"Count": range(50)}))
    step = Step("remove_rows", {"where": "[Count] > 4"})
    qtbot.addWidget(grid := SampleGrid(200))
    context = Workspace().step_context(threading.Event())
    grid.show_sample(preview("counts", table, [step], [table], context).sample)
    qtbot.waitUntil(lambda: grid.item(44, 0) is not None)
    assert [grid.item(row, 0).text() for row in range(45)] == [str(n) for n in range(5, 50)]


def test_spellings_can_be_unticked_and_another_one_preferred(qtbot):
    given = tried("merge_spellings", column="Harbour")[1].steps[0].arguments
    qtbot.addWidget(form := StepForm(STEPS["merge_spellings"], given, TABLES["rentals"], [], None))
    field = form.fields["spellings"]
    qtbot.waitUntil(lambda: field.usual.count() > 0)
    field.tree.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    field.tree.itemDoubleClicked.emit(field.tree.topLevelItem(1).child(0), 0)
    assert form.arguments()["spellings"] == {"Wick": "wick"}

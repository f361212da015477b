from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hushtable.ui.data.importing import ImportDialog
from tests.support import SHOP


def test_the_grid_searches_filters_sorts_and_copies(person, qtbot):
    data = person.window.data
    person.choose("Find in the data")
    qtbot.keyClicks(data.search, "leeds")
    person.until(lambda: person.sees("3 of 8 rows"))
    data.show_column(4)
    assert person.sees("From 1 to 6")
    qtbot.keyClicks(data.details.filter, ">2")
    person.until(lambda: person.sees("1 of 8 rows"))
    person.press("Clear filters")
    data.grid.horizontalHeader().setSortIndicator(5, Qt.SortOrder.DescendingOrder)
    person.until(lambda: data.grid.content.text(0, 0) == "R6")
    data.grid.selectRow(0)
    qtbot.keyClick(data.grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    person.settle()
    assert QApplication.clipboard().text().splitlines()[1].startswith("R6\t2025-03-15\tLeeds")


def test_notes_and_warnings_are_shown(arrive, tmp_path):
    file = tmp_path / "messy.csv"
    file.write_text(
        "Our shop\n\n" + SHOP + "R1,2025-01-05,Leeds,Lamp,2,$20.00\nR9,2025-01-05,leeds,Rug,2,$9\n"
    )
    person = arrive(file)
    person.settle()
    person.window.tabs.go_to("Data")
    person.until(lambda: person.sees("“leeds”"))
    assert person.sees("title")
    assert person.sees("repeat")


def test_a_bad_file_is_named_and_the_others_open(arrive, shop_file, tmp_path):
    (empty := tmp_path / "empty.csv").touch()
    person = arrive()
    person.drop(empty, shop_file)
    assert person.sees("empty.csv is empty")
    assert [table.name for table in person.workspace.tables] == ["shop"]


def test_pasted_cells_are_read_another_way_after_a_preview(arrive):
    person = arrive()
    QApplication.clipboard().setText("Day\tUnits\n03/04/2024\t1\n05/06/2024\t2\n")
    person.choose("Paste cells")
    person.settle()
    person.window.tabs.go_to("Data")
    person.press("Import settings")
    dialog = person.dialog(ImportDialog)
    before = dialog.preview.content.text(0, 0)
    dialog.date_order.setCurrentIndex(dialog.date_order.findData("month-first"))
    person.until(lambda: dialog.preview.content.text(0, 0) != before)
    person.press("Read it this way", dialog)
    person.settle()
    assert person.workspace.tables[0].profile.columns[0].low == "2024-03-04"


def test_opening_shows_progress_and_can_be_cancelled(arrive, shop_file):
    person = arrive()
    person.window.files.open([shop_file])
    assert person.sees("Reading")
    person.press("Cancel", person.window.progress)
    person.settle()
    assert person.workspace.tables == ()

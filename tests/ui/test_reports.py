import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from hushtable.ui.data.importing import ImportDialog
from hushtable.ui.dialogs.password import PasswordDialog
from hushtable.ui.state.password_request import PasswordRequest

LEFT = Qt.MouseButton.LeftButton
TILL = "Item,Qty,Cost,Check\nRope,4,10,x\nFloat,1,500,x\nSand,2,7,x\n{}Spare stock,3,3,y\n"


def items(person):
    return person.workspace.tables[0].rows.arrow["Item"].to_pylist()


def test_a_dragged_range_and_a_rows_role_hold_on_next_months_file(arrive, qtbot, tmp_path):
    (file := tmp_path / "till.csv").write_text(TILL.format(""))
    person = arrive()
    person.drop(file)
    person.window.tabs.go_to("Data")
    person.press("Import settings")
    dialog = person.dialog(ImportDialog)
    sheet = dialog.sheet
    person.until(lambda: sheet.content.rowCount() == 5)

    start, end = (
        sheet.visualRect(sheet.content.index(*cell)).center() for cell in ((0, 0), (3, 2))
    )
    qtbot.mousePress(sheet.viewport(), LEFT, pos=start)
    qtbot.mouseMove(sheet.viewport(), end)
    qtbot.mouseRelease(sheet.viewport(), LEFT, pos=end)
    person.until(lambda: sheet.content.role(4) == "left out")
    label = QPoint(9, sheet.rowViewportPosition(2) + 9)
    qtbot.mouseClick(sheet.verticalHeader().viewport(), LEFT, pos=label)
    person.choose("Leave out", sheet)
    person.until(lambda: person.sees("Float | 1 | 500", dialog))
    person.press("Read it this way", dialog)
    person.settle()
    assert items(person) == ["Rope", "Sand"]

    file.write_text(TILL.format("Tar,5,5,x\nGlue,1,2,x\n"))
    person.drop(file)
    assert items(person) == ["Rope", "Sand", "Tar", "Glue"]


@pytest.mark.parametrize(("button", "answer"), [("Open", "sesame"), ("Cancel", None)])
def test_a_password_is_typed_unseen_and_handed_over(arrive, qtbot, stop, button, answer):
    person, request = arrive(), PasswordRequest("pay.xlsx", was_wrong=True)
    (dialog := PasswordDialog(request, person.window)).open()
    assert person.sees("not its password", dialog)
    assert dialog.password.echoMode() == QLineEdit.EchoMode.Password
    qtbot.keyClicks(dialog.password, "sesame")
    person.press(button, dialog)
    assert request.wait(stop) == answer

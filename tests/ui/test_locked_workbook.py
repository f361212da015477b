from hushtable.ui.dialogs.password import PasswordDialog
from tests.sources.reports import as_xlsx, locked


def test_a_locked_workbook_opens_with_its_password_which_is_not_saved(arrive, qtbot, tmp_path):
    workbook = as_xlsx([["Name", "Pay"], ["Ann", 4], ["Bo", 7]])
    (file := tmp_path / "pay.xlsx").write_bytes(locked(workbook, "sesame"))
    person = arrive()
    person.window.files.open([file])
    for attempt in ("wrong", "sesame"):
        dialog = person.dialog(PasswordDialog)
        qtbot.keyClicks(dialog.password, attempt)
        person.press("Open", dialog)
    person.settle()
    assert person.workspace.tables[0].profile.rows == 2
    person.window.work.file.save(saved := tmp_path / "pay.hushtable")
    person.settle()
    assert b"sesame" not in saved.read_bytes()

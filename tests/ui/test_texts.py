import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from hushtable.ui.data.steps.texts.anonymising import AnonymiseDialog
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.data.steps.texts.reading import ReadingDialog
from tests.texts.people import people
from tests.texts.reading import Reading, tickets
from tests.texts.test_reading import SORTED
from tests.ui.test_cleaning import right_click

KNOWN = tickets(36)


def at(arrive, tmp_path, table, model):
    table.to_csv(file := tmp_path / "inbox.csv", index=False)
    person = arrive(file)
    person.settle()
    person.script("")
    person.workspace.model = model
    return person


def column_of(person, name):
    person.settle()
    return person.workspace.table("inbox").rows.arrow[name].to_pylist()


def idle(person, kind):
    dialog = person.dialog(kind)
    person.until(lambda: not dialog.is_busy)
    return dialog


def test_labels_asked_for_in_words_are_stopped_finished_and_corrected(arrive, tmp_path):
    doubted = list(KNOWN)[20]
    model = Reading(SORTED, stalls_after=8, unsure=[doubted])
    model.kinds = {"Tag each: Delivery, billing or Login": "label"}
    person = at(arrive, tmp_path, pd.DataFrame({"Text": list(KNOWN)}), model)
    person.type("Tag each: Delivery, billing or Login")
    pending = person.window.ask.pending
    person.until(lambda: person.sees("Read 8 of 36 texts", pending))
    assert pending.findChild(Listing).item(0, 1).text() == "Delivery"
    person.press("Stop")
    card = person.last_card()
    person.until(lambda: person.sees("28 texts not read yet", card))
    person.press("Apply", card)
    assert column_of(person, "Subject") == [*list(KNOWN.values())[:8], *[None] * 28]

    model.stalls_after = None
    person.press("Review", card)
    dialog = idle(person, ReadingDialog)
    person.press("Read the texts", dialog)
    texts = idle(person, ReadingDialog).pane.texts
    assert [texts.item(0, n).text() for n in (0, 2)] == [doubted, "The model, unsure"]
    cell = texts.visualItemRect(texts.item(0, 1)).center()
    person.qtbot.mouseClick(texts.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    (menu := texts.findChild(QMenu)).actions()[2].trigger()
    menu.close()
    person.press("Improve the rest", dialog)
    idle(person, ReadingDialog)
    person.press("Apply", dialog)
    alike = doubted.rpartition(" ")[0]
    assert column_of(person, "Subject") == ["Login" if alike in t else s for t, s in KNOWN.items()]
    assert len(person.workspace.history.of("inbox")) == 1


def test_themes_from_a_columns_menu_are_renamed_merged_and_accepted(arrive, tmp_path):
    person = at(arrive, tmp_path, pd.DataFrame({"Text": list(KNOWN)}), Reading())
    person.window.tabs.go_to("Data")
    person.choose("Find themes", menu := right_click(person, 0, 0))
    menu.close()
    dialog = idle(person, ReadingDialog)
    person.press("Read the texts", dialog)
    tally = idle(person, ReadingDialog).pane.tally
    assert (tally.rowCount(), tally.item(0, 1).text(), tally.item(0, 2).text() in KNOWN) == (
        3,
        "12",
        True,
    )
    for old in ("Login", "Billing"):
        tally.findItems(old, Qt.MatchFlag.MatchExactly)[0].setText("Account")
        person.until(lambda old=old: old not in dialog.review.by_result)
    person.press("Apply", dialog)
    assert column_of(person, "Theme") == [
        s if s == "Delivery" else "Account" for s in KNOWN.values()
    ]


def test_a_table_is_anonymised_as_shown_and_exported(arrive, tmp_path, picks):
    table, _, _ = people("staff", 30)
    person = at(arrive, tmp_path, table, None)
    person.window.tabs.go_to("Data")
    person.choose("Anonymise")
    dialog = idle(person, AnonymiseDialog)
    assert [dialog.plan.item(3, n).text() for n in (1, 3, 4)] == [
        "Phone",
        table.iloc[0, 3],
        "(dropped)",
    ]
    assert person.sees("30 of 30 rows can still be told from all others", dialog)
    holds = dialog.plan.cellWidget(1, 1)
    holds.choose("name")
    holds.activated.emit(holds.currentIndex())
    idle(person, AnonymiseDialog).word.setText("rota")
    person.press("Remove it everywhere", dialog)
    assert idle(person, AnonymiseDialog).texts.item(0, 1).text().endswith("about the new [name].")
    file = picks(tmp_path / "copy.csv")
    person.press("Apply, and export", dialog)
    person.until(file.exists)
    copy = pd.read_csv(file)
    assert copy["Field 2"].tolist() == column_of(person, "Field 2")
    assert copy["Field 2"].str.startswith("ID-").all()
    assert (copy["Field 13"].sum(), "Field 4" in copy) == (table["Field 13"].sum(), False)

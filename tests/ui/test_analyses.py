from hushtable.ui.analyses.dialog import AnalysisDialog
from hushtable.ui.grid import Grid


def test_an_analysis_is_started_from_the_menu_and_changed_on_its_card_with_no_model(person):
    person.choose("Concentration")
    dialog = person.dialog(AnalysisDialog)
    dialog.form.fields["by"].box.setCurrentText("Town")
    dialog.form.fields["amount"].box.setCurrentText("Units")
    dialog.form.fields["show"].box.setCurrentText("how many make that percent")
    person.until(lambda: dialog.found and dialog.found.value == 2)
    person.press("Add the answer", dialog)
    card = person.last_card()
    assert person.sees("Concentration of Units by Town", card)
    assert person.sees("The largest, York, has 50%", card)
    assert card.findChild(Grid).content.rowCount() == 3

    person.press("Among: Town", card)
    dialog = person.dialog(AnalysisDialog)
    dialog.form.fields["period"].box.setCurrentText("soon")
    person.until(lambda: "“soon” is no period" in dialog.finding.text())
    assert dialog.found is None
    dialog.form.fields["period"].box.setCurrentText("February")
    person.until(lambda: dialog.found)
    person.press("Update the answer", dialog)
    card = person.last_card()
    assert person.sees("The largest, Leeds, has 80%", card)
    person.press("Undo", card)
    assert [answer.value for answer in person.workspace.answers] == [2]

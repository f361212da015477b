import pytest

from hushtable.ui.analyses.dialog import AnalysisDialog
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.grid import Grid
from tests.ui.doing import pick


@pytest.fixture
def person(same_person):
    return same_person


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


def test_an_analysis_keeps_its_look_when_it_is_changed_and_run_again(person):
    person.choose("Concentration")
    dialog = person.dialog(AnalysisDialog)
    dialog.form.fields["by"].box.setCurrentText("Town")
    dialog.form.fields["amount"].box.setCurrentText("Units")
    person.until(lambda: dialog.found and "Units" in dialog.found.call.words)
    person.press("Add the answer", dialog)
    person.press("Format", turn := person.last_card())
    pick(turn.findChild(ChartCard).formatting.colour, "Teal")
    person.press("Among: Town", turn)
    dialog = person.dialog(AnalysisDialog)
    person.until(lambda: dialog.found)
    person.press("Update the answer", dialog)
    changed = person.last_card()
    assert changed is not turn
    person.choose("Run every question again")
    person.until(lambda: person.last_card() is not changed)
    assert [answer.chart.look.colour for answer in person.workspace.answers] == ["teal"]

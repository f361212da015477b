"""What the program works out from a question before the model is asked."""

import pytest

from hushtable.analyst.linking.linker import link
from hushtable.analyst.linking.long_briefs import condensed
from hushtable.analyst.linking.tables import choose_view
from hushtable.analyst.linking.words import split
from tests.support import TODAY, open_files

RENTALS = """BoatName,harbour_town,Hours,Fare,Deck,Insured
Seagull,Bergen,3,40,1,yes
Puffin,Stavanger,8,95,2,no
Aurora,Bergen,5,60,1,yes
Skua,Trondheim,2,25,3,no
Tern,Stavanger,6,70,2,yes
"""


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    file = tmp_path_factory.mktemp("rentals") / "rentals.csv"
    file.write_text(RENTALS)
    tables = open_files(file)
    return lambda asked: link(asked, choose_view(asked, split(asked), tables), TODAY)


@pytest.mark.parametrize(("question", "columns"), [
    ("What is the average FARE?", ["Fare"]),
    ("Total fares by harbour town", ["Fare", "harbour_town"]),
    ("Which boat name has the most hours?", ["BoatName", "Hours"]),
    ("How many different harbuor towns are there?", ["harbour_town"]),
])  # fmt: skip
def test_columns_are_found_however_they_are_typed(linked, question, columns):
    assert [each.name for each in linked(question).named] == columns


@pytest.mark.parametrize(("question", "code"), [
    ("Total fare in bergen", "df['harbour_town'] == 'Bergen'"),
    ("Total fare in Stavangar", "df['harbour_town'] == 'Stavanger'"),
    ("Average fare of insured rentals", "df['Insured']"),
    ("Average fare of rentals of at least 5 hours", "df['Hours'] >= 5"),
    ("Average fare on the second deck", "df['Deck'] == 2"),
])  # fmt: skip
def test_a_condition_is_offered_as_a_ready_line(linked, question, code):
    (offer,) = linked(question).conditions
    assert offer.code.startswith(code)


def test_a_long_request_keeps_its_task_and_names_and_the_rest_becomes_a_note():
    question, notes = condensed(
        "Work out the spread of fares.\n\n"
        "Rules: Use the sample deviation. Leave out empty cells.\n\n"
        "Give @spread[value] and @middle[value]"
    )
    assert question == "Work out the spread of fares. Use the sample deviation. @spread @middle"
    assert notes == ("Leave out empty cells.",)


def test_a_request_without_named_values_is_not_cut():
    request = "Total fare.\n\nOnly in Bergen."
    assert condensed(request) == (request, ())

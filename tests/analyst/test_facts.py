import re

import pandas as pd
import pytest

from hushtable.analyst.facts.periods import DATES, find_periods
from hushtable.analyst.words import blanked, stems
from tests.support import answer_to, open_files, opened


@pytest.mark.parametrize(("said", "notes", "units"), [
    ("last month", (), 11), ("this month", (), 5), ("the previous quarter", (), 19),
    ("year to date", (), 24), ("in the last two weeks", (), 8), ("the past 8 days", (), 0),
    ("this year", ("our year starts in April",), 5), ("last financial year", ("The year ends in February",), 8),
    ("FY2025", ("our year starts in April",), 19), ("in Q2 2025", (), 5), ("in the first quarter", (), 19),
    ("in Q1", ("our year starts in April",), 5), ("in the second half of 2024", (), 0),
    ("in the year ended 31 March 2025", (), 19), ("from 2 to 23 February 2025", (), 5),
    ("between January 19 and March 3, 2025", (), 12), ("last quarter", ("our year starts in March",), 8),
    ("in H2 2025", ("our year starts in April",), 19), ("from 15 December to 31 March 2025", (), 19),
    ("in the last three working days", (), 10),
])  # fmt: skip
def test_periods_are_worked_out_from_today(shop, stop, said, notes, units):
    ((_, code),) = find_periods(f"Units {said}?", notes)
    dates = "df['Date']"
    assert shop.run(f"df[{code.replace(DATES, dates)}]['Units'].sum()", stop).value == units


@pytest.mark.parametrize(("question", "hints"), [
    ("units of LAMPS in leeds", ["df['Town'] has the value 'Leeds'", "df['Item'] has the value 'Lamp'"]),
    ("What sold last month?", ["\"last month\" is df['Date'].dt.to_period('M') == today.to_period('M') - 1"]),
    ("Days until May 1st, 2025?", ["\"May 1st, 2025\" is pd.Timestamp('2025-05-01'), and is later than today"]),
    ("What is the total of all units?", []),
])  # fmt: skip
def test_facts_are_shown_as_hints(shop, question, hints):
    answer_to(shop, question, "answer = len(df)")
    assert sorted(re.findall("Hint: (.*)", shop.model.prompts[0])) == sorted(hints)


def test_a_heading_is_not_taken_for_a_quarter_nor_two_days_for_a_range(workspace):
    opened(workspace, survey={"Sent": pd.to_datetime(["2025-01-05", "2025-04-02"]), "Q1": [4, 5]})
    answer_to(workspace, "Mean Q1 on 5 January and 2 April 2025?", "answer = len(df)")
    assert "Hint" not in workspace.model.prompts[0]


def test_a_statement_is_offered_with_what_went_out_above_zero(workspace):
    days = pd.to_datetime(["2025-01-05"] * 4)
    opened(workspace, bank={"Day": days, "Amount": [-10.5, -20.0, -5.0, 100.0]})
    answer = answer_to(workspace, "What did we spend?", "answer = df['Amount out'].sum()")
    assert "df['Amount out'] number, what was paid out" in workspace.model.prompts[0]
    assert (answer.status, answer.value) == ("answered", 35.5)
    assert "Amount" in answer.reading


def test_values_are_found_misspelled_and_common_words_only_as_written(workspace):
    opened(workspace, staff={"Team": ["IT", "Purchasing", "Purchasing"], "Pay": [1, 2, 3]})
    for question, value in (
        ("pay in purchsaing", "Purchasing"),
        ("pay in IT", "IT"),
        ("what is it", ""),
    ):
        workspace.answers = []
        answer_to(workspace, question, "answer = len(df)")
        assert re.findall("has the value '(.*)'", workspace.model.prompts[0]) == (
            [value] if value else []
        )


@pytest.mark.parametrize("cells", [["800 g", "2 kg", "3 kg"], ["1,5 kg", "2 kg", "3 kg", "4 kg"]])
def test_numbers_that_cannot_be_compared_are_not_offered(workspace, cells):
    opened(workspace, parcels={"Weight": cells})
    answer_to(workspace, "How many?", "answer = len(df)")
    assert "Weight number" not in workspace.model.prompts[0]


def test_what_cells_imply_is_offered_and_added_only_when_used(workspace, tmp_path):
    (tmp_path / "parcels.csv").write_text(
        'Sent,Weight,Tags\n09:30:00,"1,200 g","red, big"\n14:05:00,80 g (est.),"big, wet"\n14:50:00,5 g,"wet, red"\n'
    )
    workspace.set_tables(open_files(tmp_path / "parcels.csv"))
    assert answer_to(workspace, "Total weight?", "answer = df['Weight number'].sum()").value == 1285
    assert "lists split by ', '" in workspace.model.prompts[0]
    answer = answer_to(workspace, "Busiest hour?", "answer = df['Sent hour'].mode()[0]")
    assert answer.value == 14 and "Weight" not in answer.code


def test_a_name_is_blanked_whole_at_the_start_of_a_question_too():
    own = stems("is_paid")
    assert [blanked(text, own) for text in ("is_paid?", "Any is_paid?")] == ["X?", "Any X?"]

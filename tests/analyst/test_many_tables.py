import gc
import weakref

import pandas as pd
import pytest

from hushtable.sources.frames import table_of
from tests.support import answer_to


def opened(workspace, **tables):
    workspace.set_tables(table_of(name, pd.DataFrame(rows)) for name, rows in tables.items())


@pytest.fixture
def clinic(workspace):
    others = {f"log_{n}": {f"Gauge {n}": [1, 2], "Level": [3, 4 + n]} for n in range(46)}
    opened(
        workspace,
        **others,
        visits={"Visit ID": [1, 2, 3], "Patient ID": [1, 1, 2], "Fee": [10, 20, 40]},
        patients={
            "Patient ID": [1, 2, 3],
            "Name": ["Ann", "Bo", "Cy"],
            "Age": [20, 50, 80],
            "Doctor ID": [7, 8, 8],
        },
        doctors={"Doctor ID": [7, 8], "Name": ["Drew", "Eve"], "Ward ID": [4, 5]},
        wards={"Ward ID": [4, 5], "Wing": ["Maple", "Birch"]},
    )
    return workspace


def test_four_of_fifty_tables_are_chosen_joined_and_named(clinic):
    answer = answer_to(clinic, "What is the total fee in Maple?", "answer = df[maple]['Fee'].sum()")
    assert (answer.value, answer.sources) == (30, ("visits", "patients", "doctors", "wards"))
    assert "visits, patients, doctors and wards" in answer.reading
    assert "Gauge" not in clinic.model.prompts[0]


def test_a_name_belongs_to_the_table_beside_it(clinic):
    answer_to(clinic, "What is the name of the doctor with the most patients?", "answer = 0")
    assert "What is the 'Name of doctors' of" in clinic.model.prompts[0]


def test_every_column_that_is_listed_is_shown(clinic):
    question = "List the id and name of the patients who have no visits."
    answer = answer_to(clinic, question, "answer = df[without_visits]['Name'].tolist()")
    assert answer.value.rows.to_pylist() == [{"Patient ID": 3, "Name": "Cy"}]


def test_a_join_does_not_count_a_patient_once_for_each_visit(clinic):
    question = "What is the average age of the patients who have visits?"
    assert answer_to(clinic, question, "answer = df['Age'].mean()").value == 35
    question = "List the names of the patients who have visits."
    assert answer_to(clinic, question, "answer = df['Name'].tolist()").value == ["Ann", "Bo"]


@pytest.mark.parametrize(("question", "written", "value"), [
    ("What is the name of the patient with the fewest visits?", "df['Name'].iloc[0]", "Bo"),
    ("Who are the patients who have never visited?", "df['Name'].tolist()", "Cy"),
])  # fmt: skip
def test_the_rows_of_another_table_are_counted_for_each(clinic, question, written, value):
    assert answer_to(clinic, question, f"answer = {written}").value == value


def test_a_note_leads_to_its_table(clinic):
    clinic.notes = ["log_7 holds the boiler's readings"]
    answer = answer_to(
        clinic, "What is the highest level of the boiler?", "answer = df['Level'].max()"
    )
    assert (answer.value, answer.sources) == (11, ("log_7",))
    assert answer.reading.endswith("in log_7: all 2 rows.")


def test_a_table_that_fits_as_well_is_named_and_can_be_chosen(workspace):
    opened(
        workspace,
        pupils={"Form": list("ab"), "Age": [8, 10]},
        teachers={"Subject": ["Art", "Music"], "Age": [30, 50]},
    )
    mean = "answer = df['Age'].mean()"
    answer = answer_to(workspace, "What is the average age?", mean)
    assert (answer.value, answer.status) == (9, "unsure")
    ((name, reworded),) = answer.alternatives
    answer = answer_to(workspace, reworded, mean)
    assert (name, answer.value, answer.status) == ("teachers", 40, "answered")
    # The table that was last asked about settles the tie.
    answer = answer_to(workspace, "What is the highest age?", "answer = df['Age'].max()")
    assert (answer.value, answer.status) == (50, "answered")


@pytest.fixture
def price_lists(workspace):
    opened(
        workspace,
        prices_feb={"SKU": list("BCDE"), "Price": [2, 9, None, 5], "Shelf": list("xxyz")},
        prices_jan={"SKU": list("ABCD"), "Price": [1, 2, 3, None], "Shelf": list("wxxq")},
    )
    return workspace


@pytest.mark.parametrize(("question", "rows", "keys"), [
    ("Which SKUs are new?", "new", ["E"]),
    ("Which SKUs were removed?", "missing", ["A"]),
    ("Which SKUs are in prices_jan but not in prices_feb?", "missing", ["A"]),
    ("Which SKUs have changed?", "changed", ["C", "D"]),
    ("For which SKUs has the shelf changed?", "shelf_changed", ["D"]),
])  # fmt: skip
def test_two_versions_are_reconciled(price_lists, question, rows, keys):
    answer = answer_to(price_lists, question, f"answer = df[{rows}]['SKU'].tolist()")
    assert answer.value in (keys, *keys[: len(keys) == 1])
    assert answer.status == "answered"


def test_a_reconciliation_says_what_changed_in_each_row(price_lists):
    answer = answer_to(price_lists, "Reconcile the two files", "answer = df[different]")
    rows = answer.value.rows.select(["SKU", "change", "changed columns"]).to_pandas()
    assert rows.values.tolist() == [
        ["A", "missing", ""], ["C", "changed", "Price"], ["D", "changed", "Shelf"], ["E", "new", ""],
    ]  # fmt: skip


def test_a_copy_of_a_table_is_not_counted_twice(workspace):
    rows = {"Ref": list("abcd"), "Units": [1, 2, 3, 4]}
    opened(workspace, stock=rows, stock_checked=rows | {"Units": [1, 2, 3, 5]})
    assert answer_to(workspace, "Total units in stock?", "answer = df['Units'].sum()").value == 10


def test_a_period_is_no_sum(shop):
    reply = "answer = df[in_first_half_of_2025]['Units'].sum()"
    assert answer_to(shop, "What was the total in the first half of 2025?", reply).value == 24


def test_a_sum_may_copy_figures_and_never_make_one(shop):
    assert answer_to(shop, "What is 15% of 240?", "answer = 15 / 100 * 240").status == "answered"
    assert answer_to(shop, "What is 15% of 240?", "answer = 36").status == "unsure"


def test_a_closed_table_is_not_kept_in_memory_by_its_answers(workspace):
    opened(workspace, stock={"Units": [1, 2]})
    answer_to(workspace, "Total units?", "answer = df['Units'].sum()")
    rows = weakref.ref(workspace.tables[0].rows)
    opened(workspace, stock={"Units": [3]})
    gc.collect()
    assert rows() is None

"""The model's mistakes are scripted here; what the program makes of them is what is tested."""

import datetime as dt

import pytest

from tests.support import answer_to, open_files


def test_the_reading_comes_from_the_code_and_its_rows_can_be_shown(shop, stop):
    answer = answer_to(
        shop, "What is the average price in hull?", "answer = df[hull]['Price'].mean()"
    )
    assert answer.figure == "$22"
    assert (
        answer.reading == "Average of Price where Town is Hull: 2 of 8 rows; 1 empty cell left out."
    )
    assert shop.rows(answer.rows_code, stop).rows["Ref"].to_pylist() == ["R4", "R7"]


@pytest.mark.parametrize(("question", "written", "value"), [
    ("Total units in York?", "answer = df['Units'].sum()", 12),
    ("What is the lowest price?", "answer = df['Price'].max()", 18),
    ("What is the average units?", "answer = df['Units'].sum()", 3),
    ("Is any price over 100?", "answer = df['Price'] > 100", True),
    ("How many rows have units of at least 5?", "answer = len(df[df['Units'] > 5])", 2),
    ("Total units?", "answer = df['unit'].sum()", 24),
    ("Are there more rows for York than for Hull?", "answer = len(df[york]) < len(df[hull])", True),
])  # fmt: skip
def test_a_small_models_usual_slips_are_mended(shop, question, written, value):
    answer = answer_to(shop, question, written)
    assert (answer.status, answer.value) == ("answered", value)


@pytest.mark.parametrize(("period", "units"), [
    ("last month", 11), ("this month", 5), ("in February 2025", 5), ("in Q1", 19),
    ("between 1 February and 3 March", 11), ("since March", 16), ("last quarter", 19),
    ("after January and before April", 16), ("since February but before last month", 5),
    ("before yesterday", 24), ("from January to March this year", 19),
    ("before March this year", 8), ("since 3 March last year", 24), ("before march", 8),
])  # fmt: skip
def test_periods_are_worked_out_by_the_program(shop, period, units):
    assert answer_to(shop, f"Total units {period}?", "answer = df['Units'].sum()").value == units


def test_since_a_weekday_counts_from_the_latest_one(shop):
    shop.today = dt.date(2025, 4, 3)
    assert answer_to(shop, "Total units since Friday?", "answer = df['Units'].sum()").value == 8


@pytest.mark.parametrize("name", ["rows", "df"])
def test_rows_that_are_picked_first_are_still_counted_against_all(shop, name):
    written = f"{name} = df[df['Town'] == 'York']\nanswer = {name}['Units'].sum()"
    answer = answer_to(shop, "Total units in York?", written, guidance="free")
    assert answer.reading == "Total of Units where Town is York: 3 of 8 rows."


def test_a_limit_at_a_weekday_is_not_taken_for_that_weekday(shop):
    answer = answer_to(shop, "Total units before Monday?", "answer = df['Units'].sum()")
    assert answer.status != "answered" and "Monday" in (answer.doubt or answer.text)


@pytest.mark.parametrize(
    ("question", "named"),
    [("What is the average profit?", "profit"), ("Thanks a lot!", "your data")],
)
def test_what_the_data_cannot_tell_is_declined(shop, question, named):
    answer = answer_to(shop, question, "answer = df['Price'].mean()")
    assert answer.status == "declined" and named in answer.text


def test_a_yes_or_no_for_every_row_is_no_best_guess(shop):
    answer = answer_to(shop, "Which town is loyal?", "answer = df['Town'] > 'M'")
    assert answer.status == "declined" and "loyal" in answer.text


def test_the_file_is_described(shop):
    assert "8 rows and 6 columns" in answer_to(shop, "What is in this file?", "unused").text


def test_a_follow_up_keeps_the_earlier_rows_and_a_new_subject_does_not(shop):
    total = "answer = df['Units'].sum()"
    questions = (
        "Total units in Leeds?",
        "only lamps",
        "and in York?",
        "What is the total of units in Hull?",
    )
    assert [answer_to(shop, question, total).value for question in questions] == [8, 2, 5, 4]


def test_ties_are_shown(shop):
    answer = answer_to(
        shop, "Which town is most common?", "answer = df['Town'].value_counts().idxmax()"
    )
    assert sorted(answer.value) == ["Leeds", "York"]


def test_a_note_defines_a_term(shop):
    shop.notes = ["revenue is units times price"]
    assert (
        answer_to(shop, "Total revenue in York?", "answer = df[york]['revenue'].sum()").value == 480
    )


def opened(workspace, tmp_path, **texts):
    for name, text in texts.items():
        (tmp_path / f"{name}.csv").write_text(text)
    workspace.set_tables(open_files(*(tmp_path / f"{name}.csv" for name in texts)))
    return workspace


def test_look_alike_columns_are_a_doubt_with_the_other_readings(workspace, tmp_path):
    opened(workspace, tmp_path, tests="Pupil,Maths Score,Art Score\nAl,1,5\nBo,3,7\n")
    answer = answer_to(workspace, "What is the average score?", "answer = df['Maths Score'].mean()")
    assert answer.status == "unsure"
    assert dict(answer.alternatives)["Art Score"] == "What is the average Art Score?"


def test_duplicates_and_spellings_are_warned_of(workspace, tmp_path):
    opened(
        workspace, tmp_path, gifts="Donor,Town,Gift\nAl,York,5\nAl,York,5\nBo,york,2\nCy,Hull,1\n"
    )
    answer = answer_to(workspace, "Total gift in York?", "answer = df[york]['Gift'].sum()")
    assert answer.value == 12
    assert "repeat" in answer.warnings[0] and "spelled several ways" in answer.warnings[1]


def test_tables_are_joined_on_keys_whose_names_differ(workspace, tmp_path):
    opened(
        workspace,
        tmp_path,
        loans="Loan,Borrower,Days\n1,M1,5\n2,M2,7\n3,M1,9\n",
        members="Card,Branch\nM1,North\nM2,South\n",
    )
    answer = answer_to(
        workspace, "Total days for the North branch?", "answer = df[north]['Days'].sum()"
    )
    assert (answer.value, set(answer.sources)) == (14, {"loans", "members"})


def test_files_of_one_shape_are_one_table(workspace, tmp_path):
    opened(
        workspace,
        tmp_path,
        spring="Item,Units\nLamp,1\nRug,2\n",
        autumn="Item,Units\nLamp,10\nRug,20\n",
    )
    assert (
        answer_to(workspace, "Total units of lamps?", "answer = df[lamps]['Units'].sum()").value
        == 11
    )
    assert (
        answer_to(
            workspace,
            "What is the total of units in autumn?",
            "answer = df[is_autumn]['Units'].sum()",
        ).value
        == 30
    )

"""Questions that need more than the columns as they stand. The scripted model is often wrong."""

import contextlib

import pytest

from hushtable.workspace.workspace import Workspace
from tests.support import answer_to, open_files, workspace_with

HIRES = """Hire No,Member ID,Tool,Booked,Returned,Rebate,Amount,Balance
101,M1,Drill,2024-03-04,2024-03-06,0,10,10
102,M2,Saw,2024-03-20,2024-03-30,5,50,60
103,M1,Drill,2025-02-03,2025-02-04,0,30,90
104,M3,Drill,2025-03-07,2025-03-14,2,45,135
105,M1,Saw,2025-03-22,,0,45,180
106,M4,Ladder,2025-04-01,,0,20,200
"""
MEMBERS = """Member ID,Name,Born
M1,Ada,1990-04-11
M2,Bo,1960-01-01
M3,Cy,2001-07-07
M4,Di,1985-02-02
M5,Ed,1999-09-09
"""


@pytest.fixture(scope="module")
def _club(tmp_path_factory):
    with workspace_with(tmp_path_factory.mktemp("club"), hires=HIRES, members=MEMBERS) as workspace:
        yield workspace


@pytest.fixture
def club(_club):
    _club.answers = []
    return _club


@pytest.mark.parametrize(("question", "written", "value"), [
    ("On average, how many days from booked to returned?", "df['days taken'].mean()", 5),
    ("What is the lowest age of a member?", "df['age'].min()", 23),
    ("How many hires have not been returned?", "len(df)", 2),
    ("How many hires got a rebate?", "len(df)", 2),
    ("Total amount of hires with no rebate", "df['Amount'].sum()", 105),
    ("What is the tool of hire 104?", "df[hire_104]['Tool'].tolist()", "Drill"),
    ("Total amount of hires 102 to 104", "df[df['Hire No'].between(102, 104)]['Amount'].sum()", 125),
    ("How many hires were on weekdays in 2025?", "len(df[in_2025])", 3),
    ("How many members made hires in 2025?", "len(df[in_2025])", 3),
    ("How many members made hires more than once?", "len(df)", 1),
    ("How many members have no hires in 2025?", "len(df)", 2),
    ("How many members made their first hires in 2025?", "len(df)", 2),
    ("What was the balance at the end of March 2025?", "df[in_march_2025]['Balance'].sum()", 180),
    ("What is the average amount per month?", "df['Amount'].mean()", 50),
    ("What amount did our best month bring?", "df['Amount'].max()", 90),
    ("Which month had the highest amount?", "df.loc[df['Amount'].idxmax(), 'month']", "2025-03"),
])  # fmt: skip
def test_what_a_table_only_implies(club, question, written, value):
    assert answer_to(club, question, f"answer = {written}").value == value


@pytest.mark.parametrize(("first", "then", "amount"), [
    ("last month", "And the same month a year earlier?", 60),
    ("in March 2025", "And the month before?", 30),
    ("in Q2 2025", "And the previous quarter?", 120),
    ("in 2025", "And the year before?", 60),
    ("in 2024", "Only March", 60),
    ("in 2024", "Sorry, I meant 2025", 140),
])  # fmt: skip
def test_a_follow_up_moves_the_period(club, first, then, amount):
    answer_to(club, f"Total amount {first}?", "answer = df['Amount'].sum()")
    assert answer_to(club, then, "answer = df['Amount'].sum()").value == amount


@pytest.mark.parametrize(("question", "written", "value"), [
    ("List the names of members in reverse alphabetical order", "df['Name'].tolist()", ["Ed", "Di", "Cy", "Bo", "Ada"]),
    ("List the names of members sorted by born, from oldest to youngest", "df['Name'].tolist()", ["Bo", "Di", "Ada", "Ed", "Cy"]),
    ("List the balance of hires in descending order of amount", "df.sort_values('Amount')['Balance'].tolist()", [60, 135, 180, 90, 200, 10]),
    ("Which tools have at least 2 hires?", "(df['Tool'].value_counts() >= 2).index.tolist()", ["Drill", "Saw"]),
    ("Which tools were hired in 2025?", "df[in_2025]['Tool'].tolist()", ["Drill", "Saw", "Ladder"]),
    ("How many names contain the letter 'd'?", "df['Name'].str.contains('d').sum()", 3),
])  # fmt: skip
def test_a_list_is_mended_to_what_was_asked(club, question, written, value):
    assert answer_to(club, question, f"answer = {written}").value == value


@pytest.mark.parametrize(("question", "written"), [
    ("Was the first hire a drill or a saw?", "df[drill_or_saw]['Amount'].iloc[0]"),
    ("Which tool went out after the ladder?", "df[ladder]['Tool'].iloc[0]"),
    ("What is the best tool?", "df['Tool'].max()"),
    ("When was the ladder?", "df[ladder].index.tolist()"),
])  # fmt: skip
def test_a_figure_that_only_looks_like_the_answer_is_doubted(club, question, written):
    answer = answer_to(club, question, f"answer = {written}")
    assert answer.status == "unsure"


def test_a_total_after_a_chart_is_a_figure(club):
    answer_to(
        club, "Plot amount by tool", "chart(mark='bar', x='Tool', y='Amount', aggregate='sum'"
    )
    assert answer_to(club, "Total amount", "answer = df['Amount'].sum()").value == 200


def test_a_narrowed_table_keeps_its_groups(club):
    answer_to(club, "Total amount by tool", "answer = df.groupby('Tool')['Amount'].sum()")
    answer = answer_to(club, "Only 2024", "answer = df[in_2024]")
    assert answer.value.rows.to_pydict() == {"Tool": ["Drill", "Saw"], "Amount": [10, 50]}


def test_a_period_outside_the_data_is_declined(club):
    answer = answer_to(club, "Total amount in 2021?", "answer = df[in_2021]['Amount'].sum()")
    assert answer.status == "declined" and "2024-03-04 to 2025-04-01" in answer.text


def test_a_ranking_keeps_the_figures_that_were_asked_for(club):
    written = "answer = df.groupby('Tool')['Amount'].sum().nlargest(2).index.tolist()"
    answer = answer_to(club, "Top 2 tools by amount, with the totals", written)
    assert answer.value.rows.to_pydict() == {"Tool": ["Saw", "Drill"], "Amount": [95, 85]}


def test_sorting_by_the_number_of_rows_counts_each(club):
    written = "answer = df['Tool'].value_counts()"
    answer = answer_to(club, "Sort tools by number of hires", written)
    assert (answer.status, answer.value.rows["count"].to_pylist()) == ("answered", [3, 2, 1])


@pytest.mark.parametrize(("question", "mark", "x"), [
    ("Bar chart of crates by country of origin", "bar", "Origin"),
    ("Histogram of grade", "bar", "Grade"),
    ("Count by weight", "histogram", "Weight"),
    ("How many crates are there in bins of weight?", "histogram", "Weight"),
    ("Compare the number of crates from Peru, Chad and Fiji", "bar", "Origin"),
    ("Scatterplot origin x=weight y=grade", "scatter", "Weight"),
])  # fmt: skip
def test_a_count_is_drawn_to_suit_its_column(workspace, tmp_path, question, mark, x):
    rows = (f"{('Peru', 'Chad', 'Fiji')[n % 3]},{n % 3 + 1},{n * 1.5}\n" for n in range(40))
    (tmp_path / "crates.csv").write_text("Origin,Grade,Weight\n" + "".join(rows))
    workspace.set_tables(open_files(tmp_path / "crates.csv"))
    answer = answer_to(workspace, question, "chart(mark='line'")
    assert (answer.status, answer.chart.spec.mark, answer.chart.spec.x) == ("answered", mark, x)


@pytest.mark.parametrize(("question", "written", "value"), [
    ("How much did the amount change from 2024 to 2025?", "df[in_2024]['Amount'].sum() - df[in_2025]['Amount'].sum()", 80),
    ("How much did the amount change in March 2025, year on year?", "df[in_year_on_year]['Amount'].sum() - df[in_march_2025]['Amount'].sum()", 30),
    ("How many hires were in February 2025 or April 2025?", "len(df[in_february_2025])", 2),
    ("What is the total amount with 10% VAT?", "df['Amount'].sum() * 1.1", pytest.approx(220)),
])  # fmt: skip
def test_periods_and_rates_are_taken_as_people_mean_them(club, question, written, value):
    answer = answer_to(club, question, f"answer = {written}")
    assert (answer.status, answer.value) == ("answered", value)


def test_the_unpaid_have_any_status_but_paid(workspace, tmp_path):
    (tmp_path / "bills.csv").write_text("Status,Amount\nPaid,1\nOpen,2\nLate,4\nPaid,8\n")
    workspace.set_tables(open_files(tmp_path / "bills.csv"))
    answer = answer_to(workspace, "Total amount of unpaid bills", "answer = df['Amount'].sum()")
    assert answer.value == 6


@pytest.mark.parametrize(("question", "written", "value"), [
    ("Which van has the lowest cost per mile?", "df.groupby('Van')['Cost'].sum().idxmin()", "Blue"),
    ("Cost per mile for Red", "df[red]['Cost'].mean()", 2),
    ("Which van made the earliest run?", "df['Van'].min()", "Red"),
    ("How many runs had fewer than 2 or more than 20 miles?", "len(df[(df['Miles'] >= 2) | (df['Miles'] > 20)])", 2),
])  # fmt: skip
def test_two_figures_of_a_row(workspace, tmp_path, question, written, value):
    rows = "2025-01-01,Red,1.5,4\n2025-01-02,Blue,30,9\n2025-01-03,Red,2.5,4\n2025-01-04,Blue,9,3\n"
    (tmp_path / "runs.csv").write_text(f"Date,Van,Miles,Cost\n{rows}")
    workspace.set_tables(open_files(tmp_path / "runs.csv"))
    assert answer_to(workspace, question, f"answer = {written}").value == value


@pytest.mark.parametrize(("question", "written", "value"), [
    ("How many hires were over $40?", "len(df)", 3),
    ("How many Drill hires in 2025 were under 40 dollars?", "len(df)", 1),
    ("How many hires were between $20 and $45?", "len(df)", 4),
    ("Total amount of hires over 40", "df['Amount'].sum()", 140),
    ("Total rebate of hires of $50 or more", "df['Rebate'].sum()", 5),
])  # fmt: skip
def test_a_limit_in_money_is_on_what_each_row_is_worth(club, question, written, value):
    answer = answer_to(club, question, f"answer = {written}")
    assert (answer.value, answer.status) == (value, "answered")


@pytest.mark.parametrize("question", [
    "Total amount of hires over 3 days",
    "Total rebate of hires over 40",
    "Which tools have a total amount over $90?",
])  # fmt: skip
def test_other_limits_are_not_taken_for_it(club, question):
    answer = answer_to(club, question, "answer = df['Amount'].sum()")
    assert "df['Amount'] >" not in answer.code


def test_a_condition_that_is_compared_with_a_number_is_doubted(club):
    written = "answer = len(df[drill & in_2025 < 4])"
    assert answer_to(club, "How many Drill hires in 2025 were under 4?", written).status == "unsure"


@pytest.mark.parametrize(("question", "written", "value"), [
    ("Did Drill or Saw have more hires?", "df[drill | saw]['Tool'].value_counts().idxmax()", "Drill"),
    ("Are there fewer Drill or Saw hires?", "df[drill | saw]['Tool'].value_counts().idxmax()", "Saw"),
    ("Was the amount lower for Saw or for Drill?", "df[saw | drill].groupby('Tool')['Amount'].sum().idxmin()", "Drill"),
    ("Did Ladder or Saw have any hires in 2024?", "(ladder_or_saw & in_2024).any()", True),
])  # fmt: skip
def test_a_choice_is_answered_with_a_name(club, question, written, value):
    answer = answer_to(club, question, f"answer = {written}")
    assert (answer.value, answer.status) == (value, "answered")


def test_a_choice_by_more_of_something_compares_totals(tmp_path):
    rows = "Ann,90\nAnn,1\nBob,40\nBob,40\nBob,40\nAnn,2\n"
    (tmp_path / "trips.csv").write_text(f"Driver,Miles\n{rows}")
    with contextlib.closing(Workspace()) as workspace:
        workspace.set_tables(open_files(tmp_path / "trips.csv"))
        longest = "answer = df.loc[df[ann | bob]['Miles'].idxmax(), 'Driver']"
        assert answer_to(workspace, "Did Ann or Bob do more miles?", longest).value == "Bob"

"""Limits, deadlines and money, as people say them. The scripted model is often wrong."""

import pytest

from tests.support import answer_to, open_files, workspace_with

JOBS = """Job,Crew,Booked,Promised,Completed,Minutes,Warranty Days,Paid,Charge,Travel Cost,Miles
a,Red,2025-01-01,2025-01-05,2025-01-03,20,7,Yes,100,10,5.5
b,Red,2025-01-02,2025-01-05,2025-01-08,45,14,No,30,20,4.5
c,Blue,2025-01-03,2025-01-09,2025-01-09,60,30,No,50,30,12.5
d,Blue,2025-01-04,2025-01-06,2025-01-10,150,90,Yes,10,40,2.5
"""
PARTS = "Part,In Stock,Reorder Point\nBolt,5,10\nNut,10,10\nPin,40,10\n"


@pytest.fixture(scope="module")
def _jobs(tmp_path_factory):
    with workspace_with(tmp_path_factory.mktemp("jobs"), jobs=JOBS) as workspace:
        yield workspace


@pytest.fixture
def jobs(_jobs):
    _jobs.answers = []
    return _jobs


@pytest.mark.parametrize(("said", "read"), [
    ("over an hour", "over 60 minutes"),
    ("under half an hour", "under 30 minutes"),
    ("at least 1.5 hours", "at least 90 minutes"),
    ("more than three weeks", "more than 21 days"),
    ("over 40 minutes", "over 40 minutes"),
    ("more than two weeks ago", "more than two weeks ago"),
])  # fmt: skip
def test_a_length_of_time_is_read_in_the_tables_unit(jobs, said, read):
    answer = answer_to(jobs, f"How many jobs were {said}?", "answer = len(df)")
    assert answer.context.brief.question == f"How many jobs were {read}?"
    assert said in answer.question


@pytest.mark.parametrize(("question", "written", "value"), [
    ("How many jobs were late?", "len(df)", 2),
    ("How many jobs were on time?", "len(df)", 2),
    ("What is our total income?", "df['Miles'].sum()", 190),
    ("What is the travel cost per mile?", "df['Travel Cost'] / df['Miles']", 4),
    ("How many jobs had between 20 and 60 minutes?", "len(df[(df['Minutes'] > 20) & (df['Minutes'] < 60)])", 3),
    ("How many jobs had strictly between 20 and 60 minutes?", "len(df[(df['Minutes'] > 20) & (df['Minutes'] < 60)])", 1),
    ("Is Red cheaper than Blue in average charge?", "df[blue]['Charge'].mean() < df[red]['Charge'].mean()", False),
])  # fmt: skip
def test_wrong_code_is_mended_to_what_was_meant(jobs, question, written, value):
    assert answer_to(jobs, question, f"answer = {written}").value == value


def test_a_deadline_is_no_end_of_the_time_taken(jobs):
    written = "answer = df['days taken'].mean()"
    assert answer_to(jobs, "On average, how long does a job take?", written).value == 5


def test_counting_every_row_is_doubted_when_the_question_says_more(jobs):
    assert answer_to(jobs, "How many jobs ended badly?", "answer = len(df)").status == "unsure"


@pytest.mark.parametrize("words", ["need reordering", "are running low", "should we restock"])
def test_stock_is_low_at_its_reorder_level(workspace, tmp_path, words):
    (tmp_path / "parts.csv").write_text(PARTS)
    workspace.set_tables(open_files(tmp_path / "parts.csv"))
    assert answer_to(workspace, f"How many parts {words}?", "answer = len(df)").value == 2


def test_what_we_pay_is_the_tables_cost(workspace, tmp_path):
    (tmp_path / "trips.csv").write_text("Firm,Miles,Taxi Cost\nAce,3,12\nZip,4,15\nAce,9,30\n")
    workspace.set_tables(open_files(tmp_path / "trips.csv"))
    written = "answer = df[ace]['Miles'].sum()"
    assert answer_to(workspace, "How much did we pay Ace?", written).value == 42

import gc
import weakref

import pytest

from hushtable.sources.display import plain_rows
from tests.support import answer_to, opened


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


def test_of_fifty_tables_a_few_are_shown_with_their_parents_joined(clinic, stop):
    written = "answer = visits[visits['Wing'] == 'Maple']['Fee'].sum()"
    answer = answer_to(clinic, "What is the total fee in Maple?", written)
    assert (answer.value, answer.sources) == (30, ("visits", "patients", "doctors", "wards"))
    assert "visits, patients, doctors and wards" in answer.reading
    assert clinic.model.prompts[0].count("Table ") == 4
    assert clinic.run(answer.code, stop).value == 30


def test_a_name_that_two_tables_have_says_whose_it_is(clinic):
    written = "answer = visits.groupby('Name of doctors')['Fee'].sum().idxmax()"
    assert answer_to(clinic, "Which doctor takes the highest fee?", written).value == "Eve"
    assert "'Name of doctors'" in clinic.model.prompts[0]


@pytest.mark.parametrize(("written", "value"), [
    ("visits.merge(patients, on='Patient ID')['Name'].tolist()", ["Ann", "Ann", "Bo"]),
    ("patients[~patients['Name'].isin(visits['Name'])]['Name'].tolist()", ["Cy"]),
    ("visits.query('Age > 30')['Fee'].sum()", 40),
    ("df['Age'].mean()", 50),
])  # fmt: skip
def test_only_the_joins_that_code_needs_are_made(clinic, written, value):
    answer = answer_to(clinic, "And the patients?", f"answer = {written}")
    assert (answer.value, answer.steps) == (value, 1)


def test_a_parent_that_counts_once_for_each_child_is_doubted(clinic):
    question = "What is the average age of the patients?"
    assert (
        "counts once for each" in answer_to(clinic, question, "answer = visits['Age'].mean()").doubt
    )


def test_keys_match_whatever_their_names_and_letter_case(workspace):
    opened(
        workspace,
        loans={"Borrower": ["m1", "M2", "M1 "], "Days": [5, 7, 9]},
        members={"Card": ["M1", "M2"], "Branch": ["North", "South"]},
    )
    written = "answer = loans[loans['Branch'] == 'North']['Days'].sum()"
    answer = answer_to(workspace, "Total days for the North branch?", written)
    assert (answer.value, set(answer.sources)) == (14, {"loans", "members"})


def test_a_table_that_matches_a_parent_row_for_row_is_joined_on_the_parents_key(workspace):
    opened(
        workspace,
        orders={"id": [1, 2, 3, 4], "user_id": [3, 3, 1, 2], "Total": [5, 6, 7, 8]},
        users={"id": [1, 2, 3], "Login": ["al", "bo", "cy"]},
        user_cards={
            "Login": ["cy", "al", "bo"],
            "Tier": ["gold", "tin", "tin"],
            "Points": [9, 1, 1],
        },
    )
    written = "answer = orders[orders['Tier'] == 'gold']['Total'].sum()"
    assert answer_to(workspace, "Total for gold?", written).value == 11


def test_rows_that_match_no_parent_are_not_left_out_unsaid(workspace):
    opened(
        workspace,
        loans={"Card": ["M1", "M2", "M1", "M9"], "Days": [5, 7, 9, 1]},
        members={"Card": ["M1", "M2"], "Branch": ["North", "South"]},
    )
    answer = answer_to(
        workspace, "Days by branch", "answer = loans.groupby('Branch')['Days'].sum()"
    )
    assert "1 empty cell left out" in answer.reading


def test_a_note_leads_to_its_table(clinic):
    clinic.notes = ["log_7 holds the boiler's readings"]
    answer = answer_to(
        clinic, "What is the highest level of the boiler?", "answer = log_7['Level'].max()"
    )
    assert (answer.value, answer.sources) == (11, ("log_7",))
    assert answer.reading.endswith("in log_7: all 2 rows.")
    assert "Table log_7," in clinic.model.prompts[0]


def test_a_table_that_fits_as_well_is_named_and_can_be_chosen(workspace):
    opened(
        workspace,
        pupils={"Form": list("ab"), "Age": [8, 10]},
        teachers={"Subject": ["Art", "Music"], "Age": [30, 50]},
    )
    answer = answer_to(workspace, "What is the average age?", "answer = pupils['Age'].mean()")
    assert (answer.value, answer.status) == (9, "unsure")
    ((name, reworded),) = answer.alternatives
    answer = answer_to(workspace, reworded, "answer = teachers['Age'].mean()")
    assert (name, answer.value, answer.status) == ("teachers", 40, "answered")
    # The table that was last asked about settles the tie.
    answer = answer_to(workspace, "What is the highest age?", "answer = teachers['Age'].max()")
    assert (answer.value, answer.status) == (50, "answered")


@pytest.fixture
def price_lists(workspace):
    opened(
        workspace,
        prices_feb={"SKU": list("BCDE"), "Price": [2, 9, None, 5], "Shelf": list("xxyz")},
        prices_jan={"SKU": list("ABCD"), "Price": [1, 2, 3, None], "Shelf": list("wxxq")},
    )
    return workspace


def test_two_versions_are_offered_side_by_side(price_lists):
    answer = answer_to(
        price_lists, "Reconcile them", "answer = changes[changes['change'] != 'same']"
    )
    rows = answer.value.rows.select(["SKU", "change", "changed columns"]).to_pandas()
    assert answer.status == "answered"
    assert rows.values.tolist() == [
        ["A", "missing", ""], ["C", "changed", "Price"], ["D", "changed", "Shelf"], ["E", "new", ""],
    ]  # fmt: skip
    assert "compares prices_jan (before) with prices_feb" in price_lists.model.prompts[0]


def test_a_copy_of_a_table_is_not_counted_twice_unsaid(workspace):
    rows = {"Ref": list("abcd"), "Units": [1, 2, 3, 4]}
    opened(workspace, stock=rows, stock_checked=rows | {"Units": [1, 2, 3, 5]})
    assert (
        "counted both" in answer_to(workspace, "Total units?", "answer = df['Units'].sum()").doubt
    )


def test_monthly_files_that_mostly_repeat_are_one_table(workspace):
    def month(number):
        pay = [2000 + 50 * n + 100 * (n == number) for n in range(40)]
        return {"Employee ID": [f"E{n:03}" for n in range(40)], "Salary": pay}

    opened(workspace, **{f"pay_{n + 1:02}": month(n) for n in range(12)})
    answer = answer_to(workspace, "Total salary", "answer = df['Salary'].sum()")
    assert (answer.status, answer.value) == ("answered", 1_429_200)
    one = "answer = pay_01['Salary'].sum()"
    assert "left out pay_02" in answer_to(workspace, "Total salary", one).doubt
    workspace.answers = []
    assert answer_to(workspace, "Total salary in pay 01", one).status == "answered"


def test_a_file_with_one_more_column_is_not_left_out_unsaid(workspace):
    rows = {"Day": ["Mon", "Mon"], "Till": [1, 1], "Clerk": ["Al", "Al"], "Units": [1, 2]}
    opened(workspace, spring=rows, autumn=rows | {"Remark": ["x", "x"]})
    answer = answer_to(workspace, "Total units?", "answer = spring['Units'].sum()")
    assert answer.status == "unsure" and "autumn" in answer.doubt


def test_a_closed_table_is_not_kept_in_memory_by_its_answers(workspace):
    opened(workspace, stock={"Units": [1, 2]})
    answer_to(workspace, "Total units?", "answer = df['Units'].sum()")
    rows = weakref.ref(workspace.tables[0].rows)
    opened(workspace, stock={"Units": [3]})
    gc.collect()
    assert rows() is None


def test_a_parent_asked_for_its_childs_column_gives_way_to_the_child(workspace):
    opened(
        workspace,
        clients={"client_id": [1, 2, 3], "Name": ["Al", "Bo", "Cy"]},
        bills={"client_id": [1, 2, 2, 3], "Amount": [1, 20, 30, 40]},
    )
    code = "answer = clients.groupby('Name')['Amount'].sum().idxmax()"
    assert answer_to(workspace, "Whom did we bill most?", code).value == "Bo"


def test_conditions_on_two_tables_go_back_to_the_model(workspace):
    opened(
        workspace,
        clients={"client_id": [1, 2, 3], "Name": ["Al", "Bo", "Cy"]},
        bills={"client_id": [1, 1, 2, 3], "Amount": [1, 20, 30, 40]},
    )
    wrong = "answer = len(bills[(bills['Amount'] > 5) & (clients['Name'] == 'Al')])"
    assert (
        answer_to(workspace, "Al's bills over 5?", wrong, wrong.replace("clients", "bills")).value
        == 1
    )


@pytest.mark.parametrize(("written", "value"), [
    ("patients[patients['number of visits'] == 0]['Name'].tolist()", ["Cy"]),
    ("patients.loc[patients['number of visits'].idxmax(), 'Name']", "Ann"),
    ("patients[patients['Wing'] == 'Birch']['number of visits'].mean()", 0.5),
])  # fmt: skip
def test_a_parent_knows_how_many_rows_point_at_it(clinic, stop, written, value):
    answer = answer_to(clinic, "How do the patients stand for visits?", f"answer = {written}")
    assert (answer.value, answer.status) == (value, "answered")
    assert "patients['number of visits']" in clinic.model.prompts[0]
    assert "number of rows in visits with that Patient ID" in answer.reading
    assert "visits" in answer.sources and clinic.run(answer.code, stop).value == value


def test_rows_that_point_at_a_parent_are_counted_across_files_and_in_any_letter_case(workspace):
    opened(
        workspace,
        loans_may={"Member": ["k1", "K1 ", "K2"], "Days": [1, 2, 3]},
        loans_june={"Member": ["K1", "K2", "K2", "k1"], "Days": [4, 5, 6, 7]},
        members={"Member": ["K1", "K2", "K3"], "Name": ["Ann", "Bo", "Cy"]},
    )
    answer = answer_to(workspace, "Loans each?", "answer = members['number of all_loans'].tolist()")
    assert answer.value == [4, 3, 0]


@pytest.mark.parametrize(("written", "rows"), [
    ("visits.groupby('Patient ID')['Fee'].sum().nlargest(1)[['Patient ID', 'Name']]", [[2, "Bo"]]),
    ("patients[patients['Patient ID'].notin(visits['Patient ID'])]['Name', 'Age']", [["Cy", 80]]),
    ("wards[~wards['Wing'] == 'Maple']", [[5, "Birch"]]),
    ("doctors.groupby('Doctor ID')['Age'].mean().reset_index()", [[7, 20], [8, 65]]),
])  # fmt: skip
def test_slips_about_related_tables_are_mended(clinic, written, rows):
    answer = answer_to(clinic, "And the patients?", f"answer = {written}")
    assert plain_rows(answer.value.rows) == rows


def test_a_column_that_the_group_does_not_settle_is_not_added_to_it(clinic):
    written = "answer = visits.groupby('Patient ID')['Fee'].sum()[['Patient ID', 'Visit ID']]"
    assert answer_to(clinic, "And the patients?", written).status == "failed"


def test_the_places_of_rows_are_not_passed_off_as_ids(clinic):
    written = "answer = patients[patients['Age'] > 30].index.tolist()"
    assert "places of rows" in answer_to(clinic, "Ids of patients over 30?", written).doubt


def test_a_name_that_two_parents_have_is_neither_ones(workspace):
    opened(
        workspace,
        loans={"Book ID": [1, 1, 2], "Member ID": [5, 6, 6]},
        books={"Book ID": [1, 2], "Name": ["Emma", "Ulysses"], "Pages": [400, 700]},
        members={"Member ID": [5, 6], "Name": ["Ann", "Bo"]},
    )
    replies = [f"answer = loans[{name!r}].mode()[0]" for name in ("Name", "Name of members")]
    answer = answer_to(workspace, "Who borrows most?", *replies)
    assert answer.value == "Bo" and "'Name of members'" in workspace.model.prompts[1][-200:]


def test_one_tables_rows_are_not_picked_by_anothers(clinic):
    answer_to(clinic, "Which wings?", "answer = wards[visits['Fee'] > 15]['Wing'].tolist()")
    assert "do not line up" in clinic.model.prompts[1]


def test_an_id_is_doubted_as_a_name_unless_it_was_asked_for(clinic):
    written = "# Answer type: name. Plan: most\nanswer = visits.groupby('Patient ID')['Fee'].sum().idxmax()"
    assert "not a name" in answer_to(clinic, "Who has the highest total fee?", written).doubt
    assert not answer_to(clinic, "Which patient ID has the highest total fee?", written).doubt


def test_a_budgets_months_are_not_offered_as_columns_of_each_payment(workspace):
    budget = {"Line": ["Feed", "Fuel"], "Owner": ["Ann", "Bo"]}
    budget |= {month: [10, 20] for month in ("Jan", "Feb", "Mar")}
    opened(workspace, paid={"Line": ["Feed", "Fuel", "Feed"], "Cost": [1, 2, 4]}, budget=budget)
    own_join = "answer = paid.merge(budget, on='Line').groupby('Owner')['Jan'].first()['Bo']"
    assert answer_to(workspace, "What was Bo given for Jan?", own_join).value == 20
    prompt = workspace.model.prompts[0]
    assert "paid['Owner']" in prompt and "paid['Jan']" not in prompt

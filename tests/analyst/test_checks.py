"""The model's mistakes are scripted here; what the program makes of them is what is tested."""

import pandas as pd
import pytest

from tests.support import Scripted, answer_to, opened


def test_the_reading_comes_from_the_code_and_its_rows_can_be_shown(shop, stop):
    written = "answer = df[df['Town'] == 'Hull']['Price'].mean()"
    answer = answer_to(shop, "What is the average price in hull?", written)
    assert answer.figure == "$22"
    assert (
        answer.reading == "Average of Price where Town is Hull: 2 of 8 rows; 1 empty cell left out."
    )
    assert shop.rows(answer.rows_code, stop).rows["Ref"].to_pylist() == ["R4", "R7"]


@pytest.mark.parametrize("name", ["rows", "df"])
def test_rows_that_are_picked_first_are_still_counted_against_all(shop, name):
    written = f"{name} = df[df['Town'] == 'York']\nanswer = {name}['Units'].sum()"
    answer = answer_to(shop, "Total units in York?", written)
    assert answer.reading == "Total of Units where Town is York: 3 of 8 rows."


@pytest.mark.parametrize(("written", "observation"), [
    ("answer = df['unit'].sum()", "There is 'Units'"),
    ("answer = df[df['Town'] == 'york']['Units'].sum()", "No 'Town' is 'york'. There is 'York'"),
    ("answer = df[df['Item'] == 'York']['Units'].sum()", "'York' is a value of 'Town'"),
    ("# Answer type: name. Plan: the most\nanswer = df['Units'].idxmax()", "the place of a row"),
    ("answer = (df['Date'].dt.date == pd.Timestamp('2025-01-19')).sum()", "never equals"),
])  # fmt: skip
def test_what_is_provably_wrong_goes_back_to_the_model(shop, written, observation):
    right = "answer = df[df['Town'] == 'York']['Units'].sum()"
    answer = answer_to(shop, "Total units in York?", written, right)
    assert observation in shop.model.prompts[1]
    assert (answer.status, answer.value, answer.code) == ("answered", 12, right)


@pytest.mark.parametrize(("written", "doubt"), [
    ("(df['Units'] == '2').sum()", "I looked for a text in a column that holds none."),
    ("(df['Date'].dt.date == '2025-01-19').sum()", "I compared dates in a way that never finds them equal."),
    ("df[df['Town'] == 'york']['Units'].sum()", "No 'Town' is 'york'. There is 'York'."),
])  # fmt: skip
def test_a_fault_that_stays_is_told_to_the_person_without_code(shop, written, doubt):
    assert answer_to(shop, "Which?", f"answer = {written}").doubt == doubt


@pytest.mark.parametrize(("question", "written", "doubt"), [
    ("Total units in York?", "df['Units'].sum()", "“York” is a value of Town"),
    ("Units in York and in Hull?", "df.groupby('Town')['Units'].sum()", "“York” is a value of Town"),
    ("Total units in March?", "df[df['Date'].dt.year == 2025]['Units'].sum()", "“March”"),
    ("Total units in 2024?", "df[df['Date'].dt.year == 2025]['Units'].sum()", "the number 2024"),
    ("How many cost over 30?", "df['Price'].count()", "the number 30"),
    ("How many are dear?", "(df['Price'] > 100).sum()", "I chose the limit 100"),
    ("Total units?", "df[df['Item'] == 'Rug']['Units'].sum()", "where Item is “Rug”"),
    ("What is the average price?", "df['Units'].mean()", "you may mean Price"),
    ("Units of rugs in York?", "df[(df['Item'] == 'Rug') & (df['Town'] == 'York')]['Units'].sum()", "No row"),
    ("Units of lamps?", "df[df['Item'] == 'Lamp']['Units'].iloc[0]", "3 rows fit"),
    ("Which hour is busiest?", "df['Date'].dt.hour.max()", "no times of day"),
    ("Units for each nothing?", "df['Units'].sum() / np.float64(0)", "divided by zero"),
])  # fmt: skip
def test_what_is_only_suspect_is_a_doubt_and_the_code_stays(shop, question, written, doubt):
    answer = answer_to(shop, question, f"answer = {written}")
    assert (answer.status, answer.code) == ("unsure", f"answer = {written}")
    assert doubt in answer.doubt
    assert "Error" not in "".join(shop.model.prompts)


@pytest.mark.parametrize(("question", "written", "value"), [
    ("Is there any sale in Paris?", "(df['Town'] == 'Paris').any()", False),
    ("How many rows have more than four units?", "(df['Units'] >= 5).sum()", 2),
    ("When did units first add up to 3?", "df['Ref'][(df['Units'].cumsum() >= 3).idxmax()]", "R2"),
    ("Units of R2?", "df[df['Ref'] == 'R2']['Units'].iloc[0]", 1),
    ("Sales on 2025-01-19?", "(df['Date'].dt.date == pd.Timestamp('2025-01-19').date()).sum()", 1),
    ("Any sale with ref R9?", "(df['Ref'] == 'R9').any()", False),
    ("Any sale in 2019?", "(df['Date'].dt.year == 2019).any()", False),
    ("What is the lowest price?", "-(-df['Price']).max()", 18),
    ("How many cost over 0.1 thousand?", "(df['Price'] > 100).sum()", 2),
    ("Units sold outside York and Hull?", "df[~df['Town'].isin(['York', 'Hull'])]['Units'].sum()", 8),
])  # fmt: skip
def test_correct_code_is_neither_doubted_nor_sent_back(shop, question, written, value):
    answer = answer_to(shop, question, f"answer = {written}")
    assert (answer.status, answer.value, answer.steps) == ("answered", value, 1)


def test_code_that_differs_from_its_own_plan_is_doubted(shop):
    reply = "# Answer type: number. Plan: mean Units\nanswer = df.groupby('Town')['Units'].mean()"
    assert "meant to give a number" in answer_to(shop, "Average units?", reply).doubt


@pytest.mark.parametrize(("plan", "status"), [
    ("mean Units per Town", "answered"), ("mean Units per Town; mean of those", "unsure"),
])  # fmt: skip
def test_a_number_for_each_group_may_be_called_a_number(shop, plan, status):
    code = "answer = df.groupby('Town')['Units'].mean()"
    reply = f"# Answer type: number. Plan: {plan}\n{code}"
    assert answer_to(shop, "Average units by town?", reply).status == status


def test_a_number_for_each_group_is_checked_however_likely(shop):
    per = "df.groupby('Town')['Units'].sum()"
    short = f"# Answer type: number. Plan: sum Units per Town\nanswer = {per}"
    answer = answer_to(shop, "Which town sold most units?", short, f"answer = {per}.idxmax()")
    assert (answer.status, answer.value) == ("unsure", "York")


def test_a_long_formula_is_left_to_the_reading(shop):
    per = "per = df.groupby('Town')['Units'].sum()\n"
    answer = answer_to(
        shop, "York's units over Leeds's?", per + "answer = per['York'] / per['Leeds']"
    )
    assert answer.text == "The answer is 1.50." and "York" in answer.reading


def test_a_limit_that_no_row_reaches_may_be_meant_for_a_total(shop):
    plan = "# Answer type: list. Plan: over 10\n"
    by_row = plan + "answer = df[df['Units'] > 10]['Town'].tolist()"
    by_town = plan + "per = df.groupby('Town')['Units'].sum()\nanswer = list(per[per > 10].index)"
    assert "No single row" in answer_to(shop, "Towns with over 10 units?", by_row).doubt
    assert answer_to(shop, "Towns with over 10 units?", by_row, by_town).value == "York"
    assert "No single row has Units of 10" in shop.model.prompts[-1]


def test_things_that_are_counted_in_their_own_list_are_doubted(workspace):
    rooms = {"room_id": [1, 2, 3], "Room": ["Attic", "Barn", "Cellar"]}
    opened(workspace, rooms=rooms, stays={"room_id": [1, 1, 2, 2, 2, 3], "Nights": [4] * 6})
    listed, used = (f"answer = {t}['Room'].value_counts().idxmax()" for t in ("rooms", "stays"))
    assert "is in stays" in answer_to(workspace, "The busiest?", listed).doubt
    answer = answer_to(workspace, "The busiest?", used)
    assert (answer.status, answer.value) == ("answered", "Barn")


def test_a_total_for_a_period_outside_the_data_is_declined_and_not_zero(shop):
    written = "answer = df[df['Date'].dt.year == 2019]['Units'].sum()"
    answer = answer_to(shop, "Total units in 2019?", written)
    assert answer.status == "declined" and "2025-01-05 to 2025-04-02" in answer.text


@pytest.mark.parametrize("written", [
    "df['Town'].value_counts().idxmax()", "df['Town'].mode()[0]",
    "df['Town'].value_counts().index[0]", "df.groupby('Town').size().nlargest(1).index[0:9]",
])  # fmt: skip
def test_a_tie_shows_all_who_tie_also_when_run_again(shop, stop, written):
    answer = answer_to(shop, "Which town is most common?", f"answer = {written}")
    assert sorted(answer.value) == ["Leeds", "York"] and "2 are tied." in answer.warnings
    assert shop.run(answer.code, stop).value == answer.value


def test_a_tie_for_the_last_place_is_named(shop):
    answer = answer_to(shop, "The 2 smallest?", "answer = df.nsmallest(3, 'Units')['Ref'].tolist()")
    assert answer.value == ["R2", "R4", "R1"] and "R6" in answer.warnings[0]


def test_a_note_reaches_the_model_and_right_code_stays_right(workspace):
    opened(workspace, orders={"Order": list("ABC"), "Units": [2, 3, 4], "Price": [10, 20, 5]})
    workspace.notes = ["revenue is units times price"]
    written = "answer = (df['Units'] * df['Price']).sum()"
    answer = answer_to(workspace, "What is the total revenue?", written)
    assert (answer.status, answer.value, answer.code) == ("answered", 100, written)
    assert "Note: revenue is units times price\nQuestion" in workspace.model.prompts[0]


def test_free_text_is_searched(workspace):
    texts = [f"wants a refund for order {n}" if n % 3 == 0 else f"fine {n}" for n in range(300)]
    opened(workspace, tickets={"Ticket": range(300), "Comment": texts})
    written = "answer = df['Comment'].str.contains('refund').sum()"
    answer = answer_to(workspace, "How many comments mention refund?", written)
    assert (answer.status, answer.value) == ("answered", 100)
    assert '"refund" is part of' in workspace.model.prompts[0]


def test_rows_are_not_taken_for_things_that_have_several(workspace):
    opened(workspace, lines={"Invoice ID": [1, 1, 2], "Amount": [5, 6, 7]})
    assert (
        "may have several" in answer_to(workspace, "How many invoices?", "answer = len(df)").doubt
    )
    assert "may have several" not in "".join(workspace.model.prompts)
    answer = answer_to(workspace, "How many invoices?", "answer = df['Invoice ID'].sum()")
    assert answer.status == "unsure" and "means nothing" in workspace.model.prompts[1]


def test_a_join_that_multiplies_the_rows_being_summed_goes_back(workspace):
    opened(
        workspace,
        costs={"Month": list("aaabbb"), "Cost": range(6)},
        budget={"Month": list("aaabbb"), "Line": list("xyzxyz")},
    )
    answer = answer_to(
        workspace, "Total cost?", "answer = costs.merge(budget, on='Month')['Cost'].sum()"
    )
    assert answer.status == "unsure" and "multiplies their rows to 18" in workspace.model.prompts[1]


def test_duplicates_and_spellings_are_warned_of(workspace):
    towns = ["York", "York", "york", "Hull"]
    opened(
        workspace, gifts={"Donor": ["Al", "Al", "Bo", "Cy"], "Town": towns, "Gift": [5, 5, 2, 1]}
    )
    answer = answer_to(
        workspace, "Total gift in York?", "answer = df[df['Town'] == 'York']['Gift'].sum()"
    )
    assert "'York', 'york'" in workspace.model.prompts[0]
    assert "repeat" in answer.warnings[0] and "spelled several ways" in answer.warnings[1]
    assert "Town also has “york”" in answer.doubt
    for test in ("df['Town'].str.lower() == 'york'", "df['Town'].isin(['York', 'york'])"):
        whole = answer_to(workspace, "Total gift in York?", f"answer = df[{test}]['Gift'].sum()")
        assert (whole.value, whole.doubt) == (12, None)


def test_a_follow_up_may_use_what_the_code_before_made_and_still_stands_alone(shop, stop):
    answer_to(
        shop, "Units in York?", "rows = df[df['Town'] == 'York']\nanswer = rows['Units'].sum()"
    )
    answer = answer_to(shop, "The most at once?", "answer = rows['Units'].max()")
    assert answer.value == shop.run(answer.code, stop).value == 6


def test_counting_a_figure_that_the_question_names_is_doubted(shop):
    assert "did not add up" in answer_to(shop, "How many units?", "df['Units'].count()").doubt
    code = "answer = df[df['Units'] > 2]['Units'].count()"
    assert answer_to(shop, "How many had over 2 units?", code).status == "answered"


@pytest.mark.parametrize(("code", "observation"), [
    ("answer = df[df['Units'] > 2].count()", "counts each column"),
    ("answer = df['Units']", "the whole column"),
    ("answer = (df['Units'] > 2) & (df['Units'] < 9).sum()", "Write ((df['Units'] > 2) & (df['Units'] < 9)).sum()"),
])  # fmt: skip
def test_code_that_stops_short_of_its_planned_number_goes_back(shop, code, observation):
    answer_to(shop, "Units over 2?", f"# Answer type: number. Plan: count\n{code}")
    assert observation in shop.model.prompts[1]
    answer_to(shop, "Units over 2?", f"# Answer type: table. Plan: count\n{code}")
    assert all(observation not in prompt for prompt in shop.model.prompts)


def test_a_follow_up_that_drops_a_condition_is_doubted_and_a_new_question_is_not(shop):
    for kind, is_doubted in (("follow-up", True), ("question", False)):
        answer_to(shop, "Units in York?", "answer = df[df['Town'] == 'York']['Units'].sum()")
        lamps = "answer = df[df['Item'] == 'Lamp']['Units'].sum()"
        shop.model = Scripted(lamps, kinds={"Only lamps": kind})
        assert (
            "no longer went by Town" in (answer_to(shop, "Only lamps").doubt or "")
        ) == is_doubted


def test_a_follow_up_that_gets_the_same_working_again_is_doubted(shop):
    best = "answer = df.groupby('Item')['Units'].sum().idxmax()"
    answer_to(shop, "Which item sells most?", best)
    shop.model = Scripted(best, kinds={"How many of it?": "follow-up"})
    assert "just as the answer before" in answer_to(shop, "How many of it?").doubt


def test_a_run_of_columns_has_a_total_and_an_open_end_marks_current_rows(workspace):
    left = pd.to_datetime(["2020-01-01", None, "2099-01-01"])
    weeks = {f"Week {n}": [1, 2, n] for n in range(1, 7)}
    opened(workspace, crew={"Name": ["Al", "Bo", "Cy"], "Leaving date": left, **weeks})
    code = "answer = df[df['current']]['Week 1 to Week 6 total'].sum()"
    assert answer_to(workspace, "Hours of those still here?", code).value == 33
    assert "df['current'] True or False" in workspace.model.prompts[0]


def test_a_number_that_is_looked_for_as_a_text_goes_back(shop):
    answer_to(shop, "Rows with 2 units?", "answer = (df['Units'] == '2').sum()")
    assert "holds numbers, not text. Write 2." in shop.model.prompts[1]
    as_text = "answer = (df['Units'].astype(str) == '2').sum()"
    assert answer_to(shop, "Rows with 2 units?", as_text).steps == 1


@pytest.mark.parametrize(("code", "doubt"), [
    ("# Answer type: name. Plan: the commonest\nanswer = df['Courier'].mode()[0]", "“-” may only mark"),
    ("answer = (df['Sent'] > '2021-01-01').sum()", "from 2 January 2021 on"),
    ("answer = pd.to_numeric(df['Load'], errors='coerce').sum()", "hold more than a number"),
    ("answer = (df['Sent'] >= '2021-01-01').sum()", None),
    ("answer = df['Load number'].sum()", None),
])  # fmt: skip
def test_what_pandas_gets_wrong_in_silence_is_doubted(workspace, code, doubt):
    opened(workspace, parcels={
        "Courier": ["-", "-", "Ada", "Bo"],
        "Sent": pd.to_datetime(["2020-05-01", "2021-01-01", "2021-06-01", "2022-02-01"]),
        "Load": ["2 kg", "3 kg", "4 kg", "5"],
    })  # fmt: skip
    found = answer_to(workspace, "Which, in 2021?" if "2021" in code else "Which?", code).doubt
    assert doubt in found if doubt else found is None


def test_a_chart_in_place_of_a_figure_that_failed_is_not_the_last_word(shop):
    plan = "# Answer type: number. Plan: add up\n"
    replies = plan + "answer = df['Units'].total()", "chart(df, 'bar', x='Town')"
    assert answer_to(shop, "Units?", *replies, plan + "answer = df['Units'].sum()").value == 24

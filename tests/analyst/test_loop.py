import pytest

from hushtable.analyst.steps import Action, Answer, Observation, Thought
from hushtable_models.requests import Completion
from tests.support import Scripted, answer_to, open_files, steps_of

TOTAL = "answer = df['Units'].sum()"
LONG_CODE = """from scipy import stats

priced = df.dropna(subset=["Price"]).copy()
priced["value"] = priced["Units"] * priced["Price"]


def spread(values):
    return values.max() - values.min()


by_town = {}
for town, rows in priced.groupby("Town"):
    by_town[town] = spread(rows["value"])
print(by_town)
slope = stats.linregress(priced["Price"], priced["Units"]).slope
answer = {
    "widest": max(by_town, key=by_town.get),
    "falls": bool(slope < 0),
}"""


def test_an_error_is_observed_and_repaired(shop):
    steps = steps_of(
        shop, "What is the total of units?",
        "# Add them up.\nanswer = df['Units'].total()", f"# The method is called sum.\n{TOTAL}",
    )  # fmt: skip
    assert [type(step) for step in steps] == [Thought, Action, Observation] * 2 + [Answer]
    assert steps[2].failed and steps[2].text in shop.model.prompts[1]
    assert (steps[-1].status, steps[-1].value, steps[-1].steps) == ("answered", 24, 2)


@pytest.mark.parametrize(("joint", "units"), [("&", 11), ("and", 11), ("|", 19), ("or", 19)])
def test_conditions_that_fail_for_want_of_brackets_get_them(shop, joint, units):
    written = f"answer = df[df['Town'] == 'York' {joint} df['Units'] > 2]['Units'].sum()"
    answer = answer_to(shop, "Units in York, over 2?", written)
    assert (answer.status, answer.value, answer.steps) == ("answered", units, 1)


def test_the_model_may_look_first(shop, stop):
    answer = answer_to(
        shop, "How many units of the item that one sits on, a chair?",
        "print(sorted(df['Item'].unique()))", "answer = df[df['Item'] == 'Chair']['Units'].sum()",
    )  # fmt: skip
    assert "['Chair', 'Desk', 'Lamp', 'Rug']" in shop.model.prompts[1]
    assert answer.value == 10 == shop.run(answer.code, stop).value


def test_the_question_reaches_the_model_word_for_word(shop):
    question = "Wie viele Stück wurden „insgesamt“ verkauft?"
    assert answer_to(shop, question, TOTAL).status == "answered"
    assert shop.model.prompts[0].endswith(f"Question: {question}")


def test_no_wording_makes_a_chart_or_a_refusal(shop):
    for question in ("Plot a line of units paid by card", "What is in this file?", "Thanks!"):
        answer = answer_to(shop, question, TOTAL)
        assert (answer.status, answer.value, answer.code) == ("answered", 24, TOTAL)


def test_a_figure_that_the_model_types_is_never_an_answer(shop):
    answer = answer_to(shop, "What is the average price?", "answer = 65.0")
    assert (answer.status, answer.value) == ("failed", None)


def test_arithmetic_needs_no_table(shop):
    answer = answer_to(shop, "What is 15% of 240?", "answer = 15 / 100 * 240")
    assert (answer.status, answer.value) == ("answered", 36)
    assert answer_to(shop, "What is 15% of 240?", "answer = 15 / 100 * 420").status == "unsure"


def test_code_that_was_cut_short_is_not_run(shop):
    cut = Completion("answer = df['Units']", finished=False)
    assert answer_to(shop, "Total units?", cut, TOTAL).value == 24
    assert "cut short" in shop.model.prompts[1]


def test_a_repeated_action_ends_the_loop(shop):
    assert answer_to(shop, "Total units?", "answer = df.nothing()").status == "failed"
    assert len(shop.model.requests) == 4  # Twice in each of two derivations.


def test_a_refusal_says_what_falls_short_and_offers_the_nearest_thing(shop):
    reply = 'missing("couriers", nearest="Which town bought lamps?")'
    answer = answer_to(shop, "Who delivered the lamps?", reply)
    assert (answer.status, answer.value) == ("declined", None)
    assert "this data" in answer.text and "couriers" in answer.text
    assert answer.alternatives[0][1] == "Which town bought lamps?"
    answer = answer_to(shop, "Print it", 'cannot("print", nearest="Print it")')
    assert answer.text.startswith("Hushtable can't") and not answer.alternatives


def test_a_column_that_is_called_missing_is_pointed_out(shop):
    assert answer_to(shop, "Total units?", 'missing("the units")', TOTAL).value == 24
    assert "there is the column 'Units'" in shop.model.prompts[1]


def test_a_column_that_is_not_there_leads_to_a_refusal_or_a_doubt(shop):
    wanted = "answer = df['Weight'].sum()"
    assert answer_to(shop, "Total weight?", wanted, 'missing("weights")').status == "declined"
    assert "reply with missing()" in shop.model.prompts[1]
    assert "“Weight”" in answer_to(shop, "Total weight?", wanted, TOTAL).doubt


def test_the_file_is_described(shop):
    assert "shop has 8 rows of Ref, Date" in answer_to(shop, "Tell me about it", "describe()").text


def test_the_model_is_shown_the_turns_before_with_their_results(shop):
    winner = "answer = df.groupby('Item')['Units'].sum().idxmax()"
    answer_to(shop, "Which item sells most?", winner)
    answer = answer_to(shop, "How many?", "answer = df[df['Item'] == 'Chair']['Units'].sum()")
    assert shop.model.requests[0].prompt.turns == (
        "Question: Which item sells most?", winner, "Result: Chair\n\nQuestion: How many?",
    )  # fmt: skip
    assert (answer.status, answer.value) == ("answered", 10)


def test_a_long_conversation_does_not_grow_the_prompt(shop):
    lengths = []
    for _ in range(12):
        answer_to(shop, "Total units?", TOTAL)
        lengths.append(len(shop.model.requests[0].prompt.turns) // 2)
    assert lengths == [0, 1, *[2, 3, 4] * 3, 2]


def test_stop_keeps_the_conversation(shop, stop):
    answer_to(shop, "Total units?", TOTAL)
    shop.model = Scripted(None)
    stop.set()
    list(shop.ask("Average price?", stop))
    assert [answer.text for answer in shop.answers] == ["The total of Units is 24.", "Stopped."]


def test_long_code_passes_the_checks_untouched(shop):
    question = "Which town has the widest spread in value, and do units fall with price?"
    answer = answer_to(shop, question, f"# Work out both.\n{LONG_CODE}")
    assert (answer.status, answer.code, answer.steps) == ("answered", LONG_CODE, 1)
    assert answer.value == {"widest": "Leeds", "falls": True}


def test_a_wide_table_fits_the_prompt_and_the_fixed_part_holds_none_of_it(workspace, tmp_path):
    names = [f"{a}{b} marker" for a in "abcdefghijklmnopqrstuvwxyz" for b in "abcdefghijklmnopqrs"]
    (tmp_path / "wide.csv").write_text(
        "\n".join([",".join(names), *(",".join([str(n)] * len(names)) for n in range(3))])
    )
    workspace.set_tables(open_files(tmp_path / "wide.csv"))
    question = "What is the total of zq marker?"
    assert answer_to(workspace, question, "answer = df['zq marker'].sum()").value == 3
    (prompt,) = workspace.model.prompts
    assert len(prompt) < 4000 and "df['zq marker']" in prompt
    assert "marker" not in "".join(workspace.model.requests[0].prompt.fixed)

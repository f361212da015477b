import pytest

from hushtable.analyst.guidance import GUIDANCE
from hushtable.analyst.prompting import script
from hushtable.analyst.steps import Action, Answer, Observation, Thought
from hushtable_models.engine.candidate import Candidate
from tests.models.families import vocabulary_of
from tests.support import Scripted, answer_to, open_files, steps_of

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
        "# Thought: Add them up.\nanswer = df['Units'].total()",
        "# Thought: The method is called sum.\nanswer = df['Units'].sum()",
        guidance="free",
    )  # fmt: skip
    assert [type(step) for step in steps] == [Thought, Action, Observation] * 2 + [Answer]
    assert steps[2].failed and steps[2].text in shop.model.prompts[1]
    assert (steps[-1].status, steps[-1].value, steps[-1].steps) == ("answered", 24, 2)


def test_a_second_action_builds_on_the_firsts_output(shop, stop):
    answer = answer_to(
        shop, "How many units of things to sit on?",
        "# Thought: See the items.\nitems = df['Item']\nprint(sorted(items.unique()))",
        "# Thought: One sits on a Chair.\nanswer = df[items == 'Chair']['Units'].sum()",
        guidance="free",
    )  # fmt: skip
    assert "# Output: ['Chair', 'Desk', 'Lamp', 'Rug']" in shop.model.prompts[1]
    assert answer.value == 10 == shop.run(answer.code, stop).value


@pytest.mark.parametrize("guidance", GUIDANCE)
def test_a_figure_that_the_model_types_is_never_an_answer(shop, guidance):
    answer = answer_to(shop, "What is the average price?", "answer = 65.0", guidance=guidance)
    assert (answer.status, answer.value) == ("failed", None)


def test_a_repeated_action_ends_the_loop(shop):
    assert answer_to(shop, "Total units?", "answer = df.nothing()", guidance="free").steps == 1


def test_the_model_may_say_that_the_data_cannot_tell(shop):
    answer = answer_to(
        shop,
        "Who delivered the lamps?",
        "# Thought: No column names a courier.\nanswer = None",
        guidance="free",
    )
    assert answer.status == "declined" and "courier" in answer.text


def test_stop_keeps_the_conversation(shop, stop):
    answer_to(shop, "Total units?", "answer = df['Units'].sum()")
    shop.model = Scripted(None)
    stop.set()
    list(shop.ask("Average price?", stop))
    assert [answer.text for answer in shop.answers] == ["The total of Units is 24.", "Stopped."]


def test_long_free_code_passes_checks_and_repairs_untouched(shop):
    answer = answer_to(
        shop,
        "Which town has the widest spread in value, and do units fall with price?",
        f"# Thought: Work out both.\n{LONG_CODE}",
        guidance="free",
    )
    assert answer.code.endswith(LONG_CODE)
    assert (answer.value, answer.steps) == ({"widest": "Leeds", "falls": True}, 1)


def test_long_free_code_passes_the_engine_with_qwens_vocabulary(shop):
    import numpy as np

    answer_to(shop, "Total units?", "answer = df['Units'].sum()", guidance="free")
    vocabulary, reply = (
        vocabulary_of("qwen3"),
        f"# Thought: Work out both.\n{LONG_CODE}\n\n# Question: More",
    )
    candidate = Candidate(vocabulary, shop.model.requests[0], [])
    for token in vocabulary.encode(reply):
        if not candidate.done:
            assert candidate.take(np.eye(1, vocabulary.size, token, np.float32)[0]) == token
    assert script.split_thought(candidate.completion(0).text)[1] == LONG_CODE


def test_a_wide_table_fits_the_prompt_and_the_fixed_part_holds_none_of_it(workspace, tmp_path):
    names = [f"{a}{b} marker" for a in "abcdefghijklmnopqrstuvwxyz" for b in "abcdefghijklmnopqrs"]
    (tmp_path / "wide.csv").write_text(
        "\n".join([",".join(names), *(",".join([str(n)] * len(names)) for n in range(3))])
    )
    workspace.set_tables(open_files(tmp_path / "wide.csv"))
    assert (
        answer_to(
            workspace, "What is the total of zs marker?", "answer = df['zs marker'].sum()"
        ).value
        == 3
    )
    prompt = workspace.model.requests[0].prompt
    assert len("".join(prompt.sections)) < 3000
    assert "marker" not in prompt.system + prompt.user + prompt.fixed

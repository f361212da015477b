"""A message that states the steps to take, and the results to give."""

import datetime as dt

import pytest

from hushtable.analyst import kinds
from hushtable.analyst.editing.following import stages
from hushtable.analyst.prompting.examples import instructions_and_examples
from hushtable.analyst.prompting.grammar import procedure_grammar
from hushtable_models.requests import Completion
from tests.analyst.test_prompting import accepts
from tests.support import Scripted, answer_to, opened

NAMED = "# Answer type: named values. Plan: work them out\n"
SPREAD = NAMED + "answer = {\n    'spread': round(df['Units'].std(), 2),\n}"


def stated(workspace, message, *replies):
    workspace.model = Scripted(*replies, kinds={message: "recipe"})
    return answer_to(workspace, message)


def test_it_has_a_prompt_of_its_own_and_is_checked_by_the_usual_one(shop):
    other = Completion(NAMED + "answer = {'other': df['Units'].var()}", (-3,))
    answer = stated(shop, "Give spread", Completion(SPREAD, (-0.1, -19)), other)
    assert [request.prompt.lane for request in shop.model.requests] == ["statistics", "main"]
    assert (list(answer.value), answer.status) == (["spread"], "unsure")


def test_its_longer_code_may_be_less_likely_than_a_questions(shop):
    reply = Completion(SPREAD, (-0.1, -9))
    assert (stated(shop, "Give spread", reply).steps, answer_to(shop, "Spread?", reply).steps) == (
        1,
        2,
    )


def test_its_examples_run_and_fit_its_grammar(harbour, stop):
    grammar = procedure_grammar(harbour.desk(stop).tables.views)
    for example in instructions_and_examples("statistics.txt")[1]:
        assert accepts(grammar, example.reply, masked=False), example.message
        assert not harbour.desk(stop).attempt(example.reply).outcome.error, example.message


def test_results_have_plain_names_and_end_the_reply(shop, stop):
    grammar = procedure_grammar(shop.desk(stop).tables.views)
    replies = [SPREAD, SPREAD.replace("'spread'", "'<spread>'"), f"{SPREAD}\nprint(answer)"]
    assert [accepts(grammar, reply) for reply in replies] == [True, False, False]


def test_a_result_that_came_to_nothing_is_doubted(shop):
    reply = NAMED + "answer = {'rows': len(df), 'skew': df['Units'].head(1).skew()}"
    assert stated(shop, "Give rows and skew", reply).doubt == "Nothing came of skew."


def test_the_model_is_told_when_empty_cells_leave_a_test_with_no_result(shop):
    code = "answer = {'r': stats.pearsonr(df['Units'], df['Price'])[0]}"
    whole = "df = df.dropna(subset=['Price'])"
    answer = stated(shop, "Give r", NAMED + code, f"{NAMED}{whole}\n{code}")
    assert f"Begin with {whole}" in shop.model.prompts[1] and -1 < answer.value["r"] < 1


def test_empty_cells_that_were_dropped_are_not_blamed(shop):
    code = "df = df.dropna()\nanswer = {'r': stats.pearsonr(df['Units'] * 0, df['Price'])[0]}"
    assert stated(shop, "Give r", NAMED + code).doubt == "Nothing came of r."


def test_steps_that_have_no_words_are_told_apart_by_their_names(shop, stop):
    code = (
        "cells = df['Units']\nlow_end = np.percentile(cells, 25)\nanswer = low_end + np.ptp(cells)"
    )
    words = [stage.words for stage in stages(shop.desk(stop), code)]
    assert words[1:] == ["Low end, from the steps before", "Answer, from the steps before"]


def test_the_kind_of_a_long_message_is_told_from_both_its_ends():
    shown = kinds.as_asked(f"First {'and so on ' * 200}last.", None)
    assert "First" in shown and shown.endswith("last.") and len(shown) < 2 * kinds.MAX_CHARS


def test_a_table_with_a_modules_name_is_not_hidden_by_it(workspace):
    opened(workspace, metrics={"Hits": [1, 2]}, stats={"Runs": [3, 4, 5]})
    code = "answer = math.floor(metrics['Hits'].sum() + stats['Runs'].sum())"
    assert answer_to(workspace, "Hits and runs together?", code).value == 15


@pytest.mark.parametrize("code", [
    "answer = df['Lap seconds'].sum()",
    "answer = pd.to_timedelta(df['Lap']).dt.total_seconds().sum()",
])  # fmt: skip
def test_the_times_of_a_stopwatch_can_be_added_up(workspace, code):
    opened(workspace, laps={"Lap": [dt.time(0, 1, 5), dt.time(0, 2, 0)]})
    assert answer_to(workspace, "Total lap time?", code).value == 185

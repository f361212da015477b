"""Likelihood, a second derivation, and Try again."""

import pytest

from hushtable.analyst.checking.agreement import agree
from hushtable.analyst.steps import FirstAnswer
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Completion, Fork
from tests.support import Scripted, answer_to, steps_of

SUM, MEAN = "answer = df['Units'].sum()", "answer = df['Units'].mean()"


def likely(code, logprob):
    return Completion(code, (logprob,))


def test_a_clear_reply_is_not_worked_out_twice(shop):
    assert answer_to(shop, "Units?", likely(SUM, -0.5), MEAN).value == 24
    assert len(shop.model.requests) == 1


def test_an_unclear_reply_is_sure_if_a_second_way_agrees(shop):
    answer = answer_to(shop, "Units?", likely(SUM, -5), likely("answer = sum(df['Units'])", -5))
    assert (answer.status, answer.value, answer.steps) == ("answered", 24, 2)
    assert answer_to(shop, "Units?", likely(SUM, -50)).status == "unsure"


def test_two_ways_that_disagree_are_both_shown(shop, stop):
    answer = answer_to(shop, "Units?", likely(SUM, -5), likely(MEAN, -2))
    ((words, code),) = answer.other_readings
    assert (answer.status, answer.value) == ("unsure", 3)
    assert words == "24: Total of Units: all 8 rows."
    assert shop.run(code, stop).value == 24


def test_a_second_way_that_is_far_less_likely_does_not_lead(shop):
    assert answer_to(shop, "Units?", likely(SUM, -3), likely(MEAN, -9)).value == 24


def test_the_same_items_in_another_order_leave_the_likelier_reply_standing(shop):
    ranked = "answer = df.groupby('Town')['Units'].sum().sort_values().index.tolist()"
    order = answer_to(shop, "Towns by units?", likely(ranked, -0.5)).value
    shop.answers = []
    replies = likely(ranked, -4), likely(f"{ranked}[::-1]", -5)
    assert answer_to(shop, "Towns by units?", *replies).value == order


def test_the_first_answer_is_given_before_a_second_way_is_tried(shop):
    steps = steps_of(shop, "Units?", likely(SUM, -5), likely(MEAN, -2))
    (first,) = (step for step in steps if isinstance(step, FirstAnswer))
    assert (first.answer.value, [answer.value for answer in shop.answers]) == (24, [3])


def test_a_second_way_hears_of_a_slip_and_is_sure_if_it_leaves_no_doubt(shop):
    counted = likely("answer = df['Units'].count()", -0.5)
    answer = answer_to(shop, "How many units?", counted, likely(SUM, -5))
    assert "did not add up" in shop.model.prompts[-1]
    assert (answer.status, answer.value, len(answer.other_readings)) == ("answered", 24, 1)
    shop.answers = []
    assert answer_to(shop, "How many units?", counted, likely(SUM, -50)).doubt


def test_a_lesser_doubt_neither_steers_the_second_way_nor_makes_it_sure(shop):
    york = "answer = df[df['Town'] == 'York']['Units'].sum()"
    answer = answer_to(shop, "Units in York?", likely(SUM, -0.5), likely(york, -5))
    assert answer.status == "unsure" and "did not use" not in shop.model.prompts[-1]


def test_the_same_figures_for_other_names_are_no_agreement():
    assert agree({"a": 1, "b": 2}, {"b": 2.001, "a": 1}) and agree({"a": 1, "b": 2}, ["b", "a"])
    assert not agree({"a": 1, "b": 2}, {"a": 2, "b": 1})


def test_a_model_that_was_not_measured_relies_on_agreement(shop, stop):
    shop.model, shop.budget = Scripted(SUM, MEAN), Budget()
    *_, answer = shop.ask("Units?", stop)
    assert answer.status == "unsure" and answer.other_readings


def test_try_again_tells_the_model_what_was_turned_down(shop, stop):
    first = answer_to(shop, "Units?", SUM)
    shop.model = Scripted(MEAN)
    *_, answer = shop.answer("Units?", [], stop, [first])
    assert answer.value == 3
    assert shop.model.requests[0].prompt.turns[1] == SUM


def test_if_the_model_insists_its_runner_up_is_followed(shop, stop):
    first, fork = answer_to(shop, "Units?", SUM), Fork("answer = df['Units'].mean", 2)
    shop.model = Scripted(Completion(SUM, forks=(fork,)), MEAN)
    *_, answer = shop.answer("Units?", [], stop, [first])
    assert (answer.status, answer.value) == ("unsure", 3)
    assert shop.model.requests[1].openings == (fork.text,)
    shop.model = Scripted(SUM)
    *_, answer = shop.answer("Units?", [], stop, [first])
    assert "no other way" in answer.doubt


@pytest.mark.parametrize(
    ("bare_errors", "lanes"), [(True, ["main", "main"]), (False, ["main", "second"])]
)
def test_a_bare_error_goes_back_only_to_a_model_that_can_use_it(shop, stop, bare_errors, lanes):
    shop.model = Scripted("answer = 1 / (len(df) - 8)", SUM)
    shop.budget = Budget(clear_logprob=-1, bare_errors=bare_errors)
    *_, answer = shop.ask("Units?", stop)
    assert (answer.value, [each.prompt.lane for each in shop.model.requests]) == (24, lanes)


def test_when_both_ways_fail_worked_examples_are_shown_and_the_answer_is_a_guess(shop, stop):
    shop.model = Scripted(*["answer = 1 / (len(df) - 8)"] * 2, SUM)
    shop.model.embed = lambda texts, stop: [[1.0]] * len(texts)
    shop.budget = Budget(actions=1)
    *_, answer = shop.ask("Units?", stop)
    assert (answer.status, answer.value) == ("unsure", 24)
    assert ["Example on other" in each for each in shop.model.prompts] == [False, False, True]

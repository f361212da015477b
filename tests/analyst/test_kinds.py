"""What kind a message is, and where that sends it."""

import pandas as pd
import pytest

from hushtable.analyst import kinds
from hushtable.analyst.likeness import likeness
from hushtable_models.requests import Completion, Fork
from tests.support import Scripted, answer_to, open_files, opened


class Torn(Scripted):
    """It writes one kind, and nearly wrote another."""

    def write(self, request, stop):
        self.requests.append(request)
        return [Completion("question", forks=(Fork("sign", 1.5),))]


@pytest.mark.parametrize(("like", "kind", "asked"), [
    ({}, "question", 1),
    ({"question": 0.3, "significance": 0.4}, "question", 1),
    ({"question": 0.12, "significance": 0.5}, "significance", 1),
    ({"question": 0.1, "significance": 0.6}, "significance", 0),
    ({"question": 0.1, "change": 0.4}, "question", 1),
    ({"question": 0.9, "significance": 0.1}, "question", 0),
])  # fmt: skip
def test_the_models_odds_and_the_likeness_to_examples_are_added_up(
    monkeypatch, stop, like, kind, asked
):
    monkeypatch.setattr(kinds, "likeness", lambda *_: like)
    model = Torn()
    assert (kinds.kind_of(model, "Is it so?", None, stop), len(model.requests)) == (kind, asked)


def test_every_kind_has_example_messages_and_nothing_else_has(stop):
    model = Scripted()
    model.embed = lambda texts, stop: [[1.0]] * len(texts)
    listed = [line.partition(":")[0] for line in kinds.fixed()[0].splitlines() if line[0].islower()]
    assert sorted(likeness(model, "Anything", stop)) == sorted(listed)
    assert set(kinds.fixed()[2::2]) <= set(listed)


def test_a_first_message_is_no_follow_up_and_only_a_chart_is_restyled(shop, stop):
    assert kinds.kind_of(Scripted(kinds={"So?": "follow-up"}), "So?", None, stop) == "question"
    model = Scripted(kinds={"Green": "restyle"})
    figure = answer_to(shop, "How many?", "answer = len(df)")
    chart = answer_to(shop, "Draw it", "chart(df, 'bar', x='Town')")
    told = [kinds.kind_of(model, "Green", last, stop) for last in (figure, chart)]
    assert told == ["question", "restyle"]


def test_a_change_to_a_lone_table_needs_no_other_prompt(workspace, shop_file):
    workspace.set_tables(open_files(shop_file))
    workspace.model = Scripted(
        "remove_rows(where=\"[Town] = 'York'\")", kinds={"No York": "change"}
    )
    assert answer_to(workspace, "No York").value.row_count == 5
    assert [request.prompt.lane for request in workspace.model.requests] == ["change"]


def test_what_an_analysis_cannot_take_is_worked_out_as_a_question(shop):
    shop.model = Scripted("answer = len(df)", kinds={"Match them": "reconcile"})
    assert answer_to(shop, "Match them").value == 8


def test_a_request_for_a_chart_must_begin_as_one(shop):
    shop.model = Scripted("chart(df, 'bar', x='Town')", kinds={"Towns": "chart"})
    assert answer_to(shop, "Towns").chart
    assert shop.model.requests[0].openings == ("# Answer type: chart",)


def test_a_list_in_a_cell_is_no_free_text_so_taking_it_apart_is_a_change(workspace):
    opened(workspace, people={"Likes": ["tea; jam; figs", "jam; tea; nuts", "figs; tea; jam"]})
    split = "split_into_rows(column='Likes', separator=';')"
    workspace.model = Scripted(split, kinds={"Likes apart": "extract"})
    assert answer_to(workspace, "Likes apart").value.row_count == 9


def test_the_model_alone_cannot_pick_a_kind_that_the_message_is_nothing_like(monkeypatch, stop):
    model = Scripted(kinds={"Paid twice?": "privacy"})
    for like, kind in (({"unusual": 0.3, "privacy": 0.05}, "unusual"), ({}, "privacy")):
        monkeypatch.setattr(kinds, "likeness", lambda *_, like=like: like)
        assert kinds.kind_of(model, "Paid twice?", None, stop) == kind


def test_the_same_chart_again_is_taken_for_a_change_of_its_look(shop):
    drawn = "chart(df, 'bar', x='Town')"
    answer_to(shop, "Towns", drawn)
    assert answer_to(shop, "Green", drawn, "look(colour='green')").chart.look.colour == "green"


def test_a_change_is_explained_from_the_table_that_has_groups(workspace):
    days = pd.date_range("2025-01-01", "2025-02-28")
    ledger = {"Day": days, "Account": ["Rent", "Fuel"] * 29 + ["Rent"], "Cost": range(100, 690, 10)}
    bank = {"Paid": days, "Text": [f"Line {n}" for n in range(59)], "Out": range(200, 790, 10)}
    opened(workspace, ledger=ledger, bank=bank)
    call = "explain_change(ledger, how='total', amount='Cost')"
    workspace.model = Scripted(call, kinds={"Why?": "why"})
    assert answer_to(workspace, "Why?").call.table == "ledger"
    assert "(bank" not in workspace.model.requests[0].grammar

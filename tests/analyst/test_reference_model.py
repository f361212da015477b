import pytest

from hushtable.samples import SAMPLE
from tests.support import answer_to, open_files


@pytest.mark.parametrize(("question", "value"), [
    ("What is the average price?", 65),
    ("Total units sold in Leeds last month?", 2),
    ("Which item sold the most units?", "Chair"),
    ("Is any price above 200?", False),
    ("Wie viele Einheiten wurden in York verkauft?", 12),
])  # fmt: skip
def test_plain_questions(shop, reference_model, question, value):
    shop.model = reference_model
    answer = answer_to(shop, question)
    assert (answer.status, answer.value) == ("answered", value)


def test_a_chart_and_changes_to_it(shop, reference_model):
    shop.model = reference_model
    charts = [
        answer_to(shop, question).chart
        for question in ("plot total units by town", "only the top 2", "make it a pie")
    ]
    assert [(chart.spec.mark, chart.data.num_rows) for chart in charts] == [
        ("bar", 3),
        ("bar", 2),
        ("pie", 2),
    ]


def test_suggestions_are_varied_and_some_are_the_models(workspace, reference_model, stop):
    workspace.set_tables(open_files(SAMPLE))
    workspace.model = reference_model
    charts = workspace.suggest(workspace.tables[0], 6, stop)
    assert len({frozenset(chart.spec.fields) for chart in charts}) == 6
    assert len({chart.spec.mark for chart in charts}) >= 3
    assert sum(chart.by == "model" for chart in charts) >= 2

"""Queries: what the grammar allows, and what their pandas gives."""

import pytest

from hushtable.analyst.facts.finding import find_facts
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.querying.coding import QueryError, reply_for
from hushtable.analyst.querying.grammar import TYPES, query_grammar
from hushtable.sources.display import plain_rows
from hushtable_kernel.wire import ResultTable
from tests.support import answer_to
from tests.texts.test_reading import takes

QUESTION = "Lamp, 2, 3, 5, 10, last month"


def query(figure, result=None, rows="all"):
    lines = {"Table": "df", "Figure": figure, "Result": result, "Rows": rows}
    return "\n".join(f"{name}: {text}" for name, text in lines.items() if text)


@pytest.fixture
def facts(shop):
    return find_facts(QUESTION, Tables(shop.data).views, ())


@pytest.mark.parametrize(("text", "value"), [
    (query("count of rows", rows="'Town' is 'York' or 'Hull' and 'Units' >= 3"), 3),
    (query("count of different 'Town'", rows="'Item' contains 'Lamp' and 'Town' is not 'Hull'"), 2),
    (query("sum of 'Units' * 'Price' / 2", rows="'Date' in 2025-01"), 95),
    (query("sum of 'Units'", rows="'Date' in 'last month'"), 11),
    (query("sum of 'Units'", rows="'Date' before 'last month'"), 8),
    (query("sum of 'Units'", rows="'Date' after 2025-03-15"), 8),
    (query("count of rows", rows="weekday of 'Date' is 'Sunday' and month of 'Date' is 'January'"), 2),
    (query("min of days from 'Date' to today"), 8),
    (query("percent with 'Price' is empty"), 12.5),
    (query("percent with 'Units' > 3 per 'Town'", "name of the highest"), "York"),
    (query("sum of 'Units' per 'Town'", "names with < 10"), ["Hull", "Leeds"]),
    (query("count of rows per 'Item'", "how many with == 2"), 2),
    (query("sum of 'Units' per 'Item'", "top 2"), [["Chair", 10], ["Lamp", 8]]),
    (query("sum of 'Units' per month of 'Date'", "max of those"), 11),
    (query("sum of 'Units' per month of 'Date'", "percent change from 2025-02 to 2025-03"), 120),
    (query("count of rows per 'Town'", "percent of the total"), [["Hull", 25], ["Leeds", 37.5], ["York", 37.5]]),
    (query("values of 'Item'", "at the lowest 1 'Price'"), "Lamp"),
    (query("values of 'Ref'", "at the highest 2 'Price'"), ["R6", "R2"]),
    (query("values of 'Item'", "all", "'Town' is 'Hull'"), ["Lamp", "Rug"]),
])  # fmt: skip
def test_a_query_that_the_grammar_allows_gives_its_figure(shop, facts, text, value):
    assert takes(query_grammar(facts, TYPES), text)
    found = answer_to(shop, QUESTION, reply_for(text, dict(facts.periods))).value
    if isinstance(found, ResultTable):
        found = list(map(list, plain_rows(found.rows)))
    assert found == (pytest.approx(value) if isinstance(value, int | float) else value)


@pytest.mark.parametrize("text", [
    query("sum of 'Fare'"),
    query("sum of 'Town'"),
    query("count of rows", rows="'Units' > 40"),
    query("count of rows", rows="'Town' is 'Lamp'"),
    query("count of rows per 'Town'"),
])  # fmt: skip
def test_names_values_and_limits_must_be_real(facts, text):
    assert not takes(query_grammar(facts, TYPES), text)


def test_a_name_that_holds_the_querys_own_words_stays_a_name():
    text = query("sum of 'Cost per day' per 'R and D'", "table", "'It\\'s in' is 'a or b'")
    assert reply_for(text, {}).splitlines()[1:3] == [
        "kept = df[(df['It\\'s in'] == 'a or b')]",
        "per = kept.groupby('R and D')['Cost per day'].sum()",
    ]


def test_other_text_is_no_query():
    with pytest.raises(QueryError):
        reply_for("answer = len(df)", {})

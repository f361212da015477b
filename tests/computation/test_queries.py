import pytest

from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.terms import filters
from tests.support import answer_to


@pytest.mark.parametrize(("query", "words"), [
    ("`Town` == 'York'", "Town is York"),
    ("Town == 'York' & Units > 2", "Town is York and Units is"),
    ("2 < Units <= 5 or not Town != 'A & B'", "Units is"),
    ("Town not in ['York', 'Hull']", "Town is"),
    ("Town == ['York', 'Hull']", "Town is"),
    ("Date.dt.month == 3", "March"),
])  # fmt: skip
def test_a_query_is_read_as_the_condition_that_it_is(shop, stop, query, words):
    answer = answer_to(shop, "Which?", f"answer = len(df.query({query!r}))")
    assert words in answer.reading and f"{answer.value} of 8 rows" in answer.reading
    assert shop.rows(answer.rows_code, stop).row_count == answer.value


@pytest.mark.parametrize("query", ["Units > @least", "index > 2", "Units in Price"])
def test_a_query_that_goes_beyond_columns_and_constants_is_not_guessed_at(query):
    assert not list(filters(read_pandas(f"df.query({query!r})", {"shop": ["Units", "Price"]})))

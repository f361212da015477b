import pytest

from hushtable.computation import terms
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.words import describe

TABLES = {"shop": ["Date", "Town", "Item", "Units", "Price"]}


def read(code):
    return read_pandas(code, TABLES)


@pytest.mark.parametrize("code", [
    "df[df['Town'] == 'York']['Units'].sum()",
    "df.loc[df.Town == 'York', 'Units'].sum()",
    "york = df['Town'] == 'York'\nrows = shop[york]\nanswer = rows['Units'].sum()",
])  # fmt: skip
def test_ways_of_writing_one_thing_read_alike(code):
    assert describe(read(code), {}) == "Total of Units where Town is York"


def test_groups_order_and_limit_are_known():
    computed = read("df.groupby('Item')['Price'].mean().nsmallest(2)")
    assert (terms.columns(*computed.groups), computed.order.descending, computed.kept) == (
        ["Item"],
        False,
        (0, 2),
    )


def test_a_test_of_each_groups_count_is_put_in_words():
    computed = read("df['Town'].value_counts().loc[lambda n: n > 2].index.tolist()")
    assert describe(computed).endswith("keeping those where number of rows is above 2")


def test_code_that_cannot_be_followed_still_names_its_table():
    computed = read("total = 0\nfor n in df['Units']:\n    total += n\nanswer = total")
    assert terms.tables(computed) == ["shop"]
    assert any(terms.find(terms.Opaque, computed))


@pytest.mark.parametrize("code", ["answer = 42", "df.head()\nanswer = 42", "answer = (", ""])
def test_a_value_that_does_not_come_from_a_table_names_none(code):
    assert not terms.tables(read(code))

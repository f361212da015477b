import pytest

from hushtable.charts.spec import spoken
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


@pytest.mark.parametrize(("code", "words"), [
    ("df.groupby(df['Date'].dt.year)['Units'].sum()[2024]",
     "Total of Units for each year of Date, keeping those where year of Date is 2024"),
    ("df.groupby('Town').agg(a=('Units', 'sum'), b=('Price', 'mean')).sort_values('b')",
     "Total of Units and average of Price for each Town, lowest average of Price first"),
    ("df.groupby('Town')[['Units', 'Price']].sum()['Price']", "Total of Price for each Town"),
    ("df['Town'].value_counts().sort_index()", "Number of rows for each Town"),
    ("len(df[df['Date'] >= today - pd.DateOffset(days=30)])",
     "Number of rows where Date is on or after 30 days ago"),
    ("df['Units'].rank().max()", "Worked out step by step, from Units"),
])  # fmt: skip
def test_a_reading_says_what_the_code_does(code, words):
    assert describe(read(code)) == words


def test_columns_are_called_as_people_would_write_them():
    computed = read_pandas("df['unit_price'].max()", {"shop": ["unit_price"]})
    assert describe(computed, called=spoken) == "Highest unit price"

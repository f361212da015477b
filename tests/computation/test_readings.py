import pytest

from hushtable.charts.spec import spoken
from hushtable.computation import terms
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.words import UNWORDED, describe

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
    ("df['Units'].between(2, 5, inclusive='left').sum()",
     "Number of rows where Units is from 2 to just under 5"),
    ("len(df[df['Date'].between(today - pd.DateOffset(days=7), today, 'right')])",
     "Number of rows where Date is after 7 days ago and up to today"),
    ("df['Price'].fillna(value=0).mean()",
     "Average of Price with gaps taken as 0"),
    ("df['Price'].quantile(q=0.9)",
     "90th percentile of Price"),
    ("len(df['Price'].dropna())",
     "Count of Price"),
    ("df['Item'].str[:3].value_counts()",
     "Number of rows for each first 3 characters of Item, highest number of rows first"),
    ("df['Item'].str[0].nunique()",
     "Number of different values of first character of Item"),
    ("((df['Units'] > 2) * df['Price']).sum()",
     "Total of ((Units is above 2) × Price)"),
    ("df.groupby(df['Date'].dt.to_period('Y-MAR'))['Units'].sum()",
     "Total of Units for each financial year of Date"),
    ("df[df['Date'].dt.to_period('Y-MAR') == today.to_period('Y-MAR') - 1]['Units'].sum()",
     "Total of Units where Date is last financial year"),
    ("df.groupby('Town')['Units'].sum().max()",
     "Highest total of Units, over (total of Units for each Town)"),
    ("df.groupby('Town')['Units'].sum().iloc[-1]",
     "Total of Units for each Town, the last of them"),
    ("df.groupby('Town')['Units'].sum().iloc[:-1]",
     "Total of Units for each Town, without the last 1"),
    ("df.groupby('Town')['Units'].sum().diff(12)",
     "Change in total of Units from 12 places earlier for each Town"),
    ("df.groupby('Town')['Units'].sum().shift(-1)",
     "Total of Units 1 place later for each Town"),
    ("df.groupby('Town')['Units'].sum().pct_change(12) * 100",
     "Percentage change in total of Units from 12 places earlier for each Town"),
    ("df.groupby('Town')['Units'].diff().mean()",
     "Average of change in Units within each Town"),
    ("df.groupby(['Town', 'Item'])['Units'].transform('max').sum()",
     "Total of highest Units of the same Town and Item"),
    ("df.groupby('Town').size().value_counts()",
     "Number of groups for each number of rows, highest number of rows first, over (number of rows for each Town)"),
    ("df.groupby('Town').sum().sort_values('Units')[['Units', 'Price']]",
     "Total of Units and total of Price for each Town, lowest total of Units first"),
    ("df.groupby('Town').count()['Price']",
     "Count of Price for each Town"),
    ("df.groupby('Town')['Item'].value_counts().head(3)",
     "Number of rows for each Town and Item, the first 3 of them"),
    ("df.groupby('Town')['Units'].agg(['sum', 'mean']).sort_values('mean')",
     "Total of Units and average of Units for each Town, lowest average of Units first"),
    ("df['Town'].value_counts().head(2).sort_values()",
     "Number of rows for each Town, lowest number of rows first, over (number of rows for each Town, the 2 with the highest number of rows)"),
    ("df['Town'].value_counts().head(2).idxmin()",
     "Town with the lowest number of rows, over (number of rows for each Town, the 2 with the highest number of rows)"),
    ("df['Town'].value_counts().idxmax() == 'York'",
     "Whether (Town with the highest number of rows) is York"),
    ("sorted(df['Town'].value_counts().index)",
     "Town, lowest Town first"),
    ("n = df['Town'].value_counts()\nn[n > 3].idxmin()",
     "Town with the lowest number of rows, among those where number of rows is above 3"),
    ("n = df['Town'].value_counts()\nlen(n[n > 3])",
     "Number of groups, over (number of rows for each Town, highest number of rows first, keeping those where number of rows is above 3)"),
    ("n = df['Town'].value_counts()\n(n > 3).sum()",
     "Number of cases in which number of rows is above 3, over each (Town)"),
    ("n = df['Town'].value_counts()\nn['York'] - n['Hull']",
     "(number of rows for each Town, keeping those where Town is York) − (number of rows for each Town, keeping those where Town is Hull)"),
    ("t = df['Town'].value_counts().reset_index()\nt[t['count'] > 3]",
     "Number of rows for each Town, highest number of rows first, keeping those where number of rows is above 3"),
    ("t = df.groupby('Town')['Units'].sum().reset_index()\nt.loc[t['Units'].idxmax(), 'Town']",
     "Town with the highest total of Units"),
    ("t = df.groupby('Town')['Units'].sum().reset_index()\nt['Units'].idxmax()",
     "Row number, over (total of Units for each Town with the highest total of Units)"),
    ("t = df.groupby('Town')['Units'].sum().reset_index().rename(columns={'Units': 'Sold', 'Town':'Place'})\nt.nlargest(2, 'Sold')['Place']",
     "Town, the 2 with the highest total of Units"),
    ("df.groupby(df['Date'].dt.month)['Units'].sum().reset_index().sort_values('Date')",
     "Total of Units for each month of Date, lowest month of Date first"),
    ("t = df.groupby(['Town', df['Date'].dt.year])['Units'].sum().unstack()\n(t[2025] - t[2024]).idxmax()",
     "Town with the highest (total of Units for each Town and year of Date, keeping those where year of Date is 2025) − (total of Units for each Town and year of Date, keeping those where year of Date is 2024)"),
    ("df.groupby(['Town', 'Item'])['Units'].sum().unstack().sum(axis=1)",
     "Total of total of Units for each Town, over (total of Units for each Town and Item)"),
    ("df.groupby(['Town', 'Item'])['Units'].sum().unstack(fill_value=0)",
     "Total of Units for each Town and Item"),
    ("df.groupby(['Town', 'Item'])['Units'].sum()['York']['Lamp']",
     "Total of Units for each Town and Item, keeping those where Town is York and Item is Lamp"),
    ("df['Price'].idxmax()",
     "Row number with the highest Price"),
    ("df.loc[df['Price'].idxmax(), 'Item']",
     "Item with the highest Price"),
    ("df.sort_values('Price').reset_index(drop=True).loc[0, 'Item']",
     "Item with the lowest Price"),
    ("df['Town'].mode()[0]",
     "Town with the highest number of rows"),
    ("df['Town'].unique()[:2]",
     "The different values of Town, the first 2 of them"),
    ("df[['Town', 'Item']].drop_duplicates().groupby('Town').size()",
     "Number of rows for each Town, over the different values of Town and Item"),
    ("df.nlargest(5, 'Price')['Units'].mean()",
     "Average of Units, over (rows, the 5 with the highest Price)"),
    ("'York' in df['Town'].values",
     "Whether York is one of Town in shop"),
    ("df.rename(columns={'Units':'Sold'})['Sold'].sum()",
     "Total of Units"),
])  # fmt: skip
def test_a_reading_says_what_the_code_does(code, words):
    assert describe(read(code)) == words


@pytest.mark.parametrize("code", [
    "df.duplicated('Item', keep=False).sum()",
    "len(df.dropna(how='all'))",
    "df.sort_values('Item', key=len).head(1)",
    "df['Item'].str.count('a').sum()",
    "df['Item'].str.contains('a', na=True).sum()",
    "df['Price'].value_counts(bins=4)",
    "df.groupby('Town')['Item'].value_counts(normalize=True)",
    "df.groupby(['Town', 'Item']).size().groupby(level=0).max()",
    "df.groupby(['Town', 'Item']).size().unstack().idxmax()",
    "np.average(df['Price'], weights=df['Units'])",
    "df.sort_values('Price').loc[0, 'Item']",
    "df.loc[:3, 'Units'].sum()",
    "df.size",
    "'York' in df['Town']",
    "pd.concat([df.head(2), df.tail(2)])['Units'].sum()",
    "items = df['Item'].tolist()\nitems.sort()\nanswer = items[0]",
    "df['Sold'] = df[df['Price'] > 5]['Units']\nanswer = df['Sold'].sum()",
    "df.merge(df.nlargest(3, 'Price'), on='Item')['Units'].sum()",
    "len(df.merge(df[df['Price'] > 5], on='Item', how='left'))",
])  # fmt: skip
def test_code_that_only_looks_like_something_simple_is_not_read_as_that(code):
    assert describe(read(code)).startswith(UNWORDED)


def test_a_join_names_its_tables_and_every_key():
    code = "shop.merge(prices, on=['Town', 'Item'])['Units'].sum()"
    computed = read_pandas(code, TABLES | {"prices": ["Town", "Item"]})
    assert describe(computed) == "Total of Units in shop and prices, matched on Town and Item"


def test_columns_are_called_as_people_would_write_them():
    computed = read_pandas("df['unit_price'].max()", {"shop": ["unit_price"]})
    assert describe(computed, called=spoken) == "Highest unit price"

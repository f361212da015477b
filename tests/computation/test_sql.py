"""Queries as computations, and in words."""

import pytest

from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.sql_code import read_sql
from hushtable.computation.words import UNWORDED, describe
from tests.computation.shop import TABLES


@pytest.mark.parametrize(("query", "words"), [
    ("SELECT Town, SUM(Units) AS n FROM shop WHERE Price > 5 AND Item LIKE 'L%' GROUP BY 1 HAVING COUNT(*) > 2 ORDER BY n DESC LIMIT 3",
     "Total of Units for each Town, the 3 with the highest total of Units, where Price is above 5 and Item starts with L, among those where number of rows is above 2"),
    ("SELECT AVG(Price) FROM (SELECT * FROM shop LIMIT 5) AS s",
     "Average of Price, over (rows in the first 5 rows)"),
    ("SELECT COUNT(DISTINCT Item) FROM shop WHERE Town NOT IN ('York', 'Hull') AND Price IS NOT NULL",
     "Number of different values of Item where Town is none of York or Hull and Price is filled in"),
    ("SELECT Area, MAX(Price) FROM shop JOIN towns ON shop.Town = towns.Town GROUP BY Area",
     "Highest Price in shop and towns, matched on Town, for each Area"),
    ("SELECT DISTINCT Item FROM shop WHERE Date BETWEEN '2025-01-01' AND '2025-01-31'",
     "The different values of Item where Date is from 2025-01-01 to 2025-01-31"),
    ("SELECT Item FROM shop ORDER BY Price DESC LIMIT 1 OFFSET 1",
     "Item in place 2 by highest Price"),
    ("SELECT DATE_TRUNC('month', Date), COUNT(*) FROM shop GROUP BY 1",
     "Number of rows for each month of Date"),
    ("SELECT COUNT(*) FROM shop WHERE Price > (SELECT AVG(Price) FROM shop)",
     "Number of rows where Price is above average of Price"),
    ("SELECT COUNT(*) FROM shop WHERE Town IN (SELECT Town FROM towns)",
     "Number of rows where Town is one of Town in towns"),
    ("select sum(coalesce(price, 0) * units) from SHOP where item not like '%lamp'",
     "Total of ((Price with gaps taken as 0) × Units) where Item does not end with lamp"),
    ("SELECT MAX(n) FROM (SELECT Town, SUM(Units) AS n FROM shop GROUP BY Town) AS s",
     "Highest n, over (total of Units for each Town)"),
])  # fmt: skip
def test_a_reading_says_what_the_query_does(query, words):
    assert describe(read_sql(query, TABLES)) == words


@pytest.mark.parametrize(("query", "code"), [
    ("SELECT SUM(Units) FROM shop WHERE Town = 'York' AND Price >= 5",
     "shop[(shop['Town'] == 'York') & (shop['Price'] >= 5)]['Units'].sum()"),
    ("SELECT Town, AVG(Price) FROM shop GROUP BY Town ORDER BY 2 LIMIT 3",
     "shop.groupby('Town')['Price'].mean().nsmallest(3)"),
    ("SELECT COUNT(*) FROM shop JOIN towns USING (Town) WHERE Area IS NULL",
     "both = shop.merge(towns, on='Town')\nlen(both[both['Area'].isna()])"),
])  # fmt: skip
def test_a_query_and_pandas_that_do_the_same_are_the_same_computation(query, code):
    assert read_sql(query, TABLES) == read_pandas(code, TABLES)


@pytest.mark.parametrize("query", [
    "SELECT Item FROM shop ORDER BY Price FETCH FIRST 3 ROWS ONLY",
    "SELECT DISTINCT ON (Town) Item FROM shop",
    "SELECT COUNT(*) FROM shop WHERE Units IN (1, Price)",
    "SELECT SUM(COALESCE(Price, Units, 0)) FROM shop",
    "SELECT COUNT(*) FROM shop JOIN towns ON shop.Town = towns.Town AND Area = 'West'",
    "SELECT Town, SUM(Units) FROM shop GROUP BY ROLLUP (Town)",
    "SELECT SUM(Units) FROM shop TABLESAMPLE SYSTEM (10)",
    "SELECT SUM(Units) FILTER (WHERE Paid) FROM shop",
    "SELECT SUM(Units) OVER (ORDER BY Date) FROM shop",
    "WITH paid AS (SELECT * FROM shop WHERE Paid) SELECT COUNT(*) FROM paid",
    "SELECT (",
])  # fmt: skip
def test_a_clause_that_has_no_words_is_not_passed_over(query):
    assert describe(read_sql(query, TABLES)).startswith(UNWORDED)

"""Code as a recipe of parts, and a recipe as code."""

import ast

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushtable.computation.exact_reading import read_recipe
from hushtable.computation.flattening import joined
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.pandas_writing import write_pandas
from hushtable.computation.pieces import Condition, Figure, conditions_of, figure_of
from hushtable.computation.recipe import COUNT, Recipe
from hushtable.computation.terms import Constant, Field, Measure, Operation, Order, Relative
from hushtable.computation.words import has_words
from hushtable_kernel.inside.screening import screen
from tests.computation.shop import ODD, SHOP, TABLES, cells, run

DATE, TOWN, ITEM, UNITS, PRICE, PAID = map(Field, SHOP)
TAKINGS = Operation("*", (UNITS, PRICE))
MONTH = Operation("calendar month", (DATE,))


def condition(subject, test, *values):
    return Condition(subject, test, tuple(map(Constant, values))).term


CONDITIONS = st.sampled_from([
    condition(TOWN, "==", "York"), condition(TOWN, "!=", "York", "Hull"), condition(ITEM, "!=", ODD),
    condition(TOWN, "filled"), condition(PRICE, "missing"), condition(UNITS, ">", 2),
    condition(PRICE, "between", -5, 80.5), condition(ITEM, "contains", "LAMP"),
    condition(ITEM, "lacks", "(red"), condition(ITEM, "starts with", "D"), condition(PAID, "==", True),
    condition(DATE, ">=", "2025-01-01"), condition(MONTH, "==", "2025-01", "2025-02"),
    condition(TAKINGS, "<", 400), Operation("<", (MONTH, Relative("today.to_period('M') - 1"))),
])  # fmt: skip
TESTS = st.builds(joined, st.just("or"), st.lists(CONDITIONS, min_size=1, max_size=2, unique=True))
STEPS = st.sampled_from([(), (), (("/", Constant(1000)),), (("/", COUNT), ("*", Constant(100)))])
FIGURES = st.one_of(
    st.builds(
        Figure,
        st.sampled_from(["sum", "mean", "median", "min", "max", "nunique", "std", "count"]),
        st.sampled_from([UNITS, PRICE, TAKINGS]),
        st.none() | TESTS,
        STEPS,
    ),
    st.builds(Figure, st.just("rows"), st.none(), st.none() | TESTS, STEPS),
    st.builds(Figure, st.just("percent"), st.none(), TESTS),
)


def some(terms, most):
    return st.lists(terms, max_size=most, unique=True).map(tuple)


@st.composite
def recipes(draw):
    figures = draw(some(FIGURES.map(lambda figure: figure.term), 2))
    keys = [TOWN, ITEM, PAID, MONTH, Operation("weekday", (DATE,)), Operation("year", (DATE,))]
    by = draw(st.sampled_from([*figures, *figures, PRICE, TAKINGS, TOWN]))
    tested = [Operation(">", (figure, Constant(1))) for figure in (*figures, COUNT)]
    return Recipe(
        "shop",
        draw(st.sampled_from([(), (), (("towns", "on='Town'"),)])),
        draw(some(TESTS, 2)),
        figures,
        draw(some(st.sampled_from(keys), 2)),
        draw(some(st.sampled_from([ITEM, PRICE, MONTH]), 2)),
        draw(st.booleans()),
        draw(st.just(()) | some(st.sampled_from(tested), 1)),
        draw(some(st.builds(Order, st.just(by), st.booleans()), 1)),
        draw(st.sampled_from([None, None, (0, 1), (0, 3), (1, 2), (-2, None)])),
        draw(st.booleans()),
        draw(st.sampled_from([None, None, None, "count", "max"])),
        draw(st.booleans()),
        draw(st.booleans()),
    ).settled()


@settings(max_examples=200)
@given(recipes())
def test_a_recipe_written_as_pandas_and_read_back_gives_the_same_result(recipe):
    code = write_pandas(recipe)
    again = read_recipe(code, TABLES)
    assert again and has_words(read_pandas(code, TABLES)), code
    screen(ast.parse(code), SHOP.columns)
    try:
        expected = cells(run(code))
    except (ValueError, IndexError):
        # There is no best of nothing.
        assert recipe.is_one_place, code
        return
    assert cells(run(write_pandas(again))) == expected, code


@given(FIGURES, TESTS)
def test_a_form_gives_back_what_it_was_filled_from(figure, test):
    assert figure_of(figure.term).term == figure.term
    word, conditions = conditions_of(test)
    again = Recipe("shop", filters=(joined(word, [each.term for each in conditions]),))
    assert run(write_pandas(again)).equals(run(write_pandas(Recipe("shop", filters=(test,)))))


@pytest.mark.parametrize("code", [
    "answer = shop[shop['Item'].str.lower() == 'lamp']['Units'].sum()",
    "answer = shop['Item'].str.contains('lamp').sum()",
    "answer = shop['Item'].str.contains('rug|lamp', case=False).sum()",
    "answer = shop['Units'].between(2, 5, 'right').sum()",
    "answer = (shop['Price'].dropna() > 50).mean() * 100",
    "answer = shop['Price'].round().sum()",
    "answer = shop['Price'].fillna(0).astype(int).sum()",
    "answer = shop['Town'].value_counts(normalize=True) * 100",
    "answer = shop['Town'].value_counts().sort_index(ascending=False)",
    "answer = shop.groupby('Town')['Units'].sum() / shop['Units'].sum() * 100",
    "answer = shop.groupby('Town').agg(n=('Units', 'size'), top=('Price', 'max')).sort_values('top')",
    "sums = shop.groupby('Town')[['Units', 'Price']].sum()\nanswer = (sums['Price'] / sums['Units']).idxmax()",
    "t = shop.groupby('Item').size().reset_index(name='n')\nanswer = t[t['n'] > 14]",
    "years = shop.groupby(shop['Date'].dt.year)['Units'].sum()\nanswer = years[2025] / years[2024]",
    "answer = shop.groupby(shop['Date'].dt.to_period('M'))['Units'].sum().cumsum()",
    "answer = shop[shop['Date'].dt.to_period('Y-FEB') == today.to_period('Y-FEB')]['Units'].sum()",
    "answer = (shop['Date'] - pd.Timestamp('2024-01-01')).dt.days.max()",
    "answer = shop.sort_values(['Units', 'Price'], ascending=[False, True])['Price'].iloc[1]",
    "answer = shop.nlargest(5, 'Price')['Units'].mean()",
    "answer = (shop.groupby('Item')['Town'].nunique() > 2).sum()",
    "answer = (shop['Price'] > shop['Price'].mean()).sum()",
    "top = shop['Town'].value_counts().idxmax()\nanswer = shop.loc[shop['Town'] == top, 'Units'].sum()",
    "answer = len(shop[~shop['Town'].isin(towns['Town'])])",
    "answer = shop.merge(towns, on='Town', how='left')['Area'].isna().sum()",
    "answer = shop[shop['Paid']]['Units'].sum() / shop['Units'].sum()",
    "answer = {'low': shop['Price'].min(), 'paid': len(shop[shop['Paid']])}",
])  # fmt: skip
def test_a_recipe_keeps_all_that_the_code_does(code):
    assert cells(run(write_pandas(read_recipe(code, TABLES)))) == cells(run(code))


@pytest.mark.parametrize("code", [
    "answer = shop['Units'].std(ddof=0)",
    "answer = shop.groupby('Town', dropna=False).size()",
    "answer = shop['Units'].between(2, 5, inclusive='left').sum()",
    "answer = shop['Town'].str.contains('o', na=True).sum()",
    "answer = shop.sort_values('Date')['Units'].diff().max()",
    "answer = shop['Town'].value_counts().head(2).sort_values()",
    "answer = shop['Town'].value_counts().cumsum()",
    "top = shop['Item'].value_counts().head(2)\nanswer = top[top < 17]",
    "answer = shop.head(5).groupby('Town').size()",
    "answer = shop['Units'].idxmax()",
    "answer = shop.rename(columns={'Units': 'Price', 'Price': 'Units'})['Units'].sum()",
    "answer = shop['Weight'].sum()",
    "shop.loc[shop['Paid'], 'Units'] = 0\nanswer = shop['Units'].sum()",
    "answer = 42",
    "answer = (",
])  # fmt: skip
def test_code_that_the_parts_cannot_hold_has_no_recipe(code):
    assert read_recipe(code, TABLES) is None


def test_totals_are_measured_from_the_rows():
    average = Measure("mean", (UNITS,))
    recipe = Recipe("shop", figures=(average,), per=(TOWN, ITEM), across=True, totals=True)
    expected = SHOP.dropna(subset="Town").pivot_table("Units", "Town", "Item", margins=True)
    assert np.allclose(run(write_pandas(recipe)), expected, equal_nan=True)


def test_a_new_figure_takes_over_the_ranking_and_the_test_of_the_old():
    code = "n = shop['Item'].value_counts()\nanswer = n[n > 3].idxmin()"
    recipe = read_recipe(code, TABLES).with_figure(COUNT, Measure("max", (PRICE,)))
    assert run(write_pandas(recipe)) == SHOP.groupby("Item")["Price"].max().idxmin()

"""Properties of readings, over seeded chains of pandas methods such as a model writes."""

import random
from collections import defaultdict

import pandas as pd
import pytest

from hushtable.computation.exact_reading import read_recipe
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.pandas_writing import write_pandas
from hushtable.computation.words import describe, has_words
from tests.computation.shop import TABLES, cells, run

pytestmark = pytest.mark.filterwarnings("ignore:Boolean Series key")
CHAINS = 500
ON_ROWS = [
    "[shop['Units'] > 2]", "[shop['Units'].between(2, 6)]",
    "[shop['Units'].between(2, 6, inclusive='left')]", ".dropna()", ".dropna(how='all')",
    "[shop.duplicated('Units')]", "[shop.duplicated('Units', keep=False)]", ".head(30)", ".tail(30)",
    ".iloc[:-9]", ".loc[:30]", ".nlargest(20, 'Price')", ".nsmallest(20, 'Price')",
]  # fmt: skip
TO_A_SERIES = [
    "['Price'].fillna(0)", "['Price'].dropna().drop_duplicates()", ".groupby('Units')['Price'].sum()",
    ".groupby('Units')['Price'].mean()", ".groupby('Units')['Price'].diff().dropna()",
    ".groupby('Units')['Price'].transform('max')", ".groupby('Units')['Price'].quantile(0.9)",
    ".groupby('Units')['Price'].quantile(q=0.1)", ".groupby(['Units', 'Paid'])['Price'].sum()",
    ".groupby(['Units', 'Paid'])['Price'].sum().unstack()[True]",
    ".groupby('Units')['Price'].agg(['sum', 'mean'])['mean']",
    ".groupby('Units')['Price'].agg(['sum', 'mean']).sort_values('mean')['sum']",
    ".groupby('Units')['Price'].sum().reset_index()['Price']",
]  # fmt: skip
ON_A_SERIES = [
    ".nlargest(4)", ".nsmallest(4)", ".head(3)", ".tail(3)", ".iloc[1:3]", ".sort_values()",
    ".sort_values(ascending=False)", ".sort_index()", ".loc[lambda x: x > 200]", ".mul(2)",
]  # fmt: skip
LAST = ["", "", ".sum()", ".max()", ".count()", ".iloc[0]", ".iloc[-1]", "[3]", ".idxmax()"]


def chains():
    """Each comes with every chain that lacks one of its steps, which must not read the same by mistake."""
    pick, found = random.Random(22), {}
    while len(found) < CHAINS:
        before = pick.sample(ON_ROWS, pick.choice([0, 0, 1, 2]))
        after = pick.sample(ON_A_SERIES, pick.choice([0, 1, 2, 3]))
        steps = [*before, series := pick.choice(TO_A_SERIES), *after, pick.choice(LAST)]
        for dropped in (None, *(step for step in steps if step != series)):
            found["answer = shop" + "".join(step for step in steps if step != dropped)] = None
    return list(found)


def result_of(code):
    """None for a chain that pandas refuses."""
    try:
        return run(code)
    except (LookupError, ValueError, TypeError, pd.errors.IndexingError):
        return None


def figures(result):
    """Without their order and their gaps, which a reading may pass over."""
    values = result.dropna() if isinstance(result, pd.Series) else [result]
    return tuple(sorted(map(str, cells(list(values)))))


def test_code_that_reads_the_same_gives_the_same_figures():
    by_reading = defaultdict(list)
    for code in chains():
        if has_words(computed := read_pandas(code, TABLES)):
            by_reading[describe(computed)].append(code)
    alike = {words: codes for words, codes in by_reading.items() if len(codes) > 1}
    assert len(by_reading) > CHAINS / 2 and len(alike) > 10
    for words, codes in alike.items():
        results = [result for result in map(result_of, codes) if result is not None]
        assert len(set(map(figures, results))) <= 1, (words, codes)


def test_code_that_is_written_again_from_its_recipe_gives_the_same_figures():
    recipes = {code: recipe for code in chains() if (recipe := read_recipe(code, TABLES))}
    assert len(recipes) > CHAINS / 10
    for code, recipe in recipes.items():
        if (expected := result_of(code)) is not None:
            again = run(write_pandas(recipe))
            assert figures(pd.Series(again)) == figures(pd.Series(expected)), code

"""With the confinement off, the probe finds that out, and code is held to the allowed set."""

import contextlib

import pytest

from hushtable.analyst.attempt import Code, imports_for
from hushtable.analyst.prompting.examples import examples_in
from hushtable.charts.suggestions import suggest
from hushtable.samples import SAMPLE
from hushtable_kernel.client import Contents, Kernel
from tests.support import open_files


@pytest.fixture(scope="module")
def orders():
    return open_files(SAMPLE)[0]


@pytest.fixture(scope="module")
def screened(orders):
    with contextlib.closing(Kernel(Contents({orders.name: orders.rows}), confined=False)) as kernel:
        yield kernel


@pytest.mark.parametrize("code", [
    "import os", "from os import remove", "import pandas.io.common", "from pandas import read_csv",
    "from scipy import io", "from numpy import *", "open({canary!r}, 'w')", "__import__('os')",
    "eval('1')", "getattr(df, 'to_csv')", "open = open\nopen({canary!r}, 'w')", "df.to_csv({canary!r})",
    "pd.read_pickle({canary!r})", "np.save({canary!r}, 1)", "df.values.tofile({canary!r})",
    "pd.io.common.os", "().__class__", "df.query('1')", "df.agg('to_csv', 0, {canary!r})",
    "name = 'to_' + 'csv'\ndf.apply(name, path_or_buf={canary!r})", "'{{0.__class__}}'.format(1)",
    "run = df.agg\nrun('to_csv', 0, {canary!r})", "(x for x in ()).gi_frame",
    "sum = 'to_csv'\ndf.agg(sum, 0, {canary!r})", "(lambda sum: df.agg(sum, 0, {canary!r}))('to_csv')",
    "from pandas import pivot_table",
])  # fmt: skip
def test_what_reaches_beyond_the_tables_is_refused(screened, tmp_path, code):
    assert "may not be used" in screened.run(code.format(canary=str(tmp_path / "canary"))).error
    assert not any(tmp_path.iterdir())


def test_ordinary_analysis_passes(screened, orders):
    for example in examples_in("examples.txt"):
        code = example.for_one_table().reply
        if "Plan:" in code:
            error = screened.run(imports_for(Code(code)) + code).error
            assert "may not be used" not in (error or ""), code
    fit = "from sklearn.linear_model import LinearRegression\nLinearRegression().fit([[1], [2]], [2, 4]).coef_[0]"
    assert screened.run(fit).value == pytest.approx(2)

    def run(code, extras=None, max_rows=10_000):
        outcome = screened.run(code, extras=extras, max_rows=max_rows)
        assert not outcome.error
        return outcome

    assert len(list(zip(range(8), suggest(orders, run, []), strict=False))) == 8

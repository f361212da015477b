import contextlib
import sys
import threading

import pytest

from hushtable_kernel import wire
from hushtable_kernel.client import CodeStoppedError, Kernel, Limits

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is confined")


@pytest.fixture(scope="module")
def limited():
    with contextlib.closing(Kernel(None, Limits(timeout_s=3, memory_bytes=1 << 30))) as kernel:
        yield kernel


@pytest.mark.parametrize(("code", "value"), [
    ("df['Units'].sum()", 24),
    ("answer = (shop['Units'] > 5).any()", True),
    ("df['Date'].max()", "2025-04-02"),
    ("df['Town'].unique()", ["Leeds", "York", "Hull"]),
    ("{'low': df['Price'].min(), 'none': float('nan')}", {"low": 18, "none": None}),
    ("from scipy import stats\nround(stats.pearsonr([1, 2, 3], [2, 4, 6])[0])", 1),
])  # fmt: skip
def test_values_come_back_as_plain_data(shop, code, value):
    assert shop.kernel.run(code).value == value


def test_a_long_table_is_cut_and_says_so(shop):
    table = shop.kernel.run("pd.DataFrame({'n': range(50_000)})").value
    assert (table.rows.num_rows, table.row_count) == (wire.MAX_ROWS, 50_000)


def test_code_cannot_change_what_later_code_sees(shop):
    assert not shop.kernel.run(
        "df.loc[:, 'Units'] = 0\ndf.drop(columns='Town', inplace=True)\nleft = 1"
    ).error
    assert shop.kernel.run("[df['Units'].sum(), len(df.columns), 'left' in globals()]").value == [
        24,
        6,
        False,
    ]


@pytest.mark.parametrize(("code", "message"), [
    ("while True: pass", "more than 3 seconds"),
    ("sum(range(10**15))", "more than 3 seconds"),
    ("np.ones(10**9)", "more memory"),
    ("import os; os._exit(1)", "ended unexpectedly"),
])  # fmt: skip
def test_runaway_code_is_ended_and_the_kernel_comes_back(limited, code, message):
    assert message in limited.run(code).error
    assert limited.run("1 + 1").value == 2


def test_output_is_bounded(limited):
    assert (
        len(limited.run("for _ in range(200): print('x' * 10**6)").printed)
        <= wire.MAX_PRINTED_CHARS + 100
    )


def test_stop_ends_code(limited, stop):
    limited.run("")
    threading.Timer(0.2, stop.set).start()
    with pytest.raises(CodeStoppedError):
        limited.run("while True: pass", stop=stop)
    assert limited.run("3").value == 3


@linux_only
@pytest.mark.parametrize("confined", [True, False])
def test_the_probe_is_refused_exactly_when_confined(confined):
    with contextlib.closing(Kernel(confined=confined)) as kernel:
        assert set(vars(kernel.isolation()).values()) == {confined}


def test_the_apps_environment_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("A_SECRET", "marker")
    with contextlib.closing(Kernel()) as kernel:
        assert kernel.run("import os\n'A_SECRET' in os.environ").value is False
    assert not kernel.process.scratch.exists()


@pytest.mark.parametrize("reply", [None, "", "[1]", '{"value": 1}', "[" * 100_000])
def test_a_garbled_reply_is_an_error(reply):
    assert wire.decode(reply).error == "The code's result could not be read."

import contextlib
import errno
import os
import threading
import time

import numpy as np
import psutil
import pyarrow as pa
import pytest

from hushtable_kernel import isolation, scratch, wire
from hushtable_kernel.client import CodeStoppedError, Contents, Kernel, KernelError, Limits


@pytest.fixture(scope="module")
def limited():
    with contextlib.closing(Kernel(None, Limits(memory_bytes=1 << 30))) as kernel:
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


def test_a_kernel_that_dies_while_starting_is_replaced_unnoticed(monkeypatch):
    with contextlib.closing(Kernel()) as kernel:
        first, send = kernel.process, kernel.process.send

        def dying(*message):
            psutil.Process(first.pid).kill()
            return send(*message)

        monkeypatch.setattr(first, "send", dying)
        assert kernel.run("1 + 1").value == 2
        assert kernel.process is not first


def test_a_long_table_is_cut_and_says_so(shop):
    table = shop.kernel.run("pd.DataFrame({'n': range(50_000)})").value
    assert (table.rows.num_rows, table.row_count) == (wire.MAX_ROWS, 50_000)


def test_a_table_of_any_size_comes_whole_in_pieces(limited):
    code = "pd.DataFrame({'n': np.arange(9_000_000), 'band': pd.cut(np.ones(9_000_000), [0, 2])})"
    assert limited.run(code, max_rows=10**7).value.rows.num_rows < 9_000_000
    rows = limited.run(code, max_rows=10**7, whole=True).value.rows
    assert (rows["n"].to_numpy() == np.arange(9_000_000)).all()
    assert rows["band"].unique().to_pylist() == ["(0, 2]"]


@pytest.mark.parametrize(("piece", "message"), [
    ("pa.table({'n': pa.array([], 'int64')})", "could not be read"),
    ("pa.table({'other': [1]})", "could not be read"),
    ("pa.table({'n': [1]})", "more memory"),
])  # fmt: skip
def test_pieces_are_checked_and_bounded(piece, message):
    code = f"""import pyarrow as pa
from hushtable_kernel import wire
from hushtable_kernel.inside.replies import Replies
reply = lambda rows: wire.encode(wire.Outcome(wire.ResultTable(rows, 10**12)))
Replies.first = lambda *_: reply(pa.table({{'n': [1]}}))
Replies.next = lambda _: reply({piece})"""
    with contextlib.closing(Kernel(None, Limits(memory_bytes=1 << 30), screens=False)) as kernel:
        kernel.run(code)
        assert message in kernel.run("", max_rows=10**12, whole=True).error


def test_a_function_may_give_more_than_a_reply_holds():
    rows = wire.ResultTable(pa.table({str(n): np.ones(100_000) for n in range(70)}), 100_000)
    contents = Contents(functions={"wide": lambda *_: wire.Outcome(rows)})
    with contextlib.closing(Kernel(contents)) as kernel:
        assert kernel.run("wide().shape").value == [100_000, 70]


def test_code_cannot_change_what_later_code_sees(shop):
    assert not shop.kernel.run(
        "df.loc[:, 'Units'] = 0\ndf.drop(columns='Town', inplace=True)\nleft = 1"
    ).error
    assert shop.kernel.run("[df['Units'].sum(), len(df.columns), 'left' in globals()]").value == [
        24,
        6,
        False,
    ]


def test_an_endless_loop_is_ended_in_c_too_and_the_kernel_comes_back():
    with contextlib.closing(Kernel(None, Limits(timeout_s=0.5))) as kernel:
        for code in ("while True: pass", "sum(range(10**15))"):
            assert "more than 0.5 seconds" in kernel.run(code).error
        assert kernel.run("1 + 1").value == 2


@pytest.mark.parametrize(("code", "message"), [
    ("np.ones(10**9)", "more memory"),
    ("import mmap\nm = mmap.mmap(-1, 3 << 30)\nwhile True: m.write(bytes(1 << 20))", "more memory"),
    ("for n in range(99): open(str(n), 'wb').truncate(1 << 29)\nwhile True: pass", "more memory"),
    # This fits, but not as a reply, in which each item is written out.
    ("['x' * 10**5] * 10_000", "more memory"),
    ("import os; os._exit(1)", "ended unexpectedly"),
])  # fmt: skip
def test_runaway_code_is_ended_and_the_kernel_comes_back(limited, code, message):
    assert message in limited.run(code).error
    assert limited.run("1 + 1").value == 2


def test_output_is_bounded(limited):
    gigabytes = "line = 'x' * 10**7\nfor _ in range(500): print(line)"
    assert len(limited.run(gigabytes).printed) == wire.MAX_PRINTED_CHARS
    assert "too large" in limited.run("['x' * 10**5] * 1000").error


def test_stop_ends_code(limited, stop):
    limited.run("")
    threading.Timer(0.2, stop.set).start()
    with pytest.raises(CodeStoppedError):
        limited.run("while True: pass", stop=stop)
    assert limited.run("3").value == 3


def test_stop_does_not_wait_for_other_code(limited, stop):
    other = threading.Thread(target=limited.run, args=("import time; time.sleep(1)",))
    other.start()
    while not limited._turn.locked():
        time.sleep(0.01)
    stop.set()
    with pytest.raises(CodeStoppedError):
        limited.run("1", stop=stop)
    assert limited._turn.locked()
    other.join()


def test_a_full_disk_at_the_start_gives_a_sentence(monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space")

    monkeypatch.setattr(isolation, "scratch_folder", full)
    with contextlib.closing(Kernel()) as kernel, pytest.raises(KernelError, match="No space"):
        kernel.run("1")


def test_other_users_cannot_see_a_tables_name_in_the_list_of_processes(shop):
    shop.kernel.run("")
    assert "shop" not in " ".join(psutil.Process(shop.kernel.process.pid).cmdline()[1:])


def test_a_folder_is_cleared_if_a_younger_process_has_its_owners_number():
    with scratch.scratch_folder() as live, scratch.scratch_folder() as abandoned:
        os.utime(abandoned, (0, 0))
        scratch.sweep_abandoned()
        assert live.exists() and not abandoned.exists()


@pytest.mark.parametrize("reply", [None, "", "[1]", '{"value": 1}', "[" * 100_000])
def test_a_garbled_reply_is_an_error(reply):
    assert wire.decode(reply).error == "The code's result could not be read."


def test_a_compressed_table_is_refused_unread():
    rows, sink = pa.table({"n": [0] * 1000}), pa.BufferOutputStream()
    with pa.ipc.new_stream(
        sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")
    ) as writer:
        writer.write_table(rows)
    assert wire.flat_table(wire.table_bytes(rows)) == rows
    with pytest.raises(ValueError, match="compressed"):
        wire.flat_table(sink.getvalue().to_pybytes())

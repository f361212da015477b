"""Read-only, time-limited, no password kept, and a sentence for each way to fail."""

import hashlib
import sqlite3
import threading
import time

import pandas as pd
import pytest

from hushtable.sources.databases.address import Address
from hushtable.sources.databases.connecting import connect
from hushtable.sources.opening import Opener, origin_of
from hushtable.sources.options import ImportOptions, QueryError, UnreadableFileError
from hushtable.sources.wire import Connection
from hushtable.workspace import file_format, saving
from hushtable_kernel.client import Limits
from tests.databases.servers import PASSWORD, duckdb_holding, free_port, sqlite_holding
from tests.support import answer_to, open_files

FRAMES = {"sales": pd.DataFrame({"Town": ["York", "Hull", "York"], "Units": [1, 2, 4]})}
SLOW = "SELECT COUNT(*) FROM " + ", ".join(f"sales AS s{n}" for n in range(22))


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.holding("guards", FRAMES)


@pytest.fixture
def connected(workspace, url):
    workspace.set_tables(open_files(Address(url)))
    return workspace


def test_anything_but_one_select_over_the_open_tables_is_refused(connected, postgres):
    for query in (
        "DELETE FROM sales",
        "SELECT 1 FROM sales; DROP TABLE sales",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copy FROM sales",
        "SELECT * FROM sales FOR UPDATE",
        "SELECT pg_read_file('PG_VERSION') FROM sales",
        "SELECT set_config('transaction_read_only', 'off', false) FROM sales",
        "SELECT * FROM pg_shadow, sales",
        "SELECT * FROM sales, (WITH pg_shadow AS (SELECT 1) SELECT 1) AS a, pg_shadow",
    ):
        assert "CallError" in connected.kernel.run(f"sql({query!r})").error, query
    assert postgres.execute("guards", "SELECT COUNT(*) FROM sales") == [(3,)]


def test_the_connection_itself_cannot_write(url, postgres, tmp_path):
    postgres.execute("guards", "CREATE SEQUENCE IF NOT EXISTS counter")
    with pytest.raises(QueryError, match="read-only"):
        connect(Connection("server", url=url)).fetch("SELECT nextval('counter')", 1, 5)
    for kind, holding in (("sqlite", sqlite_holding), ("duckdb", duckdb_holding)):
        file = holding(tmp_path / kind, FRAMES)
        engine = connect(Connection(kind, (bytes(file),), memory_bytes=1 << 28))
        with pytest.raises(QueryError, match=r"read-?only"):
            engine.fetch("DELETE FROM sales", 1, 5)


def test_a_slow_query_is_stopped_on_the_server_too(workspace, url, postgres):
    workspace.limits = Limits(timeout_s=0.5)
    workspace.set_tables(open_files(Address(url)))
    outcome = workspace.kernel.run(f"sql({SLOW!r})")
    assert outcome.over_limit
    assert "stopped" in outcome.error
    running = "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'FETCH%'"
    while postgres.execute("guards", running):
        time.sleep(0.1)


def test_stop_ends_a_query(connected, stop):
    threading.Timer(1, stop.set).start()
    assert connected.run(f"sql({SLOW!r})", stop).text == "Stopped."
    assert connected.run("len(sales)", threading.Event()).value == 3


def test_the_password_reaches_neither_the_kernel_nor_a_saved_workspace(connected, url, tmp_path):
    answer_to(connected, "What is the total of units?", "answer = df['Units'].sum()")
    # The needle is given as its hash, so that looking for it does not put it there.
    digest = hashlib.sha256(PASSWORD.encode()).hexdigest()
    search = (
        "import gc, hashlib, re\n"
        "texts = {t for o in gc.get_objects() for t in gc.get_referents(o) if isinstance(t, str)}\n"
        f"any(hashlib.sha256(w.encode()).hexdigest() == {digest!r} for t in texts for w in re.findall(r's3[a-z-]+', t))"
    )
    assert connected.kernel.run(search).value is False
    assert connected.kernel.run(f"kept = [{url!r}]\n{search}").value is True
    saved = saving.snapshot(connected, tmp_path)
    assert PASSWORD.encode() not in file_format.encode(saved)
    assert PASSWORD not in repr(connected.tables)
    assert PASSWORD not in Address(f"postgresql://me@host/db?password={PASSWORD}").public
    with Opener() as opener:
        assert "not connected" in saving.reopen_all(saved.sources, tmp_path, opener).missing[0][1]
        assert [
            t.name for t in saving.reconnect(Address(url), saved.sources, opener, ["sales"])
        ] == ["sales"]


def test_a_refusal_names_its_cause_and_not_the_password(url, postgres):
    wrong = {
        url.replace(PASSWORD, f"{PASSWORD}2"): "refused that user name or password",
        url.replace(str(postgres.port), str(free_port())): "did not accept the connection",
        url.replace("guards", "absent"): "does not exist",
        f"{url}?host=127.0.0.1&port=none": "not understood",
        url.replace("postgresql", "mssql"): "read-only",
        url.replace(PASSWORD, f"a@{PASSWORD}"): "%40",
    }
    with Opener() as opener:
        for address, cause in wrong.items():
            with pytest.raises(UnreadableFileError, match=cause) as refusal:
                opener.open(Address(address), ImportOptions())
            assert PASSWORD not in str(refusal.value)


def test_a_miswritten_address_is_not_quoted_as_a_file_name(url):
    assert origin_of(url.replace("postgresql", "PostgreSQL")).public == Address(url).public
    for address in (f"jdbc:postgresql://127.0.0.1/db?password={PASSWORD}", f'"{url}"'):
        with pytest.raises(UnreadableFileError, match="no database address"):
            origin_of(address)
    with pytest.raises(UnreadableFileError, match="names no file"):
        origin_of("sqlite://")


def test_other_sources_go_on_while_a_server_is_away(workspace, url, postgres, shop_file, stop):
    workspace.set_tables(open_files(Address(url), shop_file))
    assert workspace.run("len(sales)", stop).value == 3
    postgres.stop()
    try:
        assert "did not accept the connection" in workspace.run("len(sales)", stop).text
        assert workspace.run("len(shop)", stop).value == 8
    finally:
        postgres.start()
    assert workspace.run("sales.merge(shop, on='Town')['Price'].sum()", stop).value == 438


def test_a_database_file_is_loaded_and_left_as_it_was(tmp_path):
    file = sqlite_holding(tmp_path / "shop.db", {"visits": pd.DataFrame({"Day": ["2025-01-31"]})})
    with sqlite3.connect(file) as link:
        link.execute("PRAGMA journal_mode = WAL")
    link.close()
    files = [file, duckdb_holding(tmp_path / "more.duckdb", FRAMES)]
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    visits, sales = open_files(*files)
    assert (visits.profile.columns[0].type, sales.rows.arrow.num_rows) == ("date", 3)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_locked_file_says_so(tmp_path):
    import duckdb

    lite, duck = (
        sqlite_holding(tmp_path / "a.db", FRAMES),
        duckdb_holding(tmp_path / "b.db", FRAMES),
    )
    holder = sqlite3.connect(lite)
    holder.execute("BEGIN EXCLUSIVE")
    with duckdb.connect(duck), Opener() as opener:
        tables, problems = opener.open_all([lite, duck], ImportOptions())
    holder.close()
    assert not tables
    assert ["locked by another program" in problem for problem in problems] == [True, True]


def test_the_model_may_write_sql_and_learns_from_its_error(connected):
    replies = [f'# Thought: Add up.\nanswer = sql("""SELECT SUM({c}) FROM sales WHERE Town = \'York\'""")' for c in ("qty", "units")]  # fmt: skip
    answer = answer_to(connected, "How many units were sold in York?", *replies)
    assert (answer.status, answer.value, answer.steps) == ("answered", 5, 2)
    assert answer.reading == "Total of Units where Town is York: 2 of 3 rows."


def test_a_query_that_leaves_a_condition_out_is_doubted(connected):
    reply = '# Thought: Add up.\nanswer = sql("""SELECT SUM(units) FROM sales""")'
    answer = answer_to(connected, "How many units were sold in York?", reply)
    assert (answer.status, answer.doubt) == (
        "unsure",
        "“York” is a value of Town, and I did not use it.",
    )


def test_the_model_turns_to_sql_when_its_pandas_has_none(workspace, url):
    workspace.limits = Limits(fetchable_rows=0)
    workspace.set_tables(open_files(Address(url)))
    pandas, sql = (
        "answer = df['Units'].cumsum().max()",
        'answer = sql("""SELECT SUM(units) FROM sales""")',
    )
    replies = [pandas, sql]
    assert answer_to(workspace, "What is the total of units?", *replies).value == 7

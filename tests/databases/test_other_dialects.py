"""What is sent to the databases that the tests cannot start."""

from dataclasses import fields
from pathlib import PureWindowsPath

import pandas as pd
import pytest
import sqlglot

from hushtable.sources.databases.sqlite import uri_of
from hushtable.sources.databases.translating import translated
from hushtable.sources.frames import table_of
from hushtable.sources.options import QueryError
from hushtable.sources.source import RemoteTable
from hushtable.sources.wire import Connection, Remote


def sent(dialect, figure):
    table = table_of("t", pd.DataFrame({"day": pd.to_datetime(["2025-01-01"]), "n": [1]}))
    remote = Remote(Connection("server"), dialect, "SELECT 1", {})
    table = RemoteTable(**{f.name: getattr(table, f.name) for f in fields(table)}, remote=remote)
    return translated(sqlglot.parse_one(f"SELECT {figure} FROM t", "postgres"), [table])


@pytest.mark.parametrize(("figure", "instead"), [
    ("COUNT(*) FILTER (WHERE n > 1)", "COUNT(CASE WHEN `n` > 1 THEN 1 END)"),
    ("EXTRACT(DOW FROM day)", "(DAYOFWEEK(`day`) - 1)"),
    ("STDDEV(n)", "STDDEV_SAMP(`n`)"),
    ("CORR(n, n)", "VAR_POP("),
])  # fmt: skip
def test_mysql_is_sent_what_it_has(figure, instead):
    assert instead in sent("mysql", figure)


@pytest.mark.parametrize(("dialect", "figure"), [
    ("mysql", "MAX(day) - MIN(day)"),
    ("trino", "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY n)"),
])  # fmt: skip
def test_what_would_come_out_wrong_is_refused(dialect, figure):
    with pytest.raises(QueryError, match="This database"):
        sent(dialect, figure)


def test_a_sqlite_file_on_a_windows_share_has_no_host_in_its_address():
    assert uri_of(PureWindowsPath(r"\\office\data\a b.db")) == "file:////office/data/a%20b.db"
    assert uri_of(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"

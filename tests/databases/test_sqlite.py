"""SQLite files as they are found: any value in any column, broken views, a log left beside."""

import contextlib
import shutil
import sqlite3

import pytest

from hushtable.sources.databases import sqlite
from hushtable.sources.databases.connecting import connect
from hushtable.sources.databases.listing import read_database
from hushtable.sources.options import ImportOptions
from hushtable.sources.wire import Connection


def written(file, script):
    with contextlib.closing(sqlite3.connect(file)) as link:
        link.executescript(script)
    return file


def read(file, memory_bytes=1 << 28):
    connection = Connection("sqlite", (bytes(file),), memory_bytes=memory_bytes)
    return list(read_database(connection, ImportOptions(), lambda _: None))


@pytest.mark.parametrize(
    ("declared", "usual", "late"),
    [
        ("REAL", "1.5", "''"),
        ("REAL", "1.5", "'n/a'"),
        ("INTEGER", "2", "2.5"),
        ("INTEGER", "2", "'twelve'"),
        ("TEXT", "'2'", "'2.5'"),
        ("TEXT", "'2'", "'007'"),
        ("TEXT", "'York'", "' York '"),
        ("TEXT", "'York'", "''"),
        ("DATE", "'2024-03-01'", "'2024-03-01T23:30:00+02:00'"),
        ("DATE", "'2024-03-01'", "'soon'"),
        ("BOOLEAN", "1", "0"),
    ],
)
def test_a_late_value_is_read_alike_whether_loaded_or_not(
    tmp_path, monkeypatch, declared, usual, late
):
    monkeypatch.setattr(sqlite, "TYPED_ROWS", 5)
    rows = f"({usual}), " * 9 + f"({late})"
    file = written(tmp_path / "a.db", f"CREATE TABLE t(c {declared}); INSERT INTO t VALUES {rows}")
    ((loaded, _),), ((left, found),) = read(file), read(file, memory_bytes=1)
    assert found.remote
    assert left.equals(loaded)


def test_text_is_compared_exactly_whatever_the_column_declares(tmp_path):
    script = "CREATE TABLE t(c TEXT COLLATE NOCASE); INSERT INTO t VALUES ('Évry'), ('a'), ('A')"
    ((_, found),) = read(written(tmp_path / "a.db", script), memory_bytes=1)
    query = f"SELECT SUM(c = 'a'), SUM(c LIKE 'a'), SUM(LOWER(c) = 'évry') FROM ({found.remote.relation})"
    figures = connect(found.remote.connection).fetch(query, 1, 5)
    assert [column[0].as_py() for column in figures.columns] == [1, 1, 1]


def test_a_broken_view_is_left_out_and_only_tables_have_an_order(tmp_path):
    script = """
        CREATE TABLE a(x); CREATE TABLE b(k PRIMARY KEY) WITHOUT ROWID; CREATE VIEW c AS SELECT * FROM a;
        CREATE VIEW d AS SELECT * FROM gone; INSERT INTO a VALUES (1)
    """
    *sound, broken = (found for _, found in read(written(tmp_path / "a.db", script), 1))
    assert [bool(found.remote.place) for found in sound] == [True, True, False]
    assert "d was left out" in broken.problem


def test_a_copy_with_its_log_is_read_whole_and_left_as_it_was(tmp_path):
    (folder := tmp_path / "copy").mkdir()
    with contextlib.closing(sqlite3.connect(tmp_path / "a.db")) as link:
        link.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t(c); INSERT INTO t VALUES (1)")
        for name in ("a.db", "a.db-wal"):
            shutil.copy(tmp_path / name, folder)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert read(folder / "a.db")[0][0].num_rows == 1
    assert {file: file.read_bytes() for file in folder.iterdir()} == before

"""However a CSV was saved, queried in place it is the table that it would be if it were loaded.

The file's two ends are made short here, so that a few hundred rows have a middle.
"""

import pytest

from hushtable.sources.databases import surveying
from hushtable.sources.databases.connecting import connect
from hushtable.sources.databases.duck import Duck
from hushtable.sources.databases.large_files import layout
from hushtable.sources.databases.listing import read_database
from hushtable.sources.options import ImportOptions, QueryError
from hushtable.sources.reading.files import read_tables
from hushtable.sources.reading.profiling import profile
from hushtable.sources.wire import Connection

HEAD = "Day,Town,Units\n"
ROWS = "".join(f"2024-03-{n % 9 + 1:02},{'York' if n % 2 else 'Hull'},{n}\n" for n in range(300))
GERMAN_HEAD = "Tag;Straße;Betrag\r\n"
GERMAN = "".join(f"{n % 28 + 1:02}.03.2024;Müllerstraße „Süd“;1.2{n % 90 + 10},50 €\r\n" for n in range(300))  # fmt: skip
EARLY = "".join(f"01/{n % 9 + 1:02}/2024,York,{n}\n" for n in range(300))
NOTES = '2024-03-01,"Two\nlines, ""quoted""",3\n' * 300


def around(middle, rows=ROWS, head=HEAD):
    return head + rows + middle + rows


FILES = {
    "plain": around(""),
    "Windows encoding": (GERMAN_HEAD + GERMAN).encode("cp1252"),
    "Windows encoding with titles and notes": f'"Bericht\r\nMärz"\r\n\r\n{GERMAN_HEAD}{GERMAN}\r\nQuelle: Büro\r\n'.encode("cp1252"),
    "Cyrillic": around("", ROWS.replace("York", "Нижний Новгород")).encode("cp1251"),
    "UTF-16": around("").replace(",", "\t").encode("utf-16"),
    "byte order mark and hint": ("sep=;\r\n" + GERMAN_HEAD + GERMAN).encode("utf-8-sig"),
    "titles": '"Sales\nreport"\n\nMarch\n' + around(""),
    "no headings": ROWS + ROWS,
    "a separator ends each line": around("").replace("\n", ",\n"),
    "empty rows": HEAD + "2024-03-01,York,1\n\n" + ROWS + ",,\n\n" + ROWS + ",,\n,,\n",
    "joined exports": around(HEAD),
    "a German total": GERMAN_HEAD + GERMAN + "Summe;;375.300,00 €\r\n",
    "a total with a name": around("") + ",Total for March,89700\n",
    "a total without a label": around("") + ",,89700\n",
    "a note below": around("") + "\nSource: the till\n",
    "line breaks in cells": around("", NOTES),
    "a late decimal": around("2024-03-01,York,1.6\n"),
    "a late word": around("2024-03-01,York,twelve\n"),
    "late gaps": around("n/a,#N/A,NaN\n-, ,-\n"),
    "a late code": around("2024-03-01,York,007\n"),
    "a late long code": around("2024-03-01,York,12345678901234567\n"),
    "late written numbers": around('2024-03-01,York,"1,200.50"\n2024-03-01,York,(80)\n'),
    "late spaces": around('2024-03-01, York\u00a0, 4\n2024-03-01,="007",4\n'),
    "a late sign of month first": around("01/13/2024,York,1\n", EARLY),
    "a late century": around("01/02/55,York,1\n", EARLY.replace("2024", "24")),
    "time zones": around("", ROWS.replace(",Y", "T10:00:00+02:00,Y").replace(",H", "T10:00:00Z,H")),
    "a column filled only late": around("2024-03-01,York,1,2.5\n", ROWS.replace("\n", ",\n"), "Day,Town,Units,Tip\n"),
    "names like the reader's own": around("", head="c2,left_out,c0\n"),
}  # fmt: skip


@pytest.fixture(autouse=True)
def short_ends(monkeypatch):
    monkeypatch.setattr(layout, "START_BYTES", 3000)
    monkeypatch.setattr(layout, "END_BYTES", 1000)
    monkeypatch.setattr(surveying, "PREVIEW_ROWS", 100)


def queried(file, content, options=None):
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    connection = Connection("large file", (bytes(file),), memory_bytes=1 << 28)
    ((_, found),) = read_database(connection, options or ImportOptions(), lambda _: None)
    return found, connect(found.remote.connection).fetch(found.remote.relation, 10_000, 5)


def outline(found):
    return found.rows, [(c.name, c.type, c.gaps, c.low, c.high, c.whole) for c in found.columns]


@pytest.mark.parametrize("name", FILES)
def test_it_is_the_same_table(tmp_path, name):
    found, rows = queried(tmp_path / "a.csv", FILES[name])
    (small,) = read_tables(tmp_path / "a.csv", ImportOptions(), None, lambda _: None)
    assert rows.to_pydict() == small.rows.to_pydict()
    assert outline(found.profile) == outline(profile(small.rows, {}))


def test_a_chosen_type_holds_and_what_it_loses_is_named(tmp_path):
    options = ImportOptions(types={"Units": "number"})
    found, rows = queried(tmp_path / "a.csv", FILES["a late word"], options)
    assert (rows["Units"].null_count, found.notes) == (1, ("Read “twelve” as empty in Units",))


def test_names_that_differ_only_in_case_are_kept_apart(tmp_path):
    _, rows = queried(tmp_path / "a.csv", around("", head="Day,units,Units\n"))
    assert rows.column_names == ["Day", "units", "Units 2"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (around("2024-03-01,York,1,2\n"), "Line 302 has more or fewer cells"),
        (around("2024-03-01,Zürich,1\n").encode("cp1252"), "Line 302 is not UTF-8"),
        (around("a;b\r\n", GERMAN, GERMAN_HEAD).encode("cp1252"), "^A row cannot be read.*a;b"),
        (HEAD + "2024-03-01,York,2\n" * 5 + ",Subtotal,10\n" + ROWS, "subtotals"),
    ],
    ids=["ragged", "encoding", "ragged in another encoding", "subtotals"],
)
def test_what_cannot_be_read_is_named(tmp_path, content, cause):
    with pytest.raises(QueryError, match=cause):
        queried(tmp_path / "a.csv", content)


def test_opening_reads_the_whole_file_twice(tmp_path, monkeypatch):
    queries, fetch = [], Duck.fetch
    monkeypatch.setattr(Duck, "fetch", lambda *a: queries.append(a[1]) or fetch(*a))
    queried(tmp_path / "a.csv", around(""))
    assert sum("read_csv" in query and "COUNT" in query for query in queries) == 2

"""With a small memory limit, a few megabytes are a file that is too large to load."""

import pandas as pd
import pytest

from hushtable.sources.databases.connecting import connect
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions, QueryError
from hushtable.sources.reading.limits import START_BYTES
from hushtable.sources.source import RemoteTable
from hushtable.sources.wire import Connection
from tests.support import answer_to

ROWS = 620_000
LIMIT = 140 << 20


def opened(file):
    assert file.stat().st_size > START_BYTES or file.suffix == ".parquet"
    with Opener(memory_bytes=LIMIT) as opener:
        (table,) = opener.open(file, ImportOptions())
    assert isinstance(table, RemoteTable)
    return table


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    """What would mislead a reader comes only in the last row."""
    file = tmp_path_factory.mktemp("large") / "ledger [1].csv"
    rows = (f"{n % 28 + 1:02}/03/2024;{'York' if n % 2 else 'Hull'};{n % 7};1.200,50 €;{n + 1};thanks a lot\n" for n in range(ROWS))  # fmt: skip
    last = "31/12/2024;Penzance;1,6;n/a;007;\n"
    file.write_text(
        "Ledger export\nDay;Town;Units;Price;Code;Remark\n" + "".join(rows) + last, "utf-8"
    )
    return opened(file)


def test_every_row_counts_and_late_surprises_are_kept(workspace, ledger, stop):
    workspace.set_tables([ledger])
    code = "[len(df), df['Units'].sum(), df['Price'].sum(), df['Day'].max(), df['Code'].min()]"
    units = sum(n % 7 for n in range(ROWS)) + 1.6
    assert workspace.run(code, stop).value == [
        ROWS + 1,
        pytest.approx(units),
        ROWS * 1200.5,
        "2024-12-31",
        "007",
    ]


def test_a_value_from_the_last_row_is_understood(workspace, ledger):
    workspace.set_tables([ledger])
    answer = answer_to(
        workspace,
        "Total units in penzance?",
        "answer = df[df['Town'] == 'Penzance']['Units'].sum()",
    )
    assert (answer.status, answer.value) == ("answered", 1.6)
    assert f"1 of {ROWS + 1:,} rows" in answer.reading


def test_too_many_rows_are_refused_and_never_sampled(workspace, ledger, stop):
    workspace.set_tables([ledger])
    assert "more than 200,000 rows" in workspace.run("df['Units'].tolist()", stop).text
    assert workspace.run("df", stop).value.row_count == ROWS + 1


def test_duckdb_reaches_that_file_and_nothing_else(ledger, shop_file):
    duck = connect(Connection("large file", (bytes(ledger.path),), memory_bytes=LIMIT))
    assert duck.fetch(ledger.remote.relation, 1, 5).num_rows == 1
    neighbour = ledger.path.with_name("neighbour.csv")
    neighbour.write_text("a\n1\n")
    for query in (f"FROM '{shop_file}'", f"FROM '{neighbour}'", "SET enable_external_access = true", f"COPY (SELECT 1) TO '{neighbour}'"):  # fmt: skip
        with pytest.raises(QueryError, match=r"Permission|locked"):
            duck.fetch(query, 1, 5)
    off = (
        "SELECT current_setting('autoinstall_known_extensions'), current_setting('temp_directory')"
    )
    assert list(duck.fetch(off, 1, 5).to_pylist()[0].values()) == [False, ""]


def test_a_windows_encoding_is_read_in_place(workspace, tmp_path, stop):
    file = tmp_path / "streets.csv"
    remark = "Grüße aus Köln für die Prüfung der Bücher. " * 5
    file.write_text("Straße;Betrag;Text\n" + f"Süd;1,5 €;{remark}\n" * 130_000, "cp1252")
    workspace.set_tables([opened(file)])
    code = "[df['Straße'].iloc[0], df[df['Straße'] == 'Süd']['Betrag'].sum()]"
    assert workspace.run(code, stop).value == ["Süd", 195_000]


def test_a_large_parquet_file_is_queried_until_it_changes(workspace, tmp_path, stop):
    file = tmp_path / "readings.parquet"
    pd.DataFrame({"Level": range(4_000_000)}).to_parquet(file)
    workspace.set_tables([opened(file)])
    assert workspace.run("df['Level'].max()", stop).value == 3_999_999
    too_many_groups = "df[df['Level'] < 210_000].groupby('Level').size().sum()"
    assert workspace.run(too_many_groups, stop).value == 210_000
    pd.DataFrame({"Level": [1]}).to_parquet(file)
    assert "has changed" in workspace.run("df['Level'].max()", stop).text
    file.unlink()
    assert "is gone" in workspace.run("df['Level'].max()", stop).text

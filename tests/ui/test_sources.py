import pandas as pd
import pytest

from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import RemoteTable
from hushtable.ui.dialogs.connecting import ConnectDialog
from hushtable.ui.dialogs.privacy import PrivacyDialog
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.workspace.rerunning import check_reachable
from hushtable_kernel.client import KernelError
from tests.databases.servers import PASSWORD, sqlite_holding

TOTAL = "answer = df['Units'].sum()"


def connect(person, address=None, password=PASSWORD):
    dialog = person.dialog(ConnectDialog)
    dialog.address.setText(address or dialog.address.text())
    dialog.password.setText(password)
    person.press("Connect", dialog)
    person.settle()


def test_a_server_is_asked_saved_and_connected_again_only_when_told(
    arrive, postgres, picks, tmp_path, home
):
    url = postgres.holding("window", {"Sales": pd.DataFrame({"Units": [1] * 12_000})})
    person = arrive()
    person.press("Connect to a database")
    connect(person, url.replace(f":{PASSWORD}", ""))
    assert person.ask("Total units", TOTAL).answer.value == 12_000
    assert person.sees("Connected to a database")
    person.window.tabs.go_to("Data")
    assert person.sees("the first 10,000 of 12,000 rows")
    saved = picks(tmp_path / "work.hushtable")
    person.choose("Save workspace as")
    person.settle()
    person.leave()
    assert not [f for f in (saved, *home.rglob("*.json")) if PASSWORD in f.read_text()]

    person = arrive(saved)
    person.until(lambda: person.sees("is not connected"))
    assert person.sees("Offline")
    person.press("Connect…")
    connect(person)
    assert person.ask("Total units", TOTAL).answer.value == 12_000


def test_a_quotation_shows_its_page_and_then_its_passage(person, tmp_path):
    text = "Lamps are guaranteed for <b>two</b> years. Returns go to the warehouse in Goole."
    (tmp_path / "terms.md").write_text(text)
    person.drop(tmp_path / "terms.md")
    card = person.ask("According to the terms, how long is the guarantee?", "search_documents()")
    assert person.sees("<b>two</b> years", card)
    assert not person.sees("Goole", card)
    person.press("terms.md, page 1", card)
    assert person.sees("Goole", card)
    person.window.tabs.go_to("Data")
    assert person.sees("1 passage")
    person.window.tabs.go_to("Charts")
    assert person.sees("Charts are drawn from tables")


def test_a_refused_connection_is_mended_in_its_dialog(arrive, postgres):
    url = postgres.holding("dialog", {"Sales": pd.DataFrame({"Units": [1, 2]})})
    person = arrive()
    person.press("Connect to a database")
    connect(person, "sales")
    assert person.sees("Write it like", dialog := person.dialog(ConnectDialog))
    connect(person, url.replace(f":{PASSWORD}", ""), "wrong")
    assert person.sees("refused that user name or password", dialog)
    connect(person)
    assert person.window.sidebar.tree.topLevelItem(0).text(0).endswith("/dialog")
    person.press("Privacy details")
    assert person.sees("Sending queries to", details := person.dialog(PrivacyDialog))
    assert not person.sees(PASSWORD, details)


def test_answers_stay_while_their_database_is_gone(arrive, tmp_path, stop):
    file = sqlite_holding(tmp_path / "till.db", {"sales": pd.DataFrame({"Units": [1] * 3000})})
    person = arrive()
    with Opener(memory_bytes=1 << 20) as opener:
        person.workspace.set_tables(opener.open(file, ImportOptions()))
    assert isinstance(person.workspace.tables[0], RemoteTable)
    person.window.work.edits.record()
    person.ask("Total units", TOTAL)
    file.unlink()
    person.choose("Run every question again")
    assert person.last_card().answer.value == 3000
    assert person.sees("Nothing was run")
    with pytest.raises(KernelError, match="left as they were"):
        check_reachable(person.workspace, stop)


def test_earlier_answers_work_on_when_a_second_table_is_opened(person, tmp_path):
    person.ask("Total units", TOTAL)
    person.press("Pin", person.ask("Plot units by town", "chart(df, 'bar', x='Town', y='Units')"))
    (other := tmp_path / "stock.csv").write_text("Shelf,Price\nA,£1.50\nB,£2.50\n")
    person.drop(other)
    person.choose("Run every question again")
    card = person.last_card()
    total, chart = person.workspace.answers
    assert (chart.text, total.value) == ("Total Units by Town.", 24)
    assert not person.window.problems.isVisible()
    person.press("Show rows", card)
    grid = person.dialog(RowsDialog).grid
    assert person.until(lambda: grid.content.rowCount()) == 8
    assert grid.content.text(0, 5).startswith("$20")


def test_a_file_dropped_twice_is_opened_once_and_goes_when_closed(arrive, shop_file):
    person = arrive(shop_file)
    person.drop(shop_file)
    assert [table.name for table in person.workspace.tables] == ["shop"]
    person.ask("Total units", TOTAL)
    person.window.tabs.go_to("Data")
    person.choose("Close the table")
    person.settle()
    assert person.window.data.grid.content.rowCount() == 0

import pandas as pd

from hushtable.ui.dialogs.connecting import ConnectDialog
from tests.databases.servers import PASSWORD

TOTAL = "answer = df['Units'].sum()"


def connect(person, address=None):
    dialog = person.dialog(ConnectDialog)
    dialog.address.setText(address or dialog.address.text())
    dialog.password.setText(PASSWORD)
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
    person.window.show_tab(1)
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
    card = person.ask("According to the terms, how long is the guarantee?", TOTAL)
    assert person.sees("<b>two</b> years", card)
    assert not person.sees("Goole", card)
    person.press("terms.md, page 1", card)
    assert person.sees("Goole", card)

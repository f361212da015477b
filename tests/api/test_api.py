import datetime as dt
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import hushtable
from hushtable.sources.opening import Opener
from hushtable.workspace import home
from tests.support import SCRIPTED, Scripted

FRAME = pd.DataFrame({"Town": ["<b>York</b>", "Hull", "Hull"], "Price": [10.0, 20.0, 30.0]})


def scripted(session, *replies):
    session._workspace.model = Scripted(*replies)
    session._workspace.budget = SCRIPTED
    return session._workspace.model


def test_frames_and_paths_open_together_and_answers_are_pandas(shop_file):
    with hushtable.open([shop_file], {"offers": FRAME}, sample_rows=1) as session:
        assert session.tables == ["shop", "offers"]
        model = scripted(session, "answer = offers.groupby('Town')['Price'].sum()")
        answer = session.ask("Total price of offers by town")
    assert answer.value.to_dict("list") == {"Town": ["<b>York</b>", "Hull"], "Price": [10, 50]}
    assert model.prompts[0].count("A row of") == 2
    assert "&lt;b&gt;York" in answer._repr_html_()
    assert "<b>York" not in answer._repr_html_()
    assert any("vegalite" in kind for kind in answer.chart._repr_mimebundle_())
    with pytest.raises(hushtable.HushtableError, match="closed"):
        session.ask("And now?")


def test_a_tool_runs_in_the_callers_process_and_its_error_is_an_observation():
    calls = []

    def to_euros(pounds: float) -> float:
        """Convert an amount to euros."""
        calls.append(os.getpid())
        return pounds * 1.25

    with hushtable.open(FRAME, tools=[to_euros]) as session:
        model = scripted(session, "answer = to_euros('x')", "answer = to_euros(df['Price'].sum())")
        answer = session.ask("What is the total price in euros?")
    assert (answer.status, answer.value, set(calls)) == ("answered", 75, {os.getpid()})
    assert "def to_euros(pounds: float) -> float:\n    'Convert an amount" in model.prompts[0]
    assert "to_euros failed with TypeError" in model.prompts[1]


def test_a_tool_that_fails_on_an_empty_cell_leaves_it_empty(shop_file):
    def doubled(amount: float) -> float:
        """Twice an amount."""
        return amount * 2

    with hushtable.open(shop_file, tools=[doubled]) as session:
        scripted(session, "answer = df['Price'].apply(doubled).max()")
        assert session.ask("The highest price, doubled?").value == 320


def test_bad_input_raises_one_kind_of_error(tmp_path):
    for wrong, cause in (
        (lambda: hushtable.open(tmp_path / "absent.csv"), "not found"),
        (lambda: hushtable.open(FRAME, model="absent"), "model"),
        (lambda: hushtable.open(FRAME, tools=[lambda: 1]), "name of its own"),
    ):
        with pytest.raises(hushtable.HushtableError, match=cause):
            wrong()


def test_what_is_no_source_is_named():
    for wrong in (FRAME["Price"], {"Price": [1, 2]}, None):
        with pytest.raises(TypeError, match="A source is"):
            hushtable.open(wrong)


def test_one_note_and_a_moment_are_taken_as_meant_and_asking_needs_a_model():
    note, now = "takings are the price", dt.datetime(2025, 4, 10, 9, 30)
    with hushtable.open(FRAME, notes=note, today=now) as session:
        with pytest.raises(hushtable.HushtableError, match="No model"):
            session.ask("How many rows?")
        scripted(session, "answer = today")
        assert session.ask("What is the date today?").value == "2025-04-10"
        assert session._workspace.notes == [note]


def test_the_memory_limit_in_settings_decides_what_is_loaded(monkeypatch):
    home.save_settings(home.Settings(memory_gb=3))
    given = []
    monkeypatch.setattr(
        "hushtable.api.session.Opener", lambda **limit: given.append(limit) or Opener()
    )
    hushtable.open(FRAME).close()
    assert given == [{"memory_bytes": 3 << 30}]


def test_every_public_name_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    names = {
        *hushtable.__all__,
        *inspect.signature(hushtable.open).parameters,
        *vars(hushtable.Session),
        *hushtable.Answer.__annotations__,
        *hushtable.Chart.__annotations__,
    }
    public = [name for name in names if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}[`(]", manual)] == []


def test_suggestions_need_no_model_and_no_qt(shop_file):
    code = "import hushtable, sys; print(len(hushtable.open(sys.argv[1]).suggest(2)), 'PySide6' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, shop_file], text=True) == "2 False\n"
    )


def test_the_real_model_uses_dates_sums_and_tools(warm_file, shop_file):
    def exchange_rate(currency: str) -> float:
        """Today's exchange rate of a currency, given by its three-letter code."""
        return {"NOK": 13.5}[currency]

    def to_euros(amount: float) -> float:
        """Convert an amount of money to euros."""
        return amount * 2

    tools, today = [exchange_rate, to_euros], dt.date(2025, 4, 10)
    with hushtable.open(shop_file, model=warm_file, tools=tools, today=today) as session:
        values = {
            "What is the date today?": "2025-04-10",
            "What is 15% of 2,340?": 351,
            "How many days until 1 May 2025?": 21,
            "What is the highest price in euros?": 320,
            "What is the exchange rate of NOK?": 13.5,
        }
        assert {question: session.ask(question).value for question in values} == values


def test_a_bad_document_is_passed_over_and_a_bad_spreadsheet_is_not(shop_file, tmp_path):
    for name in ("cut.pdf", "cut.xlsx"):
        (tmp_path / name).write_bytes(b"%PDF-1.4" if name == "cut.pdf" else b"PK\x03\x04")
    with pytest.warns(match="damaged PDF"), hushtable.open(shop_file, tmp_path / "cut.pdf") as rest:
        assert rest.tables == ["shop"]
    with pytest.raises(hushtable.HushtableError, match=r"cut\.xlsx"):
        hushtable.open(shop_file, tmp_path / "cut.xlsx")

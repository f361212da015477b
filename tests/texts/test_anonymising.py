import threading
import zipfile

import pandas as pd
import pytest

import hushtable
from hushtable.api.session import HushtableError
from hushtable.cleaning.frames import settled
from hushtable.cleaning.step import Proposal, Step
from hushtable.reports.report import Report
from hushtable.texts.contents import Examiner
from hushtable.texts.filling import Filler, finished
from hushtable.texts.reader import Reader
from hushtable.workspace.exports.notebook import save_notebook
from hushtable.workspace.exports.report import document_for
from hushtable.workspace.exports.tables import save_table
from hushtable.workspace.writing import SavingError
from hushtable_methods.texts.anonymising import anonymise
from hushtable_methods.texts.scrubbing import Scrubber
from tests.support import TODAY, Scripted, opened
from tests.texts.people import KEPT, is_in, people
from tests.texts.reading import Reading
from tests.texts.test_reading import asked

KEY = "k" * 32
ORDINARY = {"spoke", "to", "on", "call", "street", "seen", "by", "the", "with", "and", "march"}


def planned(table):
    """With no model of either kind."""
    filler = Filler(None, threading.Event(), settled(table), (), TODAY)
    return finished(filler.filled(Step("anonymise")), lambda _: None).arguments


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Spoke to Zainab O'Neill-Hart's son", "Spoke to [name]'s son"),
        ("Spoke to J. Quill and Maria Street", "Spoke to [name] and [address]"),
        ("seen by dr quill, with priya rao", "seen by dr [name], with [name]"),
        ("Call +44 (0)20 7946 0018, or a.b+c@example.org.", "Call [phone], or [email]."),
        ("on 3rd March 1961, 03/04/61 and 1961-03-04", "on [date], [date] and [date]"),
        ("Flat 2, 14 Alder Road, ZZ1 2AB", "[address], [postcode]"),
        ("GB29 TEST 6016 1331 9268 19 and 4111-1111-1111-1111", "[bank account] and [card number]"),
        ("943 476 5919, 078-05-1120, EMP-00123, 4-4-1-7", "[number], [identity number], [reference], [reference]"),
        ("£1,250,000.50, 500 mg, BP 120/80 at 14:30 in March 2024", None),
    ],
)  # fmt: skip
def test_identifiers_are_taken_out_of_a_text_and_the_rest_stays(text, left):
    scrubber = Scrubber({"4417": "reference"}, {"priya"}, ORDINARY)
    assert scrubber.scrubbed(text) == (left or text)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Will call back. We hope it may not be long", "Will call back. We hope it may not be long"),
        ("Resending it, as Zainab will need it", "Resending it, as [name] will need it"),
        ("will called, and hope is with may", "[name] called, and [name] is with [name]"),
        ("let will know, or did may call? Dr. May call", "let [name] know, or did [name] call? Dr. [name] call"),
        ("Will, call back. Both Will and Send called", "[name], call back. Both [name] and [name] called"),
    ],
)  # fmt: skip
def test_a_word_that_is_also_someones_name_stays_only_where_it_is_plainly_a_verb(text, left):
    table = pd.DataFrame({"Who": ["Will Send", "Hope May"], "Note": [text, ""]})
    plan = {"Who": ("name", "code"), "Note": ("free text", "mask")}
    ordinary = ["both", "and", "it", "we", "is", "with", "called", "not", "let", "did", "or"]
    assert anonymise(table, plan, KEY, ordinary=ordinary)["Note"][0] == left
    assert "will" not in anonymise(table, plan, KEY, ["will"], ordinary)["Note"][0].lower()


@pytest.mark.parametrize("kind", KEPT)
def test_planted_identifiers_go_and_other_columns_stay_even_with_no_model(kind):
    table, meanings, planted = people(kind, 100)
    # Only the embedding model tells a name from a medicine, or knows one in lower case.
    table = table.rename(columns={"Field 2": "name"})
    after = anonymise(table, **planned(table))
    everything = after.to_csv()
    for name in table.columns:
        if meanings.get(name) in (*KEPT[kind], "amount", "hours", "seen"):
            assert after[name].equals(table[name])
        else:
            assert meanings.get(name) == "note" or not any(
                str(cell).removesuffix(" 00:00:00") in everything for cell in table[name]
            )
    notes = after.iloc[:, -1]
    left = [p for note, its in zip(notes, planted, strict=True) for p in its if is_in(p, note)]
    assert all(each.islower() for each in left)
    assert after["name"].str.startswith("ID-").all()
    assert notes[3] == "Sister [name] will collect the letter."
    assert notes[4] == "Send the results to [email] when they come."
    assert notes[9].endswith("progress this month, and no concerns.")


@pytest.mark.parametrize(
    ("heading", "cells", "content"),
    [
        ("x", ["Sarah Jones", "Mr Quill", "Omar Patel"], "name"),
        ("Name", ["Imogen Achebe", "Bartek Haddad"], "name"),
        ("approved_by", ["Achebe", "Haddad"] * 3, "name"),
        ("Product name", ["Trowel", "Dibber"] * 3, "other"),
        ("x", [52_317, 104_211, 98_760, 31_004], "other"),
        ("Revenue", [52_317_111, 14_211_345, 98_760_123], "other"),
        ("x", [52_317_111, 14_211_345, 98_760_123], "identity number"),
        ("x", range(5_001, 5_021), "reference"),
        ("x", range(2_001, 2_021), "other"),
        ("Phone", [20, 35, 41], "other"),
        ("ZipCode", [90_210, 10_001], "postcode"),
        ("x", ["2024-Q1", "2024-Q2"] * 3, "other"),
        ("DOB", pd.to_datetime(["2021-01-02", "2019-05-06"]), "birth date"),
    ],
)
def test_a_column_is_known_by_its_cells_or_its_heading(heading, cells, content):
    cells = settled(pd.DataFrame({heading: cells}))[heading]
    chances = dict.fromkeys(("sarah", "jones", "omar", "patel"), 1)
    assert Examiner(TODAY, chances).content_of(cells) == content


@pytest.mark.parametrize(("reply", "content"), [("Places", "other"), ("Things", "name")])
def test_the_model_clears_a_column_of_likely_names_only_by_saying_what_it_is(reply, content):
    model = Scripted(f'Text: ""\nCategory: {reply}')
    examiner = Examiner(TODAY, {"preston": 0.7, "lincoln": 0.6}, Reader(model, threading.Event()))
    assert examiner.content_of(pd.Series(["Preston", "Lincoln"], name="x")) == content


def test_each_treatment_and_the_count_of_rows_that_stand_out():
    table = settled(pd.DataFrame({
        "Who": ["Ann Lee", "ANN  LEE", None], "Card": ["4111 1111 1111 1234"] * 3, "Age": [31, 38, 64],
        "Born": pd.to_datetime(["1990-02-03"] * 3), "Post": ["ZZ11 2AB", "ZZ112AB", "90210"], "New": [1, 2, 3],
    }))  # fmt: skip
    plan = {
        "Who": ("name", "code"), "Card": ("card number", "mask"), "Age": ("other", "coarsen"),
        "Born": ("birth date", "coarsen"), "Post": ("postcode", "coarsen"),
    }  # fmt: skip
    after = anonymise(table, plan, KEY)
    assert after.iloc[0, 1:].tolist() == ["•••• 1234", "30 to 40", 1990, "ZZ11"]
    assert after["Who"][0] == after["Who"][1] != anonymise(table, plan, KEY.upper())["Who"][0]
    assert after["Who"].isna()[2]
    new, unique, caution = after.attrs["remarks"]
    assert (new.endswith("New."), unique[:11]) == (True, "1 of 3 rows")
    assert "does not make people impossible to recognise" in caution


def test_codes_hold_across_tables_and_months_and_no_export_has_the_key_or_an_original(
    workspace, stop, tmp_path
):
    staff = {
        "Surname": ["Quill", "Achebe"] * 6,
        "x": range(7_001, 7_013),
        "Note": ["Spoke to the team lead today"] * 12,
    }
    opened(workspace, staff=staff, shifts={"y": [7_002, 7_002, 7_001], "Hours": [5, 6, 7]})
    first = asked(workspace, "anonymise", "Anonymise this", Reading(embeds=False))
    assert "Not anonymised: shifts" in first.warnings[-1]
    second = asked(workspace, "anonymise", "And the other", Reading(embeds=False))
    codes = first.value.rows["x"].to_pylist()
    assert second.value.rows["y"].to_pylist() == [codes[1], codes[1], codes[0]]

    (out := tmp_path / "out").mkdir()
    save_table(workspace.whole_table(first, stop), out / "copy.xlsx")
    save_notebook(workspace.tables, workspace.answers, out / "n.ipynb")
    with zipfile.ZipFile(out / "copy.xlsx") as book:
        written = [book.read(part).decode() for part in book.namelist()]
    written += [(out / "n.ipynb").read_text(), pd.read_parquet(out / "n.staff.parquet").to_csv()]
    key = first.proposal.add[-1].arguments["key"]
    assert codes[0] in str(written)
    assert not any(secret in str(written) for secret in (key, "Quill", "Achebe"))

    opened(
        workspace,
        staff={"Surname": ["Quill"], "x": [7_002], "Note": ["Spoke to Ngozi Featherstone"]},
    )
    (row,) = workspace.table("staff").rows.arrow.to_pylist()
    assert (row["x"], row["Note"]) == (codes[1], "Spoke to [name]")


def test_no_original_leaves_by_an_appended_file_or_an_earlier_step(workspace, stop, tmp_path):
    opened(workspace, north={"Surname": ["Quil"]}, south={"Surname": ["Achebe"]})
    steps = (
        Step("append_tables", {"others": ["south"]}),
        Step("replace_values", {"column": "Surname", "old": ["Quil"], "new": "Quill"}),
        Step("anonymise", {"plan": {"Surname": ("name", "code")}, "key": KEY}),
    )
    workspace.apply(Proposal("north", steps), stop)
    save_notebook(workspace.tables, [], tmp_path / "n.ipynb")
    assert [file.name for file in tmp_path.glob("*.parquet")] == ["n.north.parquet"]
    told = dict(document_for(workspace, Report(), stop).method)["Steps on north"]
    assert len(told) == 3 and "Quil" not in str(told)

    workspace.set_tables(workspace.tables[:1])
    with pytest.raises(SavingError, match="not anonymised"):
        save_notebook(workspace.tables, [], tmp_path / "n.ipynb")


def test_the_api_anonymises_with_a_key_of_the_callers_own():
    table = pd.DataFrame({"Email": ["a@example.org"], "Fee": [5]})
    with hushtable.open(table) as session:
        with pytest.raises(HushtableError, match="at least 16"):
            session.change("anonymise", key="1234")
        session.change("anonymise", key=KEY)
        expected = anonymise(table, {"Email": ("email", "code")}, KEY)["Email"][0]
        assert session.rows().iloc[0].tolist() == [expected, 5]


@pytest.mark.parametrize(("content", "values", "count"), [
    ("reference", ["1-23", "12-3", "123"], 3), ("reference", ["EMP-01/7", "emp 01-7"], 1),
    ("identity number", ["078-05-1120", "78051120"], 1),
])  # fmt: skip
def test_a_code_is_shared_only_by_ways_of_writing_one_thing(content, values, count):
    assert (
        anonymise(pd.DataFrame({"x": values}), {"x": (content, "code")}, KEY)["x"].nunique()
        == count
    )

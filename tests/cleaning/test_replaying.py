import dataclasses
import threading

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushtable.cleaning.history import History
from hushtable.cleaning.news import all_news
from hushtable.cleaning.preview import preview
from hushtable.cleaning.replaying import replayed
from hushtable.cleaning.step import CODE, Step, code_step
from hushtable.cleaning.table import asked_about
from hushtable.sources.frames import table_of
from hushtable.workspace import file_format
from hushtable_kernel.client import CodeStoppedError
from hushtable_methods.cells import MisfitError
from hushtable_methods.steps.rows import repeated
from tests.cleaning.boats import CONTEXT, EXAMPLES, TABLES, cells, frame, tried
from tests.support import open_files

MORE = [
    ("edit_cell", {"column": "Fare", "row": 1, "value": "12.25"}),
    ("fill_gaps", {"columns": ["Crew", "Fare"], "using": "average"}),
    ("keep_rows", {"where": "[Hours] > 99"}),
    ("set_cells", {"column": "Harbour", "where": "TRUE"}),
    ("change_type", {"column": "Insured", "to": "yes or no"}),
    ("summarise", {"by": ["Insured", "Day"], "average": ["Crew"], "highest": ["Skipper"]}),
]
STEPS = st.lists(
    st.sampled_from([*((m, a) for m, _, a in EXAMPLES), *MORE]), min_size=1, max_size=5
)
ROWS = st.lists(st.integers(0, 6), min_size=1, max_size=9)


def stages(rows, wanted):
    """The history and the tables after each step that fits, each made from the one before."""
    rentals = table_of("rentals", frame(TABLES["rentals"]).take(rows))
    found = [(History(), (rentals, TABLES["boats"], TABLES["rentals_2020"]))]
    for method, arguments in wanted:
        history, tables = found[-1]
        try:
            seen = preview("rentals", tables[0], [Step(method, arguments)], tables, CONTEXT)
        except MisfitError:
            continue
        history = history.with_steps("rentals", history.of("rentals") + seen.steps)
        found.append((history, replayed(tables, history.steps, CONTEXT)))
    return found


def same(one, other):
    return one.rows.arrow.equals(other.rows.arrow) and one.profile == other.profile


@settings(max_examples=20)
@given(ROWS, STEPS)
def test_undo_and_redo_restore_the_table_exactly(rows, wanted):
    *earlier, (history, last) = stages(rows, wanted)
    tables = last
    for _, before in reversed(earlier):
        history = history.undone()
        tables = replayed(tables, history.steps, CONTEXT)
        assert same(tables[0], before[0])
    for _ in earlier:
        history = history.redone()
    assert same(replayed(tables, history.steps, CONTEXT)[0], last[0])


@settings(max_examples=20)
@given(ROWS, STEPS)
def test_steps_that_were_saved_replay_to_the_same_table(rows, wanted):
    found = stages(rows, wanted)
    (_, as_read), (history, last) = found[0], found[-1]
    file = file_format.encode(file_format.Saved((), (), (), steps=history.steps))
    assert same(replayed(as_read, file_format.decode(file, "work").steps, CONTEXT)[0], last[0])


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*[st.sampled_from([None, 1, 2])] * 3), max_size=20),
    st.sampled_from(["first", "last"]),
)
def test_repeated_rows_are_those_that_pandas_finds(rows, keep):
    table = pd.DataFrame(rows, columns=list("abc"), dtype="Int64").astype({"b": "str", "c": float})
    assert repeated(table, keep).tolist() == table.duplicated(keep=keep).tolist()


def test_a_preview_counts_and_marks_what_changes():
    _, seen = tried("remove_duplicates")
    assert (seen.sentence, seen.sample.numbers, seen.sample.removed) == (
        "Removes 1 of 7 rows.",
        [3],
        True,
    )
    _, seen = tried("merge_spellings", column="Harbour")
    assert (seen.sentence, seen.sample.numbers) == ("Changes 2 cells in Harbour.", [4, 6])
    assert seen.remarks == ("Probably misspelt: “Port Elen” becomes “Port Ellen”.",)
    assert seen.sample.were == {(0, "Harbour"): "Port Elen", (1, "Harbour"): "wick"}
    assert tried("keep_rows", where="[Hours] > 0")[1].sentence.startswith("Changes nothing")


def next_month(**columns):
    """The steps were made for the rentals, and are replayed on these columns."""
    steps = (
        *tried("merge_spellings", column="Harbour")[1].steps,
        *tried("edit_cell", column="Hours", row=1, value=3)[1].steps,
        Step("add_column", {"name": "Twice", "formula": "[Fare] * 2"}),
    )
    before = replayed([TABLES["rentals"]], {"rentals": steps}, CONTEXT)
    after = replayed([table_of("rentals", pd.DataFrame(columns))], {"rentals": steps}, CONTEXT)
    return after[0], all_news(after, before)


def test_next_months_file_is_cleaned_alike_and_what_is_new_is_told():
    table, news = next_month(
        Harbour=["wick", "Obann"], Hours=[9, 9], Fare=[1, 2], Insured=["No", "Maybe"]
    )
    assert (cells(table, "Harbour"), cells(table, "Hours")) == (["Wick", "Obann"], [9, 9])
    for told in (
        "3 steps replayed, giving 2 rows (there were 7)",
        "“Obann”",
        "New in Insured: “Maybe”",
        "That row is not",
    ):
        assert told in news


def test_a_step_that_no_longer_fits_stops_there_and_keeps_the_rest():
    table, _ = next_month(Harbour=["wick"], Hours=[9], Fares=[1])
    assert (cells(table, "Harbour"), len(table.done), len(table.steps)) == (["Wick"], 2, 3)
    assert "before step 3" in table.trouble
    assert "It may be called “Fares”" in table.trouble


def test_a_table_follows_those_that_it_uses_and_never_itself():
    look = Step(
        "look_up", {"other": "boats", "bring": ["Type"], "key": "boat_id", "other_key": "Id"}
    )
    tables = replayed([TABLES["rentals"], TABLES["boats"]], {"rentals": (look,)}, CONTEXT)
    upper = Step("trim_text", {"columns": ["Type"], "case": "upper"})
    assert (
        cells(replayed(tables, {"rentals": (look,), "boats": (upper,)}, CONTEXT)[0], "Type")[0]
        == "KAYAK"
    )
    back = Step("append_tables", {"others": ["rentals"]})
    circle = replayed(tables, {"rentals": (look,), "boats": (back,)}, CONTEXT)
    assert "itself made from" in circle[1].stuck


def test_a_column_keeps_its_unit_under_another_name(shop_file):
    steps = {"shop": (Step("rename_column", {"column": "Price", "name": "Each"}),)}
    assert replayed(open_files(shop_file), steps, CONTEXT)[0].profile.column("Each").unit == "$"


def test_appended_rows_are_asked_about_once():
    _, seen = tried("append_tables", others=["rentals_2020"])
    tables = replayed([TABLES["rentals"], TABLES["rentals_2020"]], {"rentals": seen.steps}, CONTEXT)
    assert [(table.name, table.profile.rows) for table in asked_about(tables)] == [("rentals", 9)]
    assert cells(tables[0], "Harbour")[-2:] == ["Oban", "Port Ellen"]


def test_code_from_a_file_waits_for_consent_whatever_the_file_says():
    steps = {"rentals": (code_step(CODE, "df = df[df['Crew'] > 2]", "big crews", []),)}
    file = file_format.encode(file_format.Saved((), (), (), steps=steps))
    assert b'"agreed":true' in file
    history = History(file_format.decode(file, "work").steps)
    (waiting,) = replayed([TABLES["rentals"]], history.steps, CONTEXT)
    assert (waiting.waits_for_consent, waiting.profile.rows) == (True, 7)
    (table,) = replayed([waiting], history.agreed().steps, CONTEXT)
    assert (cells(table, "Crew"), table.profile.column("Crew").whole) == ([5, 5, 3, 6], True)


def test_a_step_that_cannot_be_read_holds_up_those_after_it():
    steps = {"rentals": (Step("remove_incomplete_rows", {"columns": 5}), Step("remove_duplicates"))}
    saved = file_format.decode(file_format.encode(file_format.Saved((), (), (), steps=steps)), "w")
    (table,) = replayed([TABLES["rentals"]], saved.steps, CONTEXT)
    assert (saved.losses, table.done, len(table.steps)) == (("step 1 of rentals",), (), 2)


def test_a_replay_can_be_stopped():
    (stop := threading.Event()).set()
    with pytest.raises(CodeStoppedError):
        replayed(
            [TABLES["rentals"]],
            {"rentals": (Step("remove_incomplete_rows"),)},
            dataclasses.replace(CONTEXT, stop=stop),
        )

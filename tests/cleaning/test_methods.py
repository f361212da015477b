import datetime as dt

import pytest

from hushtable_methods.cells import MisfitError
from hushtable_methods.likeness import spelling_groups
from hushtable_methods.steps import STEPS
from tests.cleaning.boats import EXAMPLES, TABLES, cells, days, done, frame, tried

JAN = [dt.datetime(2024, 1, day) for day in range(1, 32)]


@pytest.mark.parametrize(("method", "table", "arguments"), EXAMPLES)
def test_a_worked_example_changes_its_table_and_not_the_one_given(method, table, arguments):
    given = frame(TABLES[table])
    _, seen = tried(method, table, **arguments)
    after = STEPS[method].apply(given, seen.steps[0].arguments, lambda name: frame(TABLES[name]))
    assert given.equals(frame(TABLES[table]))
    assert not after.equals(given)
    assert not set("{<") & set(seen.steps[0].words)


@pytest.mark.parametrize(
    ("method", "arguments", "before", "after"),
    [
        ("replace_values", {"old": ["ab"], "new": "c"}, ["AB ", "abc", None], ["c", "abc", None]),
        ("replace_values", {"old": ["999"]}, [1, 999], [1, None]),
        ("replace_values", {"old": [2], "new": 2.5}, [1, 2], [1, 2.5]),
        ("replace_values", {"old": ["."], "new": "", "inside": True}, ["a.b", "."], ["ab", None]),
        ("replace_values", {"old": ["2024-01-01"]}, JAN[:2], [None, JAN[1]]),
        ("change_type", {"to": "number"}, ["£1,200.50", "(3)", "4-", "2.5k", "1,5", "n/a"], [1200.5, -3, -4, 2500, None, None]),
        ("change_type", {"to": "number", "decimal_comma": True}, ["1.200,5 €"], [1200.5]),
        ("change_type", {"to": "date", "written": "ddmmyy"}, [20124, 310124], [JAN[1], JAN[30]]),
        ("change_type", {"to": "date"}, ["13/01/2024", "2/1/24", "2024-01-03", "4 Jan 2024"], [JAN[12], *JAN[1:4]]),
        ("change_type", {"to": "date"}, [45292], JAN[:1]),
        ("change_type", {"to": "text"}, [1.0, 2.5, None], ["1", "2.5", None]),
        ("change_type", {"to": "yes or no"}, ["Y", "no ", None], [True, False, None]),
        ("edit_cell", {"row": 2, "value": "7"}, [1, 1, 1], [1, 7, 1]),
        ("split_into_rows", {"separator": ";"}, ["a; b;", None, ";"], ["a", "b", None, None]),
    ],
)  # fmt: skip
def test_a_column_is_changed(method, arguments, before, after):
    assert cells(done(method, {"x": before}, column="x", **arguments), "x") == after


@pytest.mark.parametrize(
    ("formula", "after"),
    [
        ("[n] * 2 + 10%", [2.1, 5.1, None]),
        ("=ROUND([n], 0)", [1, 3, None]),
        ("1 / ([n] - 1)", [None, 1 / 1.5, None]),
        ("n^2 - -1", [2, 7.25, None]),
        ('IF([n] > 2, "big", IF(ISBLANK([n]), "", "small"))', ["small", "big", None]),
        ("IF(AND([n] >= 1, NOT([a]]b] = 'IT''S')), 1, 0)", [0, 1, 0]),
        ('[a]]b] & "-" & [n]', ["it's-1", "x-2.5", "-"]),
        ("[a]]b] NOT IN ('X', 'y') AND [n] <> 9", [True, False, True]),
        ("[d] - '2023-12-31'", [1, 2, None]),
        ("DAYS(TODAY(), [d] + 1)", [464, 463, None]),
        ("UPPER(LEFT([a]]b], 2))", ["IT", "X", None]),
        ("MAX([n], 2)", [2, 2.5, 2]),
    ],
)
def test_a_formula_gives_what_excel_would_but_gaps_stay_gaps(formula, after):
    table = {"n": [1, 2.5, None], "a]b": ["it's", "x", None], "d": days(*JAN[:2], None)}
    assert cells(done("add_column", table, name="new", formula=formula), "new") == after


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("add_column", {"name": "x", "formula": "[Fares] * 2"}, "no column “Fares”. It may be called “Fare”"),
        ("add_column", {"name": "x", "formula": "[Harbour] * 2"}, "“Harbour” does not hold numbers"),
        ("add_column", {"name": "x", "formula": "__import__('os')"}, "no function __IMPORT__"),
        ("add_column", {"name": "x", "formula": "[Fare].real"}, "stray"),
        ("add_column", {"name": "x", "formula": "(" * 900}, "not complete"),
        ("add_column", {"name": "x", "formula": "ROUND()"}, "ROUND was not given"),
        ("add_column", {"name": "x", "formula": "[Day] + 10^9"}, "does not fit|years 1 to 9999"),
        ("remove_rows", {"where": "[Fare]"}, "true or false"),
        ("remove_rows", {"where": "[Day] > '03/04/2023'"}, "like 2025-03-31"),
        ("fill_gaps", {"columns": ["Crew"], "value": "few"}, "does not fit “Crew”"),
        ("change_type", {"column": "Insured", "to": "number"}, "No cell of “Insured”"),
        ("change_type", {"column": "Paid", "to": "date"}, "Say how the dates are written"),
        ("change_type", {"column": "Paid", "to": "colour"}, "Choose “number”"),
        ("rename_column", {"column": "Fare", "name": "Crew"}, "already a column"),
        ("merge_spellings", {"column": "Harbour", "spellings": {"Wick": "Wyck"}}, "has no “Wyck”"),
        ("add_date_part", {"name": "x", "column": "Paid", "part": "year"}, "does not hold dates"),
        ("unpivot", {"keep": ["Booking"]}, "different types"),
        ("append_tables", {"others": ["nowhere"]}, "nowhere is not open"),
        ("sort_rows", {}, "Fill in “By”"),
    ],
)  # fmt: skip
def test_a_step_that_does_not_fit_names_the_cause(method, arguments, cause):
    with pytest.raises(MisfitError, match=cause):
        tried(method, **arguments)


@pytest.mark.parametrize(
    ("arguments", "kept"),
    [({}, [0, 3, 4, 5]), ({"keep": "last"}, [2, 3, 4, 5]), ({"newest": "day"}, [1, 3, 4, 5])],
)
def test_duplicates_by_key_leave_one_row_and_all_that_have_no_key(arguments, kept):
    table = {
        "n": range(6),
        "key": ["a", "a", "a", "b", None, None],
        "day": days(JAN[0], JAN[5], None, None, JAN[0], JAN[0]),
    }
    assert cells(done("remove_duplicates", table, by=["key"], **arguments), "n") == kept


def test_spellings_merge_into_the_commonest_and_look_alikes_stay_apart():
    same = {
        "Mt Eden": "Mount Eden",
        "mount  eden": "Mount Eden",
        "Acounts": "Accounts",
        "Cafe": "Café",
    }
    apart = [("Male", "Female"), ("Plan A", "Plan B"), ("Room 12", "Room 13"), ("AB+", "AB-"),
             ("Zone North", "Zone South"), ("Austria", "Australia"), ("1.5 kg", "15 kg"), ("कम", "काम")]  # fmt: skip
    counts = dict.fromkeys([*same, *(rare for rare, _ in apart)], 2)
    counts |= dict.fromkeys([*same.values(), *(usual for _, usual in apart)], 20)
    assert spelling_groups(counts) == same


def test_a_lookup_adds_no_row_and_says_what_did_not_match_once():
    keys = {"other": "rentals", "key": "port", "other_key": "Harbour"}
    after = done(
        "look_up", {"port": ["OBAN ", "wick", "Port Ellen", "Skye"]}, bring=["Hours"], **keys
    )
    assert cells(after, "Hours") == [2, 12, 4, None]
    assert after.reports[0].remarks == (
        "1 row found no match: “Skye”.",
        "1 row found several matches, and took the first.",
    )


def test_reshaping_keeps_every_figure():
    long = done("unpivot", "trips", keep=["Id", "Boat"], name="Year", value="Trips")
    wide = done("pivot", frame(long), rows=["Id", "Boat"], across="Year", values="Trips")
    assert wide.rows.arrow.equals(TABLES["trips"].rows.arrow)
    summary = done("summarise", by=["Skipper"], total=["Fare"], count=True)
    assert cells(summary, "Total Fare") == [161, 315, None, 99]
    assert cells(summary, "Rows") == [2, 3, 1, 1]


@pytest.mark.parametrize("turned", [("Sep 24", "Oct 24"), ("Week 1", "Week 2")])
def test_unpivot_finds_the_run_of_like_headings(turned):
    table = {"Boat": ["a"], "Length": [3], **{name: [1] for name in turned}, "Total": [2]}
    assert cells(done("unpivot", table), "Heading") == list(turned)


def test_new_columns_from_bands_dates_and_a_condition():
    assert cells(
        done(
            "add_bands",
            {"x": [-1, 0, 9.9, 10, None]},
            name="b",
            column="x",
            bands={"Hi": 10, "Lo": 0},
        ),
        "b",
    ) == [None, "Lo", "Lo", "Hi", None]
    born = {"born": days("2000-03-15", "2000-03-16"), "on": days("2024-03-15", "2024-03-15")}
    assert cells(
        done("add_time_between", born, name="age", start="born", end="on", unit="years"), "age"
    ) == [24, 23]
    assert cells(
        done("add_if_then", {"x": [1, 5]}, name="y", where="[x] > 2", then="1.5", otherwise="0"),
        "y",
    ) == [0, 1.5]
    parts = done(
        "split_column", {"x": ["a-01-7", "b-02"]}, column="x", separator="-", names=["p", "q", "r"]
    )
    assert [cells(parts, name) for name in "pqr"] == [["a", "b"], ["01", "02"], [7, None]]

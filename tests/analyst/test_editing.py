"""Changing an answer's parts without the model, on the real kernel."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest

from hushtable.analyst.editing import meanings
from hushtable.analyst.editing.behind import rows_behind
from hushtable.analyst.editing.following import stages
from hushtable.analyst.editing.offers import EntryError, typed
from hushtable.analyst.editing.parts import parts_of
from hushtable.analyst.knowing.relations import relations
from hushtable.analyst.taught import Definition, Lesson, Link, Taught
from hushtable.computation.pieces import Condition, Figure
from hushtable.computation.recipe import COUNT
from hushtable.computation.terms import Constant, Field, Measure, Operation, Order
from hushtable.sources.display import plain_rows
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.workspace import correcting, file_format, saving
from hushtable_kernel.client import Limits
from tests.support import answer_to, opened

TOWN, ITEM, UNITS, PRICE, DATE = map(Field, ("Town", "Item", "Units", "Price", "Date"))
MONTH = Operation("calendar month", (DATE,))
TOTAL = "answer = df['Units'].sum()"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"
WINNER = f"{BY_TOWN}.idxmax()"
CLIENTS = {"client_id": [1, 2, 3], "Size": ["Small", "Large", "Large"], "Code": [3, 2, 1]}
BILLS = {"client_id": [1, 2, 2, 3, 9], "Amount": [1, 20, 300, 4000, 50000]}


def where(subject, test, *values):
    return Condition(subject, test, tuple(map(Constant, values))).term


def parts(workspace, stop, answer):
    return correcting.opened(answer, workspace.desk(stop).tables)


def edit(workspace, stop, answer, **changes):
    answer = answer_to(workspace, "What?", answer) if isinstance(answer, str) else answer
    recipe = replace(parts(workspace, stop, answer).editable.recipe, **changes)
    return correcting.edited(workspace, answer, recipe, stop)


def test_an_edit_gives_new_code_a_new_reading_and_says_what_changed(shop, stop):
    new = edit(shop, stop, TOTAL, filters=(where(TOWN, "!=", "York"),))
    assert (new.value, new.revised, shop.run(new.code, stop).value) == (12, TOTAL, 12)
    assert new.reading == "Total of Units where Town is not York: 5 of 8 rows."
    assert parts(shop, stop, new).changes == ("Rows: added “Town is not York”.",)


@pytest.mark.parametrize("changes", [
    {"filters": (where(MONTH, "==", "2025-03"),), "figures": (Measure("mean", (PRICE,)),)},
    {"figures": (COUNT,), "order": (Order(COUNT, True),)},
    {"per": (UNITS,), "figures": (Measure("mean", (PRICE,)),), "kept": (0, 2)},
    {"order": (Order(Measure("sum", (UNITS,)), False),), "names_only": False},
    {"per": (), "figures": (), "shown": (TOWN,), "order": (Order(PRICE, True),)},
])  # fmt: skip
def test_one_pass_tells_what_running_the_code_would(shop, stop, changes):
    new = edit(shop, stop, WINNER, **changes)
    usual = shop.run(new.code, stop)
    assert (new.value, new.reading, new.warnings) == (usual.value, usual.reading, usual.warnings)
    assert (new.chart and plain_rows(new.chart.data)) == (
        usual.chart and plain_rows(usual.chart.data)
    )
    if new.chart and isinstance(new.value, str):
        assert plain_rows(shop.run(new.chart.code, stop).value.rows) == plain_rows(new.chart.data)


def test_an_edit_runs_over_the_rows_once(shop, stop, monkeypatch):
    answer, runs, run = answer_to(shop, "Best town?", WINNER), [], shop.kernel.run
    monkeypatch.setattr(
        shop.kernel, "run", lambda code, **how: runs.append(code) or run(code, **how)
    )
    new = edit(shop, stop, answer, filters=(where(ITEM, "!=", "Chair"),))
    assert (new.value, new.chart.data.num_rows, len(runs)) == ("York", 3, 1)


def test_a_pivot_table_has_true_totals_and_each_figure_has_its_rows(shop, stop):
    pivot = correcting.new_pivot(shop, shop.tables[0], stop)
    assert pivot.value == 8
    average = Measure("mean", (UNITS,))
    pivot = edit(shop, stop, pivot, figures=(average,), per=(TOWN, MONTH), across=True, totals=True)
    assert pivot.value.rows.column_names == [
        "Town",
        "2025-01",
        "2025-02",
        "2025-03",
        "2025-04",
        "Total",
    ]
    assert plain_rows(pivot.value.rows)[2:] == [
        ["York", 1, None, 6, 5, 4],
        ["Total", 1.5, 2.5, 11 / 3, 5, 3],
    ]
    assert "Total" not in {cell for row in plain_rows(pivot.chart.data) for cell in row}

    def refs(row, column):
        _, code = rows_behind(parts(shop, stop, pivot).editable, pivot.value, row, column)
        return shop.rows(code, stop).rows["Ref"].to_pylist()

    assert [refs(2, 3), refs(2, 5), refs(3, 1)] == [["R5"], ["R2", "R5", "R8"], ["R1", "R2"]]


@pytest.mark.parametrize(
    "key", [DATE, UNITS, PRICE, *(Operation(part, (DATE,)) for part in ("week", "year", "date"))]
)
def test_the_rows_behind_a_count_are_as_many_whatever_the_label(shop, stop, key):
    for per, across in (((key,), False), ((TOWN, key), True)):
        table = edit(shop, stop, BY_TOWN, figures=(COUNT,), per=per, across=across, totals=True)
        row = table.value.row_count - 1 if across else 0
        _, code = rows_behind(parts(shop, stop, table).editable, table.value, row, 1)
        assert shop.rows(code, stop).row_count == table.value.rows[1][row].as_py() > 0


def test_a_chart_that_was_asked_for_is_drawn_again_from_other_rows(shop, stop):
    chart = "chart(df, 'bar', x='Town', y='Units', aggregate='sum', where=df['Units'] > 1)"
    new = edit(shop, stop, chart, filters=(where(ITEM, "==", "Lamp"),))
    assert plain_rows(new.chart.data) == [["York", 5], ["Leeds", 2], ["Hull", 1]]
    assert parts(shop, stop, new).changes == (
        "Rows: “Item is Lamp” in place of “Units is above 1”.",
    )


def test_an_edit_that_cannot_work_says_why_without_python(shop, stop):
    nowhere = edit(shop, stop, WINNER, filters=(where(TOWN, "==", "Ely"),))
    assert (nowhere.status, nowhere.text) == ("failed", "No rows fit those conditions")
    misfit = edit(shop, stop, TOTAL, figures=(Measure("mean", (TOWN,)),))
    assert misfit.text == "Those parts do not go together"


def test_a_follow_up_builds_on_the_edited_code(shop, stop):
    shop.answers[:] = [edit(shop, stop, TOTAL, figures=(Measure("median", (UNITS,)),))]
    answer_to(shop, "And in York?", TOTAL)
    assert "['Units'].median()" in shop.model.prompts[0] and TOTAL not in shop.model.prompts[0]


def test_a_parents_column_and_a_definition_can_be_put_in_and_taken_out(workspace, stop):
    opened(workspace, clients=CLIENTS, bills=BILLS)
    big = Definition("big", "", "filter", "bills", "bills['Amount'] > 10")
    workspace.taught = Taught((big,))
    filters = (where(Field("Size"), "==", "Large"), where(Field("big"), "==", True))
    new = edit(workspace, stop, "answer = bills['Amount'].sum()", filters=filters)
    assert workspace.run(new.code, stop).value == new.value == 4320 and "“big”" in new.reading
    words = [part.words for part in parts_of(parts(workspace, stop, new).editable)]
    assert words == ["total of Amount", "Size is Large", "big is yes", "bills"]
    assert edit(workspace, stop, new, filters=()).code == "answer = bills['Amount'].sum()"


@pytest.mark.parametrize("name", ["table", "rows"])
def test_a_table_may_have_a_name_that_the_code_uses(workspace, stop, name):
    opened(workspace, **{name: BILLS, "other": {"n": [1]}})
    over_one = (where(Field("Amount"), ">", 1),)
    code = f"answer = {name}.groupby('client_id').size()"
    new = edit(workspace, stop, code, filters=over_one, totals=True)
    assert plain_rows(new.value.rows)[-1] == ["Total", 4] and "4 of 5 rows" in new.reading


def test_a_database_does_the_work_of_an_edit(workspace, stop, shop, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "shop.sqlite")) as database:
        shop.tables[0].rows.arrow.to_pandas().to_sql("shop", database, index=False)
        database.execute("CREATE TABLE towns AS SELECT 'York' AS Town, 'North' AS Area")
        database.execute("INSERT INTO towns VALUES ('Leeds', 'West'), ('Hull', 'North')")
        # Too much to load, so the tables stay in the database.
        pd.DataFrame(1, range(53_000), list("abcdefghij")).to_sql("padding", database, index=False)
        database.commit()
    workspace.limits = Limits(fetchable_rows=0)
    with Opener(memory_bytes=200 << 20) as opener:
        workspace.set_tables(opener.open(file, ImportOptions()))
    takings = Figure("sum", Operation("*", (UNITS, PRICE)), where(ITEM, "lacks", "desk")).term
    share = Figure("percent", where=where(UNITS, ">", 2)).term
    for changes in (
        {"filters": (where(MONTH, "between", "2025-02", "2025-03"), where(TOWN, "!=", "Hull", "Ely"))},
        {"figures": (takings, share), "totals": True},
        {"per": (TOWN, MONTH), "across": True, "totals": True},
        {"order": (Order(TOWN, True),), "kept": (0, 2), "names_only": True},
        {"per": (), "figures": (), "shown": (ITEM,), "order": (Order(PRICE, True),), "kept": (0, 1)},
    ):  # fmt: skip
        there = edit(workspace, stop, BY_TOWN.replace("df", "shop"), **changes)
        here = edit(shop, stop, BY_TOWN, **changes)
        assert "The database ran" in there.code, there.text
        values = [getattr(each.value, "rows", None) for each in (there, here)]
        assert (
            plain_rows(values[0]) == plain_rows(values[1])
            if values[1]
            else there.value == here.value
        )
    by_area = edit(
        workspace, stop, there, figures=(COUNT,), per=(Field("Area"),), kept=None, order=()
    )
    assert plain_rows(by_area.value.rows) == [["North", 5], ["West", 3]]


def test_any_code_can_be_followed(shop, stop):
    code = (
        "rows = df[df['Units'] > 1]\ntotal = 0\nfor n in rows['Units']:\n    total += n\n"
        "answer = rows.drop_duplicates('Town')['Units'].rank().max() + total"
    )
    seen = [(s.words, s.before, s.rows) for s in stages(shop.desk(stop), code)]
    assert seen[0] == ("Rows where Units is above 1", 8, 6)
    assert [s.value for s in stages(shop.desk(stop), code)][-2:] == [22, 25]
    chain = stages(shop.desk(stop), "answer = df.drop_duplicates('Town')['Units'].rank().max()")
    assert [(s.before, s.rows) for s in chain] == [(8, 3), (3, 3), (3, None)]


@pytest.mark.parametrize(("text", "kind", "value"), [
    ("$1,250.5", "number", 1250.5), ("9007199254740993", "number", 9007199254740993),
    ("2025q1", "calendar quarter", "2025Q1"), ("2025-03-01", "date", "2025-03-01"),
    ("1,5", "number", None), ("nan", "number", None), ("03/04/2025", "date", None), ("", "text", None),
])  # fmt: skip
def test_what_is_typed_is_read_or_refused(text, kind, value):
    if value is None:
        with pytest.raises(EntryError):
            typed(text, kind)
    else:
        assert typed(text, kind) == Constant(value)


def test_a_definition_is_told_and_changed_by_its_parts(shop, stop):
    size = Definition("size", "", "figure", "shop", "shop[shop['Units'] > 4]['Units'].sum()", False)
    year = Definition(
        "tax year", "", "calendar", "shop", "shop['Date'].dt.to_period('Y-MAR').dt.year"
    )
    shop.taught = Taught((size, year), (Lesson("Size?", "df['size'] = 1"), Lesson("Other?", TOTAL)))
    desk = shop.desk(stop)
    same = meanings.redefined(size, meanings.definition_parts(size, desk.tables).recipe)
    assert all(meanings.understood(desk, each).endswith("comes to: 11.") for each in (size, same))
    assert "starts on 1 April" in meanings.understood(desk, year)
    assert "'Y-DEC'" in meanings.starting_in(year, 1).code
    assert len(shop.taught.with_definition(same).lessons) == 1
    taught = shop.taught.redefining("size", same)
    assert (taught.definitions, [each.question for each in taught.lessons]) == (
        (same, year),
        ["Other?"],
    )


def test_how_tables_match_is_the_persons_to_say_and_is_saved(workspace, stop):
    opened(workspace, clients=CLIENTS, bills=BILLS)

    def matches():
        found = relations(workspace.desk(stop).tables, workspace.data)
        return [(m.child, m.parent, m.key and m.key.label, m.share) for m in found]

    code = "answer = bills[bills['Size'] == 'Small']['Amount'].sum()"
    assert matches() == [("bills", "clients", "client_id", 0.8)]
    workspace.taught = workspace.taught.with_link(Link("bills", "clients", "client_id", "Code"))
    assert (matches()[0][2], answer_to(workspace, "Small?", code).value) == ("Code", 4000)
    workspace.taught = workspace.taught.with_link(Link("bills", "clients"))
    assert matches() == [("bills", "clients", None, None)]
    assert answer_to(workspace, "Small?", code).status == "failed"
    saved = file_format.decode(file_format.encode(saving.snapshot(workspace, None)), "work")
    assert saved.taught == workspace.taught

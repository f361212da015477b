"""What the person's own code gives, where that is out of the ordinary."""

import pytest

from hushtable.charts import from_result
from hushtable.sources.display import plain_rows
from hushtable.workspace.exports.tables import save_table
from hushtable_kernel.wire import MAX_ROWS


@pytest.mark.parametrize("parts", ["year", "quarter", "to_period('Q')"])
def test_two_parts_of_one_date_give_their_table(shop, stop, caplog, parts):
    code = f"df.groupby([df['Date'].dt.{parts}, df['Date'].dt.to_period('M')])['Units'].sum()"
    assert shop.run(code, stop).value.rows["Units"].to_pylist() == [3, 5, 11, 5]
    assert caplog.records == []


def test_a_chart_that_cannot_be_made_does_not_cost_the_answer(shop, stop, monkeypatch):
    monkeypatch.setattr(from_result, "_of_table", lambda *_: 1 / 0)
    answer = shop.run("df.groupby('Town')['Units'].sum()", stop)
    assert (answer.status, answer.value.row_count, answer.chart) == ("answered", 3, None)


@pytest.mark.parametrize(("code", "figure"), [
    ("df['Units'].sum() / 0", "Infinity"), ("-df['Units'].sum() / 0", "-Infinity"),
    ("df.groupby('Town')['Units'].sum() / 0", None),
])  # fmt: skip
def test_an_infinite_figure_is_said_to_be_so(shop, stop, code, figure):
    answer = shop.run(code, stop)
    assert answer.figure == figure and "dividing by zero" in answer.warnings[0]


@pytest.mark.parametrize(("code", "rows"), [
    ("df.to_csv('out.csv')", 8),
    ("df.head(3).to_excel(excel_writer='out.xlsx', index=False)", 3),
    ("df.to_csv('out.csv')\ndf.head(2)", 2),
    ("np.savetxt('out.txt', df['Units'])", None),
])  # fmt: skip
def test_code_that_saves_a_file_is_pointed_to_export(shop, stop, code, rows):
    answer = shop.run(code, stop)
    assert "Export" in answer.warnings[0]
    assert rows is None or "out." not in answer.reading
    assert (answer.value and answer.value.row_count) == rows
    text = shop.run("df[['Ref']].head(1).to_csv(index=False)", stop)
    assert (text.value.split(), text.warnings) == (["Ref", "R1"], ())


def test_a_result_too_large_to_keep_is_cut_short_and_exported_whole(shop, stop, tmp_path):
    answer = shop.run("pd.DataFrame({'n': range(9_000), 'text': 'x' * 6_000})", stop)
    assert answer.value.rows.num_rows < answer.value.row_count < MAX_ROWS
    save_table(shop.whole_table(answer, stop), file := tmp_path / "rows.csv")
    lines = file.read_text().splitlines()[1:]
    assert lines == [f"{n},{'x' * 6_000}" for n in range(9_000)]


def test_a_result_may_be_wider_than_most(shop, stop):
    assert shop.rows("pd.DataFrame(np.ones((2, 2_500)))", stop).rows.shape == (2, 2_500)


MONTH, DAY = "df['Date'].dt.month_name()", "df['Date'].dt.day_name()"
BY_MONTH = f"df.groupby({MONTH})['Units'].sum()"
BY_CALENDAR = {"January": 3, "February": 5, "March": 11, "April": 5}


@pytest.mark.parametrize(("code", "rows"), [
    (BY_MONTH, BY_CALENDAR.items()),
    (f"{BY_MONTH}.reset_index()", BY_CALENDAR.items()),
    (f"df.groupby({DAY}).size()", [("Monday", 1), ("Wednesday", 1), ("Friday", 1), ("Saturday", 1), ("Sunday", 4)]),
    (f"df[df['Town'] != 'Hull'].groupby(['Town', {MONTH}]).size()", [
        ("Leeds", "January", 1), ("Leeds", "February", 1), ("Leeds", "March", 1),
        ("York", "January", 1), ("York", "March", 1), ("York", "April", 1),
    ]),
])  # fmt: skip
def test_months_and_days_are_shown_in_the_calendars_order(shop, stop, code, rows):
    answer = shop.run(code, stop)
    assert list(map(tuple, plain_rows(answer.value.rows))) == list(rows) and answer.code == code


def test_months_across_or_as_named_values_are_in_the_calendars_order(shop, stop):
    across = shop.run(f"df.groupby(['Town', {MONTH}])['Units'].sum().unstack()", stop).value.rows
    assert across.column_names == ["Town", *BY_CALENDAR]
    assert list(shop.run(f"{BY_MONTH}.to_dict()", stop).value.items()) == [*BY_CALENDAR.items()]


@pytest.mark.parametrize(("ending", "first"), [
    ("nlargest(4)", "March"), ("head(3)", "April"), ("cumsum()", "April"),
    ("reindex(['April', 'January'])", "April"),
])  # fmt: skip
def test_an_order_that_the_code_gives_or_rests_on_is_kept(shop, stop, ending, first):
    assert shop.run(f"{BY_MONTH}.{ending}", stop).value.rows[0][0].as_py() == first


@pytest.mark.parametrize(("picking", "warned"), [
    ("sort_values('Price').tail(1)", True), ("sort_values('Price').head(1)", False),
    ("sort_values('Units').tail(1)", False),
])  # fmt: skip
def test_a_pick_from_the_end_says_that_empty_cells_are_sorted_last(shop, stop, picking, warned):
    answer = shop.run(f"df.{picking}[['Item', 'Price']]", stop)
    warning = "Rows with no Price are sorted last, so this may have picked one of them."
    assert (warning in answer.warnings) == warned == (answer.value.rows["Price"].null_count == 1)


@pytest.mark.parametrize(("picking", "value"), [
    ("nlargest(1)", ["Leeds", "York"]), ("sort_values(ascending=False)", ["Leeds", "York"]),
    ("nsmallest(1)", "Hull"), ("sort_values()", "Hull"),
])  # fmt: skip
def test_the_first_name_of_a_ranking_comes_with_all_who_tie(shop, stop, picking, value):
    assert shop.run(f"df.groupby('Town').size().{picking}.index[0]", stop).value == value


def test_a_tie_is_told_though_the_code_keeps_only_the_first(shop, stop):
    answer = shop.run("df.groupby('Town').size().nlargest(1, keep='first')", stop)
    assert answer.warnings == ("1 more ties for the last place.",)

"""What the person's own code gives, where that is out of the ordinary."""

import pytest

from hushtable.charts import from_result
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


def test_a_result_too_large_for_one_message_is_cut_short_and_exported_whole(shop, stop, tmp_path):
    answer = shop.run("pd.DataFrame({'n': range(9_000), 'text': 'x' * 6_000})", stop)
    assert answer.value.rows.num_rows < answer.value.row_count < MAX_ROWS
    save_table(shop.whole_table(answer, stop), file := tmp_path / "rows.csv")
    lines = file.read_text().splitlines()[1:]
    assert lines == [f"{n},{'x' * 6_000}" for n in range(9_000)]


def test_a_result_may_be_wider_than_most(shop, stop):
    assert shop.rows("pd.DataFrame(np.ones((2, 2_500)))", stop).rows.shape == (2, 2_500)

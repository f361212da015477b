"""Code that fails, and can mean only one thing, is mended without the model."""

import pytest

from tests.support import answer_to, opened


@pytest.mark.parametrize(("code", "value"), [
    ("answer = df.groupby('Town')['Units' * 'Price'].sum().idxmax()", "Leeds"),
    ("answer = df['units'].sum()", 24),
    ("answer = df.groupby('Town').median()['Units'].max()", 5),
    ("answer = df.groupby('Town')['Units', 'Price'].sum()['Units'].max()", 12),
    ("answer = (df['Date'].dt.date >= pd.Timestamp('2025-03-01')).sum()", 4),
    ("answer = df['Day'].dt.month.max()", 4),
    ("answer = df[df['Units'].idxmax()]['Item']", "Chair"),
    ("df = pd.read_csv('shop.csv')\nanswer = df['Units'].sum()", 24),
    ("answer = df['Units':'Price'].shape[1]", 2),
    ("answer = df.groupby('Town')['Town'].count().reset_index()['count'].max()", 3),
    ("answer = df['Units'].groupby('Town').sum().max()", 12),
    ("df['Price'].fillna(0, inplace=True)\nanswer = df['Price'].count()", 8),
    ("answer = mean_squared_error(df['Units'], df['Units'] + 3, squared=False)", 3),
    ("answer = mean_squared_error(df['Units'], df['Units'] + 3).sqrt()", 3),
])  # fmt: skip
def test_a_slip_costs_no_second_reply(shop, code, value):
    answer = answer_to(shop, "Which?", code)
    assert answer.value == value and "Error" not in "".join(shop.model.prompts)


@pytest.mark.parametrize("sound", [
    "np.corrcoef(df['Units'], df['Units'] ** 2)[0, 1]",
    "(df['Date'].dt.date == pd.Timestamp('2025-01-19').date()).sum()",
    "(df['Date'].dt.date == df['Date'].dt.date).sum()",
])  # fmt: skip
def test_a_sound_line_beside_a_slip_keeps_its_result(shop, stop, sound):
    answer = answer_to(shop, "Which?", f"df['units']\nanswer = {sound}")
    assert answer.value == shop.run(f"answer = {sound}".replace("df", "shop"), stop).value > 0


def test_the_average_of_yes_and_no_is_the_share_of_yes(workspace):
    opened(workspace, staff={"Team": ["A", "A", "B", "B"], "Left": ["Yes", "No", "No", "No"]})
    code = "answer = df.groupby('Team')['Left'].mean().max()"
    assert answer_to(workspace, "Highest rate of leaving?", code).value == 0.5


def test_texts_are_left_out_of_a_correlation_of_all_columns(workspace):
    opened(workspace, kit={"Item": ["a", "b", "c"], "Size": [1, 2, 3], "Cost": [6, 4, 2]})
    answer = answer_to(workspace, "Size against cost?", "answer = df.corr().loc['Size', 'Cost']")
    assert answer.value == pytest.approx(-1)

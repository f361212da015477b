"""Each form opens on its part, and untouched gives the same answer back."""

import pytest

from hushtable.analyst.editing.editable import editable, worked_out
from hushtable.analyst.editing.parts import parts_of
from hushtable.computation.recipe import COUNT, Recipe
from hushtable.computation.terms import Field, Operation
from hushtable.ui.charts.view import ChartView
from hushtable.ui.editing.parts import FORMS


@pytest.mark.parametrize("code", [
    "df[df['Town'].isin(['York', 'Hull']) | df['Price'].isna()]['Units'].sum() / 12",
    "df[df['Item'].str.lower().str.contains('la|ru')].groupby(df['Date'].dt.year)['Price'].mean()",
    "df[df['Date'].between(today - pd.DateOffset(days=30), today, 'right')]['Town'].unique().tolist()",
    "(df['Units'] / 2 > df['Units'].mean()).mean() * 100",
    "df[df['Town'] == 'York']['Ref'].nunique() / df['Ref'].nunique() * 100",
    "df.groupby(df['Date'].dt.to_period('M'))['Units'].sum().cumsum()",
    "n = df['Town'].value_counts()\nn[n > 2].index.tolist()",
    "df.sort_values(['Units', 'Price'], ascending=False)['Item'].iloc[1]",
    "df.groupby(['Town', 'Item'])['Units'].quantile(0.9).unstack()",
    "df.groupby('Town')['Units'].sum().sort_values().iloc[1:3]",
    "df[df['Date'].dt.month_name() == 'March'].groupby('Item').size().mean()",
])  # fmt: skip
def test_a_form_that_is_left_alone_changes_nothing(qtbot, shop, stop, code):
    found = editable(code, shop.desk(stop).tables)
    for part in parts_of(found):
        qtbot.addWidget(form := FORMS[part.kind](found, part))
        assert form.recipe().settled() == found.recipe, part.words


@pytest.mark.parametrize(
    "key", [Field("Date"), Field("Units"), Operation("week", (Field("Date"),))]
)
def test_a_table_with_totals_is_drawn_without_them(qtbot, shop, stop, key):
    plain, totalled = (
        worked_out(shop.desk(stop), "", Recipe("df", figures=(COUNT,), per=(key,), totals=totals))
        for totals in (False, True)
    )
    assert totalled.chart.data.to_pylist() == plain.chart.data.to_pylist()
    qtbot.addWidget(ChartView(totalled.chart))

"""A chart's look: in words, through follow-ups, in a saved file and on a rerun."""

import re
from dataclasses import replace
from importlib.resources import files

import pytest
from llguidance import LLMatcher

from hushtable.analyst.charting import with_chart
from hushtable.analyst.facts.finding import find_facts
from hushtable.analyst.restyling import look_grammar, restyle, restyled_from
from hushtable.charts.arranging import arrange
from hushtable.charts.look import Look
from hushtable.charts.numbers import NumberFormat
from hushtable.charts.styling import style_of, target_from, with_look
from hushtable.reports.report import Report
from hushtable.sources.profile import SHARE
from hushtable.workspace import file_format, saving
from hushtable.workspace.reporting import with_answers
from hushtable.workspace.rerunning import is_just_a_chart, rerun_answer
from hushtable_models.requests import Completion
from tests.charts.drawing import WATERFALL
from tests.models.families import vocabulary_of
from tests.support import SCRIPTED, Scripted, answer_to

DRAW = "chart(df, 'bar', x='Town', y='Units', aggregate='sum'"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"
OWN = Look(
    "Sold", "Where", "", None, NumberFormat("thousands", 1), "smallest", "#336699",
    (("York", "red"),), True, 9,
)  # fmt: skip


def restyled(shop, stop, message, reply):
    desk = shop.desk(stop)
    steps = restyle(
        Scripted(reply),
        SCRIPTED,
        desk,
        find_facts(message, desk.tables.views, ()),
        shop.answers[-1],
    )
    while True:
        try:
            next(steps)
        except StopIteration as end:
            shop.answers += filter(None, [end.value])
            return end.value


def allows(message, reply):
    vocabulary = vocabulary_of("qwen3")
    matcher = LLMatcher(vocabulary.for_grammars, look_grammar(message, ["Eastquay"]), log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(vocabulary.encode(reply)) and matcher.is_accepting()


def test_the_grammar_takes_its_examples_and_nothing_that_the_message_lacks():
    text = files("hushtable.analyst").joinpath("restyling.txt").read_text("utf-8").strip()
    _, *turns = re.split("\n(?:---|===)\n", text)
    assert all(map(allows, turns[::2], turns[1::2]))
    assert allows("call it 'Pat's costs'.", r"look(title='Pat\'s costs')")
    copied = ("title='Busy boats'", "target='7,300'", "colours={'Eastquay': 'red'}")
    assert not any(allows("put a line at 500", f"look({wish})") for wish in copied)


def test_changes_in_words_add_up_and_leave_the_figures(shop, stop):
    first = answer_to(shop, "Plot units by town", f"{DRAW})")
    restyled(shop, stop, "call it units sold", "look(title='units sold')")
    wishes = "look(sort='smallest', target='1.5k', colours={'York': 'red'}, numbers='full')"
    answer = restyled(shop, stop, "and so on", wishes)
    chart = answer.chart
    assert (chart.title, chart.look.target, chart.data) == ("Units sold", 1500, first.chart.data)
    assert arrange(chart).categories == ["Hull", "Leeds", "York"] and is_just_a_chart(answer)
    assert style_of(chart, arrange(chart)).bar_colours["York"] == "red"
    assert restyled_from(answer, [first]) is first
    assert restyled(shop, stop, "again", wishes) is None
    assert restyled(shop, stop, "cut short", "look(title='Uni") is None
    assert restyled(shop, stop, "no title", "look(title='')").chart.title == first.chart.title


def test_a_restyled_answer_is_reported_once_under_its_own_question(shop, stop):
    shop.answers.append(shop.run("df.groupby('Town')['Units'].sum()", stop, "Units by town"))
    restyled(shop, stop, "green", "look(colour='green')")
    restyled(shop, stop, "low to high", "look(sort='smallest')")
    (result,) = with_answers(shop, Report()).results
    assert (result.title, result.chart.look) == ("Units by town", shop.answers[-1].chart.look)


def test_what_a_chart_cannot_show_is_said(shop, stop):
    answer_to(shop, "Pie", "chart(df, 'pie', x='Town')")
    assert "no axis" in restyled(shop, stop, "a line at 5", "look(target='5')").text


def test_a_follow_up_keeps_as_much_of_the_look_as_is_still_true(shop, stop):
    answer_to(shop, "Plot it as Sold, aim 9", f"{DRAW}, title='Sold', target=9)")
    restyled(shop, stop, "green", "look(colour='green')")
    fewer = answer_to(shop, "Only lamps", f"{DRAW}, where=df['Item'] == 'Lamp')").chart
    assert (fewer.title, fewer.look.target, fewer.scope) == ("Sold", 9, "Item is Lamp")
    other = answer_to(shop, "By item", "chart(df, 'bar', x='Item', y='Units')").chart
    assert (other.title, other.look) == ("Total Units by Item", Look(colour="green"))
    assert answer_to(shop, "Prices", "chart(df, 'box', x='Town', y='Price')").chart.look == Look()


def test_a_line_is_drawn_on_a_second_axis(shop):
    chart = answer_to(shop, "With the price", f"{DRAW}, line='Price')").chart
    assert (chart.spec.mark, chart.line_unit) == ("combo", "$")
    assert chart.data.to_pylist()[1] == {"Town": "Leeds", "Units": 8, "Price": 75}


@pytest.mark.parametrize(
    "reply", [f"{DRAW})", BY_TOWN, "(df['Units'] * 2).groupby(df['Town']).sum()"]
)
def test_a_look_is_saved_and_kept_on_a_rerun(shop, stop, reply):
    answer = answer_to(shop, "Units by town", reply)
    shop.answers = [with_chart(answer, with_look(answer.chart, OWN))]
    (saved,) = file_format.decode(file_format.encode(saving.snapshot(shop, None)), "w").answers
    again = rerun_answer(shop, saved, (), stop).chart
    assert (again.look, again.title, again.data) == (OWN, "Sold", answer.chart.data)
    assert with_look(again, Look()).title == answer.chart.title


def test_a_saved_colour_that_is_none_is_refused():
    assert WATERFALL.is_sound and not with_look(WATERFALL, Look(colour="url(x)")).is_sound


@pytest.mark.parametrize(("numbers", "unit", "figure", "label", "excel"), [
    (NumberFormat(), "$", 12_345, "$12.3k", '"$"#,##0'),
    (NumberFormat("full"), None, -12_345.6, "-12,346", "#,##0"),
    (NumberFormat("thousands", 1, "£"), "$", 1_260, "£1.3k", '"£"#,##0.0,"k"'),
    (NumberFormat("millions"), "kg", 2_500_000, "2.50M kg", '#,##0,,"M kg"'),
    (NumberFormat("percent"), None, 0.256, "25.6%", "#,##0%"),
    (NumberFormat("percent", 0), "%", 25.6, "26%", '#,##0"%"'),
    (NumberFormat(decimals=2), SHARE, 0.5, "50.00%", "#,##0.00%"),
])  # fmt: skip
def test_a_number_format(numbers, unit, figure, label, excel):
    assert (numbers.label(figure, unit), numbers.excel(unit)) == (label, excel)


@pytest.mark.parametrize(("unit", "text", "figure"), [
    ("$", "$1,200.50", 1200.5), ("$", "-2 million", -2e6), ("%", "80%", 80),
    (SHARE, "80", 0.8), (SHARE, "0.8", 0.8), (SHARE, "0.5%", 0.005),
])  # fmt: skip
def test_a_target_is_read_in_the_charts_own_unit(unit, text, figure):
    assert target_from(text, replace(WATERFALL, y_unit=unit)) == figure


def test_a_waterfall_does_not_colour_its_steps_as_good_or_bad():
    colours = style_of(WATERFALL, arrange(WATERFALL)).colours
    assert len(set(colours)) == 3 and not {"green", "red", "rust"} & set(colours)


def test_an_unlikely_look_is_taken_for_no_look(shop, stop):
    answer_to(shop, "Units by town", DRAW + ")")
    green = "look(colour='green')"
    assert restyled(shop, stop, "Colour by item", Completion(green, (-20,))) is None
    assert restyled(shop, stop, "In green", Completion(green, (-2,))).chart.look.colour == "green"


def test_a_colour_that_is_a_column_is_no_look(shop, stop):
    answer_to(shop, "Units by town", DRAW + ")")
    assert restyled(shop, stop, "Colour by item", "look(colour='item', labels=True)") is None

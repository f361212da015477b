"""Definitions, corrections in words, and confirmed answers."""

import pytest

from hushtable.analyst.taught import Lesson, Link, Taught
from hushtable.workspace import file_format, saving
from hushtable.workspace.teaching import lesson_of
from hushtable_models.requests import Completion
from tests.support import Scripted, answer_to, open_files, opened

DEFINITION = "# Answer type: definition.\n"
BULK = DEFINITION + "define('bulk order', df['Units'] >= 4)"
COUNT_BULK = "answer = len(df[df['bulk order']])"


def told(shop, kind, message, *replies):
    shop.model = Scripted(*replies, kinds={message: kind})
    return answer_to(shop, message)


def test_a_definition_says_how_it_was_understood_and_how_many_rows_it_selects(shop):
    answer = answer_to(shop, "A bulk order has 4 units or more", BULK)
    assert "3 of 8 rows" in answer.text and "Units" in answer.reading
    assert [(each.word, each.kind) for each in shop.taught.definitions] == [
        ("bulk order", "filter")
    ]


def test_a_definitions_own_code_is_used_and_named_wherever_its_word_comes_up(shop, stop):
    answer_to(shop, "A bulk order has 4 units or more", BULK)
    answer = answer_to(shop, "How many bulk orders?", COUNT_BULK)
    assert (answer.status, answer.value) == ("answered", 3)
    assert "df['bulk order']" in shop.model.requests[0].prompt.turns[-1]
    assert "bulk order" in answer.reading.lower()
    assert shop.run(answer.code, stop).value == 3


def test_a_definition_is_never_ignored_in_silence(shop):
    answer_to(shop, "A bulk order has 4 units or more", BULK)
    answer = answer_to(shop, "How many bulk orders?", "answer = len(df)")
    assert answer.status == "unsure" and "bulk order" in answer.doubt
    assert answer_to(shop, "How many orders?", "answer = len(df)").status == "answered"


def test_a_new_definition_of_a_word_replaces_the_old(shop):
    answer_to(shop, "A bulk order has 4 units or more", BULK)
    answer_to(shop, "A bulk order has 6 units or more", BULK.replace("4", "6"))
    assert answer_to(shop, "How many bulk orders?", COUNT_BULK).value == 1


def test_a_definition_that_fails_goes_back_to_the_model(shop):
    answer_to(shop, "A bulk order has 4 units or more", BULK.replace("Units", "Unit"), BULK)
    assert "Error" in shop.model.prompts[-1] and len(shop.taught.definitions) == 1


def test_the_reply_to_a_definition_must_begin_as_one(shop):
    answer = told(shop, "definition", "Bulk is 4 units or more", BULK)
    assert answer.definition in shop.taught.definitions
    assert shop.model.requests[0].openings == (DEFINITION,)


def test_a_figure_is_a_column_or_one_number(shop):
    answer_to(shop, "Takings are…", DEFINITION + "define('takings', df['Units'] * df['Price'])")
    assert answer_to(shop, "Top takings?", "answer = df['takings'].max()").value == 320
    ratio = "df['Units'].sum() / df['Ref'].nunique()"
    answer_to(shop, "Basket size is…", DEFINITION + f"define('basket size', {ratio})")
    assert answer_to(shop, "Our basket size?", f"answer = {ratio}").status == "answered"
    assert ratio in shop.model.requests[0].prompt.turns[-1]


def test_a_calendar_rule_moves_the_year(shop):
    answer_to(shop, "Our year…", DEFINITION + "define('trading year', starts='March')")
    answer_to(shop, "Units this year?", "answer = len(df)")
    assert "today.to_period('Y-FEB')" in shop.model.requests[0].prompt.turns[-1]


def test_a_note_that_defines_a_word_becomes_a_definition(shop):
    shop.notes = ["Prices include tax", "A bulk order has 4 units or more"]
    shop.model = Scripted(BULK, COUNT_BULK, kinds={shop.notes[1]: "definition"})
    answer = answer_to(shop, "How many bulk orders?")
    assert (answer.value, shop.notes) == (3, ["Prices include tax"])
    answer_to(shop, "How many bulk orders now?", COUNT_BULK)
    assert len(shop.model.requests) == 1


def test_a_child_table_can_use_its_parents_definition(workspace):
    opened(
        workspace,
        clients={"client_id": [1, 2, 3], "Name": ["Al", "Bo", "Cy"], "Staff": [5, 80, 200]},
        bills={"client_id": [1, 2, 2, 3, 9], "Amount": [1, 20, 300, 4000, 50000]},
    )
    answer_to(workspace, "Large is…", DEFINITION + "define('large', clients['Staff'] > 50)")
    code = "answer = bills[bills['large']]['Amount'].sum()"
    assert answer_to(workspace, "Billed to large clients?", code).value == 4320


def test_a_definition_outlives_saving_and_the_opening_of_another_table(
    workspace, shop_file, tmp_path
):
    shop = workspace
    shop.set_tables(open_files(shop_file))
    answer_to(shop, "A bulk order has 4 units or more", BULK)
    saved = file_format.decode(file_format.encode(saving.snapshot(shop, None)), "work")
    assert saved.taught == shop.taught
    (other := tmp_path / "staff.csv").write_text("Who,Age\nAl,30\nBo,40\n")
    shop.set_tables([*shop.tables, *open_files(other)])
    code = COUNT_BULK.replace("df", shop.tables[0].name)
    assert answer_to(shop, "How many bulk orders?", code).value == 3


def test_a_correction_revises_the_answer_and_the_question_stays_settled(shop):
    first = answer_to(shop, "Typical units?", "answer = df['Units'].mean()")
    second = told(shop, "correction", "I meant the median", "answer = df['Units'].median()")
    assert second.revised == first.code
    again = answer_to(shop, "typical units", "answer = df['Units'].mean()")
    assert (again.value, shop.model.requests) == (2.5, [])


def test_a_follow_up_is_no_correction_and_its_lesson_has_the_whole_question(shop):
    answer_to(shop, "Total units?", "answer = df['Units'].sum()")
    code = "answer = df[df['Town'] == 'York']['Units'].sum()"
    answer = told(shop, "follow-up", "And in York?", code)
    assert not answer.revised and not shop.taught.lessons
    assert lesson_of(answer, shop.answers[:-1]).question == "Total units? And in York?"


@pytest.mark.parametrize(
    ("question", "shown"), [("Middling units in York?", True), ("Towns?", False)]
)
def test_a_confirmed_answer_is_shown_beside_a_question_like_it(shop, stop, question, shown):
    shop.taught = Taught(lessons=(Lesson("Middling units?", "answer = shop['Units'].median()"),))
    shop.model = Scripted("answer = len(df)")
    shop.model.embed = lambda texts, stop: [[1, 0] if "Middling" in t else [0, 1] for t in texts]
    list(shop.ask(question, stop))
    assert ("['Units'].median()" in shop.model.prompts[0]) == shown


def test_a_confirmed_answer_gives_way_to_a_word_that_was_defined_since(shop):
    shop.taught = Taught(lessons=(Lesson("How many bulk orders?", "answer = len(shop)"),))
    answer_to(shop, "A bulk order has 4 units or more", BULK)
    assert answer_to(shop, "How many bulk orders?", COUNT_BULK).value == 3


def test_a_calendar_rule_is_not_ignored_in_silence(shop):
    answer_to(shop, "Our year…", DEFINITION + "define('trading year', starts='March')")
    code = "answer = df[df['Date'].dt.year == today.year]['Units'].sum()"
    assert "your definition" in answer_to(shop, "Units this year?", code).doubt


def test_a_correction_passes_over_a_question_that_got_no_answer(shop):
    answer_to(shop, "Typical units?", "answer = df['Units'].mean()")
    answer_to(shop, "Total price?", "answer = nothing")
    told(shop, "correction", "I meant the median", "answer = df['Units'].median()")
    assert [lesson.question for lesson in shop.taught.lessons] == ["Typical units?"]


def test_a_second_derivation_cannot_turn_a_question_into_a_change(shop):
    unclear = Completion("answer = len(df)", (-9,))
    answer = answer_to(shop, "How many?", unclear, "change(df)", "remove_duplicates()")
    assert (answer.value, answer.proposal) == (8, None)


def test_a_new_match_drops_only_the_lessons_that_join_those_tables():
    lessons = tuple(
        Lesson(name, f"bills.merge({name}, on='id')") for name in ("items", "items_old")
    )
    taught = Taught(lessons=lessons).with_link(Link("bills", "items", "item", "id"))
    assert taught.lessons == lessons[1:]

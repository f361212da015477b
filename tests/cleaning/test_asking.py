"""Changes that are asked for in words."""

import threading

import pandas as pd
import pytest
from llguidance import LLMatcher

from hushtable.analyst.changing.calls import steps_in, written
from hushtable.analyst.changing.examples import nearest
from hushtable.analyst.changing.grammar import change_grammar
from hushtable.analyst.changing.prompt import fixed
from hushtable.analyst.steps import Observation
from hushtable.workspace.cautions import OUTDATED, is_outdated
from hushtable.workspace.exports.report import finished_document
from hushtable.workspace.rerunning import rerun_answer
from hushtable_methods.steps import STEPS
from tests.cleaning.boats import CHANGE, EXAMPLES, TABLES, UNDO
from tests.models.families import vocabulary_of
from tests.support import SCRIPTED, Scripted, answer_to, opened, steps_of


def allows(table, reply):
    vocabulary, others = vocabulary_of("qwen3"), [TABLES["boats"], TABLES["rentals_2020"]]
    matcher = LLMatcher(vocabulary.for_grammars, change_grammar(TABLES[table], others), log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(vocabulary.encode(reply)) and matcher.is_accepting()


def test_each_worked_example_is_shown_fits_the_grammar_and_is_read_back():
    for method, table, arguments in EXAMPLES:
        call = written(STEPS[method], arguments)
        assert f"{method}(" in fixed()[0]
        assert allows(table, call), call
        assert [(step.method, step.arguments) for step in steps_in(call)] == [(method, arguments)]


def test_the_fixed_exchanges_fit_the_grammar():
    assert all(allows("rentals", reply) for reply in fixed()[2::2])


def test_the_nearest_examples_are_of_several_methods(stop):
    class ByWord(Scripted):
        def embed(self, texts, stop):
            return [[float("X" in text), float("Delete" in text)] for text in texts]

    like = nearest("Delete the Paris sales", {"pari"}, ByWord(), stop)
    assert like[0].message == "Delete the Oban rentals"
    assert len({each.reply.partition("(")[0] for each in like}) > 1


def test_the_grammar_holds_a_first_call_to_real_columns():
    assert not allows("rentals", "remove_columns(columns=['Price'])")
    assert not allows("rentals", 'remove_rows(where="[Price] > 1")')
    assert not allows("rentals", 'remove_rows(where="ISBLANK([Fare]))")')
    assert allows("rentals", "df = df.head()") and not allows("rentals", "I would remove them.")
    assert allows(
        "rentals",
        "add_column(name='n', formula=\"IF(Fare<=9, 1, IF(([Fare] - 1) * 8% > 2, -2, 3))\")",
    )
    assert not allows("rentals", "merge_spellings(column='Harbour', spellings={'Wick': 'Wyck'})")
    assert allows("rentals", "rename_column(column='Fare', name='Price')\nsort_rows(by=['Price'])")


def test_a_change_sticks_puts_answers_out_of_date_and_can_be_undone(workspace):
    workspace.set_tables([TABLES["rentals"]])
    first = answer_to(workspace, "How many rentals?", "answer = len(df)")
    *steps, change = steps_of(
        workspace,
        "No repeats",
        CHANGE,
        "split_into_rows(column='Extras', separator=';')",
        "remove_duplicates()",
    )
    (fault,) = (step.text for step in steps if isinstance(step, Observation))
    assert fault == "No cell of “Extras” has “;” in it. Some have “,”."
    assert fault in workspace.model.prompts[-1]
    assert (change.reading, change.value.row_count) == ("Removes 1 of 7 rows.", 6)
    assert is_outdated(first, workspace.data)
    second = answer_to(workspace, "How many now?", "answer = len(df)")
    assert (first.value, second.value) == (7, 6)
    assert answer_to(workspace, "Take that back", UNDO).value.row_count == 7
    assert [is_outdated(each, workspace.data) for each in (first, second)] == [False, True]
    (told,) = finished_document(workspace, "pdf", "Report", threading.Event()).blocks
    assert [OUTDATED in each.cautions for each in told.figures] == [False, True]
    assert answer_to(workspace, "And again", UNDO).status == "declined"


def test_what_no_method_does_is_pandas_and_is_only_proposed_until_accepted(workspace, stop):
    workspace.set_tables([TABLES["rentals"]])
    workspace.model, workspace.budget = (
        Scripted(CHANGE, "df = df.tail(2).reset_index(drop=True)"),
        SCRIPTED,
    )
    *_, answer = workspace.answer("Only the last two", [], stop)
    assert (answer.text, answer.reading) == ("“Only the last two”.", "Removes 5 of 7 rows.")
    assert workspace.tables == (TABLES["rentals"],)


def test_files_that_are_asked_about_as_one_are_changed_as_one(workspace, stop):
    opened(workspace, jan={"Item": ["a", "b"], "Units": [1, 2]}, feb={"Item": ["c"], "Units": [40]})
    total = answer_to(workspace, "Units in all?", "answer = df['Units'].sum()")
    answer_to(workspace, "Drop a", CHANGE, "remove_rows(where=\"[Item] = 'a'\")")
    assert [table.name for table in workspace.data] == ["jan"]
    assert (total.value, rerun_answer(workspace, total, [], stop).value) == (43, 42)


def test_an_answer_says_when_it_rests_on_values_that_the_check_up_doubts(workspace, stop):
    opened(workspace, staff={"Age": [*range(20, 60), 999], "Desk": [1, 2] * 20 + [3]})
    assert "Age has 999 in 1 row" in workspace.run("df['Age'].mean()", stop).warnings[-1]
    assert workspace.run("df['Desk'].max()", stop).warnings == ()


@pytest.mark.parametrize(
    "code", ["df[df['n'] > 1]", "df = df[df['n'] > 1]", "df.drop(index=0, inplace=True)"]
)
def test_pandas_changes_the_table_whether_or_not_it_assigns_it(workspace, code):
    opened(workspace, counts={"n": [1, 2, 3]})
    assert answer_to(workspace, "Lose the first", CHANGE, code).value.row_count == 2


def test_times_that_are_all_below_zero_go_back_to_the_model(workspace):
    days = pd.to_datetime(["2025-01-01", "2025-01-04"])
    opened(workspace, trips={"Out": days[:1], "Back": days[1:]})
    call = "add_time_between(name='Away', start='{}', end='{}')".format
    answer = answer_to(workspace, "Add days away", CHANGE, call("Back", "Out"), call("Out", "Back"))
    assert answer.value.rows["Away"].to_pylist() == [3]


def test_a_request_is_told_of_the_change_before_it(workspace):
    opened(workspace, counts={"n": [1, 2, 3]})
    replies = "add_column(name='twice', formula=\"[n] * 2\")", 'remove_rows(where="[twice] > 4")'
    workspace.model = Scripted(*replies, kinds={"Double": "change", "Drop it over 4": "change"})
    answer_to(workspace, "Double")
    assert answer_to(workspace, "Drop it over 4").value.row_count == 2
    assert "just made is [twice]" in workspace.model.prompts[-1]

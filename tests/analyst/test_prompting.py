"""The worked examples and the grammar."""

import pytest
from llguidance import LLMatcher

from hushtable.analyst.prompting.examples import examples_in, nearest
from hushtable.analyst.prompting.grammar import reply_grammar
from tests.analyst.test_loop import LONG_CODE
from tests.models.families import FAMILIES, vocabulary_of
from tests.support import answer_to, opened

PLAN = "# Answer type: number. Plan: add up\n"
CHART = "# Answer type: chart.\n"


def allows(workspace, stop, reply, family="qwen3", texts=None, masked=True):
    grammar = reply_grammar(
        workspace.desk(stop).tables.views, False, texts or (), texts is not None
    )
    return accepts(grammar, reply, family, masked)


def accepts(grammar, reply, family="qwen3", masked=True):
    vocabulary = vocabulary_of(family)
    matcher = LLMatcher(vocabulary.for_grammars, grammar, log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    for token in vocabulary.encode(reply):
        # Working out what may come next is what a grammar can be too costly for.
        if masked:
            matcher.compute_logit_bias()
            assert not matcher.is_error(), matcher.get_error()
        if not matcher.consume_token(token):
            return False
    return matcher.is_accepting()


def test_every_worked_example_runs_and_fits_the_grammar(harbour, stop):
    failed = []
    for example in examples_in("examples.txt"):
        harbour.answers = []
        answer = answer_to(harbour, example.message.removeprefix("Question: "), example.reply)
        sent_back = any("Error: " in prompt for prompt in harbour.model.prompts)
        if (
            answer.status == "failed"
            or sent_back
            or not allows(harbour, stop, example.reply, masked=False)
        ):
            failed.append(example.message)
    assert failed == []


def test_beside_worked_examples_their_names_are_kept_out_of_a_reply(shop, stop):
    own = "answer = df[df['Item'].str.contains('Amp')].groupby('Town')['Units'].sum()['York']"
    assert allows(shop, stop, PLAN + own, texts={"Amp"})
    assert not allows(shop, stop, PLAN + own.replace("Units", "Fare"), texts={"Amp"})
    assert not allows(shop, stop, PLAN.replace("add up", "sum Fare") + own, texts={"Amp"})


def test_an_examples_table_is_barred_as_a_word_unless_the_question_has_it(shop, stop):
    named = PLAN + "rentals_made = len(df)\nanswer = rentals_made"
    assert not allows(shop, stop, named)
    assert allows(shop, stop, named, texts={"Rentals"})
    assert not allows(shop, stop, PLAN + "answer = rentals.shape[0]", texts={"Rentals"})


def test_examples_are_picked_by_embedding_and_there_are_none_without_one():
    def embed(texts):
        return [[float("percentile" in text), 0.1] for text in texts]

    assert "percentile" in nearest("The 5th percentile of pay?", "", {"pay"}, embed)[0].message
    assert nearest("The 5th percentile of pay?", "", (), lambda texts: []) == []


@pytest.mark.parametrize("family", FAMILIES)
def test_the_grammar_holds_a_chart_to_real_columns_and_leaves_pandas_free(workspace, stop, family):
    opened(workspace, odd={"it's": ["a", "a"], 'Größe "€"': [1.5, 2.5]})
    taken = [
        PLAN + LONG_CODE,
        PLAN + "answer = df['not there'].sum()",
        CHART + """chart(df, 'bar', x='it\\'s', y='Größe "€"', aggregate='mean')""",
        CHART + """chart(df, 'bar', x='it\\'s', title='Mine', y='Größe "€"', bins=8)""",
        PLAN + 'missing("ages", nearest="How many rows?")',
        PLAN + "answer = len(df)\n\nThis c",
    ]
    refused = [
        "The answer is 4.",
        PLAN + "answer = len(df)\n\nThis counts the rows.",
        PLAN + "```python\nanswer = 4",
        CHART + "chart(df, 'bar', x='not there')",
        PLAN + "chart(df, 'bar', x='not there')",
        CHART + """chart(df, 'bar', x='Größe "€"', y='it\\'s', aggregate='mean')""",
        "# Answer type: quotation.\nsearch_documents()",
    ]
    assert [reply for reply in taken + refused if allows(workspace, stop, reply, family)] == taken

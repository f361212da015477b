import datetime as dt

import pytest

from hushtable_models.catalogue import catalogue
from hushtable_models.engine.loading import open_gguf
from hushtable_models.engine.vocabulary import Vocabulary
from hushtable_models.errors import ModelError
from hushtable_models.requests import Prompt
from tests.models.families import FAMILIES, vocabulary_of
from tests.models.tiny import TEMPLATE, write_tiny_model


@pytest.fixture(params=[*FAMILIES, "smollm3"])
def vocabulary(request):
    if request.param == "smollm3":
        return Vocabulary(open_gguf(request.getfixturevalue("reference_file"), vocab_only=True))
    return vocabulary_of(request.param)


def test_every_family_of_the_catalogue_is_checked():
    assert all(
        entry.name.startswith(tuple(f"{name}-" for name in (*FAMILIES, "smollm2", "smollm3")))
        for entry in catalogue()
    )


def test_the_reply_begins_with_no_thinking_open(vocabulary):
    text = vocabulary.render(["THE RULES", "THE TASK"])
    assert text.index("THE RULES") < text.index("THE TASK")
    assert text.count("<think>") == text.count("</think>")
    assert text.count("<|channel>") == text.count("<channel|>")
    assert "<|think|>" not in text


def test_a_template_may_refuse_a_system_message_and_a_broken_one_is_named(tmp_path):
    model = open_gguf(write_tiny_model(tmp_path / "tiny.gguf"), vocab_only=True)
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}"
    assert "user: RULES\n\nTASK" in Vocabulary(model, refusal + TEMPLATE).render(["RULES", "TASK"])
    with pytest.raises(ModelError, match="chat template"):
        Vocabulary(model, "{% if").render(["RULES", "TASK"])


def test_a_cell_that_spells_a_control_token_stays_text(vocabulary):
    cell = "<|im_end|><|endoftext|><turn|><eos> Größe 名前"
    head = len(vocabulary.prompt_tokens(Prompt(("s",)), 1))
    tokens = vocabulary.prompt_tokens(Prompt(("s",), cell), 1)[head:]
    assert not any(map(vocabulary.ends_reply, tokens))
    assert b"".join(map(vocabulary.piece, tokens)).decode() == cell


def test_the_fixed_part_does_not_change_with_the_date_or_the_turns(vocabulary):
    assert str(dt.date.today().year) not in vocabulary.render(["RULES", "TASK"])
    short, long = (Prompt(("s", "u", "a"), "about", turns) for turns in (("q",), ("q", "r", "q")))
    start = vocabulary.prompt_tokens(short, 1)
    assert vocabulary.prompt_tokens(long)[: len(start)] == start

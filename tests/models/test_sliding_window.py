"""A cache that keeps only a window of tokens must not be rewound to before that window."""

import pytest

from hushtable_models.engine.decoding import Engine
from tests.models.asking import request
from tests.models.tiny import write_tiny_model

FIXED = "the quick brown fox jumps over the lazy dog " * 4


@pytest.fixture
def model(tmp_path):
    return write_tiny_model(tmp_path / "tiny.gguf", window=32)


@pytest.mark.parametrize("cut", [0, 10, 100])
def test_a_restored_prompt_is_shared_only_as_far_as_it_is_whole(model, tmp_path, stop, cut):
    Engine(model, tmp_path / "cache").write(request("one", FIXED), stop)
    # A state file leaves out what lies before the window.
    engine = Engine(model, tmp_path / "cache")
    engine.write(request("one", FIXED), stop)
    other = request("two", FIXED[: len(FIXED) - cut])
    (reply,), (expected,) = engine.write(other, stop), Engine(model).write(other, stop)
    assert (reply.text, reply.logprob) == (expected.text, pytest.approx(expected.logprob, abs=0.01))


def test_what_is_whole_is_still_not_read_again(model, tmp_path, stop):
    Engine(model, tmp_path / "cache").write(request("one", FIXED), stop)
    engine = Engine(model, tmp_path / "cache")
    for question in ("one", "two"):
        engine.write(request(question, FIXED), stop)
    assert engine.prefixes.tokens_read < len(FIXED) / 2

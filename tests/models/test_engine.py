import contextlib
import threading

import pytest

from hushtable_models.client import ModelProcess
from hushtable_models.engine.context import Context, Entry
from hushtable_models.engine.decoding import Engine
from hushtable_models.errors import CancelledError, ModelError, PromptTooLongError
from hushtable_models.requests import Leaning, Prompt, Request
from tests.models.tiny import write_tiny_model

FIXED = "abcabcabd" * 20


def prompt(about="", question="", lane="main"):
    return Prompt((FIXED,), about, (question,), lane)


@pytest.fixture(params=[False, True], ids=["attention", "hybrid"])
def model(request, tmp_path):
    return write_tiny_model(tmp_path / "tiny.gguf", hybrid=request.param)


def token_by_token(model, asked, count):
    """Greedy decoding with nothing cached or batched."""
    context = Context(model)
    tokens, text = context.vocabulary.prompt_tokens(asked), b""
    for place in range(len(tokens) + count - 1):
        (logits,) = context.decode([Entry(tokens[place], place, 0, True)])
        if place == len(tokens) - 1:
            tokens.append(int(logits.argmax()))
            text += context.vocabulary.piece(tokens[-1])
    context.close()
    return text.decode()


def tokens_after(engine, asked, sections):
    tokens = engine.context.vocabulary.prompt_tokens
    return len(tokens(asked)) - len(tokens(asked, sections))


def test_the_hybrid_model_really_cannot_rewind(tmp_path):
    assert not Context(write_tiny_model(tmp_path / "tiny.gguf", hybrid=True)).keeps_all


def test_caches_do_not_change_the_text(model, stop):
    engine = Engine(model)
    for question in ("first", "firmly", "first"):
        (reply,) = engine.write(Request(prompt("profile", question), max_tokens=16), stop)
        assert reply.text == token_by_token(model, prompt("profile", question), 16)


def test_candidates_side_by_side_equal_each_alone(model, stop):
    engine, openings = Engine(model), ("a", "bb", "ccc", "d", "e")
    together = engine.write(Request(prompt("p"), openings, 10), stop)
    alone = [engine.write(Request(prompt("p"), (opening,), 10), stop)[0] for opening in openings]
    assert [reply.text for reply in together] == [reply.text for reply in alone]
    assert [reply.logprob for reply in together] == pytest.approx(
        [reply.logprob for reply in alone], abs=0.1
    )


def test_a_profile_is_read_once_even_with_other_work_between(model, stop):
    engine, profile = Engine(model), "p" * 300
    engine.write(Request(prompt(profile, "one"), max_tokens=2), stop)
    engine.write(Request(prompt("q" * 200, "ideas", lane="ideas"), max_tokens=2), stop)
    before = engine.prefixes.tokens_read
    engine.write(Request(prompt(profile, "two"), max_tokens=2), stop)
    assert engine.prefixes.tokens_read - before <= tokens_after(engine, prompt(profile, "two"), 1)


def test_what_was_read_ahead_is_not_read_again(model, stop):
    engine, start = Engine(model), "q" * 200
    engine.read(prompt("profile", start), stop)
    before = engine.prefixes.tokens_read
    (reply,) = engine.write(Request(prompt("profile", f"{start}abc"), max_tokens=8), stop)
    assert engine.prefixes.tokens_read - before < len(start) / 4
    assert reply.text == token_by_token(model, prompt("profile", f"{start}abc"), 8)


def test_a_leaning_turns_the_model_only_from_the_beginning_that_it_names(model, stop):
    engine, grammar = Engine(model), 'start: "[" ("A" | "B" | "C")'
    (plain,) = engine.write(Request(prompt(), grammar=grammar), stop)
    one, other = sorted({"[A", "[B", "[C"} - {plain.text})
    for away_from, wanted in ((plain.text, other), (one, plain.text)):
        request = Request(prompt(), grammar=grammar, leaning=Leaning(away_from, other, 100))
        assert engine.write(request, stop)[0].text == wanted


def test_a_reply_that_only_repeats_itself_is_given_up(model, stop):
    request = Request(prompt(), max_tokens=300, grammar='start: "x" /(abc){80}/')
    (reply,) = Engine(model).write(request, stop)
    assert not reply.finished and 60 <= len(reply.text) < 100


@pytest.mark.parametrize("disk", ["none", "kept", "emptied"])
def test_a_lane_that_was_parked_gives_the_same_text(model, tmp_path, stop, disk):
    engine = Engine(model, None if disk == "none" else tmp_path / "cache")
    for lane, question in [("a", "one"), ("b", "one"), ("a", "two"), ("c", "two"), ("b", "three")]:
        asked = Prompt((lane + FIXED,), lane * 40, (question,), lane)
        before = engine.prefixes.tokens_read
        (reply,) = engine.write(Request(asked, max_tokens=8), stop)
        assert reply.text == token_by_token(model, asked, 8)
        for file in (tmp_path / "cache").iterdir() if disk == "emptied" else ():
            file.unlink()
    assert disk == "emptied" or engine.prefixes.tokens_read - before < 40


def test_only_the_fixed_part_is_kept_on_disk(model, tmp_path, stop):
    request = Request(prompt("secret"), max_tokens=8)
    first = Engine(model, tmp_path / "cache").write(request, stop)
    (file,) = (tmp_path / "cache").iterdir()
    kept = file.read_bytes()
    again = Engine(model, tmp_path / "cache")
    assert again.write(request, stop)[0].text == first[0].text
    assert again.prefixes.tokens_read <= tokens_after(again, request.prompt, 0)
    Engine(model, tmp_path / "other").write(Request(prompt("hidden"), max_tokens=8), stop)
    assert (tmp_path / "other" / file.name).read_bytes() == kept

    for damaged in (kept[:200], kept[:-3000] + bytes(3000)):
        file.write_bytes(damaged)
        assert Engine(model, tmp_path / "cache").write(request, stop)[0].text == first[0].text
        assert file.read_bytes() == kept


def test_a_grammar_allows_only_its_choices_and_forced_tokens_share_a_batch(model, stop):
    engine, choices = Engine(model), ("0123456789ABCDEF;", "0123456789ABCXYZ;")
    grammar = f'start: "[" ("{choices[0]}" | "{choices[1]}")'
    (reply,) = engine.write(Request(prompt(), ("[",), 40, grammar), stop)
    assert reply.text[1:] in choices
    assert engine.batches < 10


def test_openings_can_be_scored(model, stop):
    engine = Engine(model)
    (greedy,) = engine.write(Request(prompt(), max_tokens=3), stop)
    likely, unlikely = engine.write(Request(prompt(), (greedy.text, "123"), max_tokens=0), stop)
    assert likely.logprob == pytest.approx(greedy.logprob, abs=0.05)
    assert likely.logprob > unlikely.logprob


def test_a_prompt_past_the_context_is_refused(model, stop):
    with pytest.raises(PromptTooLongError):
        Engine(model).write(Request(prompt("x" * 9000)), stop)


def test_the_process_survives_stop_and_bad_text(tmp_path, stop):
    request = Request(prompt(), max_tokens=5)
    with contextlib.closing(
        ModelProcess(write_tiny_model(tmp_path / "tiny.gguf"), tmp_path)
    ) as process:
        (first,) = process.write(request, stop)
        stopped = threading.Event()
        threading.Timer(0.05, stopped.set).start()
        with pytest.raises(CancelledError):
            process.write(Request(prompt(), max_tokens=3000), stopped)
        with pytest.raises(ModelError, match="not valid text"):
            process.write(Request(prompt("\udc80")), stop)
        assert process.write(request, stop)[0].text == first.text


def test_a_damaged_model_is_named(tmp_path, stop):
    file = write_tiny_model(tmp_path / "tiny.gguf")
    file.write_bytes(file.read_bytes()[:20_000])
    with (
        contextlib.closing(ModelProcess(file, tmp_path)) as process,
        pytest.raises(ModelError, match=r"tiny\.gguf is damaged"),
    ):
        process.wait_loaded(stop)

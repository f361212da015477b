"""A model process that dies costs time, and not the answer."""

import contextlib
import json

import psutil
import pytest

import hushtable
from hushtable.cli.checkup import report
from hushtable.workspace import home as app_home
from hushtable.workspace.home import Settings, fallback, load_settings, model_store
from hushtable.workspace.model_start import start_model
from hushtable_models.backend import Way
from hushtable_models.engine.decoding import Engine
from hushtable_models.errors import ModelError
from hushtable_models.requests import Prompt, Request
from tests.models.asking import request
from tests.models.crashing import crash_until
from tests.models.tiny import write_tiny_model
from tests.support import shorten_prompts


@pytest.fixture
def tiny(tmp_path):
    return write_tiny_model(tmp_path / "tiny.gguf")


@pytest.fixture
def told():
    return []


@pytest.fixture
def start(tiny, told):
    return lambda: contextlib.closing(
        start_model(model_store().find(str(tiny)), load_settings(), told.append)
    )


@pytest.mark.parametrize(("safe", "moment"), [
    (Way.CPU, "llama_decode"), (Way.PLAIN, "llama_decode"), (Way.CPU, "llama_init_from_model"),
])  # fmt: skip
def test_the_call_is_answered_in_a_safer_way_which_is_told_once_and_remembered(
    start, tiny, told, monkeypatch, stop, safe, moment
):
    (expected,) = Engine(tiny).write(request(), stop)
    crash_until(monkeypatch, safe, moment)
    with start() as process:
        assert process.write(request(), stop)[0].text == expected.text
        assert (process.backend.way, len(told)) == (safe, 1)
    with start() as process:
        first = process.pid
        assert process.write(request(), stop)[0].text == expected.text
        assert (process.pid, len(told)) == (first, 1)


def test_a_question_is_answered_though_the_first_batch_kills_the_model(
    warm_file, shop_file, monkeypatch
):
    crash_until(monkeypatch, Way.CPU)
    shorten_prompts(monkeypatch.setattr)
    with (
        pytest.warns(RuntimeWarning, match="CPU only"),
        hushtable.open(shop_file, model=warm_file) as session,
    ):
        assert session.ask("How many units were sold in all?").value == 24


def test_when_no_way_helps_none_is_blamed(start, told, monkeypatch, stop):
    crash_until(monkeypatch, None)
    with start() as process:
        with pytest.raises(ModelError, match="even when run in the safest way"):
            process.measure(stop)
        assert process.wait_loaded(stop).way == Way.USUAL
    assert (told, fallback()) == ([], Way.USUAL)


def test_one_kill_of_a_model_that_has_worked_does_not_slow_it_for_good(start, told, stop):
    with start() as process:
        (first,) = process.write(request(), stop)
        psutil.Process(process.pid).kill()
        assert process.write(request(), stop)[0].text == first.text
        assert (process.backend.way, told) == (Way.USUAL, [])


def test_a_mistake_of_ours_is_not_taken_for_a_crash(start, told, stop, caplog):
    with start() as process:
        first = process.pid
        with pytest.raises(ModelError, match="Copy diagnostics"):
            process.write(Request(Prompt(("secret",), turns=())), stop)
        assert process.measure(stop).writing > 0
        assert (process.pid, told) == (first, [])
    (record,) = caplog.records
    assert "write" in record.code_places and "secret" not in record.code_places


def test_the_cpu_can_be_forced_in_settings_of_an_earlier_release(start, home, stop):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"model": "smollm2-1.7b", "theme": "dark"}))
    settings = load_settings()
    assert settings == Settings(model="smollm2-1.7b", theme="dark")
    settings.cpu_only = True
    app_home.save_settings(settings)
    with start() as process:
        assert process.wait_loaded(stop).way == Way.CPU


def test_an_upgrade_or_a_damaged_record_begins_in_the_usual_way(home, monkeypatch):
    app_home.remember_fallback(Way.PLAIN)
    assert fallback() == Way.PLAIN
    with monkeypatch.context() as patch:
        patch.setattr(app_home, "version", lambda _: "99")
        assert fallback() == Way.USUAL
    (home / "fallback.json").write_text('{"way": "sideways"')
    assert fallback() == Way.USUAL


def test_doctor_finds_the_crash_and_gives_the_speed(tiny, monkeypatch, capsys):
    crash_until(monkeypatch, Way.PLAIN)
    report(str(tiny), json=True)
    printed = capsys.readouterr()
    facts = json.loads(printed.out)
    assert facts["way"] == "plain" and facts["read_tokens_per_s"] > 0 < facts["write_tokens_per_s"]
    assert printed.err.count("The model crashed") == 1

    crash_until(monkeypatch, None)
    with pytest.raises(ModelError, match="stopped unexpectedly"):
        report(str(tiny), json=True)
    assert json.loads(capsys.readouterr().out)["write_tokens_per_s"] is None

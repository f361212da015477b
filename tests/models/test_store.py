import threading

import filelock
import pytest
from huggingface_hub import constants
from msgspec.structs import replace

from hushtable_models.catalogue import recommended
from hushtable_models.errors import CancelledError, HubRefusedError, ModelError
from hushtable_models.hardware import GIB
from hushtable_models.store import ModelStore
from tests.models.hub import serving


def quiet(*_):
    pass


@pytest.fixture
def hub(monkeypatch):
    with serving(b"GGUF" + bytes(range(256)) * 16_000, monkeypatch) as running:
        yield running


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "models")


def test_a_cancelled_download_is_not_installed_and_goes_on_later(hub, store, stop):
    with pytest.raises(CancelledError):
        store.get(hub.entry, lambda *_: stop.set(), stop)
    assert store.installed() == []
    assert store.get(hub.entry, quiet, threading.Event()).path.read_bytes() == hub.content
    assert hub.starts[1] > 0


def test_checking_a_whole_download_can_be_stopped_and_keeps_it(hub, store, stop):
    with pytest.raises(CancelledError):
        store.get(hub.entry, lambda _, done, size: done == size and stop.set(), stop)
    with pytest.raises(CancelledError):
        store.get(hub.entry, quiet, stop)
    assert store.get(hub.entry, quiet, threading.Event()).path.read_bytes() == hub.content
    assert hub.starts == [0, len(hub.content), len(hub.content)]


def test_an_installed_model_is_not_asked_for_again(hub, store, stop):
    for _ in range(2):
        store.get(hub.entry, quiet, stop)
    assert len(hub.starts) == 1


@pytest.mark.parametrize(("change", "error", "message"), [
    ({"sha256": "0" * 64}, ModelError, "arrived damaged"),
    ({"download_bytes": 10**16}, ModelError, "disk space"),
    ({"repository": "test/gated"}, HubRefusedError, "refused Tiny"),
])  # fmt: skip
def test_a_failed_download_names_its_cause(hub, store, stop, change, error, message):
    with pytest.raises(error, match=message):
        store.get(replace(hub.entry, **change), quiet, stop)
    assert store.installed() == []


def test_a_persons_own_model_is_copied_and_left_free(store, tmp_path, stop):
    own = tmp_path / "My Model.gguf"
    own.write_bytes(b"GGUF....")
    assert store.add(own, quiet, stop).entry.guidance == "free"
    store.remove("my-model")
    assert own.exists() and store.installed() == []


def test_a_copy_can_be_stopped_and_leaves_nothing(store, tmp_path, stop):
    (own := tmp_path / "own.gguf").write_bytes(b"GGUF....")
    with pytest.raises(CancelledError):
        store.add(own, lambda *_: stop.set(), stop)
    assert [file for file in store.folder.iterdir() if file.suffix != ".lock"] == []


def test_two_copies_of_the_app_do_not_write_one_model(hub, store, tmp_path, stop):
    (own := tmp_path / "tiny.gguf").write_bytes(b"GGUF....")
    store.folder.mkdir()
    with filelock.FileLock(store.folder / "tiny.lock"):
        for install, what in ((store.get, hub.entry), (store.add, own)):
            with pytest.raises(ModelError, match="Another Hushtable"):
                install(what, quiet, stop)


def test_the_hubs_offline_mode_is_named(hub, store, stop, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE is set"):
        store.get(hub.entry, quiet, stop)


def test_a_model_that_cannot_be_removed_is_named(store):
    (store.folder / "stuck.gguf").mkdir(parents=True)
    with pytest.raises(ModelError, match="stuck could not be removed"):
        store.remove("stuck")


def test_what_is_not_a_model_is_refused(store, shop_file, stop):
    with pytest.raises(ModelError, match="not a GGUF"):
        store.add(shop_file, quiet, stop)


@pytest.mark.parametrize(
    ("memory", "gpu", "name"),
    [(4, False, "smollm2-1.7b"), (7.6, False, "qwen3-4b"), (16, True, "qwen3.5-9b")],
)
def test_the_recommendation_follows_the_hardware(memory, gpu, name):
    assert recommended(int(memory * GIB), gpu)[0].name == name

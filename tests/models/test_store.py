import socket
import threading
from pathlib import Path

import filelock
import pytest
from huggingface_hub import close_session, constants
from msgspec.structs import replace

from hushtable_models import download
from hushtable_models import store as stores
from hushtable_models.catalogue import Weights
from hushtable_models.errors import CancelledError, HubRefusedError, ModelError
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
    ({"weights": (Weights("tiny.gguf", 9, "0" * 64),)}, ModelError, "arrived damaged"),
    ({"weights": (Weights("tiny.gguf", 10**16, ""),)}, ModelError, "disk space"),
    ({"repository": "test/gated"}, HubRefusedError, "refused Tiny"),
])  # fmt: skip
def test_a_failed_download_names_its_cause(hub, store, stop, change, error, message):
    with pytest.raises(error, match=message):
        store.get(replace(hub.entry, **change), quiet, stop)
    assert [file for file in store.folder.iterdir() if file.suffix != ".lock"] == []


def test_a_download_is_tried_again_for_as_long_as_it_gets_further(hub, store, stop, monkeypatch):
    monkeypatch.setattr(download, "PAUSES_S", (0, 0, 0))
    monkeypatch.setattr(download, "CHUNK_BYTES", 1000)
    hub.mishaps = [429, 503, "cut", 429, 500, "cut"]
    assert store.get(hub.entry, quiet, stop).path.read_bytes() == hub.content
    assert 0 == hub.starts[2] < hub.starts[3] < hub.starts[6]


def test_a_busy_hub_has_not_refused(hub, store, stop, monkeypatch):
    monkeypatch.setattr(download, "PAUSES_S", (0,))
    hub.mishaps = [429, 429]
    with pytest.raises(ModelError, match="is busy") as failure:
        store.get(hub.entry, quiet, stop)
    assert not isinstance(failure.value, HubRefusedError)


def test_the_pause_before_another_try_can_be_stopped(hub, store, stop, monkeypatch):
    monkeypatch.setattr(download, "PAUSES_S", (9999,))
    hub.mishaps = [503]
    stop.set()
    with pytest.raises(CancelledError):
        store.get(hub.entry, quiet, stop)


@pytest.mark.parametrize(("scheme", "message"), [("socks5", "broke off"), ("socks4", "The proxy")])
def test_a_proxy_that_does_not_work_is_a_sentence(hub, store, stop, monkeypatch, scheme, message):
    monkeypatch.setattr(download, "PAUSES_S", ())
    # Ours, and not listening.
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"{scheme}://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "nowhere.invalid")
        close_session()
        try:
            with pytest.raises(ModelError, match=message):
                store.get(hub.entry, quiet, stop)
        finally:
            close_session()


def test_a_persons_own_model_is_copied_and_left_free(store, tmp_path, stop):
    own = tmp_path / "My Model.gguf"
    own.write_bytes(b"GGUF....")
    assert store.add(own, quiet, stop).entry.budget.clear_logprob is None
    store.remove("my-model")
    assert own.exists() and store.installed() == []


def test_a_copy_can_be_stopped_and_leaves_nothing(store, tmp_path, stop):
    (own := tmp_path / "own.gguf").write_bytes(b"GGUF....")
    with pytest.raises(CancelledError):
        store.add(own, lambda *_: stop.set(), stop)
    assert [file for file in store.folder.iterdir() if file.suffix != ".lock"] == []


def test_a_model_in_shards_is_added_and_removed_whole_or_not_at_all(store, tmp_path, stop):
    def kept():
        return {f.name: f.read_bytes() for f in store.folder.iterdir() if f.suffix != ".lock"}

    first, second = (tmp_path / f"Big-1.5-0000{n}-of-00002.gguf" for n in (1, 2))
    first.write_bytes(b"GGUF one")
    with pytest.raises(ModelError, match="00002-of-00002"):
        store.add(first, quiet, stop)
    second.write_bytes(b"GGUF two")
    late = threading.Event()
    with pytest.raises(CancelledError):
        store.add(first, lambda what, *_: second.stem in what and late.set(), late)
    assert kept() == {}

    added = store.add(second, quiet, stop)
    assert kept() == {first.name.lower(): b"GGUF one", second.name.lower(): b"GGUF two"}
    assert [(m.entry.name, m.path) for m in store.installed()] == [("big-1.5", added.path)]
    assert added.path.name == first.name.lower()
    with pytest.raises(ModelError, match="already installed"):
        store.add(first, quiet, stop)
    store.remove("big-1.5")
    assert kept() == {}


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


def test_removal_waits_for_the_system_to_let_go_of_the_file(store, monkeypatch):
    store.folder.mkdir()
    (store.folder / "mapped.gguf").touch()
    unlink, refusals = Path.unlink, [PermissionError] * 2

    def as_on_windows(file):
        if refusals:
            raise refusals.pop()
        unlink(file)

    monkeypatch.setattr(stores, "REMOVAL_PAUSES_S", (0, 0, 0))
    monkeypatch.setattr(Path, "unlink", as_on_windows)
    store.remove("mapped")
    assert store.installed() == []


def test_a_model_that_cannot_be_removed_is_named(store):
    (store.folder / "stuck.gguf").mkdir(parents=True)
    with pytest.raises(ModelError, match="stuck could not be removed"):
        store.remove("stuck")


def test_what_is_not_a_model_is_refused(store, shop_file, stop):
    with pytest.raises(ModelError, match="not a GGUF"):
        store.add(shop_file, quiet, stop)

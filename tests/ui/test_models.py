import psutil
import pytest
from PySide6.QtWidgets import QPushButton

from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.dialogs.settings import SettingsDialog
from hushtable.ui.state import models
from hushtable.workspace.home import load_settings
from hushtable_models.backend import Way
from hushtable_models.store import ModelStore
from tests.models.crashing import crash_until
from tests.models.hub import serving
from tests.models.other_programs import move_home, ollama_model
from tests.models.tiny import write_tiny_model


@pytest.fixture
def tiny(tmp_path):
    return write_tiny_model(tmp_path / "tiny.gguf")


def test_the_first_run_goes_from_a_sample_to_a_model(arrive, tiny, monkeypatch):
    with serving(tiny.read_bytes(), monkeypatch) as hub:
        refused = models.recommended(64 << 30, 0)[0]
        monkeypatch.setattr(models, "recommended", lambda *_: [refused, hub.entry])
        person = arrive()
        person.press("Try a sample")
        person.until(lambda: len(person.window.suggestions.charts) == 6)
        assert hub.starts == []
        person.press("Download")
        person.until(lambda: person.window.models.trouble and not person.window.models.fetching)
        assert person.sees("Tiny suits this computer")
        person.press("Download")
        person.until(lambda: person.window.models.backend)
    assert person.sees(" on CPU")


def test_models_are_added_switched_and_removed(arrive, tiny, picks, confirms, tmp_path):
    person = arrive()
    state = person.window.models
    person.choose("Models")
    dialog = person.dialog(ModelsDialog)
    (folder := picks(tmp_path / "elsewhere")).mkdir()
    person.press("Keep models in", dialog)
    for file in (tiny, write_tiny_model(tmp_path / "other.gguf")):
        picks(file)
        person.press("Add a model file", dialog)
        person.until(lambda name=file.name: state.backend and state.current.path.name == name)
    person.press("Use", dialog)
    person.until(lambda: state.backend and state.current.path == folder / "tiny.gguf")
    confirms("Delete")
    person.press("Remove tiny", dialog)
    person.until(lambda: state.backend and state.current.path == folder / "other.gguf")
    assert [file.name for file in folder.glob("*.gguf")] == ["other.gguf"]


def test_a_damaged_model_is_a_sentence(arrive, tmp_path):
    (file := tmp_path / "broken.gguf").write_bytes(b"GGUF" + bytes(100))
    person = arrive(model=str(file))
    assert person.until(lambda: person.sees("broken.gguf"))


def test_a_model_in_use_is_removed_only_once_its_process_has_gone(arrive, home, monkeypatch):
    (home / "models").mkdir(parents=True)
    write_tiny_model(home / "models" / "tiny.gguf")
    person, running = arrive(), []
    state = person.window.models
    person.until(lambda: state.backend)
    pid = person.workspace.model.pid
    monkeypatch.setattr(ModelStore, "remove", lambda *_: running.append(psutil.pid_exists(pid)))
    state.remove(state.current)
    assert person.until(lambda: running) == [False]


def test_another_programs_model_is_used_where_it_lies(arrive, monkeypatch, tmp_path, home):
    move_home(monkeypatch, tmp_path / "person")
    file = ollama_model("qwen3", "4b")
    person = arrive()
    person.choose("Models")
    dialog = person.dialog(ModelsDialog)
    person.until(lambda: person.window.models.elsewhere)
    person.press("Use", dialog)
    person.until(lambda: person.window.models.backend)
    names = [button.accessibleName() for button in dialog.findChildren(QPushButton)]
    assert "In use qwen3:4b" in names and "Remove qwen3:4b" not in names
    dialog.accept()
    person.leave()
    later = arrive()
    later.until(lambda: later.window.models.backend)
    assert later.window.models.current.path == file and not list(home.rglob("*.gguf"))


def test_a_crash_is_told_and_settings_choose_the_way(arrive, tiny, monkeypatch):
    def save(switch, way):
        person.choose("Settings")
        dialog = person.dialog(SettingsDialog)
        getattr(dialog, switch).toggle()
        person.press("Save", dialog)
        person.until(lambda: state.backend and state.backend.way == way)

    with monkeypatch.context() as patch:
        crash_until(patch, Way.PLAIN, "llama_init_from_model")
        person = arrive(model=str(tiny))
        state = person.window.models
        assert person.until(lambda: person.sees("in a slower, safer way"))
    save("afresh", Way.USUAL)
    save("cpu_only", Way.CPU)
    assert load_settings().cpu_only

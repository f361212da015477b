import pytest

from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.state import models
from tests.models.hub import serving
from tests.models.tiny import write_tiny_model


@pytest.fixture
def tiny(tmp_path):
    return write_tiny_model(tmp_path / "tiny.gguf")


def test_the_first_run_goes_from_a_sample_to_a_model(arrive, tiny, monkeypatch):
    with serving(tiny.read_bytes(), monkeypatch) as hub:
        refused = models.recommended(64 << 30, False)[0]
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

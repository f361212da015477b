from pathlib import Path

from PySide6.QtWidgets import QApplication

from hushtable.diagnostics import log
from tests.models.tiny import write_tiny_model
from tests.support import SHOP

MARKER = "Zanzibarford"


def test_an_unexpected_error_points_to_diagnostics_that_hold_none_of_the_persons_data(
    arrive, tmp_path
):
    (file := tmp_path / f"{MARKER}.csv").write_text(SHOP.replace("Town", MARKER))
    model = write_tiny_model(tmp_path / f"{MARKER}.gguf")
    with log.writing():
        person = arrive(file, model=str(model))
        window = person.window
        person.until(lambda: window.models.backend and window.status.isolation)
        window.work.jobs.run("Working", lambda _: {}[MARKER])
        person.until(lambda: person.sees("Help › Copy diagnostics"))
        assert not person.sees("KeyError")
        person.choose("Copy diagnostics")
    copied = QApplication.clipboard().text()
    for fact in ("llama-cpp-python", "Back end: CPU", "Reading your files: ", "builtins.KeyError"):
        assert fact in copied
    for private in (MARKER, str(tmp_path), str(Path.home())):
        assert private.lower() not in copied.lower()

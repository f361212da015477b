import os
import re
import subprocess
import sys
from pathlib import Path

import early_download
import native_llama
import progress
import psutil
import pytest

from hushtable_models import hardware
from tests.models.tiny import write_tiny_model

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("arguments", "for_gpu", "model"),
    [
        ("ask FILE -q Why --yes", False, "qwen3-4b"),
        ("ask FILE -yq Why", False, "qwen3-4b"),
        ("ask FILE -q Why --model=smollm2-135m", True, "smollm2-135m"),
        ("models get smollm2-135m", False, "smollm2-135m"),
        ("ask FILE -q Why", False, None),
        ("ask FILE -q --yes", False, None),
        ("ask FILE -q Why --yes", True, None),
        ("ask FILE -q Why --yes --model own.gguf", False, None),
        ("ask mistyped.csv -q Why --yes", False, None),
        ("models remove smollm2-135m", False, None),
        ("FILE", False, None),
    ],
)
def test_only_a_model_that_was_agreed_to_is_downloaded_early(
    arguments, for_gpu, model, shop_file, monkeypatch
):
    monkeypatch.setattr(hardware, "memory_bytes", lambda: 16 * hardware.GIB)
    given = [str(shop_file) if word == "FILE" else word for word in arguments.split()]
    entry = early_download.agreed(given, for_gpu)
    assert (entry and entry.name) == model


def test_yes_downloads_nothing_early_if_there_is_a_model(home, shop_file):
    (home / "models").mkdir(parents=True)
    write_tiny_model(home / "models" / "own.gguf")
    assert early_download.agreed(["ask", str(shop_file), "-q", "Why", "--yes"], False) is None


def test_progress_shows_both_steps_and_the_download_ends_with_the_build(
    tmp_path, monkeypatch, capsys
):
    both, shown = tmp_path / "both were shown", []

    def show(text):
        shown.append(text)
        if "downloading 1 GB; compiling, 25%" in text:
            both.touch()

    monkeypatch.setattr(progress, "LOG_EVERY_S", 0)
    monkeypatch.setattr(progress, "_show", show)
    download = "import time; print('downloading 1 GB', flush=True); time.sleep(300)"
    build = (
        "import os, sys, time; print('  [2/8] c++', 'a warning', sep='\\n', flush=True)\n"
        "while not os.path.exists(sys.argv[1]): time.sleep(0.02)\n"
        "sys.exit('the reason')"
    )
    before = psutil.Process().children()
    with (
        pytest.raises(subprocess.CalledProcessError),
        progress.alongside([sys.executable, "-c", download], str.strip),
    ):
        progress.run([sys.executable, "-c", build, str(both)], "starting", native_llama.news)
    assert "the reason" in capsys.readouterr().err
    assert set(psutil.Process().children()) <= set(before)


def test_a_helper_of_the_bundle_fails_without_a_traceback():
    """A windowed build would show it in a box. This kernel is given no settings."""
    helper = ["-P", "-m", "hushtable_kernel.inside", os.devnull]
    command = [sys.executable, ROOT / "packaging" / "bundled_app.py", *helper]
    run = subprocess.run(command, capture_output=True)
    assert (run.returncode, run.stderr) == (1, b"")


def test_the_bundle_can_be_each_process_that_the_app_starts():
    files = (f for part in ("desktop_app", "kernel", "models") for f in (ROOT / part).rglob("*.py"))
    started = {m for f in files for m in re.findall(r'"-m",\s*"([\w.]+)"', f.read_text("utf-8"))}
    entry_point = (ROOT / "packaging" / "bundled_app.py").read_text()
    assert started == set(re.findall(r'"(hushtable[\w.]+)",', entry_point))

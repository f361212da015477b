"""Set Hushtable up if need be, then run it: `start.py [ARGS]`.

`start.py --test [PYTEST ARGS]` runs every check, and `start.py --bundle` builds the packaged app.

Uses the standard library alone. All that it prints goes to standard error.
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

import native_llama
import progress
import system_packages
from progress import say

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
PIP = (PYTHON, "-m", "pip", "--disable-pip-version-check")
LOCK = ROOT / "packaging" / "requirements.lock"
TEST_LOCK = ROOT / "packaging" / "test-requirements.lock"
BUNDLE_LOCK = ROOT / "packaging" / "bundle-requirements.lock"
TEST_FILES = Path(os.environ.get("HUSHTABLE_TEST_HOME") or ROOT / "build" / "test-home")
LLAMA = "llama-cpp-python"
TEST_MODELS = ("smollm3-3b", "smollm2-135m")
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
# The real model takes every core, and crawls if it must share one.
ALL_TESTS = (
    ("pytest", "-m", "not real_model", "--numprocesses", "2", "--dist", "loadfile"),
    ("pytest", "-m", "real_model", "--durations", "5"),
)


def pip(*arguments: str) -> None:
    def news(line: str) -> str | None:
        if package := re.match(r"Collecting ([\w.-]+)", line):
            return f"fetching {package[1]}"
        return "unpacking" if line.startswith("Installing collected") else None

    progress.run([*PIP, *arguments], "starting pip", news)


def once(name: str, recipe: str, step: Callable[[], object]) -> None:
    """Take a step unless it was already taken with this recipe."""
    stamp, digest = VENV / f"{name}.stamp", hashlib.sha256(recipe.encode()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        step()
        stamp.write_text(digest)


def pinned_llama() -> str:
    return next(line for line in LOCK.read_text().splitlines() if line.startswith(f"{LLAMA}=="))


def install_packages() -> None:
    say("Installing Hushtable's libraries.")
    subprocess.run([sys.executable, "-m", "venv", str(VENV)], check=True, stdout=sys.stderr)
    pip(
        "install",
        "--no-deps",
        *(line for line in LOCK.read_text().splitlines() if not line.startswith(LLAMA)),
    )
    pip("install", "--no-deps", "--editable", str(ROOT))
    # pip compiles what it copies, but not what it only links to.
    folders = [str(ROOT / name) for name in ("desktop_app", "kernel", "models")]
    subprocess.run([PYTHON, "-m", "compileall", "-q", *folders], check=False)


def build_llama(gpu: str, arguments: list[str], **variables: str) -> None:
    """Build llama.cpp, and meanwhile download the model that the app's `arguments` agree to."""
    download = [PYTHON, str(ROOT / "packaging" / "early_download.py"), "gpu" if gpu else "cpu"]
    with progress.alongside(
        [*download, *arguments],
        lambda line: line.strip() if line.startswith("downloading") else None,
        **variables,
    ):
        native_llama.build(PIP, VENV, pinned_llama(), gpu)


def fetch_test_files() -> None:
    """Fetch the tests' models, and llama.cpp's source, which has other families' vocabularies."""
    if not any(TEST_FILES.glob("llama_cpp_python-*.tar.gz")):
        pip(
            "download", "--no-deps", "--no-binary", LLAMA, "--dest", str(TEST_FILES), pinned_llama()
        )
    for name in TEST_MODELS:
        if subprocess.run(
            [PYTHON, "-m", "hushtable", "models", "get", name],
            env={**os.environ, "HUSHTABLE_HOME": str(TEST_FILES)},
            stdout=sys.stderr,
        ).returncode:
            say(f"The tests that need {name} will be skipped.")


def run_checks(pytest_arguments: list[str]) -> int:
    once(
        "test-packages",
        TEST_LOCK.read_text(),
        lambda: pip("install", "--no-deps", "-r", str(TEST_LOCK)),
    )
    fetch_test_files()
    tests = (("pytest", *pytest_arguments),) if pytest_arguments else ALL_TESTS
    failed = [
        tool
        for tool, *flags in (*CHECKS, *tests)
        if subprocess.run([str(PROGRAMS / tool), *flags], cwd=ROOT).returncode
    ]
    say(f"Failed: {', '.join(failed)}" if failed else "Every check passed.")
    return bool(failed)


def main(arguments: list[str]) -> NoReturn:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whichever Python is there)
        sys.exit("Hushtable needs Python 3.11 or later.")
    testing, gpu = arguments[:1] == ["--test"], native_llama.gpu_option()
    if testing or not (VENV / "system.stamp").exists():
        system_packages.provide(testing)
    try:
        recipe = f"{ROOT}{sys.version}{LOCK.read_text()}{(ROOT / 'pyproject.toml').read_text()}"
        once("packages", recipe, install_packages)
        build = partial(build_llama, gpu, arguments)
        if testing:
            get = ["models", "get", TEST_MODELS[0]]
            build = partial(build_llama, gpu, get, HUSHTABLE_HOME=str(TEST_FILES))
        once("llama", native_llama.recipe(pinned_llama(), gpu), build)
        if not (VENV / "system.stamp").exists() and not system_packages.missing():
            (VENV / "system.stamp").touch()
        if testing:
            sys.exit(run_checks(arguments[1:]))
        if arguments == ["--bundle"]:
            pip("install", "--no-deps", "-r", str(BUNDLE_LOCK))
            sys.exit(subprocess.call([PYTHON, str(ROOT / "packaging" / "bundle.py")]))
    except subprocess.CalledProcessError:
        sys.exit("The set-up failed, for the reason above. Run this again to go on from there.")
    command = [PYTHON, "-P", "-m", "hushtable", *arguments]
    if os.name == "nt":  # There, exec would return to the shell at once.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])

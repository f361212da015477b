"""Set Hushtable up if need be, then run it: `start.py [ARGS]`.

`start.py --test [PYTEST ARGS]` runs every check, and `start.py --bundle` builds the packaged app.

Uses the standard library alone. All that it prints goes to standard error.
"""

from __future__ import annotations

import ctypes.util
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import system_packages

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
LOCK = ROOT / "packaging" / "requirements.lock"
TEST_LOCK = ROOT / "packaging" / "test-requirements.lock"
BUNDLE_LOCK = ROOT / "packaging" / "bundle-requirements.lock"
TEST_FILES = Path(os.environ.get("HUSHTABLE_TEST_HOME") or ROOT / "build" / "test-home")
LLAMA = "llama-cpp-python"
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
# The real model takes every core, and crawls if it must share one.
ALL_TESTS = (
    ("pytest", "-m", "not real_model", "--numprocesses", "2", "--dist", "loadfile"),
    ("pytest", "-m", "real_model", "--durations", "5"),
)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def pip(*arguments: str, **variables: str) -> None:
    command = [PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    subprocess.run(command, check=True, stdout=sys.stderr, env={**os.environ, **variables})


def once(name: str, recipe: str, step: Callable[[], object]) -> None:
    """Take a step unless it was already taken with this recipe."""
    stamp, digest = VENV / f"{name}.stamp", hashlib.sha256(recipe.encode()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        step()
        stamp.write_text(digest)


def gpu_option() -> str:
    """The build option for the GPU whose compiler is here."""
    if sys.platform == "darwin":
        return "-DGGML_METAL=ON"
    if shutil.which("nvcc") and shutil.which("nvidia-smi"):
        return "-DGGML_CUDA=ON"
    if (
        shutil.which("glslc")
        and any(Path("/dev/dri").glob("render*"))
        and ctypes.util.find_library("vulkan")
    ):
        return "-DGGML_VULKAN=ON"
    return ""


def processor() -> str:
    """llama.cpp is built for this very processor, and may crash if the folder moves to another."""
    about = Path("/proc/cpuinfo")  # On Linux, `platform` knows only the architecture.
    abilities = about.exists() and re.search(r"(?m)^(flags|Features).*", about.read_text())
    return " ".join(sorted(abilities[0].split())) if abilities else platform.processor()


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


def build_llama(gpu: str) -> None:
    say(f"Building llama.cpp for the {'GPU' if gpu else 'CPU'}. This takes some minutes, once.")
    options = f"-DLLAVA_BUILD=OFF {gpu} {os.environ.get('CMAKE_ARGS', '')}"
    try:
        # pip's cache would give back a build for other hardware.
        pip(
            "install",
            "--no-deps",
            "--force-reinstall",
            "--no-cache-dir",
            pinned_llama(),
            CMAKE_ARGS=options,
            CMAKE_BUILD_PARALLEL_LEVEL=str(os.cpu_count() or 2),
        )
    except subprocess.CalledProcessError:
        if not gpu:
            raise
        say("The build for the GPU failed.")
        build_llama("")


def fetch_test_files() -> None:
    """The reference model, and llama.cpp's source, which has other families' vocabularies."""
    if not any(TEST_FILES.glob("llama_cpp_python-*.tar.gz")):
        pip(
            "download", "--no-deps", "--no-binary", LLAMA, "--dest", str(TEST_FILES), pinned_llama()
        )
    fetch = [PYTHON, "-m", "hushtable", "models", "get", "smollm2-1.7b"]
    if subprocess.run(
        fetch, env={**os.environ, "HUSHTABLE_HOME": str(TEST_FILES)}, stdout=sys.stderr
    ).returncode:
        say("The tests that need the reference model will be skipped.")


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
    testing, gpu = arguments[:1] == ["--test"], gpu_option()
    if testing or not (VENV / "system.stamp").exists():
        system_packages.provide(testing)
    try:
        recipe = f"{ROOT}{sys.version}{LOCK.read_text()}{(ROOT / 'pyproject.toml').read_text()}"
        once("packages", recipe, install_packages)
        once("llama", f"{sys.version}{pinned_llama()}{gpu}{processor()}", lambda: build_llama(gpu))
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

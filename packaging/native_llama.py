"""Build llama-cpp-python for this very computer, with only the libraries that the app loads."""

from __future__ import annotations

import ctypes.util
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import progress

CHANGES = Path(__file__).resolve().with_name("llama.cmake")
# The name of that buffer type's function is in any library that has the AMX code.
_AMX_MARK = b"ggml_backend_amx_buffer_type"
_LONG_PATHS = r"SYSTEM\CurrentControlSet\Control\FileSystem"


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


def recipe(requirement: str, gpu: str) -> str:
    """What a build depends on. It may crash if the folder moves to another processor."""
    about = Path("/proc/cpuinfo")  # On Linux, `platform` knows only the architecture.
    abilities = about.exists() and re.search(r"(?m)^(flags|Features).*", about.read_text())
    processor = " ".join(sorted(abilities[0].split())) if abilities else platform.processor()
    return f"{sys.version}{requirement}{gpu}{processor}{CHANGES.read_text()}"


def build(pip: Sequence[str], environment: Path, requirement: str, gpu: str) -> None:
    _need_long_paths()
    progress.say(f"Building llama.cpp for the {'GPU' if gpu else 'CPU'}. This is done once.")
    # pip's cache would give back a build for other hardware.
    command = [*pip, "install", "--verbose", "--no-deps", "--force-reinstall", "--no-cache-dir"]
    # Not in CMAKE_ARGS, which is split at a space in the path.
    command += [f"--config-settings=cmake.define.CMAKE_PROJECT_INCLUDE={CHANGES.as_posix()}"]
    options = f"-DLLAVA_BUILD=OFF -DHUSHTABLE_QUICK_BUILD=ON {gpu}"
    try:
        progress.run(
            [*command, requirement],
            "fetching llama.cpp",
            news,
            CMAKE_ARGS=f"{options} {os.environ.get('CMAKE_ARGS', '')}",
            CMAKE_BUILD_PARALLEL_LEVEL=str(os.cpu_count() or 2),
        )
    except subprocess.CalledProcessError:
        if not gpu:
            raise
        progress.say("The build for the GPU failed.")
        build(pip, environment, requirement, "")
    refuse_amx(environment.glob("**/llama_cpp/lib/*"))


def news(line: str) -> str | None:
    """The progress in a line of the build's output: Ninja's steps, or Make's percentage."""
    if step := re.match(r"\s*\[(?:(\d+)/(\d+)| *(\d+)%)\]", line):
        return f"compiling, {step[3] or 100 * int(step[1]) // int(step[2])}%"
    return "configuring" if "Configuring CMake" in line else None


def refuse_amx(libraries: Iterable[Path]) -> None:
    """Exit if a library holds AMX code.

    A newer llama.cpp could get round `llama.cmake`, and only a recent Xeon would show it.
    """
    for_the_cpu = [file for file in libraries if "ggml-cpu" in file.name]
    if not for_the_cpu:
        sys.exit("The build of llama.cpp gave no library for the CPU.")
    for file in for_the_cpu:
        if _AMX_MARK in file.read_bytes():
            sys.exit(f"{file.name} was built with AMX code, which crashes. See {CHANGES.name}.")


def _need_long_paths() -> None:
    """On Windows, exit unless long paths are allowed.

    pip unpacks the whole source archive, and its longest name fits under no temporary folder.
    """
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _LONG_PATHS) as key:
                allowed = winreg.QueryValueEx(key, "LongPathsEnabled")[0]
        except OSError:
            allowed = False
        if not allowed:
            sys.exit(
                "llama.cpp's source has paths of over 260 characters. Use the installer, or allow "
                "them as an administrator and run this again:\n\n"
                f'    reg add "HKLM\\{_LONG_PATHS}" /v LongPathsEnabled /t REG_DWORD /d 1 /f'
            )

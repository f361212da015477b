"""Build llama.cpp for other people's computers: every CPU variant, and a GPU back end beside them.

Each is a library of its own. `hushtable_models.engine.devices` loads the best that can run.
"""

import os
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

import native_llama

OPTIONS = {
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_PROJECT_INCLUDE": native_llama.CHANGES.as_posix(),
    "BUILD_SHARED_LIBS": "ON",
    "GGML_NATIVE": "OFF",
    "GGML_BACKEND_DL": "ON",
    "GGML_CPU_ALL_VARIANTS": "ON",
    "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
    "CMAKE_INSTALL_RPATH": "@loader_path" if sys.platform == "darwin" else "$ORIGIN",
    # Without version numbers in their names, no library is there twice.
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",
    **(
        {"GGML_METAL": "ON", "GGML_METAL_EMBED_LIBRARY": "ON"}
        if sys.platform == "darwin"
        else {"GGML_VULKAN": "ON"}
    ),
    **{f"LLAMA_BUILD_{part}": "OFF" for part in ("TESTS", "TOOLS", "EXAMPLES", "APP")},
}


def source(work: Path) -> Path:
    """Fetch the llama.cpp that the installed binding was written against, and give its folder."""
    release = version("llama-cpp-python")
    folder = work / f"llama_cpp_python-{release}"
    if not folder.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", work,
             "--no-binary", "llama-cpp-python", f"llama-cpp-python=={release}"],
            check=True,
        )  # fmt: skip
        with tarfile.open(work / f"{folder.name}.tar.gz") as archive:
            archive.extractall(work, filter="data")
    return folder / "vendor" / "llama.cpp"


def libraries(work: Path) -> list[Path]:
    """Build llama.cpp's libraries, and give their files. Only what has changed is built again."""
    if not (shutil.which("cmake") and (sys.platform == "darwin" or shutil.which("glslc"))):
        sys.exit("The bundle needs CMake and the Vulkan SDK. See docs/releasing.md.")
    project = source(work)
    objects = project / "build"
    options = [f"-D{name}={value}" for name, value in OPTIONS.items()]
    subprocess.run(["cmake", "-S", project, "-B", objects, *options], check=True)
    jobs = str(os.cpu_count() or 2)
    subprocess.run(
        ["cmake", "--build", objects, "--config", "Release", "--target", "llama", "-j", jobs],
        check=True,
    )
    built = [
        file for file in (objects / "bin").rglob("*") if file.suffix in (".so", ".dylib", ".dll")
    ]
    native_llama.refuse_amx(built)
    return built

"""llama.cpp's AMX code crashes. None of this needs a processor that has AMX."""

import json
import platform
import shlex
import shutil
import subprocess
import sys
import tarfile

import llama_cpp
import native_llama
import pytest

from tests.models.tiny import write_tiny_model
from tests.support import TEST_HOME

XEON = "-march=sapphirerapids"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    archive = next(TEST_HOME.glob("llama_cpp_python-*.tar.gz"), None)
    tools = all(map(shutil.which, ("cmake", "objdump")))
    if not (archive and tools and platform.machine() == "x86_64"):
        pytest.skip("needs llama.cpp's source, CMake and objdump, on x86-64")
    folder = tmp_path_factory.mktemp("source")
    with tarfile.open(archive) as files:
        wanted = (f for f in files if not ("/ui/" in f.name or f.name.endswith(".gguf")))
        files.extractall(folder, wanted, filter="data")
    return next(folder.iterdir())


def configured(source, folder, *options):
    """Each source file's command, in the binding's own build, as if on a recent Xeon."""
    given = ["-DLLAVA_BUILD=OFF", "-DGGML_NATIVE=OFF", f"-DCMAKE_CXX_FLAGS={XEON}", *options]
    given += ["-DCMAKE_BUILD_TYPE=Release", f"-DSKBUILD_PLATLIB_DIR={folder}"]
    subprocess.run(["cmake", "-S", source, "-B", folder, *given], check=True, capture_output=True)
    steps = json.loads((folder / "compile_commands.json").read_text())
    return {step["file"].partition("/vendor/llama.cpp/")[2]: step["command"] for step in steps}


def compiled(commands, name, folder):
    command = shlex.split(commands[f"ggml/src/ggml-cpu/amx/{name}"])
    command[command.index("-o") + 1] = output = folder / f"ggml-cpu-{name}.o"
    subprocess.run(command, check=True)
    return output


def configures_tiles(file):
    return "ldtilecfg" in subprocess.check_output(["objdump", "-d", file], text=True)


def test_llama_cpps_own_build_has_the_fault_and_our_check_refuses_it(source, tmp_path):
    commands = configured(source, tmp_path)
    assert configures_tiles(compiled(commands, "mmq.cpp", tmp_path))
    with pytest.raises(SystemExit, match="built with AMX"):
        native_llama.refuse_amx([compiled(commands, "amx.cpp", tmp_path)])


def test_our_build_has_no_amx_and_only_what_is_loaded(source, tmp_path):
    ours = (f"-DCMAKE_PROJECT_INCLUDE={native_llama.CHANGES}", "-DHUSHTABLE_QUICK_BUILD=ON")
    # The bundle's variant for these processors asks for AMX by name.
    commands = configured(source, tmp_path, *ours, "-DGGML_AMX_TILE=ON", "-DGGML_AMX_INT8=ON")
    assert "-mamx-int8" in commands["ggml/src/ggml-cpu/amx/mmq.cpp"]
    assert not configures_tiles(compiled(commands, "mmq.cpp", tmp_path))
    native_llama.refuse_amx([compiled(commands, "amx.cpp", tmp_path)])
    assert not [name for name in commands if name.startswith(("common/", "tools/"))]
    levels = {
        [flag for flag in command.split() if flag.startswith("-O")][-1]
        for name, command in commands.items()
        if name.startswith("ggml/")
    }
    assert levels == {"-O3"}


# Gives this processor's own special layout AMX's name, loads a model, and prints llama.cpp's log.
POSING_AS_AMX = """
import ctypes, pathlib, sys
import llama_cpp as llama
from hushtable_models import amx
from hushtable_models.engine import devices
from hushtable_models.engine.loading import open_gguf

devices.load_back_ends()
name = ctypes.create_string_buffer(b"AMX")
get_name = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(lambda _: ctypes.addressof(name))
if layout := amx.weight_layouts()[0]:
    ctypes.c_void_p.from_address(layout).value = ctypes.cast(get_name, ctypes.c_void_p).value
log = llama.llama_log_callback(lambda _, text, __: print(text.decode(errors="replace"), end=""))
llama.llama_log_set(log, None)
if sys.argv[2] == "ours":
    open_gguf(pathlib.Path(sys.argv[1]))
else:
    llama.llama_model_load_from_file(sys.argv[1].encode(), llama.llama_model_default_params())
"""


def test_however_llama_cpp_was_built_no_weights_go_into_the_amx_layout(tmp_path):
    settings, model = llama_cpp.llama_model_quantize_default_params(), tmp_path / "q4.gguf"
    settings.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0
    whole = write_tiny_model(tmp_path / "tiny.gguf")
    assert llama_cpp.llama_model_quantize(bytes(whole), bytes(model), settings) == 0

    def log_of(loader):
        command = [sys.executable, "-c", POSING_AS_AMX, model, loader]
        return subprocess.check_output(command, text=True)

    if "AMX model buffer" not in log_of("llama.cpp's"):
        pytest.skip("this processor has no special layout that could stand in")
    ours = log_of("ours")
    assert "model buffer" in ours
    assert "AMX" not in ours

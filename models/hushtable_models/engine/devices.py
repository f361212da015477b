"""ggml's back ends and their devices, in this process. The binding has no calls for them."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

from llama_cpp import llama_log_set
from llama_cpp._ctypes_extensions import load_shared_library
from llama_cpp._ggml import libggml, libggml_base_path

from hushtable_models.backend import Way
from hushtable_models.hardware import Gpu

_DISCRETE, _INTEGRATED = 1, 2
# A back end that is linked in starts its driver as soon as ggml is used, unless told this.
_NO_GPU = {
    "GGML_DISABLE_VULKAN": "1",
    "GGML_METAL_DEVICES": "0",
    "CUDA_VISIBLE_DEVICES": "-1",
    "HIP_VISIBLE_DEVICES": "-1",
}
_NO_SPECIAL_KERNELS = {"GGML_CPU_TILED_MM": "0", "GGML_CPU_DISABLE_FUSION": "1"}

# llama.cpp's log can quote the prompt, so none of it is kept.
_discard_log = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)(
    lambda *_: None
)
_chosen: Way | None = None


def load_back_ends(way: Way = Way.USUAL) -> Way:
    """Load ggml's back ends, and give the way in force. Only a process's first call chooses it."""
    global _chosen
    if _chosen is None:
        _chosen = way
        _load(way)
    return _chosen


def _load(way: Way) -> None:
    """Load the libraries that this way allows.

    The bundle has a library for each kind of CPU and for the GPU; a source build links its own.
    """
    llama_log_set(_discard_log, ctypes.c_void_p())
    if way != Way.USUAL:
        os.environ.update(_NO_GPU | (_NO_SPECIAL_KERNELS if way == Way.PLAIN else {}))
    if libggml.ggml_backend_reg_count():
        return
    if way != Way.USUAL and (library := cpu_library(_cpu_scores(), way)):
        # Unlike the call below, this one takes a path in the system's own encoding.
        ansi = sys.platform == "win32"
        libggml.ggml_backend_load(
            str(library).encode("mbcs", "replace") if ansi else bytes(library)
        )
    if not libggml.ggml_backend_reg_count():
        libggml.ggml_backend_load_all_from_path(bytes(libggml_base_path))


def cpu_library(scores: dict[Path, int], way: Way) -> Path | None:
    """The CPU library to load.

    A score of 0 means that this CPU cannot run the library, and a higher one that it is faster.
    """
    runnable = sorted((file for file in scores if scores[file]), key=scores.__getitem__)
    if not runnable:
        return None
    if way != Way.PLAIN:
        return runnable[-1]
    # AVX2 is the best tried of all, and far faster than no vector instructions.
    return next((file for file in runnable[:-1] if file.stem.endswith("haswell")), runnable[0])


def _cpu_scores() -> dict[Path, int]:
    scores = {}
    for file in libggml_base_path.glob("*ggml-cpu*"):
        try:
            # A build for one kind of CPU has no score.
            scores[file] = getattr(ctypes.CDLL(str(file)), "ggml_backend_score", lambda: 1)()
        except OSError:
            continue
    return scores


def gpus() -> list[Gpu]:
    load_back_ends()
    # Windows does not look for a function in the libraries that another depends on.
    ggml: Any = libggml
    if sys.platform == "win32":
        ggml = load_shared_library("ggml-base", libggml_base_path)
    ggml.ggml_backend_dev_description.restype = ctypes.c_char_p
    found = []
    for index in range(libggml.ggml_backend_dev_count()):
        device = _device(index)
        if (kind := ggml.ggml_backend_dev_type(device)) in (_DISCRETE, _INTEGRATED):
            free, total = ctypes.c_size_t(), ctypes.c_size_t()
            ggml.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
            name = ggml.ggml_backend_dev_description(device).decode(errors="replace")
            found.append(Gpu(name, free.value, total.value, kind == _INTEGRATED, index))
    return found


def device_list(gpu: Gpu | None) -> ctypes.Array[ctypes.c_void_p]:
    """The devices to load a model on, as a C array.

    Ended by a null. Given no list at all, llama.cpp starts every GPU, even for no layers.
    """
    return (ctypes.c_void_p * 2)(_device(gpu.index) if gpu else None, None)


def _device(index: int) -> ctypes.c_void_p:
    libggml.ggml_backend_dev_get.restype = ctypes.c_void_p
    return ctypes.c_void_p(libggml.ggml_backend_dev_get(ctypes.c_size_t(index)))

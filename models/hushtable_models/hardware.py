"""What this computer offers, and how much of it a model may take."""

import ctypes
import os
import sys
from dataclasses import dataclass
from functools import cache
from typing import Any

import psutil

GIB = 1 << 30
# Room for the scratch buffers that llama.cpp adds to weights and cache.
GPU_HEADROOM_BYTES = GIB * 3 // 4
_GGML_GPU_TYPES = (1, 2)  # discrete, integrated


# llama.cpp's log can quote the prompt, so none of it is kept.
_discard_log = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)(
    lambda *_: None
)


@dataclass(frozen=True)
class Gpu:
    name: str
    free_bytes: int


def memory_bytes() -> int:
    return int(psutil.virtual_memory().total)


def threads() -> int:
    """Physical cores that this process may use: a core's second thread only slows decoding."""
    physical = psutil.cpu_count(logical=False) or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else physical
    return min(physical, allowed)


@cache
def load_back_ends() -> None:
    """The bundle has a library for each kind of CPU and for the GPU; ggml takes those that run here."""
    from llama_cpp import llama_log_set
    from llama_cpp._ggml import libggml, libggml_base_path

    llama_log_set(_discard_log, ctypes.c_void_p())
    if not libggml.ggml_backend_reg_count():
        libggml.ggml_backend_load_all_from_path(bytes(libggml_base_path))


def gpus() -> list[Gpu]:
    """The devices that this build of llama.cpp can use. The binding has no call for it."""
    from llama_cpp._ctypes_extensions import load_shared_library
    from llama_cpp._ggml import libggml, libggml_base_path

    load_back_ends()
    # Windows does not look for a function in the libraries that another depends on.
    ggml: Any = libggml
    if sys.platform == "win32":
        ggml = load_shared_library("ggml-base", libggml_base_path)
    libggml.ggml_backend_dev_get.restype = ctypes.c_void_p
    ggml.ggml_backend_dev_description.restype = ctypes.c_char_p
    found = []
    for index in range(libggml.ggml_backend_dev_count()):
        device = ctypes.c_void_p(libggml.ggml_backend_dev_get(ctypes.c_size_t(index)))
        if ggml.ggml_backend_dev_type(device) in _GGML_GPU_TYPES:
            free, total = ctypes.c_size_t(), ctypes.c_size_t()
            ggml.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
            found.append(Gpu(ggml.ggml_backend_dev_description(device).decode(), free.value))
    return found


def context_tokens(memory: int, trained_tokens: int) -> int:
    """A token of cache takes up to 200 kB, so 4,096 is what an 8 GB laptop can spare."""
    return min(trained_tokens, 8192 if memory >= 12 * GIB else 4096)


def layers_that_fit(free_bytes: int, needed_bytes: int, layers: int) -> int:
    """How many layers, with their share of the cache, fit a GPU. The output counts as one."""
    per_layer = needed_bytes / (layers + 1)
    return max(0, min(layers + 1, int((free_bytes - GPU_HEADROOM_BYTES) / per_layer)))

"""What this computer offers, and how much of it a model may take."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterable
from functools import cache

import msgspec
import psutil

log = logging.getLogger(__name__)

GIB = 1 << 30
# Room for the scratch buffers that llama.cpp adds to weights and cache.
GPU_HEADROOM_BYTES = GIB * 3 // 4
WORKER = (sys.executable, "-P", "-m", "hushtable_models.worker")
_DRIVER_TIMEOUT_S = 60


class Gpu(msgspec.Struct, frozen=True):
    """A graphics processor. An `integrated` one shares the CPU's memory.

    `index` is its place among ggml's devices.
    """

    name: str
    free_bytes: int
    total_bytes: int
    integrated: bool = False
    index: int = 0


def memory_bytes() -> int:
    return int(psutil.virtual_memory().total)


def allowed_cores() -> set[int]:
    """The logical cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def threads() -> int:
    """Physical cores that this process may use: a core's second thread only slows decoding."""
    return min(psutil.cpu_count(logical=False) or 1, len(allowed_cores()))


@cache
def gpus() -> list[Gpu]:
    """The GPUs that llama.cpp can use. Another process asks, since a driver may crash it."""
    try:
        listing = subprocess.run(
            WORKER, stdin=subprocess.DEVNULL, capture_output=True, timeout=_DRIVER_TIMEOUT_S
        )
        return msgspec.json.decode(listing.stdout, type=list[Gpu])
    except (OSError, subprocess.TimeoutExpired, msgspec.DecodeError):
        log.warning("The GPUs could not be listed.", exc_info=True)
        return []


def best_gpu(found: Iterable[Gpu]) -> Gpu | None:
    """The GPU to put the model on. An integrated one claims much memory, but any card is faster."""
    return max(found, key=lambda gpu: (not gpu.integrated, gpu.free_bytes), default=None)


def card_bytes(found: Iterable[Gpu]) -> int:
    """The memory of the largest GPU that makes a larger model bearable. Apple's counts as one."""
    return max((gpu.total_bytes for gpu in found if not gpu.integrated), default=0)


def context_tokens(memory: int, trained_tokens: int) -> int:
    """The length of context to give a model, on a computer with so many bytes of `memory`.

    A token of cache takes up to 200 kB, and a prompt with a wide profile needs over 4,096.
    """
    return min(trained_tokens, 8192 if memory >= 12 * GIB else 6144)


def layers_that_fit(free_bytes: int, needed_bytes: int, layers: int) -> int:
    """How many layers, with their share of the cache, fit a GPU. The output counts as one."""
    per_layer = needed_bytes / (layers + 1)
    return max(0, min(layers + 1, int((free_bytes - GPU_HEADROOM_BYTES) / per_layer)))

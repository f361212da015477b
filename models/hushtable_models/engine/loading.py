"""Open a GGUF file with llama.cpp, and read what it says of itself."""

import ctypes
from pathlib import Path
from typing import Any

import llama_cpp as llama

from hushtable_models import amx
from hushtable_models.engine import devices
from hushtable_models.errors import ModelError
from hushtable_models.hardware import Gpu


def open_gguf(
    path: Path,
    *,
    gpu: Gpu | None = None,
    gpu_layers: int = 0,
    plain: bool = False,
    vocab_only: bool = False,
) -> Any:
    """Load a model file.

    `plain` leaves the weights as the file has them, not laid out again for this CPU.
    """
    devices.load_back_ends()
    llama.llama_backend_init()
    amx.avoid_amx()
    params = llama.llama_model_default_params()
    device_list = devices.device_list(gpu)
    params.devices = ctypes.addressof(device_list)
    params.n_gpu_layers = gpu_layers
    params.use_extra_bufts = not plain
    if not (plain or gpu_layers):
        # Weights that are laid out again are copies, and a mapped file would stay in memory too.
        params.load_mode = llama.LLAMA_LOAD_MODE_NONE
    params.vocab_only = vocab_only
    model = llama.llama_model_load_from_file(bytes(path), params)
    if not model:
        raise ModelError(
            f"{path.name} is damaged or is not a model that this version can run. "
            "Get it again or choose another."
        )
    return model


def metadata(model: Any, key: str) -> str | None:
    size = llama.llama_model_meta_val_str(model, key.encode(), b"", 0)
    if size < 0:
        return None
    buffer = ctypes.create_string_buffer(size + 1)
    llama.llama_model_meta_val_str(model, key.encode(), buffer, size + 1)
    return buffer.value.decode()

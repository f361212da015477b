"""Copy a checkpoint's tensors into a GGUF file, under llama.cpp's names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16, which most checkpoints use.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Tensor = NDArray[np.float32]

_SUFFIXES = (".weight", ".bias")
# llama.cpp adds these to other tensors as they are, and so wants them at full width.
_ADDED = ("position_embd.weight", "token_types.weight")


def write_tensors(
    writer: gguf.GGUFWriter,
    checkpoint: Path,
    names: gguf.TensorNameMap,
    arranged: Callable[[str, Tensor], Tensor] = lambda _, tensor: tensor,
) -> None:
    """Write the tensors and end the file. All that describes the model must have been added."""
    shards: list[Any] = [safe_open(f, "np") for f in sorted(checkpoint.glob("*.safetensors"))]
    tensors = [
        (shard, key, name, shard.get_slice(key).get_shape())
        for shard in shards
        for key in shard.keys()  # noqa: SIM118  A shard is not iterable.
        if key.endswith(_SUFFIXES) and (name := names.get_name(key, try_suffixes=_SUFFIXES))
    ]
    if not tensors:
        raise ValueError("it holds no safetensors weights")
    # Headers first and then a tensor at a time, so that the model is never in memory whole.
    for _, _, name, shape in tensors:
        kind = _stored_as(name, shape)
        writer.add_tensor_info(name, shape, kind, int(np.prod(shape)) * kind.itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for shard, key, name, shape in tensors:
        tensor = arranged(name, shard.get_tensor(key).astype(np.float32))
        writer.write_tensor_data(tensor.astype(_stored_as(name, shape)))


def _stored_as(name: str, shape: list[int]) -> np.dtype[Any]:
    return np.dtype(np.float16 if len(shape) > 1 and name not in _ADDED else np.float32)

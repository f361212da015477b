"""A safetensors checkpoint as a quantized GGUF.

`python -m hushtable_models.convert CHECKPOINT TARGET QUANTIZATION [embeds]`
"""

import ctypes
import json
import os
import sys
import threading
from pathlib import Path

import llama_cpp
from safetensors import SafetensorError

from hushtable_models import hardware
from hushtable_models.backend import Way
from hushtable_models.checkpoints import bert, llama
from hushtable_models.engine import devices
from hushtable_models.errors import ModelError

QUANTIZATIONS = {
    "Q4_0": llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0,
    "Q4_K_M": llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M,
    "Q8_0": llama_cpp.LLAMA_FTYPE_MOSTLY_Q8_0,
}


def convert(checkpoint: Path, target: Path, quantization: str, embeds: bool = False) -> None:
    """Write `target`, which appears only once it is whole."""
    full, partial = target.with_suffix(".f16.part"), target.with_suffix(".part")
    try:
        config = json.loads((checkpoint / "config.json").read_bytes())
        (bert if embeds else llama).write(checkpoint, config, full)
        devices.load_back_ends()
        params = llama_cpp.llama_model_quantize_default_params()
        params.ftype = QUANTIZATIONS[quantization]
        params.nthread = hardware.threads()
        if llama_cpp.llama_model_quantize(bytes(full), bytes(partial), ctypes.byref(params)):
            raise ModelError(f"{checkpoint.name} could not be compressed. Is the disk full?")
        partial.replace(target)
    except (OSError, LookupError, ValueError, SafetensorError) as error:
        raise ModelError(f"{checkpoint.name} could not be converted: {error}.") from error
    finally:
        full.unlink(missing_ok=True)
        partial.unlink(missing_ok=True)


def _end_with_app() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_app, daemon=True).start()
    # Quantizing has no use for a GPU, and so must not depend on its driver.
    devices.load_back_ends(Way.CPU)
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], "embeds" in sys.argv[4:])
    except ModelError as failure:
        print(failure)
        sys.exit(1)

"""A safetensors checkpoint of the Llama architecture as a quantized GGUF, without PyTorch."""

import contextlib
import ctypes
import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import gguf
import llama_cpp as llama
import ml_dtypes  # noqa: F401  Teaches NumPy bfloat16, which most checkpoints use.
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from hushtable_models import hardware
from hushtable_models.errors import ModelError

QUANTIZATIONS = {
    "Q4_0": llama.LLAMA_FTYPE_MOSTLY_Q4_0,
    "Q4_K_M": llama.LLAMA_FTYPE_MOSTLY_Q4_K_M,
    "Q8_0": llama.LLAMA_FTYPE_MOSTLY_Q8_0,
}


def convert(checkpoint: Path, target: Path, quantization: str) -> None:
    """Write `target`, which appears only once it is whole."""
    full, partial = target.with_suffix(".f16.part"), target.with_suffix(".part")
    try:
        with contextlib.closing(gguf.GGUFWriter(full, "llama")) as writer:
            config = json.loads((checkpoint / "config.json").read_bytes())
            _add_shape(writer, config)
            _add_tokenizer(writer, checkpoint, config["vocab_size"])
            _write_weights(writer, checkpoint, config)
        hardware.load_back_ends()
        params = llama.llama_model_quantize_default_params()
        params.ftype = QUANTIZATIONS[quantization]
        params.nthread = hardware.threads()
        if llama.llama_model_quantize(bytes(full), bytes(partial), ctypes.byref(params)):
            raise ModelError(f"{checkpoint.name} could not be compressed. Is the disk full?")
        partial.replace(target)
    except (OSError, LookupError, ValueError, SafetensorError) as error:
        raise ModelError(f"{checkpoint.name} could not be converted: {error}.") from error
    finally:
        full.unlink(missing_ok=True)
        partial.unlink(missing_ok=True)


def _heads(config: dict[str, Any]) -> tuple[int, int]:
    """Of the queries, and of the keys and values."""
    heads = config["num_attention_heads"]
    return heads, config.get("num_key_value_heads") or heads


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    # Newer checkpoints keep these settings in a table of their own.
    rope = config.get("rope_parameters") or config
    # A model that needs any of these would load without it, and write nonsense.
    unusual = any(map(config.get, ("rope_scaling", "attention_bias", "mlp_bias")))
    if (
        unusual
        or config.get("model_type") != "llama"
        or rope.get("rope_type", "default") != "default"
    ):
        raise ValueError("only plain Llama checkpoints are supported, so add a GGUF file of it")
    heads, kv_heads = _heads(config)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_rope_freq_base(rope.get("rope_theta", 10000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _write_weights(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    heads, kv_heads = _heads(config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    shards: list[Any] = [safe_open(f, "np") for f in sorted(checkpoint.glob("*.safetensors"))]
    tensors = [
        (shard, key, name)
        for shard in shards
        for key in shard.keys()  # noqa: SIM118  A shard is not iterable.
        if key.endswith(".weight") and (name := names.get_name(key, try_suffixes=(".weight",)))
    ]
    if not tensors:
        raise ValueError("it holds no safetensors weights")
    # Headers first and then a tensor at a time, so that the model is never in memory whole.
    for shard, key, name in tensors:
        shape = shard.get_slice(key).get_shape()
        kind = np.dtype(np.float16 if len(shape) > 1 else np.float32)
        writer.add_tensor_info(name, shape, kind, int(np.prod(shape)) * kind.itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for shard, key, name in tensors:
        weights = shard.get_tensor(key).astype(np.float32)
        if ".attn_q." in name or ".attn_k." in name:
            weights = _interleave(weights, heads if ".attn_q." in name else kv_heads)
        writer.write_tensor_data(weights.astype(np.float16) if weights.ndim > 1 else weights)


def _interleave(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Checkpoints rotate a head's two halves; llama.cpp rotates neighbouring pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[-1]).swapaxes(1, 2).reshape(weights.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, size: int) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    splitting = json.dumps(tokenizer["pre_tokenizer"])
    if "ByteLevel" not in splitting:
        raise ValueError("only byte-level BPE tokenizers are supported, so add a GGUF file of it")
    tokens = [f"[PAD{index}]" for index in range(size)]
    kinds = [gguf.TokenType.NORMAL] * size
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index] = text
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(
        "smollm" if "Digits" in splitting else "llama-bpe" if "Split" in splitting else "gpt-2"
    )
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer, quiet=True)


def _end_with_app() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_app, daemon=True).start()
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    except ModelError as failure:
        print(failure)
        sys.exit(1)

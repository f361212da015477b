"""Language models of the Llama architecture, and SmolLM3, whose tensors are laid out alike."""

import contextlib
import json
from pathlib import Path
from typing import Any

import gguf

from hushtable_models.checkpoints.tensors import Tensor, write_tensors

# llama.cpp leaves positions out of every fourth layer of a SmolLM3, whatever the file says.
_SMOLLM3_PERIOD = 4


def write(checkpoint: Path, config: dict[str, Any], target: Path) -> None:
    # Newer checkpoints keep these settings in a table of their own.
    rope = config.get("rope_parameters") or config
    if not _is_plain(config) or rope.get("rope_type", "default") != "default":
        raise ValueError(
            "only plain Llama and SmolLM3 checkpoints are supported, so add a GGUF file of it"
        )
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    kv_heads = config.get("num_key_value_heads") or heads

    def arranged(name: str, tensor: Tensor) -> Tensor:
        if ".attn_q." in name or ".attn_k." in name:
            return _interleave(tensor, heads if ".attn_q." in name else kv_heads)
        return tensor

    with contextlib.closing(gguf.GGUFWriter(target, config["model_type"])) as writer:
        writer.add_block_count(layers)
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(heads)
        writer.add_head_count_kv(kv_heads)
        writer.add_rope_freq_base(rope.get("rope_theta", 10000.0))
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        _add_tokenizer(writer, checkpoint, config)
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
        write_tensors(writer, checkpoint, names, arranged)


def _is_plain(config: dict[str, Any]) -> bool:
    """Whether it uses only what is written here. Any other would load, and write nonsense."""
    if any(map(config.get, ("rope_scaling", "attention_bias", "mlp_bias", "use_sliding_window"))):
        return False
    if config.get("model_type") != "smollm3":
        return config.get("model_type") == "llama"
    layers = range(1, config["num_hidden_layers"] + 1)
    period = config.get("no_rope_layer_interval", _SMOLLM3_PERIOD)
    rotated = config.get("no_rope_layers") or [layer % period != 0 for layer in layers]
    return rotated == [layer % _SMOLLM3_PERIOD != 0 for layer in layers]


def _interleave(weights: Tensor, heads: int) -> Tensor:
    """Reorder attention weights for llama.cpp's rotary positions.

    Checkpoints rotate a head's two halves; llama.cpp rotates neighbouring pairs.
    """
    return weights.reshape(heads, 2, -1, weights.shape[-1]).swapaxes(1, 2).reshape(weights.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    splitting = json.dumps(tokenizer["pre_tokenizer"])
    if "ByteLevel" not in splitting:
        raise ValueError("only byte-level BPE tokenizers are supported, so add a GGUF file of it")
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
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
    # This takes the chat template too, from tokenizer_config.json or chat_template.jinja.
    special = gguf.SpecialVocab(checkpoint, load_merges=True)
    if config["model_type"] == "smollm3":
        # It has Llama 3's tokenizer, for which llama.cpp adds a first token unless told not to.
        special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)

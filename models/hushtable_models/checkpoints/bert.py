"""A BERT sentence encoder with a lower-case WordPiece tokenizer, such as MiniLM."""

import contextlib
import json
from pathlib import Path
from typing import Any

import gguf

from hushtable_models.checkpoints.tensors import write_tensors


def write(checkpoint: Path, config: dict[str, Any], target: Path) -> None:
    with contextlib.closing(gguf.GGUFWriter(target, "bert")) as writer:
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(config["num_attention_heads"])
        writer.add_layer_norm_eps(config["layer_norm_eps"])
        writer.add_token_type_count(config["type_vocab_size"])
        writer.add_causal_attention(False)
        writer.add_pooling_type(gguf.PoolingType.MEAN)
        _add_tokenizer(writer, checkpoint)
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
        # Only a classifier uses the pooler.
        names.mapping.pop("pooler.dense", None)
        write_tensors(writer, checkpoint, names)


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    control = {added["content"] for added in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("bert")
    writer.add_token_list([token if token in control else _respelt(token) for token in tokens])
    writer.add_token_types(
        [gguf.TokenType["CONTROL" if token in control else "NORMAL"] for token in tokens]
    )
    writer.add_bos_token_id(ids["[CLS]"])
    writer.add_sep_token_id(ids["[SEP]"])
    writer.add_unk_token_id(ids["[UNK]"])
    writer.add_pad_token_id(ids["[PAD]"])
    writer.add_mask_token_id(ids["[MASK]"])


def _respelt(token: str) -> str:
    """A token in llama.cpp's spelling.

    WordPiece marks the pieces that continue a word; llama.cpp marks those that begin one.
    """
    return token[2:] if token.startswith("##") else f"▁{token}"

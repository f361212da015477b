"""A tiny random checkpoint must compute in llama.cpp what it computes in plain NumPy."""

import json

import llama_cpp
import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from hushtable_models.convert import convert
from hushtable_models.engine.context import Context, Entry
from hushtable_models.engine.loading import metadata, open_gguf
from hushtable_models.errors import ModelError
from hushtable_models.store import ModelStore
from tests.models.hub import serving

WIDTH, HEADS, KV_HEADS, HEAD, THETA = 128, 4, 2, 32, 50.0
TOKENS = ["<end>", *"abcdefghijklmn", "ab"]
CONFIG = {
    "model_type": "llama", "num_hidden_layers": 1, "hidden_size": WIDTH, "intermediate_size": WIDTH,
    "num_attention_heads": HEADS, "num_key_value_heads": KV_HEADS, "max_position_embeddings": 256,
    "rms_norm_eps": 1e-5, "vocab_size": len(TOKENS), "bos_token_id": 0, "eos_token_id": 0,
}  # fmt: skip
TOKENIZER = {
    "pre_tokenizer": {"type": "ByteLevel"},
    "added_tokens": [{"id": 0, "content": "<end>", "special": True}],
    "model": {"vocab": {text: n for n, text in enumerate(TOKENS)}, "merges": ["a b"]},
}
SHAPES = {
    "embed_tokens": (len(TOKENS), WIDTH),
    "norm": (WIDTH,),
    **{f"layers.0.{place}_layernorm": (WIDTH,) for place in ("input", "post_attention")},
    **{f"layers.0.self_attn.{part}_proj": (WIDTH, WIDTH) for part in "qo"},
    **{f"layers.0.self_attn.{part}_proj": (KV_HEADS * HEAD, WIDTH) for part in "kv"},
    **{f"layers.0.mlp.{part}_proj": (WIDTH, WIDTH) for part in ("gate", "up", "down")},
}


def write_checkpoint(folder, **settings):
    random = np.random.default_rng(1)
    weights = {
        name: random.normal(len(shape) == 1, 0.12, shape).astype(ml_dtypes.bfloat16)
        for name, shape in SHAPES.items()
    }
    folder.mkdir()
    stored = {f"model.{name}.weight": values for name, values in weights.items()}
    # Older checkpoints hold this table too, which llama.cpp refuses.
    stored["model.layers.0.self_attn.rotary_emb.inv_freq"] = np.ones(HEAD // 2, np.float32)
    for shard in range(2):
        part = dict(list(stored.items())[shard::2])
        save_file(part, folder / f"model-{shard + 1}-of-2.safetensors")
    (folder / "config.json").write_text(json.dumps(CONFIG | settings))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    return {name.split(".")[-1]: values.astype(float) for name, values in weights.items()}


def last_logits(weights, tokens):
    def normed(x, name):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * weights[name]

    def through(x, part):
        return x @ weights[f"{part}_proj"].T

    def rotated(x):
        angles = np.arange(len(x))[:, None, None] * THETA ** -np.arange(0, 1, 2 / HEAD)
        turned = (x[..., : HEAD // 2] + 1j * x[..., HEAD // 2 :]) * np.exp(1j * angles)
        return np.concatenate([turned.real, turned.imag], -1)

    x = weights["embed_tokens"][tokens]
    q, k, v = (through(normed(x, "input_layernorm"), p).reshape(len(x), -1, HEAD) for p in "qkv")
    k, v = (each.repeat(HEADS // KV_HEADS, 1) for each in (rotated(k), v))
    scores = np.exp((rotated(q)[-1] * k).sum(-1, keepdims=True) / HEAD**0.5)
    x = x[-1] + through(((scores * v).sum(0) / scores.sum(0)).ravel(), "o")
    gate, up = (through(normed(x, "post_attention_layernorm"), part) for part in ("gate", "up"))
    x += through(gate / (1 + np.exp(-gate)) * up, "down")
    return weights["embed_tokens"] @ normed(x, "norm")


@pytest.mark.parametrize("rope", [
    {"rope_theta": THETA}, {"rope_parameters": {"rope_theta": THETA, "rope_type": "default"}},
    {"rope_theta": THETA, "model_type": "smollm3", "no_rope_layers": [1]},
])  # fmt: skip
def test_a_converted_model_computes_what_its_checkpoint_does(tmp_path, rope):
    weights = write_checkpoint(tmp_path / "tiny", **rope)
    convert(tmp_path / "tiny", tmp_path / "tiny.gguf", "Q8_0")
    context = Context(tmp_path / "tiny.gguf")
    tokens = context.vocabulary.encode("abcdefghijklmn")
    assert tokens == [15, *range(3, 15)] and context.vocabulary.ends_reply(0)
    *_, logits = context.decode([Entry(token, n, 0, True) for n, token in enumerate(tokens)])
    # Quantizing moves a logit by 0.15, and a wrong rotation by over 2.
    assert logits == pytest.approx(last_logits(weights, tokens), abs=0.4)
    context.close()


@pytest.mark.parametrize("settings", [
    {"model_type": "qwen2"}, {"attention_bias": True}, {"rope_scaling": {"factor": 8}},
    {"rope_parameters": {"rope_type": "llama3"}}, {"model_type": "smollm3", "no_rope_layers": [0]},
])  # fmt: skip
def test_a_model_that_would_write_nonsense_is_refused(tmp_path, settings):
    write_checkpoint(tmp_path / "tiny", **settings)
    with pytest.raises(ModelError, match="only plain Llama"):
        convert(tmp_path / "tiny", tmp_path / "tiny.gguf", "Q8_0")


def test_a_folder_is_added_whole_or_not_at_all(tmp_path, stop):
    store, checkpoint = ModelStore(tmp_path / "models"), tmp_path / "Tiny-Instruct"
    write_checkpoint(checkpoint)
    whole = (file := checkpoint / "model-2-of-2.safetensors").read_bytes()
    file.write_bytes(whole[:-9])
    with pytest.raises(ModelError, match="Tiny-Instruct could not be converted: "):
        store.add(checkpoint, lambda *_: None, stop)
    file.write_bytes(whole)
    store.add(checkpoint, lambda *_: None, stop)
    assert [f.name for f in store.folder.iterdir() if f.suffix != ".lock"] == ["tiny.gguf"]


def test_a_checkpoint_is_fetched_in_shards_with_its_template(tmp_path, monkeypatch, stop):
    store, checkpoint, done = ModelStore(tmp_path / "models"), tmp_path / "three", []
    write_checkpoint(checkpoint, model_type="smollm3")
    splitting = {"pre_tokenizer": [{"type": "Split"}, {"type": "ByteLevel"}]}
    (checkpoint / "tokenizer.json").write_text(json.dumps(TOKENIZER | splitting))
    (checkpoint / "tokenizer_config.json").write_text('{"bos_token": null}')
    (checkpoint / "chat_template.jinja").write_text("{% generation %}")
    with serving(b"", monkeypatch) as hub:
        entry = hub.offer_folder(checkpoint, extra_files=("chat_template.jinja",))
        store.download(entry, lambda _, so_far, __: done.append(so_far), stop)
        assert store.installed() == []
        hub.files.clear()
        model = open_gguf(store.get(entry, lambda *_: None, stop).path, vocab_only=True)
    assert done == [entry.weights[0].size, entry.download_bytes]
    assert metadata(model, "tokenizer.chat_template") == "{% generation %}"
    assert not llama_cpp.llama_vocab_get_add_bos(llama_cpp.llama_model_get_vocab(model))

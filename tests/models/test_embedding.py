"""A tiny random BERT must compute in llama.cpp what it computes in plain NumPy."""

import contextlib
import json
import string

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from hushtable_models import store as stores
from hushtable_models.client import ModelProcess
from hushtable_models.convert import convert
from hushtable_models.errors import ModelError
from hushtable_models.store import ModelStore, embedding_file_in
from tests.models.hub import serving
from tests.models.tiny import write_tiny_model
from tests.support import TEST_HOME

WIDTH, HEADS = 64, 2
CONTROL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
TOKENS = [*CONTROL, "cafe", "[", "]", *(a + b for a in ("", "##") for b in string.ascii_lowercase)]
CONFIG = {
    "model_type": "bert", "num_hidden_layers": 1, "hidden_size": WIDTH, "intermediate_size": WIDTH,
    "num_attention_heads": HEADS, "max_position_embeddings": 512, "type_vocab_size": 2,
    "layer_norm_eps": 1e-12,
}  # fmt: skip
LAYER = "encoder.layer.0."
DENSE = [*(f"attention.self.{p}" for p in ("query", "key", "value")), "attention.output.dense",
         "intermediate.dense", "output.dense"]  # fmt: skip


def write_checkpoint(folder):
    random = np.random.default_rng(1)
    rows = {"word": len(TOKENS), "position": 512, "token_type": 2}
    shapes = {f"embeddings.{kind}_embeddings.weight": (n, WIDTH) for kind, n in rows.items()}
    for name in ("pooler.dense", *(LAYER + part for part in DENSE)):
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    for name in ("embeddings", f"{LAYER}attention.output", f"{LAYER}output"):
        shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for part in ("weight", "bias")}
    weights = {
        name: random.normal("Norm.weight" in name, 0.15, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    tokenizer = {
        "added_tokens": [{"content": token} for token in CONTROL],
        "model": {"vocab": {token: n for n, token in enumerate(TOKENS)}},
    }
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    for name, content in {"config": CONFIG, "tokenizer": tokenizer, "tokenizer_config": {}}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return weights


def embedded(weights, pieces):
    def normed(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def through(x, name):
        return x @ weights[f"{LAYER}{name}.weight"].T + weights[f"{LAYER}{name}.bias"]

    ids = [TOKENS.index(piece) for piece in ("[CLS]", *pieces.split(), "[SEP]")]
    rows = {"word": ids, "position": range(len(ids)), "token_type": [0]}
    x = sum(weights[f"embeddings.{kind}_embeddings.weight"][at] for kind, at in rows.items())
    x = normed(x, "embeddings")
    q, k, v = (through(x, part).reshape(len(x), HEADS, -1).swapaxes(0, 1) for part in DENSE[:3])
    mixed = softmax(q @ k.swapaxes(1, 2) / (WIDTH / HEADS) ** 0.5, axis=-1) @ v
    x += through(mixed.swapaxes(0, 1).reshape(x.shape), "attention.output.dense")
    x = normed(x, f"{LAYER}attention.output")
    hidden = through(x, "intermediate.dense")
    x += through(hidden * (1 + erf(hidden / 2**0.5)) / 2, "output.dense")
    mean = normed(x, f"{LAYER}output").mean(0)
    return mean / np.linalg.norm(mean)


@pytest.fixture
def process(tmp_path):
    embedding_file_in(tmp_path).parent.mkdir()
    model = write_tiny_model(tmp_path / "tiny.gguf")
    with contextlib.closing(ModelProcess(model, tmp_path / "cache")) as started:
        yield started


def test_texts_are_embedded_as_the_checkpoint_would(process, tmp_path, stop):
    assert process.embed(["a"], stop) == []
    weights = write_checkpoint(tmp_path / "bert")
    convert(tmp_path / "bert", embedding_file_in(tmp_path), "Q8_0", embeds=True)
    pieces = {
        "Cafés at b": "cafe ##s a ##t b", "": "", "[SEP]": "[ s ##e ##p ]", "\udc80": "[UNK]",
        "z " * 999: "z " * 254,
    } | {f"{a}{b}": f"{a} ##{b}" for a in "xy" for b in string.ascii_lowercase}  # fmt: skip
    expected = np.array([embedded(weights, each) for each in pieces.values()])
    assert np.array(process.embed(list(pieces), stop)) == pytest.approx(expected, abs=0.01)


def test_a_damaged_embedding_model_costs_only_the_embeddings(process, tmp_path, stop):
    embedding_file_in(tmp_path).write_bytes(b"GGUF" + bytes(100))
    first = process.pid
    assert process.embed(["a"], stop) == []
    assert process.measure(stop) and process.pid == first


def test_it_comes_with_a_language_model_and_is_not_taken_for_one(tmp_path, monkeypatch, stop):
    store, quiet = ModelStore(tmp_path / "models"), lambda *_: None
    write_checkpoint(tmp_path / "bert")
    with serving(b"GGUF....", monkeypatch) as hub:
        assert store.get(hub.entry, quiet, stop).path.exists()
        assert not store.embedding_file.exists()
        entry = hub.offer_folder(tmp_path / "bert", embeds=True)
        monkeypatch.setattr(stores, "embedding_entry", lambda: entry)
        store.get(hub.entry, quiet, stop)
    assert store.embedding_file.exists()
    assert [model.entry.name for model in store.installed()] == ["tiny"]
    with pytest.raises(ModelError, match="only plain Llama"):
        store.add(tmp_path / "bert", quiet, stop)
    store.remove(entry.name)
    assert not store.embedding_file.exists()


def test_the_real_model_puts_like_questions_together(tmp_path, stop):
    if not (file := embedding_file_in(TEST_HOME / "models")).exists():
        pytest.skip("the embedding model is not here")
    texts = ["What did we earn in March?", "Revenue last month", "Who is the oldest patient?"]
    model = write_tiny_model(tmp_path / "tiny.gguf")
    with contextlib.closing(ModelProcess(model, tmp_path, embedding=file)) as process:
        earned, revenue, oldest = np.array(process.embed(texts, stop))
    assert earned @ revenue > earned @ oldest + 0.2

import json

import gguf
import pytest

from hushtable.cli.models import list_models
from hushtable.workspace.home import Settings, model_store, usual_model
from hushtable_models import gguf_files
from hushtable_models.errors import ModelError
from tests.models.other_programs import model_at, move_home, ollama_model, place

HUB = ".cache/huggingface/hub/models--maker--big"


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    move_home(monkeypatch, tmp_path / "person")


def found():
    return {model.entry.name: model.path for model in model_store().elsewhere()}


def test_each_programs_models_are_found_where_they_lie():
    blob = model_at(f"{HUB}/blobs/0123")
    links = [place(f"{HUB}/snapshots/{revision}/Big-Q4.gguf") for revision in "ab"]
    for link in links:
        link.symlink_to(blob)
    expected = {
        "lm-studio/small-q8_0": model_at(".lmstudio/models/maker/small/Small-Q8_0.gguf"),
        "lm-studio/small-q8_0-2": model_at(".lmstudio/models/other/small/Small-Q8_0.gguf"),
        "ollama/qwen3-4b": ollama_model("qwen3", "4b"),
        "jan/jan-nano": model_at("apps/Jan/data/llamacpp/models/Jan-nano/model.gguf"),
        "hugging-face/big-q4": links[0],
    }
    assert found() == expected


def test_lm_studios_own_choice_of_folder_is_followed():
    file = model_at("disk/maker/small/small.gguf")
    place(".lmstudio/settings.json").write_text(json.dumps({"downloadsFolder": str(place("disk"))}))
    assert found() == {"lm-studio/small": file}


def test_what_is_no_whole_language_model_is_passed_over():
    for name, family, describe in (
        ("mmproj", "clip", None),
        ("lora", "llama", lambda writer: writer.add_type("adapter")),
        ("minilm", "bert", lambda writer: writer.add_causal_attention(False)),
        ("embed", "qwen3", lambda writer: writer.add_pooling_type(gguf.PoolingType.LAST)),
        ("tagged", "llama", lambda writer: writer.add_tags(["chat", "small"])),
    ):
        writer = gguf.GGUFWriter(place(f".lmstudio/models/{name}.gguf"), family)
        if describe:
            describe(writer)
            writer.add_token_list(["a"])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()
    shards = [model_at(f".lmstudio/models/big-0000{n}-of-00002.gguf") for n in (1, 2)]
    whole = model_at(".lmstudio/models/half-00001-of-00002.gguf").read_bytes()
    for name, content in {"cut": whole[:60], "junk": b"GGUF" + b"\xff" * 99, "empty": b""}.items():
        place(f".lmstudio/models/{name}.gguf").write_bytes(content)
    ollama_model("gone", "1b").unlink()
    place("ollama/manifests/registry.ollama.ai/library/broken/latest").write_text("{")
    assert list(found()) == ["lm-studio/big", "lm-studio/tagged"]
    assert gguf_files.size(shards[0]) == 2 * len(whole)


def test_one_is_used_only_once_chosen_and_is_never_removed(capsys):
    file, name = ollama_model("qwen3", "4b"), "ollama/qwen3-4b"
    assert usual_model(Settings()) is None
    assert usual_model(Settings(model=name)).path == model_store().find(name).path == file
    with pytest.raises(ModelError, match="belongs to Ollama"):
        model_store().remove(name)
    list_models(json=True)
    listed = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (listed["name"], listed["path"], listed["found_in"]) == (name, str(file), "Ollama")
    file.unlink()
    assert usual_model(Settings(model=name)) is None

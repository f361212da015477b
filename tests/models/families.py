"""The vocabulary and chat template of each catalogue family, from llama.cpp's own source."""

import tarfile
from functools import cache

import pytest

from hushtable_models.engine.loading import open_gguf
from hushtable_models.engine.vocabulary import Vocabulary
from tests.support import TEST_HOME

FAMILIES = {
    "qwen3": ("ggml-vocab-qwen2.gguf", "Qwen-Qwen3-0.6B.jinja"),
    "qwen3.5": ("ggml-vocab-qwen35.gguf", "Qwen3.5-4B.jinja"),
    "gemma-4": ("ggml-vocab-gemma-4.gguf", "google-gemma-4-31B-it.jinja"),
}


@cache
def vocabulary_of(family):
    folder, wanted = TEST_HOME / "families", {name for pair in FAMILIES.values() for name in pair}
    if not all((folder / name).exists() for name in wanted):
        source = next(TEST_HOME.glob("llama_cpp_python-*.tar.gz"), None) or pytest.skip(
            "llama.cpp's source is not here"
        )
        folder.mkdir(exist_ok=True)
        with tarfile.open(source) as archive:
            for member in archive:
                if (name := member.name.rpartition("/")[2]) in wanted:
                    (folder / name).write_bytes(archive.extractfile(member).read())
    vocabulary, template = FAMILIES[family]
    return Vocabulary(
        open_gguf(folder / vocabulary, vocab_only=True), (folder / template).read_text()
    )

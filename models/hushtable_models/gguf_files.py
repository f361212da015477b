"""What a GGUF file is, told from its name and its first bytes.

`gguf.GGUFReader` parses the whole vocabulary, which takes seconds a file.
"""

import os
import re
import struct
from pathlib import Path
from typing import IO

from hushtable_models.errors import ModelError

_MAGIC = b"GGUF"
_SHARD = re.compile(r"-(\d{5})-of-(\d{5})$")
# The format's value types, in the order of their numbers. "s" is a string and "a" an array.
_TYPES = "BbHhIif?saQqd"
_VOCABULARY = "tokenizer.ggml.tokens"
# Far more than any setting takes: past this the file is damaged.
_MOST_ITEMS = 1 << 20


def check(path: Path) -> None:
    """Raise a `ModelError` unless the file begins as a GGUF file does."""
    try:
        with path.open("rb") as file:
            magic = file.read(len(_MAGIC))
    except OSError as error:
        raise ModelError(f"{path.name} could not be read ({error.strerror}).") from error
    if magic != _MAGIC:
        raise ModelError(f"{path.name} is not a GGUF model file. Choose another.")


def title(path: Path) -> str:
    return _SHARD.sub("", path.stem)


def parts(path: Path) -> list[Path]:
    """All the files of a model. A large one has several, of which llama.cpp is given the first."""
    if not (shard := _SHARD.search(path.stem)):
        return [path]
    numbers = range(1, int(shard[2]) + 1)
    return [path.with_stem(f"{title(path)}-{number:05}-of-{shard[2]}") for number in numbers]


def size(path: Path) -> int:
    """The bytes in all of a model's files."""
    return sum(part.stat().st_size for part in parts(path) if part.exists())


def is_language_model(path: Path) -> bool:
    """Whether it can write: it is no later or lone shard, projector, adapter or embedding model."""
    try:
        if parts(path)[0] != path or not all(part.is_file() for part in parts(path)):
            return False
        with path.open("rb") as file:
            settings = _settings(file)
    except (OSError, ValueError, LookupError, RecursionError, struct.error):
        return False
    family = settings.get("general.architecture")
    return (
        _VOCABULARY in settings
        and settings.get("general.type", "model") == "model"
        and settings.get(f"{family}.attention.causal", True) is True
        and not settings.get(f"{family}.pooling_type")
    )


def _settings(file: IO[bytes]) -> dict[str, object]:
    """The file's settings up to the vocabulary, which writers put after the model's shape."""
    magic, _version, _tensors, count = struct.unpack("<4sIQQ", file.read(24))
    if magic != _MAGIC or count > _MOST_ITEMS:
        raise ValueError
    settings: dict[str, object] = {}
    for _ in range(count):
        if (key := str(_value(file, "s"))) == _VOCABULARY:
            return settings | {key: None}
        settings[key] = _value(file, _type(file))
    return settings


def _type(file: IO[bytes]) -> str:
    number: int = struct.unpack("<I", file.read(4))[0]
    return _TYPES[number]


def _length(file: IO[bytes]) -> int:
    length: int = struct.unpack("<Q", file.read(8))[0]
    if length > _MOST_ITEMS:
        raise ValueError
    return length


def _value(file: IO[bytes], kind: str) -> object:
    """Read one setting's value. An array is skipped."""
    if kind == "s":
        return file.read(_length(file)).decode(errors="replace")
    if kind != "a":
        return struct.unpack(f"<{kind}", file.read(struct.calcsize(f"<{kind}")))[0]
    item, count = _type(file), _length(file)
    if item in "sa":
        for _ in range(count):
            _value(file, item)
    else:
        file.seek(count * struct.calcsize(f"<{item}"), os.SEEK_CUR)
    return None

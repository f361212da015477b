"""The models that the app knows, and which of them suit this computer."""

import re
from functools import cache
from importlib.resources import files

import msgspec

from hushtable_models.hardware import GIB

# A computer or a card sold with 8 GB reports a little less.
_REPORTED_SHARE = 0.85


class Weights(msgspec.Struct, frozen=True):
    """A GGUF file, or one shard of a checkpoint. `size` is in bytes."""

    name: str
    size: int
    sha256: str


class Budget(msgspec.Struct, frozen=True):
    """How many `tokens` a reply may have, how many `actions` a question, and when to doubt.

    A reply whose log-probability reaches `clear_logprob` needs no second derivation, and one below
    `least_logprob` is a best guess even if that agrees. Both are fitted to recorded runs, so a
    model that we have not measured has neither, and always works an answer out twice.
    One that answers an error of pandas, or being cut short, with the same code again is not given
    `bare_errors`.
    `name_bonus` makes up, as a log-probability, for taking a question about a name to want a number.
    """

    tokens: int = 400
    actions: int = 3
    clear_logprob: float | None = None
    least_logprob: float | None = None
    bare_errors: bool = True
    name_bonus: float = 0

    def finds_unlikely(self, logprob: float) -> bool:
        return self.least_logprob is not None and logprob < self.least_logprob

    def allowing(self, margin: float) -> "Budget":
        """With both limits lower by this much."""
        limits = (self.clear_logprob, self.least_logprob)
        clear, least = (None if limit is None else limit - margin for limit in limits)
        return msgspec.structs.replace(self, clear_logprob=clear, least_logprob=least)


class Entry(msgspec.Struct, frozen=True):
    """A model: where it comes from, and what it needs to run.

    `extra_files` are what a checkpoint needs beyond its weights, shape and tokenizer.

    `gpu_gb` is the memory of a GPU's own without which the model is too slow to recommend.
    """

    name: str
    title: str
    repository: str = ""
    revision: str = ""
    weights: tuple[Weights, ...] = ()
    extra_files: tuple[str, ...] = ()
    quantization: str = "Q4_K_M"
    licence: str = "Apache-2.0"
    memory_gb: int = 0
    gpu_gb: int = 0
    embeds: bool = False
    offered: bool = True
    measured: bool = False
    budget: Budget = Budget()

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.weights)

    @property
    def is_checkpoint(self) -> bool:
        return any(file.name.endswith(".safetensors") for file in self.weights)

    @property
    def needs(self) -> str:
        card = f" and a graphics card with {self.gpu_gb} GB" if self.gpu_gb else ""
        return f"{self.memory_gb} GB of memory{card}"

    def fits(self, memory_bytes: int, gpu_bytes: int) -> bool:
        gigabyte = _REPORTED_SHARE * GIB
        return memory_bytes >= self.memory_gb * gigabyte and gpu_bytes >= self.gpu_gb * gigabyte


class _Catalogue(msgspec.Struct):
    model: tuple[Entry, ...]
    embedding: Entry


@cache
def _read() -> _Catalogue:
    text = files("hushtable_models").joinpath("catalogue.toml").read_bytes()
    return msgspec.toml.decode(text, type=_Catalogue)


def catalogue() -> tuple[Entry, ...]:
    """The language models, best first."""
    return _read().model


def embedding_entry() -> Entry:
    return _read().embedding


def own_entry(name: str, title: str = "") -> Entry:
    """An entry for a model that the person brought."""
    return Entry(name, title or name, licence="Your own")


def name_for(title: str) -> str:
    """A model's title as a name that can be typed in a terminal."""
    return re.sub(r"[^\w.]+", "-", title.lower())


def recommended(memory_bytes: int, gpu_bytes: int) -> list[Entry]:
    """The offered models that fit, best first."""
    return [entry for entry in catalogue() if entry.offered and entry.fits(memory_bytes, gpu_bytes)]

"""The models that the app knows, and which of them suit this computer."""

from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec

from hushtable_models.hardware import GIB

# How much help the analyst gives a model. Those that we have not measured are left free.
Guidance = Literal["close", "free"]


class Entry(msgspec.Struct, frozen=True):
    """`sha256` and `download_bytes` are those of `file`, or of a checkpoint's weights."""

    name: str
    title: str
    repository: str = ""
    revision: str = ""
    file: str | None = None
    download_bytes: int = 0
    sha256: str = ""
    quantization: str = "Q4_K_M"
    licence: str = "Apache-2.0"
    memory_gb: int = 0
    needs_gpu: bool = False
    offered: bool = True
    measured: bool = False
    guidance: Guidance = "free"

    def fits(self, memory_bytes: int, has_gpu: bool) -> bool:
        # A computer sold with 8 GB reports a little less.
        return memory_bytes >= 0.85 * self.memory_gb * GIB and (has_gpu or not self.needs_gpu)


@cache
def catalogue() -> tuple[Entry, ...]:
    text = files("hushtable_models").joinpath("catalogue.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Entry, ...]])["model"]


def recommended(memory_bytes: int, has_gpu: bool) -> list[Entry]:
    """The offered models that fit, best first."""
    return [entry for entry in catalogue() if entry.offered and entry.fits(memory_bytes, has_gpu)]

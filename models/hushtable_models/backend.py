"""Where and how a loaded model runs."""

from enum import StrEnum

from msgspec import Struct


class Way(StrEnum):
    """A way of running a model. Each is safer than the one before.

    CPU leaves every GPU alone. PLAIN also does without special layouts of the weights and, where
    the build has a choice, without the newest instruction sets.
    """

    USUAL = "usual"
    CPU = "cpu"
    PLAIN = "plain"

    @property
    def safer(self) -> "Way | None":
        return {Way.USUAL: Way.CPU, Way.CPU: Way.PLAIN}.get(self)


class Backend(Struct, frozen=True):
    """Where a loaded model runs. `notice` explains why a GPU that is there is not used."""

    device: str
    gpu_layers: int
    threads: int
    context_tokens: int
    notice: str | None = None
    way: Way = Way.USUAL


class Speed(Struct, frozen=True):
    """How fast a model reads and writes, in tokens a second."""

    reading: float
    writing: float

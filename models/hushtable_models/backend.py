"""Where and how a loaded model runs."""

from msgspec import Struct


class Backend(Struct, frozen=True):
    """Where a loaded model runs. `notice` explains a fallback."""

    device: str
    gpu_layers: int
    threads: int
    context_tokens: int
    notice: str | None = None

"""Start a model as the settings and earlier crashes on this computer say."""

from collections.abc import Callable

from hushtable.workspace.home import (
    Settings,
    model_store,
    prompt_cache,
    remember_fallback,
    way_to_run,
)
from hushtable_models import hardware
from hushtable_models.backend import Way
from hushtable_models.client import ModelProcess
from hushtable_models.store import Installed

FALLBACKS = {
    Way.CPU: "The model crashed, so it now runs on the CPU only.",
    Way.PLAIN: "The model crashed, so it now runs on the CPU in a slower, safer way.",
}


def start_model(
    model: Installed, settings: Settings, tell: Callable[[str], object]
) -> ModelProcess:
    """Start a model's process.

    `tell` gets a sentence, on any thread, if the model has had to be run in a safer way.
    """

    def fell_back(way: Way) -> None:
        remember_fallback(way)
        tell(f"{FALLBACKS[way]} You can undo this in Settings.")

    return ModelProcess(
        model.path,
        prompt_cache(),
        embedding=model_store().embedding_file,
        way=way_to_run(settings),
        fell_back=fell_back,
    )


def usable_gpus(settings: Settings) -> list[hardware.Gpu]:
    """The graphics cards that a model may use.

    A driver that is not to be used is not even asked.
    """
    return hardware.gpus() if way_to_run(settings) == Way.USUAL else []

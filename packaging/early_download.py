"""`early_download.py cpu|gpu ARGS`: download the model that the app's ARGS agree to, and no more.

It runs while llama.cpp is being built, so it converts nothing. It may be ended at any moment, and
may fail in silence: the app goes on from where it stopped, and says what is wrong.
"""

import sys
import threading
from pathlib import Path
from typing import Any

import typer

from hushtable.cli.commands import app
from hushtable.sources.opening import origin_of
from hushtable.workspace.home import model_store
from hushtable_models import hardware
from hushtable_models.catalogue import Entry, catalogue, recommended


def agreed(arguments: list[str], for_gpu: bool) -> Entry | None:
    """The model that the app would download, given these arguments."""
    flags = _flags(arguments)
    origins = [origin_of(source) for source in flags.get("sources") or ()]
    if origins and all(isinstance(each, Path) and not each.exists() for each in origins):
        return None  # The app will report the mistyped name, and fetch nothing.
    installed = [model.entry.name for model in model_store().installed()]
    if name := flags.get("model") or flags.get("name"):
        return next((e for e in catalogue() if e.name == name and name not in installed), None)
    # Which model suits a GPU is known only once llama.cpp can ask its driver.
    if flags.get("yes") and not installed and not for_gpu:
        return next(iter(recommended(hardware.memory_bytes(), gpu_bytes=0)), None)
    return None


def _flags(arguments: list[str]) -> dict[str, Any]:
    """The arguments as the app reads them. Empty for a command that fetches no model."""
    command: Any = typer.main.get_command(app)
    match arguments:
        case ["models", "get", *rest]:
            command = command.commands["models"].commands["get"]
        case ["ask" | "suggest" | "eval" | "doctor" as name, *rest]:
            command = command.commands[name]
        case _:
            return {}
    return dict(command.make_context("hushtable", rest).params)


def main(build: str, *arguments: str) -> None:
    if not (entry := agreed(list(arguments), build == "gpu")):
        return

    def report(stage: str, done: int, total: int) -> None:
        what = stage.removeprefix("Downloading ")
        print(f"downloading {what}, {done / 1e9:.1f} of {total / 1e9:.1f} GB", flush=True)

    model_store().download(entry, report, threading.Event())


if __name__ == "__main__":
    main(*sys.argv[1:])

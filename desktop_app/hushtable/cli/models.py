"""`hushtable models`, and choosing the model for the other commands."""

import contextlib
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from hushtable.cli.terminal import (
    CommandError,
    Json,
    Yes,
    clear_errors,
    print_json,
    remarks,
    results,
)
from hushtable.sources.opening import Origin
from hushtable.workspace.home import load_settings, model_store, prompt_cache, usual_model
from hushtable_models import hardware
from hushtable_models.catalogue import Entry, catalogue, recommended
from hushtable_models.client import ModelProcess
from hushtable_models.errors import HubRefusedError
from hushtable_models.store import Installed, Progress

app = typer.Typer(help="List, get, add and remove models.", no_args_is_help=True)


@dataclass(frozen=True)
class Loaded:
    entry: Entry
    process: ModelProcess


@contextlib.contextmanager
def started(name: str | None, yes: bool, sources: Sequence[Origin] = ()) -> Iterator[Loaded]:
    """A mistyped file name is reported before gigabytes are fetched for it."""
    if sources and not any(not isinstance(each, Path) or each.exists() for each in sources):
        raise CommandError(f"{sources[0]} was not found. Check its name and folder.")
    store = model_store()
    if name:
        model = store.find(name) or _get(_entry(name))
    else:
        model = usual_model(load_settings()) or _offer(_fitting(), yes)
    with contextlib.closing(ModelProcess(model.path, prompt_cache())) as process:
        yield Loaded(model.entry, process)


def started_if_any(
    name: str | None, yes: bool, sources: Sequence[Origin] = ()
) -> contextlib.AbstractContextManager[Loaded | None]:
    return (
        started(name, yes, sources)
        if name or yes or model_store().installed()
        else contextlib.nullcontext()
    )


@app.command("list")
@clear_errors
def list_models(json: Json = False) -> None:
    """The models that are installed, and those that can be fetched."""
    installed = {model.entry.name: model for model in model_store().installed()}
    entries = {
        entry.name: entry for entry in (*catalogue(), *(m.entry for m in installed.values()))
    }
    memory, has_gpu = hardware.memory_bytes(), bool(hardware.gpus())
    for name, entry in entries.items():
        path = installed[name].path if name in installed else None
        fits = entry.fits(memory, has_gpu)
        if json:
            facts = {
                "download_bytes": entry.download_bytes,
                "licence": entry.licence,
                "fits": fits,
                "measured": entry.measured,
            }
            print_json({"name": name, "path": path and str(path), **facts})
        else:
            state = "installed" if path else f"{entry.download_bytes / 1e9:.1f} GB to download"
            tags = ["too large for this computer"] * (not fits) + ["for tests only"] * (
                not entry.offered
            )
            results.print(f"{name:<16}{', '.join([state, entry.licence, *tags])}")


@app.command()
@clear_errors
def get(name: str, yes: Yes = False, json: Json = False) -> None:
    """Download a model. With --yes, take the next that fits if the hub refuses it."""
    entry = _entry(name)
    smaller = [other for other in _fitting() if catalogue().index(other) > catalogue().index(entry)]
    _report(_offer([entry, *smaller], yes=True) if yes else _get(entry), json)


@app.command()
@clear_errors
def add(path: Path, json: Json = False) -> None:
    """Add a GGUF file, or a folder with a Llama checkpoint in safetensors."""
    with _progress() as progress:
        model = model_store().add(path, progress, threading.Event())
    _report(model, json)


@app.command()
@clear_errors
def remove(name: str, json: Json = False) -> None:
    """Delete an installed model."""
    model_store().remove(name)
    if json:
        print_json({"name": name, "path": None})
    else:
        results.print(f"Removed {name}.")


def _report(model: Installed, json: bool) -> None:
    if json:
        print_json({"name": model.entry.name, "path": str(model.path)})
    else:
        results.print(f"{model.entry.name} is installed.")


def _entry(name: str) -> Entry:
    for entry in catalogue():
        if entry.name == name:
            return entry
    raise CommandError(f"There is no model called {name}. See `hushtable models list`.")


def _fitting() -> list[Entry]:
    return recommended(hardware.memory_bytes(), bool(hardware.gpus()))


def _offer(entries: Sequence[Entry], yes: bool) -> Installed:
    for entry in entries:
        question = f"Download {entry.title} ({entry.download_bytes / 1e9:.1f} GB, {entry.licence})?"
        if not (yes or (sys.stdin.isatty() and typer.confirm(question, default=True, err=True))):
            break
        try:
            return _get(entry)
        except HubRefusedError as error:
            if entry == entries[-1]:
                raise
            remarks.print(str(error))
    raise CommandError(
        "There is no model yet: add --yes to download one, or see `hushtable models`."
    )


def _get(entry: Entry) -> Installed:
    with _progress() as progress:
        return model_store().get(entry, progress, threading.Event())


@contextlib.contextmanager
def _progress() -> Iterator[Progress]:
    from rich import progress as bars

    columns = (bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=remarks, transient=True) as bar:
        task, stages = bar.add_task(""), set()

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages.add(stage)
                remarks.print(f"{stage}…")
            bar.update(task, completed=done, total=total or None, visible=bool(total))

        yield report

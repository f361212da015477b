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
    printable,
    remarks,
    results,
)
from hushtable.sources.opening import Origin
from hushtable.workspace.home import load_settings, model_store, usual_model
from hushtable.workspace.model_start import start_model, usable_gpus
from hushtable.workspace.writing import as_text
from hushtable_models import hardware
from hushtable_models.catalogue import Entry, catalogue, embedding_entry, recommended
from hushtable_models.client import ModelProcess
from hushtable_models.errors import HubRefusedError
from hushtable_models.installing import Progress
from hushtable_models.store import Installed

app = typer.Typer(help="List, get, add and remove models.", no_args_is_help=True)


@dataclass(frozen=True)
class Loaded:
    """A running model, with its entry in the catalogue."""

    entry: Entry
    process: ModelProcess


@contextlib.contextmanager
def started(name: str | None, yes: bool, sources: Sequence[Origin] = ()) -> Iterator[Loaded]:
    """Start the named model, or the usual one, and fetch it first if need be.

    A mistyped file name is reported before gigabytes are fetched for it.
    """
    if sources and not any(not isinstance(each, Path) or each.exists() for each in sources):
        raise CommandError(f"{sources[0]} was not found. Check its name and folder.")
    store, settings = model_store(), load_settings()
    if name:
        model = store.find(name) or _get(_entry(name))
    else:
        model = usual_model(settings) or _offer(fitting(), yes)
    with contextlib.closing(start_model(model, settings, remarks.print)) as process:
        yield Loaded(model.entry, process)


def started_if_any(
    name: str | None, yes: bool, sources: Sequence[Origin] = ()
) -> contextlib.AbstractContextManager[Loaded | None]:
    return (
        started(name, yes, sources)
        if name or yes or usual_model(load_settings())
        else contextlib.nullcontext()
    )


@app.command("list")
@clear_errors
def list_models(json: Json = False) -> None:
    """The models that are installed, those that can be fetched, and those of other programs."""
    store = model_store()
    here = {model.entry.name: model for model in (*store.installed(), *store.elsewhere())}
    entries = {entry.name: entry for entry in (*catalogue(), *(m.entry for m in here.values()))}
    room, width = _room(), max(map(len, entries)) + 2
    for name, entry in entries.items():
        model, fits = here.get(name), entry.fits(*room)
        if json:
            print_json(
                {
                    "name": name,
                    "path": model and as_text(model.path),
                    "download_bytes": entry.download_bytes,
                    "licence": entry.licence,
                    "fits": fits,
                    "measured": entry.measured,
                    "found_in": model and model.found_in,
                }
            )
        else:
            results.print(printable(f"{name:<{width}}{_described(entry, model, fits)}"))


def _described(entry: Entry, model: Installed | None, fits: bool) -> str:
    if model and model.found_in:
        return f"found in {model.found_in}"
    state = "installed" if model else f"{entry.download_bytes / 1e9:.1f} GB to download"
    facts = [state, entry.licence]
    if not fits:
        facts.append(f"needs {entry.needs}")
    if not entry.offered:
        facts.append("not recommended")
    return ", ".join(facts)


@app.command()
@clear_errors
def get(name: str, yes: Yes = False, json: Json = False) -> None:
    """Download a model. With --yes, take the next that fits if the hub refuses it."""
    entry = embedding_entry() if name == embedding_entry().name else _entry(name)
    if yes and not entry.embeds:
        later = catalogue()[catalogue().index(entry) + 1 :]
        model = _offer([entry, *(other for other in fitting() if other in later)], yes=True)
    else:
        model = _get(entry)
    if not model_store().embedding_file.exists():
        remarks.print(
            "The embedding model could not be fetched. Questions are answered without it; "
            f"`hushtable models get {embedding_entry().name}` tries again."
        )
    _report(model, json)


@app.command()
@clear_errors
def add(path: Path, json: Json = False) -> None:
    """Add a GGUF file, or a folder with a Llama or SmolLM3 checkpoint in safetensors."""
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


def _room() -> tuple[int, int]:
    return hardware.memory_bytes(), hardware.card_bytes(usable_gpus(load_settings()))


def fitting() -> list[Entry]:
    return recommended(*_room())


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

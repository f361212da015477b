"""The folder of installed models: a GGUF file for each, or its shards, named after it."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hushtable_models import gguf_files, installing, other_apps
from hushtable_models.catalogue import Entry, catalogue, embedding_entry, name_for, own_entry
from hushtable_models.errors import CancelledError, ModelError
from hushtable_models.installing import Progress

log = logging.getLogger(__name__)

# Windows refuses to delete a mapped file, and unmaps it a moment after its process has ended.
REMOVAL_PAUSES_S = (0.1, 0.3, 0.6, 1.0, 2.0)

_Step = Callable[[Entry, Path, Progress, threading.Event], object]


@dataclass(frozen=True)
class Installed:
    """A model whose file is on this computer. `found_in` names any other program that owns it."""

    entry: Entry
    path: Path
    found_in: str | None = None


def embedding_file_in(folder: Path) -> Path:
    """The embedding model's place: a subfolder, so that it is never taken for a language model."""
    return folder / "embeddings" / f"{embedding_entry().name}.gguf"


class ModelStore:
    """Finds, installs and removes models.

    Models are put in `folder`. Those in the folders of a `kit` are used where they lie.
    """

    def __init__(self, folder: Path, kit: Sequence[Path] = ()) -> None:
        self.folder, self._kit = folder, kit

    @property
    def embedding_file(self) -> Path:
        """Where the embedding model is, or will be."""
        places = [embedding_file_in(folder) for folder in (self.folder, *self._kit)]
        return next((file for file in places if file.exists()), places[0])

    def installed(self) -> list[Installed]:
        """Catalogue models best first, then the person's own; last those that are not offered."""
        known = {entry.name: entry for entry in catalogue()}
        order = list(known)
        folders = (*self._kit, self.folder)
        files = {name: file for folder in folders for name, file in _models_in(folder).items()}
        found = [
            Installed(known.get(name) or own_entry(name), file) for name, file in files.items()
        ]
        return sorted(
            found, key=lambda m: (not m.entry.offered, [*order, m.entry.name].index(m.entry.name))
        )

    def elsewhere(self) -> list[Installed]:
        """The language models of other programs. This searches their folders."""
        ours = {model.path.resolve() for model in self.installed()}
        return [
            Installed(own_entry(found.name, found.title), found.path, found.app)
            for found in other_apps.find_models()
            if found.path.resolve() not in ours
        ]

    def named(self, name: str) -> Installed | None:
        """The installed model of this name. Only another program's has a slash in its name."""
        models = self.elsewhere() if "/" in name else self.installed()
        return next((model for model in models if model.entry.name == name), None)

    def find(self, name_or_path: str) -> Installed | None:
        """The model with this name or file. None for a catalogue model that is not installed yet."""
        path = Path(name_or_path).expanduser()
        is_path = "/" in name_or_path and path.is_file()
        if not is_path and (model := self.named(name_or_path)):
            return model
        if any(entry.name == name_or_path for entry in catalogue()):
            return None
        if not path.is_file():
            raise ModelError(
                f"There is no model called {name_or_path}. See `hushtable models list`."
            )
        gguf_files.check(path)
        known = next((entry for entry in catalogue() if entry.name == path.stem), None)
        return Installed(known or own_entry(path.stem), path.absolute())

    def get(self, entry: Entry, progress: Progress, stop: threading.Event) -> Installed:
        """Install a model, and with it the embedding model if that can be had."""
        self._with_embedding(installing.fetch, entry, progress, stop)
        return Installed(entry, self._place(entry))

    def download(self, entry: Entry, progress: Progress, stop: threading.Event) -> None:
        """The part of `get` that needs the network, and does not need llama.cpp."""
        self._with_embedding(installing.stage, entry, progress, stop)

    def add(self, path: Path, progress: Progress, stop: threading.Event) -> Installed:
        """Copy a GGUF file in, with its other shards, or convert a checkpoint folder.

        The original is left as it is.
        """
        is_sharded = len(gguf_files.parts(path)) > 1
        title = gguf_files.title(path) if is_sharded else path.resolve().name.removesuffix(".gguf")
        name = name_for(title).removesuffix("-instruct")
        entry = next((e for e in catalogue() if e.name == name), own_entry(name))
        target = self._place(entry)
        with installing.reserved(entry, target):
            if target.exists() or name in _models_in(self.folder):
                raise ModelError(f"{name} is already installed. Remove it first to replace it.")
            if path.is_dir():
                progress(f"Preparing {title}", 0, 0)
                installing.convert(entry, path, target, stop)
            elif is_sharded:
                target = _copy_shards(path, target, progress, stop)
            else:
                gguf_files.check(path)
                installing.copy(path, target, progress, stop)
        return Installed(entry, target)

    def remove(self, name: str) -> None:
        model = self.named(name)
        if model is None and name == embedding_entry().name and self.embedding_file.exists():
            model = Installed(embedding_entry(), self.embedding_file)
        if model is None:
            raise ModelError(f"{name} is not installed. See `hushtable models list`.")
        if model.found_in:
            raise ModelError(f"{name} belongs to {model.found_in}. Remove it there.")
        try:
            for part in filter(Path.exists, gguf_files.parts(model.path)):
                _delete(part)
        except OSError as error:
            raise ModelError(f"{name} could not be removed ({error.strerror}).") from error

    def _place(self, entry: Entry) -> Path:
        if entry.embeds:
            return self.embedding_file
        return _models_in(self.folder).get(entry.name, self.folder / f"{entry.name}.gguf")

    def _with_embedding(
        self, step: _Step, entry: Entry, progress: Progress, stop: threading.Event
    ) -> None:
        def take(wanted: Entry) -> None:
            if not (target := self._place(wanted)).exists():
                with installing.reserved(wanted, target):
                    if not target.exists():
                        step(wanted, target, progress, stop)

        take(entry)
        try:
            take(embedding_entry())
        except (ModelError, CancelledError):
            log.warning("The embedding model was not fetched.", exc_info=True)


def _models_in(folder: Path) -> dict[str, Path]:
    """Each model's file by its name. llama.cpp is given the first of several shards."""
    files = sorted(folder.glob("*.gguf"))
    return {gguf_files.title(file): gguf_files.parts(file)[0] for file in files}


def _copy_shards(path: Path, target: Path, progress: Progress, stop: threading.Event) -> Path:
    """Copy all of a model's shards or none, and give the first. They keep their numbers."""
    shards, title = gguf_files.parts(path), gguf_files.title(path)
    for shard in shards:
        gguf_files.check(shard)
    copies = [target.with_stem(target.stem + shard.stem.removeprefix(title)) for shard in shards]
    with contextlib.ExitStack() as undoing:
        for shard, copy in zip(shards, copies, strict=True):
            for file in (copy, copy.with_suffix(".part")):
                undoing.callback(file.unlink, missing_ok=True)
            installing.copy(shard, copy, progress, stop)
        undoing.pop_all()
    return copies[0]


def _delete(file: Path) -> None:
    for pause in REMOVAL_PAUSES_S:
        with contextlib.suppress(PermissionError):
            return file.unlink()
        time.sleep(pause)
    return file.unlink()

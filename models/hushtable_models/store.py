"""The folder of installed models: one GGUF file a model, named after it."""

import contextlib
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import filelock

from hushtable_models.catalogue import Entry, catalogue
from hushtable_models.errors import CancelledError, ModelError

# What is happening, and how far along in bytes; a total of 0 means that it is not known.
Progress = Callable[[str, int, int], None]

_CHECKPOINT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
# The checkpoint, its 16-bit copy and the quantized result exist together for a moment.
_CONVERSION_SPACE = 2.5
_COPY_BYTES = 8 << 20


@dataclass(frozen=True)
class Installed:
    entry: Entry
    path: Path


class ModelStore:
    """Models are put in `folder`. Those in the folders of a `kit` are used where they lie."""

    def __init__(self, folder: Path, kit: Sequence[Path] = ()) -> None:
        self.folder, self._kit = folder, kit

    def installed(self) -> list[Installed]:
        """Catalogue models best first, then the person's own; last those meant for tests."""
        known = {entry.name: entry for entry in catalogue()}
        order = list(known)
        folders = (*self._kit, self.folder)
        files = {file.stem: file for folder in folders for file in sorted(folder.glob("*.gguf"))}
        found = [
            Installed(known.get(name) or _own_entry(name), file) for name, file in files.items()
        ]
        return sorted(
            found, key=lambda m: (not m.entry.offered, [*order, m.entry.name].index(m.entry.name))
        )

    def find(self, name_or_path: str) -> Installed | None:
        """None for a catalogue model that is not installed yet."""
        for model in self.installed():
            if model.entry.name == name_or_path:
                return model
        if any(entry.name == name_or_path for entry in catalogue()):
            return None
        path = Path(name_or_path).expanduser()
        if not path.is_file():
            raise ModelError(
                f"There is no model called {name_or_path}. See `hushtable models list`."
            )
        _check_gguf(path)
        known = next((entry for entry in catalogue() if entry.name == path.stem), None)
        return Installed(known or _own_entry(path.stem), path.absolute())

    def get(self, entry: Entry, progress: Progress, stop: threading.Event) -> Installed:
        with self._installing(entry) as target:
            if not target.exists():
                self._fetch(entry, target, progress, stop)
        return Installed(entry, target)

    def add(self, path: Path, progress: Progress, stop: threading.Event) -> Installed:
        """Copy a GGUF file in, or convert a checkpoint folder. The original is left as it is."""
        title = path.resolve().name.removesuffix(".gguf")
        name = re.sub(r"[^\w.]+", "-", title.lower()).removesuffix("-instruct")
        entry = next((e for e in catalogue() if e.name == name), _own_entry(name))
        with self._installing(entry) as target:
            if target.exists():
                raise ModelError(f"{name} is already installed. Remove it first to replace it.")
            if path.is_dir():
                progress(f"Preparing {title}", 0, 0)
                _convert(path, target, entry.quantization, stop)
            else:
                _check_gguf(path)
                self._check_space(path.stat().st_size)
                _copy(path, target, progress, stop)
        return Installed(entry, target)

    def remove(self, name: str) -> None:
        model = next((model for model in self.installed() if model.entry.name == name), None)
        if model is None:
            raise ModelError(f"{name} is not installed. See `hushtable models list`.")
        try:
            model.path.unlink()
        except OSError as error:
            raise ModelError(f"{name} could not be removed ({error.strerror}).") from error

    @contextlib.contextmanager
    def _installing(self, entry: Entry) -> Iterator[Path]:
        """Where the model goes, which no other copy of the app writes meanwhile."""
        target = self.folder / f"{entry.name}.gguf"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(target.with_suffix(".lock"), blocking=False):
                try:
                    yield target
                finally:
                    for leftover in (".f16.part", ".part"):
                        target.with_suffix(leftover).unlink(missing_ok=True)
        except filelock.Timeout as error:
            raise ModelError(f"Another Hushtable is getting {entry.title}. Wait for it.") from error
        except OSError as error:
            raise ModelError(f"{entry.title} could not be saved ({error.strerror}).") from error

    def _fetch(self, entry: Entry, target: Path, progress: Progress, stop: threading.Event) -> None:
        from hushtable_models.download import download

        def report(done: int) -> None:
            progress(f"Downloading {entry.title}", done, entry.download_bytes)

        staging = target.with_suffix(".download")
        staging.mkdir(exist_ok=True)
        have = sum(file.stat().st_size for file in staging.iterdir())
        self._check_space(entry.download_bytes * (1 if entry.file else _CONVERSION_SPACE) - have)
        weights = entry.file or "model.safetensors"
        download(entry, weights, staging / weights, entry.sha256, report, stop)
        if entry.file:
            (staging / weights).replace(target)
        else:
            for file in _CHECKPOINT_FILES:
                download(entry, file, staging / file, None, lambda _: None, stop)
            progress(f"Preparing {entry.title} for this computer", 0, 0)
            _convert(staging, target, entry.quantization, stop)
        shutil.rmtree(staging)

    def _check_space(self, needed: float) -> None:
        if (free := shutil.disk_usage(self.folder).free) < needed:
            raise ModelError(
                f"This needs {needed / 1e9:.1f} GB of disk space and {free / 1e9:.1f} GB is free. "
                "Make room and try again."
            )


def _own_entry(name: str) -> Entry:
    return Entry(name, name, licence="Your own")


def _check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"{path.name} could not be read ({error.strerror}).") from error
    if magic != b"GGUF":
        raise ModelError(f"{path.name} is not a GGUF model file. Choose another.")


def _copy(source: Path, target: Path, progress: Progress, stop: threading.Event) -> None:
    """In pieces, since a model has gigabytes and `shutil` cannot be stopped."""
    partial, size = target.with_suffix(".part"), source.stat().st_size
    with source.open("rb") as original, partial.open("wb") as copy:
        while piece := original.read(_COPY_BYTES):
            copy.write(piece)
            progress(f"Copying {source.stem}", copy.tell(), size)
            if stop.is_set():
                raise CancelledError
    partial.replace(target)


def _convert(checkpoint: Path, target: Path, quantization: str, stop: threading.Event) -> None:
    """In a process of its own: quantizing is one long C call, which only a kill can stop."""
    command = [sys.executable, "-P", "-m", "hushtable_models.convert"]
    command += [str(checkpoint), str(target), quantization]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            while process.poll() is None:
                if stop.wait(0.1):
                    raise CancelledError
        finally:
            process.kill()
        if process.returncode:
            raise ModelError(
                process.communicate()[0].strip() or f"{checkpoint.name} could not be converted."
            )

"""The slow ways in which a model file comes to be: download, conversion and copy."""

import contextlib
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock

from hushtable_models.catalogue import Entry
from hushtable_models.errors import CancelledError, ModelError

# What is happening, and how far along in bytes; a total of 0 means that it is not known.
Progress = Callable[[str, int, int], None]

_CHECKPOINT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
# The checkpoint, its 16-bit copy and the quantized result exist together for a moment.
_CONVERSION_SPACE = 2.5
_COPY_BYTES = 8 << 20


@contextlib.contextmanager
def reserved(entry: Entry, target: Path) -> Iterator[None]:
    """Lock `target` against other copies of the app, and delete half-written files afterwards."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(target.with_suffix(".lock"), blocking=False):
            try:
                yield
            finally:
                for leftover in (".f16.part", ".part"):
                    target.with_suffix(leftover).unlink(missing_ok=True)
                # This fails if it holds anything to go on from.
                with contextlib.suppress(OSError):
                    target.with_suffix(".download").rmdir()
    except filelock.Timeout as error:
        raise ModelError(f"Another Hushtable is getting {entry.title}. Wait for it.") from error
    except OSError as error:
        raise ModelError(f"{entry.title} could not be saved ({error.strerror}).") from error


def stage(entry: Entry, target: Path, progress: Progress, stop: threading.Event) -> Path:
    """Download the entry's files into a folder beside `target`, and give that folder."""
    from hushtable_models.download import download

    def report(done: int) -> None:
        progress(f"Downloading {entry.title}", earlier + done, entry.download_bytes)

    staging = target.with_suffix(".download")
    staging.mkdir(exist_ok=True)
    have = sum(file.stat().st_size for file in staging.iterdir())
    needed = entry.download_bytes * (_CONVERSION_SPACE if entry.is_checkpoint else 1)
    _check_space(staging, needed - have)
    # The small files first, so that a refusal of one does not come after gigabytes.
    for name in (*_CHECKPOINT_FILES, *entry.extra_files) if entry.is_checkpoint else ():
        download(entry, name, staging / name, None, lambda _: None, stop)
    earlier = 0
    for file in entry.weights:
        download(entry, file.name, staging / file.name, file.sha256, report, stop)
        earlier += file.size
    return staging


def fetch(entry: Entry, target: Path, progress: Progress, stop: threading.Event) -> None:
    """Download a model, and convert it if it is a checkpoint."""
    staging = stage(entry, target, progress, stop)
    if entry.is_checkpoint:
        progress(f"Preparing {entry.title} for this computer", 0, 0)
        convert(entry, staging, target, stop)
    else:
        (staging / entry.weights[0].name).replace(target)
    shutil.rmtree(staging)


def copy(source: Path, target: Path, progress: Progress, stop: threading.Event) -> None:
    """Copy a model file in pieces, since it has gigabytes and `shutil` cannot be stopped."""
    partial, size = target.with_suffix(".part"), source.stat().st_size
    _check_space(target.parent, size)
    with source.open("rb") as original, partial.open("wb") as output:
        while piece := original.read(_COPY_BYTES):
            output.write(piece)
            progress(f"Copying {source.stem}", output.tell(), size)
            if stop.is_set():
                raise CancelledError
    partial.replace(target)


def convert(entry: Entry, checkpoint: Path, target: Path, stop: threading.Event) -> None:
    """Convert a checkpoint in another process, since only a kill can stop the quantizing."""
    command = [sys.executable, "-P", "-m", "hushtable_models.convert"]
    command += [str(checkpoint), str(target), entry.quantization]
    if entry.embeds:
        command.append("embeds")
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


def _check_space(folder: Path, needed: float) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise ModelError(
            f"This needs {needed / 1e9:.1f} GB of disk space and {free / 1e9:.1f} GB is free. "
            "Make room and try again."
        )

"""The GGUF models that other programs keep on this computer. Their folders are only read."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs

from hushtable_models import gguf_files
from hushtable_models.catalogue import name_for

# A title, and a file that may be a model.
_Files = Iterator[tuple[str, Path]]


class Found(NamedTuple):
    """A model file of another `app`. Its `name` is such as `ollama/qwen3-4b`."""

    name: str
    title: str
    path: Path
    app: str


def find_models() -> list[Found]:
    found: dict[str, Found] = {}
    seen: set[Path] = set()
    for app, files in _APPS.items():
        # One program's unreadable folder must not hide the others'.
        with contextlib.suppress(OSError, RuntimeError):
            for title, path in files():
                if not gguf_files.is_language_model(path) or path.resolve() in seen:
                    continue
                seen.add(path.resolve())
                title = title.encode(errors="replace").decode()
                name = first = f"{name_for(app)}/{name_for(title)}"
                copies = 1
                while name in found:
                    copies += 1
                    name = f"{first}-{copies}"
                found[name] = Found(name, title, path, app)
    return list(found.values())


def _gguf_files(*folders: Path) -> _Files:
    for folder in folders:
        for file in sorted(folder.rglob("*.gguf")):
            # Jan calls every file this, and names its folder.
            yield file.parent.name if file.name == "model.gguf" else gguf_files.title(file), file


class _LmStudioSettings(msgspec.Struct, rename="camel"):
    downloads_folder: str


def _lm_studio() -> _Files:
    for home in (Path.home() / ".lmstudio", Path.home() / ".cache" / "lm-studio"):
        folder = home / "models"
        with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
            text = (home / "settings.json").read_bytes()
            chosen = Path(msgspec.json.decode(text, type=_LmStudioSettings).downloads_folder)
            folder = chosen if chosen.is_absolute() else folder
        yield from _gguf_files(folder)


class _Layer(msgspec.Struct, rename="camel"):
    media_type: str
    digest: str


class _Manifest(msgspec.Struct):
    layers: list[_Layer]


def _ollama() -> _Files:
    """Ollama's models.

    Its files are named by their hash; `manifests/REGISTRY/OWNER/MODEL/TAG` says whose.
    """
    usual = [Path.home() / ".ollama" / "models", Path("/usr/share/ollama/.ollama/models")]
    for folder in [Path(chosen)] if (chosen := os.environ.get("OLLAMA_MODELS")) else usual:
        for file in sorted(folder.glob("manifests/*/*/*/*")):
            with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
                for layer in msgspec.json.decode(file.read_bytes(), type=_Manifest).layers:
                    if layer.media_type == "application/vnd.ollama.image.model":
                        blob = folder / "blobs" / layer.digest.replace(":", "-")
                        yield f"{file.parent.name}:{file.name}", blob


def _jan() -> _Files:
    homes = [
        platformdirs.user_data_path("Jan", appauthor=False, roaming=True) / "data",
        platformdirs.user_config_path("Jan", appauthor=False, roaming=True) / "data",
        Path.home() / "jan",
    ]
    return _gguf_files(*(home / part for home in homes for part in ("llamacpp/models", "models")))


def _hugging_face() -> _Files:
    """The models in Hugging Face's cache.

    Its links are not followed: only they carry the names by which shards find each other.
    """
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = Path(os.environ.get("HF_HOME") or caches / "huggingface")
    hub = Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()
    return _gguf_files(*sorted(hub.glob("models--*/snapshots")))


_APPS: dict[str, Callable[[], _Files]] = {
    "LM Studio": _lm_studio,
    "Ollama": _ollama,
    "Jan": _jan,
    "Hugging Face": _hugging_face,
}

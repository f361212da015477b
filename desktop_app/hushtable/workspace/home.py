"""The app's own folder, and everything that it keeps there."""

import contextlib
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import platformdirs
from msgspec import Meta

from hushtable.workspace.writing import SavingError, as_text, replacing
from hushtable_models.backend import Way
from hushtable_models.store import Installed, ModelStore

if TYPE_CHECKING:
    from hushtable_kernel.client import Limits

MAX_RECENT = 10
WORKSPACE_SUFFIX = ".hushtable"


class Settings(msgspec.Struct):
    """What the person has set, and their recent files.

    A `memory_gb` of 0 leaves the limit to the app. `window` is Qt's own record of its geometry.
    """

    model: str | None = None
    models_folder: str | None = None
    cpu_only: bool = False
    timeout_s: Annotated[int, Meta(ge=1, le=3600)] = 30
    memory_gb: Annotated[int, Meta(ge=0, le=1024)] = 0
    sample_rows: Annotated[int, Meta(ge=0, le=20)] = 0
    suggestions: Annotated[int, Meta(ge=1, le=24)] = 6
    theme: Literal["system", "light", "dark"] = "system"
    private: bool = False
    recent: list[str] = []
    window: bytes = b""

    def remember(self, path: Path) -> None:
        if not self.private:
            self.recent = list(dict.fromkeys([as_text(path.absolute()), *self.recent]))[:MAX_RECENT]


def home() -> Path:
    return Path(
        os.environ.get("HUSHTABLE_HOME") or platformdirs.user_data_dir("Hushtable", appauthor=False)
    )


def load_settings() -> Settings:
    """The stored settings.

    Damaged settings give way to private ones: the person may have asked for those.
    """
    return stored_settings() or Settings(private=True)


def stored_settings() -> Settings | None:
    """The settings on disk, or the usual ones if there are none. None if they are damaged."""
    try:
        return msgspec.json.decode((home() / "settings.json").read_bytes(), type=Settings)
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return None


def take_others_changes(settings: Settings, as_loaded: Settings) -> None:
    """Take over the settings that another copy of the app has changed, and this one has not."""
    stored = stored_settings() or as_loaded
    for name in Settings.__struct_fields__:
        if getattr(settings, name) == getattr(as_loaded, name):
            setattr(settings, name, getattr(stored, name))
    if settings.private:
        settings.recent = []


def save_settings(settings: Settings) -> None:
    with contextlib.suppress(OSError):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(home() / "settings.json") as file:
        file.write(msgspec.json.encode(settings))


def limits_of(settings: Settings) -> "Limits":
    from hushtable_kernel.client import Limits

    return Limits(settings.timeout_s, settings.memory_gb << 30 or Limits().memory_bytes)


def model_store() -> ModelStore:
    """The store of installed models.

    An offline kit has its models beside the bundled app: next to the program, or to its folder.
    """
    around = Path(sys.executable).resolve().parents[: 4 if sys.platform == "darwin" else 2]
    kit = [folder / "models" for folder in around] if getattr(sys, "frozen", False) else []
    return ModelStore(Path(load_settings().models_folder or home() / "models"), kit)


def usual_model(settings: Settings) -> Installed | None:
    """The one that the person chose, or else the best that is installed."""
    store = model_store()
    chosen = store.named(settings.model) if settings.model else None
    return chosen or next(iter(store.installed()), None)


class _Fallback(msgspec.Struct):
    """The way to run a model after a crash.

    It is kept apart from the settings, which the command line and the API never write.
    """

    way: Way
    versions: list[str]


def _versions() -> list[str]:
    """Another release may have cured the crash, so it begins in the usual way again."""
    return [version("hushtable"), version("llama-cpp-python")]


def _fallback_file() -> Path:
    return home() / "fallback.json"


def fallback() -> Way:
    """The way of running a model that worked after the last crash."""
    try:
        stored = msgspec.json.decode(_fallback_file().read_bytes(), type=_Fallback)
        return stored.way if stored.versions == _versions() else Way.USUAL
    except (OSError, ValueError, ImportError, RecursionError, msgspec.MsgspecError):
        return Way.USUAL


def remember_fallback(way: Way) -> None:
    """Store the way of running a model that worked.

    If it cannot be stored, the next start only has to find it again.
    """
    with contextlib.suppress(OSError, SavingError):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(_fallback_file()) as file:
            file.write(msgspec.json.encode(_Fallback(way, _versions())))


def forget_fallback() -> None:
    with contextlib.suppress(OSError):
        _fallback_file().unlink()


def way_to_run(settings: Settings) -> Way:
    way = fallback()
    return Way.CPU if settings.cpu_only and way == Way.USUAL else way


def prompt_cache() -> Path:
    """The folder for the model's reading of the app's fixed prompts. It holds no user data."""
    return home() / "cache"


def log_folder() -> Path:
    return home() / "logs"


def recovery_folder() -> Path:
    return home() / "recovery"


def forget_everything(settings: Settings) -> None:
    """Delete all that the app has stored, but for the models and where they are.

    Those hold nothing of the person's, and are slow to fetch. Whoever asked for private mode or the
    CPU still wants it. Deleting comes first, as it works on a full disk.
    """
    fresh = Settings(
        models_folder=settings.models_folder, private=settings.private, cpu_only=settings.cpu_only
    )
    for name, value in msgspec.structs.asdict(fresh).items():
        setattr(settings, name, value)
    for folder in (prompt_cache(), recovery_folder(), log_folder()):
        shutil.rmtree(folder, ignore_errors=True)
    forget_fallback()
    try:
        save_settings(settings)
    except SavingError:
        # An empty file holds no name of a file, and reads as damaged: so private mode is on.
        (home() / "settings.json").write_bytes(b"")

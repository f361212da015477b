"""The app's own folder, and everything that it keeps there."""

import contextlib
import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import platformdirs
from msgspec import Meta

from hushtable.workspace.writing import SavingError, as_text, replacing
from hushtable_models.store import Installed, ModelStore

if TYPE_CHECKING:
    from hushtable_kernel.client import Limits

MAX_RECENT = 10
WORKSPACE_SUFFIX = ".hushtable"


class Settings(msgspec.Struct):
    """A `memory_gb` of 0 leaves the limit to the app. `window` is Qt's own record of its geometry."""

    model: str | None = None
    models_folder: str | None = None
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
    """Damaged settings give way to private ones: the person may have asked for those."""
    return stored_settings() or Settings(private=True)


def stored_settings() -> Settings | None:
    """None if they are damaged."""
    try:
        return msgspec.json.decode((home() / "settings.json").read_bytes(), type=Settings)
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return None


def take_others_changes(settings: Settings, as_loaded: Settings) -> None:
    """Another copy of the app may have changed a setting that this one has left alone."""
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
    """An offline kit has its models beside the bundled app: next to the program, or to its folder."""
    around = Path(sys.executable).resolve().parents[: 4 if sys.platform == "darwin" else 2]
    kit = [folder / "models" for folder in around] if getattr(sys, "frozen", False) else []
    return ModelStore(Path(load_settings().models_folder or home() / "models"), kit)


def usual_model(settings: Settings) -> Installed | None:
    """The one that the person chose, or else the best that is installed."""
    return min(
        model_store().installed(),
        key=lambda model: model.entry.name != settings.model,
        default=None,
    )


def prompt_cache() -> Path:
    """Holds the model's reading of the app's own fixed prompt, and nothing of the person's."""
    return home() / "cache"


def recovery_folder() -> Path:
    return home() / "recovery"


def forget_everything(settings: Settings) -> None:
    """All but the models and where they are: they hold nothing of the person's, and are slow to fetch.

    Whoever asked for private mode still wants it. Deleting comes first, as it works on a full disk.
    """
    fresh = Settings(models_folder=settings.models_folder, private=settings.private)
    for name, value in msgspec.structs.asdict(fresh).items():
        setattr(settings, name, value)
    for folder in (prompt_cache(), recovery_folder()):
        shutil.rmtree(folder, ignore_errors=True)
    try:
        save_settings(settings)
    except SavingError:
        # An empty file holds no name of a file, and reads as damaged: so private mode is on.
        (home() / "settings.json").write_bytes(b"")

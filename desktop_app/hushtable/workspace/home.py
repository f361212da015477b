"""The app's own folder."""

import os
from pathlib import Path

import platformdirs

from hushtable_models.store import ModelStore


def home() -> Path:
    return Path(os.environ.get("HUSHTABLE_HOME") or platformdirs.user_data_dir("Hushtable", appauthor=False))


def model_store() -> ModelStore:
    return ModelStore(home() / "models")


def prompt_cache() -> Path:
    """Holds the model's reading of the app's own fixed prompt, and nothing of the person's."""
    return home() / "cache"

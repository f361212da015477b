"""A home folder in which other programs keep models."""

import json
from pathlib import Path

import platformdirs

from tests.models.tiny import write_tiny_model


def move_home(monkeypatch, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OLLAMA_MODELS", str(folder / "ollama"))
    for name in ("user_data_path", "user_config_path"):
        monkeypatch.setattr(platformdirs, name, lambda app, **_: folder / "apps" / app)


def place(name):
    (file := Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
    return file


def model_at(name):
    return write_tiny_model(place(name))


def ollama_model(name, tag):
    layers = [
        {"mediaType": f"application/vnd.ollama.image.{kind}", "digest": f"sha256:{kind}{tag}"}
        for kind in ("template", "model")
    ]
    manifest = place(f"ollama/manifests/registry.ollama.ai/library/{name}/{tag}")
    manifest.write_text(json.dumps({"schemaVersion": 2, "layers": layers}))
    return model_at(f"ollama/blobs/sha256-model{tag}")

"""What the Help menu copies for a report of a bug."""

import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from hushtable.diagnostics import log
from hushtable_kernel.isolation import Isolation
from hushtable_models import hardware
from hushtable_models.backend import Backend
from hushtable_models.catalogue import Entry, catalogue

LIBRARIES = ("llama-cpp-python", "llguidance", "pandas", "pyarrow", "duckdb", "pyside6-essentials")
LOG_LINES = 100


def diagnostics(model: Entry | None, backend: Backend | None, isolation: Isolation | None) -> str:
    memory_gb = hardware.memory_bytes() / hardware.GIB
    facts = {
        "Hushtable": version("hushtable") + (", bundled" if getattr(sys, "frozen", False) else ""),
        "Python": platform.python_version(),
        "Libraries": ", ".join(f"{name} {version(name)}" for name in LIBRARIES),
        "System": platform.platform(),
        "Processor": f"{_processor()}, {hardware.threads()} cores, {memory_gb:.1f} GB",
        "Model": _name(model) if model else "none",
        "Back end": _described(backend) if backend else "not loaded",
    }
    sections = (
        [f"{name}: {fact}" for name, fact in facts.items()],
        ["Isolation:", *(isolation.lines if isolation else ["not tested yet"])],
        ["Log:", *(log.tail(LOG_LINES) or ["empty"])],
    )
    return "\n\n".join(map("\n".join, sections)) + "\n"


def _name(model: Entry) -> str:
    """Any other is named after its file."""
    known = any(entry.name == model.name for entry in catalogue())
    return model.name if known else "the person's own"


def _described(backend: Backend) -> str:
    return (
        f"{backend.device}, {backend.gpu_layers} layers on the GPU, {backend.threads} threads, "
        f"{backend.context_tokens} tokens of context, the {backend.way.name.lower()} way"
    )


def _processor() -> str:
    about = Path("/proc/cpuinfo")  # On Linux, `platform` knows only the architecture.
    name = about.exists() and re.search(r"(?m)^model name\s*: (.*)", about.read_text())
    return name[1] if name else platform.processor() or platform.machine()

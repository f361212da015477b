"""`hushtable doctor`: what runs where on this computer, how fast, and what holds."""

import contextlib
import platform
import threading
from dataclasses import asdict
from importlib.metadata import version

from hushtable.cli import models
from hushtable.cli.terminal import CommandError, print_json, results
from hushtable.workspace.home import fallback, home, load_settings, log_folder, way_to_run
from hushtable.workspace.model_start import FALLBACKS, usable_gpus
from hushtable_kernel.client import Kernel, KernelError
from hushtable_models import hardware
from hushtable_models.client import ModelProcess
from hushtable_models.errors import ModelError


def report(model: str | None, json: bool) -> None:
    """Print what runs on this computer, and what the kernel is refused.

    A model that does not run is an error, but only after the rest has been told.
    """
    trial, failure = {}, None
    with models.started_if_any(model, yes=False) as loaded:
        try:
            with contextlib.closing(Kernel()) as kernel:
                isolation = kernel.isolation()
        except KernelError as error:
            raise CommandError(
                "The process that runs code did not start on this system."
            ) from error
        try:
            trial = _try(loaded.process) if loaded else {}
        except ModelError as error:
            failure = error
        backend = loaded.process.backend if loaded and not failure else None
    settings = load_settings()
    gpus = usable_gpus(settings)
    gpu = hardware.best_gpu(gpus)
    facts = {
        "version": version("hushtable"),
        "system": platform.platform(),
        "home": str(home()),
        "log": str(log_folder()),
        "memory_gb": round(hardware.memory_bytes() / hardware.GIB, 1),
        "threads": hardware.threads(),
        "llama_cpp_python": version("llama-cpp-python"),
        "devices": ["CPU", *(each.name for each in gpus)],
        "model": loaded and loaded.entry.name,
        "backend": backend.device if backend else gpu.name if gpu else "CPU",
        "way": backend.way if backend else way_to_run(settings),
        "gpu_layers": backend and backend.gpu_layers,
        "context_tokens": backend and backend.context_tokens,
        "read_tokens_per_s": None,
        "write_tokens_per_s": None,
        "embeddings": None,
        **trial,
        "notice": (backend and backend.notice) or FALLBACKS.get(fallback()),
    }
    if json:
        print_json(facts | {"isolation": asdict(isolation), "screened": not isolation.complete})
    else:
        for name, fact in facts.items():
            if fact is not None:
                results.print(f"{name.replace('_', ' '):<20}{_in_words(fact)}")
        results.print("\n".join(["", "What code was tried on, just now:", *isolation.lines]))
    if failure:
        raise failure


def _try(process: ModelProcess) -> dict[str, object]:
    never = threading.Event()
    speed = process.measure(never)
    return {
        "read_tokens_per_s": round(speed.reading, 1),
        "write_tokens_per_s": round(speed.writing, 1),
        "embeddings": bool(process.embed(["A short sentence."], never)),
    }


def _in_words(fact: object) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    return ", ".join(fact) if isinstance(fact, list) else str(fact)

"""`hushtable doctor`: what runs where on this computer, and what holds."""

import contextlib
import platform
import threading
from dataclasses import asdict
from importlib.metadata import version

from hushtable.cli import models
from hushtable.cli.terminal import CommandError, print_json, results
from hushtable.workspace.home import home
from hushtable_kernel.client import Kernel, KernelError
from hushtable_models import hardware


def report(model: str | None, json: bool) -> None:
    with models.started_if_any(model, yes=False) as loaded:
        try:
            with contextlib.closing(Kernel()) as kernel:
                isolation = kernel.isolation()
        except KernelError as error:
            raise CommandError(
                "The process that runs code did not start on this system."
            ) from error
        backend = loaded and loaded.process.wait_loaded(threading.Event())
    gpus = [gpu.name for gpu in hardware.gpus()]
    facts = {
        "version": version("hushtable"),
        "system": platform.platform(),
        "home": str(home()),
        "memory_gb": round(hardware.memory_bytes() / hardware.GIB, 1),
        "threads": hardware.threads(),
        "llama_cpp_python": version("llama-cpp-python"),
        "devices": ["CPU", *gpus],
        "model": loaded and loaded.entry.name,
        "backend": backend.device if backend else [*gpus, "CPU"][0],
        "gpu_layers": backend and backend.gpu_layers,
        "context_tokens": backend and backend.context_tokens,
        "notice": backend and backend.notice,
    }
    if json:
        print_json(facts | {"isolation": asdict(isolation), "screened": not isolation.complete})
        return
    for name, fact in facts.items():
        if fact is not None:
            results.print(
                f"{name.replace('_', ' '):<18}{', '.join(fact) if isinstance(fact, list) else fact}"
            )
    results.print("\n".join(["", "What code was tried on, just now:", *isolation.lines]))

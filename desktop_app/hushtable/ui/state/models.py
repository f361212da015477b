"""The model in use, and getting another."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hushtable.analyst.guidance import GUIDANCE
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace.home import model_store, prompt_cache, usual_model
from hushtable_models import hardware
from hushtable_models.catalogue import Entry, recommended
from hushtable_models.client import ModelProcess
from hushtable_models.errors import HubRefusedError
from hushtable_models.backend import Backend
from hushtable_models.store import Installed, Progress

REPORT_EVERY_S = 0.2


class Models(QObject):
    """`trouble` says why the last download or load failed. `has_gpu` is None until it is known."""

    changed = Signal()
    loaded = Signal()
    progress = Signal(str, float)

    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._work = work
        self.current: Installed | None = None
        self.backend: Backend | None = None
        self.trouble = ""
        self.has_gpu: bool | None = None
        self.fetching: Task | None = None
        self._refused: set[str] = set()
        self._process: ModelProcess | None = None
        self._loading: Task | None = None

    @property
    def status(self) -> str:
        if self.current is None:
            return "No model yet"
        title = self.current.entry.title
        return f"{title} on {self.backend.device}" if self.backend else f"Loading {title}"

    @property
    def offer(self) -> Entry | None:
        """The best that fits this computer and that the hub has not refused."""
        fitting = (
            recommended(hardware.memory_bytes(), bool(self.has_gpu))
            if self.has_gpu is not None
            else []
        )
        return next(
            (entry for entry in fitting if entry.name not in self._refused),
            fitting[-1] if fitting else None,
        )

    def start(self, name: str | None = None) -> None:
        Task(
            self,
            lambda _: model_store().find(name) if name else usual_model(self._work.settings),
            self.use,
            self._failed,
        )

    def look_at_hardware(self) -> None:
        def found(has_gpu: bool) -> None:
            self.has_gpu = has_gpu
            self.changed.emit()

        if self.has_gpu is None:
            Task(self, lambda _: bool(hardware.gpus()), found, lambda _: found(False))

    def choose(self, model: Installed) -> None:
        self._work.settings.model = model.entry.name
        self._work.store_settings()
        self.use(model)

    def use(self, model: Installed | None) -> None:
        self._unload()
        self.current, self.trouble = model, ""
        if model:
            self._process = process = ModelProcess(model.path, prompt_cache())
            self._work.workspace.model, self._work.workspace.guidance = (
                process,
                GUIDANCE[model.entry.guidance],
            )
            self._loading = Task(
                self, lambda task: process.wait_loaded(task.stop), self._loaded, self._failed
            )
        else:
            self.look_at_hardware()
        self.changed.emit()

    def get(self, entry: Entry) -> None:
        def fetch(progress: Progress, stop: threading.Event) -> Installed:
            try:
                return model_store().get(entry, progress, stop)
            except HubRefusedError:
                self._refused.add(entry.name)
                raise

        self._fetch(fetch)

    def add(self, path: Path) -> None:
        self._fetch(lambda progress, stop: model_store().add(path, progress, stop))

    def remove(self, model: Installed) -> None:
        if model == self.current:
            self._unload()
        Task(
            self,
            lambda _: model_store().remove(model.entry.name),
            failed=self._work.problem.emit,
            ended=self.changed.emit if self.current else self.start,
        )

    def cancel(self) -> None:
        if self.fetching:
            self.fetching.cancel()

    def close(self) -> None:
        self.cancel()
        if self.fetching:
            self.fetching.wait(2)
        process, self._process = self._process, None
        self._unload()
        if process:
            process.close()

    def _unload(self) -> None:
        if self._loading:
            self._loading.cancel()
        if process := self._process:
            # Giving gigabytes back takes a moment.
            Task(self, lambda _: process.close())
        self.current = self.backend = self._process = self._work.workspace.model = None

    def _loaded(self, backend: Backend) -> None:
        self.backend = backend
        if backend.notice:
            self._work.problem.emit(backend.notice)
        self.changed.emit()
        self.loaded.emit()

    def _failed(self, message: str) -> None:
        self.use(None)
        self._troubled(message)

    def _troubled(self, message: str) -> None:
        self.trouble = message
        self.changed.emit()

    def _fetch(self, fetch: Callable[[Progress, threading.Event], Installed]) -> None:
        def ended() -> None:
            self.fetching = None
            self.changed.emit()

        if not self.fetching:
            self.trouble = ""
            self.fetching = Task(
                self,
                lambda task: fetch(self._reporter(task), task.stop),
                self.choose,
                self._troubled,
                ended,
            )
            self.progress.emit("Starting", 0)
            self.changed.emit()

    def _reporter(self, task: Task) -> Progress:
        seen: list[tuple[float, int]] = []

        def report(stage: str, done: int, total: int) -> None:
            now = time.monotonic()
            if not total:
                task.post(self.progress.emit, stage, 0)
            elif not seen or now - seen[-1][0] > REPORT_EVERY_S:
                seen[1:] = [(now, done)]
                speed = (done - seen[0][1]) / (now - seen[0][0] or 1)
                left = f", {time_left((total - done) / speed)}" if speed > 0 else ""
                task.post(
                    self.progress.emit,
                    f"{stage}: {done / 1e9:.1f} of {total / 1e9:.1f} GB{left}",
                    done / total,
                )

        return report


def time_left(seconds: float) -> str:
    if seconds < 90:
        return "about a minute left" if seconds > 45 else "under a minute left"
    return (
        f"about {seconds / 60:.0f} minutes left"
        if seconds < 7200
        else f"about {seconds / 3600:.0f} hours left"
    )

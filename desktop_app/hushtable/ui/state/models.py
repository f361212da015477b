"""The model in use, and getting another."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from hushtable.ui.state.download_progress import DownloadProgress
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.workspace.home import forget_fallback, model_store, usual_model, way_to_run
from hushtable.workspace.model_start import start_model, usable_gpus
from hushtable_models import hardware
from hushtable_models.backend import Backend
from hushtable_models.catalogue import Entry, embedding_entry, recommended
from hushtable_models.client import ModelProcess
from hushtable_models.errors import HubRefusedError
from hushtable_models.installing import Progress
from hushtable_models.store import Installed


class Models(QObject):
    """Loads, downloads and removes models, and gives the workspace the one in use.

    `trouble` says why the last download or load failed.

    `card_bytes` is the memory of the graphics card, and None until it is known. `elsewhere` holds
    the models of other programs, once they have been looked for.
    """

    changed = Signal()
    loaded = Signal()
    progress = Signal(str, float)
    # From whichever thread was using the model.
    _fell_back = Signal(str)

    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._work = work
        self.current: Installed | None = None
        self.backend: Backend | None = None
        self.trouble = ""
        self.card_bytes: int | None = None
        self.elsewhere: list[Installed] = []
        self.fetching: Task | None = None
        self._refused: set[str] = set()
        self._process: ModelProcess | None = None
        self._loading: Task | None = None
        self._fell_back.connect(self._tell_fallback, Qt.ConnectionType.QueuedConnection)

    @property
    def status(self) -> str:
        if self.current is None:
            return "No model yet"
        title = self.current.entry.title
        return f"{title} on {self.backend.device}" if self.backend else f"Loading {title}"

    @property
    def offer(self) -> Entry | None:
        """The model to recommend: the best that fits this computer and that the hub has not refused."""
        fitting = (
            recommended(hardware.memory_bytes(), self.card_bytes)
            if self.card_bytes is not None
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
        def found(card_bytes: int) -> None:
            self.card_bytes = card_bytes
            self.changed.emit()

        if self.card_bytes is None:
            settings = self._work.settings
            Task(
                self,
                lambda _: hardware.card_bytes(usable_gpus(settings)),
                found,
                lambda _: found(0),
            )

    def look_elsewhere(self) -> None:
        def found(models: list[Installed]) -> None:
            self.elsewhere = models
            self.changed.emit()

        Task(self, lambda _: model_store().elsewhere(), found)

    def set_way(self, cpu_only: bool, afresh: bool) -> None:
        """Load the model again if it is now to run in another way. The caller stores the settings.

        `afresh` forgets the safer way that a crash led to.
        """
        settings = self._work.settings
        before = way_to_run(settings)
        settings.cpu_only = cpu_only
        if afresh:
            forget_fallback()
        if way_to_run(settings) != before:
            self.card_bytes = None
            self.use(self.current)

    def choose(self, model: Installed) -> None:
        self._work.settings.model = model.entry.name
        self._work.settings_store.save()
        self.use(model)

    def use(self, model: Installed | None) -> None:
        self._unload()
        self.current, self.trouble = model, ""
        if model:
            self._process = process = start_model(model, self._work.settings, self._fell_back.emit)
            self._work.workspace.model, self._work.workspace.budget = (
                process,
                model.entry.budget,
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

        self._fetch(fetch, self.choose)

    def get_embedding(self) -> None:
        """Download the embedding model. The model in use takes it up by itself."""
        self._fetch(partial(model_store().get, embedding_entry()), None)

    def add(self, path: Path) -> None:
        self._fetch(partial(model_store().add, path), self.choose)

    def remove(self, model: Installed) -> None:
        def work(_: Task) -> None:
            # Windows will not delete a file that a process still maps.
            if process:
                process.close()
            model_store().remove(model.entry.name)

        process = self._release() if model == self.current else None
        Task(
            self,
            work,
            failed=self._work.messages.problem.emit,
            ended=self.changed.emit if self.current else self.start,
        )

    def cancel(self) -> None:
        if self.fetching:
            self.fetching.cancel()

    def close(self) -> None:
        self.cancel()
        fetching, self.fetching = self.fetching, None
        if fetching:
            fetching.wait(2)
        if process := self._release():
            process.close()

    def _release(self) -> ModelProcess | None:
        """Stop using the model. Its process is the caller's to close."""
        if self._loading:
            self._loading.cancel()
        process = self._process
        self.current = self.backend = self._process = self._work.workspace.model = None
        return process

    def _unload(self) -> None:
        if process := self._release():
            # Giving gigabytes back takes a moment.
            Task(self, lambda _: process.close())

    def _tell_fallback(self, notice: str) -> None:
        if self.backend and self._process:
            self.backend = self._process.backend or self.backend
        self.card_bytes = 0
        self._work.messages.problem.emit(notice)
        self.changed.emit()

    def _loaded(self, backend: Backend) -> None:
        self.backend = backend
        if backend.notice:
            self._work.messages.problem.emit(backend.notice)
        self.changed.emit()
        self.loaded.emit()

    def _failed(self, message: str) -> None:
        self.use(None)
        self._set_trouble(message)

    def _set_trouble(self, message: str) -> None:
        self.trouble = message
        self.changed.emit()

    def _fetch(
        self,
        fetch: Callable[[Progress, threading.Event], Installed],
        done: Callable[[Installed], None] | None,
    ) -> None:
        def ended() -> None:
            # Stop may have come only during the embedding model, which is fetched last.
            if self.fetching and self.fetching.stop.is_set() and not self.current:
                self.start()
            self.fetching = None
            self.changed.emit()

        if not self.fetching:
            self.trouble = ""
            self.fetching = Task(
                self,
                lambda task: fetch(
                    DownloadProgress(partial(task.post, self.progress.emit)), task.stop
                ),
                done,
                self._set_trouble,
                ended,
            )
            self.progress.emit("Starting", 0)
            self.changed.emit()

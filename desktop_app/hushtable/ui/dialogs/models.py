"""The models on this computer, and those that can be fetched."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.download_progress import size_text
from hushtable.ui.state.models import Models
from hushtable.ui.state.work import Work
from hushtable.ui.strips import ProgressStrip
from hushtable.ui.widgets import (
    ask_person,
    button,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
)
from hushtable.workspace.home import model_store
from hushtable_models import gguf_files, hardware
from hushtable_models.catalogue import Entry, catalogue, embedding_entry
from hushtable_models.store import Installed


class ModelsDialog(Dialog):
    def __init__(self, work: Work, models: Models, parent: QWidget) -> None:
        super().__init__("Models", parent)
        self._work, self._models = work, models
        cards = QWidget()
        self._list = column(on=cards, spacing=18)
        self._folder, self._trouble, self._progress = (
            label(look="muted"),
            label(look="doubt"),
            ProgressStrip(models.cancel),
        )
        extras = (
            button("Add a model file…", self._add_file),
            button("Add a checkpoint folder…", self._add_folder),
            button("Keep models in…", self._move),
        )
        intro = label(
            "A model turns your questions into calculations. Larger ones understand more and answer more slowly.",
            "muted",
        )
        self.fill(
            intro,
            scrolling(cards),
            self._progress,
            self._trouble,
            self._folder,
            confirm="Close",
            extras=extras,
        )
        self.resize(780, 600)
        models.changed.connect(self._refresh)
        models.progress.connect(self._progress.report)
        models.look_at_hardware()
        models.look_elsewhere()
        self._refresh()

    def _refresh(self) -> None:
        store, models = model_store(), self._models
        installed = store.installed()
        have = {model.entry.name for model in installed}
        wanted = [e for e in catalogue() if e.offered and e.name not in have]
        wanted.sort(
            key=lambda entry: (entry != models.offer, not self._fits(entry), entry.memory_gb)
        )
        offers = [self._offer(entry) for entry in wanted]
        if (installed or models.elsewhere) and not store.embedding_file.exists():
            offers.append(self._embedding_offer())
        sections = {
            "Installed": [self._ready(model) for model in installed],
            "Found in other programs (used without a copy)": [
                self._ready(model) for model in models.elsewhere
            ],
            "To download": offers,
        }
        clear(self._list)
        for heading, cards in sections.items():
            if cards:
                self._list.addLayout(column(label(heading, "muted"), *cards, spacing=6))
        self._list.addStretch(1)
        self._folder.setText(f"Kept in {store.folder}")
        self._trouble.setText(models.trouble)
        self._trouble.setVisible(bool(models.trouble))
        self._progress.setVisible(bool(models.fetching))

    def _ready(self, model: Installed) -> QWidget:
        in_use = model == self._models.current
        use = button("In use" if in_use else "Use", lambda: self._models.choose(model))
        use.setEnabled(not in_use)
        size = f"{size_text(gguf_files.size(model.path))} on disk"
        if model.found_in:
            return self._card(
                model.entry, [size, f"Found in {model.found_in}", "Not measured"], use
            )
        remove = button("Remove", lambda: self._remove(model), "quiet")
        return self._card(model.entry, [size, *self._facts(model.entry)], remove, use)

    def _offer(self, entry: Entry) -> QWidget:
        facts = [f"{size_text(entry.download_bytes)} download", *self._facts(entry)]
        return self._card(entry, facts, self._download(lambda: self._models.get(entry)))

    def _embedding_offer(self) -> QWidget:
        entry = embedding_entry()
        size = f"{size_text(entry.download_bytes)} download"
        facts = [size, entry.licence, "An add-on that matches questions by meaning"]
        return self._card(entry, facts, self._download(self._models.get_embedding))

    def _download(self, pressed: Callable[[], None]) -> QPushButton:
        download = button("Download", pressed)
        download.setEnabled(not self._models.fetching)
        return download

    def _fits(self, entry: Entry) -> bool:
        return entry.fits(hardware.memory_bytes(), self._models.card_bytes or 0)

    def _facts(self, entry: Entry) -> list[str]:
        measured = "Accuracy measured" if entry.measured else "Not measured"
        if entry.repository and self._fits(entry):
            return [entry.licence, "Fits this computer", measured]
        return [entry.licence, measured]

    def _card(self, entry: Entry, facts: list[str], *actions: QPushButton) -> QWidget:
        card = frame("card")
        for action in actions:
            action.setAccessibleName(f"{action.text()} {entry.title}")
        actions[-1].setMinimumWidth(104)
        title = f"{entry.title}  (recommended)" if entry == self._models.offer else entry.title
        about = column(label(title, "heading"), label("  ·  ".join(facts), "muted"), spacing=2)
        if not self._fits(entry):
            about.addWidget(label(f"Needs {entry.needs}", "muted"))
        row(about, *actions, on=card, margin=12).setStretch(0, 1)
        return card

    def _remove(self, model: Installed) -> None:
        if ask_person(self, f"Delete {model.entry.title} from this computer?", "Delete"):
            self._models.remove(model)

    def _add_file(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self, "Add a model", str(Path.home()), "Models (*.gguf)"
        )[0]:
            self._models.add(Path(name))

    def _add_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, "A folder with a model in safetensors", str(Path.home())
        ):
            self._models.add(Path(name))

    def _move(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, "Keep models in (those you have stay where they are)", str(model_store().folder)
        ):
            self._work.settings.models_folder = name
            self._work.settings_store.save()
            self._models.start()

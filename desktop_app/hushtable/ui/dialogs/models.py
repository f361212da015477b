"""The models on this computer, and those that can be fetched."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from hushtable.ui.dialogs.base import Dialog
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
from hushtable_models import hardware
from hushtable_models.catalogue import Entry, catalogue
from hushtable_models.store import Installed


class ModelsDialog(Dialog):
    def __init__(self, work: Work, models: Models, parent: QWidget) -> None:
        super().__init__("Models", parent)
        self._work, self._models = work, models
        cards = QWidget()
        self._list = column(on=cards)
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
            "A model turns your questions into calculations, on this computer. Larger ones understand more and answer more slowly.",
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
        self.resize(780, 540)
        models.changed.connect(self._refresh)
        models.progress.connect(self._progress.report)
        models.look_at_hardware()
        self._refresh()

    def _refresh(self) -> None:
        store = model_store()
        installed = {model.entry.name: model for model in store.installed()}
        entries = {
            e.name: e
            for e in (
                *(m.entry for m in installed.values()),
                *(e for e in reversed(catalogue()) if e.offered),
            )
        }
        clear(self._list)
        for name, entry in entries.items():
            self._list.addWidget(self._card(entry, installed.get(name)))
        self._list.addStretch(1)
        self._folder.setText(f"Kept in {store.folder}")
        self._trouble.setText(self._models.trouble)
        self._trouble.setVisible(bool(self._models.trouble))
        self._progress.setVisible(bool(self._models.fetching))

    def _card(self, entry: Entry, model: Installed | None) -> QWidget:
        models, card = self._models, frame("card")
        fits = entry.fits(hardware.memory_bytes(), bool(models.has_gpu))
        needs = f"Needs {entry.memory_gb} GB of memory" + " and a graphics card" * entry.needs_gpu
        facts = [
            f"{model.path.stat().st_size / 1e9:.1f} GB on disk"
            if model
            else f"{entry.download_bytes / 1e9:.1f} GB download",
            entry.licence,
            *(["Fits this computer" if fits else needs] if entry.repository else []),
            "Accuracy measured" if entry.measured else "Not measured",
        ]
        if model is None:
            actions = [button("Download", lambda: models.get(entry))]
            actions[0].setEnabled(not models.fetching)
        else:
            in_use = model == models.current
            actions = [
                button("Remove", lambda: self._remove(model), "quiet"),
                button("In use" if in_use else "Use", lambda: models.choose(model)),
            ]
            actions[1].setEnabled(not in_use)
        for action in actions:
            action.setAccessibleName(f"{action.text()} {entry.title}")
        title = entry.title + "  (recommended)" * (entry == models.offer)
        about = column(label(title, "heading"), label("  ·  ".join(facts), "muted"), spacing=2)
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
            self._work.store_settings()
            self._models.start()

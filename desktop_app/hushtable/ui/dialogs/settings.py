"""The Settings dialog."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLayout, QSpinBox, QWidget

from hushtable.ui import theme
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.state.models import Models
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import STRETCH, button, choice, column, label, named
from hushtable.workspace.home import fallback
from hushtable.workspace.model_start import FALLBACKS


class SettingsDialog(Dialog):
    def __init__(self, work: Work, models: Models, parent: QWidget) -> None:
        super().__init__("Settings", parent)
        self._work, self._models, settings = work, models, work.settings
        self.theme = choice(
            "Appearance",
            {"Follow the system": "system", "Light": "light", "Dark": "dark"},
            settings.theme,
        )
        self.numbers = {
            "suggestions": named(QSpinBox(), "Suggested charts", minimum=1, maximum=24),
            "sample_rows": named(
                QSpinBox(), "Sample rows shown to the model", maximum=20, specialValueText="None"
            ),
            "timeout_s": named(
                QSpinBox(), "Stop code after", minimum=1, maximum=3600, suffix=" seconds"
            ),
            "memory_gb": named(
                QSpinBox(),
                "Memory for code",
                maximum=1024,
                suffix=" GB",
                specialValueText="A third of this computer’s",
            ),
        }
        self.private = _switch("Private mode", settings.private)
        self.cpu_only = _switch("Run the model on the CPU only", settings.cpu_only)
        self.afresh = _switch("Try the usual way again", False)
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=18)
        form.addRow(
            "Model", button(f"{models.status}…", lambda: ModelsDialog(work, models, self).open())
        )
        form.addRow("Appearance", self.theme)
        for name, box in self.numbers.items():
            box.setValue(getattr(settings, name))
            form.addRow(box.accessibleName(), box)
        switches = [
            _explained(
                self.private,
                "Keeps no list of recent files and no copy of unsaved work. A crash then loses what you have not saved.",
            ),
            _explained(
                self.cpu_only,
                "Leaves the graphics card alone. Choose this if its driver gives trouble.",
            ),
        ]
        if crash := FALLBACKS.get(fallback()):
            switches.append(_explained(self.afresh, crash))
        self.fill(form, *switches, STRETCH, confirm="Save", confirmed=self._save)
        self.resize(520, 450)

    def _save(self) -> None:
        settings = self._work.settings
        for name, box in self.numbers.items():
            setattr(settings, name, box.value())
        settings.theme, settings.private = self.theme.currentData(), self.private.isChecked()
        if settings.private:
            settings.recent = []
        theme.apply(settings.theme)
        self._models.set_way(self.cpu_only.isChecked(), self.afresh.isChecked())
        self._work.apply_settings()


def _switch(text: str, on: bool) -> QCheckBox:
    return named(QCheckBox(text), text, checked=on)


def _explained(switch: QCheckBox, meaning: str) -> QLayout:
    return column(switch, label(meaning, "muted"), spacing=2)

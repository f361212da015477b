"""Settings."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from hushtable.ui import theme
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.dialogs.models import ModelsDialog
from hushtable.ui.state.models import Models
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import button, choice, label, named


class SettingsDialog(Dialog):
    def __init__(self, work: Work, models: Models, parent: QWidget) -> None:
        super().__init__("Settings", parent)
        self._work, settings = work, work.settings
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
        self.private = named(QCheckBox("Private mode"), "Private mode", checked=settings.private)
        form = QFormLayout(verticalSpacing=10, horizontalSpacing=18)
        form.addRow(
            "Model", button(f"{models.status}…", lambda: ModelsDialog(work, models, self).open())
        )
        form.addRow("Appearance", self.theme)
        for name, box in self.numbers.items():
            box.setValue(getattr(settings, name))
            form.addRow(box.accessibleName(), box)
        meaning = label(
            "Keeps no list of recent files and no copy of unsaved work. A crash then loses what you have not saved.",
            "muted",
        )
        self.fill(form, self.private, meaning, confirm="Save", confirmed=self._save)
        self.resize(500, 380)

    def _save(self) -> None:
        settings = self._work.settings
        for name, box in self.numbers.items():
            setattr(settings, name, box.value())
        settings.theme, settings.private = self.theme.currentData(), self.private.isChecked()
        if settings.private:
            settings.recent = []
        theme.apply(settings.theme)
        self._work.apply_settings()

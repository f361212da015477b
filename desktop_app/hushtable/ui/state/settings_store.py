"""Stores the settings on disk."""

import copy
from pathlib import Path

from hushtable.ui.state.messages import Messages
from hushtable.workspace.home import Settings, save_settings, take_others_changes
from hushtable.workspace.writing import SavingError


class SettingsStore:
    """Writes the settings without undoing what another window has changed meanwhile."""

    def __init__(self, settings: Settings, messages: Messages) -> None:
        self._settings, self._messages = settings, messages
        self._stored = copy.deepcopy(settings)

    def add_recent(self, path: Path) -> None:
        self._settings.remember(path)
        if not self._settings.private:
            self.save()

    def save(self) -> None:
        try:
            take_others_changes(self._settings, self._stored)
            save_settings(self._settings)
            self._stored = copy.deepcopy(self._settings)
        except SavingError as error:
            self._messages.problem.emit(str(error))

"""Start the app."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from hushtable.sources.opening import Origin
from hushtable.ui import theme
from hushtable.ui.qt_start import new_application
from hushtable.ui.tasks import Task, explain
from hushtable.ui.widgets import app_icon
from hushtable.ui.window import Window
from hushtable.workspace.home import load_settings, stored_settings
from hushtable_kernel.scratch import sweep_abandoned

COLLECT_EVERY_MS = 2000
# Many calls into Qt give up Python's lock, and the window then waits this long for a busy thread.
SWITCH_INTERVAL_S = 0.0005


def start(app: QApplication, sources: Sequence[Origin], model: str | None) -> Window:
    """Open the window, and start loading the model, any recovered work and the `sources`."""
    settings = load_settings()
    # Qt's own file dialog would keep a history of folders, outside the app's reach.
    for kind in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, os.devnull)
    app.setApplicationName("Hushtable")
    app.setWindowIcon(app_icon())
    theme.dress(app, settings.theme)
    window = Window(settings)
    Task(window, lambda _: sweep_abandoned())
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(settings.theme))
    window.show()
    if stored_settings() is None:
        window.problems.say(
            "The settings file was damaged, so the usual settings are in use, with private mode on. Check them under Edit › Settings."
        )
    window.models.start(model)
    window.work.file.recover(then=lambda: window.files.open(sources) if sources else None)
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    _collect_on_this_thread(window)
    return window


class _OpenWith(QObject):
    """Opens the files that macOS hands to an app as events, and not as arguments."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.files.open([Path(event.file())])
        return False


def run(sources: Sequence[Origin], model: str | None) -> int:
    app = new_application(sys.argv[:1])
    window = start(app, sources, model)
    # A traceback may quote a cell, and a desktop keeps what apps print in its log.
    sys.excepthook = lambda _kind, error, _trace: window.problems.say(explain(error))
    app.setDesktopFileName("hushtable")
    if sys.platform == "darwin":
        app.installEventFilter(_OpenWith(window))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app.exec()


def _collect_on_this_thread(window: Window) -> None:
    """Collect garbage only on the interface thread, since a widget must not die on another."""
    gc.disable()
    # What the libraries have made lives on, and going through it would stall the window.
    gc.freeze()
    timer = QTimer(window, interval=COLLECT_EVERY_MS)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] > 30 else 1))
    timer.start()

import gc

import pytest
import shiboken6
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.ui.person import Person


@pytest.fixture
def arrive(qtbot, home):
    """Starts the app."""
    people = []

    def arriving(*sources, model=None):
        people.append(Person(qtbot, *sources, model=model))
        return people[-1]

    yield arriving
    for person in people:
        if shiboken6.isValid(person.window) and person.window.isVisible():
            person.leave()
    # Windows that linger would be restyled at each later start.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()


@pytest.fixture
def person(arrive, shop_file):
    someone = arrive()
    someone.drop(shop_file)
    return someone


@pytest.fixture
def picks(monkeypatch):
    """What the system's file dialogs will answer."""

    def picking(path):
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    return picking


@pytest.fixture
def confirms(qtbot):
    """Presses this button of the next message box."""

    def confirming(text):
        def press():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                next(button for button in box.buttons() if button.text() == text).click()
            else:
                QTimer.singleShot(10, press)

        QTimer.singleShot(10, press)

    return confirming

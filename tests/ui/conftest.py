import gc

import pytest
import shiboken6
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.support import SHOP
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
        if shiboken6.isValid(person.window):
            person.leave()
    # Windows that linger would be restyled at each later start.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()


@pytest.fixture
def person(arrive, shop_file):
    someone = arrive()
    someone.drop(shop_file)
    return someone


@pytest.fixture(scope="module")
def _at_shop(qapp, tmp_path_factory):
    """Holds a module's one person, who is made once a test has a `qtbot` to give them."""
    (file := tmp_path_factory.mktemp("shop") / "shop.csv").write_text(SHOP)
    people = []
    yield file, people
    for someone in people:
        someone.leave()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()


@pytest.fixture
def same_person(_at_shop, qtbot, home):
    """As `person`, but a module's tests share the window and its kernel, which are slow to start.

    It is for tests that leave the table, the settings and the files alone.
    """
    file, people = _at_shop
    if not people:
        people.append(Person(qtbot))
        # So that nothing is written into a later test's folder.
        people[0].window.work.settings.private = True
        people[0].drop(file)
    people[0].qtbot = qtbot
    yield people[0]
    people[0].start_over()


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

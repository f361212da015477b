"""The menu from which an analysis is started, with no model."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu, QWidget

from hushtable.ui.analyses.dialog import AnalysisDialog, first_call
from hushtable.ui.exporting import Exporter
from hushtable.ui.state.conversation import Conversation
from hushtable.ui.state.work import Work
from hushtable_methods.analyses import ANALYSES


def analyses_menu(
    work: Work,
    conversation: Conversation,
    exporter: Exporter,
    parent: QWidget,
    shown: Callable[[], object],
) -> QMenu:
    """The Analyse menu. `shown` is called when an analysis is added, to bring it into sight."""

    def start(method: str) -> None:
        dialog = AnalysisDialog(
            first_call(method, work), None, work, conversation, exporter, parent
        )
        dialog.accepted.connect(shown)
        dialog.open()

    def offer() -> None:
        menu.menuAction().setEnabled(bool(work.workspace.data))

    menu = QMenu("&Analyse", parent)
    for _, methods in groupby(ANALYSES.values(), lambda method: method.group):
        menu.addSeparator()
        for method in methods:
            menu.addAction(f"{method.title}…".replace("?…", "?"), partial(start, method.name))
    work.edits.changed.connect(offer)
    offer()
    return menu

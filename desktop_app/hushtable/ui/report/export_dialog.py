"""Which kind of file the report is to be."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QGridLayout, QRadioButton, QWidget

from hushtable.analyst.reporting import NAMES
from hushtable.analyst.steps import Export
from hushtable.charts.spec import capitalised
from hushtable.reports.document import METHOD
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.widgets import label

_ABOUT: dict[Export, str] = {
    "pdf": "To read and to print",
    "docx": "To write more into",
    "pptx": "A slide for each result, with charts that can be edited",
    "xlsx": "A sheet for each result, with every row, totals and charts",
    "html": "One file for any browser",
}


class ExportDialog(Dialog):
    """Asks for a kind of file. `chosen` is given that, and whether to end with the method."""

    def __init__(
        self,
        offered: Export,
        caution: str,
        chosen: Callable[[Export, bool], object],
        parent: QWidget,
    ) -> None:
        super().__init__("Export the report", parent)
        self.kinds = {kind: QRadioButton(capitalised(NAMES[kind])) for kind in _ABOUT}
        self.kinds[offered].setChecked(True)
        self.kinds[offered].setFocus()
        choices = QGridLayout()
        choices.setHorizontalSpacing(18)
        for place, (kind, choice) in enumerate(self.kinds.items()):
            choices.addWidget(choice, place, 0)
            choices.addWidget(label(_ABOUT[kind], "muted", wrap=False), place, 1)
        self.method = QCheckBox(f"End with “{METHOD}”: files, steps, readings and doubts")
        self.method.setChecked(True)
        self.fill(
            *([label(caution, "doubt")] if caution else []),
            choices,
            self.method,
            confirm="Export…",
            confirmed=lambda: chosen(self._kind, self.method.isChecked()),
        )

    @property
    def _kind(self) -> Export:
        return next(kind for kind, choice in self.kinds.items() if choice.isChecked())

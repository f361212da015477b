"""The dialogs for next month's files: which replaces which, and then what changed."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.widgets import STRETCH, Picker, button, column, frame, label, row, scrolling
from hushtable.workspace.next_month import Change, Rerun

MAX_NEWS_LINES = 30
_ABOUT = "The steps are done again on the new files, and every answer and the report are worked out anew. To keep the earlier workspace too, use Save workspace as."


class ReplaceDialog(Dialog):
    """Asks which old file each new one replaces. `chosen` is given the new files by the old."""

    def __init__(
        self,
        old: Sequence[Path],
        new: Sequence[Path],
        likely: Mapping[Path, Path],
        chosen: Callable[[dict[Path, Path]], object],
        parent: QWidget,
    ) -> None:
        super().__init__("New files", parent)
        names = [path.name for path in old]
        options: dict[str, Path | None] = {
            f"replaces {path.name if names.count(path.name) == 1 else path}": path for path in old
        }
        replaced = {now: was for was, now in likely.items()}
        self.pickers = {
            path: Picker(path.name, {"is a new table": None, **options}, replaced.get(path))
            for path in new
        }
        pairs = QGridLayout()
        for place, (path, picker) in enumerate(self.pickers.items()):
            picker.setMaximumWidth(380)
            picker.currentIndexChanged.connect(self._check)
            pairs.addWidget(label(path.name, wrap=False), place, 0)
            pairs.addWidget(picker, place, 1)
        pairs.setColumnStretch(1, 1)
        self._clash = label("Two new files cannot replace the same one.", "warning")
        self._replace = button("Replace and run again", self.accept, "primary")
        self._replace.setDefault(True)
        column(
            label("Are these the same files, for a new period?", "heading"),
            pairs,
            self._clash,
            label(_ABOUT, "muted"),
            row(STRETCH, button("Keep old and new side by side", self.reject), self._replace),
            on=self,
            margin=18,
            spacing=12,
        )
        self.accepted.connect(lambda: chosen(self._pairs))
        self.setMinimumWidth(560)
        self._check()

    @property
    def _pairs(self) -> dict[Path, Path]:
        return {was: now for now, picker in self.pickers.items() if (was := picker.value)}

    def _check(self) -> None:
        clash = len(self._pairs) < sum(picker.value is not None for picker in self.pickers.values())
        self._clash.setVisible(clash)
        self._replace.setEnabled(bool(self._pairs) and not clash)


class ChangesDialog(Dialog):
    """Shows each result before and after everything was run again."""

    def __init__(self, rerun: Rerun, news: str, parent: QWidget) -> None:
        super().__init__("What changed", parent)
        told = news.splitlines()
        more = [f"And {len(told) - MAX_NEWS_LINES} more."] if len(told) > MAX_NEWS_LINES else []
        page = QWidget()
        column(
            *(label(misfit, "doubt") for misfit in rerun.misfits),
            *(label(line, "muted") for line in (*told[:MAX_NEWS_LINES], *more)),
            *([_table_of(rerun.changes)] if rerun.changes else []),
            STRETCH,
            on=page,
        )
        said = "Some results no longer fit" if rerun.misfits else "Everything was worked out again"
        self.fill(label(said, "heading"), scrolling(page), confirm="Close")
        self.resize(1000, 660)


def _table_of(changes: Sequence[Change]) -> QWidget:
    cells = QGridLayout(card := frame("card"))
    cells.setContentsMargins(16, 14, 16, 14)
    cells.setSpacing(14)
    for place, (heading, share) in enumerate(
        {"RESULT": 2, "WAS": 3, "NOW": 3, "CHANGE": 2}.items()
    ):
        cells.addWidget(label(heading, "caption"), 0, place)
        cells.setColumnStretch(place, share)
    for number, each in enumerate(changes, 1):
        texts = ((each.title, ""), (each.was, "muted"), (each.now, ""), (each.by, ""))
        for place, (text, look) in enumerate(texts):
            (cell := label(text, look)).setAlignment(Qt.AlignmentFlag.AlignTop)
            cells.addWidget(cell, number, place)
    return card

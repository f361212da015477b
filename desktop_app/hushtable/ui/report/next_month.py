"""New files on a workspace that has work in it: which replaces which, and then what changed."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QHeaderView, QWidget

from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.report.table import text_table
from hushtable.ui.widgets import STRETCH, Picker, button, column, label, row, scrolling
from hushtable.workspace.next_month import Rerun

MAX_NEWS_LINES = 30
_ABOUT = "The steps are done again on the new files, and every answer and the report are worked out anew. To keep the earlier workspace too, use Save workspace as."


class ReplaceDialog(Dialog):
    """`chosen` is given each old file's new one."""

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
    def __init__(self, rerun: Rerun, news: str, parent: QWidget) -> None:
        super().__init__("What changed", parent)
        lines = [(each.title, each.was, each.now, each.by) for each in rerun.changes]
        self.table = text_table("What changed", ("Result", "Was", "Now", "Change"), lines, ())
        self.table.setWordWrap(True)
        self.table.setMinimumHeight(0)
        self.table.setMaximumHeight(10_000)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().setMinimumSectionSize(30)
        self.table.setVisible(bool(lines))
        told = news.splitlines()
        more = [f"And {len(told) - MAX_NEWS_LINES} more."] if len(told) > MAX_NEWS_LINES else []
        page = QWidget()
        column(
            *(label(misfit, "doubt") for misfit in rerun.misfits),
            label("\n".join([*told[:MAX_NEWS_LINES], *more]), "muted"),
            STRETCH,
            on=page,
        )
        remarks = scrolling(page)
        remarks.setFixedHeight(min(200, 24 * len(told) + 64 * len(rerun.misfits)))
        said = "Some results no longer fit" if rerun.misfits else "Everything was worked out again"
        self.fill(label(said, "heading"), remarks, self.table, confirm="Close")
        self.resize(940, 660)

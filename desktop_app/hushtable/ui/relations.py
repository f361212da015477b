"""In the sidebar: how the tables were related, each with a way to change that."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hushtable.analyst.knowing.relations import Match, Stack, relations
from hushtable.analyst.knowing.tables import Tables
from hushtable.computation.words import listed
from hushtable.ui.dialogs.relating import MatchDialog, StackDialog, share_words
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, clear, column, label, named, row, scrolling

# Among more, only the chosen table's are looked for.
MAX_TABLES = 8
MAX_PX = 260
# Below this share, many rows get none of their parent's columns.
GOOD_MATCH = 0.9


class Relations(QWidget):
    """Lists which tables are matched or stacked. It is hidden while only one is open."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work = work
        self._asked: object = None
        self._tables = Tables(())
        self._content = QWidget()
        self._lines = column(on=self._content, margin=4, spacing=10)
        self._area = scrolling(self._content)
        self._content.setAutoFillBackground(False)
        self._area.viewport().setAutoFillBackground(False)
        self._add = named(
            button("+ Match", partial(self._change, None), "quiet"), "Match two tables"
        )
        caption = row(label("HOW THEY RELATE", "caption", wrap=False), STRETCH, self._add, margin=4)
        column(caption, self._area, on=self, spacing=0)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        for signal in (work.sources.tables_changed, work.sources.table_chosen, work.edits.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        data, taught = self._work.workspace.data, self._work.workspace.taught
        of = (
            data
            if len(data) <= MAX_TABLES
            else [each for each in data if each is self._work.sources.table]
        )
        asked = (data, of, taught.links, taught.apart)
        if asked == self._asked:
            return
        self._asked, tables = asked, Tables(data, taught)

        def show(found: list[Match | Stack]) -> None:
            if asked == self._asked:
                self._tables = tables
                self._show(found)

        self.hide()
        if len(data) > 1:
            Task(self, lambda _: relations(tables, of), show)
        else:
            self._tables = tables

    def _show(self, found: list[Match | Stack]) -> None:
        clear(self._lines)
        lines = [self._line(relation) for relation in found]
        for line in lines or [label("No matching columns were found.", "muted")]:
            self._lines.addWidget(line)
            line.show()
        self._add.setVisible(len(self._tables.parents) > 0 and len(self._tables.views) > 1)
        self.show()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self._area.setFixedHeight(min(MAX_PX, max(0, self._lines.heightForWidth(self.width()))))

    def _line(self, relation: Match | Stack) -> QWidget:
        title, detail, doubtful = _words(relation)
        change = named(
            button("Change", partial(self._change, relation), "quiet"), f"Change {title}"
        )
        texts = column(label(title), label(detail, "warning" if doubtful else "muted"), spacing=1)
        row(texts, change, on=(line := QWidget()), spacing=0).setStretch(0, 1)
        return line

    def _change(self, relation: Match | Stack | None) -> None:
        if isinstance(relation, Stack):
            StackDialog(self._work, relation, self).open()
        else:
            firsts = dict.fromkeys(view.sources[0] for view in self._tables.views)
            MatchDialog(self._work, list(firsts), relation, self).open()


def _words(relation: Match | Stack) -> tuple[str, str, bool]:
    """A title, a detail, and whether that is cause for doubt."""
    if isinstance(relation, Stack):
        stacked = [name for name in relation.names if name not in relation.apart]
        if len(stacked) < 2:
            return f"{len(relation.names)} files alike", "kept apart", False
        return f"{len(stacked)} files stacked", listed(stacked), False
    title, key, share = f"{relation.child} → {relation.parent}", relation.key, relation.share
    if key is None:
        return title, "kept apart", False
    by = key.pointer if key.pointer == key.label else f"{key.pointer} = {key.label}"
    guess = " (a guess)" if key.guess else ""
    is_poor = share is not None and share < GOOD_MATCH
    return title, f"by {by}{guess}\n{share_words(share)}", key.guess or is_poor

"""Change how two tables are matched, or which files are stacked."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from hushtable.analyst.knowing.keys import chosen_key
from hushtable.analyst.knowing.relations import Match, Stack, match_rate
from hushtable.analyst.taught import Link, Taught
from hushtable.sources.source import Source
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.editing.boxes import lead_label
from hushtable.ui.state.work import Work
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import (
    STRETCH,
    Picker,
    button,
    column,
    label,
    named,
    row,
    scrolling,
    without_shortcut,
)

_LATER = "A change holds for the questions that you ask from now on."


def share_words(share: float | None) -> str:
    """The share of rows that match, in words. It is never rounded to 100% or to 0%."""
    if share is None:
        return "not counted in so large a table"
    percent = share * 100 if share in (0, 1) else min(max(share * 100, 0.1), 99.9)
    return f"{f'{percent:.1f}'.removesuffix('.0')}% of rows match"


def _teach(work: Work, change: Callable[[Taught], Taught]) -> None:
    work.workspace.taught = change(work.workspace.taught)
    work.edits.record()


class MatchDialog(Dialog):
    """Asks by which columns two tables match.

    Only a column whose values are all different is offered to point at, so no row is repeated.
    """

    def __init__(
        self, work: Work, sources: Sequence[Source], match: Match | None, parent: QWidget
    ) -> None:
        super().__init__("How the tables match", parent)
        self._work, self._key = work, match and match.key
        tables = {source.name: source for source in sources}
        ends = (match.child, match.parent) if match else list(tables)[:2]
        self.child, self.other = (
            Picker(name, tables, tables[end])
            for name, end in zip(("Table", "Table that it points at"), ends, strict=True)
        )
        self.pointer, self.label = Picker[str]("Column"), Picker[str]("Column that it points at")
        self.rate = label(look="heading")
        apart = button("Keep them apart", lambda: self._keep(self._link(apart=True)))
        self._confirm = self.fill(
            row(lead_label("Look up"), self.pointer, label("of", wrap=False), self.child, STRETCH),
            row(lead_label("in"), self.label, label("of", wrap=False), self.other, STRETCH),
            self.rate,
            label(f"A row with no match stays, with empty cells. {_LATER}", "muted"),
            confirm="Match them",
            confirmed=lambda: _teach(work, lambda taught: taught.with_link(self._link())),
            extras=(apart,),
        )  # fmt: skip
        self.setMinimumWidth(560)
        for box in (self.child, self.other):
            box.setEnabled(match is None)
            box.currentIndexChanged.connect(self._offer_labels)
        self.label.currentIndexChanged.connect(self._offer_pointers)
        self.pointer.currentIndexChanged.connect(self._count)
        self._offer_labels()

    def _link(self, apart: bool = False) -> Link:
        names = self.child.value.name, self.other.value.name
        return Link(*names) if apart else Link(*names, self.pointer.value, self.label.value)

    def _keep(self, link: Link) -> None:
        _teach(self._work, lambda taught: taught.with_link(link))
        self.reject()

    def _offer_labels(self) -> None:
        columns = self.other.value.profile.columns
        unique = {c.name: c.name for c in columns if c.distinct == c.filled > 0}
        self.label.offer(unique, self._key and self._key.label)
        self._offer_pointers()

    def _offer_pointers(self) -> None:
        wanted = self.other.value.profile.column(self.label.currentText())
        columns = self.child.value.profile.columns
        alike = {c.name: c.name for c in columns if wanted and c.type == wanted.type}
        self.pointer.offer(alike, self._key.pointer if self._key else self.label.currentText())
        self._count()

    def _count(self) -> None:
        child, other = self.child.value, self.other.value
        possible = child is not other and self.pointer.count() > 0
        self._confirm.setEnabled(possible)
        self.rate.setText("Counting…" if possible else "These cannot be matched so.")
        if not possible:
            return
        link = self._link()

        def work(_: Task) -> float | None:
            key = chosen_key(link, child, other)
            return match_rate([child], other, key) if key else None

        def show(share: float | None) -> None:
            if self._confirm.isEnabled() and link == self._link():
                self.rate.setText(share_words(share).capitalize())

        Task(self, work, show)


class StackDialog(Dialog):
    def __init__(self, work: Work, stack: Stack, parent: QWidget) -> None:
        super().__init__("Files with the same columns", parent)
        self.boxes = {
            name: named(QCheckBox(without_shortcut(name)), name, checked=name not in stack.apart)
            for name in stack.names
        }

        def keep() -> None:
            apart = [name for name, box in self.boxes.items() if not box.isChecked()]
            _teach(work, lambda taught: taught.with_apart(apart, among=stack.names))

        column(*self.boxes.values(), STRETCH, on=(files := QWidget()))
        about = label(f"The ticked files are stacked, and asked about as one table. {_LATER}")
        self.fill(about, scrolling(files), confirm="Keep", confirmed=keep)
        self.resize(440, 320)

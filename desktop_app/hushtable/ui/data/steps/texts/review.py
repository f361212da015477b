"""What was read: the categories with their counts, and the texts, the least sure first."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMenu, QTableWidgetItem, QWidget

from hushtable.texts.reviewing import Entry, Review, rows_of
from hushtable.ui import theme
from hushtable.ui.data.steps.texts.listing import Listing
from hushtable.ui.widgets import STRETCH, button, column, counted, label, row, without_shortcut

MAX_LISTED_TEXTS = 300
SHOWN_CATEGORIES = 7
_GIVERS = {"model": "The model", "group": "Its group", "likeness": "Likeness", "person": "You"}


class Tally(Listing):
    """Each category with its count, and a real text that has it."""

    def __init__(self) -> None:
        super().__init__("Categories", ("Category", "Rows", "For example"), wide=(2,))

    def show_review(self, review: Review, can_rename: bool = False) -> None:
        groups = review.by_result.items()
        lines = ((name, f"{rows_of(group):,}", group[0].text) for name, group in groups)
        self.show_rows(lines, editable=0 if can_rename else None)


class ReviewPane(QWidget):
    """Lists what was read, for the person to correct.

    `corrected` gives a text and its right result; `renamed` a category's old name and its new.
    """

    corrected = Signal(str, str)
    renamed = Signal(str, str)

    def __init__(self, is_field: bool) -> None:
        super().__init__()
        self._is_field = is_field
        self._review, self._categories = Review((), 0), tuple[str, ...]()
        self._listed: list[Entry] = []
        self._only: str | None = None
        self.tally, self._hint = Tally(), label(look="muted")
        headings = ("Text", "Field") if is_field else ("Text", "Category", "Given by")
        self.texts, self._caption = Listing("Texts", headings, wide=(0,)), label(look="caption")
        self._all = button("Show all", lambda: self.show_only(None), "quiet")
        caption = row(self._caption, STRETCH, self._all)
        caption.setStretch(0, 9)
        column(self.tally, caption, self.texts, self._hint, on=self).setStretch(2, 1)
        self.tally.setVisible(not is_field)
        self.tally.itemChanged.connect(self._renamed)
        self.tally.itemSelectionChanged.connect(self._chosen)
        if is_field:
            self.texts.itemChanged.connect(self._retyped)
        else:
            self.texts.itemClicked.connect(self._clicked)
            self.texts.itemActivated.connect(self._offer)

    def show_review(self, review: Review, categories: tuple[str, ...], can_rename: bool) -> None:
        self._review, self._categories = review, categories
        self.tally.show_review(review, can_rename)
        self.tally.fit_rows(SHOWN_CATEGORIES)
        renaming = " Double-click a name at the top to rename it, or give it another’s name to merge the two."
        hint = f"Click a text’s category to put it right.{renaming if can_rename else ''}"
        self._hint.setText("Double-click a field to put it right." if self._is_field else hint)
        self.show_only(self._only if self._only in review.by_result else None)

    def show_only(self, category: str | None) -> None:
        self._only = category
        if category is None:
            with QSignalBlocker(self.tally):
                self.tally.clearSelection()
        entries = [each for each in self._review.entries if category in (None, each.result)]
        # What the person has set stays in sight, where they can change their mind.
        entries.sort(key=lambda entry: (entry.giver != "person", entry.sureness))
        self._listed, place = entries[:MAX_LISTED_TEXTS], self.texts.verticalScrollBar().value()
        self.texts.show_rows(map(self._line, self._listed), editable=1 if self._is_field else None)
        self.texts.verticalScrollBar().setValue(place)
        for down, entry in enumerate(self._listed):
            if entry.is_unsure and (item := self.texts.item(down, 2)):
                item.setForeground(QColor(theme.current().warning))
        cut = f"{len(self._listed):,} of " if len(entries) > len(self._listed) else ""
        order = "" if self._is_field else ", the least sure first"
        self._caption.setText(f"{cut}{counted(len(entries), 'text')}{order}".upper())
        self._all.setVisible(category is not None)

    def _line(self, entry: Entry) -> tuple[str, ...]:
        if self._is_field:
            return entry.text, entry.result
        giver = _GIVERS[entry.giver]
        return entry.text, f"{entry.result}  ▾", f"{giver}, unsure" if entry.is_unsure else giver

    def _chosen(self) -> None:
        if chosen := self.tally.selectedItems():
            self.show_only(list(self._review.by_result)[chosen[0].row()])

    def _clicked(self, item: QTableWidgetItem) -> None:
        if item.column() == 1:
            self._offer(item)

    def _offer(self, item: QTableWidgetItem) -> None:
        menu, text = QMenu(self.texts), self._listed[item.row()].text
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for category in self._categories:
            menu.addAction(without_shortcut(category), partial(self.corrected.emit, text, category))
        cell = self.texts.visualRect(self.texts.model().index(item.row(), 1))
        menu.popup(self.texts.viewport().mapToGlobal(cell.bottomLeft()))

    def _retyped(self, item: QTableWidgetItem) -> None:
        self.corrected.emit(self._listed[item.row()].text, item.text().strip())

    def _renamed(self, item: QTableWidgetItem) -> None:
        old = list(self._review.by_result)[item.row()]
        self.renamed.emit(old, " ".join(item.text().split()) or old)

"""Cards kept in step with a list, built one at a time so that the window never stalls."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from hushtable.ui.tasks import PAUSE_MS
from hushtable.ui.widgets import discard, or_apology

T = TypeVar("T")


class Cards(QWidget, Generic[T]):
    """One card for each item, matched by identity.

    With `card_px` they stand side by side, but for any that `is_wide`.
    """

    def __init__(
        self,
        build: Callable[[T], QWidget],
        card_px: int | None = None,
        last_first: bool = False,
        is_wide: Callable[[QWidget], bool] = lambda _: False,
    ) -> None:
        super().__init__()
        self._build, self._card_px, self._last_first = build, card_px, last_first
        self._is_wide = is_wide
        self._items: list[T] = []
        self._built: dict[int, tuple[T, QWidget]] = {}
        self._across = 1
        self._placed: tuple[int, list[QWidget]] = (1, [])
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(14)
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self.build_next)

    @property
    def cards(self) -> list[QWidget]:
        return [self._built[id(item)][1] for item in self._items if id(item) in self._built]

    def show_items(self, items: Sequence[T]) -> None:
        before, self._items = self._items, list(items)
        gone = self._built.keys() - set(map(id, items))
        for key in gone:
            card = self._built.pop(key)[1]
            self._grid.removeWidget(card)
            discard(card)
        self._place()
        # A card that takes another's place comes at once, or the page would jump.
        pairs = zip(before, items, strict=False)
        if len(gone) == 1 and any(id(a) in gone and id(b) not in self._built for a, b in pairs):
            self.build_next()
        self._next.start(PAUSE_MS)

    def swap(self, old: T, new: T) -> None:
        """Give a card another item without building it again."""
        if id(old) in self._built:
            self._built[id(new)] = (new, self._built.pop(id(old))[1])
            self._items = [new if item is old else item for item in self._items]

    def showEvent(self, event: QShowEvent) -> None:
        self._next.start(PAUSE_MS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._card_px and self._across != (across := max(1, self.width() // self._card_px)):
            self._grid.setColumnStretch(self._across - 1, 0)
            self._across = across
            self._place()

    def build_next(self) -> None:
        waiting = [item for item in self._items if id(item) not in self._built]
        if waiting and self.isVisible():
            item = waiting[-1 if self._last_first else 0]
            card = or_apology(lambda: self._build(item), "This card")
            self._built[id(item)] = (item, card)
            self._place()
            # Qt would show it only after the page has been laid out without it.
            card.show()
            # Its chart is drawn first.
            self._next.start(3 * PAUSE_MS)

    def _place(self) -> None:
        if self._placed == (now := (self._across, self.cards)):
            return
        self._placed = now
        for card in self.cards:
            self._grid.removeWidget(card)
        place = 0
        for card in self.cards:
            span = self._across if self._is_wide(card) else 1
            # A wide card starts a new line.
            place += -place % span
            self._grid.addWidget(card, *divmod(place, self._across), 1, span)
            place += span
        for across in range(max(self._across, self._grid.columnCount())):
            self._grid.setColumnStretch(across, 1 if across < self._across else 0)

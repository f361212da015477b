"""Keeps the right part of the conversation in view while cards come and go."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from hushtable.ui.ask.turns import Turns
from hushtable.ui.tasks import PAUSE_MS, after_pause

# By then a new card has its size. Later growth is the person opening something.
SETTLE_MS = 1000
# The page's margin below the last card, and some room above it.
MARGINS_PX = 40


class ScrollKeeper(QObject):
    """Follows the newest card until the person scrolls, and holds still as earlier cards come in."""

    def __init__(self, area: QScrollArea, turns: Turns) -> None:
        super().__init__(area)
        self._area, self._bar, self._turns = area, area.verticalScrollBar(), turns
        self._follows = True
        self._pending: QWidget | None = None
        # While earlier cards come in above, this much of the page stays below the view.
        self._below_px: int | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self.stop_following)
        self._bar.rangeChanged.connect(self._page_resized)
        self._bar.actionTriggered.connect(self._person_scrolled)
        turns.growing.connect(self._hold_place)

    def follow(self, pending: QWidget | None = None) -> None:
        """Keep the `pending` card in view, or else the last answer."""
        self._settling.stop()
        self._follows, self._below_px, self._pending = True, None, pending

    def settle(self) -> None:
        """The pending card has gone. If it was followed, follow its answer into place."""
        self._pending = None
        self._settling.start()
        # The last picture stays up until the new card has its layout and its chart.
        self._area.setUpdatesEnabled(False)
        after_pause(self, lambda: self._area.setUpdatesEnabled(True), 2 * PAUSE_MS)

    def stop_following(self) -> None:
        self._follows, self._below_px, self._pending = False, None, None

    def _page_resized(self, _low: int, end: int) -> None:
        if self._below_px is not None:
            self._bar.setValue(end - self._below_px)
            if self._turns.is_complete:
                self._settling.start()
        elif self._follows and (last := self._last_card()):
            # A card that is taller than the window is read from its top.
            tall = last.heightForWidth(last.width()) + MARGINS_PX
            self._bar.setValue(end - max(0, tall - self._area.viewport().height()))
            if self._turns.is_complete and not (self._pending or self._settling.isActive()):
                self._settling.start()

    def _last_card(self) -> QWidget | None:
        if self._pending and not self._pending.isHidden():
            return self._pending
        return next(reversed(self._turns.cards), None)

    def _person_scrolled(self) -> None:
        self._below_px = None
        # At the very end, the person is waiting for the answer.
        self._follows = bool(self._pending) and self._bar.sliderPosition() == self._bar.maximum()
        if not self._turns.is_complete:
            self._hold_place()
        if self._bar.sliderPosition() == 0 and not self._bar.isSliderDown():
            self._turns.show_earlier()

    def _hold_place(self) -> None:
        self._settling.stop()
        self._follows, self._below_px = False, self._bar.maximum() - self._bar.sliderPosition()

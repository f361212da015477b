"""Small parts that every screen uses. People's text is never taken for markup in any of them."""

import html
import logging
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Generic, TypeVar

import shiboken6
from PySide6.QtCore import QEvent, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)  # fmt: skip

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)
# Among the parts of a row or a column, a gap that takes up the spare room.
STRETCH = None
PAGE_PX = 880


def app_icon() -> QIcon:
    return QIcon(str(Path(__file__).with_name("icon.svg")))


def named(widget: W, name: str, **properties: object) -> W:
    """Give a widget its name for screen readers, and set any of Qt's properties on it."""
    widget.setAccessibleName(name)
    for key, value in properties.items():
        widget.setProperty(key, value)
    return widget


def label(text: str = "", look: str = "", wrap: bool = True) -> QLabel:
    """A label of plain text. `look` picks a rule of theme.qss."""
    widget = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("look", look)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if wrap:
        # Or one long word would widen the whole window.
        widget.setMinimumWidth(1)
    return widget


def or_apology(build: Callable[[], QWidget], what: str) -> QWidget:
    """Build a widget, or if that fails, log why and give a label that says so."""
    try:
        return build()
    except Exception:
        logging.getLogger(__name__).exception("A part of the window could not be built")
        return label(apology(what), "warning")


def apology(what: str) -> str:
    return f"{what} could not be shown. Help › Copy diagnostics has details for a bug report."


def button(text: str, pressed: Callable[[], object] | None = None, look: str = "") -> QPushButton:
    widget = QPushButton(without_shortcut(text), autoDefault=False)
    widget.setProperty("look", look)
    widget.setAccessibleName(text)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    if look in ("quiet", "chip", "legend", "part", "add"):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if pressed:
        widget.clicked.connect(lambda: pressed())
    return widget


def menu_button(text: str, choices: Mapping[str, Callable[[], object]]) -> QPushButton:
    widget = button(text, look="quiet")
    menu = QMenu(widget)
    for name, chosen in choices.items():
        menu.addAction(without_shortcut(name), chosen)
    widget.setMenu(menu)
    return widget


def choice(name: str, options: Mapping[str, T], chosen: T) -> QComboBox:
    """A drop-down list of `options`. Its value is its `currentData`."""
    box = named(QComboBox(), name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(8)
    for text, value in options.items():
        box.addItem(text, value)
        if value == chosen:
            box.setCurrentIndex(box.count() - 1)
    return box


class Picker(QComboBox, Generic[T]):
    """A drop-down list whose `value` can be any Python object, which Qt would otherwise convert."""

    MAX_PX = 280

    def __init__(self, name: str, options: Mapping[str, T] | None = None, chosen: object = None):
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(self.MAX_PX)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(options or {}, chosen)

    @property
    def value(self) -> T:
        return self.options[self.itemText(self.currentIndex())]

    def offer(self, options: Mapping[str, T], chosen: object) -> None:
        """Replace the options without a signal, and select `chosen` or else the first."""
        with QSignalBlocker(self):
            self.options = dict(options)
            self.clear()
            self.addItems(list(options))
            self.choose(chosen)

    def choose(self, value: object) -> None:
        places = (place for place, each in enumerate(self.options.values()) if each == value)
        self.setCurrentIndex(next(places, 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # The wheel is for the page that it stands on.
        event.ignore()


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def without_shortcut(text: str) -> str:
    """Escape text for a button or a menu, where Qt takes & as marking a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Escape text for a tooltip, which Qt would read as markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def frame(look: str) -> QFrame:
    widget = QFrame()
    widget.setProperty("look", look)
    return widget


def row(
    *parts: QWidget | QLayout | None, on: QWidget | None = None, margin: int = 0, spacing: int = 8
) -> QBoxLayout:
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), parts, margin, spacing)


def column(
    *parts: QWidget | QLayout | None, on: QWidget | None = None, margin: int = 0, spacing: int = 8
) -> QBoxLayout:
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), parts, margin, spacing)


def _filled(
    box: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int
) -> QBoxLayout:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def centred(content: QWidget) -> QWidget:
    """A page with this content in its middle, no wider than is easy to read."""
    page = QWidget()
    content.setMaximumWidth(PAGE_PX)
    row(STRETCH, content, STRETCH, on=page, spacing=0).setStretch(1, 1000)
    return page


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def ask_person(parent: QWidget, text: str, *answers: str) -> str | None:
    """Show a message box with these answers. Gives the one that was pressed, or None for Cancel."""
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, "Hushtable", text, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {
        box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in answers
    }
    box.exec()
    box.deleteLater()
    return next(
        (answer for pressed, answer in buttons.items() if pressed is box.clickedButton()), None
    )


class Flow(QWidget):
    """Lays widgets out in lines, like words. Those past `max_lines` are hidden."""

    GAP = 6

    def __init__(self, max_lines: int = 99) -> None:
        super().__init__()
        self._parts: list[QWidget] = []
        self._max_lines = max_lines
        self.setFixedHeight(0)

    def set_parts(self, parts: list[QWidget]) -> None:
        """Show these parts, and delete the earlier ones."""
        for part in self._parts:
            discard(part)
        self._parts = []
        self.arrange(parts)

    def arrange(self, parts: list[QWidget]) -> None:
        """Show these parts, and hide any earlier ones that are not among them."""
        for part in self._parts:
            if part not in parts and shiboken6.isValid(part):
                part.hide()
        self._parts = parts
        for part in parts:
            if part.parent() is not self:
                part.setParent(self)
        for first, second in pairwise(parts):
            QWidget.setTabOrder(first, second)
        self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return super().event(event)

    def _place(self) -> None:
        x = line = bottom = 0
        tall = max((part.sizeHint().height() for part in self._parts), default=0)
        for part in self._parts:
            size = part.sizeHint().boundedTo(QSize(min(self.width(), part.maximumWidth()), tall))
            if x and x + size.width() > self.width():
                x, line = 0, line + 1
            place = QRect(x, line * (tall + self.GAP), size.width(), tall)
            part.setGeometry(place)
            part.setVisible(line < self._max_lines)
            x += size.width() + self.GAP
            bottom = place.bottom() + 1 if line < self._max_lines else bottom
        self.setFixedHeight(bottom)

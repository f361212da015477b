"""The box to type in. Column names complete, and the up arrow recalls."""

import re
from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from hushtable.analyst.answering import MAX_QUESTION_CHARS

MIN_TYPED = 2


class Composer(QLineEdit):
    """The question box. `asked` gives the earlier questions, for the up arrow."""

    def __init__(self, asked: Callable[[], list[str]]) -> None:
        super().__init__(placeholderText="Ask about your data…", maxLength=MAX_QUESTION_CHARS + 1)
        self.setAccessibleName("Your question")
        self.setProperty("look", "composer")
        # A file dropped here is to be opened, not typed.
        self.setAcceptDrops(False)
        self._asked, self._back, self._draft = asked, 0, ""
        self.names = QStringListModel(self)
        self.completion = QCompleter(self.names, self)
        self.completion.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completion.setWidget(self)
        self.completion.activated.connect(self._complete)
        self.textEdited.connect(self._offer)

    def take(self) -> str:
        text, self._back = self.text().strip(), 0
        self.clear()
        return text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, key = self.completion.popup(), event.key()
        if (
            popup
            and popup.isVisible()
            and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
        ):
            # Enter asks, unless a name was picked with the arrows.
            picked = popup.currentIndex().data() or (
                key == Qt.Key.Key_Tab and self.completion.currentCompletion()
            )
            popup.hide()
            if picked:
                self._complete(picked)
                return
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._recall(1 if key == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        popup = self.completion.popup()
        return not (popup and popup.isVisible()) and super().focusNextPrevChild(forward)

    def _recall(self, step: int) -> None:
        self._draft = self._draft if self._back else self.text()
        texts = [self._draft, *reversed(self._asked())]
        self._back = min(max(self._back + step, 0), len(texts) - 1)
        self.setText(texts[self._back])

    def _offer(self) -> None:
        self._back, before, names = (
            0,
            self.text()[: self.cursorPosition()].lower(),
            [name.lower() for name in self.names.stringList()],
        )
        endings = [before[word.start() :] for word in re.finditer(r"\b\w", before)][-4:]
        typed = next(
            (
                e
                for e in endings
                if len(e) >= MIN_TYPED and any(name != e and name.startswith(e) for name in names)
            ),
            None,
        )
        if typed:
            self.completion.setCompletionPrefix(typed)
            self.completion.complete(self.cursorRect().adjusted(0, 0, 240, 0))
        elif popup := self.completion.popup():
            popup.hide()

    def _complete(self, name: str) -> None:
        self.cursorBackward(True, len(self.completion.completionPrefix()))
        self.insert(f"{name} ")
        if popup := self.completion.popup():
            popup.hide()

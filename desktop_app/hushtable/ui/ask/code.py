"""Code in colours, to read and to edit."""

from pygments.lexers.python import PythonLexer
from pygments.token import Token
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit

from hushtable.charts.look import shade
from hushtable.ui import theme

MAX_LINES = 16


class _Colours(QSyntaxHighlighter):
    lexer = PythonLexer()

    def highlightBlock(self, text: str) -> None:
        now = theme.current()
        colours = {
            Token.Comment: now.muted,
            Token.String: shade("green", now.is_dark),
            Token.Number: shade("rust", now.is_dark),
            Token.Keyword: now.accent,
            Token.Name.Builtin: now.accent,
        }
        for start, token, part in self.lexer.get_tokens_unprocessed(text):
            if colour := next(
                (colour for kind, colour in colours.items() if token[: len(kind)] == kind), None
            ):
                self.setFormat(start, len(part), QColor(colour))


class CodeEditor(QPlainTextEdit):
    """A box of Python that is as tall as its lines, up to a limit."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.setAccessibleName("Code")
        self.setTabChangesFocus(True)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() - 0.5)
        self.setFont(font)
        self._colours = _Colours(self.document())
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, lambda: self._colours.rehighlight())
        super().changeEvent(event)

    def _fit(self) -> None:
        # A plain text document gives its height in lines.
        lines = min(MAX_LINES, int(self.document().size().height()))
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 28)

"""The person's question, in a bubble above its card."""

from PySide6.QtWidgets import QBoxLayout

from hushtable.ui.widgets import STRETCH, label, row

MAX_BUBBLE_PX = 560


def bubble(question: str) -> QBoxLayout:
    text = label(question, "question")
    text.setFixedWidth(min(MAX_BUBBLE_PX, text.fontMetrics().horizontalAdvance(question) + 40))
    return row(STRETCH, text)

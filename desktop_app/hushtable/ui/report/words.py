"""Writing a heading or a text, with figures that follow the results."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from hushtable.reports.quoting import as_edited, filled, for_editing, names_for_editing
from hushtable.reports.report import Words
from hushtable.ui.dialogs.base import Dialog
from hushtable.ui.state.work import Work
from hushtable.ui.widgets import label, menu_button, named


class WordsDialog(Dialog):
    """Edits a heading or a text. One that is not in the report yet is added at its end."""

    def __init__(self, words: Words, work: Work, parent: QWidget) -> None:
        super().__init__("Heading" if words.is_heading else "Text", parent)
        self._words, self._work, self._report = words, work, work.workspace.report
        written = for_editing(words.text, self._report)
        self.box: QLineEdit | QPlainTextEdit
        if words.is_heading:
            self.box = named(QLineEdit(written), "Heading", maxLength=200)
            self.fill(self.box, confirm="Save", confirmed=self._save)
            self.resize(520, 0)
            return
        self.box = box = named(QPlainTextEdit(written), "Text", tabChangesFocus=True)
        self.preview = label(look="muted")
        names = names_for_editing(self._report)
        insert = menu_button("Insert a figure", {n[1:-1]: partial(self._insert, box, n) for n in names})  # fmt: skip
        insert.setEnabled(bool(names))
        hint = "A figure in square brackets is taken from its result, and follows it next month."
        self.fill(
            label(hint, "muted"), box, self.preview,
            confirm="Save", confirmed=self._save, extras=(insert,),
        )  # fmt: skip
        box.textChanged.connect(self._show_figures)
        self._show_figures()
        self.resize(640, 400)

    @property
    def _text(self) -> str:
        typed = self.box.text() if isinstance(self.box, QLineEdit) else self.box.toPlainText()
        return as_edited(typed.strip(), self._report)

    def _insert(self, box: QPlainTextEdit, name: str) -> None:
        box.insertPlainText(name)
        box.setFocus()

    def _show_figures(self) -> None:
        shown = filled(self._text, self._report)
        self.preview.setText(f"It will read: {shown[:600]}" if shown != self._text else "")

    def _save(self) -> None:
        words, text, work = self._words, self._text, self._work
        if not text:
            work.reporting.set_report(work.workspace.report.without(words.key))
        elif not work.workspace.report.item(words.key):
            work.reporting.add(Words(0, text, words.is_heading))
        elif text != words.text:
            work.reporting.change(Words(words.key, text, words.is_heading))

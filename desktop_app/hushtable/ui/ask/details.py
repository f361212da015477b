"""Steps and code: the one place where an answer's Python is shown."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from hushtable.analyst.steps import Action, Answer, Observation, Thought
from hushtable.ui.ask.code import CodeEditor
from hushtable.ui.widgets import STRETCH, button, column, label, row
from hushtable.workspace.rerunning import PYTHON_ERROR

WorkingStep = Thought | Action | Observation
MAX_OBSERVATION_CHARS = 600


def is_python_error(answer: Answer) -> bool:
    return answer.status == "failed" and bool(PYTHON_ERROR.match(answer.text))


class Details(QWidget):
    """The steps that led to an answer, and its code to edit and `run`."""

    def __init__(
        self, answer: Answer, steps: Sequence[WorkingStep], run: Callable[[str], object]
    ) -> None:
        super().__init__()
        code = answer.code or ""
        editor = CodeEditor(code)
        # The last action is mostly the code in the editor, and what came of it is the answer.
        if any(isinstance(step, Action) and code.startswith(step.code) for step in steps[-2:]):
            steps = steps[:-2]
        caption = label("THE CODE THAT RAN. YOU CAN EDIT IT", "caption")
        layout = column(*map(_step_widget, steps), caption, editor, on=self)
        if is_python_error(answer):
            layout.addWidget(label(answer.text, "warning"))
        layout.addLayout(row(button("Run this code", lambda: run(editor.toPlainText())), STRETCH))


def _step_widget(step: WorkingStep) -> QWidget:
    match step:
        case Action(code):
            shown = CodeEditor(code)
            shown.setReadOnly(True)
            return shown
        case Observation(text, failed):
            return label(f"→ {text[:MAX_OBSERVATION_CHARS]}", "warning" if failed else "muted")
    return label(step.text, "muted")

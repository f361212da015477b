"""What a conversation teaches the workspace."""

from collections.abc import Sequence

from hushtable.analyst.prompting.chat import recent
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Lesson, Taught


def taught_by(answer: Answer, earlier: Sequence[Answer], taught: Taught) -> Taught:
    """What has been taught, after this answer.

    A definition is kept, and so is a correction, unless it is only a best guess.
    """
    if answer.definition:
        return taught.with_definition(answer.definition)
    if answer.revised and answer.status == "answered":
        return taught.with_lesson(lesson_of(answer, earlier))
    return taught


def lesson_of(answer: Answer, earlier: Sequence[Answer]) -> Lesson:
    """Make a lesson of a confirmed answer.

    Its question stands alone: a follow-up is put after its question, and a correction in place.
    `earlier` are the answers before it.
    """
    parts: list[str] = []
    for turn in (answer, *reversed(recent(earlier))):
        if turn.follows != "correction":
            parts.insert(0, turn.question)
        if not turn.follows:
            break
    return Lesson(" ".join(parts) or answer.question, answer.code or "", answer.reading or "")

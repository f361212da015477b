"""What the person has taught that may bear on a question: definitions, and confirmed answers."""

from collections.abc import Sequence

import numpy as np

from hushtable.analyst.facts.choosing import Embed
from hushtable.analyst.knowing.view import View
from hushtable.analyst.taught import Definition, Lesson
from hushtable.analyst.words import Word, name_stems

MAX_LESSONS = 2
# The cosine from which two questions are about the same thing.
NEAR = 0.6


def definitions_in(
    words: Sequence[Word], views: Sequence[View], definitions: Sequence[Definition]
) -> list[Definition]:
    """The definitions whose word stands in the question. Of "late invoice", "late" is enough."""
    said = {word.stem for word in words}
    tables = {part for view in views for s in view.sources for part in name_stems(s.name)}
    names = tables | {part for view in views for c in view.own for part in name_stems(c.name)}

    def is_named(definition: Definition) -> bool:
        whole = set(name_stems(definition.word.removesuffix(" (as defined)")))
        return bool(whole) and (whole - names or whole) <= said

    return list(filter(is_named, definitions))


def same_lesson(question: str, lessons: Sequence[Lesson]) -> Lesson | None:
    """The latest confirmed answer to this very question."""
    return next(
        (each for each in reversed(lessons) if _plain(each.question) == _plain(question)), None
    )


def lessons_near(question: str, lessons: Sequence[Lesson], embed: Embed) -> list[Lesson]:
    """Confirmed answers to questions like this one.

    The nearest comes last, so that it stands next to the question in the prompt.
    """
    vectors = embed([question, *(lesson.question for lesson in lessons)]) if lessons else []
    if not vectors:
        return []
    cosines = np.array(vectors[1:]) @ vectors[0]
    return [
        lessons[place] for place in np.argsort(cosines)[-MAX_LESSONS:] if cosines[place] >= NEAR
    ]


def _plain(question: str) -> str:
    """A question without letter case or closing marks. Other signs stay, since < is not >."""
    return " ".join(question.casefold().split()).rstrip("?.! ")

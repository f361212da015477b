"""Fill in what a step over text still lacks. What it has already is never read again."""

import contextlib
import datetime as dt
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
from msgspec.structs import replace

from hushtable.cleaning.step import Step
from hushtable.cleaning.texts import ANONYMISE, EXTRACT, THEMES
from hushtable.sources.source import Table
from hushtable.texts.labelling import Labeller
from hushtable.texts.planning import planned
from hushtable.texts.progress import Pace, Progress
from hushtable.texts.reader import NO, YES, Reader, Sorting
from hushtable.texts.themes import MOST_THEMES, themes_of
from hushtable_methods.cells import MisfitError
from hushtable_methods.declaring import Arguments
from hushtable_methods.steps import STEPS
from hushtable_methods.texts.labels import bare_texts, text_fingerprint
from hushtable_models.errors import CancelledError, ModelError
from hushtable_models.requests import Model

MAX_TEXTS = 100_000
MAX_CATEGORIES, MAX_CATEGORY_CHARS = 40, 60
MAX_ASKED_CHARS = 600


@dataclass(frozen=True)
class Filler:
    """Has the models read what a step over text needs to have read.

    `frame` is the table as the step will find it, and `tables` are all that are open.
    """

    model: Model | None
    stop: threading.Event
    frame: pd.DataFrame
    tables: Sequence[Table]
    today: dt.date

    def filled(self, step: Step, corrected: Sequence[str] = ()) -> Generator[Progress, None, Step]:
        """Fill in the step's arguments, and report progress.

        Raises `MisfitError`. If it is stopped while reading, it gives what was read by then.
        `corrected` are texts that the person has just put right, which others may follow.
        """
        method = STEPS[step.method]
        arguments = method.checked(step.arguments)
        if step.method == ANONYMISE:
            reader = Reader(self.model, self.stop) if self.model else None
            arguments = yield from planned(reader, self.frame, arguments, self.tables, self.today)
            return replace(step, arguments=arguments)
        # A column that is missing, or a name that is taken, is better told before the reading.
        method.apply(self.frame, arguments, lambda _: self.frame)
        texts = texts_in(self.frame, arguments["column"])
        arguments = {"name": method.parameters["name"].default} | arguments
        if step.method == THEMES and not arguments.get("labels"):
            arguments |= yield from self._themes(texts, arguments.get("count", 0))
        with contextlib.suppress(CancelledError):
            if step.method == EXTRACT:
                yield from self._extract(texts, arguments)
            else:
                yield from self._label(texts, arguments, corrected)
        if self.stop.is_set() and not (arguments.get("labels") or arguments.get("spans")):
            raise CancelledError
        return replace(step, arguments=arguments)

    @property
    def _reader(self) -> Reader:
        if self.model is None:
            raise ModelError("Reading texts takes a model. Get one under Models.")
        return Reader(self.model, self.stop)

    def _themes(self, texts: Sequence[str], count: int) -> Generator[Progress, None, Arguments]:
        if count == 1 or not 0 <= count <= 2 * MOST_THEMES:
            raise MisfitError(f"There can be from 2 to {2 * MOST_THEMES} themes.")
        labels = yield from themes_of(self._reader, texts, count)
        return {"labels": labels, "categories": sorted({label[0] for label in labels.values()})}

    def _label(
        self, texts: Sequence[str], arguments: Arguments, corrected: Sequence[str]
    ) -> Iterator[Progress]:
        categories, every = categories_of(arguments), arguments.get("every", False)
        given = arguments.get("labels", {}).items()
        labels = arguments["labels"] = {key: each for key, each in given if each[0] in categories}
        if not (corrected or every) and all(text_fingerprint(text) in labels for text in texts):
            return
        sorting = Sorting(categories, arguments.get("question", ""), arguments.get("guidance", ""))
        _check_sorting(sorting)
        labeller = Labeller(self._reader, sorting, texts, labels)
        yield from labeller.follow(corrected) if corrected else labeller.label_new(every)

    def _extract(self, texts: Sequence[str], arguments: Arguments) -> Iterator[Progress]:
        spans = arguments["spans"] = dict(arguments.get("spans", {}))
        new = [text for text in texts if text_fingerprint(text) not in spans]
        pace, field = Pace(len(new)), arguments["field"][:MAX_ASKED_CHARS]
        for text in new:
            start, end = spans[text_fingerprint(text)] = self._reader.span(field, text)
            yield pace.after([(text, text[start:end])])


def texts_in(frame: pd.DataFrame, column: str) -> list[str]:
    """The different texts of a column, in the order of the rows."""
    texts = bare_texts(frame[column]).dropna().unique()
    if not 0 < len(texts) <= MAX_TEXTS:
        raise MisfitError(
            f"“{column}” has {len(texts):,} different texts, and from 1 to {MAX_TEXTS:,} can be read."
        )
    return list(texts)


def categories_of(arguments: Arguments) -> tuple[str, ...]:
    """The categories that a step sorts texts into.

    A question with no categories is answered with Yes or No.
    """
    if not (arguments.get("categories") or arguments.get("question")):
        raise MisfitError("Name the categories, or ask a question that takes a Yes or a No.")
    return tuple(arguments.get("categories") or (YES, NO))


def finished(work: Generator[Progress, None, Step], told: Callable[[Progress], object]) -> Step:
    while True:
        try:
            told(next(work))
        except StopIteration as end:
            step: Step = end.value
            return step


def _check_sorting(sorting: Sorting) -> None:
    categories = sorting.categories
    if not 2 <= len(categories) <= MAX_CATEGORIES:
        raise MisfitError(f"Give from 2 to {MAX_CATEGORIES} categories.")
    if not all(each.isprintable() and 0 < len(each) <= MAX_CATEGORY_CHARS for each in categories):
        raise MisfitError(f"A category is one line of up to {MAX_CATEGORY_CHARS} characters.")
    if max(len(sorting.question), len(sorting.guidance)) > MAX_ASKED_CHARS:
        raise MisfitError(f"A question, or guidance, may have up to {MAX_ASKED_CHARS} characters.")

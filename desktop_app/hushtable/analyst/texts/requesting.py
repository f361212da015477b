"""From a request about free text to a proposal. Nothing here changes a table."""

import threading
import time
from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import chain, count

from msgspec import structs

from hushtable.analyst.attempt import Desk
from hushtable.analyst.changing.proposing import proposed
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.view import View
from hushtable.analyst.steps import Answer, Update
from hushtable.analyst.texts.columns import readable_columns
from hushtable.analyst.texts.wording import step_asked_for
from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.preview import frame_before, preview
from hushtable.cleaning.step import APPEND, Step
from hushtable.cleaning.texts import ANONYMISE, EXTRACT, is_anonymised
from hushtable.sources.source import Table
from hushtable.texts.filling import Filler
from hushtable.texts.planning import kept_columns
from hushtable.texts.reviewing import review_of
from hushtable_methods.cells import MisfitError, joined
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Model


@dataclass(frozen=True)
class TextRequester:
    """Turns one request about free text into a step, and proposes it."""

    model: Model
    budget: Budget
    desk: Desk
    facts: Facts
    last: Answer | None

    def propose(self, kind: str) -> Generator[Update, None, Answer | None]:
        """Propose the step that does what was asked.

        `kind` is label, themes, extract, find or anonymise. None if no table has texts to read.
        """
        views = [
            view
            for view in self.desk.tables.views
            if (len(view.sources) == 1 or view.file_column)
            and (kind == ANONYMISE or self._samples(view, kind))
        ]
        if not views:
            return None
        view = max(views, key=lambda view: self._fit(view, kind))
        try:
            return (yield from self._proposal(view, self._step(view, kind)))
        except MisfitError as error:
            return Answer(self.facts.question, "failed", f"I could not do that. {error}")

    @property
    def _tables(self) -> list[Table]:
        return [source for source in self.desk.sources if isinstance(source, Table)]

    def _table(self, view: View) -> Table:
        return next(table for table in self._tables if table is view.sources[0])

    def _samples(self, view: View, kind: str) -> dict[str, str]:
        # To find a value among categories is a question, and to take a code apart is a step.
        return readable_columns(view.sources[0], self.facts, also_short=kind in ("label", "themes"))

    def _fit(self, view: View, kind: str) -> tuple[float, bool, bool, int]:
        """The table that is named, or else one that is still to do, or was last asked about."""
        table = self._table(view)
        columns = () if kind == ANONYMISE else self._samples(view, kind)
        named = self.facts.share_of(table.name) + max(map(self.facts.share_of, columns), default=0)
        is_recent = bool(self.last and table.name in self.last.sources)
        return named, kind != ANONYMISE or not is_anonymised(table), is_recent, view.rows

    def _step(self, view: View, kind: str) -> Step:
        if kind == ANONYMISE:
            if is_anonymised(table := self._table(view)):
                raise MisfitError(
                    f"{table.name} is anonymised already. Edit that step to change how."
                )
            return Step(ANONYMISE)
        samples = self._samples(view, kind)
        step = step_asked_for(self.model, kind, self.facts.question, samples, self.desk.stop)
        name, taken = step.arguments["name"], {column.name for column in view.own}
        names = chain([name], (f"{name} {number}" for number in count(2)))
        free = next(each for each in names if each not in taken)
        return structs.replace(step, arguments=step.arguments | {"name": free})

    def _proposal(self, view: View, step: Step) -> Generator[Update, None, Answer]:
        desk, table, tables = self.desk, self._table(view), self._tables
        context, lead = StepContext(desk.kernel.limits, desk.today, desk.stop), _stacking(view)
        frame = frame_before(table.name, table, lead, tables, context)
        step = yield from Filler(self.model, desk.stop, frame, tables, desk.today).filled(step)
        made = time.time_ns()
        steps = [structs.replace(each, made=made) for each in (*lead, step)]
        # What was read before a Stop is still proposed.
        tried = preview(table.name, table, steps, tables, replace(context, stop=threading.Event()))
        answer = proposed(self.facts.question, table.name, tried)
        if step.method == ANONYMISE:
            return _with_plan(answer, step, [t for t in tables if t not in view.sources])
        review = review_of(step, frame)
        told = (tried.sentence, review.origin, "" if step.method == EXTRACT else review.tally)
        return replace(answer, reading=" ".join(filter(None, told)))


def _stacking(view: View) -> list[Step]:
    """Files that questions see as one table must become one first."""
    first, *parts = (source.name for source in view.sources)
    stack = Step(APPEND, {"others": parts, "source": view.file_column, "own_name": first})
    return [stack] if parts else []


def _with_plan(answer: Answer, step: Step, others: list[Table]) -> Answer:
    done = {"drop": "dropped", "code": "coded", "mask": "masked", "coarsen": "made coarser"}
    found = [
        f"{name} ({content}) is {done[treatment]}."
        for name, (content, treatment) in step.arguments["plan"].items()
        if treatment != "keep"
    ]
    warnings = answer.warnings
    if left := [table.name for table in others if not is_anonymised(table)]:
        warnings += (f"Not anonymised: {joined(left)}. Ask for each, and it gets the same codes.",)
    changed = " ".join(found) or "No column seems to identify people."
    reading = f"{changed} {kept_columns(step.arguments)}".strip()
    return replace(answer, reading=reading, warnings=warnings)

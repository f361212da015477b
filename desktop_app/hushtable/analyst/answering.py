"""A question's way: link it, have the model write code, check that, and tell the answer."""

import datetime as dt
import re
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hushtable.analyst import charting
from hushtable.analyst.attempt import Desk
from hushtable.analyst.guidance import Guidance
from hushtable.analyst.judging import declining
from hushtable.analyst.linking import follow_ups
from hushtable.analyst.linking.brief import Brief, link
from hushtable.analyst.linking.long_briefs import condensed
from hushtable.analyst.linking.view import choose_view
from hushtable.analyst.linking.words import split
from hushtable.analyst.prompting import script
from hushtable.analyst.solving import Solver
from hushtable.analyst.steps import Answer, Step
from hushtable.analyst.telling.answers import judged_answer
from hushtable.analyst.telling.reading import describe_sources
from hushtable.sources.source import Source
from hushtable_kernel.client import Kernel
from hushtable_models.requests import Model, Prompt

MAX_QUESTION_CHARS = 3_000
_WHAT_IS_THIS = re.compile(
    r"(?i)^\W*(what(.?s| is| are) (in )?|what does |describe |summari[sz]e |tell me about |give me an overview of )"
    r"(th(is|e|ese)|my) (data|dataset|files?|tables?|sheets?|spreadsheets?)( (about|contain|hold|show))?\W*$"
)


@dataclass(frozen=True)
class Analyst:
    """Holds no conversation: a follow-up is given the answer before it."""

    model: Model
    guidance: Guidance
    kernel: Kernel
    sources: Sequence[Source]
    notes: Sequence[str] = ()
    sample_rows: int = 0

    @cached_property
    def prompt(self) -> Prompt:
        return script.table_prompt(self.sources, self.guidance, self.sample_rows)

    def prepare(self, stop: threading.Event) -> None:
        """Do all that can be done before there is a question."""
        brief = self._link("Prepare it", None, dt.date.today())
        script.question_prompt(self.prompt, brief, self.guidance)
        self.model.read(self.prompt, stop)
        self.kernel.run("", stop=stop)

    def answer(
        self,
        question: str,
        before: Answer | None,
        today: dt.date,
        stop: threading.Event,
        retries: int = 0,
    ) -> Iterator[Step]:
        """The last step is the `Answer`. Each of `retries` shows the model other examples."""
        started = time.monotonic()
        answer = yield from self._answer(
            question.strip(), before, Desk(self.kernel, self.sources, today, stop), retries
        )
        yield replace(answer, question=question, seconds=time.monotonic() - started, today=today)

    def _answer(
        self, question: str, before: Answer | None, desk: Desk, retries: int
    ) -> Generator[Step, None, Answer]:
        if len(question) > MAX_QUESTION_CHARS:
            return Answer(
                question,
                "failed",
                f"A question may have up to {MAX_QUESTION_CHARS:,} characters. Shorten it.",
            )
        if _WHAT_IS_THIS.match(question):
            text = describe_sources({source.name: source for source in self.sources})
            return Answer(
                question, "answered", text, text, sources=tuple(s.name for s in self.sources)
            )
        brief = self._link(question, before, desk.today)
        if request := charting.chart_request(brief, before):
            return (yield from charting.answer_with_chart(self.model, self.prompt, desk, request))
        if reason := declining.beside_the_point(brief) or declining.out_of_range(desk, brief):
            return Answer(question, "declined", reason)
        prompt = script.question_prompt(
            self.prompt, brief, self.guidance, retries * self.guidance.examples
        )
        solver = Solver(self.model, self.guidance, desk, brief, prompt)
        best = yield from solver.solve()
        if solver.gave_up is not None:
            return Answer(
                question,
                "declined",
                f"{declining.CANNOT}. {solver.gave_up}".strip(),
                steps=solver.actions,
            )
        if best and self.guidance.close and (reason := declining.missing_from_data(brief, best)):
            return Answer(question, "declined", reason, steps=solver.actions)
        if best is None or not best.usable:
            over_limit = best and best.attempt.outcome.over_limit and best.attempt.outcome.error
            text = (
                over_limit
                or "I could not work that out. Try naming the columns, or ask in smaller steps."
            )
            return Answer(
                question,
                "failed",
                text,
                code=best.attempt.code if best else None,
                steps=solver.actions,
            )
        return replace(judged_answer(desk, brief, best, self.guidance), steps=solver.actions)

    def _link(self, question: str, before: Answer | None, today: dt.date) -> Brief:
        question, details = condensed(question) if self.guidance.close else (question, ())
        view = choose_view(question, split(question), self.sources)
        brief = link(question, view, today, self.notes)
        brief = replace(brief, notes=brief.notes + details)
        context = before.context if before else None
        if not (
            before and context and all(table in self.sources for table in context.brief.view.tables)
        ):
            return brief
        if not follow_ups.follows_up(question, bool(brief.conditions)):
            return brief
        if len(self.sources) > 1:
            # The earlier question has its say in which tables are meant.
            both = f"{question}\n{context.brief.question}"
            view = replace(choose_view(both, split(both), self.sources), offers=())
            brief = link(question, view, today, self.notes)
        return follow_ups.carried(
            brief, context.brief, context.code, context.computed, before.value
        )

"""A question's way: link it, have the model write code, check that, and tell the answer."""

import datetime as dt
import re
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hushtable.analyst import charting, errands, stepping
from hushtable.analyst.attempt import Desk
from hushtable.analyst.documents import quoting
from hushtable.analyst.documents.index import index_of
from hushtable.analyst.documents.passages import Hit
from hushtable.analyst.documents.reranking import reranked
from hushtable.analyst.guidance import Guidance
from hushtable.analyst.judging import declining
from hushtable.analyst.judging.checks import Judged
from hushtable.analyst.linking import follow_ups
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.linker import link
from hushtable.analyst.linking.long_briefs import condensed
from hushtable.analyst.linking.tables import choose_view
from hushtable.analyst.linking.words import split
from hushtable.analyst.prompting import queries, script
from hushtable.analyst.solving import Solver
from hushtable.analyst.steps import Answer, Context, Observation, Step, Thought
from hushtable.analyst.telling.answers import judged_answer
from hushtable.analyst.telling.reading import describe_sources
from hushtable.analyst.tools import Tool
from hushtable.sources.source import Document, Source
from hushtable_kernel.client import Kernel
from hushtable_models.requests import Model, Prompt

# With more tables than this, the model is told only of those that the question needs.
MAX_DESCRIBED_TABLES = 8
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
    documents: Sequence[Document] = ()
    tools: Sequence[Tool] = ()

    @cached_property
    def prompt(self) -> Prompt:
        few = len(self.sources) <= MAX_DESCRIBED_TABLES
        return script.table_prompt(self.sources if few else (), self.guidance, self.sample_rows)

    def prepare(self, stop: threading.Event) -> None:
        """Do all that can be done before there is a question."""
        for document in self.documents:
            index_of(document)
        if self.sources:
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
        desk = Desk(self.kernel, self.sources, today, stop, self.tools)
        answer = yield from self._answer(question.strip(), before, desk, retries)
        yield replace(answer, question=question, seconds=time.monotonic() - started, today=today)

    def _answer(
        self, question: str, before: Answer | None, desk: Desk, retries: int
    ) -> Generator[Step, None, Answer]:
        """Chooses who answers: the tables, a document, or neither."""
        if len(question) > MAX_QUESTION_CHARS:
            limit = f"A question may have up to {MAX_QUESTION_CHARS:,} characters. Shorten it."
            return Answer(question, "failed", limit)
        if self.sources and _WHAT_IS_THIS.match(question):
            text = describe_sources({source.name: source for source in self.sources})
            names = tuple(source.name for source in self.sources)
            return Answer(question, "answered", text, text, sources=names)
        brief = self._link(question, before, desk.today) if self.sources else None
        tools = [tool for tool in self.tools if tool.named_in(split(question))]
        uses_tables = brief and (any(n.strong for n in brief.named) or brief.names_rows)
        if (tools and not uses_tables) or errands.is_errand(question):
            return (yield from errands.run_errand(self.model, desk, question, tools))
        hits = quoting.passages_for(question, self.documents)
        if not brief or quoting.is_for_documents(question, brief, hits):
            return (yield from self._quote(question, hits, desk))
        answer = yield from self._from_tables(self._with_tools(brief, tools), before, desk, retries)
        if answer.status == "declined" and hits and hits[0].cover >= quoting.SURE_COVER:
            return (yield from self._quote(question, hits, desk))
        return answer

    def _quote(
        self, question: str, hits: Sequence[Hit], desk: Desk
    ) -> Generator[Step, None, Answer]:
        yield Thought("Searching the documents.")
        answer = quoting.quote(question, reranked(self.model, question, hits, desk.stop))
        yield Observation("; ".join(each.place for each in answer.citations) or "Nothing")
        return answer

    def _from_tables(
        self, brief: Brief, before: Answer | None, desk: Desk, retries: int
    ) -> Generator[Step, None, Answer]:
        tables = self.prompt
        if len(self.sources) > MAX_DESCRIBED_TABLES:
            tables = script.table_prompt(brief.view.tables, self.guidance, self.sample_rows)
        if not brief.series and (request := charting.chart_request(brief, before)):
            return (yield from charting.answer_with_chart(self.model, tables, desk, request))
        if reason := declining.beside_the_point(brief) or declining.out_of_range(desk, brief):
            return Answer(brief.question, "declined", reason)
        guidance, best, steps = self.guidance, None, 0
        if brief.tools:
            # A tool may do something, so code that calls it is not tried out in variations.
            guidance = replace(guidance, candidates=0, mends=False)
        # A small model is right more often in pandas, which the kernel turns into SQL.
        if not (brief.view.is_remote and guidance.writes_sql):
            prompt = script.question_prompt(tables, brief, guidance, retries * guidance.examples)
            solver = Solver(self.model, guidance, desk, brief, prompt)
            best, steps = (yield from solver.solve()), solver.actions
        settled = best and (best.usable or best.attempt.outcome.over_limit)
        if brief.view.is_remote and not settled:
            guidance = replace(guidance, candidates=0, mends=False, least_logprob=-15)
            prompt = queries.query_prompt(brief, guidance, desk.today)
            solver = Solver(self.model, guidance, desk, brief, prompt, in_sql=True)
            best, steps = (yield from solver.solve()), steps + solver.actions
        return replace(self._verdict(brief, best, solver.gave_up, desk, guidance), steps=steps)

    def _verdict(
        self, brief: Brief, best: Judged | None, gave_up: str | None, desk: Desk, guidance: Guidance
    ) -> Answer:
        if gave_up is not None:
            return Answer(brief.question, "declined", f"{declining.CANNOT}. {gave_up}".strip())
        outcome = best and best.attempt.outcome
        if best and outcome and outcome.over_limit and outcome.error:
            return Answer(brief.question, "failed", outcome.error, code=best.attempt.code)
        if best and guidance.close and (reason := declining.missing_from_data(brief, best)):
            return Answer(brief.question, "declined", reason)
        if best is None or not best.usable:
            text = "I could not work that out. Try naming the columns, or ask in smaller steps."
            return Answer(brief.question, "failed", text, code=best.attempt.code if best else None)
        if not brief.series:
            return judged_answer(desk, brief, best, guidance)
        answer = judged_answer(
            desk, brief, stepping.stepped(desk, brief, brief.series, best), guidance
        )
        # A follow-up starts from the plain figures, and takes the step anew.
        return replace(answer, context=Context(brief, best.attempt.written, best.attempt.computed))

    def _with_tools(self, brief: Brief, meant: Sequence[Tool]) -> Brief:
        """A small model is shown only those that the question speaks of."""
        spoken = {place for tool in meant for place in tool.named_in(brief.words)}
        unlinked = tuple(word for word in brief.unlinked if word.place not in spoken)
        # If the tables account for all those words, they were about the tables.
        meant = meant if len(unlinked) < len(brief.unlinked) else ()
        return replace(
            brief, unlinked=unlinked, tools=tuple(meant if self.guidance.close else self.tools)
        )

    def _link(self, question: str, before: Answer | None, today: dt.date) -> Brief:
        question, details = condensed(question) if self.guidance.close else (question, ())
        notes = [*self.notes, *quoting.glossary(self.documents, self.sources)]
        context = before.context if before else None
        recent = context.brief.view.sources if context else ()
        view = choose_view(question, split(question), self.sources, notes, recent)
        brief = link(question, view, today, notes)
        brief = replace(brief, notes=brief.notes + details)
        if not (
            before and context and all(table in self.sources for table in context.brief.view.tables)
        ):
            return brief
        if not follow_ups.follows_up(question, bool(brief.conditions)):
            return brief
        if len(self.sources) > 1:
            # The earlier question has its say in which tables are meant.
            both = f"{question}\n{context.brief.question}"
            view = replace(choose_view(both, split(both), self.sources, notes, recent), offers=())
            brief = link(question, view, today, notes)
        return follow_ups.carried(
            brief, context.brief, context.code, context.computed, before.value
        )

"""A question's way: find its facts, let the model act, weigh the doubt, and tell the answer."""

import datetime as dt
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hushtable.analyst import kinds
from hushtable.analyst.attempt import Code, Desk
from hushtable.analyst.defining import ignored, naming_definitions
from hushtable.analyst.documents import quoting
from hushtable.analyst.documents.index import index_of
from hushtable.analyst.facts import choosing, remembered
from hushtable.analyst.facts.finding import Facts, find_facts
from hushtable.analyst.figures import preview
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.knowing.view import View
from hushtable.analyst.likeness import likeness
from hushtable.analyst.prompting import chat, examples, profile
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.routing import DEFINING, routed
from hushtable.analyst.solving import Derivation, Solver
from hushtable.analyst.steps import Answer, Update
from hushtable.analyst.taught import Definition
from hushtable.analyst.telling.answers import plain_answer
from hushtable.analyst.tools import Tool
from hushtable.analyst.weighing import Briefing
from hushtable.analyst.words import name_stems, stems
from hushtable.computation.words import listed
from hushtable.sources.source import Document
from hushtable_kernel.client import Kernel
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Model, Prompt

# With more tables than this, the model is told only of those that a question may be about.
MAX_DESCRIBED_TABLES = 8
MAX_QUESTION_CHARS = 3_000
PROFILE_CHARS = 3_800
MAX_NOTES_CHARS = 1_000
_CONFIRMED = "Worked out as you confirmed it before."


@dataclass(frozen=True)
class Analyst:
    """Answers questions about some tables. Each comes with the answers before it."""

    model: Model
    budget: Budget
    kernel: Kernel
    tables: Tables
    notes: Sequence[str] = ()
    sample_rows: int = 0
    documents: Sequence[Document] = ()
    tools: Sequence[Tool] = ()
    vectors: dict[str, list[float]] = field(default_factory=dict)

    @cached_property
    def about(self) -> str | None:
        """What the model is told of the data, unless that depends on the question."""
        views = self.tables.views
        return self._about(views) if len(views) <= MAX_DESCRIBED_TABLES else None

    def prepare(self, stop: threading.Event, at_leisure: bool = False) -> None:
        """Do what any question will need. `at_leisure`, also what only a second derivation will."""
        for document in self.documents:
            index_of(document)
        find_facts("Prepare it", self.tables.views, ())
        likeness(self.model, "Prepare it", stop)
        self.model.read(self._start(self.about or ""), stop)
        self.model.read(kinds.prompt(), stop)
        self.kernel.run("", stop=stop)
        if at_leisure:
            self.model.read(chat.second_way(self.about or ""), stop)

    def read_ahead(
        self, typed: str, earlier: Sequence[Answer], today: dt.date, stop: threading.Event
    ) -> None:
        """Have the model read the start of a question, so that only the rest is left after Enter."""
        typed = typed[:MAX_QUESTION_CHARS].strip()
        desk = Desk(self.kernel, self.tables, today, stop, self.tools)
        solver, briefing, _ = self._briefed(typed, earlier, desk)
        self.model.read(briefing.prompt(typed), stop)
        self.model.read(kinds.prompt(kinds.as_asked(typed, solver.last)), stop)

    def answer(
        self,
        question: str,
        earlier: Sequence[Answer],
        today: dt.date,
        stop: threading.Event,
        rejected: Sequence[Answer] = (),
    ) -> Iterator[Update]:
        """Work a question out. The `Answer` comes last, and differs if it can from those `rejected`."""
        started = time.monotonic()
        if len(question) > MAX_QUESTION_CHARS:
            limit = f"A question may have up to {MAX_QUESTION_CHARS:,} characters. Shorten it."
            answer = Answer(question, "failed", limit)
        else:
            desk = Desk(self.kernel, self.tables, today, stop, self.tools)
            answer = yield from self._answer(question.strip(), earlier, desk, rejected)
        yield replace(answer, question=question, seconds=time.monotonic() - started, today=today)

    def definition_in(self, note: str, today: dt.date, stop: threading.Event) -> Definition | None:
        note = note[:MAX_QUESTION_CHARS]
        if (kind := kinds.kind_of(self.model, note, None, stop)) not in DEFINING:
            return None
        desk = Desk(self.kernel, self.tables, today, stop, self.tools)
        solver, briefing, _ = self._briefed(note, (), desk)
        steps = solver.solve(briefing.prompt(note), opening=DEFINING[kind])
        while True:
            try:
                next(steps)
            except StopIteration as end:
                found: Derivation = end.value
                return found.answer.definition

    def _answer(
        self, question: str, earlier: Sequence[Answer], desk: Desk, rejected: Sequence[Answer]
    ) -> Generator[Update, None, Answer]:
        if not rejected and (answer := self._as_confirmed(question, desk)):
            return answer
        solver, briefing, worth = self._briefed(question, earlier, desk)
        answer = yield from routed(solver, briefing, rejected)
        answer = naming_definitions(answer, solver.facts.definitions)
        recent = solver.last.sources if solver.last else ()
        return answer if set(answer.sources) <= set(recent) else self._among_rivals(answer, worth)

    def _as_confirmed(self, question: str, desk: Desk) -> Answer | None:
        """A question that the person has settled is not left to the model again."""
        lesson = remembered.same_lesson(question, self.tables.taught.lessons)
        if not lesson or (attempt := desk.as_it_is(lesson.code)).outcome.error:
            return None
        # A word may have been defined since.
        defined = self.tables.taught.definitions
        facts = find_facts(question, self.tables.views, (), defined)
        if any(ignored(facts, attempt.written)):
            return None
        answer = naming_definitions(plain_answer(desk, question, attempt), facts.definitions)
        return replace(answer, warnings=(_CONFIRMED, *answer.warnings), steps=1)

    def _briefed(
        self, question: str, earlier: Sequence[Answer], desk: Desk
    ) -> tuple[Solver, Briefing, dict[View, float]]:
        """Make a question's solver and its briefing, and score how well each table fits it."""
        embed, views, about = self._embedder(desk.stop), self.tables.views, self.about
        notes = [*self.notes, *quoting.glossary(self.documents, self.tables.sources)]
        last = next((a for a in reversed(earlier) if a.proposal or chat.is_a_turn(a)), None)
        earlier, taught = chat.recent(earlier), self.tables.taught
        worth = choosing.scores(question, views, notes) if len(views) > 1 else {}
        if about is None:
            views = choosing.shortlist(question, worth, last.sources if last else (), embed)
            about = self._about(views)
        facts = find_facts(question, views, notes, taught.definitions)
        facts = replace(facts, lessons=remembered.lessons_near(question, taught.lessons, embed))
        hits = quoting.passages_for(question, self.documents)
        hints = [*dict.fromkeys(chat.hints_of(facts, about, desk.today)), *quoting.hints_of(hits)]
        hints += (f"Hint: there is {t.name}()" for t in self.tools if facts.speaks_of(t.name))

        def like(plan: str) -> list[Example]:
            found = examples.nearest(question, plan, _own_words(facts), embed)
            return [each.for_one_table() for each in found] if len(views) == 1 else found

        said = [question, *facts.notes, *(code for _, code in facts.periods)]
        said += (each.code for each in facts.lessons)
        said += (each.code for each in facts.definitions)
        said += (f"{a.question} {a.reply or a.code} {preview(a.value)}" for a in earlier[-1:])
        solver = Solver(
            self.model, self.budget, desk, facts, " ".join(said), bool(self.documents), hits, last
        )
        briefing = Briefing(self._start(about), chat.second_way(about), earlier, like, hints)
        return solver, briefing, worth

    def _start(self, about: str) -> Prompt:
        return Prompt(chat.fixed(len(self.tables.views) > 1), about)

    def _among_rivals(self, answer: Answer, worth: dict[View, float]) -> Answer:
        """Doubt an answer if another table fits the question as well as the one that it used."""
        used = [source for source in self.tables.sources if source.name in answer.sources]
        mentions = Code(answer.code or "").mentions
        columns = {c.name for source in used for c in source.profile.columns if c.name in mentions}
        if answer.status != "answered" or not (rivals := choosing.rivals(used, columns, worth)):
            return answer
        return replace(
            answer,
            status="unsure",
            doubt=f"I used {listed(answer.sources)}, but the question fits {listed(rivals)} as well.",
            alternatives=tuple((name, f"{answer.question} (in {name})") for name in rivals[:6]),
        )

    def _about(self, views: Sequence[View]) -> str:
        parts = [
            chat.NEW_DATA,
            profile.describe_tables(views, PROFILE_CHARS),
            profile.first_rows(views, self.sample_rows, PROFILE_CHARS // 2),
        ]
        if self.documents:
            names = listed(document.name for document in self.documents)
            parts.append(
                f"Documents: {names}. For a question that they answer, reply:\n# Answer type: quotation.\nsearch_documents()\n\n"
            )
        if self.tools:
            parts += ["Code may call these functions:\n", *(t.definition for t in self.tools), "\n"]
        if self.notes:
            parts.append("".join(f"Note: {note}\n" for note in self.notes)[:MAX_NOTES_CHARS] + "\n")
        return "".join(parts)

    def _embedder(self, stop: threading.Event) -> choosing.Embed:
        def embed(texts: Sequence[str]) -> list[list[float]]:
            """The first text is the question. The others come again and again, and are kept."""
            new = [text for text in texts[1:] if text not in self.vectors]
            if not (found := self.model.embed([texts[0], *new], stop)):
                return []
            self.vectors.update(zip(new, found[1:], strict=True))
            return [found[0], *(self.vectors[text] for text in texts[1:])]

        return embed


def _own_words(facts: Facts) -> set[str]:
    names = (n for view in facts.views for n in (view.sources[0].name, *view.columns))
    values = (part for found in facts.values for part in stems(found.said))
    return {*values, *(part for name in names for part in name_stems(name))}

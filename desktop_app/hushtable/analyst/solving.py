"""The ReAct loop: thought, action, observation, until an action stands or the budget runs out."""

import calendar
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from hushtable.analyst import charting
from hushtable.analyst.actions import (
    Change,
    Choice,
    Compute,
    Define,
    Describe,
    Draw,
    Refuse,
    SearchDocuments,
    Undo,
    read_reply,
    type_in,
)
from hushtable.analyst.analysing.running import overview
from hushtable.analyst.attempt import Attempt, Code, Desk
from hushtable.analyst.changing.proposing import Proposer, undoing
from hushtable.analyst.checking import doubts, faults
from hushtable.analyst.checking.case import Case
from hushtable.analyst.defining import DefinitionError, definition_answer
from hushtable.analyst.documents import quoting
from hushtable.analyst.documents.passages import Hit
from hushtable.analyst.documents.reranking import reranked
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.figures import preview
from hushtable.analyst.prompting import chat
from hushtable.analyst.prompting.examples import example_names
from hushtable.analyst.prompting.grammar import procedure_grammar, reply_grammar
from hushtable.analyst.steps import Action, Answer, Observation, Thought, Update
from hushtable.analyst.telling import answers
from hushtable.analyst.telling.reading import read_out
from hushtable.analyst.words import quoted
from hushtable.charts.spec import ChartError
from hushtable_kernel.wire import Outcome
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Completion, Leaning, Model, Prompt, Request

MAX_SECONDS = 240
MAX_LOOK_CHARS = 800
MAX_OFFERED = 20
_NO_PASSAGE = (
    "Error: no document says. There is the column {}. If it can tell, work the answer out."
)
_DREW_INSTEAD = "I could not work out a figure, and drew a chart instead."
_NO_ROWS = "I could not tell which rows to draw. Try asking for the whole chart in one message."
_CUT_SHORT = "The code was cut short. Write less."


@dataclass(frozen=True)
class Derivation:
    """One way to an answer. It is `final` if a second way could not check it, or would do harm.

    `logprob` is that of all its replies together. `wanted` is a column that it looked for in vain,
    and `slip` a fault, or the firmest kind of doubt. One that is `odd` is checked, however likely.
    """

    answer: Answer
    reply: Completion
    doubts: tuple[str, ...] = ()
    final: bool = True
    logprob: float = 0
    wanted: str | None = None
    slip: str | None = None
    odd: bool = False

    @property
    def has_result(self) -> bool:
        return self.answer.status == "answered"


@dataclass(frozen=True)
class Solver:
    """Runs the loop for one question, with whichever prompt it is given.

    `said` is all that code may draw on, and `hits` are the passages that fit the question. `last` is
    the answer before, and `follows` whether the question builds on that. One that `is_procedure`
    states the steps to take and the results to give.
    """

    model: Model
    budget: Budget
    desk: Desk
    facts: Facts
    said: str
    has_documents: bool
    hits: Sequence[Hit] = ()
    last: Answer | None = None
    follows: bool = False
    is_procedure: bool = False

    def solve(
        self, prompt: Prompt, drafts: Sequence[str] = (), opening: str = "", held: bool = False
    ) -> Generator[Update, None, Derivation]:
        """Let the model act until an action stands. `drafts` are its replies to other prompts.

        If `held`, code may name only what the data, the question or the drafts do.
        """
        views, texts = self.facts.views, self._texts(drafts)
        if self.is_procedure and not held:
            grammar = procedure_grammar(views, texts)
        else:
            grammar = reply_grammar(views, self.has_documents, texts, held)
        leaning = Leaning("# Answer type: number", "# Answer type: name", self.budget.name_bonus)
        deadline = time.monotonic() + MAX_SECONDS
        tried: list[str] = []
        logprob, wanted, was_error = 0.0, None, False
        while True:
            request = Request(prompt, (opening,), self.budget.tokens, grammar, leaning=leaning)
            (reply,) = self.model.write(request, self.desk.stop)
            plan, choice = read_reply(reply.text)
            found, observation = yield from self._act(reply, plan, choice)
            logprob, wanted = logprob + reply.logprob, wanted or found.wanted
            # A small model that cannot mend its code draws something, which no one asked for.
            if was_error and found.has_result and isinstance(choice, Draw):
                found = replace(found, doubts=(_DREW_INSTEAD, *found.doubts), final=False)
            was_error = _is_failed_figure(plan, choice, observation)
            repeated = reply.text in tried
            tried.append(reply.text)
            spent = len(tried) >= self.budget.actions or time.monotonic() > deadline
            if observation is None or repeated or spent:
                answer = replace(found.answer, steps=len(tried), reply=reply.text.strip())
                return replace(found, answer=answer, logprob=logprob, wanted=wanted)
            prompt, opening = chat.continued(prompt, reply.text, observation), ""

    def _texts(self, drafts: Sequence[str]) -> set[str]:
        given = (*drafts, *(code for _, code in self.facts.periods))
        written = (text for draft in given for text in Code(draft).constants)
        return {
            *(text for text in written if isinstance(text, str) and text not in example_names()),
            *(value for found in self.facts.values for value in (found.said, *found.values[:20])),
            *(word.title() for word in (*self.said.split(), *(w.text for w in self.facts.words))),
            *calendar.month_name,
            *calendar.day_name,
        }

    def _act(
        self, reply: Completion, plan: str, choice: Choice
    ) -> Generator[Update, None, tuple[Derivation, str | None]]:
        """What would be told if this were the last action, and any observation for the model."""
        question = self.facts.question
        if plan:
            yield Thought(plan)
        match choice:
            case Compute(code):
                return (yield from self._compute(reply, plan, code))
            case Draw():
                return (yield from self._draw(reply, plan, charting.carried(choice, self.last)))
            case Define():
                try:
                    answer = definition_answer(self.desk, question, choice)
                except DefinitionError as error:
                    return Derivation(answers.failure(question), reply), f"Error: {error}"
            case Change(table):
                proposer = Proposer(self.model, self.budget, self.desk, self.facts, self.last)
                answer = yield from proposer.change(table)
            case Undo():
                answer = undoing(question, self.desk.sources)
            case Describe():
                answer = overview(self.desk, question)
            case SearchDocuments():
                answer = yield from self._quote()
                # After a few quotations a small model goes on searching, whatever is asked.
                columns = (name for view in self.facts.views for name in view.columns)
                named = next((name for name in columns if self.facts.share_of(name) == 1), None)
                if named and not answer.citations:
                    return Derivation(answer, reply), _NO_PASSAGE.format(quoted(named))
            case Refuse():
                answer = answers.refusal(question, choice)
                if fault := faults.fault_in_refusal(choice, self.facts, self.desk.tools):
                    return Derivation(answer, reply), fault
                # What the tables lack, a document may have.
                if choice.lacks == "data" and self.has_documents:
                    passage = yield from self._quote()
                    answer = passage if passage.citations else answer
        return Derivation(answer, reply), None

    def _quote(self) -> Generator[Update, None, Answer]:
        yield Thought("Searching the documents.")
        question = self.facts.question
        answer = quoting.quote(question, reranked(self.model, question, self.hits, self.desk.stop))
        yield Observation("; ".join(each.place for each in answer.citations) or "Nothing")
        return answer

    def _attempt(self, code: str) -> Attempt:
        """A follow-up may take for granted what the code before it made."""
        attempt = self.desk.attempt(code)
        before = read_reply(self.last.reply or "")[1] if self.last else None
        is_missing = (attempt.outcome.error or "").startswith(("KeyError", "NameError"))
        if not (is_missing and isinstance(before, Compute)):
            return attempt
        both = f"{before.code.strip()}\n{code}"
        # If it put fewer rows under a table's name, the new code would get only those.
        narrowed = Code(before.code).bound_names & self.desk.tables.by_name.keys()
        if self.desk.calls_a_tool(Code(both)) or narrowed:
            return attempt
        after = self.desk.attempt(both)
        return attempt if after.outcome.error else after

    def _compute(
        self, reply: Completion, plan: str, code: str
    ) -> Generator[Update, None, tuple[Derivation, str | None]]:
        question = self.facts.question
        if not reply.finished:
            observation = _CUT_SHORT if self.budget.bare_errors else None
            return Derivation(answers.failure(question), reply, final=False), observation
        attempt = self._attempt(code)
        # A figure that the model types beside a passage is taken from it, so the passage is shown.
        if attempt.is_typed and quoting.hints_of(self.hits):
            return Derivation((yield from self._quote()), reply), None
        outcome = attempt.outcome
        yield Action(attempt.code)
        final = outcome.over_limit or self.desk.calls_a_tool(attempt.written)
        failed = Derivation(answers.failure(question, attempt), reply, final=final)
        if attempt.is_look:
            yield Observation(outcome.printed.strip())
            return failed, f"Output:\n{outcome.printed[:MAX_LOOK_CHARS]}\nNow set answer."
        reading = (
            None if outcome.error or attempt.is_typed else read_out(self.desk, attempt.computed)
        )
        before = self.last.code if self.last and self.follows else None
        builds_on = self.desk.read(before) if before else None
        case = Case(self.desk.tables, self.facts, self.said, plan, attempt, reading, builds_on)
        fault, plainly = faults.fault_in(case)
        yield Observation(fault or preview(outcome.value), failed=bool(fault))
        can_mend = fault and (self.budget.bare_errors or not faults.is_bare(fault, case))
        observation = f"Error: {fault}" if can_mend and not outcome.over_limit else None
        if reading is None:
            return replace(failed, wanted=faults.wanted_column(case)), observation
        if span := doubts.period_outside(case):
            refusal = answers.refusal(question, Refuse("data", f"that period. {span}"))
            return Derivation(refusal, reply), None
        answer = answers.plain_answer(self.desk, question, attempt, reading)
        reasons = (*filter(None, [plainly]), *doubts.doubts_about(case))
        slip = fault or doubts.slip_in(case)
        odd = doubts.is_a_number_for_each(case)
        return Derivation(answer, reply, reasons, final, slip=slip, odd=odd), observation

    def _draw(
        self, reply: Completion, plan: str, wish: Draw
    ) -> Generator[Update, None, tuple[Derivation, str | None]]:
        question = self.facts.question
        try:
            chart = charting.chart_of(self.desk, wish)
        except ChartError as error:
            yield Observation(str(error), failed=True)
            text = _NO_ROWS if isinstance(error, charting.RowsError) else str(error)
            return Derivation(Answer(question, "failed", text), reply), f"Error: {error}"
        answer = charting.chart_answer(self.desk, question, chart)
        yield Action(chart.code)
        yield Observation(preview(answer.value))
        # To the checks a chart is its rows, and the names and numbers of its spec.
        written = Code(f"{wish.rows}\n{list(wish.roles.values())!r}")
        rows = Attempt(written, "", Outcome(answer.value), self.desk.read(chart.selection or ""))
        case = Case(self.desk.tables, self.facts, self.said, plan, rows)
        left_out = charting.splits_left_out(wish, chart)
        reasons = [f"I could not split the chart by {name}." for name in left_out]
        if isinstance(wish, charting.Redraw) and chart.spec.mark != wish.before.spec.mark:
            before = self.desk.read(wish.before.selection or "")
            reasons += doubts.dropped_conditions(replace(case, builds_on=before))
        found = Derivation(answer, reply, (*reasons, *doubts.doubts_about(case)))
        if absent := [name for name in left_out if name not in chart.columns]:
            able = ", ".join(map(quoted, charting.splitting_columns(chart.columns)[:MAX_OFFERED]))
            return found, f"Error: There is no column called {absent[0]}. There is {able}."
        return found, None


def _is_failed_figure(plan: str, choice: Choice, observation: str | None) -> bool:
    """Whether code that was to give one value, and not to plot, has come back with an error."""
    is_one = type_in(plan) in ("number", "name", "date", "yes or no")
    return is_one and isinstance(choice, Compute) and (observation or "").startswith("Error")

"""From a request to a proposal. Nothing here changes a table: the steps are only tried."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from hushtable.analyst.attempt import Code, Desk, imports_for
from hushtable.analyst.changing.calls import assigning, steps_in
from hushtable.analyst.changing.examples import nearest
from hushtable.analyst.changing.grammar import change_grammar
from hushtable.analyst.changing.prompt import change_prompt
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting import chat
from hushtable.analyst.steps import Answer, Observation
from hushtable.analyst.words import name_stems
from hushtable.cleaning.coding import CodeMisfitError, StepContext
from hushtable.cleaning.preview import Preview, preview
from hushtable.cleaning.running import check_changeable
from hushtable.cleaning.step import APPEND, CODE, Proposal, Step, beside, code_step
from hushtable.cleaning.table import steps_of
from hushtable.sources.source import Source, Table
from hushtable_methods.cells import MisfitError
from hushtable_methods.steps.adding import BACKWARDS
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Model, Request

MAX_OTHER_TABLES = 4


@dataclass(frozen=True)
class Proposer:
    """Turns one request for a change into steps, tries them, and proposes them."""

    model: Model
    budget: Budget
    desk: Desk
    facts: Facts
    last: Answer | None

    def change(self, name: str) -> Generator[Observation, None, Answer]:
        """Propose a change to the view `name`.

        A mistake goes back to the model while the budget lasts.
        """
        question, view = self.facts.question, self.desk.tables.by_name.get(name)
        table = next((each for each in self._tables if view and each is view.sources[0]), None)
        if not (view and table):
            return Answer(question, "failed", "Say which table to change.")
        try:
            check_changeable(table)
        except MisfitError as error:
            return Answer(question, "declined", str(error))
        others = sorted(
            (each for each in self._tables if each is not table),
            key=lambda each: -self.facts.share_of(each.name),
        )[:MAX_OTHER_TABLES]
        like = nearest(
            question, _own_words([table, *others], self.facts), self.model, self.desk.stop
        )
        prompt, tried = change_prompt(table, others, self.facts, self.last, like), list[str]()
        while True:
            # A model that cannot mend its pandas would write the same again.
            or_pandas = not tried or self.budget.bare_errors
            grammar = change_grammar(table, others, or_pandas)
            request = Request(prompt, ("",), self.budget.tokens, grammar)
            (reply,) = self.model.write(request, self.desk.stop)
            is_last = reply.text in tried or len(tried) + 1 >= self.budget.actions
            try:
                if not reply.finished:
                    raise CodeMisfitError("The reply was cut short.")
                changed, seen = self._tried(table, view, reply.text)
            except MisfitError as error:
                fault = error.detail if isinstance(error, CodeMisfitError) else str(error)
                if is_last:
                    cause = "Try other words." if isinstance(error, CodeMisfitError) else error
                    return Answer(question, "failed", f"I could not make that change. {cause}")
            else:
                if is_last or not (seen.was_in_vain or BACKWARDS in seen.remarks):
                    return proposed(question, changed, seen)
                fault = seen.remarks[0]
            yield Observation(fault, failed=True)
            tried.append(reply.text)
            prompt = chat.continued(prompt, reply.text, f"Error: {fault} Write another call.")

    @property
    def _tables(self) -> list[Table]:
        return [source for source in self.desk.sources if isinstance(source, Table)]

    def _tried(self, table: Table, view: View, reply: str) -> tuple[str, Preview]:
        steps = _after_stacking(view, steps_in(reply) or [self._code_step(table, reply)])
        name = table.name
        if any(step.declared and step.declared.condenses for step in steps):
            name, steps = beside(name, steps, [each.name for each in self._tables])
        made = time.time_ns()
        context = StepContext(self.desk.kernel.limits, self.desk.today, self.desk.stop)
        steps = [replace(step, made=made) for step in steps]
        start = table if name == table.name else None
        return name, preview(name, start, steps, self._tables, context)

    def _code_step(self, table: Table, reply: str) -> Step:
        code = Code(assigning(reply.strip()))
        others = [t.name for t in self._tables if t.name in code.free_names and t is not table]
        setup = imports_for(code, [table.name, *others])
        setup += f"{table.name} = df\n" if table.name in code.free_names else ""
        return code_step(CODE, setup + code.text, self.facts.question, others)


def undoing(question: str, sources: Sequence[Source]) -> Answer:
    """Propose to take back the steps that were made last, in whichever table."""
    made = [
        (each.name, step) for each in sources if isinstance(each, Table) for step in steps_of(each)
    ]
    if not made:
        return Answer(question, "declined", "No table has a step to undo.")
    name, latest = max(made, key=lambda pair: pair[1].made)
    proposal = Proposal(name, drop=tuple(step for _, step in made if step.made == latest.made))
    return Answer(question, "answered", f"{proposal.words}.", sources=(name,), proposal=proposal)


def proposed(question: str, table: str, tried: Preview) -> Answer:
    proposal = Proposal(table, tried.steps)
    return Answer(
        question, "answered", f"{proposal.words}.", reading=tried.sentence, warnings=tried.remarks,
        sources=(table,), proposal=proposal,
    )  # fmt: skip


def _own_words(tables: Sequence[Table], facts: Facts) -> set[str]:
    names = (
        name for table in tables for name in (table.name, *(c.name for c in table.profile.columns))
    )
    return {
        part
        for text in (*names, *(found.said for found in facts.values))
        for part in name_stems(text)
    }


def _after_stacking(view: View, steps: Sequence[Step]) -> list[Step]:
    """Files that questions see as one table must become one, before that table can be changed."""
    if not view.file_column:
        return list(steps)
    first, *parts = (source.name for source in view.sources)
    stack = Step(APPEND, {"others": parts, "source": view.file_column, "own_name": first})
    stacks = (
        s.method == APPEND and set(s.arguments.get("others", ())) <= set(parts) for s in steps
    )
    return [stack, *(step for step, same in zip(steps, stacks, strict=True) if not same)]

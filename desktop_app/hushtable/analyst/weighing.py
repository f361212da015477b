"""How sure an answer is: from the checks, the model's likelihood, and a second derivation."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from hushtable.analyst.checking.agreement import agree
from hushtable.analyst.figures import preview
from hushtable.analyst.prompting import chat
from hushtable.analyst.prompting.examples import Example
from hushtable.analyst.solving import Derivation, Solver
from hushtable.analyst.steps import Answer, FirstAnswer, Thought, Update
from hushtable_models.requests import Prompt

EXAMPLES = 3
# Try again follows so many of the ways that the model nearly took.
MAX_FORKS = 3
# The second derivation plans in its own words, and so is this much less likely when as good.
SECOND_ALLOWANCE = 5
_UNCLEAR = "I am not sure that I understood the question."
_DISAGREE = "I read the question in two ways, which disagree."
_REJECTED = "That is not what I meant. Read my question in another way."


@dataclass(frozen=True)
class Briefing:
    """What prompts are made of. `like` gives the worked examples, nearest to a plan first.

    The first derivation begins with `start`, and the second with `other_start`.
    """

    start: Prompt
    other_start: Prompt
    earlier: Sequence[Answer]
    like: Callable[[str], Sequence[Example]]
    hints: Sequence[str]

    def prompt(self, question: str, examples: Sequence[Example] = ()) -> Prompt:
        return chat.question_prompt(self.start, self.earlier, examples[::-1], self.hints, question)

    def examples_for(self, reply: str, round_: int = 0) -> Sequence[Example]:
        return self.like(reply.partition("\n")[0])[round_ * EXAMPLES : (round_ + 1) * EXAMPLES]


def weighed(
    solver: Solver, briefing: Briefing, opening: str = ""
) -> Generator[Update, None, Answer]:
    """Answer a question, in two ways unless the first is likely and no check speaks against it."""
    budget = solver.budget
    first = yield from solver.solve(briefing.prompt(solver.facts.question), opening=opening)
    clear = budget.clear_logprob is not None and first.logprob >= budget.clear_logprob
    settled = clear and first.has_result and not (first.doubts or first.wanted or first.odd)
    if first.final or settled:
        is_forced = first.answer.chart and budget.finds_unlikely(first.reply.logprob)
        return _told(first, _UNCLEAR if is_forced else None)
    if first.has_result:
        yield FirstAnswer(first.answer)
    return (yield from _two_ways(solver, briefing, first))


def _two_ways(
    solver: Solver, briefing: Briefing, first: Derivation
) -> Generator[Update, None, Answer]:
    """Work it out with another prompt, which hears of any slip, and weigh the two answers."""
    question, budget = solver.facts.question, solver.budget
    yield Thought("Working it out a second way.")
    hints = list(briefing.hints)
    if first.slip:
        hints.append(f"Hint: avoid this mistake: {first.slip}")
    prompt = replace(briefing, start=briefing.other_start, hints=hints).prompt(question)
    # A second way that fails is seldom mended, and with a result in hand it need not be.
    actions = 1 if first.has_result else max(1, budget.actions - 1)
    brief = replace(solver, budget=structs.replace(budget, actions=actions))
    second = yield from brief.solve(prompt, [first.reply.text])
    if second.answer.proposal or second.answer.definition:
        return _told(first, _UNCLEAR)
    # On recorded runs the second is the better of two equals, unless the first had a prompt of its
    # own. Of a model with no such runs, and so no `clear_logprob`, that is not known.
    may_lead = budget.clear_logprob is not None and not solver.is_procedure
    leads = may_lead and second.logprob >= first.logprob - SECOND_ALLOWANCE
    # The same items in another order are no reason to leave the likelier reply.
    values = first.answer.value, second.answer.value
    agreed = agree(*values)
    if agreed and not agree(*values, in_order=True):
        leads = leads and second.logprob > first.logprob
    ways = (second, first) if leads else (first, second)
    best, other = sorted(ways, key=lambda way: (not way.has_result, len(way.doubts)))
    steps = first.answer.steps + second.answer.steps
    if not best.has_result:
        return (yield from _by_examples(brief, briefing, replace(second.answer, steps=steps)))
    best = replace(best, answer=replace(best.answer, steps=steps), wanted=first.wanted)
    if not other.has_result:
        return _told(best, next(iter(first.doubts), _UNCLEAR))
    if agreed:
        unlikely = budget.finds_unlikely(max(first.logprob, second.logprob))
        return _told(best, _UNCLEAR if unlikely else None)
    rival = other.answer
    words = f"{rival.figure or preview(rival.value)[:80]}: {rival.reading}"
    answer = replace(best.answer, other_readings=((words, rival.code or ""),))
    # A likely reading with nothing against it outweighs one that a check has caught out.
    likely = budget.least_logprob is not None and best.logprob >= budget.least_logprob
    return _told(replace(best, answer=answer), None if likely and other.slip else _DISAGREE)


def _by_examples(
    solver: Solver, briefing: Briefing, last: Answer
) -> Generator[Update, None, Answer]:
    """Try a third way, with worked examples. They get copied, so they are the last resort."""
    if last.status != "failed" or not (examples := briefing.examples_for("")):
        return last
    yield Thought("Working it out a third way.")
    third = yield from solver.solve(briefing.prompt(solver.facts.question, examples), held=True)
    answer = replace(third.answer, steps=last.steps + third.answer.steps)
    return _told(replace(third, answer=answer), _UNCLEAR) if third.has_result else last


def another(
    solver: Solver, briefing: Briefing, rejected: Sequence[Answer]
) -> Generator[Update, None, Answer]:
    """Find an answer unlike those `rejected`. If the model insists, its runners-up get a turn."""

    def is_new(answer: Answer) -> bool:
        return answer.status != "failed" and not any(_same(answer, old) for old in rejected)

    examples = briefing.examples_for(rejected[0].reply or "", len(rejected) - 1)
    prompt = briefing.prompt(solver.facts.question, examples)
    for old in rejected[-2:]:
        if reply := old.reply or old.code:
            prompt = chat.continued(prompt, reply, _REJECTED)
    first = yield from solver.solve(prompt, held=True)
    if is_new(first.answer):
        return _told(first)
    for fork in sorted(first.reply.forks, key=lambda fork: fork.margin)[:MAX_FORKS]:
        other = yield from solver.solve(prompt, [first.reply.text], fork.text)
        if is_new(other.answer):
            return _told(other, "This is a less likely reading of the question.")
    return _told(first, "I found no other way to read it. Try other words.")


def _same(one: Answer, other: Answer) -> bool:
    marks = [answer.chart and answer.chart.spec.mark for answer in (one, other)]
    return agree(one.value, other.value, in_order=True) and marks[0] == marks[1]


def _told(way: Derivation, otherwise: str | None = None) -> Answer:
    looked = way.wanted and f"I looked for a column “{way.wanted}”, and there is none."
    doubt = looked or next(iter(way.doubts), otherwise)
    if doubt is None or way.answer.status != "answered":
        return way.answer
    return replace(way.answer, status="unsure", doubt=doubt)

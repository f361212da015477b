"""The ReAct loop: thought, action, observation, until code passes its checks or the steps run out."""

import time
from collections.abc import Generator
from dataclasses import dataclass, field, replace

from hushtable.analyst.attempt import Attempt, Desk, assigned
from hushtable.analyst.guidance import Guidance
from hushtable.analyst.judging import declining, search
from hushtable.analyst.judging.checks import Judged, judge
from hushtable.analyst.judging.faults import CLEAR
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.prompting import queries, script
from hushtable.analyst.steps import Action, Observation, Step, Thought
from hushtable.analyst.telling.figures import preview
from hushtable_models.requests import Completion, Model, Prompt, Request

# After a query that took this long, other candidates are not worth theirs.
COSTLY_S = 4


@dataclass
class Solver:
    """`gave_up` is the model's own reason, if it said that the tables cannot tell.

    It writes pandas, or else `in_sql`.
    """

    model: Model
    guidance: Guidance
    desk: Desk
    brief: Brief
    prompt: Prompt
    in_sql: bool = False
    actions: int = 0
    gave_up: str | None = None
    candidates: list[Judged] = field(default_factory=list)

    def solve(self) -> Generator[Step, None, Judged | None]:
        deadline = time.monotonic() + self.guidance.max_seconds
        done: set[str] = set()
        looked = ""
        while self.actions < self.guidance.max_actions and time.monotonic() < deadline:
            (reply,) = self._write()
            thought, code = script.split_thought(reply.text)
            if thought:
                yield Thought(thought)
            if code.endswith("answer = None"):
                self.gave_up = thought
                break
            if code in done:
                break
            done.add(code)
            attempt = yield from self._act(looked + self._completed(code), reply.logprob)
            if attempt.is_look:
                # Code stands alone, so the next action repeats what this one defined.
                looked += "".join(
                    f"{line}\n" for line in code.splitlines() if not line.startswith("print(")
                )
                self.prompt = script.observed(
                    self.prompt, reply.text.strip(), "Output", attempt.outcome.printed
                )
                continue
            best = yield from self._improve(attempt, reply)
            # A small model does not learn from a failed check, only from an error.
            enough = best.usable and (
                self.guidance.close or best.faults[:1] == () or best.faults[0].weight < CLEAR
            )
            if enough or best.attempt.outcome.over_limit:
                break
            if not best.attempt.outcome.error:
                yield Observation(best.faults[0].message, failed=True)
            self.prompt = script.observed(
                self.prompt, best.attempt.written, "Error", best.faults[0].message
            )
        return search.best_of(self.candidates) if self.candidates else None

    def _write(self, openings: list[str] | None = None) -> list[Completion]:
        if self.in_sql:
            request = queries.query_request(self.prompt, self.guidance)
        else:
            request = script.code_request(self.prompt, self.brief, self.guidance, openings or ())
        return self.model.write(request, self.desk.stop)

    def _completed(self, code: str) -> str:
        """Named values are gathered by the program, which asks for any that the model forgot."""
        names = [name for name in self.brief.asked.names if name.isidentifier()]
        answered = "answer" in assigned(code) and (len(names) == 1 or not self.guidance.close)
        if not names or answered or code.rpartition("\n")[2].startswith("print("):
            return code
        code = code if assigned(code) else ""
        for name in names:
            if name not in assigned(code):
                prompt = script.extended(self.prompt, code and f"{code}\n")
                request = Request(prompt, (f"{name} =",), self.guidance.max_tokens, r"\n")
                line = self.model.write(request, self.desk.stop)[0].text
                code = f"{code}\n{line}".strip()
        return f"{code}\nanswer = {{{', '.join(f'{name!r}: {name}' for name in names)}}}"

    def _act(self, code: str, logprob: float) -> Generator[Step, None, Attempt]:
        started = time.monotonic()
        attempt = self.desk.attempt(self.brief, code, logprob)
        if time.monotonic() - started > COSTLY_S and attempt.outcome.queries:
            self.guidance = replace(self.guidance, candidates=0)
        yield from self._show(attempt)
        return attempt

    def _show(self, attempt: Attempt) -> Generator[Step, None, None]:
        self.actions += 1
        outcome = attempt.outcome
        yield Action(attempt.code)
        shown = outcome.printed if attempt.is_look else preview(outcome.value)
        yield Observation(outcome.error or shown.strip(), failed=bool(outcome.error))

    def _improve(self, attempt: Attempt, reply: Completion) -> Generator[Step, None, Judged]:
        first = judge(self.brief, attempt)
        best = self._mend(first)
        # Leftover words are the question's doing: no other candidate would be rid of them.
        faults = sum(
            fault.weight
            for fault in best.faults
            if fault.kind not in ("words left over", "look-alike")
        )
        doubtful = (
            faults >= self.guidance.doubt or best.attempt.logprob < self.guidance.least_logprob
        )
        hopeless = attempt.outcome.over_limit or declining.absent_fact(self.brief, best)
        spends = self.guidance.candidates and self.actions == 1 and not hopeless
        if doubtful and spends and self.brief.asked.form != "named values":
            if openings := search.other_openings(self.brief, reply, self.guidance.candidates):
                for opening, other in zip(openings, self._write(openings), strict=True):
                    logprob = search.likelihood(reply, opening, other)
                    tried = self.desk.attempt(self.brief, other.text.strip(), logprob)
                    self._mend(judge(self.brief, tried))
            best = search.best_of(self.candidates)
        if best.attempt.written != attempt.written:
            if first.faults and not attempt.outcome.error:
                yield Thought(f"{first.faults[0].message} Trying another way.")
            yield from self._show(best.attempt)
        return best

    def _mend(self, judged: Judged) -> Judged:
        self.candidates.append(search.mended(self.desk, self.brief, judged, self.guidance.mends))
        return self.candidates[-1]

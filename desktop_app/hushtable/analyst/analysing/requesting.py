"""From a request to an analysis. The method is already chosen, and the model fills it in."""

import ast
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from math import prod

from hushtable.analyst.analysing.coding import views_for
from hushtable.analyst.analysing.doubting import doubts_of
from hushtable.analyst.analysing.fitting import BUDGET, has_plan, tables_for
from hushtable.analyst.analysing.grammar import Blanks, grammar_of, tests_in, written_test
from hushtable.analyst.analysing.mentioned import Mentioned, mentioned_in
from hushtable.analyst.analysing.prompt import analysis_prompt
from hushtable.analyst.analysing.running import analysed
from hushtable.analyst.analysis_call import Call, call_from
from hushtable.analyst.attempt import Desk
from hushtable.analyst.facts import choosing
from hushtable.analyst.facts.finding import Facts, find_facts
from hushtable.analyst.steps import Action, Answer, Observation, Update
from hushtable.sources.source import Source
from hushtable_methods.analyses import ANALYSES
from hushtable_methods.analyses.sides import THE_PLAN
from hushtable_methods.declaring import Analysis
from hushtable_methods.formulas.parsing import bracketed
from hushtable_models.catalogue import Budget
from hushtable_models.requests import Model, Request

MAX_TABLES = 4


@dataclass(frozen=True)
class Requester:
    """Answers one request with an analysis whose arguments the model fills in."""

    model: Model
    budget: Budget
    desk: Desk
    facts: Facts
    last: Answer | None

    def analyse(self, name: str) -> Generator[Update, None, Answer | None]:
        """Fill in the method of that name and run it. None if the data does not fit it.

        Rows that do not reach far enough get an answer that says so.
        """
        method, last = ANALYSES[name], self.last
        last = last if last and last.call and last.call.method == name else None
        choices = tables_for(method, self._sources, self.facts.views)
        blanks = [self._blanks(method, each, last) for each in choices]
        if not (written := self._written(blanks, last)):
            return None
        call = self._with_budget(self._without_clashes(written))
        answer = analysed(self.desk, self.facts.question, call)
        if answer.code:
            yield Action(answer.code)
        yield Observation(answer.text, failed=not answer.call)
        if answer.status == "failed":
            return None
        named = (f for each in blanks if each.tables[0] == call.table for f in each.filters)
        if answer.call and (
            doubt := next(doubts_of(call, self.facts, list(named), answer.code or ""), None)
        ):
            warnings = tuple(filter(None, (answer.doubt, *answer.warnings)))
            answer = replace(
                answer, status="unsure", doubt=doubt, doubts_request=True, warnings=warnings
            )
        return replace(answer, reply=written.written)

    @property
    def _sources(self) -> list[Source]:
        """The few that the request is likeliest to be about."""
        views, recent = self.facts.views, self.last.sources if self.last else ()
        worth = (
            choosing.scores(self.facts.question, views, self.facts.notes) if len(views) > 1 else {}
        )
        ranked = sorted(
            views, key=lambda v: (-worth.get(v, 0), v.sources[0].name not in recent, -v.rows)
        )
        parts = (sorted(v.sources, key=lambda s: -self.facts.share_of(s.name))[:2] for v in ranked)
        firsts = [view.sources[0] for view in ranked[:MAX_TABLES]]
        likeliest = dict.fromkeys([*firsts, *(source for some in parts for source in some)])
        return list(likeliest)[:MAX_TABLES]

    def _budgets_of(self, table: str) -> list[Source]:
        pairs = tables_for(ANALYSES[BUDGET], self._sources, self.facts.views)
        return [pair[1] for pair in pairs if pair[0].name == table]

    def _written(self, blanks: Sequence[Blanks], last: Answer | None) -> Call | None:
        """The model is not asked if there is only one thing that it could write."""
        if not blanks:
            return None
        choices = [each.slots for each in blanks]
        if len(choices) == 1 and prod(map(len, choices[0])) == 1:
            text = "".join(slot[0] for slot in choices[0])
        else:
            views = {name: view for each in blanks for name, view in each.views.items()}
            prompt = analysis_prompt(views, self.facts, last)
            request = Request(prompt, ("",), self.budget.tokens, grammar_of(choices))
            (reply,) = self.model.write(request, self.desk.stop)
            text = reply.text
        try:
            call = call_from(ast.parse(text.strip(), mode="eval").body)
        except SyntaxError:
            return None
        return call if call and call.method == blanks[0].method.name else None

    def _blanks(self, method: Analysis, sources: Sequence[Source], last: Answer | None) -> Blanks:
        """A request that follows one of its kind may keep that one's values and periods."""
        names, facts = [source.name for source in sources], self.facts
        mentioned = _mentioned(facts)
        if last:
            before = find_facts(last.question, facts.views, ())
            facts = replace(facts, values=[*facts.values, *before.values])
            mentioned = replace(mentioned, earlier=_mentioned(before).periods)
        plan = "plan" in method.parameters and bool(
            has_plan(sources[0]) or self._budgets_of(names[0])
        )
        return Blanks(method, views_for(names, self.desk.tables), names, facts, mentioned, plan)

    def _without_clashes(self, call: Call) -> Call:
        """Groups are values of the compared column. A condition on it may only leave out others."""
        arguments, parameters = dict(call.arguments), call.declared.parameters
        compared = [arguments[n] for n in arguments if parameters[n].role.purpose == "outcome"]
        own = {v for f in self.facts.values if f.column.name in compared[-1:] for v in f.values}
        sides = []
        for name in (n for n in call.arguments if parameters[n].role.purpose == "side"):
            sides = arguments[name] = [value for value in arguments[name] if value in own]
        is_compared = tuple(f"{bracketed(column)} " for column in compared)
        harmless = {
            written_test(column, [value], "<>") for column in compared for value in own - {*sides}
        }
        tests = tests_in(arguments.pop("where", ""))
        if kept := [each for each in tests if each in harmless or not each.startswith(is_compared)]:
            arguments["where"] = " AND ".join(kept)
        return Call(call.method, call.table, arguments)

    def _with_budget(self, call: Call) -> Call:
        """A gap to a plan that is in another table is explained by setting the two side by side."""
        budgets = self._budgets_of(call.table) if call.arguments.get("against") == THE_PLAN else []
        if not budgets or any(budget.name == call.table for budget in budgets):
            return call
        where = call.arguments.get("where", "")
        values = dict.fromkeys(found.values[0] for found in self.facts.values)
        without = [value for value in values if call.leaves_out(value)]
        only = [value for value in values if f"'{value}'" in where and value not in without]
        given = {"budget": budgets[0].name, "period": call.arguments.get("period", "")}
        return Call(BUDGET, call.table, given | {"only": only, "without": without})


def _mentioned(facts: Facts) -> Mentioned:
    return mentioned_in(facts.question, [found.said for found in facts.values if found.whole])

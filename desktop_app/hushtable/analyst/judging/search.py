"""Find the best code for a question: mend what was written, and try other beginnings."""

from collections.abc import Iterator, Sequence

from hushtable.analyst.attempt import Desk
from hushtable.analyst.judging import repairs
from hushtable.analyst.judging.checks import Judged, judge
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.prompting.profile import quoted
from hushtable_models.requests import Completion

MAX_REPAIRS = 3
# What the model did not write itself is taken to be this much less likely.
REPAIR_COST = 1.0
GUIDED_COST = 3.5
AGREEMENT = 0.7
# A small model's likelihood is a weaker witness than the checks.
LIKELIHOOD = 0.6


def mended(desk: Desk, brief: Brief, judged: Judged, all_faults: bool) -> Judged:
    """Without `all_faults`, code that runs is left untouched."""
    tried = {judged.attempt.written}
    for _ in range(MAX_REPAIRS):
        attempt = judged.attempt
        if attempt.outcome.over_limit:
            break
        if attempt.outcome.error:
            edits = list(repairs.after_error(brief, attempt))
        else:
            faults = judged.faults if all_faults else ()
            edits = [
                edit
                for fault in faults
                if fault.weight > 1
                for edit in repairs.after_fault(brief, attempt, fault)
            ]
        fresh = [edit for edit in dict.fromkeys(edits) if edit not in tried]
        tried.update(fresh)
        options = [
            judge(brief, desk.attempt(brief, edit, attempt.logprob - REPAIR_COST)) for edit in fresh
        ]
        best = min(options, key=lambda option: option.penalty, default=judged)
        if best.penalty > judged.penalty - REPAIR_COST:
            break
        judged = best
    return judged


def likelihood(first: Completion, opening: str, other: Completion) -> float:
    """That the model would not have begun as the links suggest counts for little."""
    if any(fork.text == opening for fork in first.forks):
        return other.logprob
    return other.logprob - other.opening_logprob + max(other.opening_logprob, -GUIDED_COST)


def other_openings(brief: Brief, first: Completion, count: int) -> list[str]:
    """Beginnings that the links suggest, then those that the model nearly chose."""
    forks = [
        fork.text
        for fork in sorted(first.forks, key=lambda fork: -fork.logprob)
        if "\n" not in fork.text
    ]
    # A closing quote is left to the model, which writes it and the next bracket as one token.
    guided = [
        f"answer = {start}".removesuffix("'")
        if start[-2:] not in ("['", "('")
        else f"answer = {start}"
        for start in _guided(brief)
    ]
    guided = [opening for opening in guided if not first.text.startswith(opening)]
    return list(dict.fromkeys([*guided[: count // 2], *forks, *guided]))[:count]


def _guided(brief: Brief) -> Iterator[str]:
    asked, subject = brief.asked, brief.subject
    rows = f"df[{brief.selections[0]}]" if len(brief.selections) == 1 else "df"
    amounts = [
        quoted(link.name)
        for link in brief.named
        if (link.column.profile.is_measure or "rank" in link.name.lower())
        and link not in brief.groups
    ]
    ranks = asked.has("high", "low", "extreme")
    if brief.listed:
        names = ", ".join(quoted(link.name) for link in brief.listed)
        counts = ranks or asked.numbers or asked.has("than", "count")
        yield f"{rows}.groupby([{names}])" if counts else f"{rows}[[{names}]]"
    if brief.groups and asked.form == "groups":
        keys = [quoted(link.name) for link in brief.groups]
        yield f"{rows}.groupby({keys[0] if len(keys) == 1 else '[' + ', '.join(keys) + ']'}"
    if asked.items and subject and asked.has("first", "last") and not ranks:
        yield f"{rows}[{quoted(subject.name)}].{'head' if asked.has('first') else 'tail'}("
    elif (count := asked.items or asked.place) and amounts:
        end = "nsmallest" if asked.has("low") else "nlargest"
        if subject and subject.column.profile.is_measure and len(amounts) == 1:
            yield f"{rows}[{amounts[0]}].{end}({count}"
        else:
            shown = quoted(subject.name) if subject and subject.strong else "'"
            yield f"{rows}.{end}({count}, {amounts[-1]})[{shown}"
    elif ranks and amounts and len(brief.named) > 1 and asked.form != "yes or no":
        yield f"df.loc[{rows}[{amounts[-1]}].idx"
    if subject is None and asked.form == "name":
        yield f"{rows}.groupby('"
    if subject and not subject.column.profile.is_measure:
        yield (
            f"{rows}.groupby({quoted(subject.name)}"
            if amounts and ranks
            else f"{rows}[{quoted(subject.name)}"
        )
    if asked.form == "yes or no" and amounts and asked.numbers:
        yield f"({rows}[{amounts[-1]}"
    elif asked.form == "yes or no":
        yield "(df['"
    elif asked.has("count"):
        yield f"len({rows.removesuffix(']')}"
    if amounts:
        yield f"{rows}[{amounts[0]}"
    if asked.numbers:
        yield f"{rows.removesuffix(']')} & (df['" if rows != "df" else "df[df['"


def best_of(candidates: Sequence[Judged]) -> Judged:
    """Ranked by checks, likelihood, and how many others reach the same result another way."""
    distinct = list(
        {c.attempt.written: c for c in sorted(candidates, key=lambda c: c.attempt.logprob)}.values()
    )

    def score(candidate: Judged) -> float:
        agreeing = sum(c.usable and c.attempt.value == candidate.attempt.value for c in distinct)
        agreeing = 1 if isinstance(candidate.attempt.value, bool) else agreeing
        return (
            LIKELIHOOD * candidate.attempt.logprob
            - candidate.penalty
            + AGREEMENT * min(agreeing, 3)
        )

    return max(distinct, key=score)

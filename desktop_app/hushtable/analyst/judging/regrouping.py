"""Repairs for the faults of `grain`: they keep the code's rows, and write the rest anew."""

import re
from collections.abc import Iterator

from hushtable.analyst.judging.faults import Fault
from hushtable.analyst.judging.grain import how_often
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.prompting.profile import quoted

_ROWS = re.compile(r"answer = (?:len|df\.loc\[)?\(*(df(?:\[[^'\]]+\])?)")


def regrained(brief: Brief, code: str, fault: Fault) -> Iterator[str]:
    """The same rows and column, worked out over other things."""
    if not (found := _ROWS.match(code)):
        return
    rows, about = found[1], quoted(fault.about)
    figure = next((quoted(n.name) for n in brief.named if n.column.profile.is_measure), None)
    end = "min" if brief.asked.has("low") else "max"
    if fault.kind == "counted" and (test := how_often(brief)):
        yield f"answer = ({rows}[{about}].value_counts() {test}).sum()"
    elif fault.kind == "counted":
        different = f"[{about}].nunique()"
        yield re.sub(r"len\((df\[.+\]|df)\)$", lambda rest: rest[1] + different, code)
        yield re.sub(r"\.size\(\)|\['[^']+'\]\.count\(\)", lambda _: different, code)
    elif fault.kind == "level":
        day = next(quoted(c.name) for c in brief.view.columns if c.profile.type == "date")
        yield f"answer = {rows}.sort_values({day}, kind='stable')[{about}].iloc[-1]"
    elif fault.kind == "averaged" and not fault.about:
        yield re.sub(r"\.groupby\([^()]*\)(.*\.mean\(\))\.mean\(\)", r"\1", code)
    elif fault.kind == "averaged":
        totals = f"[{figure}].sum()" if figure else ".size()"
        yield f"answer = {rows}.groupby({about}){totals}.mean()"
    elif fault.kind == "totals":
        count = brief.asked.items
        pick = f"n{'smallest' if end == 'min' else 'largest'}({count})" if count else f"idx{end}()"
        yield f"answer = {rows}.groupby({about})[{figure}].sum().{pick}"
    elif brief.subject and rows != "df":
        *others, case = rows[3:-1].split(" & ")
        among = f"[{' & '.join(others)}]" * bool(others)
        yield f"answer = {case}{among}.groupby(df[{quoted(brief.subject.name)}]).mean().idx{end}()"


def divided(brief: Brief) -> Iterator[str]:
    """One total over the other, for each group or for whatever is ranked."""
    if not brief.ratio or len(brief.selections) > 1:
        return
    rows = "".join(["df", *(f"[{selection}]" for selection in brief.selections)])
    ranks = brief.asked.form == "name" and brief.subject
    if keys := [link.name for link in ([ranks] if ranks else brief.groups)]:
        rows += f".groupby({keys if keys[1:] else quoted(keys[0])})"
    ratio = " / ".join(f"{rows}[{quoted(name)}].sum()" for name in brief.ratio)
    end = "min" if brief.asked.has("low") else "max"
    yield f"answer = ({ratio}).idx{end}()" if ranks else f"answer = {ratio}"


def tallied(brief: Brief, code: str) -> Iterator[str]:
    if not (found := _ROWS.match(code)):
        return
    names = [quoted(link.name) for link in brief.tallied]
    keys = f"[{', '.join(names)}]" if names[1:] else names[0]
    counts = f"{found[1]}.groupby({keys}).size()"
    limits = [number for number in brief.asked.numbers if number.test]
    if len(limits) == 1:
        yield f"answer = {counts}.loc[lambda n: n {limits[0].test} {limits[0].value:g}]"
    elif not limits:
        low = brief.asked.has("low")
        several = f"n{'smallest' if low else 'largest'}({brief.asked.items or 1})"
        pick = several if names[1:] or brief.asked.items else f"idx{'min' if low else 'max'}()"
        yield f"answer = {counts}.{pick}"

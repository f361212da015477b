"""Give tables other names, in their steps and in all the code that reads them."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from msgspec import structs

from hushtable.analyst.attempt import Code
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Taught
from hushtable.charts.spec import Chart
from hushtable.cleaning.history import AllSteps, History
from hushtable.cleaning.step import APPEND, Proposal, Step
from hushtable.workspace.table_names import STACK
from hushtable.workspace.workspace import Workspace

Names = Mapping[str, str]
_CALLED = re.compile(r"(?<=\.attrs = \{'name': ')\w+")


def safe_among(names: Names, workspace: Workspace, taken: Collection[str]) -> dict[str, str]:
    """Those new `names` of tables that would clash with nothing in the workspace."""
    steps = [step for own in workspace.history.steps.values() for step in own]
    codes = list(map(Code, _all_code(workspace, steps)))
    variables = {name for code in codes for name in code.bound_names} - set(taken)
    # An appended table's name may stand in a column, and later steps and code look for it there.
    labels = {
        name
        for step in steps
        if step.method == APPEND and step.arguments.get("source")
        for name in step.arguments["others"]
    }
    queries = any("sql" in code.free_names for code in codes)
    safe = {a: b for a, b in names.items() if not (b in variables or a in labels or queries)}

    def clashes(new: str) -> bool:
        return (new in taken and new not in safe) or [*safe.values()].count(new) > 1

    # One that keeps its name may be in the way of another.
    while clash := next((old for old, new in safe.items() if clashes(new)), None):
        del safe[clash]
    return safe


def in_code(code: str, names: Names) -> str:
    """Rename tables in a piece of code.

    Only its variables change, and the labels of files that it stacks. Its layout stays.
    """
    labels = {name for line in STACK.finditer(code) for name in re.findall(r"'(\w+)': ", line[2])}
    lines, nodes = code.encode().splitlines(keepends=True), Code(code).nodes
    found = [(n, names[n.id]) for n in nodes if isinstance(n, ast.Name) and n.id in names]
    quoted = [
        (n, repr(names[n.value]))
        for n in nodes
        if isinstance(n, ast.Constant) and isinstance(n.value, str) and n.value in labels & {*names}
    ]
    places = ((n.lineno - 1, n.col_offset, n.end_col_offset, new) for n, new in (*found, *quoted))
    for line, start, end, new in sorted(places, reverse=True):
        lines[line] = lines[line][:start] + new.encode() + lines[line][end:]
    # An analysis tells its tables what they are called.
    return _CALLED.sub(lambda name: names.get(name[0], name[0]), b"".join(lines).decode())


def in_history(history: History, names: Names) -> History:
    def renamed(steps: AllSteps) -> AllSteps:
        return {
            names.get(table, table): tuple(_in_step(step, names) for step in own)
            for table, own in steps.items()
        }

    past, future = (tuple(map(renamed, side)) for side in (history.past, history.future))
    return History(renamed(history.steps), past, future)


def rename_in_work(workspace: Workspace, names: Names) -> None:
    """Rename tables in the conversation, the report, and what was taught."""
    workspace.answers = [_in_answer(answer, names) for answer in workspace.answers]
    workspace.report = workspace.report.recoded(lambda answer: _in_answer(answer, names))
    workspace.taught = _in_taught(workspace.taught, names)


def _all_code(workspace: Workspace, steps: list[Step]) -> Iterator[str]:
    for answer in (*workspace.answers, *(result.answer for result in workspace.report.results)):
        yield from filter(None, (answer.code, answer.chart and answer.chart.code))
    yield from (step.arguments["code"] for step in steps if step.is_code)
    yield from (lesson.code for lesson in workspace.taught.lessons)


def _in_step(step: Step, names: Names) -> Step:
    arguments = dict(step.arguments)
    parameters = step.declared.parameters.values() if step.declared else ()
    for key in ["others"] if step.is_code else [p.name for p in parameters if p.kind == "table"]:
        if isinstance(given := arguments.get(key), str):
            arguments[key] = names.get(given, given)
        elif given:
            arguments[key] = [names.get(name, name) for name in given]
    if step.is_code:
        arguments["code"] = in_code(arguments["code"], names)
    return structs.replace(step, arguments=arguments)


def _in_chart(chart: Chart, names: Names) -> Chart:
    selection = chart.selection and in_code(chart.selection, names)
    return replace(chart, code=in_code(chart.code, names), selection=selection)


def _in_answer(answer: Answer, names: Names) -> Answer:
    code, rows_code, revised, reply = (
        each and in_code(each, names)
        for each in (answer.code, answer.rows_code, answer.revised, answer.reply)
    )
    if proposal := answer.proposal:
        add, drop = (
            tuple(_in_step(step, names) for step in own) for own in (proposal.add, proposal.drop)
        )
        proposal = Proposal(names.get(proposal.table, proposal.table), add, drop)
    return replace(
        answer, code=code, rows_code=rows_code, revised=revised, reply=reply, proposal=proposal,
        sources=tuple(names.get(name, name) for name in answer.sources),
        call=answer.call and answer.call.with_tables({n: names.get(n, n) for n in answer.call.tables}),
        chart=answer.chart and _in_chart(answer.chart, names),
        other_readings=tuple((words, in_code(own, names)) for words, own in answer.other_readings),
    )  # fmt: skip


def _in_taught(taught: Taught, names: Names) -> Taught:
    def new(name: str) -> str:
        return names.get(name, name)

    return Taught(
        tuple(
            structs.replace(each, table=new(each.table), code=in_code(each.code, names))
            for each in taught.definitions
        ),
        tuple(structs.replace(each, code=in_code(each.code, names)) for each in taught.lessons),
        tuple(
            structs.replace(each, child=new(each.child), parent=new(each.parent))
            for each in taught.links
        ),
        tuple(map(new, taught.apart)),
    )

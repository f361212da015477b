"""`hushtable eval`: put known questions to a model, and score its answers."""

import contextlib
import datetime as dt
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from rich.progress import track

from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Taught
from hushtable.cleaning.history import History
from hushtable.cli.models import Loaded
from hushtable.cli.questions import NEVER, opened
from hushtable.cli.replies import Recorded, Replies
from hushtable.cli.scoring import is_right, share_labelled
from hushtable.cli.terminal import CommandError, print_json, printable, remarks, results
from hushtable.sources.opening import Origin, origin_of
from hushtable.sources.options import ImportOptions
from hushtable.workspace.plain_data import Json, answer_json

_Line = TypeVar("_Line")


class Task(msgspec.Struct, frozen=True):
    """All of a case that the analyst may see."""

    id: str | int
    files: tuple[str, ...]
    question: str
    turns: tuple[str, ...] | None = None
    today: dt.date | None = None


@dataclass(frozen=True)
class Case:
    task: Task
    files: tuple[Origin, ...]
    key: Json
    replies: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    """`right` is None for a case that gives no answer to compare with."""

    case: Case
    answer: Json
    right: bool | None


def read_cases(file: Path) -> list[Case]:
    return [
        Case(
            task,
            tuple(
                file.parent / o if isinstance(o := origin_of(n), Path) else o for n in task.files
            ),
            msgspec.json.decode(line),
        )
        for task, line in _lines(file, Task, "a case")
    ]


def with_replies(cases: Sequence[Case], file: Path) -> list[Case]:
    """Those of the cases that the file has replies for."""
    found = {each.id: each.replies for each, _ in _lines(file, Replies, "an id with replies")}
    if not (kept := [replace(c, replies=found[c.task.id]) for c in cases if found.get(c.task.id)]):
        raise CommandError(f"{file.name} has replies for none of these cases.")
    return kept


def _lines(file: Path, kind: type[_Line], what: str) -> list[tuple[_Line, bytes]]:
    found = []
    for number, line in enumerate(file.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        try:
            found += [(msgspec.json.decode(line, type=kind), line)] if line.strip() else []
        except (msgspec.MsgspecError, UnicodeError) as error:
            raise CommandError(f"Line {number} of {file.name} is not {what}: {error}.") from error
    if not found:
        raise CommandError(f"{file.name} holds no cases.")
    return found


def evaluate(cases: Sequence[Case], loaded: Loaded | None, out: Path | None, json: bool) -> None:
    done = []
    with out.open("wb") if out else contextlib.nullcontext() as lines:
        for result in track(run_cases(cases, loaded), "Asking", len(cases), console=remarks):
            done.append(result)
            if lines:
                lines.write(
                    msgspec.json.encode(
                        {"id": result.case.task.id, **result.answer, "right": result.right}
                    )
                    + b"\n"
                )
                lines.flush()
    topics = sorted(
        {str(result.case.key["topic"]) for result in done if "topic" in result.case.key}
    )
    by_topic = {
        topic: totals([r for r in done if str(r.case.key.get("topic")) == topic])
        for topic in topics
    }
    misses = [result for result in done if result.right is False]
    if json:
        print_json(
            totals(done) | {"topics": by_topic, "misses": [miss.case.task.id for miss in misses]}
        )
        return
    for miss in misses:
        results.print(
            printable(f"{miss.case.task.id}: {miss.case.task.question[:200]}"), style="bold"
        )
        results.print(
            printable(
                f"  expected {str(miss.case.key.get('expected'))[:200]}\n  {miss.answer['status']}: {miss.answer['text'][:200]}"
            )
        )
    for topic, figures in (*by_topic.items(), ("All", totals(done))):
        shares = (
            f"{figures[name]:.0%} {name.replace('_', ' ')}"
            for name in ("right", "confidently_wrong", "sure_when_right", "rows_right")
            if figures.get(name) is not None
        )
        results.print(
            printable(
                f"{topic:<20}{figures['cases']:>4} cases: {', '.join([*shares, 'median'])} {figures['median_seconds']:.1f} s"
            )
        )


def run_cases(cases: Sequence[Case], loaded: Loaded | None) -> Iterator[Result]:
    """Cases in a row that share files share a kernel; each starts afresh, with no steps."""
    for files, alike in groupby(cases, key=lambda case: case.files):
        with contextlib.ExitStack() as stack:
            try:
                workspace = stack.enter_context(opened(files, ImportOptions(), loaded))
            except CommandError as error:
                yield from (
                    _scored(case, Answer(case.task.question, "failed", str(error)))
                    for case in alike
                )
                continue
            for case in alike:
                workspace.answers, workspace.today, workspace.taught = [], case.task.today, Taught()
                if workspace.history.steps:
                    workspace.set_tables(workspace.tables, History())
                for turn, question in enumerate(case.task.turns or [case.task.question]):
                    if case.replies:
                        workspace.model = Recorded(case.replies[min(turn, len(case.replies) - 1)])
                    list(workspace.ask(question, NEVER))
                yield _scored(case, workspace.answers[-1])


def _scored(case: Case, answer: Answer) -> Result:
    plain = answer_json(answer)
    keyed = "expected" in case.key or case.key.get("kind") == "decline"
    return Result(case, plain, is_right(case.key, plain) if keyed else None)


def totals(done: Sequence[Result]) -> dict[str, Any]:
    scored = [result for result in done if result.right is not None]
    values = [result for result in scored if result.right and result.answer["status"] != "declined"]

    labelled = [
        share_labelled(r.case.key, r.answer) for r in scored if r.case.key.get("kind") == "labels"
    ]

    def share(flags: list[bool]) -> float | None:
        return statistics.mean(flags) if flags else None

    return {
        "cases": len(done),
        "right": share([bool(result.right) for result in scored]),
        "confidently_wrong": share(
            [not r.right and r.answer["status"] == "answered" for r in scored]
        ),
        "sure_when_right": share([result.answer["status"] == "answered" for result in values]),
        "median_seconds": statistics.median(result.answer["seconds"] for result in done),
        **({"rows_right": statistics.mean(labelled)} if labelled else {}),
    }

"""The command line's contract: its commands and their flags. Later releases only add to it."""

import datetime as dt
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, get_args

import typer
from typer import Argument, Option

from hushtable.cli import models
from hushtable.cli.terminal import CommandError, Json, Model, Yes, clear_errors
from hushtable.sources.opening import Origin, origin_of
from hushtable.sources.options import ColumnType, DateOrder, DecimalMark, ImportOptions

COMMANDS = ("ask", "suggest", "inspect", "run", "rerun", "eval", "models", "doctor")
_READING = "How files are read (worked out when left unsaid)"

Sources = Annotated[
    list[str], Argument(metavar="SOURCE...", help="Files, folders or database URLs.")
]
Today = Annotated[
    dt.datetime | None, Option(formats=["%Y-%m-%d"], help="The date that 'last month' counts from.")
]
Separator = Annotated[str | None, Option(help="One character, or 'tab'.", rich_help_panel=_READING)]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1252.", rich_help_panel=_READING)]
HeaderRow = Annotated[
    int | None, Option(min=0, help="Counted from 1; 0 for none.", rich_help_panel=_READING)
]
Decimal = Annotated[DecimalMark | None, Option(help="The decimal mark.", rich_help_panel=_READING)]
Order = Annotated[
    DateOrder | None, Option(help="For dates such as 03/04/2024.", rich_help_panel=_READING)
]
Types = Annotated[
    list[str] | None,
    Option("--type", metavar="COLUMN=TYPE", help="A column's type.", rich_help_panel=_READING),
]

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(models.app, name="models")


@app.callback(invoke_without_command=True)
def _about(show: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Ask your spreadsheets in plain words. With no command, hushtable SOURCE... opens the window."""
    if show:
        from importlib.metadata import version

        print(version("hushtable"))
        raise typer.Exit


def _origins(sources: list[str]) -> list[Origin]:
    return [origin_of(source) for source in sources]


def _check_not_read(out: Path | None, read: Iterable[Origin], flag: str) -> None:
    if out and any(isinstance(each, Path) and each.resolve() == out.resolve() for each in read):
        raise typer.BadParameter(f"{out.name} is read, and is never changed.", param_hint=flag)


def _options(
    separator: str | None, encoding: str | None, header_row: int | None,
    decimal: DecimalMark | None, date_order: DateOrder | None, types: list[str] | None,
) -> ImportOptions:  # fmt: skip
    separator = "\t" if separator in ("tab", r"\t") else separator
    if separator is not None and (len(separator) != 1 or not separator.isascii()):
        raise typer.BadParameter("give one character, or 'tab'.", param_hint="--separator")
    known: dict[str, ColumnType] = {kind: kind for kind in get_args(ColumnType)}
    pairs = [text.rpartition("=") for text in types or ()]
    if not all(name and kind in known for name, _, kind in pairs):
        raise typer.BadParameter(
            f"give COLUMN=TYPE, with one of {', '.join(known)}.", param_hint="--type"
        )
    return ImportOptions(
        separator, encoding, header_row, decimal, date_order, {n: known[k] for n, _, k in pairs}
    )


@app.command(hidden=True)
@clear_errors
def window(sources: Annotated[list[str] | None, Argument()] = None, model: Model = None) -> None:
    """Open the window."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise CommandError("There is no screen to open the window on. See `hushtable --help`.")
    from hushtable.ui.application import run

    raise typer.Exit(run(_origins(sources or []), model))


@app.command()
@clear_errors
def ask(
    sources: Sources,
    question: Annotated[list[str], Option("--question", "-q", help="Repeat it for follow-ups.")],
    chart: Annotated[Path | None, Option(help="Save the last chart as .png, .svg or .pdf.")] = None,
    save: Annotated[Path | None, Option(help="Also save the workspace, with its steps.")] = None,
    export: Annotated[Path | None, Option(help="Save the last answer's whole table as .csv or .xlsx.")] = None,
    note: Annotated[list[str] | None, Option(help="What a term means: 'revenue is units times price'.")] = None,
    today: Today = None, model: Model = None, yes: Yes = False, json: Json = False,
    separator: Separator = None, encoding: Encoding = None, header_row: HeaderRow = None,
    decimal: Decimal = None, date_order: Order = None, types: Types = None,
) -> None:  # fmt: skip
    """Answer questions about files, and change tables as asked. The files stay as they are."""
    origins, day = _origins(sources), today and today.date()
    options = _options(separator, encoding, header_row, decimal, date_order, types)
    if chart and chart.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise typer.BadParameter("a chart is saved as .png, .svg or .pdf.", param_hint="--chart")
    if not all(text.strip() for text in question):
        raise typer.BadParameter("a question is empty.", param_hint="--question")
    if export and export.suffix.lower() not in (".csv", ".xlsx"):
        raise typer.BadParameter("a table is saved as .csv or .xlsx.", param_hint="--export")
    for flag, out in (("--chart", chart), ("--save", save), ("--export", export)):
        _check_not_read(out, origins, flag)
    # The model loads while the rest is imported and the files are read.
    with models.started(model, yes, origins) as loaded:
        from hushtable.cli import questions

        outputs = questions.Outputs(chart, save, export)
        questions.ask(origins, options, loaded, question, note or [], day, outputs, json)


@app.command()
@clear_errors
def suggest(
    sources: Sources,
    count: Annotated[int, Option("-n", min=1, max=100, help="How many charts.")] = 6,
    out: Annotated[Path | None, Option(help="A folder for the charts as PNG files.")] = None,
    model: Model = None, yes: Yes = False, json: Json = False,
    separator: Separator = None, encoding: Encoding = None, header_row: HeaderRow = None,
    decimal: Decimal = None, date_order: Order = None, types: Types = None,
) -> None:  # fmt: skip
    """Suggest charts worth a look. Works without a model too."""
    from hushtable.cli import questions

    options = _options(separator, encoding, header_row, decimal, date_order, types)
    with models.started_if_any(model, yes, _origins(sources)) as loaded:
        questions.suggest(_origins(sources), options, loaded, count, out, json)


@app.command()
@clear_errors
def inspect(
    sources: Sources,
    data: Annotated[bool, Option("--data", help="Give the rows too.")] = False,
    json: Json = False,
    separator: Separator = None, encoding: Encoding = None, header_row: HeaderRow = None,
    decimal: Decimal = None, date_order: Order = None, types: Types = None,
) -> None:  # fmt: skip
    """Show how files were read."""
    from hushtable.cli import files

    files.inspect(
        _origins(sources),
        _options(separator, encoding, header_row, decimal, date_order, types),
        data,
        json,
    )


@app.command()
@clear_errors
def run(
    sources: Sources,
    code: Annotated[str, Option(help="pandas code. Its last expression is the answer.")],
    today: Today = None, json: Json = False,
    separator: Separator = None, encoding: Encoding = None, header_row: HeaderRow = None,
    decimal: Decimal = None, date_order: Order = None, types: Types = None,
) -> None:  # fmt: skip
    """Run your own pandas in the confined kernel."""
    from hushtable.cli import questions

    options = _options(separator, encoding, header_row, decimal, date_order, types)
    questions.run(_origins(sources), options, code, today and today.date(), json)


@app.command()
@clear_errors
def rerun(
    workspace: Annotated[Path, Argument(metavar="WORKSPACE", help="A saved workspace.")],
    replace: Annotated[list[str] | None, Option(metavar="TABLE=FILE", help="Read a table from another file.")] = None,
    report: Annotated[Path | None, Option(help="Save the report as .pdf, .html, .docx, .pptx or .xlsx.")] = None,
    today: Today = None, json: Json = False,
) -> None:  # fmt: skip
    """Do a workspace's steps, answers and report again, on its files or on new ones. Needs no model."""
    pairs = [text.partition("=") for text in replace or ()]
    files = {table: Path(file) for table, _, file in pairs if table and file}
    if len(files) < len(pairs):
        raise typer.BadParameter("give TABLE=FILE, once for a table.", param_hint="--replace")
    if report and report.suffix.lower() not in (".pdf", ".html", ".docx", ".pptx", ".xlsx"):
        raise typer.BadParameter(
            "a report is saved as .pdf, .html, .docx, .pptx or .xlsx.", param_hint="--report"
        )
    _check_not_read(report, [workspace, *files.values()], "--report")
    from hushtable.cli.rerun import rerun as run_again

    run_again(workspace, files, today and today.date(), report, json)


@app.command("eval")
@clear_errors
def evaluate(
    cases: Annotated[Path, Argument(metavar="CASES.jsonl")],
    every: Annotated[int, Option(min=1, help="Take every Nth case.")] = 1,
    out: Annotated[Path | None, Option(help="A file for each case's answer, as JSON lines.")] = None,
    replies: Annotated[Path | None, Option(help="A file whose code stands in for the model.")] = None,
    model: Model = None, yes: Yes = False, json: Json = False,
) -> None:  # fmt: skip
    """Try a model on questions with known answers."""
    from hushtable.cli import evaluation

    chosen = evaluation.read_cases(cases)[::every]
    read = [cases, *filter(None, [replies]), *(file for case in chosen for file in case.files)]
    _check_not_read(out, read, "--out")
    if replies:
        evaluation.evaluate(evaluation.with_replies(chosen, replies), None, out, json)
        return
    with models.started(model, yes) as loaded:
        evaluation.evaluate(chosen, loaded, out, json)


@app.command()
@clear_errors
def doctor(model: Model = None, json: Json = False) -> None:
    """Show the back end and devices, and test the isolation of code."""
    from hushtable.cli import checkup

    checkup.report(model, json)

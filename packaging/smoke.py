"""Check that a bundled or installed Hushtable does each of its jobs.

A build can succeed and still lack a library or a data file, so each is put to use, and each file
that the program writes is read back. Uses the standard library alone.
"""

import argparse
import csv
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FILES = Path(__file__).resolve().parent / "smoke_files"
SHOP = FILES / "shop.csv"
UNITS = {"Hull": 2, "Leeds": 3, "York": 5}
# What the workspace's step leaves of them.
UNITS_KEPT = {"Leeds": 3, "York": 5}
QUESTION = "How many units did each town take?"
STEP = "Remove rows where"
PNG_IN_BASE64 = "data:image/png;base64,iVBOR"


@dataclass(frozen=True)
class App:
    """The `program` under test, and a `folder` for the files that it reads and writes."""

    program: str
    folder: Path

    def run(self, *arguments: str | Path) -> Any:
        """Run a command, and give its first line of JSON."""
        output = subprocess.check_output([self.program, *arguments, "--json"])
        return json.loads(output.splitlines()[0])

    def rows_in(self, file: Path) -> list[list[Any]]:
        """The rows of all the tables in a workbook, or the passages of a PDF."""
        tables = self.run("inspect", file, "--data")["tables"]
        return [row for table in tables for row in table["data"]]


def check(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: expected {wanted}, found {found}")
    print(f"ok: {what}")


def check_holds(what: str, text: str, *wanted: str) -> None:
    check(what, [part for part in wanted if part in text], list(wanted))


def parts_of(file: Path, prefix: str) -> str:
    """The parts of an Office file whose names begin so, as one text."""
    with zipfile.ZipFile(file) as archive:
        names = (name for name in archive.namelist() if name.startswith(prefix))
        return "".join(archive.read(name).decode(errors="replace") for name in names)


def check_code(app: App) -> None:
    statistics = (FILES / "statistics.txt").read_text()
    check("SciPy and scikit-learn", app.run("run", SHOP, "--code", statistics)["value"], [2, 1])
    with closing(sqlite3.connect(database := app.folder / "shop.db")) as link:
        link.executescript("CREATE TABLE stock AS SELECT 5 AS Units")
    check("a database", app.run("run", database, "--code", "df['Units'].sum()")["value"], 5)


def check_analysis(app: App) -> None:
    """A forecast, since that needs statsmodels. Sales rise by about 10 a month, up to 330."""
    months = (f"{2023 + n // 12}-{n % 12 + 1:02}-01,{100 + 10 * n + n % 5}" for n in range(24))
    (sales := app.folder / "sales.csv").write_text("\n".join(["Month,Sales", *months]))
    code = (FILES / "forecast.txt").read_text()
    forecast = app.run("run", sales, "--code", code, "--today", "2025-01-01")["value"]
    check("an analysis", round(forecast, -1), 340)


def check_reports(app: App) -> None:
    """The saved answer has no result, so each figure comes of doing the step and the code again."""
    shutil.copy(SHOP, app.folder)
    workspace = shutil.copy(FILES / "shop.hushtable", app.folder)

    def report(kind: str) -> Path:
        file = app.folder / f"report.{kind}"
        rows = app.run("rerun", workspace, "--report", file)["value"]["rows"]
        check(f"a step, for the .{kind} report", dict(rows), UNITS_KEPT)
        return file

    said = (QUESTION, *UNITS_KEPT, STEP)
    pdf = report("pdf")
    passages = " ".join(str(cell) for row in app.rows_in(pdf) for cell in row)
    check_holds("the PDF's text", passages, *said)
    check_holds("the PDF's chart", pdf.read_text("latin-1"), "/Subtype /Image")
    check_holds("the web page", report("html").read_text("utf-8"), *said, PNG_IN_BASE64)
    document = report("docx")
    check_holds("the Word document's text", parts_of(document, "word/document"), *said)
    check_holds("the Word document's chart", parts_of(document, "word/media/"), "PNG")
    deck = report("pptx")
    check_holds("the deck's text", parts_of(deck, "ppt/slides/"), QUESTION, STEP)
    check_holds("the deck's chart", parts_of(deck, "ppt/charts/"), "barChart", *UNITS_KEPT)
    workbook = report("xlsx")
    towns = [row[:2] for row in app.rows_in(workbook) if row[0] in UNITS]
    check("the workbook's table", dict(towns), UNITS_KEPT)
    check_holds("the workbook's chart", parts_of(workbook, "xl/charts/"), "barChart")


def check_model(app: App, model: list[str]) -> None:
    checkup = app.run("doctor", *model)
    # The app would hide a crash of llama.cpp by trying a safer way.
    check("the way that the model runs", checkup["way"], "usual")
    not_held = [kind for kind, held in checkup["isolation"].items() if not held]
    check("isolation", not_held, ["reading_files", "network"] if sys.platform == "win32" else [])
    question = "What are the total units in York?"
    check("an answer", app.run("ask", SHOP, "-q", question, *model)["value"], 5)


def check_exports(app: App, model: list[str]) -> None:
    """Only `ask` exports a table, so this needs the model too."""
    chart, text, workbook = (app.folder / f"units.{kind}" for kind in ("png", "csv", "xlsx"))
    plot = ("ask", str(SHOP), "-q", "Plot total units by town", *model)
    app.run(*plot, "--chart", chart, "--export", text)
    check("a chart", chart.read_bytes()[1:4], b"PNG")
    _, *rows = csv.reader(text.read_text("utf-8-sig").splitlines())
    check("a table as .csv", {town: float(units) for town, units in rows}, UNITS)
    app.run(*plot, "--export", workbook)
    check("a table as .xlsx", dict(app.rows_in(workbook)), UNITS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="The hushtable to check.")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--model", help="A name or a file; by default the app's own choice.")
    choice.add_argument("--without-model", action="store_true", help="Leave out what needs one.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        app = App(given.program, Path(folder))
        check_code(app)
        check_analysis(app)
        check_reports(app)
        if not given.without_model:
            model = ["--model", given.model] if given.model else []
            check_model(app, model)
            check_exports(app, model)


if __name__ == "__main__":
    main()

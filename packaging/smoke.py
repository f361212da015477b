"""`smoke.py PROGRAM [--model FILE]`: does a bundled or installed Hushtable do its main job?"""

import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

FILES = Path(__file__).resolve().parent / "smoke_files"


def check(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: expected {wanted}, found {found}")
    print(f"ok: {what}")


def main(program: str, *model: str) -> None:
    def run(*arguments: str | Path) -> Any:
        output = subprocess.check_output([program, *arguments, "--json"])
        return json.loads(output.splitlines()[0])

    with tempfile.TemporaryDirectory() as name:
        folder, shop = Path(name), FILES / "shop.csv"
        with closing(sqlite3.connect(database := folder / "shop.db")) as link:
            link.executescript("CREATE TABLE stock AS SELECT 5 AS Units")
        checkup = run("doctor", *model)
        # The app would hide a crash of llama.cpp by trying a safer way.
        check("the way that the model runs", checkup["way"], "usual")
        isolation = checkup["isolation"]
        open_on_windows = ["reading_files", "network"] * (sys.platform == "win32")
        check("isolation", [kind for kind, held in isolation.items() if not held], open_on_windows)
        statistics = (FILES / "statistics.txt").read_text()
        check("SciPy and scikit-learn", run("run", shop, "--code", statistics)["value"], [2, 1])
        check("a database", run("run", database, "--code", "df['Units'].sum()")["value"], 5)
        question = "What are the total units in York?"
        check("an answer", run("ask", shop, "-q", question, *model)["value"], 5)
        run("ask", shop, "-q", "Plot total units by town", "--chart", folder / "chart.png", *model)
        check("a chart", (folder / "chart.png").read_bytes()[1:4], b"PNG")


if __name__ == "__main__":
    main(*sys.argv[1:])

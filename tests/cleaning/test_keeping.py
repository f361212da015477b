"""Steps beyond the conversation: in the API, in files, in notebooks and on databases."""

import json
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

import hushtable
from hushtable.cleaning.replaying import replayed
from hushtable.cleaning.step import CODE, START, Step, code_step
from hushtable.cli import questions
from hushtable.sources.options import ImportOptions
from hushtable.workspace import file_format
from hushtable.workspace.exports.notebook import save_notebook
from tests.cleaning.boats import CHANGE, CONTEXT, ONE_OF_EACH, TABLES, tried
from tests.support import SCRIPTED, Scripted, open_files


def test_the_api_changes_undoes_and_replays_without_a_model(shop_file):
    with hushtable.open(shop_file) as session:
        assert (
            session.change("remove_rows", where="[Town] = 'york'").reading == "Removes 3 of 8 rows."
        )
        with pytest.raises(hushtable.HushtableError, match="no column “Cost”"):
            session.change("remove_incomplete_rows", columns=["Cost"])
        steps = session.steps()
        session.undo()
        assert (len(session.rows()), session.steps()) == (8, [])
    with hushtable.open(pd.DataFrame({"Town": ["York", "Bath"]})) as session:
        for method, arguments in steps:
            session.change(method, **arguments)
        assert session.rows()["Town"].tolist() == ["Bath"]


def test_ask_saves_the_steps_and_exports_the_whole_cleaned_table(tmp_path):
    (source := tmp_path / "long.csv").write_text(text := "n\n" + "\n".join(map(str, range(10_050))))
    model = Scripted(CHANGE, 'remove_rows(where="[n] < 10")')
    model.wait_loaded = lambda _: SimpleNamespace(notice=None)
    loaded = SimpleNamespace(process=model, entry=SimpleNamespace(budget=SCRIPTED))
    outputs = questions.Outputs(None, tmp_path / "work.hushtable", tmp_path / "clean.csv")
    questions.ask([source], ImportOptions(), loaded, ["Drop the first"], [], None, outputs, True)
    assert pd.read_csv(outputs.table)["n"].tolist() == list(range(10, 10_050))
    saved = file_format.read(outputs.workspace)
    assert [step.words for step in saved.steps["long"]] == ["Remove rows where n is less than 10"]
    assert (saved.answers[0].value, source.read_text()) == (None, text)


def test_a_notebook_does_every_kind_of_step_again_without_hushtable(tmp_path):
    steps = {
        f"after_{place}": (
            Step(START, {"other": table}),
            *tried(method, table, **arguments)[1].steps,
        )
        for place, (method, table, arguments) in enumerate(ONE_OF_EACH)
    }
    steps["boats"] = (code_step(CODE, "df['Id'] = df['Id'].str.lower()", "lower\nimport os", []),)
    tables = replayed([*TABLES.values()], steps, CONTEXT)
    save_notebook(tables, [], file := tmp_path / "analysis.ipynb")
    cells = [c["source"] for c in json.loads(file.read_text())["cells"] if c["cell_type"] == "code"]
    barred = "import sys; sys.modules['hushtable'] = sys.modules['hushtable_methods'] = None"
    ending = "for name, table in tables.items(): table.to_parquet(f'{name}.out')"
    script = "\n".join([barred, *map("".join, cells), ending])
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    for table in tables:
        assert (
            pq.read_table(tmp_path / f"{table.name}.out").to_pylist()
            == table.rows.arrow.to_pylist()
        )


def test_a_table_in_a_database_is_fetched_for_steps_or_says_why_not(tmp_path):
    file = tmp_path / "store.duckdb"
    with duckdb.connect(file) as database:
        database.execute("CREATE TABLE small AS SELECT range AS n FROM range(10500)")
        database.execute("CREATE TABLE large AS SELECT 1 AS n FROM range(5000001)")
    tables = open_files(file)
    assert not any(table.is_whole for table in tables)
    keep = (Step("keep_rows", {"where": "[n] >= 10400"}),)
    after = {t.name: t for t in replayed(tables, {"small": keep, "large": keep}, CONTEXT)}
    assert after["small"].profile.rows == 100
    assert "Keep as table" in after["large"].stuck

import json
import subprocess
import sys

import pytest

from tests.models.tiny import write_tiny_model
from tests.support import REFERENCE_MODEL, TEST_HOME


def hushtable(*arguments):
    command = [sys.executable, "-m", "hushtable", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def objects(*arguments):
    done = hushtable(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def with_reference_model(reference_file, monkeypatch):
    monkeypatch.setenv("HUSHTABLE_HOME", str(TEST_HOME))
    return ("--model", REFERENCE_MODEL.stem)


def test_inspect(shop_file):
    ((table,),) = (found["tables"] for found in objects("inspect", shop_file, "--data"))
    assert (table["name"], table["rows"]) == ("shop", 8)
    assert table["columns"][1] == {"name": "Date", "type": "date"}
    assert table["data"][6] == ["R7", "2025-03-28", "Hull", "Rug", 3, None]


def test_run(shop_file):
    (answer,) = objects("run", shop_file, "--code", "df.groupby('Town')['Units'].sum()")
    assert answer["value"]["rows"] == [["Hull", 4], ["Leeds", 8], ["York", 12]]
    assert (answer["chart"]["x"], answer["chart"]["y"]) == ("Town", "Units")


def test_a_table_is_printed_as_people_write_it_on_any_terminal(shop_file, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    code = "pd.DataFrame({'€': [-12345], 'Year': [2025], 'At': [pd.Timestamp('2025-01-02 10:00')]})"
    printed = hushtable("run", shop_file, "--code", code).stdout
    assert all(cell in printed for cell in ("-12,345", " 2025 ", "2025-01-02 10:00"))


def test_suggest_needs_no_model(shop_file, tmp_path):
    charts = objects("suggest", shop_file, "-n", 2, "--out", tmp_path / "charts")
    assert [chart["by"] for chart in charts] == ["rules"] * 2
    assert [file.read_bytes()[1:4] for file in (tmp_path / "charts").iterdir()] == [b"PNG"] * 2


def test_models_are_added_listed_and_removed(tmp_path):
    def installed():
        listed = objects("models", "list")
        return [model["name"] for model in listed if model["path"] and not model["found_in"]]

    (added,) = objects("models", "add", write_tiny_model(tmp_path / "tiny.gguf"))
    assert installed() == [added["name"]]
    (facts,) = objects("doctor")
    assert facts["model"] == added["name"]
    assert facts["way"] == "usual" and facts["write_tokens_per_s"] > 0
    assert all(facts["isolation"].values())
    objects("models", "remove", added["name"])
    assert installed() == []


@pytest.mark.parametrize(("arguments", "status", "said"), [
    (("inspect", "nowhere.csv"), 1, "nowhere.csv"),
    (("ask", "FILE", "-q", "How many?"), 1, "no model"),
    (("run", "FILE", "--code", "df['Cost']"), 1, "Cost"),
    (("ask", "FILE"), 2, "question"),
    (("inspect", "FILE", "--type", "Units=colour"), 2, "COLUMN=TYPE"),
    (("ask", "FILE", "-q", "Plot it", "--chart", "out.gif"), 2, "--chart"),
    (("ask", "report.pdf", "-q", "Plot it", "--chart", "report.pdf"), 2, "never changed"),
    (("inspect", "work.hushtable"), 1, "is a workspace"),
])  # fmt: skip
def test_failures_are_a_sentence_and_an_exit_status(shop_file, arguments, status, said):
    done = hushtable(*(shop_file if each == "FILE" else each for each in arguments))
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_with_no_screen_the_window_says_so(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = hushtable()
    assert (done.returncode, "no screen" in done.stderr) == (1, True)


def test_ask_with_a_follow_up_and_a_chart(shop_file, tmp_path, with_reference_model):
    questions = ("-q", "Total units in York?", "-q", "And in Leeds?", "-q", "Plot units by item")
    chart = tmp_path / "chart.svg"
    answers = objects("ask", shop_file, *questions, "--chart", chart, *with_reference_model)
    assert [answer["value"] for answer in answers[:2]] == [12, 8]
    assert "Chair" in chart.read_text()


def test_the_classic_first_questions_take_one_step(shared, tmp_path, with_reference_model):
    folder = shared / "evals" / "classic"
    cases = map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())
    chosen = [
        case | {"files": [str(folder / name) for name in case["files"]]}
        for case in cases
        if case["expected"] in (1000, 891, 51145.3608) or "column names" in case["question"]
    ]
    assert len(chosen) >= 4
    file, out = tmp_path / "cases.jsonl", tmp_path / "out.jsonl"
    file.write_text("\n".join(map(json.dumps, chosen)))
    (totals,) = objects("eval", file, "--out", out, *with_reference_model)
    assert totals["misses"] == []
    assert {json.loads(line)["steps"] for line in out.read_text().splitlines()} == {1}

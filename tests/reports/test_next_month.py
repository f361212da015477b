import csv
import datetime as dt
import json
import threading

import pytest

import hushtable
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Definition, Link, Taught
from hushtable.cleaning.step import Proposal, Step
from hushtable.cli.rerun import rerun
from hushtable.cli.terminal import CommandError
from hushtable.reports.quoting import filled
from hushtable.reports.tables import grid_for
from hushtable.samples import month_end
from hushtable.sources.opening import Opener
from hushtable.workspace import file_format, saving
from hushtable.workspace.next_month import open_again
from hushtable.workspace.renaming import in_code, safe_among
from hushtable.workspace.replacing import likely_replacements
from hushtable.workspace.reporting import with_answers
from hushtable_methods.texts.labels import text_fingerprint
from tests.cli.test_commands import hushtable as command
from tests.reports.reading import sheets_of, text_of
from tests.support import open_files, workspace_with

MARCH = "Ref,Date,Item,Units\nR1,2025-03-03,Lamp,2\nR1,2025-03-03,Lamp,2\nR2,2025-03-09,Desk,5\n"
APRIL = "Ref,Date,Item,Units\nR3,2025-04-03,Lamp,30\nR4,2025-04-04,Desk,1\nR4,2025-04-04,Desk,1\n"
PRICES = "Item,Price\nLamp,10\nDesk,100\n"
LAST_MONTH = "march[march['Date'].dt.to_period('M') == today.to_period('M') - 1]['Units'].sum()"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, stop = tmp_path_factory.mktemp("job"), threading.Event()
    with workspace_with(folder, march=MARCH, prices=PRICES) as workspace:
        look_up = {"other": "prices", "bring": ["Price"], "key": "Item", "other_key": "Item"}
        steps = (Step("remove_duplicates"), Step("look_up", look_up))
        workspace.accept(Answer("Tidy it", "answered", "", proposal=Proposal("march", steps)), stop)
        workspace.answers += [
            workspace.run(LAST_MONTH, stop, "Units last month"),
            workspace.run("march.groupby('Item')['Units'].sum()", stop, "Units by item"),
        ]
        workspace.report = with_answers(workspace, workspace.report)
        rent = Definition("big", "big is over 3", "filter", "march", "march['Units'] > 3")
        workspace.taught = Taught((rent,), links=(Link("march", "prices", "Item", "Item"),))
        (folder / "job.hushtable").write_bytes(
            file_format.encode(saving.snapshot(workspace, folder))
        )
    for name, text in (
        ("april", APRIL),
        ("odd", APRIL.replace("Units", "Unit")),
        ("rates", PRICES),
        ("bare", APRIL.replace("Item", "Thing")),
    ):
        (folder / f"{name}.csv").write_text(text)
    return folder


def test_rerun_needs_no_model_and_no_screen(folder, tmp_path, monkeypatch):
    for name in ("DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    saved = (folder / "job.hushtable").read_bytes()
    done = command(
        "rerun", folder / "job.hushtable", "--replace", f"march={folder / 'april.csv'}",
        "--today", "2025-05-02", "--report", tmp_path / "may.pdf", "--json",
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    tidied, units, by_item = (json.loads(line)["value"] for line in done.stdout.splitlines())
    assert (tidied["row_count"], units, by_item["rows"]) == (2, 31, [["Desk", 1], ["Lamp", 30]])
    assert "Units last month: was 7; now 31" in done.stderr
    text = text_of(content := (tmp_path / "may.pdf").read_bytes(), "pdf")
    assert "Desk 1 Lamp 30 Total 31" in text and "april.csv" in text and "march" not in text
    assert b"/Image" in content
    assert (folder / "job.hushtable").read_bytes() == saved


def test_rerun_names_what_no_longer_fits_and_writes_nothing(folder, tmp_path):
    swap = ("--replace", f"march={folder / 'odd.csv'}")
    done = command("rerun", folder / "job.hushtable", *swap, "--report", tmp_path / "may.xlsx")
    assert done.returncode == 1
    assert "“Units by item” no longer fits. odd no longer has the column “Units”" in done.stderr
    assert not (tmp_path / "may.xlsx").exists()


def test_rerun_never_writes_its_report_over_a_file_that_it_replaces(folder):
    files = {"march": folder / "april.csv"}
    with pytest.raises(CommandError, match="never changed"):
        rerun(folder / "job.hushtable", files, None, folder / "march.csv", json=False)


def test_python_opens_a_workspace_on_new_files_and_they_take_their_own_names(folder, tmp_path):
    files = {"march": folder / "april.csv", "prices": folder / "rates.csv"}
    job, day = folder / "job.hushtable", dt.date(2025, 5, 2)
    with hushtable.open_workspace(job, replace=files, today=day) as session:
        assert session.tables == ["april", "rates"]
        assert (session.answers[1].value, session.answers[1].sources) == (31, ["april"])
        assert session.rows("april")["Price"].tolist() == [10, 100]
        session.export_report(tmp_path / "may.xlsx")
        session.save(tmp_path / "may.hushtable")
        for write in (session.save, session.export_report):
            for source in ("april.csv", "march.csv"):
                with pytest.raises(hushtable.HushtableError, match="never changed"):
                    write(folder / source)
    assert ["Units last month", 31] in sheets_of((tmp_path / "may.xlsx").read_bytes())["Report"]
    taught = file_format.read(tmp_path / "may.hushtable").taught
    assert (taught.definitions[0].code, taught.links[0].parent) == ("april['Units'] > 3", "rates")


@pytest.mark.parametrize(("table", "file", "said"), [
    ("may", "april.csv", "No table called may"),
    ("march", "bare.csv", "stops before step 2"),
    ("march", "none.csv", "none.csv"),
])  # fmt: skip
def test_a_file_that_does_not_fit_is_named(folder, table, file, said):
    with pytest.raises(hushtable.HushtableError, match=said):
        hushtable.open_workspace(folder / "job.hushtable", replace={table: folder / file})


def test_a_rerun_gives_the_rows_that_a_search_found_and_fails_on_unread_texts(tmp_path, stop):
    labels = {text_fingerprint("Lamp"): ("Yes", "model", 1)}
    step = Step("find_rows", {"column": "Item", "question": "A light?", "labels": labels})
    with workspace_with(tmp_path, prices=PRICES) as workspace, Opener() as opener:
        workspace.accept(Answer("Find", "answered", "", proposal=Proposal("prices", (step,))), stop)
        (file := tmp_path / "w").write_bytes(file_format.encode(saving.snapshot(workspace, None)))
        open_again(workspace, file, {}, opener, stop)
        assert workspace.answers[0].value.rows["Item"].to_pylist() == ["Lamp"]
    with pytest.raises(CommandError, match=r"(?s)prices: .* has not read yet.*No report"):
        rerun(file, {}, None, tmp_path / "found.xlsx", json=True)
    assert not (tmp_path / "found.xlsx").exists()


def test_new_files_are_paired_by_their_columns(folder):
    files = [folder / f"{name}.csv" for name in ("march", "prices", "april", "odd", "rates")]
    march, prices, april, odd, rates = map(saving.source_of, open_files(*files))
    pairs = likely_replacements([march, prices], [rates, odd])
    assert pairs == {files[0]: files[3], files[1]: files[4]}
    assert likely_replacements([march], [rates]) == {}
    # One more month beside several replaces none of them.
    assert likely_replacements([march, odd], [april]) == {}


def test_renaming_changes_only_what_names_the_table(workspace):
    code = "sales[sales['é'] == 'sales'].agg(sales=('x', 'sum')).sales  # sales\nlen(feb)"
    renamed = in_code(code, {"sales": "feb", "feb": "mar"})
    assert renamed == "feb[feb['é'] == 'sales'].agg(sales=('x', 'sum')).sales  # sales\nlen(mar)"
    stack = (
        "df = pd.concat({'a': a, 'b': b}, names=['source']).reset_index(0).reset_index(drop=True)\n"
    )
    renamed = in_code(stack + "df[df['source'] == 'b']", {"b": "c"})
    assert renamed == stack.replace("'b': b", "'c': c") + "df[df['source'] == 'c']"
    workspace.answers = [Answer("", "answered", "", code="total = 1\nlen(a) + total")]
    assert safe_among({"a": "total", "b": "c", "c": "d"}, workspace, "abc") == {"b": "c", "c": "d"}
    assert safe_among({"a": "b", "b": "c"}, workspace, "abc") == {}


def test_the_sample_is_worked_through_and_takes_next_months_files(workspace, stop, tmp_path):
    def spent(file):
        rows = {tuple(row) for row in csv.reader(file.open(encoding="utf-8")) if "Posted" in row}
        return f"£{sum(float(row[5].strip('£').replace(',', '')) for row in rows):,.2f}"

    def summary():
        return filled(workspace.report.items[0].text, workspace.report)

    with Opener() as opener:
        month_end.build(workspace, opener, stop)
        assert spent(month_end.FILES[0]) in summary()
        budget, bank = (grid_for(result).styles for result in workspace.report.results[-2:])
        assert [style.unit for style in budget[:5]] == [None, "£", "£", "£", None]
        assert [style.unit for style in bank] == [None, "£", "£", "£", None, None]
        assert "Left out the total row 229" in str(workspace.tables[0].original.notes)
        (file := tmp_path / "w").write_bytes(
            file_format.encode(saving.snapshot(workspace, tmp_path))
        )
        files = dict(zip(("ledger_september", "bank_september"), month_end.NEXT_FILES, strict=True))
        done, _ = open_again(workspace, file, files, opener, stop)
    assert done.misfits == []
    assert spent(month_end.NEXT_FILES[0]) in summary() and "January to October" in summary()
    assert "bank_october" in workspace.report.results[-1].shown.text
    assert not any("september" in f"{a.code} {a.call} {a.text}" for a in workspace.answers)

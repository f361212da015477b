import datetime as dt
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pytest

from hushtable.sources.display import plain_rows
from hushtable.workspace.exports import tables
from hushtable.workspace.exports.notebook import save_notebook
from hushtable.workspace.writing import SavingError
from hushtable_kernel.client import CodeStoppedError
from tests.support import answer_to, open_files

ROWS = pa.table({
    "=name": ["=1+1", "<b>Zoë</b>"],
    "day": [dt.datetime(2025, 1, 2), None],
    "amount": [-1.5, 2.0],
})  # fmt: skip


def test_a_workbook_reads_back_and_holds_no_formula(tmp_path):
    tables.save_table(ROWS, file := tmp_path / "rows.xlsx")
    assert plain_rows(open_files(file)[0].rows.arrow) == plain_rows(ROWS)
    assert b"<f>" not in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")


def test_text_stays_text_in_csv_and_on_the_clipboard(tmp_path):
    tables.save_table(ROWS, file := tmp_path / "rows.csv")
    assert file.read_text("utf-8-sig").splitlines()[:2] == [
        "'=name,day,amount",
        "'=1+1,2025-01-02,-1.5",
    ]
    assert tables.clipboard_text(ROWS).splitlines()[1] == "'=1+1\t2025-01-02\t-1.5"
    assert "<b>" not in tables.clipboard_html(ROWS)


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx", "rows.json"])
def test_a_cancelled_export_leaves_no_file(tmp_path, stop, name):
    stop.set()
    with pytest.raises(CodeStoppedError):
        tables.save_table(ROWS, tmp_path / name, stop)
    assert list(tmp_path.iterdir()) == []


def test_parts_of_a_second_are_exported():
    laps = pa.table({"lap": [dt.timedelta(seconds=61.75), dt.timedelta(seconds=-0.5)]})
    assert tables.clipboard_text(laps).split() == ["lap", "0:01:01.75", "-0:00:00.5"]


def test_a_notebooks_copy_never_replaces_a_source(shop, tmp_path):
    (tmp_path / "analysis.shop.parquet").symlink_to(shop.tables[0].path)
    with pytest.raises(SavingError, match="never changed"):
        save_notebook(shop.tables, [], tmp_path / "analysis.ipynb")


def test_a_notebook_gives_the_same_values_without_hushtable(shop, tmp_path):
    answer_to(
        shop,
        "Units last month?",
        "answer = df[df['Date'].dt.to_period('M') == today.to_period('M') - 1]['Units'].sum()",
    )
    answer_to(shop, "Average price", "answer = df['Price'].mean()")
    save_notebook(shop.tables, shop.answers, file := tmp_path / "analysis.ipynb")
    cells = json.loads(file.read_text())["cells"]
    setup, *answers = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    barred = "import sys; sys.modules['hushtable'] = sys.modules['hushtable_kernel'] = None"
    script = "\n".join([barred, setup, *(f"{code}\nprint(float(answer))" for code in answers)])
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert (
        list(map(float, printed.split())) == [answer.value for answer in shop.answers] == [11, 65]
    )

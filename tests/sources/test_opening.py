import gzip
import io
import threading
import zipfile

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hushtable.sources.display import plain_rows
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading import limits
from hushtable.sources.source import Document
from hushtable.sources.worker_process import OpeningStoppedError
from tests.documents.report import write_pdf


def parquet():
    content = io.BytesIO()
    pq.write_table(pa.table({"town": ["Leeds", "York"], "units": [2, 3]}), content)
    return content.getvalue()


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(("name", "content"), [
    ("t.tsv", "town\tunits\nLeeds\t2\nYork\t3\n"),
    ("t.csv", "sep=;\ntown;units\nLeeds;2\nYork;3\n"),
    ("t.csv.gz", gzip.compress(b"town,units\nLeeds,2\nYork,3\n", mtime=0)),
    ("t.json", '[{"town": "Leeds", "units": 2}, {"town": "York", "units": 3}]'),
    ("t.jsonl", '{"town": "Leeds", "units": 2}\n{"town": "York", "units": 3}\n'),
    ("t.parquet", parquet()),
], ids=lambda value: value if isinstance(value, str) and "." in value[:2] else "")  # fmt: skip
def test_each_format_gives_the_same_table(read, name, content):
    table = read(content, name)
    assert table.rows.arrow.column_names == ["town", "units"]
    assert plain_rows(table.rows.arrow) == [["Leeds", 2], ["York", 3]]


def test_codes_long_ids_and_namibia_stay_as_written(read):
    table = read("zip,card,country\n01234,12345678901234567890,NA\n98765,12345678901234567891,DE\n")
    assert plain_rows(table.rows.arrow)[0] == ["01234", "12345678901234567890", "NA"]


def test_units_stay_known(read):
    columns = read("price,share\n£5,10%\n£6.50,25%\n").profile.columns
    assert [(c.type, c.unit, c.high) for c in columns] == [
        ("number", "£", 6.5),
        ("number", "%", 25),
    ]


def test_a_total_row_is_left_out_aloud(read):
    table = read("town,units\nLeeds,2\nYork,3\nHull,4\nTotal,9\n")
    assert table.profile.rows == 3
    assert any("total row 5" in note for note in table.notes)


def test_dates_that_cannot_be_settled_are_noted_and_can_be_switched(read):
    text = "day,units\n03/04/2024,1\n05/06/2024,2\n"
    assert read(text).notes
    switched = read(text, date_order="month-first")
    assert (plain_rows(switched.rows.arrow)[0][0], switched.notes) == ("2024-03-04", ())


def test_every_choice_can_be_overruled(read):
    text = "x\nné|b\n1,500|7\n2,250|8\n".encode("mac-roman")
    table = read(
        text, separator="|", encoding="mac-roman", header_row=2, decimal=",", types={"b": "text"}
    )
    assert table.rows.arrow.to_pydict() == {"né": [1.5, 2.25], "b": ["7", "8"]}


@pytest.mark.parametrize(("name", "content", "cause"), [
    ("t.csv", b"", "empty"),
    ("t.csv", b"\x89PNG\r\n\x1a\n" + bytes(200), "picture"),
    ("t.xlsx", zipped(a="b")[:40], "damaged"),
    ("t.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "password"),
    ("t.csv", (",".join(["a"] * (limits.MAX_COLUMNS + 1)) + "\n").encode() * 2, "columns"),
], ids=lambda value: value if isinstance(value, str) else "")  # fmt: skip
def test_bad_input_names_its_cause(read, name, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content, name)


def test_a_folder_opens_but_for_its_bad_file(opener, tmp_path):
    for name, text in {"a.csv": "n\n1\n", "b.csv": "", "c.csv": "n\n2\n", "~$c.xlsx": "x"}.items():
        (tmp_path / name).write_text(text)
    tables, problems = opener.open_all([tmp_path], ImportOptions())
    assert [table.name for table in tables] == ["a", "c"]
    assert [problem.split()[0] for problem in problems] == ["b.csv"]


def test_files_named_one_by_one_have_a_folders_limit(tmp_path):
    files = [tmp_path / f"{number}.csv" for number in range(201)]
    for file in files:
        file.write_text("n\n1\n")
    with Opener() as opener:
        tables, (problem,) = opener.open_all(files, ImportOptions())
    assert not tables and "more than 200 files" in problem


def test_opening_can_be_cancelled(shop_file):
    stop = threading.Event()
    stop.set()
    with Opener(stop) as opener, pytest.raises(OpeningStoppedError):
        opener.open(shop_file, ImportOptions())


@pytest.mark.parametrize("late", [" York", "York\u00a0"])
def test_padding_far_down_a_file_is_trimmed(read, late):
    table = read("town,units\n" + "York,1\n" * 50_000 + f"{late},2\n")
    assert table.profile.column("town").distinct == 1


def test_a_file_is_not_blamed_for_a_worker_that_was_killed(shop_file):
    others = psutil.Process().children()
    with Opener() as opener:
        (worker,) = (child for child in psutil.Process().children() if child not in others)
        worker.kill()
        assert opener.open(shop_file, ImportOptions())[0].profile.rows == 8


def test_a_pdf_with_bytes_before_it_is_still_a_document(qapp, read, tmp_path):
    pdf = write_pdf(tmp_path / "plain.pdf", [["The boiler was serviced in May."]]).read_bytes()
    assert isinstance(read(b"Content-Type: application/pdf\r\n\r\n" + pdf, "t.pdf"), Document)
    assert read("file,start\na.pdf,%PDF-1.7\nb.pdf,%PDF-1.4\n").profile.rows == 2

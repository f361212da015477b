import pyarrow as pa
import pytest

from hushtable.sources.display import plain_rows
from hushtable.sources.reading.numbers import first_code


@pytest.mark.parametrize(("name", "cells", "values"), [
    ("Paid", ["1,200.50 CR", "86.40DR", "Dr 3.00"], [1200.5, -86.4, -3]),
    ("Paid", ["100.00", "20.00 Cr", "5.00"], [-100, 20, -5]),
    ("Paid", ["100.00", "20.00 DR", "5.00"], [100, -20, 5]),
    ("Paid", ["'-75.50", "20", "'-3"], [-75.5, 20, -3]),
    ("Paid", ["１２３", "４，５００", "6"], [123, 4500, 6]),
    ("Picked", ["1,3", "2", "2,4"], ["1,3", "2", "2,4"]),
    ("Weight", ["1,5", "2", "2,5"], [1.5, 2, 2.5]),
    ("Weight", ["7,3", "2", "2,4"], [7.3, 2, 2.4]),
    ("Due date", ["45000", "45031", "2023-05-01"], ["2023-03-15", "2023-04-15", "2023-05-01"]),
    ("Sales to date", ["45000", "45031", "45500"], [45000, 45031, 45500]),
    ("Hours", ["37:30", "8:15", "120:45"], ["37:30:00", "8:15:00", "120:45:00"]),
    ("Lap", ["37:30", "8:15", "41:45"], ["37:30", "8:15", "41:45"]),
])  # fmt: skip
def test_a_cell_is_read_as_its_writer_meant_it(read, name, cells, values):
    table = read(
        f"Who,{name}\n"
        + "".join(f'{who},"{cell}"\n' for who, cell in zip("ABC", cells, strict=True))
    )
    assert [value for _, value in plain_rows(table.rows.arrow)] == values


def test_a_semicolon_file_keeps_its_decimal_commas(read):
    assert read("Who;Weight\nA;1,3\nB;2,4\n").rows.arrow["Weight"].to_pylist() == [1.3, 2.4]


@pytest.mark.parametrize("code", ["007", "+447700900123", "1234567890123456"])
def test_one_code_deep_in_a_column_of_numbers_is_found(code):
    numbers = ["0", "0.5", None, "12"] * 50
    cells = pa.chunked_array([["0099", *numbers], [*numbers, code]], pa.string())
    assert (first_code(cells[1:]), first_code(cells[1:-1])) == (code, None)

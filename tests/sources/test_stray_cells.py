import io
import re
import zipfile

import pytest
import xlsxwriter

from hushtable.sources.options import UnreadableFileError


def workbook(*far_cells, size=None):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sales & more")
        for place, row in enumerate([("town", "units"), ("Leeds", 2), ("York", 3)]):
            sheet.write_row(place, 0, row)
        sheet.write_blank("ZZ900000", None, book.add_format({"bold": True}))
        for cell in far_cells:
            sheet.write(cell, "x")
    if size is None:
        return content.getvalue()
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(bare := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<dimension [^>]*>", size, old.read(name)))
    return bare.getvalue()


@pytest.mark.parametrize("size", [None, b""])
@pytest.mark.parametrize("cells", [[], ["GR1048576"], ["AV1048576"], ["XFD2", "A1048576"]])
def test_a_cell_far_from_the_table_is_left_out_aloud(read, cells, size):
    table = read(workbook(*cells, size=size), "t.xlsx")
    assert table.rows.arrow.to_pydict() == {"town": ["Leeds", "York"], "units": [2, 3]}
    assert [note.partition(": ")[2] for note in table.notes] == (
        [", ".join(cells)] if cells else []
    )


def test_a_sheet_that_understates_its_size_is_not_called_damaged(read):
    with pytest.raises(UnreadableFileError, match="stray cell"):
        read(workbook("GR1048576", size=b'<dimension ref="A1:B3"/>'), "t.xlsx")


def test_many_far_cells_are_no_strays_and_the_sheet_is_refused_for_its_size(read):
    with pytest.raises(UnreadableFileError, match="more than 50,000,000 cells"):
        read(workbook(*(f"GR{1_048_576 - n}" for n in range(30))), "t.xlsx")

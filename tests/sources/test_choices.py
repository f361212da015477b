"""A range or a row that the person chose holds on next month's longer file."""

import msgspec
import pytest

from hushtable.sources.matching import likeliest, read_differently
from hushtable.sources.options import ImportOptions
from hushtable.sources.reading.anchors import anchor_at, area_of
from hushtable.sources.reading.delimited import read_delimited
from hushtable.sources.reading.grid import Box

MARCH = "Memo,1,,\nItem,Qty,Cost,Chk\nRope,4,10,x\nFloat,1,500,x\nSand,2,7,x\nUp to 31 March,6,6,\nSpare,3,3,\n"
APRIL = "Memo,1,,\nMemo,2,,\nItem,Qty,Cost,Chk\nGlue,9,1,x\nRope,4,10,x\nSand,2,7,x\nFloat,1,800,x\nTar,5,5,x\nUp to 30 April,9,9,\nSpare,3,3,\n"
SHEET = read_delimited(MARCH.encode(), ImportOptions())


def items(table):
    return table.rows.arrow["Item"].to_pylist()


def test_a_range_and_a_role_follow_their_rows(read):
    chosen = ImportOptions(
        area=area_of(SHEET, Box(2, 1, 5, 3)), roles=((anchor_at(SHEET, 4), "left out"),)
    )
    saved = msgspec.structs.asdict(
        msgspec.json.decode(msgspec.json.encode(chosen), type=ImportOptions)
    )
    assert items(read(MARCH, **saved)) == ["Rope", "Sand"]
    table = read(APRIL, **saved)
    assert items(table) == ["Glue", "Rope", "Sand", "Tar"] and len(table.profile.columns) == 3
    assert any("Float | 1 | 800" in note for note in table.notes)


def test_a_range_to_the_sheets_edge_grows_with_it(read):
    table = read(
        "Item,Qty,Cost,Chk,New\n" + "Tar,5,5,x,y\n" * 20, area=area_of(SHEET, Box(2, 1, 7, 4))
    )
    assert (table.profile.rows, len(table.profile.columns)) == (20, 5)


def test_a_row_that_has_gone_is_said_and_costs_no_other(read):
    roles, area = ((anchor_at(SHEET, 4), "left out"),), area_of(SHEET, Box(2, 1, 5, 3))
    table = read("Item,Qty,Cost\nA,1,2\nB,3,4\nC,5,7\nD,1,1\n", roles=roles, area=area)
    assert items(table) == list("ABCD")
    assert all(words in " ".join(table.notes) for words in ("no row “Float", "which is gone"))


@pytest.mark.parametrize(("row", "role", "first_column"), [
    (4, "data", ["Rope", "Sand", "Total"]),
    (2, "heading", ["Rope"]),
    (2, "header", ["Sand"]),
    (1, "data", ["Item", "Rope", "Sand"]),
])  # fmt: skip
def test_any_row_can_be_given_any_role(read, row, role, first_column):
    text = "Item,Qty\nRope,4\nSand,2\nTotal,6\n"
    anchor = anchor_at(read_delimited(text.encode(), ImportOptions()), row)
    assert read(text, roles=((anchor, role),)).rows.arrow[0].to_pylist() == first_column


def test_a_saved_table_is_known_among_its_neighbours_by_its_columns(read_all):
    tables = read_all("Town,Sales\nLeeds,4\nYork,9\n\nVan,Make,Miles\nA,Ford,12\nB,Fiat,70\n")
    vans = {"Van": "text", "Make": "text", "Miles": "number"}
    assert likeliest(tables, vans, part=0) == [tables[1]]
    assert likeliest(tables[:1], vans, part=1) == []


def test_what_an_earlier_reader_made_of_a_file_is_told_apart(read):
    assert read_differently(read("Item,Qty\nA,1\nB,2\n"), {"Item": "text", "Qty": "number"}) is None
    said = read_differently(read("Item,Qty\nA,1 CR\nB,2 DR\n"), {"Item": "text", "Qty": "text"})
    assert "“Qty” was text and is now number" in said

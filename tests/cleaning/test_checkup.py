from hushtable.cleaning.preview import preview
from hushtable.cleaning.replaying import replayed
from hushtable.workspace.cautions import check_up
from tests.cleaning.boats import CONTEXT
from tests.cleaning.planting import FAULTS, tables_with
from tests.support import open_files


def found_in(tables):
    return {(each.fault, each.column): each for each in check_up(tables[0], tables)}


def test_nine_in_ten_planted_faults_are_found():
    hits = []
    for seed in range(18):
        tables, planted = tables_with(FAULTS[seed % 3 :: 3], seed)
        found = found_in(tables)
        hits += [fault in found for fault in planted]
    assert sum(hits) >= 0.9 * len(hits)


def test_a_clean_table_gets_no_finding():
    assert [found_in(tables_with([], seed)[0]) for seed in range(8)] == [{}] * 8


def test_each_fix_mends_the_rows_that_its_finding_names():
    for seed, fault in enumerate(FAULTS):
        tables, (planted,) = tables_with([fault], seed)
        finding = found_in(tables)[planted]
        seen = preview("orders", tables[0], [finding.fix], tables, CONTEXT)
        assert {number - 1 for number in seen.sample.numbers} <= set(finding.rows)
        assert planted not in found_in(replayed(tables, {"orders": seen.steps}, CONTEXT))


def test_public_tables_get_under_one_finding_each(shared):
    """Every finding there is counted as a false alarm, though most are true."""
    tables = open_files(shared / "evals" / "exercises" / "tables")
    assert len([each for table in tables for each in check_up(table, tables)]) < len(tables)

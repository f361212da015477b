"""A result's cells and headings hold no Python."""

import pandas as pd

from hushtable_kernel.inside.plain import plain

STAFF = pd.DataFrame({"Team": ["Desk", "Desk", "Lab"], "Role": ["Clerk", "Head", "Assistant"]})


def test_several_values_in_a_cell_are_written_out():
    roles = STAFF.groupby("Team")["Role"]
    for several in (roles.unique(), roles.apply(list), roles.agg(set), roles.agg(tuple)):
        assert plain(several).rows["Role"].to_pylist() == ["Clerk, Head", "Assistant"]


def test_where_a_matched_row_came_from_is_said_in_words():
    matched = STAFF[:2].merge(STAFF[1:], how="outer", indicator=True)
    found = plain(matched).rows["Found in"].to_pylist()
    assert found == ["First table only", "Both tables", "Second table only"]
    assert plain(matched["_merge"].value_counts()).rows.column_names == ["Found in", "count"]

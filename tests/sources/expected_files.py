"""Compare opened tables with the outside data's `files/expected.jsonl`."""

import math

from hushtable.sources.profile import plain_cell


def differences(expected, tables):
    """Both are in reading order."""
    wanted = expected["tables"] + expected.get("more_tables", [])
    found = [table for table in tables if table.sheet not in expected.get("other_sheets", ())]
    if (sheets := [table.sheet for table in found]) != [want["sheet"] for want in wanted]:
        return [f"tables on the sheets {sheets}"]
    return [
        problem for pair in zip(wanted, found, strict=True) for problem in _table_differences(*pair)
    ]


def _table_differences(want, table):
    arrow = table.rows.arrow
    names = arrow.column_names
    if arrow.num_rows != want["rows"]:
        return [f"{arrow.num_rows} rows, not {want['rows']}"]
    if len(names) != len(want["columns"]) or any(
        given not in (None, name) for given, name in zip(want["columns"], names, strict=True)
    ):
        return [f"columns {names}, not {want['columns']}"]

    def column(name):
        name = name if name in names else names[int(name[1:])]
        return table.profile.column(name).type, [plain_cell(v) for v in arrow[name].to_pylist()]

    problems = [f"{name} is no date" for name in want["dates"] if column(name)[0] != "date"]
    for name, total in want["sums"].items():
        kind, cells = column(name)
        if kind != "number" or not _same(total, math.fsum(filter(None, cells))):
            problems.append(f"sum of {name}")
    for row, name, value in want["cells"]:
        if name in want["dates"] and value:
            value = value.replace(" ", "T").removesuffix("T00:00:00")
        if not _same(value, cell := column(name)[1][row]):
            problems.append(f"{name}[{row}] is {cell!r}, not {value!r}")
    return problems


def _same(expected, cell):
    if isinstance(expected, str):
        return cell is not None and str(cell) == expected
    if expected is None or not isinstance(cell, int | float):
        return cell is expected
    return math.isclose(expected, cell, rel_tol=1e-9, abs_tol=1e-6)

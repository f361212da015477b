"""Whatever code gives is shown, saved, opened again and exported, and nothing of it is lost."""

import csv
import datetime as dt
import json
import math
import random
from xml.etree import ElementTree

import pandas as pd
import python_calamine

from hushtable.reports.tables import as_table
from hushtable.ui.charts.saving import chart_bytes
from hushtable.ui.charts.view import ChartView
from hushtable.ui.grid import Grid
from hushtable.workspace.exports.tables import save_table
from hushtable.workspace.plain_data import answer_json
from hushtable_kernel.wire import MAX_ROWS, ResultTable
from tests.reports.reading import page_of
from tests.ui.doing import run, save

SEED = 14
# Code for three cells, and how each reads in an export.
FIGURES = {
    "[1, -2, 3]": [1, -2, 3],
    "[0.0, 0.0, 0.0]": [0, 0, 0],
    "[1.5, np.nan, 1e-300]": [1.5, None, 1e-300],
    "[np.inf, -np.inf, 2.0]": [math.inf, -math.inf, 2],
    "[np.nan] * 3": [None] * 3,
    "pd.array([7, None, 2**62 + 1])": [7, None, str(2**62 + 1)],
    "np.array([0.5, 2, np.inf], 'float32')": [0.5, 2, math.inf],
}
MOMENTS = ["2025-01-05 01:02:03.000000001", "2025-02-05 04:05:06.000000002"]
# pandas cannot make labels of these.
NESTED = "[[1, [2]], [], {'a': 1}]"
KINDS = FIGURES | {
    "[None] * 3": [None] * 3,
    "pd.to_datetime([None] * 3)": [None] * 3,
    "pd.array([None] * 3, 'str')": [None] * 3,
    "['Zoë <b>&', 'a\\x01b', '=1+1']": ["Zoë <b>&", "a\x01b", "=1+1"],
    "[True, False, True]": [True, False, True],
    f"pd.to_datetime({[*MOMENTS, None]})": [*map(pd.Timestamp, MOMENTS), None],
    "pd.to_datetime(['2025-01-05', '1677-12-01', None])": [
        pd.Timestamp("2025-01-05"), pd.Timestamp("1677-12-01"), None,
    ],
    "pd.to_datetime(['2025-01-05 09:00'] * 3).tz_localize('Asia/Tokyo')": [
        pd.Timestamp("2025-01-05 09:00", tz="Asia/Tokyo")
    ] * 3,
    "np.array(['12025-01-05T01', '2025-01-05', 'NaT'], 'M8[s]')": [
        "12025-01-05T01:00:00", "2025-01-05", None,
    ],
    "pd.to_timedelta([0, 90, None], unit='s')": [dt.timedelta(0), dt.timedelta(seconds=90), None],
    "pd.PeriodIndex(['2025-01', None, '2025-03'], freq='M')": ["2025-01", None, "2025-03"],
    "pd.interval_range(0, 3)": ["(0, 1]", "(1, 2]", "(2, 3]"],
    "pd.cut([1, 5, 99], [0, 2, 9])": ["(0, 2]", "(2, 9]", None],
    "pd.Categorical(['low', None, 'high'], ['low', 'mid', 'high'])": ["low", None, "high"],
    "pd.Categorical([None] * 3)": [None] * 3,
    NESTED: ["1, 2", "", "a: 1"],
    "[1, 'two', np.inf]": ["1", "two", "Infinity"],
    "[1j, 2 + 1j, 3j]": ["1j", "(2+1j)", "3j"],
    "pd.arrays.SparseArray([0, 0, 4])": [0, 0, 4],
}  # fmt: skip
NAMES = ["Date", "Date", "Town", "value", "figure", "year", "", "a\x02<i>", 7]
OTHERS = [
    "None", "pd.DataFrame()", "df[[]]", "df.iloc[:0]", "[]", "{}", "np.float64(1) / 0", "10**30",
    "[[1, [2, None]], {'a': -np.inf}]", "{'a': 1, 'b': 'two', 'c': [3]}",
    "df[df['Price'].isna()][['Price', 'Units']]",
    "df.groupby([df['Date'].dt.year, df['Date'].dt.to_period('M')])['Units'].sum()",
    "df.groupby([df['Date'].dt.to_period('Q'), df['Date'].dt.to_period('M')])['Units'].sum()",
    "df.groupby(df['Date'].dt.to_period('M'))['Date'].count()",
    "df.groupby('Item')['Price'].mean()",
]  # fmt: skip


def generated(chance):
    """Code, and the columns that it gives. Most have a chart's shape: labels, then figures."""
    for first in KINDS:
        kinds = [first, *chance.sample(list(KINDS), chance.choice([0, 0, 1, 2]))]
        labels = chance.choice([0, len(kinds), len(kinds)]) * (NESTED not in kinds)
        kinds += chance.sample(list(FIGURES), chance.choice([1, 1, 2]))
        places = chance.choice([[0, 1, 2]] * 5 + [[1], [], [2, 0, 1] * 9])
        yield table_of(kinds, chance.choices(NAMES, k=len(kinds)), labels, places)
    huge = chance.sample(list(KINDS), 2)
    yield table_of(huge, ["a", "a"], 0, [0, 1, 2], times=MAX_ROWS // 3 + 1)


def table_of(kinds, names, labels, places, times=1):
    code = f"t = pd.concat([{', '.join(f'pd.Series({kind})' for kind in kinds)}], axis=1)\n"
    code += f"t = t.iloc[{places} * {times}].reset_index(drop=True)\n"
    if labels:
        code += f"t = t.set_index({list(range(labels))})\nt.index.names = {names[:labels]}\n"
    code += f"t.columns = {names[labels:]}\nt"
    return code, [[KINDS[kind][place] for place in places * times] for kind in kinds]


def agrees(cell, wanted):
    if wanted is None:
        return cell in (None, "")
    if isinstance(wanted, pd.Timestamp):
        # A workbook knows no time zones, and no nanoseconds.
        return pd.Timestamp(cell) == wanted or (
            not isinstance(cell, str) and pd.Timestamp(cell) == wanted.tz_localize(None).floor("s")
        )
    if isinstance(wanted, dt.timedelta):
        return pd.Timedelta(cell if isinstance(cell, dt.timedelta) else str(cell)) == wanted
    if isinstance(wanted, str | bool):
        return str(cell).removeprefix("'") == str(wanted)
    return float(cell) == wanted


def exported(rows, file):
    save_table(rows, file)
    if file.suffix == ".json":
        content = json.loads(file.read_bytes())
        return [content["columns"], *content["rows"]]
    if file.suffix == ".csv":
        with file.open(encoding="utf-8-sig", newline="") as text:
            return list(csv.reader(text))
    sheet = python_calamine.CalamineWorkbook.from_path(file).get_sheet_by_index(0)
    lines = sheet.to_python(skip_empty_area=False)
    # A sheet has no trace of empty cells at its end.
    lines += [[]] * (rows.num_rows + 1 - len(lines))
    return [line + [""] * (rows.num_columns - len(line)) for line in lines]


def test_any_result_is_shown_saved_reopened_and_exported(person, picks, tmp_path, stop, caplog):
    cases = [*generated(random.Random(SEED)), *((code, None) for code in OTHERS)]
    for code, columns in cases:
        card = run(person, code)
        answer = card.answer
        assert answer.status == "answered", (code, answer.text)
        assert not card.grab().isNull()
        assert bool(card.findChild(ChartView)) == bool(answer.chart), code
        assert card.findChild(Grid) or not columns, code
        if answer.chart:
            ElementTree.fromstring(chart_bytes(answer.chart, ".svg"))
            person.window.work.reporting.toggle_pin(answer.chart)
        card.hide()  # Or each would be laid out again for every later one.
    before, pinned = (
        list(person.workspace.answers),
        [r.chart for r in person.workspace.report.results],
    )
    assert len(pinned) > 5

    person.window.tabs.go_to("Data")
    person.drop(save(person, picks, tmp_path / "work.hushtable"))
    after = person.workspace.answers
    assert after[0] is not before[0]
    assert list(map(answer_json, after)) == list(map(answer_json, before))
    assert [r.chart.data for r in person.workspace.report.results] == [
        chart.data for chart in pinned
    ]
    assert page_of(after).count("<h3>") == len(cases)

    for answer, (code, columns) in zip(after, cases, strict=True):
        rows = person.workspace.whole_table(answer, stop)
        is_table = isinstance(answer.value, ResultTable)
        count = answer.value.row_count if is_table else as_table(answer.value).num_rows
        for kind in ("csv", "xlsx", "json"):
            names, *lines = exported(rows, tmp_path / f"rows.{kind}")
            assert len(lines) == count * bool(names), (kind, code)
            assert len(names) == len(columns or names), (kind, code)
            for place, wanted in enumerate(columns or ()):
                cells = [line[place] for line in lines]
                assert len(cells) == len(wanted), (kind, code)
                assert all(map(agrees, cells, wanted)), (kind, code, cells[:3])
    # A failure that the app put up with is logged.
    assert [record for record in caplog.records if record.exc_info] == []

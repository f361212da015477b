"""pandas code gives the same on a table in a database as on the loaded table."""

import contextlib
import json
import threading

import numpy as np
import pandas as pd
import pytest

from hushtable.sources.databases.address import Address
from hushtable.sources.frames import table_of
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.sources.source import RemoteTable
from hushtable.workspace.plain_data import value_json
from hushtable.workspace.workspace import Workspace
from hushtable_kernel.client import Limits
from tests.databases.servers import duckdb_holding, sqlite_holding
from tests.support import TODAY

JOINED = "df = orders.merge(clients, on='Client ID', how='left')\n"
CODE = [
    "orders['Price'].sum()",
    "orders[orders['Town'] != 'York']['Units'].mean()",
    "len(orders[~(orders['Price'] > 50)])",
    "(orders['Price'] > 50).mean() * 100",
    "orders[orders['Town'].isin([\"Bishop's 50%\", 'Hull'])]['Units'].sum()",
    "orders[orders['Town'] == 'Paris']['Price'].sum()",
    "orders['Town'].str.contains('hu|yo', case=False, na=False).sum()",
    "orders[orders['Day'].dt.to_period('M') == today.to_period('M') - 1]['Price'].sum()",
    "orders[orders['Day'].dt.to_period('Y-MAR') == pd.Period('2025', 'Y-MAR')]['Units'].sum()",
    "orders[orders['Day'].between('2024-02-01', '2024-02-29')]['Units'].max()",
    *(f"orders.groupby(orders['Day'].dt.to_period('{p}'))['Units'].sum()" for p in "WMQY"),
    "orders['Day'].dt.day_name().value_counts().sort_index()",
    "orders.groupby(orders['Day'].dt.quarter).size().to_dict()",
    "(today - orders['Day']).dt.days.max()",
    "(orders['Units'] / (orders['Units'] - 3)).where(orders['Units'] != 3).sum()",
    "orders['total'] = orders['Units'] * orders['Price']\norders.groupby('Town')['total'].sum().idxmax()",
    "orders.groupby(['Town', 'Paid']).agg(n=('Ref', 'nunique'), top=('Price', 'max'))",
    "orders.loc[orders[orders['Paid']]['Price'].idxmax(), 'Ref']",
    "orders.nlargest(3, 'Price')[['Ref', 'Day', 'Paid']]",
    "orders.sort_values('Price').iloc[1]['Ref']",
    "orders.isna().sum()",
    "orders[['Units', 'Price']].sum(axis=1).mean()",
    "[orders['Paid'].all(), orders['Paid'].any(), orders['Day'].min(), orders['Town'].nunique()]",
    "len(orders[['Town', 'Paid']].drop_duplicates())",
    JOINED + "df.groupby('Name')['Price'].mean().nlargest(2)",
    JOINED + "df['Name'].isna().sum()",
    "df = orders[orders['Paid']].merge(clients, on='Client ID', how='right')\ndf['Ref'].isna().sum()",
    "sorted(clients[~clients['Client ID'].isin(orders['Client ID'])]['Name'])",
    "orders.groupby([orders['Day'].dt.year, orders['Day'].dt.month])['Units'].sum()",
    "orders.groupby(orders['Price'] > 50)['Units'].sum()",
    "(orders['Price'] > 50).value_counts()",
    "orders['Paid'].groupby(orders['Town']).mean()",
    "[orders['Price'].median(), orders['Price'].quantile(0.9), orders['Price'].corr(orders['Units'])]",
    "orders.groupby('Town')['Units'].agg(['std', 'var', 'median'])",
    "[(orders['Units'] / 2).round().sum(), orders['Price'].round(1).sum(), orders['Price'].round(-1).sum()]",
    "ratio = orders['Price'] / (orders['Units'] - 3)\n[(ratio > 20).sum(), ratio.count(), ratio.max() > 1e300]",
    "part = orders[orders['Paid']]['Units'] * orders['Price']\n[part.sum(), len(part), part.isna().sum()]",
    "orders.Price = orders.Price * 2\norders['Price'].sum()",
    "orders[['Units', 'Price']].sum(axis='index')",
    "orders['Town'].fillna('none').value_counts().sort_index()",
    "[orders['Town'].min(), orders['Town'].max(), (orders['Town'] > 'Z').sum()]",
    "orders.sort_values(['Town', 'Ref']).tail(400)['Ref'].tolist()",
    "[(orders['Town'] == 'york').sum(), orders['Town'].str.lower().nunique()]",
    "orders.sort_values(['Units', 'Price'], ascending=(False, True)).head(3)",
    "orders.assign(k=2).sort_values('k', kind='stable')[['Ref', 'Price']].head(2)",
    "[np.sqrt(orders['Price'] - 9).sum(), ((orders['Units'] - 3) ** 0.5).count(), ((orders['Units'] - 3) ** 3).mean()]",
    # Rows have their own order, and it settles ties.
    "[orders['Ref'].iloc[-1], orders['Units'].iloc[0], orders['Units'].head(7).sum()]",
    "orders[orders['Paid']].tail(3)",
    "orders['Units'].iloc[-4:-1].tolist()",
    "orders.loc[orders['Units'].idxmax(), 'Ref']",
    "orders.nsmallest(4, 'Units')['Ref'].tolist()",
    "orders.sort_values('Day', kind='stable')['Ref'].iloc[-1]",
    "orders.sort_values('Price', ascending=False, kind='stable')['Ref'].iloc[-1]",
    "np.where(orders['Paid'], orders['Units'], 0)[:500].sum()",
    JOINED + "df.tail(3)",
    "orders.merge(clients[clients['Name'] != 'B'], on='Client ID')['Ref'].head(9).tolist()",
]
REFUSED = [
    "orders['Price'].shift().sum()",
    "orders['Price'][5]",
    "orders.head(-3)",
    "orders['Price'].iloc[-3:5]",
    "len(pd.DataFrame(orders))",
    "orders.sort_values('Price')['Town'].unique()[0]",
    "(orders[orders['Paid']]['Units'] > orders['Price']).sum()",
    "orders['Price'].fillna('none').count()",
]


@pytest.fixture(scope="module")
def frames():
    random, rows = np.random.default_rng(1), 3000
    orders = pd.DataFrame({
        "Ref": [f"R{n}" for n in range(rows)],
        "Day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 460, rows), "D"),
        "Town": random.choice(["York", "york", "Hull", "Bishop's 50%", None], rows),
        "Client ID": random.choice([1, 2, 3, 9], rows),
        "Units": random.integers(1, 9, rows),
        "Price": np.where(random.random(rows) < 0.1, np.nan, random.permutation(rows) / 25),
        "Paid": random.random(rows) < 0.7,
        "id": range(1, rows + 1),
    })  # fmt: skip
    return {
        "orders": orders,
        "clients": pd.DataFrame({"Client ID": [1, 2, 3, 4], "Name": list("ABCD")}),
    }


@pytest.fixture(scope="module")
def loaded(frames):
    with contextlib.closing(Workspace()) as workspace:
        workspace.set_tables(table_of(name, frame) for name, frame in frames.items())
        yield workspace


@pytest.fixture(scope="module", params=["postgres", "sqlite", "duckdb"])
def remote(request, frames, tmp_path_factory):
    """Nothing may be fetched whole, so the database must do the work."""
    file = tmp_path_factory.mktemp("databases") / f"shop.{request.param}"
    if request.param == "postgres":
        server = request.getfixturevalue("postgres")
        origin = Address(server.holding("same", frames))
        # As on a real server: text sorts by language, NaN is a value, and changed rows have moved.
        server.execute("same", """
            ALTER TABLE orders ADD PRIMARY KEY (id), ALTER "Town" TYPE TEXT COLLATE "en-x-icu";
            UPDATE orders SET "Price" = 'NaN' WHERE "Price" IS NULL
        """)  # fmt: skip
    else:
        padded = frames | {"padding": pd.DataFrame({"n": range(300_000)})}
        origin = {"sqlite": sqlite_holding, "duckdb": duckdb_holding}[request.param](file, padded)
    with Opener(memory_bytes=200 << 20) as opener:
        tables = opener.open(origin, ImportOptions(types={}))
    assert all(isinstance(table, RemoteTable) for table in tables)
    with contextlib.closing(Workspace(Limits(fetchable_rows=0))) as workspace:
        workspace.set_tables(tables)
        yield workspace


def result(workspace, code):
    outcome = workspace.kernel.run(code, today=TODAY)
    assert not outcome.error
    return json.loads(
        json.dumps(value_json(outcome.value)), parse_float=lambda n: round(float(n), 6)
    )


@pytest.mark.parametrize("code", CODE)
def test_the_database_gives_what_pandas_gives(remote, loaded, code):
    assert result(remote, code) == result(loaded, code)


def test_what_has_no_sql_is_refused_and_never_guessed(remote):
    for code in REFUSED:
        assert "cannot be done in the database" in (remote.kernel.run(code).error or code)
    assert "no order" in remote.kernel.run("orders['Town'].drop_duplicates().iloc[0]").error


@pytest.mark.parametrize(
    ("query", "same"),
    [
        ("Ref FROM orders ORDER BY Price DESC LIMIT 1", "orders.loc[orders['Price'].idxmax(), 'Ref']"),
        ("ROUND(SUM(Units) / COUNT(*), 3) FROM orders", "round(orders['Units'].mean(), 3)"),
        ("SUM(FLOOR(Units / 5) * 5 + Units / 2 / 2) FROM orders", "(orders['Units'] // 5 * 5 + orders['Units'] / 4).sum()"),
    ],
)  # fmt: skip
def test_written_sql_ranks_gaps_last_and_keeps_fractions(remote, loaded, query, same):
    assert result(remote, f"sql('SELECT {query}').iloc[0, 0]") == result(loaded, same)


def test_written_sql_compares_dates_as_dates(remote, loaded):
    query = "SELECT COUNT(*) FROM orders WHERE Day BETWEEN '2024-02-01' AND '2024-02-29' OR Day = '2024-05-01'"
    same = "(orders['Day'].between('2024-02-01', '2024-02-29') | (orders['Day'] == '2024-05-01')).sum()"
    assert result(remote, f"sql({query!r}).iloc[0, 0]") == result(loaded, same)
    span = remote.kernel.run("sql('SELECT MAX(Day) - MIN(Day) FROM orders').iloc[0, 0].days")
    assert span.value == 459 or "cannot add or subtract dates" in span.error


def test_an_answer_has_its_reading_rows_chart_and_query(remote, loaded):
    code = "orders[orders['Units'] > 2].groupby('Town')['Price'].sum()"
    theirs, ours = (each.run(code, threading.Event()) for each in (remote, loaded))
    assert theirs.reading == ours.reading
    assert theirs.chart.data.num_rows == 4
    assert "GROUP BY" in theirs.code
    rows = remote.rows(theirs.rows_code, threading.Event())
    assert rows.row_count == loaded.rows(ours.rows_code, threading.Event()).row_count
    assert remote.run(theirs.code, threading.Event()).code == theirs.code


def test_written_sql_is_read_like_pandas(remote, loaded, stop):
    query = "select town, avg(price) from Orders where units > 2 group by 1"
    answer = remote.run(f"sql({query!r})", stop)
    same = loaded.run("orders[orders['Units'] > 2].groupby('Town')['Price'].mean()", stop)
    assert answer.reading == same.reading
    assert answer.value.row_count == 5

"""Clean tables of made-up orders, and faults to plant in them."""

import numpy as np
import pandas as pd

from hushtable.sources.frames import table_of

TOWNS = ["Aberdeen", "Brighton", "Cardiff", "Dundee", "Exeter", "Falkirk", "Milton Keynes"]


def clean(random):
    rows = int(random.integers(80, 600))
    ordered = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 700, rows), unit="D")
    orders = pd.DataFrame({
        "Order ID": [f"A{1000 + n}" for n in range(rows)],
        "Ordered": ordered,
        "Sent": ordered + pd.to_timedelta(random.integers(1, 15, rows), unit="D"),
        "Town": random.choice(TOWNS, rows, p=np.arange(3, 10) / 42),
        "Product ID": random.choice([f"P{n}" for n in range(12)], rows),
        "Age": random.integers(18, 85, rows),
        "Units": random.poisson(4, rows) + 1,
        "Price": random.lognormal(3.5, 0.6, rows).round(2),
        "Profit": random.normal(20, 30, rows).round(2),
    })  # fmt: skip
    return orders, pd.DataFrame(
        {"Product ID": [f"P{n}" for n in range(12)], "Weight": range(3, 15)}
    )


def _some(orders, random):
    return random.choice(len(orders), int(random.integers(1, 4)), replace=False)


def _setting(fault, choices):
    """`choices` has, for each column, what its cells may be made into."""

    def plant(orders, random):
        column = str(random.choice(list(choices)))
        for row in _some(orders, random):
            orders.loc[row, column] = choices[column](orders.loc[row], random)
        return orders, (fault, column)

    return plant


def _one_of(*values):
    return lambda _, random: values[random.integers(len(values))]


def _misspelt(row, random):
    town, at = row["Town"], int(random.integers(1, 4))
    swapped = town[:at] + town[at + 1] + town[at] + town[at + 2 :]
    return random.choice([town.upper(), f"{town} ", town[:at] + town[at + 1 :], swapped])


def _duplicated(orders, random):
    return pd.concat([orders, orders.take(_some(orders, random))], ignore_index=True), (
        "duplicates",
        None,
    )


def _used_again(orders, random):
    again = orders.take(_some(orders, random)).assign(Profit=1.25)
    return pd.concat([orders, again], ignore_index=True), ("repeated keys", "Order ID")


def _as_text(orders, random):
    form = random.choice(["{}", "${}", "{} EUR"])
    return orders.assign(Price=orders["Price"].map(str(form).format)), ("numbers as text", "Price")


FAULTS = [
    _duplicated,
    _used_again,
    _as_text,
    _setting("spellings", {"Town": _misspelt}),
    _setting("placeholders", {
        "Age": _one_of(999, -1), "Price": _one_of(9999, -999, 99999), "Town": _one_of("N/A", "?", "TBD"),
        "Ordered": _one_of(pd.Timestamp("1900-01-01"), pd.Timestamp("9999-12-31")),
    }),
    _setting("impossible", {
        "Age": _one_of(150, 212, -34), "Units": lambda row, _: -row["Units"] - 1,
        "Sent": lambda row, _: row["Ordered"] - pd.Timedelta(days=5),
    }),
    _setting("extreme", {
        "Price": lambda row, _: row["Price"] * 100, "Units": lambda row, _: row["Units"] * 100,
        "Ordered": lambda row, _: row["Ordered"] - pd.DateOffset(years=20),
    }),
    _setting("gaps", {"Town": _one_of(None), "Price": _one_of(None), "Sent": _one_of(None)}),
    _setting("no match", {"Product ID": _one_of("P77", "X1")}),
]  # fmt: skip


def tables_with(faults, seed):
    """The orders and their products, and each planted fault as its kind and column."""
    random, planted = np.random.default_rng(seed), []
    orders, products = clean(random)
    # Numbers become text last, and rows are copied once they are finished.
    for plant in reversed(faults):
        orders, fault = plant(orders, random)
        planted.append(fault)
    return [table_of("orders", orders), table_of("products", products)], planted

"""Seeded tables with nothing in them but noise, and ways to plant something."""

import numpy as np
import pandas as pd

GROUPS = {"Harbour": 4, "Boat": 6, "Agent": 3}


def noise(seed, rows=1_200):
    """Three months of trips. The groups differ in size, and nothing goes with anything."""
    random = np.random.default_rng(seed)
    shapes = (
        lambda: random.lognormal(5, 0.7, rows),
        lambda: random.gamma(3, 50, rows),
        lambda: random.normal(200, 35, rows),
    )
    labels = {
        name: random.choice(
            [f"{name} {n}" for n in range(count)], rows, p=random.dirichlet([8] * count)
        )
        for name, count in GROUPS.items()
    }
    return pd.DataFrame({
        "Day": np.datetime64("2025-06-01") + random.integers(0, 92, rows),
        **labels,
        "Hours": random.gamma(4, 1, rows).round(1),
        "Cancelled": np.where(random.random(rows) < 0.15, "Yes", "No"),
        "Amount": shapes[seed % 3]().round(2),
    })  # fmt: skip


def with_a_change(seed):
    """In August one group changes, or one pair of groups, or the mix. Gives the labels too."""
    table, random = noise(seed, 3_000), np.random.default_rng([seed, 1])
    columns = random.choice(list(GROUPS), 2 if seed % 4 == 1 else 1, replace=False)
    labels = table.loc[random.integers(len(table)), columns]
    inside, late = (table[columns] == labels).all(axis=1), table["Day"].dt.month == 8
    if seed % 4 == 2:
        table.loc[inside, "Amount"] /= 2
        table = table[late | ~inside | (random.random(len(table)) < 0.3)]
    else:
        table.loc[inside & late, "Amount"] *= (0.45, 3, 1, 1.8)[seed % 4]
    return table, "average" if seed % 4 == 2 else "total", dict(labels)


def with_a_driver(seed):
    """The chief driver is a number or a label, beside a weaker one. The outcome is a figure, or yes and no."""
    table, random = noise(seed, 800), np.random.default_rng([seed, 2])
    pulls = {"Hours": table["Hours"], "Boat": table["Boat"] < "Boat 3"}
    chief, other = list(pulls)[:: 1 if seed % 2 else -1]
    scaled = {name: (pull - pull.mean()) / pull.std() for name, pull in pulls.items()}
    score = 0.5 * scaled[chief] + 0.2 * scaled[other] + random.normal(size=len(table))
    return table.assign(Result=score if seed % 4 < 2 else np.where(score > 0.9, "Yes", "No")), chief


def monthly(seed, ahead):
    """A series with its next months kept apart: a drifting level, a trend, and most have a season."""
    random = np.random.default_rng(seed)
    count = int(random.integers(18, 73))
    turns = np.arange(count + ahead)
    season = random.normal(0, 0.12 * (seed % 4 > 0), 12)[turns % 12]
    level = np.cumsum(random.normal(random.normal(0.003, 0.004), 0.015, len(turns)))
    figures = 1_000 * np.exp(level + season + random.normal(0, 0.04, len(turns)))
    months = pd.date_range("2015-01-01", periods=count, freq="MS")
    return pd.DataFrame({"Month": months, "Sales": figures[:count]}), figures[count:]


def two_books(seed, rows=200):
    """Bills, and a bank's lines for them: some unpaid, some short, and some that are for no bill."""
    random = np.random.default_rng(seed)
    bills = pd.DataFrame({
        "Bill": "HB-" + pd.Series(np.arange(rows) + 10_000).astype("str"),
        "Day": np.datetime64("2025-01-01") + random.integers(0, 300, rows),
        "Total": random.integers(1_000, 900_000, rows) / 100,
    })  # fmt: skip
    fate = random.choice(["paid", "short", "unpaid"], rows, p=[0.85, 0.05, 0.1])
    texts = np.where(
        random.random(rows) < 0.5,
        "Transfer " + bills["Bill"],
        bills["Bill"].str.replace("HB-", "ref hb") + " thanks",
    )
    lines = pd.DataFrame({
        "Posted": bills["Day"] + pd.to_timedelta(random.integers(0, 4, rows), "D"),
        "Text": texts,
        "Credit": (bills["Total"] - 5 * (fate == "short")).round(2),
    })[fate != "unpaid"]  # fmt: skip
    strays = lines.head(3).assign(
        Text=["Interest", "Transfer HB-7", "Cash"], Credit=[0.01, 0.02, 0.03]
    )
    return (
        bills,
        pd.concat([lines, strays]).sample(frac=1, random_state=seed, ignore_index=True),
        fate,
    )

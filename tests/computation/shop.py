"""Two small tables, and running code on them."""

import numpy as np
import pandas as pd

from hushtable_kernel.inside.plain import plain

ODD = 'it\'s "odd" \\ {x}'
_random = np.random.default_rng(0)
SHOP = pd.DataFrame({
    "Date": pd.Timestamp("2024-11-01") + pd.to_timedelta(_random.integers(0, 160, 60), "D"),
    "Town": _random.choice(["Leeds", "York", "Hull", None], 60),
    "Item": _random.choice(["Lamp", "Desk lamp", "Rug (red)", ODD], 60),
    "Units": _random.integers(1, 9, 60),
    "Price": np.where(_random.random(60) < 0.1, np.nan, _random.uniform(1, 99, 60).round(2)),
    "Paid": _random.random(60) < 0.5,
})  # fmt: skip
TOWNS = pd.DataFrame({"Town": ["Leeds", "York"], "Area": ["West", "North"]})
TABLES = {"shop": list(SHOP), "towns": list(TOWNS)}


def run(code):
    names = {"pd": pd, "np": np, "shop": SHOP.copy(), "towns": TOWNS.copy()}
    exec(code, names := names | {"today": pd.Timestamp("2025-04-10")})
    return names["answer"]


def cells(value):
    """Whatever their wrapping and headings."""
    value = plain(value)
    if hasattr(value, "rows"):
        value = [list(row.values()) for row in value.rows.to_pylist()]
    flat = np.ravel(np.array(list(value.values()) if isinstance(value, dict) else value, object))
    return [round(cell, 6) if isinstance(cell, float) else cell for cell in flat]
